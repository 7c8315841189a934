//! The renderer's own fullscreen stages, as data for the plan.

mod bloom;
mod daylight;
mod motion_blur;
mod shadow;

use glam::{Vec4, vec4};
use passlab_model::abi::NEAR_PLANE;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::scene::Effect;

use crate::plan::effect::{Context, Draw, Input, Program, Sunlight, Target};
use crate::plan::{BufferId, Stage};
use daylight::Daylight;
use shadow::ShadowFrame;

const COMMON: &str = include_str!("wgsl/common.wgsl");
/// Needs the inputs `depth` and `velocity`.
const MOTION: &str = include_str!("wgsl/motion.wgsl");

/// `NAME = "file", [libraries], [inputs];`
macro_rules! programs {
    ($($constant:ident = $name:literal, [$($library:expr),*], [$($input:ident),*];)+) => {
        $(static $constant: Program = Program {
            name: $name,
            source: &[COMMON, $($library,)* include_str!(concat!("wgsl/", $name, ".wgsl"))],
            inputs: &[$(stringify!($input)),*],
        };)+
    };
}

programs! {
    LIGHTING = "lighting", [include_str!("wgsl/sky.wgsl")], [color, depth, gbuffer_a, gbuffer_b, gbuffer_c, shadow_map];
    DOF_PREPARE = "dof_prepare", [include_str!("wgsl/lens.wgsl")], [color, depth];
    DOF_GATHER = "dof_gather", [], [prepared];
    DOF_COMBINE = "dof_combine", [include_str!("wgsl/lens.wgsl")], [color, depth, blurred];
    COMPOSITE = "composite", [], [color, translucency];
    TAA = "taa", [MOTION], [color, depth, velocity, history];
    UPSCALE = "upscale", [], [color];
    BLUR_PREPARE = "blur_prepare", [MOTION], [depth, velocity];
    BLUR_FASTEST = "blur_fastest", [], [motion];
    BLUR_GATHER = "blur_gather", [], [color, motion, tiles];
    BLOOM_EXTRACT = "bloom_extract", [], [color];
    BLOOM_DOWN = "bloom_down", [], [finer];
    BLOOM_UP = "bloom_up", [], [level, coarser];
    TONEMAP = "tonemap", [], [color, bloom];
    FXAA = "fxaa", [], [color];
}

pub(crate) fn sunlight(context: &Context) -> Sunlight {
    let (frame, daylight) = (ShadowFrame::new(context), Daylight::new(&context.scene.sun));
    Sunlight {
        to_clip: frame.clip_from_translated_world,
        shadow_map_size: [frame.size; 2],
        sky_color: daylight.from_above,
        ground_color: daylight.from_below,
    }
}

/// The draws of a fullscreen stage, in order; none if the view has it switched off.
pub(crate) fn draws(stage: Stage, context: &Context) -> Vec<Draw> {
    let view = &context.scene.view;
    let is_on = |effect| view.post_process && view.effects.contains(&effect);
    let Context { render_size, output_size, .. } = *context;
    match stage {
        Stage::Lighting => vec![lighting(context)],
        Stage::DepthOfField if is_on(Effect::Dof) => depth_of_field(context),
        Stage::Composite => vec![filter(&COMPOSITE, &[BuiltIn::Translucency.into()], render_size, &[])],
        Stage::TemporalAa if is_on(Effect::Taa) => vec![temporal_aa(output_size)],
        Stage::TemporalAa if render_size != output_size => vec![filter(&UPSCALE, &[], output_size, &[])],
        Stage::MotionBlur if is_on(Effect::MotionBlur) => motion_blur::draws(context),
        Stage::Bloom if is_on(Effect::Bloom) => bloom::draws(context),
        Stage::Tonemap => vec![filter(&TONEMAP, &[Input::Buffer(BufferId::BLOOM)], output_size, &[])],
        Stage::Fxaa if is_on(Effect::Fxaa) => vec![filter(&FXAA, &[], output_size, &[])],
        _ => Vec::new(),
    }
}

/// The first of `params` that a shader sees is the target's size and its reciprocal; these follow it.
fn draw(program: &'static Program, inputs: &[Input], target: Target, params: &[Vec4]) -> Draw {
    let [width, height] = target.size.map(|side| side as f32);
    let params = [&[vec4(width, height, width.recip(), height.recip())], params].concat();
    Draw { program, inputs: inputs.to_vec(), targets: vec![target], params }
}

/// From `SceneColor`, which is the first input, to `SceneColor`.
fn filter(program: &'static Program, others: &[Input], size: [u32; 2], params: &[Vec4]) -> Draw {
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

fn lighting(context: &Context) -> Draw {
    let sun = &context.scene.sun;
    let shadow_map = if sun.shadows { BufferId::SHADOW_MAP } else { BufferId::Internal("NoShadows") };
    let [depth, a, b, c] =
        [BuiltIn::SceneDepth, BuiltIn::GBufferA, BuiltIn::GBufferB, BuiltIn::GBufferC].map(Input::from);
    let params = [&Daylight::new(sun).params()[..], &ShadowFrame::new(context).params(sun.shadows)].concat();
    filter(&LIGHTING, &[depth, a, b, c, Input::Buffer(shadow_map)], context.render_size, &params)
}

fn depth_of_field(context: &Context) -> Vec<Draw> {
    let Context { scene, camera, render_size, .. } = *context;
    let focus = scene.view.focus_distance.unwrap_or(camera.position.distance(camera.target));
    let lens = [vec4(scene.view.aperture / 100.0 * render_size[0] as f32, focus / NEAR_PLANE, 0.0, 0.0)];
    let [prepared, blurred] = ["DofPrepared", "DofBlurred"].map(|name| scratch(name, divided(render_size, 2)));
    let depth = Input::from(BuiltIn::SceneDepth);
    vec![
        draw(&DOF_PREPARE, &[BuiltIn::SceneColor.into(), depth.clone()], prepared.clone(), &lens),
        draw(&DOF_GATHER, &[read(&prepared)], blurred.clone(), &lens),
        filter(&DOF_COMBINE, &[depth, read(&blurred)], render_size, &lens),
    ]
}

fn temporal_aa(output_size: [u32; 2]) -> Draw {
    let history = Target { history: true, ..scratch("TaaHistory", output_size) };
    let inputs = [BuiltIn::SceneDepth.into(), BuiltIn::Velocity.into(), Input::Previous(history.buffer.clone())];
    let mut draw = filter(&TAA, &inputs, output_size, &[]);
    draw.targets.push(history);
    draw
}
