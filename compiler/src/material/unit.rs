//! A translation unit: a file together with everything that it includes.

use std::sync::Arc;

use passlab_dsp::syntax::{Include, SourceFile};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::roots::Rooted;
use passlab_model::source::{FileKind, FilePath, Location, resolve};
use rustc_hash::FxHashSet;

use super::collections::Collections;
use super::externs::Linked;
use super::{Library, codes, limits};
use crate::listing::Listing;

#[derive(Default)]
pub(crate) struct Unit {
    /// Each file appears once, after those that it includes. The last is the root file.
    pub files: Vec<Arc<SourceFile>>,
    /// Says why an include could not be loaded.
    pub errors: Vec<Diagnostic>,
    /// The sources of the `extern` functions that it calls, directly or not.
    pub linked: Vec<Linked>,
    pub collections: Arc<Collections>,
}

impl Unit {
    pub fn load(root: Arc<SourceFile>, library: &Library) -> Self {
        let mut unit = Self::default();
        unit.add(root, library, &mut Vec::new(), &mut FxHashSet::default());
        unit
    }

    pub fn root(&self) -> &SourceFile {
        &self.files[self.files.len() - 1]
    }

    /// Its own files, then those that are linked. A header that several of them include appears for each.
    pub fn all_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.iter().chain(self.linked.iter().flat_map(|linked| &linked.files))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.errors == other.errors
            && self.collections == other.collections
            && self.all_files().map(Arc::as_ptr).eq(other.all_files().map(Arc::as_ptr))
            && self.linked.iter().map(|linked| &linked.asset).eq(other.linked.iter().map(|linked| &linked.asset))
    }

    fn add(
        &mut self,
        file: Arc<SourceFile>,
        library: &Library,
        chain: &mut Vec<FilePath>,
        added: &mut FxHashSet<FilePath>,
    ) {
        chain.push(file.path.clone());
        for include in file.includes() {
            let (at, written) = (file.locate(include.path_span), &include.path);
            let included = open_include(&file, include, library);
            if FileKind::of(written) == Some(FileKind::Pipeline) {
                self.errors.extend(refuse_pipeline(included.as_deref(), at));
                continue;
            }
            self.errors.push(match included {
                _ if FileKind::of(written) == Some(FileKind::Legacy)
                    || included.as_ref().is_some_and(|file| file.is_legacy) =>
                {
                    codes::UNREAL_ONLY.at(at, format!("`{written}` is in the 1.x language, which only Unreal reads"))
                }
                None if let Some(message) = include_candidates(&file.path, written, library.listing())
                    .iter()
                    .find_map(|path| library.read_error(path)) =>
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
                    self.add(header, library, chain, added);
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

pub(crate) fn open_include(from: &SourceFile, include: &Include, library: &Library) -> Option<Arc<SourceFile>> {
    include_candidates(&from.path, &include.path, library.listing()).iter().find_map(|path| library.open(path))
}

/// The paths at which an include that is written in the file `from` is looked for, in order. Only one that starts with
/// a slash can leave the root of that file.
pub(crate) fn include_candidates(from: &str, written: &str, listing: &Listing) -> Vec<String> {
    let mut written = written.trim().replace('\\', "/");
    match FileKind::of(&written) {
        Some(FileKind::Header | FileKind::Material | FileKind::Pipeline) => {}
        Some(_) => return Vec::new(),
        None => written.push_str(".dsh"),
    }
    let Rooted { root, inside, .. } = Rooted::of(from);
    let mut places = match written.strip_prefix("/Game/").or(written.strip_prefix('/')) {
        Some(rooted) => {
            let others = [""].into_iter().chain(listing.plugin_roots.iter().map(String::as_str));
            let roots = [root].into_iter().chain(others.filter(|other| *other != root));
            roots.map(|root| (root, resolve("", rooted))).collect()
        }
        None => [inside, "", "Packages/"].map(|base| (root, resolve(base, &written))).to_vec(),
    };
    places
        .retain(|(_, path)| (!path.starts_with("../") || from.starts_with("../")) && Rooted::of(path).plugin.is_none());
    places.into_iter().map(|(root, path)| format!("{root}{path}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_included_pipeline_is_refused_at_its_own_declarations() {
        let files = [("M.dss", "#include \"A.dsp\""), ("A.dsp", "buffer B : R8;")];
        let files: passlab_model::source::Files = files.map(|(path, text)| (path.into(), text.into())).into();
        let mut cache = crate::material::Cache::default();
        let library = Library::new(&files, &[], &[], &mut cache);
        let unit = Unit::load(library.open("M.dss").unwrap(), &library);
        let places: Vec<_> =
            unit.errors.iter().map(|fault| (fault.code, &*fault.location.path, fault.location.span.range())).collect();
        assert_eq!(places, [(codes::PIPELINE_INCLUDED.code, "A.dsp", 7..8)]);
    }
}
