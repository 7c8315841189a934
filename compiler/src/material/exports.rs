//! `UE.DreamPassBuffer`: the pipelines that a material reads.

use passlab_dsp::syntax::SourceFile;
use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, closest};
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::pipeline::{Buffer, Pipeline};
use passlab_model::source::{FilePath, Location, stem};

use super::graph::Texture;
use super::scope::asset_name;
use super::{Library, Material, codes};

/// A pipeline of the project. One that does not compile has no description.
pub(crate) struct PipelineSource<'a> {
    pub path: &'a FilePath,
    pub description: Option<&'a Pipeline>,
}

pub(super) struct Export<'m> {
    pub texture: &'m Texture,
    pub pipeline: &'m str,
    pub buffer: &'m str,
    at: &'m Location,
}

impl Material {
    pub(super) fn exports(&self) -> impl Iterator<Item = Export<'_>> {
        self.textures.iter().filter_map(|(texture, node)| match texture {
            Texture::Export { pipeline, buffer } => {
                Some(Export { texture, pipeline: asset_name(pipeline), buffer, at: self.nodes.origin(*node) })
            }
            _ => None,
        })
    }
}

impl Export<'_> {
    /// If the `file` that holds the node is given, an error may come with a quick fix.
    pub fn resolve<'p>(
        &self,
        pipelines: &[PipelineSource<'p>],
        file: Option<&SourceFile>,
    ) -> Result<&'p Buffer, Box<Diagnostic>> {
        let Self { pipeline: name, buffer, .. } = *self;
        let at = self.at.clone();
        let guess = |error: Diagnostic, key: &str, written: &str, guess: Option<&str>| match guess.zip(file) {
            Some((guess, file)) => {
                file.with_respelling(error.with_help(format!("did you mean `{guess}`?")), key, written, guess)
            }
            None => error,
        };
        let named: Vec<&PipelineSource> = pipelines.iter().filter(|source| stem(source.path) == name).collect();
        Err(Box::new(match named[..] {
            [] => {
                let known = pipelines.iter().map(|source| stem(source.path));
                guess(
                    codes::UNKNOWN_PIPELINE.at(at, format!("there is no pipeline `{name}`")),
                    "Pipeline",
                    name,
                    closest(name, known),
                )
            }
            [PipelineSource { description: None, .. }] => {
                codes::BROKEN_PIPELINE.at(at, format!("the pipeline `{name}` has errors"))
            }
            [PipelineSource { description: Some(pipeline), path }] => match pipeline.buffer(buffer) {
                None if BuiltIn::parse(buffer).is_some() => codes::NOT_EXPORTED
                    .at(at, format!("`{buffer}` is built in, and only a pipeline's own buffers are exported")),
                None => {
                    let known =
                        pipeline.buffers.iter().filter(|buffer| buffer.export).map(|buffer| buffer.name.as_str());
                    guess(
                        codes::UNKNOWN_BUFFER.at(at, format!("`{name}` has no buffer `{buffer}`")),
                        "Buffer",
                        buffer,
                        closest(buffer, known),
                    )
                }
                Some(found) if found.format == Format::Depth32 || found.format.is_integer() => codes::UNREADABLE_FORMAT
                    .at(at, format!("a material cannot sample `{buffer}`, which is {}", found.format)),
                Some(found) if !found.export => codes::NOT_EXPORTED
                    .at(at, format!("`{name}` does not export `{buffer}`"))
                    .with_label(found.span.in_file(path), "this needs `Export = true`"),
                Some(found) => return Ok(found),
            },
            _ => {
                let paths: Vec<&str> = named.iter().map(|source| &**source.path).collect();
                codes::AMBIGUOUS_PIPELINE.at(at, format!("`{name}` could be {}", paths.join(" or ")))
            }
        }))
    }
}

impl Library<'_> {
    /// Checks a material's `UE.DreamPassBuffer` nodes against the project's pipelines.
    pub fn check_exports(&self, material: &Material, pipelines: &[PipelineSource]) -> Vec<Diagnostic> {
        let check = |export: Export| match self.use_of(material, export.pipeline, pipelines) {
            Some(place) => {
                let message =
                    format!("this material reads an export of `{}`, which cannot be built without it", export.pipeline);
                Some(
                    codes::EXPORT_CYCLE
                        .at(export.at.clone(), message)
                        .with_label(place, "a pass uses the material here"),
                )
            }
            None => export.resolve(pipelines, self.open(&export.at.path).as_deref()).err().map(|error| *error),
        };
        material.exports().filter_map(check).collect()
    }

    /// Finds where the material is used by the pipeline `start`, or by a pipeline whose exports the materials of
    /// `start` read, directly or not.
    fn use_of(&self, material: &Material, start: &str, pipelines: &[PipelineSource]) -> Option<Location> {
        let mut reached = vec![start.to_owned()];
        let mut next = 0;
        while let Some(name) = reached.get(next).cloned() {
            next += 1;
            for source in pipelines.iter().filter(|source| stem(source.path) == name) {
                for pass in source.description.iter().flat_map(|pipeline| &pipeline.passes) {
                    let Some(used) = pass.material() else { continue };
                    let Ok(path) = self.find(&used.written) else { continue };
                    if self.ancestors(&path).contains(&material.location.path) {
                        return Some(used.span.in_file(source.path));
                    }
                    for read in self.check(&path).material.iter().flat_map(|other| other.pipelines_read()) {
                        if !reached.iter().any(|known| known == read) {
                            reached.push(read.to_owned());
                        }
                    }
                }
            }
        }
        None
    }
}
