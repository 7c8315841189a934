use passlab_model::source::{FilePath, Location};
use passlab_model::trace::TraceTarget;
use passlab_model::watch::WatchChoice;

/// The default compiles everything, ready to be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// For the conditions of `.dsp` and `.dss` files, as name and value.
    pub defines: Vec<(String, String)>,
    /// Compile just these files, and what they and the scene's activations need.
    pub only: Option<Vec<FilePath>>,
    pub scene: SceneChoice,
    /// The project's `.glb` and `.gltf` files. Without the list, those that the scene names are not checked.
    pub models: Option<Vec<FilePath>>,
    /// The same for its PNG, JPEG and WebP files.
    pub images: Option<Vec<FilePath>>,
    /// Whether to compile HLSL. Without it, passes that need a shader are unavailable.
    pub shaders: bool,
    /// Whether to check what a pipeline says of materials, shader files and layers.
    pub references: bool,
    /// Whether a broken file's last good version stands in for it. Otherwise a broken pipeline is left out.
    pub keep_last_good: bool,
    /// A variable or an expression in a pass or a material, to compile
    /// [`watches`](passlab_model::compiled::CompiledProject::watches) for.
    pub watch: Option<Location>,
    pub watch_choice: WatchChoice,
    /// A step to compile [instrumented programs](passlab_model::compiled::CompiledProject::traced) for.
    pub trace: Option<TraceTarget>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            defines: Vec::new(),
            only: None,
            scene: SceneChoice::Project,
            models: None,
            images: None,
            shaders: true,
            references: true,
            keep_last_good: false,
            watch: None,
            watch_choice: WatchChoice::default(),
            trace: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SceneChoice {
    /// The root's `scene.toml`, else the sample scene.
    Project,
    File(FilePath),
    /// Nothing will be drawn. The project's scene only supplies the names of its layers.
    NotDrawn,
}
