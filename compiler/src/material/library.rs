//! The materials of a project: finding one by name, and checking it no more often than it changes.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use passlab_dsp::syntax::{DeclarationKind, SourceFile};
use passlab_dsp::{Defines, MaterialLookup};
use passlab_model::compiled::DEFAULT_MATERIAL;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span, stem};
use rustc_hash::FxHashMap;

use super::headers::{HeaderCache, Headers};
use super::scope::{asset_name, material_name};
use super::unit::Unit;
use super::{Checked, Material, build, codes, instance, limits, package};
use crate::versions::Versions;

const DEFAULT_FILE: (&str, &str) = ("/Passlab/Default.dss", include_str!("default.dss"));

/// What one compile leaves for the next.
#[derive(Default)]
pub(crate) struct Cache(RefCell<CacheEntries>);

#[derive(Default)]
struct CacheEntries {
    defines: Vec<(String, String)>,
    /// The paths that the project had in the last compile.
    paths: Vec<FilePath>,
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
    paths: Vec<FilePath>,
    built_in: Vec<(&'static str, &'static str)>,
    cache: &'a RefCell<CacheEntries>,
    /// Another cache, which is searched first and never changed.
    read_only: Option<&'a RefCell<CacheEntries>>,
    /// The files that are known to be current.
    opened: RefCell<FxHashMap<FilePath, Option<Arc<SourceFile>>>>,
    finished: RefCell<FxHashMap<FilePath, Arc<Checked>>>,
    declared: OnceCell<FxHashMap<String, Vec<(Rank, Location)>>>,
}

/// When a name has several declarations, only those of the lowest rank count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Project,
    /// A file whose entry does not parse may have been meant to declare the name.
    Guessed,
    BuiltIn,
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
        let exists =
            |path: &FilePath| paths.binary_search(path).is_ok() || built_in.iter().any(|(own, _)| *own == &**path);
        if entries.paths != paths {
            entries.parsed.retain(|path, _| exists(path));
            entries.checked.retain(|path, _| exists(path));
            entries.paths.clone_from(&paths);
        }
        entries.headers.sweep();
        let (opened, finished, declared) = Default::default();
        Self { sources, paths, built_in, cache: &cache.0, read_only: None, opened, finished, declared }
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
        &self.paths
    }

    /// The syntax tree of a file of the project, or of a built-in one.
    pub fn open(&self, path: &str) -> Option<Arc<SourceFile>> {
        if let Some(file) = self.opened.borrow().get(path) {
            return file.clone();
        }
        let own = self.built_in.iter().find(|(own, _)| *own == path).map(|(_, text)| *text);
        let read = if own.is_some() { None } else { self.sources.read(path) };
        let path = FilePath::from(path);
        let file = own.or(read.as_deref()).map(|text| {
            if let Some(file) = self.peek_parsed(&path, text) {
                return file;
            }
            let cache = &mut *self.cache.borrow_mut();
            let parse = || Arc::new(passlab_dsp::parse(&path, text, &cache.defines));
            cache.parsed.entry(path.clone()).or_default().find_or_insert(|file| &*file.text == text, parse)
        });
        self.opened.borrow_mut().insert(path, file.clone());
        file
    }

    pub fn unit(&self, root: Arc<SourceFile>) -> Unit {
        Unit::load(root, &|path| self.open(path), self.sources)
    }

    fn declared(&self) -> &FxHashMap<String, Vec<(Rank, Location)>> {
        self.declared.get_or_init(|| {
            let own = self.paths.iter().map(|path| (path.clone(), Rank::Project));
            let built_in = self.built_in.iter().map(|(path, _)| (FilePath::from(*path), Rank::BuiltIn));
            let mut declared: FxHashMap<String, Vec<(Rank, Location)>> = FxHashMap::default();
            for (path, rank) in own.chain(built_in).filter(|(path, _)| &**path != DEFAULT_FILE.0) {
                let is_material = matches!(FileKind::of(&path), Some(FileKind::Material | FileKind::Instance));
                let Some(file) = is_material.then(|| self.open(&path)).flatten() else { continue };
                for (name, certainty, location) in names_in(&file) {
                    declared.entry(name.to_owned()).or_default().push((rank.max(certainty), location));
                }
            }
            declared
        })
    }

    /// Where the material or instance with this bare name or object path is declared.
    pub fn locate(&self, written: &str) -> Result<Location, Unresolved> {
        if written == DEFAULT_MATERIAL {
            return Ok(Span::default().in_file(&DEFAULT_FILE.0.into()));
        }
        let name = asset_name(written);
        let all = self.declared().get(name).ok_or(Unresolved::Missing)?;
        let best = all.iter().map(|(rank, _)| *rank).min();
        let mut found: Vec<Location> =
            all.iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, at)| at.clone()).collect();
        found.dedup_by(|a, b| a.path == b.path);
        match (&found[..], found.iter().find(|at| written.contains(&package(&at.path, name)))) {
            ([only], _) | (_, Some(only)) => Ok(only.clone()),
            _ => Err(Unresolved::Ambiguous(found)),
        }
    }

    /// The file of the material or instance with this bare name or object path. It knows `DEFAULT_MATERIAL`.
    pub fn find(&self, written: &str) -> Result<FilePath, Unresolved> {
        self.locate(written).map(|location| location.path)
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.declared().keys().cloned().collect();
        names.sort();
        names
    }

    /// Checks a `.dss`, `.dsi` or `.dsh`. While nothing that it read has changed, the same `Arc` comes back.
    pub fn check(&self, path: &FilePath) -> Arc<Checked> {
        if let Some(checked) = self.finished.borrow().get(path) {
            return checked.clone();
        }
        let Some(file) = self.open(path) else { return Arc::new(Checked { diagnostics: Vec::new(), material: None }) };
        let inputs = match FileKind::of(path) {
            Some(FileKind::Instance) => CheckInputs::Instance(file.clone(), self.parent(&file)),
            _ => CheckInputs::Unit(Arc::new(self.unit(file))),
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
            Err(Unresolved::Missing) => {
                let missing = codes::UNKNOWN_PARENT.at(at, format!("there is no material `{written}`"));
                match passlab_model::diagnostic::closest(written, self.declared().keys().map(String::as_str)) {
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
                _ => match &self.check(&path).material {
                    Some(material) => return Some(Ok(material.clone())),
                    None => codes::BROKEN_PARENT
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
            Ok(path) => match &self.check(&path).material {
                Some(material) => MaterialLookup::Found(material.facts()),
                None => MaterialLookup::Broken(self.first_error(&path)),
            },
        }
    }
}

/// The name that a `.dss` or a `.dsi` declares, or those that a broken one may have been meant to.
fn names_in(file: &SourceFile) -> Vec<(&str, Rank, Location)> {
    if FileKind::of(&file.path) == Some(FileKind::Instance) {
        return vec![(stem(&file.path), Rank::Project, instance::location(file))];
    }
    let mut guesses = Vec::new();
    for declaration in &file.declarations {
        match &declaration.kind {
            DeclarationKind::Function(function) => match material_name(&declaration.doc, function) {
                Some(name) => return vec![(name, Rank::Project, file.locate(function.name.span))],
                None => continue,
            },
            DeclarationKind::Broken(names) => guesses.extend(names.iter().map(|name| (name.text.as_str(), name.span))),
            _ => {}
        }
    }
    if file.has_errors() {
        guesses.push((stem(&file.path), Span::default()));
    }
    guesses.into_iter().map(|(name, span)| (name, Rank::Guessed, file.locate(span))).collect()
}
