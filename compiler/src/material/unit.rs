//! A translation unit: a file together with everything that it includes.

use std::sync::Arc;

use passlab_dsp::syntax::{Include, SourceFile};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Location, Sources, resolve};
use rustc_hash::FxHashSet;

use super::{codes, limits};

pub(crate) struct Unit {
    /// Each file appears once, after those that it includes. The last is the root file.
    pub files: Vec<Arc<SourceFile>>,
    /// The errors of the includes that could not be loaded.
    pub errors: Vec<Diagnostic>,
}

/// Parses the file at a path, if there is one.
pub(crate) type Open<'a> = &'a dyn Fn(&str) -> Option<Arc<SourceFile>>;

impl Unit {
    pub fn load(root: Arc<SourceFile>, open: Open, sources: &dyn Sources) -> Self {
        let mut unit = Self { files: Vec::new(), errors: Vec::new() };
        unit.add(root, open, sources, &mut Vec::new(), &mut FxHashSet::default());
        unit
    }

    pub fn root(&self) -> &SourceFile {
        &self.files[self.files.len() - 1]
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.errors == other.errors && self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
    }

    fn add(
        &mut self,
        file: Arc<SourceFile>,
        open: Open,
        sources: &dyn Sources,
        chain: &mut Vec<FilePath>,
        added: &mut FxHashSet<FilePath>,
    ) {
        chain.push(file.path.clone());
        for include in file.includes() {
            let (at, written) = (file.locate(include.path_span), &include.path);
            let included = open_include(&file, include, open);
            if FileKind::of(written) == Some(FileKind::Pipeline) {
                self.errors.extend(refuse_pipeline(included.as_deref(), at));
                continue;
            }
            self.errors.push(match included {
                _ if written.ends_with(".dsm") || written.ends_with(".dsf") => codes::UNREAL_ONLY
                    .at(at, format!("`{written}` is in the 1.x language, which Passlab does not read")),
                None if let Some(message) =
                    include_candidates(&file.path, written).iter().find_map(|path| sources.read_error(path)) =>
                {
                    codes::MISSING_INCLUDE.at(at, message)
                }
                None => codes::MISSING_INCLUDE.at(at, format!("there is no header `{written}`")).with_help(
                    "a .dsh or .dss is looked for beside this file, in the source root and in its Packages folder",
                ),
                Some(header) if chain.contains(&header.path) => {
                    codes::INCLUDE_CYCLE.at(at, format!("`{}` includes itself by way of this line", header.path))
                }
                Some(header) if added.contains(&header.path) => continue,
                Some(_) if chain.len() > limits::INCLUDE_DEPTH => {
                    codes::TOO_LARGE.at(at, format!("includes are more than {} deep", limits::INCLUDE_DEPTH))
                }
                Some(header) => {
                    self.add(header, open, sources, chain, added);
                    continue;
                }
            });
        }
        chain.pop();
        added.insert(file.path.clone());
        self.files.push(file);
    }
}

/// Reports an error at each buffer, pass and block of an included pipeline, or at the include if it has none.
fn refuse_pipeline(pipeline: Option<&SourceFile>, include: Location) -> Vec<Diagnostic> {
    let refusals = pipeline.map(SourceFile::refusals_as_include).unwrap_or_default();
    if refusals.is_empty() {
        return vec![codes::PIPELINE_INCLUDED.at(include, "a pipeline cannot be included")];
    }
    refusals.into_iter().map(|refusal| refusal.with_label(include.clone(), "included here")).collect()
}

pub(crate) fn open_include(from: &SourceFile, include: &Include, open: Open) -> Option<Arc<SourceFile>> {
    include_candidates(&from.path, &include.path).iter().find_map(|path| open(path))
}

/// The paths at which an include that is written in the file `from` is looked for, in order.
pub(crate) fn include_candidates(from: &str, written: &str) -> Vec<String> {
    let mut written = written.trim().replace('\\', "/");
    match FileKind::of(&written) {
        Some(FileKind::Header | FileKind::Material | FileKind::Pipeline) => {}
        Some(_) => return Vec::new(),
        None => written.push_str(".dsh"),
    }
    let mut places = match written.strip_prefix("/Game/").or(written.strip_prefix('/')) {
        Some(rooted) => vec![resolve("", rooted)],
        None => vec![resolve(from, &written), resolve("", &written), resolve("Packages/", &written)],
    };
    places.retain(|path| !path.starts_with("../") || from.starts_with("../"));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_included_pipeline_is_refused_at_its_own_declarations() {
        let parse = |path: &str, text| Arc::new(passlab_dsp::parse(&path.into(), text, &[]));
        let unit = Unit::load(
            parse("M.dss", "#include \"A.dsp\""),
            &|path| Some(parse(path, "buffer B : R8;")),
            &passlab_model::source::Files::new(),
        );
        let places: Vec<_> =
            unit.errors.iter().map(|fault| (fault.code, &*fault.location.path, fault.location.span.range())).collect();
        assert_eq!(places, [(codes::PIPELINE_INCLUDED.code, "A.dsp", 7..8)]);
    }
}
