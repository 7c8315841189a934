//! Where a project's roots lie on disk. Every path here starts at the project's folder, and has forward slashes.

use std::collections::BTreeSet;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::{PLUGIN_MARK, PLUGINS, ROOT_NAMES, Rooted, SHADERS, below, source_directory};
use crate::order::{Gather, Order};
use crate::source::{FilePath, relative, resolve, stem};

/// Wherever they are, these hold no sources, and often very many files.
const OUTPUT_FOLDERS: [&str; 4] = ["Saved", "Intermediate", "node_modules", "target"];
/// The same holds for these, in the folder of an Unreal project or of a plugin.
const UNREAL_FOLDERS: [&str; 4] = ["Content", "Binaries", "DerivedDataCache", "Source"];
/// Plugins may be sorted into folders this deep. The limit also ends a loop of links.
pub const MAX_PLUGIN_DEPTH: usize = 6;

/// A file or a folder, as the folder around it lists it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// The default is a plain folder, which is its own source root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The project's own source root. It is empty if that is the project's folder itself.
    pub root: String,
    /// An Unreal project may have no sources yet, or only those of its plugins.
    pub is_root_missing: bool,
    /// Whether the folder has a `.uproject` or a `.uplugin` file.
    pub is_unreal: bool,
    /// The plugins that have a source root or a `Shaders` folder, sorted by name.
    pub plugins: Vec<Plugin>,
    /// Those that are left out, because one of `plugins` has their name.
    pub namesakes: Vec<Plugin>,
    /// The folders that lie too deep under `Plugins/` to be searched.
    pub too_deep: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plugin {
    pub name: String,
    /// It is empty if the plugin was opened without a project around it.
    pub folder: String,
    /// Its source root and its `Shaders` folder, if it has them, from `folder`.
    pub parts: Vec<&'static str>,
}

impl Layout {
    /// Finds the roots. `settings` is the text of [`SETTINGS_FILE`](super::SETTINGS_FILE), or empty. `list` returns
    /// what a folder holds, or `None` if there is no such folder. It is asked only for a few folders of each plugin.
    pub async fn find(settings: &str, list: impl AsyncFn(&str) -> Option<Vec<Entry>>) -> Self {
        let top = list("").await.unwrap_or_default();
        let own_plugin = plugin_name(&top);
        let is_unreal = own_plugin.or(descriptor(&top, ".uproject")).is_some();
        let (root, is_root_missing) = match source_directory(settings).filter(|root| root != ROOT_NAMES[0]) {
            Some(root) => (root.clone(), list(&root).await.is_none()),
            None => match usual_root("", &list).await {
                Some(root) => (root.to_owned(), false),
                None if is_unreal => (ROOT_NAMES[0].to_owned(), true),
                None => (String::new(), false),
            },
        };

        let (mut plugins, mut too_deep) = (Vec::new(), Vec::new());
        if let Some(name) = own_plugin {
            plugins.push(Plugin::at("", name, &list).await);
        }
        let mut pending = vec![(PLUGINS.to_owned(), 0)];
        while let Some((folder, depth)) = pending.pop() {
            let entries = list(&folder).await.unwrap_or_default();
            let declared = plugin_name(&entries);
            let plugin = Plugin::at(&folder, declared.unwrap_or(last_part(&folder)), &list).await;
            // A copy of a project's sources may lack the descriptors. A `Shaders` folder alone may be a group of plugins.
            let is_plugin = declared.is_some() || plugin.parts.iter().any(|part| *part != SHADERS);
            if depth > 0 && is_plugin {
                plugins.push(plugin);
            } else {
                let groups = entries.iter().filter(|entry| entry.is_folder && !is_output(&entry.name));
                let groups = groups.filter(|entry| depth == 0 || !UNREAL_FOLDERS.contains(&&*entry.name));
                for group in groups.map(|entry| join(&folder, &entry.name)) {
                    if depth < MAX_PLUGIN_DEPTH { pending.push((group, depth + 1)) } else { too_deep.push(group) }
                }
            }
        }
        plugins.retain(|plugin| !plugin.parts.is_empty());
        plugins.order();
        let namesakes = plugins.windows(2).filter(|pair| pair[0].name == pair[1].name).map(|pair| pair[1].clone());
        let namesakes = namesakes.collect();
        plugins.dedup_by(|later, first| later.name == first.name);
        Self { root, is_root_missing, is_unreal, plugins, namesakes, too_deep }
    }

    /// [`Self::find`], for a `list` that does not wait.
    pub fn find_now(settings: &str, list: impl Fn(&str) -> Option<Vec<Entry>>) -> Self {
        let search = pin!(Self::find(settings, async |folder: &str| list(folder)));
        match search.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(layout) => layout,
            Poll::Pending => unreachable!("the search waits only for `list`"),
        }
    }

    /// [`Self::find`], for a project that is known by the paths of its files, such as an archive.
    pub fn of_files<'a>(settings: &str, paths: impl IntoIterator<Item = &'a str>) -> Self {
        let paths: BTreeSet<&str> = paths.into_iter().gather();
        Self::find_now(settings, |folder| {
            let start = join(folder, "");
            let mut entries: Vec<Entry> = Vec::new();
            for rest in paths.range(start.as_str()..).map_while(|path| path.strip_prefix(&start)) {
                let (name, is_folder) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
                if entries.last().is_none_or(|last| last.name != name) {
                    entries.push(Entry { name: name.to_owned(), is_folder });
                }
            }
            (!entries.is_empty()).then_some(entries)
        })
    }

    /// The folders to walk for the project's files. A walk of each that obeys [`Self::skips`] meets no file twice.
    pub fn folders(&self) -> Vec<String> {
        let mut folders: Vec<String> = self.plugins.iter().flat_map(Plugin::folders).collect();
        folders.retain(|folder| *folder != self.root);
        if !self.is_root_missing {
            folders.insert(0, self.root.clone());
        }
        folders
    }

    /// Whether a walk leaves out this file or folder, which it has met below one of [`Self::folders`].
    pub fn skips(&self, path: &str) -> bool {
        is_output(last_part(path))
            || (self.is_unreal && UNREAL_FOLDERS.contains(&path))
            || self.plugins.iter().any(|plugin| {
                plugin.folder == path || below(path, &plugin.folder).is_some_and(|rest| plugin.parts.contains(&rest))
            })
    }

    /// Whether a walk of [`Self::folders`] finds this file.
    pub fn holds(&self, path: &str) -> bool {
        self.folders().iter().any(|folder| {
            let Some(rest) = below(path, folder) else { return false };
            let ends = rest.match_indices('/').map(|(end, _)| end).chain([rest.len()]);
            !ends.into_iter().any(|end| self.skips(&path[..path.len() - rest.len() + end]))
        })
    }

    /// A file's name in the project's `Sources`. That of a file outside every root starts with `../`.
    pub fn name_of(&self, path: &str) -> FilePath {
        for plugin in &self.plugins {
            let Some(rest) = below(path, &plugin.folder) else { continue };
            if plugin.has(rest) && !plugin.folders().any(|folder| folder == self.root && below(path, &folder).is_some())
            {
                return format!("{PLUGINS}/{}/{rest}", plugin.name).into();
            }
        }
        relative(&join(&self.root, ""), path).into()
    }

    /// Where the file of this name lies. It undoes [`Self::name_of`].
    pub fn path_of(&self, name: &str) -> String {
        let in_plugin = || {
            let plugin_name = Rooted::of(name).plugin?;
            let plugin = self.plugins.iter().find(|plugin| plugin.name == plugin_name)?;
            let rest = below(below(name, PLUGINS)?, plugin_name)?;
            plugin.has(rest).then(|| join(&plugin.folder, rest))
        };
        in_plugin().unwrap_or_else(|| resolve(&join(&self.root, ""), name))
    }
}

impl Plugin {
    async fn at(folder: &str, name: &str, list: &impl AsyncFn(&str) -> Option<Vec<Entry>>) -> Self {
        let mut parts = Vec::from_iter(usual_root(folder, list).await);
        if list(&join(folder, SHADERS)).await.is_some() {
            parts.push(SHADERS);
        }
        Self { name: name.to_owned(), folder: folder.to_owned(), parts }
    }

    fn folders(&self) -> impl Iterator<Item = String> {
        self.parts.iter().map(|part| join(&self.folder, part))
    }

    fn has(&self, rest: &str) -> bool {
        self.parts.iter().any(|part| below(rest, part).is_some())
    }
}

async fn usual_root(folder: &str, list: &impl AsyncFn(&str) -> Option<Vec<Entry>>) -> Option<&'static str> {
    for root in ROOT_NAMES {
        if list(&join(folder, root)).await.is_some() {
            return Some(root);
        }
    }
    None
}

fn plugin_name(entries: &[Entry]) -> Option<&str> {
    descriptor(entries, ".uplugin").or_else(|| descriptor(entries, PLUGIN_MARK))
}

/// The stem of the file with this extension.
fn descriptor<'a>(entries: &'a [Entry], extension: &str) -> Option<&'a str> {
    let files = entries.iter().filter(|entry| !entry.is_folder && !entry.name.starts_with('.'));
    files.filter(|file| file.name.to_ascii_lowercase().ends_with(extension)).map(|file| stem(&file.name)).min()
}

fn is_output(name: &str) -> bool {
    name.starts_with('.') || OUTPUT_FOLDERS.contains(&name)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") }
}
