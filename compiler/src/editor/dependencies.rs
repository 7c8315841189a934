//! Where a file names the other files that it needs.

use passlab_dsp::hlsl::TopLevel;
use passlab_dsp::mentions::{Role, mentions};
use passlab_model::source::{FilePath, Span};

use super::Editor;
use super::pipeline::{HlslSource, material_files, with_includes};
use crate::material::parent_argument;
use crate::material::unit::open_include;

impl Editor<'_> {
    /// Lists the shaders, includes, materials and parent that a `.dsp`, `.dss`, `.dsi` or `.dsh` file names. Each comes
    /// as its place in the file, and all the files that it brings in.
    pub fn dependencies(&self, path: &str) -> Vec<(Span, Vec<FilePath>)> {
        let (sources, library) = (self.sources, &self.library);
        let Some(file) = library.open(path) else { return Vec::new() };
        let shader = |written: &str| {
            let code = with_includes(sources, HlslSource::named(sources, path, written));
            code.into_iter().map(|code| code.path).collect()
        };
        let material = |written: &str| {
            let instances = library.find(written).map(|path| library.ancestors(&path)).unwrap_or_default();
            material_files(library, written).iter().map(|file| file.path.clone()).chain(instances).collect()
        };
        let mut found = Vec::new();
        for mention in mentions(&file) {
            match mention.role {
                Role::Shader => found.push((mention.span, shader(&mention.name))),
                Role::Material => found.push((mention.span, material(&mention.name))),
                _ => {}
            }
        }
        for block in &file.raw_blocks {
            let includes = TopLevel::new(&file.text, *block).includes;
            found.extend(includes.iter().map(|include| (include.line, shader(&include.path))));
        }
        for include in file.includes() {
            if let Some(header) = open_include(&file, include, library) {
                found.push((
                    include.path_span,
                    library.unit(header).files.iter().map(|file| file.path.clone()).collect(),
                ));
            }
        }
        found.extend(parent_argument(&file).map(|parent| (parent.value_span, material(parent.value.trim()))));
        found
    }
}
