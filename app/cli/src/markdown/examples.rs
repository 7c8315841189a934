//! Which blocks of a page make which example. `www/src/embed/examples.ts` has the same rules, and
//! `tests/cli/markdown/` holds both to one page.

use std::cmp::Reverse;

use passlab_model::source::Span;

use super::blocks::Block;
use super::options::{self, Options};

const DEFAULT_FILE: &str = "CP_Example.dsp";

/// A block that is a file.
pub struct Source {
    pub path: String,
    pub block: Block,
    pub options: Options,
    /// How many blocks come before it.
    place: usize,
    /// What another file may call it.
    names: Vec<String>,
}

pub fn sources(blocks: Vec<Block>, refuse: &mut impl FnMut(Span, String)) -> Vec<Source> {
    blocks.into_iter().enumerate().filter_map(|(place, block)| Source::of(block, place, refuse)).collect()
}

/// The files of each example. Its pipeline comes first.
pub fn group<'a>(sources: &'a [Source], refuse: &mut impl FnMut(Span, String)) -> Vec<Vec<&'a Source>> {
    let mut examples: Vec<Vec<&Source>> = Vec::new();
    let is_shown = |examples: &[Vec<&Source>], source: &Source| examples.iter().any(|it| it[0].shares_project(source));
    for pipeline in sources.iter().filter(|source| source.is_pipeline()) {
        if !is_shown(&examples, pipeline) {
            examples.push(files_of(pipeline, sources, refuse));
        }
    }
    for files in &examples {
        if let Some((path, comment)) = &files[0].options.open
            && !files.iter().any(|file| file.path == *path)
        {
            refuse(*comment, format!("this example has no file `{path}` to open"));
        }
    }
    for source in sources {
        if let Some(project) = source.options.project.as_ref().filter(|_| !is_shown(&examples, source)) {
            refuse(source.block.fence, format!("the project `{project}` has no `dsp` block on this page"));
        }
    }
    examples
}

fn files_of<'a>(pipeline: &'a Source, sources: &'a [Source], refuse: &mut impl FnMut(Span, String)) -> Vec<&'a Source> {
    let mut files = vec![pipeline];
    let has = |files: &[&Source], source: &Source| files.iter().any(|file| file.path == source.path);
    for member in sources.iter().filter(|source| source.shares_project(pipeline) && source.place != pipeline.place) {
        if has(&files, member) {
            let path = &member.path;
            refuse(member.block.fence, format!("its project has a `{path}` already; name this block with file=NAME"));
        } else {
            files.push(member);
        }
    }

    // A page may show a file more than once, as it grows.
    let mut shared: Vec<_> = sources.iter().filter(|it| it.options.project.is_none() && !it.is_pipeline()).collect();
    shared.sort_by_key(|source| (source.place.abs_diff(pipeline.place), Reverse(source.place)));
    let mut visited = 0;
    while let Some(&file) = files.get(visited) {
        for source in &shared {
            if file.mentions(source) && !has(&files, source) {
                files.push(source);
            }
        }
        visited += 1;
    }
    files
}

impl Source {
    fn of(mut block: Block, place: usize, refuse: &mut impl FnMut(Span, String)) -> Option<Self> {
        let mut refusals = Vec::new();
        let options = options::take(&mut block, |span, message| refusals.push((span, message)));
        if options.is_off {
            return None;
        }
        refusals.into_iter().for_each(|(span, message)| refuse(span, message));
        let exported = exported_name(&block.text);
        let implied = match &*block.language {
            "dsp" => Some(DEFAULT_FILE.to_owned()),
            "dss" => exported.map(|name| format!("{name}.dss")),
            _ => None,
        };
        let Some(path) = options.file.clone().or(implied) else {
            if options.project.is_some() {
                refuse(block.fence, "this block of a project has no name; give it one with file=NAME".to_owned());
            }
            return None;
        };
        if block.language == "dsp" && !path.ends_with(".dsp") {
            refuse(block.fence, format!("`{path}` is no name for a pipeline; end it with .dsp"));
        }
        let name = path.rsplit('/').next().unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let names = [name, stem].into_iter().chain(exported.filter(|_| path.ends_with(".dss")));
        Some(Self { names: names.map(str::to_owned).collect(), path, block, options, place })
    }

    fn is_pipeline(&self) -> bool {
        self.path.ends_with(".dsp")
    }

    fn shares_project(&self, other: &Self) -> bool {
        self.options.project.is_some() && self.options.project == other.options.project
    }

    fn mentions(&self, other: &Self) -> bool {
        let text = self.block.text.trim_start();
        other.names.iter().any(|name| text.contains(&format!("\"{name}\"")) || text.contains(&format!("/{name}\"")))
    }
}

fn exported_name(text: &str) -> Option<&str> {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.windows(3).filter(|words| words[0] == "export").find_map(|words| {
        let name = words[2].split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
        name.filter(|name| !name.is_empty())
    })
}
