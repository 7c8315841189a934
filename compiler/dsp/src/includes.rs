//! The walk over the shader files that include each other.

use rustc_hash::FxHashSet;

use crate::shader_path;

/// Yields the path of each included file once, depth first. The caller reads that file, and passes its includes to
/// [`follow`](Self::follow).
///
/// As in Unreal, which copies a pass's files before it compiles them, no `#if` hides an include.
#[derive(Default)]
pub struct IncludeWalk {
    seen: FxHashSet<String>,
    /// The next is last.
    pending: Vec<String>,
}

impl IncludeWalk {
    /// A walk that yields `root` first.
    pub fn from_file(root: String) -> Self {
        Self { seen: FxHashSet::from_iter([root.clone()]), pending: vec![root] }
    }

    /// Takes paths as the file `from` writes them. It skips those that no project file can stand for.
    pub fn follow<'a>(&mut self, from: &str, written: impl Iterator<Item = &'a str>) {
        let start = self.pending.len();
        let paths = written.filter(|written| !written.is_empty()).filter_map(|written| shader_path(from, written));
        self.pending.extend(paths.filter(|path| self.seen.insert(path.clone())));
        self.pending[start..].reverse();
    }
}

impl Iterator for IncludeWalk {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.pending.pop()
    }
}
