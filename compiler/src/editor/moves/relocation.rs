//! What a reference must say after a move. Each kind is resolved as the compiler does it, before and after.

use std::sync::Arc;

use passlab_dsp::shader_path;
use passlab_model::assets::image_name;
use passlab_model::order::Order;
use passlab_model::roots::{Rooted, virtual_path};
use passlab_model::source::{FileKind, FilePath, Sources, relative, resolve, stem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Reference, Target};
use crate::material::scope::asset_name;
use crate::material::unit::include_candidates;
use crate::material::{Library, package};

/// The project after the move, with its texts as they were.
pub(super) struct Moved<'a> {
    before: &'a dyn Sources,
    new_paths: FxHashMap<&'a str, &'a str>,
    old_paths: FxHashMap<&'a str, &'a str>,
}

impl<'a> Moved<'a> {
    pub fn new(before: &'a dyn Sources, moves: &'a [(FilePath, FilePath)]) -> Self {
        let pairs = || moves.iter().map(|(old, new)| (&**old, &**new));
        Self { before, new_paths: pairs().collect(), old_paths: pairs().map(|(old, new)| (new, old)).collect() }
    }

    fn new_path<'p>(&'p self, old: &'p str) -> &'p str {
        self.new_paths.get(old).copied().unwrap_or(old)
    }
}

impl Sources for Moved<'_> {
    fn paths(&self) -> Vec<FilePath> {
        let mut paths: Vec<FilePath> = self.before.paths().iter().map(|path| self.new_path(path).into()).collect();
        paths.order();
        paths.dedup();
        paths
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        match self.old_paths.get(path) {
            Some(old) => self.before.read(old),
            None if self.new_paths.contains_key(path) => None,
            None => self.before.read(path),
        }
    }
}

/// An index of the files of one kind by their stems. If several share a stem, the first path in sorted order wins.
struct StemIndex<'a> {
    paths: FxHashSet<&'a str>,
    by_stem: FxHashMap<&'a str, &'a str>,
}

impl<'a> StemIndex<'a> {
    fn new(kind: FileKind, paths: impl Iterator<Item = &'a str>) -> Self {
        let paths: FxHashSet<&str> = paths.filter(|path| FileKind::of(path) == Some(kind)).collect();
        let mut by_stem = FxHashMap::default();
        for &path in &paths {
            let first = by_stem.entry(stem(path)).or_insert(path);
            *first = path.min(*first);
        }
        Self { paths, by_stem }
    }

    fn image(&self, written: &str) -> Option<&'a str> {
        self.paths.get(written).or_else(|| self.by_stem.get(image_name(written))).copied()
    }
}

/// Each pair holds what is true before the move, then after it.
pub(super) struct Relocation<'a> {
    moved: &'a Moved<'a>,
    materials: [&'a Library<'a>; 2],
    images: [StemIndex<'a>; 2],
    models: StemIndex<'a>,
    panoramas: StemIndex<'a>,
    pipelines: StemIndex<'a>,
}

impl<'a> Relocation<'a> {
    pub fn new(
        moved: &'a Moved<'a>,
        paths: &'a [FilePath],
        assets: &'a [FilePath],
        materials: [&'a Library<'a>; 2],
    ) -> Self {
        let assets = || assets.iter().map(|path| &**path);
        let moved_assets = assets().map(|path| moved.new_path(path));
        Self {
            moved,
            materials,
            images: [StemIndex::new(FileKind::Image, assets()), StemIndex::new(FileKind::Image, moved_assets)],
            models: StemIndex::new(FileKind::Model, assets()),
            panoramas: StemIndex::new(FileKind::Panorama, assets()),
            pipelines: StemIndex::new(FileKind::Pipeline, paths.iter().map(|path| &**path)),
        }
    }

    /// `from` is the old path of the file that holds the reference. `None` if it names no file of the project.
    pub fn rewrite(&self, from: &str, reference: &Reference) -> Option<String> {
        let written = &reference.written;
        match reference.target {
            Target::Include => self.header(from, written).or_else(|| self.shader(from, written)),
            Target::Shader => self.shader(from, written),
            Target::Material => self.material(written),
            Target::Pipeline => self.pipeline(written),
            Target::Image => self.image(written),
            Target::Model => self.file(&self.models, from, written),
            Target::Panorama => self.file(&self.panoramas, from, written),
        }
    }

    fn shader(&self, from: &str, written: &str) -> Option<String> {
        let old = shader_path(from, written).filter(|path| self.moved.before.read(path).is_some())?;
        let (from, new) = (self.moved.new_path(from), self.moved.new_path(&old));
        let is_virtual = written.starts_with(['/', '\\']);
        let rewritten = if is_virtual { virtual_path(new) } else { relative(from, new) };
        [written.to_owned(), rewritten].into_iter().find(|text| shader_path(from, text).as_deref() == Some(new))
    }

    fn header(&self, from: &str, written: &str) -> Option<String> {
        let find = |sources: &dyn Sources, from, written: &str| {
            include_candidates(from, written, self.materials[0].listing())
                .into_iter()
                .enumerate()
                .find(|(_, path)| sources.read(path).is_some())
        };
        let (rank, old) = find(self.moved.before, from, written)?;
        let (from, new) = (self.moved.new_path(from), self.moved.new_path(&old));
        // The new path is relative to the same folder as the old one, unless another file would then be found first.
        let inside = Rooted::of(new).inside;
        let alike = match rank {
            _ if written.starts_with("/Game/") => format!("/Game/{inside}"),
            _ if written.starts_with(['/', '\\']) => format!("/{inside}"),
            0 => relative(from, new),
            1 => inside.to_owned(),
            _ => inside.strip_prefix("Packages/").unwrap_or(inside).to_owned(),
        };
        let has_extension = FileKind::of(written.trim()).is_some();
        let spellings = [alike, relative(from, new), format!("/{inside}")].into_iter().flat_map(|full| {
            let short = if has_extension { None } else { full.strip_suffix(".dsh").map(str::to_owned) };
            short.into_iter().chain([full])
        });
        let finds_it = |text: &String| find(self.moved, from, text).is_some_and(|(_, path)| path == new);
        [written.to_owned()].into_iter().chain(spellings).find(finds_it)
    }

    /// A material is named after its function, and an instance after its file. A path also has the file's folder.
    fn material(&self, written: &str) -> Option<String> {
        let [before, after] = self.materials;
        let old = before.find(written).ok()?;
        let (new, old_name) = (self.moved.new_path(&old), asset_name(written));
        let name = if FileKind::of(&old) == Some(FileKind::Instance) { stem(new) } else { old_name };
        let spellings = [moved_asset(written, [&old, new], [old_name, name]), package(new, name)];
        spellings.into_iter().find(|text| after.find(text).is_ok_and(|path| *path == *new))
    }

    fn pipeline(&self, written: &str) -> Option<String> {
        let named = |name| self.pipelines.by_stem.get(name).copied();
        let old = named(written).or_else(|| named(asset_name(written)))?;
        let new = self.moved.new_path(old);
        Some(moved_asset(written, [old, new], [stem(old), stem(new)]))
    }

    fn image(&self, written: &str) -> Option<String> {
        let [before, after] = &self.images;
        let old = before.image(written)?;
        let new = self.moved.new_path(old);
        let alike = if written == old { new.to_owned() } else { renamed_asset(written, stem(old), stem(new)) };
        [alike, new.to_owned()].into_iter().find(|text| after.image(text) == Some(new))
    }

    fn file(&self, files: &StemIndex, from: &str, written: &str) -> Option<String> {
        let old = *files.paths.get(&*resolve(from, written))?;
        let (from, new) = (self.moved.new_path(from), self.moved.new_path(old));
        Some(if resolve(from, written) == new { written.to_owned() } else { relative(from, new) })
    }
}

/// Renames an asset. Unreal goes by the whole path, so the folder follows too, if it is that of the file.
fn moved_asset(written: &str, [old_file, new_file]: [&str; 2], [old, new]: [&str; 2]) -> String {
    let old_package = package(old_file, old);
    match written.split_once(&old_package).filter(|(_, tail)| !tail.contains('/')) {
        Some((head, tail)) => renamed_asset(&format!("{head}{}{tail}", package(new_file, old)), old, new),
        None => renamed_asset(written, old, new),
    }
}

/// Changes the name in `Old`, `/Game/Fx/Old`, `/Game/Fx/Old.Old` or `Class'/Game/Fx/Old.Old'`.
fn renamed_asset(written: &str, old: &str, new: &str) -> String {
    if written == old {
        return new.to_owned();
    }
    let path = written.trim_end_matches([')', '\'', '"', ' ']);
    let (head, last) = written.split_at(path.rfind('/').or(path.rfind(['"', '\''])).map_or(0, |at| at + 1));
    let Some(tail) = last.strip_prefix(old) else { return written.to_owned() };
    match tail.strip_prefix('.').and_then(|object| object.strip_prefix(old)) {
        Some(tail) => format!("{head}{new}.{new}{tail}"),
        None => format!("{head}{new}{tail}"),
    }
}
