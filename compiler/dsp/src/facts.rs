//! What the binder needs to know of the project around a pipeline.

use std::sync::Arc;

use passlab_model::pipeline::{Parameter, Usage};
use passlab_model::roots::{Rooted, name_of_virtual};
use passlab_model::source::{Location, resolve};

pub trait ProjectFacts {
    /// The material or instance that a `Material` key names, by bare name or object path.
    fn material(&self, written: &str) -> MaterialLookup;

    /// A shader file's text, by its path from the source root.
    fn read(&self, path: &str) -> Option<Arc<str>>;

    /// An error message, if the file exists and yet `read` cannot give its text.
    fn read_error(&self, _path: &str) -> Option<String> {
        None
    }

    /// Whether any source lies in this folder, whose path ends in a slash.
    fn has_folder(&self, folder: &str) -> bool;

    fn layers(&self) -> Layers;
}

#[derive(Clone, Debug, PartialEq)]
pub enum MaterialLookup {
    Found(MaterialFacts),
    /// No source has that name. `known` lists the names that there are.
    Missing {
        known: Vec<String>,
    },
    /// Several sources declare that name, at these places.
    Ambiguous(Vec<Location>),
    /// Its source does not compile. The place is that of its first error.
    Broken(Location),
    /// Only Unreal can build it, because of what stands at this place.
    UnrealOnly {
        cause: String,
        place: Location,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct MaterialFacts {
    /// Unreal's object path, such as `/Game/Fx/M_Mask.M_Mask`.
    pub object: String,
    /// Where its source declares it.
    pub location: Location,
    pub domain: Domain,
    /// The distinct `UE.UserSceneTexture` names, in the material's order.
    pub user_scene_textures: Vec<String>,
    /// How many of `PostProcessInput0` to `4` it reads.
    pub post_process_inputs: usize,
    pub disables_pre_exposure_scale: bool,
    /// Its `BlendableLocation` is `SceneColorAfterTonemapping` or `ReplacingTonemapper`.
    pub expects_tonemapped: bool,
    /// Which pins of its `UE.DreamPassOutput` are connected, if it has that node.
    pub pass_outputs: Option<[bool; 4]>,
    /// The `bUsedWith...` flags that it sets. `StaticMesh` and `Landscape` need none.
    pub usage: Vec<Usage>,
    pub uses_new_hlsl_generator: bool,
    /// Each has the name that a `param` sets it by, which `@name` can change.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Surface,
    PostProcess,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    pub names: Vec<String>,
    /// If set, the project lists its layers and any other is an error. Otherwise `names` holds the layers that objects
    /// are in.
    pub declared: bool,
}

/// The path from the source root of a `Shader` or an `#include` that is written in the file `from`.
/// `None` for a virtual path that no project file can stand for.
pub fn shader_path(from: &str, written: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    if written.starts_with('/') {
        // Passlab has its own version of these files, also for a project that holds the plugin.
        return name_of_virtual(&written).filter(|_| !written.starts_with("/Plugin/DreamShader/Pass/"));
    }
    let path = resolve(from, &written);
    // A path that climbs out of its plugin leads to the project's folder, which lies above the project's root.
    let leaves_plugin = Rooted::of(from).plugin.is_some() && !path.starts_with("Plugins/");
    Some(if leaves_plugin { format!("../{path}") } else { path })
}
