//! Where a file names the other files that it needs.

use passlab_dsp::hlsl::TopLevel;
use passlab_dsp::mentions::{Role, mentions};
use passlab_dsp::syntax::Doc;
use passlab_model::source::{FilePath, Span};

use super::Editor;
use super::pipeline::{HlslSource, with_includes};
use crate::material::externs::Asset;
use crate::material::parent_argument;
use crate::material::unit::open_include;

impl Editor<'_> {
    /// Lists the shaders, includes, materials, `extern` functions and parent that a `.dsp`, `.dss`, `.dsi` or `.dsh` file names. Each comes
    /// as its place in the file, and all the files that it brings in.
    pub fn dependencies(&self, path: &str) -> Vec<(Span, Vec<FilePath>)> {
        let (sources, library) = (self.sources, &self.library);
        let Some(file) = library.open(path) else { return Vec::new() };
        let shader = |written: &str| {
            let code = with_includes(sources, HlslSource::named(sources, path, written));
            code.into_iter().map(|code| code.path).collect()
        };
        let material = |written: &str| {
            let mut needed = library.find(written).map(|path| library.ancestors(&path)).unwrap_or_default();
            if let Some(base) = needed.pop().and_then(|base| library.open(&base)) {
                needed.extend(library.linked_unit(base).all_files().map(|file| file.path.clone()));
            }
            needed
        };
        let linked = library.linked_unit(file.clone()).linked;
        let source = |doc: &Doc| {
            let asset = Asset::of_extern(doc);
            let source = linked.iter().find(|linked| Some(&linked.asset) == asset.as_ref());
            source.into_iter().flat_map(|source| &source.files).map(|file| file.path.clone())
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
            let Some(header) = open_include(&file, include, library) else { continue };
            let headers = library.unit(header).files;
            let sources = headers.iter().flat_map(|header| header.externs()).flat_map(|(doc, _)| source(doc));
            found.push((include.path_span, headers.iter().map(|header| header.path.clone()).chain(sources).collect()));
        }
        found.extend(file.externs().map(|(doc, function)| (function.name.span, source(doc).collect())));
        found.extend(parent_argument(&file).map(|parent| (parent.value_span, material(parent.value.trim()))));
        found
    }
}
