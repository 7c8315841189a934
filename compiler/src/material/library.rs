//! The materials of a project: finding one by name, and checking it no more often than it changes.

use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;

use passlab_dsp::syntax::SourceFile;
use passlab_dsp::{Defines, MaterialLookup};
use passlab_model::compiled::DEFAULT_MATERIAL;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::roots::is_built;
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span};
use rustc_hash::FxHashMap;

use super::collections::Collections;
use super::externs::{self, Asset};
use super::headers::{HeaderCache, Headers};
use super::index::{NameIndex, Rank, names_in};
use super::scope::asset_name;
use super::unit::Unit;
use super::{Checked, Material, Unchecked, build, codes, instance, limits, package};
use crate::listing::Listing;
use crate::versions::Versions;

const DEFAULT_FILE: (&str, &str) = ("/Passlab/Default.dss", include_str!("default.dss"));

/// What one compile leaves for the next.
#[derive(Default)]
pub(crate) struct Cache(RefCell<CacheEntries>);

#[derive(Default)]
struct CacheEntries {
    defines: Vec<(String, String)>,
    /// The paths that the project had in the last compile.
    listing: Arc<Listing>,
    /// It covers the materials of `listing`, and then the built-in ones.
    index: NameIndex,
    parsed: FxHashMap<FilePath, Versions<Arc<SourceFile>>>,
    checked: FxHashMap<FilePath, Versions<CachedCheck>>,
    headers: HeaderCache,
    /// How many files have been checked.
    #[cfg(test)]
    checks: usize,
}

#[cfg(test)]
impl Cache {
    /// How many files have been checked, and how many checks of headers are kept.
    pub fn counts(&self) -> (usize, usize) {
        let entries = self.0.borrow();
        (entries.checks, entries.headers.len())
    }
}

struct CachedCheck {
    inputs: CheckInputs,
    checked: Arc<Checked>,
    /// Keeps the checked headers in their cache, even while the file has errors.
    _headers: Option<Arc<Headers>>,
}

/// Every input of a check. Its result is reused while these are the same.
enum CheckInputs {
    Unit(Arc<Unit>),
    Instance(Arc<SourceFile>, Parent),
}

type Parent = Option<Result<Arc<Material>, Diagnostic>>;

impl CheckInputs {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unit(a), Self::Unit(b)) => a.is_same(b),
            (Self::Instance(a, Some(Ok(of_a))), Self::Instance(b, Some(Ok(of_b)))) => {
                Arc::ptr_eq(a, b) && Arc::ptr_eq(of_a, of_b)
            }
            _ => false,
        }
    }
}

impl CachedCheck {
    fn new(inputs: CheckInputs, cache: &mut HeaderCache) -> Self {
        let (checked, headers) = match &inputs {
            CheckInputs::Unit(unit) => {
                let headers = cache.of(unit);
                (build::check(unit, &headers, None), Some(headers))
            }
            CheckInputs::Instance(file, parent) => (instance::check(file, parent.clone()), None),
        };
        Self { inputs, checked: Arc::new(checked), _headers: headers }
    }
}

/// The materials of a project, checked on demand.
pub(crate) struct Library<'a> {
    sources: &'a dyn Sources,
    /// The sources that the index of names is read from.
    indexed: &'a dyn Sources,
    listing: Arc<Listing>,
    built_in: Vec<(&'static str, &'static str)>,
    cache: &'a RefCell<CacheEntries>,
    /// Another cache, which is searched first and never changed.
    read_only: Option<&'a RefCell<CacheEntries>>,
    /// The files that are known to be current.
    opened: RefCell<FxHashMap<FilePath, Option<Arc<SourceFile>>>>,
    finished: RefCell<FxHashMap<FilePath, Arc<Checked>>>,
    /// Whether the cache's index is known to be current.
    is_indexed: Cell<bool>,
    collections: RefCell<Arc<Collections>>,
}

pub(crate) enum Unresolved {
    Missing,
    Ambiguous(Vec<Location>),
}

impl<'a> Library<'a> {
    /// `built_in` holds the paths and texts of materials that resolve wherever the project has none of that name.
    pub fn new(
        sources: &'a dyn Sources,
        defines: &'a Defines,
        built_in: &[(&'static str, &'static str)],
        cache: &'a mut Cache,
    ) -> Self {
        let entries = cache.0.get_mut();
        if entries.defines != defines {
            *entries = CacheEntries { defines: defines.to_vec(), ..CacheEntries::default() };
        }
        let built_in = [built_in, &[DEFAULT_FILE]].concat();
        let paths = sources.paths();
        if !entries.listing.is_of(&paths) {
            let exists =
                |path: &FilePath| paths.binary_search(path).is_ok() || built_in.iter().any(|(own, _)| *own == &**path);
            entries.parsed.retain(|path, _| exists(path));
            entries.checked.retain(|path, _| exists(path));
            entries.listing = Arc::new(Listing::new(paths));
            entries.index = NameIndex::default();
        }
        entries.headers.sweep();
        let (listing, cache) = (entries.listing.clone(), &cache.0);
        let (opened, finished, is_indexed, collections) = Default::default();
        Self {
            sources,
            indexed: sources,
            listing,
            built_in,
            cache,
            read_only: None,
            opened,
            finished,
            is_indexed,
            collections,
        }
    }

    /// Looks for names in `sources`, which must hold the same text as the library's own. A caller that records what a
    /// compile reads can so leave out the files that were only indexed.
    pub fn indexing(self, sources: &'a dyn Sources) -> Self {
        Self { indexed: sources, ..self }
    }

    /// Reuses the results of another cache too, unless that was filled with other defines.
    pub fn also_reading(mut self, other: &'a Cache) -> Self {
        if other.0.borrow().defines == self.cache.borrow().defines {
            self.read_only = Some(&other.0);
        }
        self
    }

    fn peek_parsed(&self, path: &FilePath, text: &str) -> Option<Arc<SourceFile>> {
        self.read_only?.borrow().parsed.get(path)?.peek(|file| &*file.text == text).cloned()
    }

    fn peek_checked(&self, path: &FilePath, inputs: &CheckInputs) -> Option<Arc<Checked>> {
        Some(self.read_only?.borrow().checked.get(path)?.peek(|old| old.inputs.is_same(inputs))?.checked.clone())
    }

    /// Every source of the project, sorted.
    pub fn paths(&self) -> &[FilePath] {
        &self.listing.all
    }

    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    /// The syntax tree of a file of the project, or of a built-in one.
    pub fn open(&self, path: &str) -> Option<Arc<SourceFile>> {
        if let Some(file) = self.opened.borrow().get(path) {
            return file.clone();
        }
        let own = self.built_in.iter().find(|(own, _)| *own == path).map(|(_, text)| *text);
        let read = if own.is_some() { None } else { self.sources.read(path) };
        let path = FilePath::from(path);
        let file = own.or(read.as_deref()).map(|text| self.parse(&path, text));
        self.opened.borrow_mut().insert(path, file.clone());
        file
    }

    pub fn unit(&self, root: Arc<SourceFile>) -> Unit {
        Unit::load(root, self)
    }

    pub(super) fn read_error(&self, path: &str) -> Option<String> {
        self.sources.read_error(path)
    }

    /// The unit with all else that its check depends on.
    pub fn linked_unit(&self, root: Arc<SourceFile>) -> Unit {
        let mut unit = Unit { collections: self.collections.borrow().clone(), ..self.unit(root) };
        externs::link(&mut unit, self);
        unit
    }

    /// The `.dss` that exports this function asset.
    pub(crate) fn source_of(&self, asset: &Asset) -> Option<Arc<SourceFile>> {
        let found = self.index().find(asset.path());
        self.open(&found.first()?.path)
    }

    /// Gives later checks the values of a scene's parameter collections.
    pub fn use_collections(&self, collections: &Arc<Collections>) {
        if self.collections.replace(collections.clone()) != *collections {
            self.finished.borrow_mut().clear();
        }
    }

    fn parse(&self, path: &FilePath, text: &str) -> Arc<SourceFile> {
        self.peek_parsed(path, text).unwrap_or_else(|| {
            let cache = &mut *self.cache.borrow_mut();
            let parse = || Arc::new(passlab_dsp::parse(path, text, &cache.defines));
            cache.parsed.entry(path.clone()).or_default().find_or_insert(|file| &*file.text == text, parse)
        })
    }

    /// Returns whether the file is of use only to files that include it: a header, or a `.dss` with no material.
    pub fn is_include_only(&self, path: &str) -> bool {
        match FileKind::of(path) {
            Some(FileKind::Material) => self.open(path).is_some_and(|file| names_in(&file).is_empty()),
            kind => kind == Some(FileKind::Header),
        }
    }

    fn index(&self) -> Ref<'_, NameIndex> {
        if !self.is_indexed.replace(true) {
            let own = &self.listing.materials;
            let is_named = |path: &str| path != DEFAULT_FILE.0 && FileKind::of(path) != Some(FileKind::Header);
            let mut texts = self.indexed.read_each(own);
            texts.extend(self.built_in.iter().map(|(path, text)| is_named(path).then(|| Arc::from(*text))));
            // Parsing borrows the cache.
            let mut index = std::mem::take(&mut self.cache.borrow_mut().index);
            index.update(texts, &|file, text| match own.get(file) {
                Some(path) => (self.parse(path, text), if is_built(path) { Rank::Project } else { Rank::Guessed }),
                None => (self.parse(&self.built_in[file - own.len()].0.into(), text), Rank::BuiltIn),
            });
            self.cache.borrow_mut().index = index;
        }
        Ref::map(self.cache.borrow(), |cache| &cache.index)
    }

    /// Where the material or instance with this bare name or object path is declared.
    pub fn locate(&self, written: &str) -> Result<Location, Unresolved> {
        if written == DEFAULT_MATERIAL {
            return Ok(Span::default().in_file(&DEFAULT_FILE.0.into()));
        }
        let name = asset_name(written);
        let mut found = self.index().find(name);
        match found.len() {
            0 => Err(Unresolved::Missing),
            1 => Ok(found.remove(0)),
            _ => match found.iter().position(|at| written.contains(&package(&at.path, name))) {
                Some(meant) => Ok(found.remove(meant)),
                None => Err(Unresolved::Ambiguous(found)),
            },
        }
    }

    /// The file of the material or instance with this bare name or object path. It knows `DEFAULT_MATERIAL`.
    pub fn find(&self, written: &str) -> Result<FilePath, Unresolved> {
        self.locate(written).map(|location| location.path)
    }

    pub fn names(&self) -> Vec<String> {
        self.index().names().map(str::to_owned).collect()
    }

    /// Checks a `.dss`, `.dsi` or `.dsh`. While nothing that it read has changed, the same `Arc` comes back.
    pub fn check(&self, path: &FilePath) -> Arc<Checked> {
        if let Some(checked) = self.finished.borrow().get(path) {
            return checked.clone();
        }
        let Some(file) = self.open(path) else { return Arc::default() };
        let inputs = match FileKind::of(path) {
            Some(FileKind::Instance) => CheckInputs::Instance(file.clone(), self.parent(&file)),
            _ => CheckInputs::Unit(Arc::new(self.linked_unit(file))),
        };
        let cache = &mut *self.cache.borrow_mut();
        let versions = cache.checked.entry(path.clone()).or_default();
        let checked = self
            .peek_checked(path, &inputs)
            .or_else(|| Some(versions.find(|old| old.inputs.is_same(&inputs))?.checked.clone()));
        let checked = checked.unwrap_or_else(|| {
            #[cfg(test)]
            (cache.checks += 1);
            versions.insert(CachedCheck::new(inputs, &mut cache.headers)).checked.clone()
        });
        self.finished.borrow_mut().insert(path.clone(), checked.clone());
        checked
    }

    fn parent(&self, file: &SourceFile) -> Parent {
        let argument = instance::parent_argument(file)?;
        let (written, at) = (argument.value.trim(), file.locate(argument.value_span));
        Some(Err(match self.find(written) {
            Err(Unresolved::Missing) if asset_name(written) != written => {
                codes::UNREAL_ONLY.at(at, format!("the parent `{written}` is an asset with no source in this project"))
            }
            Err(Unresolved::Missing) => {
                let missing = codes::UNKNOWN_PARENT.at(at, format!("there is no material `{written}`"));
                match passlab_model::diagnostic::closest(written, self.index().names()) {
                    Some(name) => {
                        missing.with_help(format!("did you mean `{name}`?")).with_replacement(&format!("\"{name}\""))
                    }
                    None => missing,
                }
            }
            Err(Unresolved::Ambiguous(all)) => {
                let ambiguous =
                    codes::AMBIGUOUS_PARENT.at(at, format!("{} materials are named `{written}`", all.len()));
                all.into_iter().fold(ambiguous, |error, place| error.with_label(place, "this is one"))
            }
            Ok(path) => match self.ancestors(&path) {
                chain if chain.contains(&file.path) => codes::PARENT_CYCLE.at(at, "this instance is its own ancestor"),
                chain if chain.len() > limits::INSTANCE_DEPTH => {
                    codes::TOO_LARGE.at(at, format!("this instance has more than {} ancestors", limits::INSTANCE_DEPTH))
                }
                _ => match &*self.check(&path) {
                    Checked { material: Some(material), .. } => return Some(Ok(material.clone())),
                    Checked { unchecked: Some(Unchecked { cause, place }), .. } => {
                        codes::UNREAL_ONLY.at(place.clone(), cause.clone())
                    }
                    _ => codes::BROKEN_PARENT
                        .at(at, format!("`{written}` has errors"))
                        .with_label(self.first_error(&path), "the first is here"),
                },
            },
        }))
    }

    /// Lists the file, its parent, and so on. It stops before a repeat, or one step past the depth limit.
    pub fn ancestors(&self, path: &FilePath) -> Vec<FilePath> {
        let parent_of = |path: &FilePath| {
            if FileKind::of(path) != Some(FileKind::Instance) {
                return None;
            }
            let file = self.open(path)?;
            self.find(instance::parent_argument(&file)?.value.trim()).ok()
        };
        let mut chain = Vec::new();
        for ancestor in std::iter::successors(Some(path.clone()), parent_of).take(limits::INSTANCE_DEPTH + 1) {
            if chain.contains(&ancestor) {
                break;
            }
            chain.push(ancestor);
        }
        chain
    }

    fn first_error(&self, path: &FilePath) -> Location {
        let checked = self.check(path);
        let error = checked.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        error.map_or(Span::default().in_file(path), |error| error.location.clone())
    }

    /// The answer to `ProjectFacts::material`.
    pub fn lookup(&self, written: &str) -> MaterialLookup {
        match self.find(written) {
            Err(Unresolved::Missing) => MaterialLookup::Missing { known: self.names() },
            Err(Unresolved::Ambiguous(all)) => MaterialLookup::Ambiguous(all),
            Ok(path) => match &*self.check(&path) {
                Checked { material: Some(material), .. } => MaterialLookup::Found(material.facts()),
                Checked { unchecked: Some(Unchecked { cause, place }), .. } => {
                    MaterialLookup::UnrealOnly { cause: cause.clone(), place: place.clone() }
                }
                _ => MaterialLookup::Broken(self.first_error(&path)),
            },
        }
    }
}
