//! The source roots of a project: its own, and one for each plugin.
//!
//! One [`Sources`](crate::source::Sources) holds the files of them all, and a file's name there tells its root:
//!
//! | On disk | Name |
//! |---|---|
//! | `DreamSource/Shader/Fx/A.dsp` | `Fx/A.dsp` |
//! | `Plugins/Art/ToonKit/DShader/M_A.dss`, with `Toon.uplugin` | `Plugins/Toon/DShader/M_A.dss` |
//! | `Plugins/Art/ToonKit/Shaders/Lib.ush` | `Plugins/Toon/Shaders/Lib.ush` |
//!
//! So the compiler needs only names, and links and saved projects can hold a plugin's files. [`Layout`] finds the
//! folders, and converts between a path on disk and a name.

mod layout;
mod places;
mod settings;
#[cfg(test)]
mod tests;

use crate::source::resolve;

pub use layout::{Entry, Layout, MAX_PLUGIN_DEPTH, Plugin};
pub use places::{PLUGIN_MARK, PluginPlaces};
pub use settings::{SETTINGS_FILE, source_directory};

/// The usual names of a source root. The first that exists counts.
pub const ROOT_NAMES: [&str; 2] = ["DreamSource/Shader", "DShader"];
/// The folder of a project that holds its plugins.
pub const PLUGINS: &str = "Plugins";
/// The folder of a plugin that `/Plugin/NAME/` stands for.
pub const SHADERS: &str = "Shaders";

/// A file's name, split at the end of its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rooted<'a> {
    pub plugin: Option<&'a str>,
    /// It ends in a slash, or is empty for the project's own root.
    pub root: &'a str,
    pub inside: &'a str,
}

impl<'a> Rooted<'a> {
    /// A plugin's `Shaders` folder counts as a root here.
    pub fn of(name: &'a str) -> Self {
        let in_plugin = || {
            let (plugin, rest) = below(name, PLUGINS)?.split_once('/')?;
            let inside = ROOT_NAMES.into_iter().chain([SHADERS]).find_map(|root| below(rest, root))?;
            Some(Self { plugin: Some(plugin), root: &name[..name.len() - inside.len()], inside })
        };
        in_plugin().unwrap_or(Self { plugin: None, root: "", inside: name })
    }

    /// Whether the root is a plugin's `Shaders` folder, which holds HLSL and no sources.
    pub fn is_shaders(&self) -> bool {
        self.root.rsplit('/').nth(1) == Some(SHADERS)
    }

    /// The package whose `Assets` folder holds the file, such as `@scope/kit`, and the file's path from that folder.
    pub fn package_asset(&self) -> Option<(&'a str, &'a str)> {
        let path = below(self.inside, "Packages")?;
        let (end, _) = path.match_indices('/').nth(usize::from(path.starts_with('@')))?;
        Some((&path[..end], below(&path[end + 1..], "Assets")?))
    }
}

/// Whether Unreal builds a source of this name. It skips `Packages/`, but for each package's `Assets/`.
pub fn is_built(name: &str) -> bool {
    let rooted = Rooted::of(name);
    !rooted.is_shaders() && (below(rooted.inside, "Packages").is_none() || rooted.package_asset().is_some())
}

/// The path of the asset that Unreal builds from a source with this name, which has no extension here.
pub fn asset_path(name: &str) -> String {
    let rooted = Rooted::of(name);
    let mount = rooted.plugin.unwrap_or("Game");
    match rooted.package_asset() {
        Some((package, rest)) => format!("/{mount}/DreamShaderPackages/{}/{rest}", package.trim_start_matches('@')),
        None => format!("/{mount}/{}", rooted.inside.trim_start_matches('/')),
    }
}

/// The name of the file that a virtual shader path stands for, if a project can have it.
pub fn name_of_virtual(path: &str) -> Option<String> {
    if let Some(rest) = below(path, "/Project") {
        return Some(resolve("", rest));
    }
    let (plugin, rest) = below(path, "/Plugin")?.split_once('/')?;
    Some(resolve(&format!("{PLUGINS}/{plugin}/{SHADERS}/"), rest))
}

/// Undoes [`name_of_virtual`].
pub fn virtual_path(name: &str) -> String {
    match Rooted::of(name) {
        rooted @ Rooted { plugin: Some(plugin), inside, .. } if rooted.is_shaders() => {
            format!("/Plugin/{plugin}/{inside}")
        }
        _ => format!("/Project/{name}"),
    }
}

/// The rest of `path`, if it lies in `folder`. Everything lies in the empty folder.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}
