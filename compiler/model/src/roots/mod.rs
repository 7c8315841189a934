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
mod settings;
#[cfg(test)]
mod tests;

pub use layout::{Entry, Layout, Plugin};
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
    !rooted.root.ends_with("/Shaders/")
        && (below(rooted.inside, "Packages").is_none() || rooted.package_asset().is_some())
}

/// The rest of `path`, if it lies in `folder`. Everything lies in the empty folder.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}
