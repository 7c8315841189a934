//! Project text in, texels out. All tests share one device, and any validation error fails the test that caused it.

use std::sync::{Arc, LazyLock};

use passlab_compiler::{Compiler, Options};
use passlab_model::assets::Texels;
use passlab_model::source::{FilePath, Files};
use passlab_renderer::plan::{BufferId, Plan, Step, StepId};
use passlab_renderer::{Capture, DrawSettings, Frame, Gpu, Image, Renderer, View};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| pollster::block_on(Gpu::new()).expect("GPU tests need an adapter"));

/// The start of a scene with no effects, no jitter and no shadows. Its camera is at X = -500 and sees 90 degrees, so
/// at X = 0 the 64 pixels of the default view span 1,000 cm.
pub const PLAIN: &str = "[view]\neffects = []\n[sun]\nshadows = false\n";

pub struct Lab {
    pub renderer: Renderer,
    pub view: View,
    pub settings: DrawSettings,
    /// Used by the next edit.
    pub options: Options,
    compiler: Compiler,
    files: Files,
}

impl Lab {
    /// Paths and texts. The first `.dsp` is the pipeline that runs. The scene is [`PLAIN`] unless there is a
    /// `scene.toml`, and the view is 64x64.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let pipeline = files.iter().find(|(path, _)| path.ends_with(".dsp")).map(|&(path, _)| path.into());
        let files = [("scene.toml", PLAIN)].iter().chain(files).map(|&(path, text)| (path.into(), text.into()));
        let mut lab = Self {
            renderer: Renderer::new(&GPU),
            view: View::new([64, 64]),
            settings: DrawSettings { pipeline, ..DrawSettings::default() },
            options: Options::default(),
            compiler: Compiler::new(),
            files: files.collect(),
        };
        lab.compile();
        lab
    }

    /// One pipeline, `CP.dsp`, on an empty scene.
    pub fn pipeline(text: &str) -> Self {
        Self::new(&[("CP.dsp", text)])
    }

    pub fn sized(mut self, size: [u32; 2]) -> Self {
        self.view.resize(size);
        self
    }

    /// Replaces the first `old` in a file with `new`, and compiles again.
    pub fn edit(&mut self, path: &str, old: &str, new: &str) {
        let text = self.files.get_mut(path).expect("the project has that file");
        assert!(text.contains(old), "{path} has no `{old}`");
        *text = text.replacen(old, new, 1).into();
        self.compile();
    }

    pub fn compile(&mut self) {
        let project = self.compiler.compile(&self.files, &self.options);
        let errors = project.diagnostics.iter().filter(|diagnostic| diagnostic.stops_drawing()).map(|error| {
            let place = &error.location;
            let text = self.files.get(&place.path).and_then(|text| text.get(place.span.range()));
            format!("{} at `{}`: {}: {}", place.path, text.unwrap_or("?"), error.code, error.message)
        });
        let errors: Vec<_> = errors.collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
        self.renderer.set_project(Arc::new(project));
    }

    pub fn draw(&mut self) -> Frame {
        let scope = GPU.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let frame = self.renderer.draw(&mut self.view, &self.settings).expect("the view fits the device");
        if let Some(error) = pollster::block_on(scope.pop()) {
            panic!("{error}\n{}", frame.plan);
        }
        frame
    }

    /// Draws the current frame, and starts the next, 1/60 s later.
    pub fn step(&mut self) -> &mut Self {
        self.draw();
        self.view.advance_to(self.view.time() + 1.0 / 60.0);
        self
    }

    pub fn plan(&mut self) -> Arc<Plan> {
        self.draw().plan
    }

    fn path(&self) -> FilePath {
        self.settings.pipeline.clone().unwrap_or_default()
    }

    /// A pass of the pipeline that runs.
    pub fn pass_id(&self, name: &str) -> StepId {
        StepId::pass(&self.path(), name)
    }

    /// That pass, in the plan of the current frame.
    pub fn pass(&mut self, name: &str) -> Step {
        self.plan().step(&self.pass_id(name)).expect("the plan has that pass").clone()
    }

    pub fn read(&mut self, image: &Image) -> Texels {
        pollster::block_on(self.renderer.read_back(image)).expect("the device returns texels")
    }

    /// Draws the current frame with one more capture.
    pub fn capture(&mut self, buffer: BufferId, after: Option<StepId>) -> Option<Texels> {
        self.settings.captures.push(Capture { buffer, after });
        let image = self.draw().captures.pop().flatten();
        self.settings.captures.pop();
        image.map(|image| self.read(&image))
    }

    /// A built-in buffer, or one of the pipeline that runs, at the end of the current frame.
    pub fn texels(&mut self, buffer: &str) -> Texels {
        self.capture(BufferId::named(&self.path(), buffer), None).expect("the buffer exists")
    }

    pub fn texels_after(&mut self, buffer: &str, step: StepId) -> Texels {
        self.capture(BufferId::named(&self.path(), buffer), Some(step)).expect("the buffer exists by then")
    }

    pub fn at(&mut self, buffer: &str, x: u32, y: u32) -> [f32; 4] {
        self.texels(buffer).get(x, y).expect("the texel is inside the buffer")
    }
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N], tolerance: f32) {
    let near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// An object of the scene, with `keys` separated by semicolons.
pub fn object(name: &str, mesh: &str, keys: &str) -> String {
    format!("[[object]]\nname = \"{name}\"\nmesh = \"{mesh}\"\n{}\n", keys.replace(';', "\n"))
}

/// A cube 100 cm deep whose face toward the camera is at `x`, centred on `y`, and `side` cm square.
pub fn slab(name: &str, [x, y, side]: [f32; 3], keys: &str) -> String {
    object(name, "cube", &format!("position = [{}, {y}, 0]; scale = [1, {1}, {1}]; {keys}", x + 50.0, side / 100.0))
}

/// The text of a `.dss`. `pragma` is the arguments of `#pragma material`, and `body` may set the fields of `m`.
pub fn material(name: &str, pragma: &str, globals: &str, body: &str) -> String {
    let usage = "bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true";
    let comma = if pragma.is_empty() { "" } else { ", " };
    format!(
        "#pragma material({usage}{comma}{pragma})\n{globals}\nexport void {name}(inout material m) {{\n{body}\n}}\n"
    )
}
