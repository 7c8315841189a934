//! Where a project's plugins lay on disk, which the names of their files do not tell. An export puts them back there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layout::join;
use super::{Layout, PLUGINS, Rooted, below};
use crate::order::Gather;
use crate::source::is_project_path;

/// An empty file with this extension names a plugin as a `.uplugin` does. An export cannot hold that descriptor, since
/// it would replace the real one.
pub const PLUGIN_MARK: &str = ".passlab-plugin";

/// By name, the folder of each plugin that does not lie in `Plugins/NAME`. That of a plugin without a project is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PluginPlaces(BTreeMap<String, String>);

impl PluginPlaces {
    pub fn of(layout: &Layout) -> Self {
        let moved = layout.plugins.iter().filter(|plugin| plugin.folder != join(PLUGINS, &plugin.name));
        Self(moved.map(|plugin| (plugin.name.clone(), plugin.folder.clone())).gather())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The places of the plugins that have one of these files, and that an import would not find by itself. A `Shaders`
    /// folder alone does not make a plugin, even in the usual place.
    pub fn among<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut has_sources = BTreeMap::new();
        for rooted in names.into_iter().map(Rooted::of) {
            if let Some(plugin) = rooted.plugin {
                *has_sources.entry(plugin).or_insert(false) |= !rooted.is_shaders();
            }
        }
        let place = |(plugin, has_sources): (&str, bool)| {
            let usual = (!has_sources).then(|| join(PLUGINS, plugin));
            Some((plugin.to_owned(), self.folder(plugin).map(str::to_owned).or(usual)?))
        };
        Self(has_sources.into_iter().filter_map(place).gather())
    }

    /// The path of a plugin's file from the project's folder. It is `None` for a file of the project's own root.
    pub fn path_of(&self, name: &str) -> Option<String> {
        let plugin = Rooted::of(name).plugin?;
        let rest = below(below(name, PLUGINS)?, plugin)?;
        Some(self.folder(plugin).map_or_else(|| name.to_owned(), |folder| join(folder, rest)))
    }

    /// The paths of the files that let an import find these plugins again.
    pub fn marks(&self) -> impl Iterator<Item = String> {
        self.0.keys().filter_map(|plugin| Some(join(self.folder(plugin)?, &format!("{plugin}{PLUGIN_MARK}"))))
    }

    /// A link may name any folder, so one is ignored unless a plugin can lie there.
    fn folder(&self, plugin: &str) -> Option<&str> {
        let is_sound =
            |folder: &&str| folder.is_empty() || (is_project_path(folder) && below(folder, PLUGINS).is_some());
        self.0.get(plugin).map(String::as_str).filter(is_sound)
    }
}
