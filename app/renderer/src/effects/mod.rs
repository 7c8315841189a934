//! The renderer's own fullscreen stages, as data for the plan.

mod bloom;
mod motion_blur;

use passlab_model::abi::NEAR_PLANE;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::gpu_block;
use passlab_model::scene::Effect;

use crate::plan::BufferId;
use crate::plan::effect::{Context, Draw, Input, Params, Program, Target};
pub(crate) use bloom::bloom;
pub(crate) use motion_blur::motion_blur;

const COMMON: &str = include_str!("wgsl/common.wgsl");
/// Needs the inputs `depth` and `velocity`.
const MOTION: &str = include_str!("wgsl/motion.wgsl");

/// `NAME = "file", [libraries], [inputs];`, and `-> [outputs]` before the `;` of a compute shader.
macro_rules! programs {
    ($($constant:ident = $name:literal, [$($library:expr),*], [$($input:ident),*] $(-> [$($output:ident),+])?;)+) => {
        $(static $constant: Program = Program {
            name: $name,
            source: &[COMMON, $($library,)* include_str!(concat!("wgsl/", $name, ".wgsl"))],
            inputs: &[$(stringify!($input)),*],
            outputs: &[$($(stringify!($output)),+)?],
        };)+
    };
}

programs! {
    DOF_PREPARE = "dof_prepare", [include_str!("wgsl/lens.wgsl")], [color, depth];
    DOF_GATHER = "dof_gather", [], [prepared];
    DOF_COMBINE = "dof_combine", [include_str!("wgsl/lens.wgsl")], [color, depth, blurred];
    COMPOSITE = "composite", [], [color, translucency] -> [result];
    TAA = "taa", [MOTION], [color, depth, velocity, history] -> [resolved, next_history];
    UPSCALE = "upscale", [], [color];
    BLUR_PREPARE = "blur_prepare", [MOTION], [depth, velocity];
    BLUR_FASTEST = "blur_fastest", [], [motion];
    BLUR_GATHER = "blur_gather", [], [color, motion, tiles];
    BLOOM_EXTRACT = "bloom_extract", [], [color];
    BLOOM_DOWN = "bloom_down", [], [finer];
    BLOOM_UP = "bloom_up", [], [level, coarser];
    TONEMAP = "tonemap", [], [color, bloom] -> [result];
    FXAA = "fxaa", [], [color];
}

/// Returns a fullscreen stage's draws in order, or none if the view has the stage switched off.
pub(crate) type FullscreenStage = fn(&Context) -> Vec<Draw>;

fn is_on(effect: Effect, context: &Context) -> bool {
    let view = &context.scene.view;
    view.post_process && view.effects.contains(&effect)
}

fn draw(program: &'static Program, inputs: &[Input], target: Target, params: &Params) -> Draw {
    Draw { program, inputs: inputs.to_vec(), targets: vec![target], params: params.clone() }
}

/// Returns a draw that reads `SceneColor` as its first input, and writes `SceneColor`.
fn filter(program: &'static Program, others: &[Input], size: [u32; 2], params: &Params) -> Draw {
    draw(program, &[&[BuiltIn::SceneColor.into()], others].concat(), Target::scene_color(size), params)
}

fn scratch(name: &'static str, size: [u32; 2]) -> Target {
    Target::internal(name, Format::Rgba16F, size)
}

fn read(target: &Target) -> Input {
    Input::Buffer(target.buffer.clone())
}

fn divided(size: [u32; 2], divisor: u32) -> [u32; 2] {
    size.map(|side| side.div_ceil(divisor))
}

gpu_block! {
    struct Lens {
        aperture: f32 = "Aperture", "The radius of the blur at infinity, in render pixels.";
        focus: f32 = "Focus", "One over the device Z that is sharp.";
    }
}

pub(crate) fn depth_of_field(context: &Context) -> Vec<Draw> {
    if !is_on(Effect::Dof, context) {
        return Vec::new();
    }
    let Context { scene, camera, render_size, .. } = *context;
    let focus = scene.view.focus_distance.unwrap_or(camera.position.distance(camera.target) as f32);
    let lens =
        Params::of(Lens { aperture: scene.view.aperture / 100.0 * render_size[0] as f32, focus: focus / NEAR_PLANE });
    let [prepared, blurred] = ["DofPrepared", "DofBlurred"].map(|name| scratch(name, divided(render_size, 2)));
    let depth = Input::from(BuiltIn::SceneDepth);
    vec![
        draw(&DOF_PREPARE, &[BuiltIn::SceneColor.into(), depth.clone()], prepared.clone(), &lens),
        draw(&DOF_GATHER, &[read(&prepared)], blurred.clone(), &lens),
        filter(&DOF_COMBINE, &[depth, read(&blurred)], render_size, &lens),
    ]
}

pub(crate) fn composite(context: &Context) -> Vec<Draw> {
    vec![filter(&COMPOSITE, &[BuiltIn::Translucency.into()], context.render_size, &Params::NONE)]
}

/// With the effect off, a bilinear upscale takes its place.
pub(crate) fn temporal_aa(context: &Context) -> Vec<Draw> {
    let Context { render_size, output_size, .. } = *context;
    if !is_on(Effect::Taa, context) {
        return if render_size == output_size {
            Vec::new()
        } else {
            vec![filter(&UPSCALE, &[], output_size, &Params::NONE)]
        };
    }
    let history = Target { history: true, ..scratch("TaaHistory", output_size) };
    let inputs = [BuiltIn::SceneDepth.into(), BuiltIn::Velocity.into(), Input::Previous(history.buffer.clone())];
    let mut draw = filter(&TAA, &inputs, output_size, &Params::NONE);
    draw.targets.push(history);
    vec![draw]
}

pub(crate) fn tonemap(context: &Context) -> Vec<Draw> {
    vec![filter(&TONEMAP, &[Input::Buffer(BufferId::BLOOM)], context.output_size, &Params::NONE)]
}

pub(crate) fn fxaa(context: &Context) -> Vec<Draw> {
    if is_on(Effect::Fxaa, context) { vec![filter(&FXAA, &[], context.output_size, &Params::NONE)] } else { Vec::new() }
}
