//! Finds the project around a file, and its source roots.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use passlab_model::roots::{
    Entry, Layout, MAX_PLUGIN_DEPTH, PLUGINS, Plugin, ROOT_NAMES, Rooted, SETTINGS_FILE, SHADERS, is_built,
};
use passlab_model::source::FilePath;

use crate::disk::{self, Gap};

#[derive(Clone, PartialEq)]
pub struct Roots {
    /// The project's folder. It is absolute.
    folder: PathBuf,
    layout: Layout,
    /// The root from which the names of files start.
    root: PathBuf,
    /// The root was chosen among those of the plugins, so the other plugins only supply includes.
    is_of_plugin: bool,
    /// Where the search for roots may have missed one. The paths start at `folder`.
    gaps: Vec<Gap>,
}

impl Roots {
    /// Takes the root that the user chose, else that of `file`, else that of the current folder.
    pub fn find(chosen: Option<&Path>, file: Option<&Path>) -> anyhow::Result<Self> {
        if let Some(root) = chosen {
            ensure!(root.is_dir(), "the source root {} is not a folder", root.display());
            return Ok(Self::chosen(root));
        }
        Ok(file.filter(|file| file.exists()).map_or_else(Self::current, Self::around))
    }

    /// The folder of a project or of a plugin stands for its source root.
    fn chosen(folder: &Path) -> Self {
        let (as_root, project) = (Self::at(folder), Self::read(&disk::absolute(folder)));
        if as_root.is_project() || !project.is_project() {
            return as_root;
        }
        Some(Self::at(&project.root)).filter(|roots| roots.is_of_plugin).unwrap_or(project)
    }

    /// The folder of the project or the plugin whose roots lie in `folder`, if that is not itself just a root.
    pub fn project_over(folder: &Path) -> Option<PathBuf> {
        let has_roots_inside = |project: &Self| {
            project.folder == folder || project.folders().iter().any(|root| root.starts_with(folder) && root != folder)
        };
        let projects = folder.ancestors().filter(|above| *above == folder || is_marked(above)).map(Self::read);
        projects.filter(Self::is_project).find(has_roots_inside).map(|project| project.folder)
    }

    /// Starts at this source root, and adds the plugins of the project that it belongs to.
    pub fn at(root: &Path) -> Self {
        let root = disk::absolute(root);
        match Self::holding(&root) {
            Some(project) if project.root == root => project,
            Some(Self { folder, layout, .. }) if layout.folders().iter().any(|other| folder.join(other) == root) => {
                let layout =
                    Layout { root: disk::relative(&folder, &root).to_string(), is_root_missing: false, ..layout };
                Self { is_of_plugin: true, ..Self::new(folder, layout) }
            }
            _ => Self::new(root, Layout::default()),
        }
    }

    /// The project that has `file` in one of its roots. Without one, the root is the file's folder.
    pub fn around(file: &Path) -> Self {
        let file = disk::absolute(file);
        let folder = file.parent().unwrap_or(&file);
        Self::holding(folder).unwrap_or_else(|| {
            // A newer root may have taken the place of this one.
            let older = folder.ancestors().find(|folder| folder.ends_with(ROOT_NAMES[1]));
            Self::new(older.unwrap_or(folder).to_owned(), Layout::default())
        })
    }

    fn current() -> Self {
        let folder = disk::absolute(".".as_ref());
        let here = Self::read(&folder);
        if here.is_project() {
            return Self::holding(&here.root).unwrap_or(here);
        }
        let is_unreal = |above: &&Path| is_marked(above) && Self::read(above).layout.is_unreal;
        Self::holding(&folder).or_else(|| folder.ancestors().find(is_unreal).map(Self::read)).unwrap_or(here)
    }

    fn new(folder: PathBuf, layout: Layout) -> Self {
        Self { root: disk::absolute(&folder.join(&layout.root)), folder, layout, is_of_plugin: false, gaps: Vec::new() }
    }

    /// The roots of the project in this folder.
    pub fn read(folder: &Path) -> Self {
        let gaps = RefCell::new(Vec::new());
        let in_settings = |cause| Gap { path: SETTINGS_FILE.into(), cause };
        let settings = disk::read_source(&folder.join(SETTINGS_FILE)).unwrap_or_else(|error| {
            let unreadable = || in_settings(format!("cannot read this file, which may name the source root: {error}"));
            let gap = Gap::on_way_to(folder, SETTINGS_FILE);
            gaps.borrow_mut().extend(gap.or_else(|| folder.join(SETTINGS_FILE).exists().then(unreadable)));
            String::new()
        });
        let list = |path: &str| match folder.join(path).read_dir() {
            Ok(entries) => Some(entries.flatten().map(entry_of).collect()),
            Err(_) => {
                gaps.borrow_mut().extend(Gap::on_way_to(folder, path));
                // A root that cannot be listed is still the root.
                folder.join(path).is_dir().then(Vec::new)
            }
        };
        let layout = Layout::find_now(&settings, list);
        let mut gaps = gaps.into_inner();
        // Only the default root may be absent, as in a project whose sources all belong to plugins.
        if layout.is_root_missing && layout.root != ROOT_NAMES[0] {
            gaps.push(in_settings(format!("`SourceDirectory` is `{}`, but there is no such folder", layout.root)));
        }
        for other in &layout.namesakes {
            // A link may lead to one plugin a second time.
            let place = |plugin: &Plugin| folder.join(&plugin.folder).canonicalize().ok();
            let first = layout.plugins.iter().find(|first| first.name == other.name && place(first) != place(other));
            if let Some(Plugin { name, folder, .. }) = first {
                let cause =
                    format!("this plugin is not searched, because the one in `{folder}` is also called `{name}`");
                gaps.push(Gap { path: other.folder.as_str().into(), cause });
            }
        }
        gaps.extend(deep_plugins(folder, &layout));
        Self { gaps, ..Self::new(folder.to_owned(), layout) }
    }

    /// The nearest project that has `folder` in one of its roots. A plugin belongs to the project around it.
    fn holding(folder: &Path) -> Option<Self> {
        let mut found: Option<Self> = None;
        for project in folder.ancestors().filter(|above| is_marked(above)).map(Self::read) {
            let is_in_plugin = |plugin: &Plugin| {
                plugin.parts.iter().any(|part| folder.starts_with(project.folder.join(&plugin.folder).join(part)))
            };
            let is_in_own_root = project.is_project() && folder.starts_with(&project.root);
            let is_plugin =
                |inner: &Self| project.layout.plugins.iter().any(|it| project.folder.join(&it.folder) == inner.folder);
            if found.as_ref().map_or(is_in_own_root || project.layout.plugins.iter().any(is_in_plugin), is_plugin) {
                found = Some(project);
            }
        }
        found
    }

    /// Whether it is more than a plain folder.
    pub fn is_project(&self) -> bool {
        self.layout.is_unreal || !self.layout.root.is_empty()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The folder that holds `Saved/`. For a plain folder of sources, that is the current one.
    pub fn project_folder(&self) -> &Path {
        if self.is_project() { &self.folder } else { Path::new(".") }
    }

    /// Where the file of this name lies.
    pub fn file(&self, name: &str) -> PathBuf {
        match Rooted::of(name).plugin {
            Some(_) => self.folder.join(self.layout.path_of(name)),
            None => self.root.join(name),
        }
    }

    /// The name that the compiler knows a file by. `file` must be absolute.
    pub fn name(&self, file: &Path) -> FilePath {
        let name = self.layout.name_of(&disk::relative(&self.folder, file));
        if Rooted::of(&name).plugin.is_some() { name } else { disk::relative(&self.root, file) }
    }

    /// Whether `--all` takes a source of this name.
    pub fn covers(&self, name: &str) -> bool {
        is_built(name) && !(self.is_of_plugin && Rooted::of(name).plugin.is_some())
    }

    /// The folders that hold the project's files.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.layout.folders().iter().map(|folder| disk::absolute(&self.folder.join(folder))).collect()
    }

    /// Every file and folder that [`Self::survey`] meets.
    pub fn walk(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        let is_skipped = |folder: &Path| self.layout.skips(&disk::relative(&self.folder, folder));
        self.folders().into_iter().flat_map(move |folder| disk::try_walk(folder, is_skipped)).flatten()
    }

    /// The sorted names of the files in all roots, and the places that could not be searched.
    pub fn survey(&self) -> (Vec<FilePath>, Vec<Gap>) {
        let (mut names, mut gaps) = (Vec::new(), Vec::new());
        let is_skipped = |folder: &Path| self.layout.skips(&disk::relative(&self.folder, folder));
        for folder in self.folders() {
            let (paths, missed) = disk::survey_without(&folder, &is_skipped);
            let name = |path: FilePath| if folder == self.root { path } else { self.name(&folder.join(&*path)) };
            names.extend(paths.into_iter().map(name));
            gaps.extend(missed.into_iter().map(|gap| Gap { path: name(gap.path), ..gap }));
        }
        names.sort();
        names.dedup();
        let named = |gap: &Gap| Gap { path: self.name(&self.folder.join(&*gap.path)), cause: gap.cause.clone() };
        gaps.extend(self.gaps.iter().map(named));
        gaps.sort_by(|a, b| a.path.cmp(&b.path));
        gaps.dedup_by(|later, first| later.path == first.path);
        (names, gaps)
    }
}

/// The plugins with sources that lie deeper than the search goes.
fn deep_plugins(project: &Path, layout: &Layout) -> Vec<Gap> {
    // A loop of links leads to the project's own folders again.
    let is_known = |part: &Path| {
        let place = part.canonicalize().ok();
        layout.folders().iter().any(|known| project.join(known).canonicalize().ok() == place)
    };
    let entries = layout.too_deep.iter().flat_map(|deep| disk::try_walk(project.join(deep), |_| false)).flatten();
    let gap = |entry: walkdir::DirEntry| {
        let (plugin, name) = (entry.path().parent()?, entry.file_name().to_str()?);
        let mut parts = ROOT_NAMES.into_iter().chain([SHADERS]).map(|part| plugin.join(part));
        (name.ends_with(".uplugin") && parts.any(|part| part.is_dir() && !is_known(&part))).then(|| Gap {
            path: disk::relative(project, plugin),
            cause: format!("this plugin is not searched, because it lies more than {MAX_PLUGIN_DEPTH} folders deep"),
        })
    };
    entries.filter_map(gap).collect()
}

/// A link that leads nowhere may be meant for a plugin. It counts as a folder, so that the search tries to enter it.
fn entry_of(entry: std::fs::DirEntry) -> Entry {
    let name: String = entry.file_name().to_string_lossy().into();
    let is_descriptor = [".uplugin", ".uproject"].iter().any(|ending| name.ends_with(ending));
    Entry { is_folder: entry.path().metadata().map_or(!is_descriptor, |it| it.is_dir()), name }
}

/// Whether the folder may be that of a project or of a plugin. The test is cheaper than a search for roots.
fn is_marked(folder: &Path) -> bool {
    ROOT_NAMES.into_iter().chain([SETTINGS_FILE, PLUGINS]).any(|mark| folder.join(mark).symlink_metadata().is_ok())
}

/// The source root that holds `file`, which may be a plugin's. Without one, it is the file's folder.
pub fn root_of(file: &Path) -> PathBuf {
    let roots = Roots::around(file);
    let name = roots.name(&disk::absolute(file));
    match Rooted::of(&name) {
        Rooted { plugin: Some(_), inside, .. } => {
            let file = disk::absolute(file);
            file.ancestors().nth(inside.split('/').count()).unwrap_or(&file).to_owned()
        }
        _ => roots.root,
    }
}
