//! The renderer's own shaders: the declarations around an effect's program, and small ones that emulate what WebGPU
//! lacks.

use std::fmt::Write;
use std::rc::Rc;

use glam::Vec2;
use passlab_model::abi::{Member, ViewUniforms};
use passlab_model::frame::Format;
use passlab_model::gpu_block;
use passlab_model::shader::{Layout, Resource, Shader, Source, Stage};

use super::{Attachment, Bound, Module, Recorder, Slice, Targets, Texture};
use crate::camera::size_and_inverse;
use crate::conditions::{Fill, ViewRect};
use crate::plan::effect::{Params, Program};

gpu_block! {
    struct Blit {
        channels: f32 = "Channels", "How many channels the source has.";
        is_half: u32 = "IsHalf", "1 if the target holds 16-bit floats.";
    }
}

gpu_block! {
    struct Pad {
        corner: Vec2 = "Corner", "The view's first texel in the target.";
        margin: Vec2 = "Margin", "How far from the view a texel counts as near it.";
        fill: u32 = "Fill", "The `Fill` of the texels outside the view.";
    }
}

gpu_block! {
    pub(crate) struct Stamp {
        value: [f32; 4] = "Value", "What to write.";
        test_scene: u32 = "TestScene", "1 to skip the pixels that the scene hides.";
    }
}

static BLIT: Program = Program::pixel("Blit", &[include_str!("shaders/blit.wgsl")], &["source"]);
static COPY_DEPTH: Program = Program::pixel("CopyDepth", &[include_str!("shaders/copy_depth.wgsl")], &["source"]);
static PAD: Program = Program::pixel("Pad", &[include_str!("shaders/pad.wgsl")], &["source"]);
pub(crate) static STAMP: Program =
    Program::pixel("Stamp", &[include_str!("shaders/stamp.wgsl")], &["mask", "custom_depth", "scene_depth"]);

/// The resources are numbered in order. Their sources are placeholders, because the caller binds them itself.
pub(super) fn shader(stage: Stage, wgsl: &str, layouts: &[Layout]) -> Shader {
    let resource = |(binding, &layout)| Resource { binding, source: Source::Black, layout };
    Shader {
        stage,
        wgsl: wgsl.to_owned(),
        entry: "main".to_owned(),
        group: 0,
        resources: (0..).zip(layouts).map(resource).collect(),
        workgroup_size: [1; 3],
        workgroup_bytes: 0,
        variable_bytes: 0,
        targets: u8::MAX,
        // `stamp.wgsl` discards, and assuming so is safe for the others.
        discards: true,
        unset_variables: Vec::new(),
    }
}

fn declare_members(members: &[Member]) -> String {
    let declare = |Member { name, ty, .. }: &Member| match ty.array_length {
        Some(length) => format!("    {name}: array<{}, {length}>,\n", ty.wgsl),
        None => format!("    {name}: {},\n", ty.wgsl),
    };
    members.iter().map(declare).collect()
}

/// Bit n of `filterable` is set if input n can be filtered.
fn program_shader(program: &Program, members: &[Member], param_bytes: usize, filterable: u32) -> Shader {
    let mut wgsl = program.source.join("\n") + include_str!("shaders/half.wgsl");
    let _ = writeln!(wgsl, "\nstruct ViewUniforms {{\n{}}}", declare_members(ViewUniforms::MEMBERS));
    let _ = writeln!(wgsl, "struct Params {{\n    TargetSize: vec4f,\n{}}}", declare_members(members));
    let mut layouts = Vec::new();
    let mut declare = |declaration: &str, layout| {
        let _ = writeln!(wgsl, "@group(0) @binding({}) {declaration};", layouts.len());
        layouts.push(layout);
    };
    declare("var<uniform> View: ViewUniforms", Layout::Uniform { size: size_of::<ViewUniforms>() as u32 });
    declare("var<uniform> params: Params", Layout::Uniform { size: param_bytes as u32 });
    declare("var point_clamp: sampler", Layout::Sampler { filtering: false });
    declare("var linear_clamp: sampler", Layout::Sampler { filtering: true });
    for (index, name) in program.inputs.iter().enumerate() {
        declare(&format!("var {name}: texture_2d<f32>"), Layout::Texture { filterable: filterable >> index & 1 == 1 });
    }
    for name in program.outputs {
        let declaration = format!("var {name}: texture_storage_2d<rgba16float, write>");
        declare(&declaration, Layout::StorageTexture(Format::Rgba16F));
    }
    match program.is_compute() {
        true => shader(Stage::Compute, &(wgsl + include_str!("shaders/each_texel.wgsl")), &layouts),
        false => shader(Stage::Pixel, &wgsl, &layouts),
    }
}

impl Recorder<'_> {
    pub(super) fn helper(&mut self, name: &'static str, make: &dyn Fn() -> Shader) -> Rc<Module> {
        self.resources.programs.own(&self.resources.device, (name, 0), make)
    }

    /// The vertex stage that covers a target.
    pub(super) fn triangle(&mut self) -> Rc<Module> {
        self.helper("Triangle", &|| shader(Stage::Vertex, include_str!("shaders/triangle.wgsl"), &[]))
    }

    /// A pixel stage for any mesh that writes 1.
    pub fn silhouette(&mut self) -> Rc<Module> {
        let wgsl = "@fragment fn main() -> @location(0) vec4f { return vec4f(1.0); }";
        self.helper("Silhouette", &|| Shader { group: 1, ..shader(Stage::Pixel, wgsl, &[]) })
    }

    /// `view` may be absent for a program that does not read `View`.
    pub fn program(
        &mut self,
        program: &Program,
        inputs: &[Rc<Texture>],
        params: &Params,
        view: Option<&Slice>,
        targets: &Targets,
    ) {
        let resources = &mut *self.resources;
        let filterable =
            inputs.iter().rev().fold(0, |bits, input| bits << 1 | u32::from(input.kind.format.is_filterable()));
        let bytes = [bytemuck::bytes_of(&size_and_inverse(targets.size())), &params.bytes].concat();
        let make = || program_shader(program, params.members, bytes.len().next_multiple_of(16), filterable);
        let module = resources.programs.own(&resources.device, (program.name, filterable), &make);
        let params = resources.uniforms.push(&resources.device, &bytes, 0);
        let view = view.cloned().unwrap_or_else(|| Slice::whole(&params.buffer));
        let mut bound = vec![
            Bound::Buffer(view),
            Bound::Buffer(params),
            resources.sampler(false, false),
            resources.sampler(true, false),
        ];
        bound.extend(inputs.iter().cloned().map(Bound::Texture));
        if program.is_compute() {
            bound.extend(targets.colors.iter().flatten().map(|target| Bound::Texture(target.texture.clone())));
            let [x, y] = targets.size().map(|side| side.div_ceil(8));
            self.dispatch(&module, &bound, [x, y, 1]);
        } else {
            self.draw_fullscreen(&module, &bound, targets);
        }
    }

    pub(super) fn blit(&mut self, from: &Rc<Texture>, to: &Rc<Texture>) {
        let params =
            Params::of(Blit { channels: from.kind.format.channels().into(), is_half: to.kind.format.is_half().into() });
        self.program(
            &BLIT,
            std::slice::from_ref(from),
            &params,
            None,
            &Targets::only(Attachment::cleared(to, [0.0; 4])),
        );
    }

    /// Draws a view into its place in a larger texture.
    pub fn pad(&mut self, from: &Rc<Texture>, to: &Rc<Texture>, rect: ViewRect, fill: Fill) {
        let params =
            Params::of(Pad { corner: rect.corner.as_vec2(), margin: rect.margin().as_vec2(), fill: fill as u32 });
        let target = Targets::only(Attachment::cleared(to, [0.0; 4]));
        self.program(&PAD, std::slice::from_ref(from), &params, None, &target);
    }

    /// Copies the rectangle that two depth textures share, from their top left corners.
    pub fn copy_depth(&mut self, from: &Rc<Texture>, to: Attachment) {
        self.program(&COPY_DEPTH, std::slice::from_ref(from), &Params::NONE, None, &Targets::only(to));
    }

    /// Fills the storage buffer that backs an output which a compute pass also reads.
    pub fn fill_output(&mut self, from: &Rc<Texture>, to: &Slice) {
        let layouts = [Layout::Texture { filterable: false }, Layout::Storage { writable: true }];
        let module =
            self.helper("FillOutput", &|| shader(Stage::Compute, include_str!("shaders/fill_output.wgsl"), &layouts));
        let [x, y] = from.kind.size.map(|side| side.div_ceil(8));
        self.dispatch(&module, &[Bound::Texture(from.clone()), Bound::Buffer(to.clone())], [x, y, 1]);
    }

    /// Looks for NaN and infinity in a write of the step with this index. The frame's feedback has the answer.
    pub fn scan(&mut self, step: usize, write: usize, texture: &Rc<Texture>) {
        let layouts = [Layout::Texture { filterable: false }, Layout::Storage { writable: true }];
        let module = self.helper("Scan", &|| shader(Stage::Compute, include_str!("shaders/scan.wgsl"), &layouts));
        let (found, [x, y]) =
            (self.resources.profiler.scan_flag(step, write), texture.kind.size.map(|it| it.div_ceil(8)));
        self.dispatch(&module, &[Bound::Texture(texture.clone()), Bound::Buffer(found)], [x, y, 1]);
    }

    pub fn resolve_output(&mut self, from: &Slice, to: &Rc<Texture>) {
        let wgsl = include_str!("shaders/resolve_output.wgsl");
        let module =
            self.helper("ResolveOutput", &|| shader(Stage::Pixel, wgsl, &[Layout::Storage { writable: false }]));
        self.draw_fullscreen(
            &module,
            &[Bound::Buffer(from.clone())],
            &Targets::only(Attachment::cleared(to, [0.0; 4])),
        );
    }
}
