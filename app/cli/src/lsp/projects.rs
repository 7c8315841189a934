//! Which project each file belongs to, and which files that project has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use passlab_model::roots::ROOT_NAMES;
use passlab_model::scene::SCENE_FILE;
use passlab_model::source::FileKind;

use super::listing::Listing;
use crate::roots::Roots;
use crate::workspace::{Workspace, is_one_of};

#[derive(Default)]
pub struct Projects {
    /// The folders of the editor's workspace.
    pub folders: Vec<PathBuf>,
    /// The search for a file's roots reads every plugin's folder, which is too slow to repeat at every key.
    roots: BTreeMap<PathBuf, Roots>,
    /// By source root.
    listings: BTreeMap<PathBuf, (Roots, Listing)>,
    /// A listing has been made since [`Self::keep_only`].
    has_new_listing: bool,
}

impl Projects {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    pub fn roots_of(&mut self, file: &Path) -> &Roots {
        self.roots.entry(file.to_owned()).or_insert_with(|| find_roots(file, &self.folders))
    }

    /// Call it when a root may have come, gone or moved.
    pub fn forget_roots(&mut self) {
        self.roots.clear();
    }

    /// The file's project as it is on disk.
    pub fn workspace_of(&mut self, file: &Path) -> Workspace {
        let roots = self.roots_of(file).clone();
        let known = self.listings.remove(roots.root()).filter(|(old, listing)| *old == roots && listing.is_current());
        self.has_new_listing |= known.is_none();
        let listing = known.map_or_else(|| Listing::new(&roots), |(_, listing)| listing);
        let workspace = Workspace::listed(roots.clone(), listing.files.clone());
        self.listings.insert(roots.root().to_owned(), (roots, listing));
        workspace
    }

    /// Call it after a check, with the source roots that were checked.
    pub fn keep_only(&mut self, is_in_use: impl Fn(&Path) -> bool) {
        self.listings.retain(|root, _| is_in_use(root));
        self.has_new_listing = false;
    }

    /// Whether a file may have come or gone since the last check.
    pub fn have_changed(&self) -> bool {
        self.has_new_listing || self.listings.values().any(|(_, listing)| !listing.is_current())
    }

    /// The folders of the projects in use that the editor does not watch as a part of its workspace.
    pub fn outside_workspace(&self) -> BTreeSet<PathBuf> {
        let used = self.listings.values().flat_map(|(roots, _)| roots.folders());
        used.filter(|used| !self.folders.iter().any(|folder| used.starts_with(folder))).collect()
    }
}

/// A source root decides, as on the command line. Without one, the workspace's folder is the root, unless it only
/// gathers projects that each have a scene.
fn find_roots(file: &Path, folders: &[PathBuf]) -> Roots {
    let around = Roots::around(file);
    let is_in_root = around.is_project() || around.root().ends_with(ROOT_NAMES[1]);
    let Some(folder) = folders.iter().filter(|folder| file.starts_with(folder)).min().filter(|_| !is_in_root) else {
        return around;
    };
    let above: Vec<&Path> = file.ancestors().skip(1).take_while(|above| above.starts_with(folder)).collect();
    match above.iter().map(|above| Roots::read(above)).find(Roots::is_project) {
        // A project's passes may run a shader from outside its roots.
        Some(project) if is_one_of(&file.to_string_lossy(), &[FileKind::Hlsl]) => project,
        Some(_) => around,
        None => Roots::at(above.iter().rfind(|above| above.join(SCENE_FILE).is_file()).unwrap_or(&folder.as_path())),
    }
}
