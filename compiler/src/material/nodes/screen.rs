//! The nodes that read the view, the scene's textures and a pipeline's buffers.

use passlab_model::frame::BuiltIn;

use super::Outputs::{Channels, Named, One};
use super::scene_texture::{SceneTextureId, scene_texture};
use super::space::scene_depth;
use super::texture::{SamplerSource, addressing};
use super::{
    Argument, Call, Node, Open, Outputs, any_width, choice, choices, flag, number, optional, pin_with_default, text,
    vector,
};
use crate::material::codes;
use crate::material::graph::{Mip, Op, Term, Texture, input, math};

const TEXEL_AND_SIZE: &[(&str, usize)] = &[("Color", 4), ("Size", 2), ("InvSize", 2)];

#[rustfmt::skip]
pub(super) static PASS_NODES: &[Node] = &[
    Node::new("DreamPassOutput",
        &[any_width("Output0", Open::Optional), any_width("Output1", Open::Optional),
            any_width("Output2", Open::Optional), any_width("Output3", Open::Optional)],
        Outputs::None,
        "A statement that gives a mesh pass its outputs. One number fills all four channels; a shorter vector is padded with 0."),
    Node::new("DreamPassBuffer",
        &[optional("Coordinates", 2), text("Pipeline"), text("Buffer"), choice::<SamplerSource>("SamplerSource")],
        One(4, export),
        "A pipeline's exported buffer, filtered, at a viewport UV (by default this pixel's)."),
    Node::new("UserSceneTexture",
        &[optional("Coordinates", 2), text("UserSceneTexture"), flag("bFiltered", false), flag("bClamped", false)],
        Named(TEXEL_AND_SIZE, user_scene_texture),
        "What a fullscreen pass reads under this name, at a viewport UV (by default this pixel's). The nearest texel, unless filtered."),
];

choices! {
    enum InputMode { Coordinates, OffsetFraction }
}

const SCREEN_INPUT: &[Argument] =
    &[optional("Input UVs", 2), choice::<InputMode>("InputMode"), vector("ConstInput", &[0.0, 0.0])];

#[rustfmt::skip]
pub(super) static VIEW_NODES: &[Node] = &[
    Node::new("ScreenPosition ViewportUV", &[],
        Named(&[("ViewportUV", 2), ("PixelPosition", 2)], |c| {
            let uv = c.input(&input::VIEWPORT_UV);
            vec![uv, if c.post_process { c.input(&input::TARGET_PIXEL) } else { uv * c.input(&input::VIEW_SIZE).xy() }]
        }),
        "Where this pixel's centre is in the view: from 0 to 1, and in pixels. In a fullscreen pass those are its target's pixels."),
    super::collection::NODE,
    Node::new("ViewSize", &[], One(2, |c| c.input(&input::VIEW_SIZE).xy()), "The view's size in pixels."),
    Node::new("SceneTexelSize", &[], One(2, |c| c.input(&input::BUFFER_SIZE).pick(&[2, 3])),
        "The size in UV of one texel of the scene's textures."),
    Node::new("ViewProperty", &[choice::<ViewProperty>("Property")],
        Named(&[("Property", 0), ("InvProperty", 0)], |c| vec![view_property(c), 1.0 / view_property(c)]),
        "A value of the view, and its reciprocal. Angles are in radians."),
    Node::new("SceneTexture",
        &[optional("Coordinates", 2), choice::<SceneTextureId>("SceneTextureId"), flag("bFiltered", false)],
        Named(TEXEL_AND_SIZE, scene_texture),
        "One of the scene's textures at a viewport UV (by default this pixel's). PostProcessInput0 is the picture so far."),
    Node::new("SceneDepth", SCREEN_INPUT, One(1, |c| scene_depth(screen_input(c))),
        "The opaque scene's depth along the view axis in centimetres: here, at a UV, or at an offset from here."),
    Node::new("SceneColor", SCREEN_INPUT, Channels(&["RGB", "A"], |c| screen_input(c).look_up(scene_color(c), true)),
        "The lit opaque scene behind a translucent surface: here, at a UV, or at an offset from here."),
    Node::new("PixelDepth", &[], One(1, |c| c.pixel_depth()), "This point's depth along the view axis, in centimetres."),
    Node::new("DepthFade",
        &[pin_with_default("InOpacity Opacity", 1, "OpacityDefault"), pin_with_default("FadeDistance", 1, "FadeDistanceDefault"),
            number("OpacityDefault", 1.0), number("FadeDistanceDefault", 100.0)],
        One(1, |c| {
            let gap = scene_depth(c.input(&input::VIEWPORT_UV)) - c.pixel_depth();
            c.get("InOpacity") * (gap / c.get("FadeDistance").at_least(1e-5)).saturate()
        }),
        "An opacity that fades to 0 as the surface nears the opaque scene behind it."),
    Node::new("EyeAdaptation", &[], One(1, |c| c.input(&input::PRE_EXPOSURE)), "The view's exposure."),
    Node::new("Time", &[number("Period", 0.0), flag("bOverride_Period", false), flag("bIgnorePause", false)],
        One(1, time), "Seconds of game time. With a Period, it starts again at 0 after each.").positional(1),
    Node::new("DeltaTime", &[], One(1, |c| c.input(&input::DELTA_TIME)), "The length of this frame in seconds."),
    Node::new("SkyAtmosphereLightDirection", &[number("LightIndex", 0.0)],
        One(3, |c| c.input(if c.flag("LightIndex") { &input::SECOND_SUN_DIRECTION } else { &input::SUN_DIRECTION })),
        "The unit vector toward the sun."),
    Node::new("SkyAtmosphereLightIlluminance", &[], One(3, |c| c.input(&input::SUN_ILLUMINANCE)),
        "The sunlight that reaches the scene: pi times what a white surface reflects of it. It is 0 once the sun has set."),
];

fn export<'g>(call: &Call<'g>) -> Term<'g> {
    let (pipeline, buffer) = (call.text("Pipeline"), call.text("Buffer"));
    if pipeline.is_empty() {
        call.report(codes::NO_PIPELINE, "`UE.DreamPassBuffer` needs `Pipeline`, the name of a .dsp file".to_owned());
    }
    if buffer.is_empty() {
        call.report(codes::NO_BUFFER, "`UE.DreamPassBuffer` needs `Buffer`, the name of an export".to_owned());
    }
    let texture = Texture::Export { pipeline: pipeline.into(), buffer: buffer.into() };
    let sample = Op::Sample { texture, linear: true, addressing: addressing(call), mip: Mip::First };
    call.graph.node(sample, 4, &[call.pin_or("Coordinates", &input::VIEWPORT_UV)])
}

pub(super) fn with_size(color: Term<'_>, texture: Texture) -> Vec<Term<'_>> {
    let size = color.graph.node(Op::Size(texture), 2, &[]);
    vec![color, size, 1.0 / size]
}

fn user_scene_texture<'g>(call: &Call<'g>) -> Vec<Term<'g>> {
    let name = call.text("UserSceneTexture");
    if name.is_empty() {
        call.report(codes::UNNAMED_INPUT, "`UE.UserSceneTexture` needs `UserSceneTexture`, a name".to_owned());
    }
    let texture = Texture::User(name.into());
    let color = call.pin_or("Coordinates", &input::VIEWPORT_UV).look_up(texture.clone(), call.flag("bFiltered"));
    with_size(color, texture)
}

fn screen_input<'g>(call: &Call<'g>) -> Term<'g> {
    let here = call.input(&input::VIEWPORT_UV);
    match call.choice("InputMode") {
        InputMode::OffsetFraction => here + call.connected("Input").unwrap_or_else(|| call.get("ConstInput")),
        InputMode::Coordinates => call.connected("Input").unwrap_or(here),
    }
}

pub(super) fn scene_color(call: &Call) -> Texture {
    if call.post_process {
        let message = "a post-process material cannot read `SceneColor`: use `SceneTextureId = PostProcessInput0`";
        call.report(codes::WRONG_DOMAIN, message.to_owned());
    }
    Texture::Scene(BuiltIn::SceneColor)
}

fn time<'g>(call: &Call<'g>) -> Term<'g> {
    let time = call.input(if call.flag("bIgnorePause") { &input::REAL_TIME } else { &input::TIME });
    let wraps = if call.is_given("bOverride_Period") { call.flag("bOverride_Period") } else { call.flag("Period") };
    match (wraps, call.flag("Period")) {
        (false, _) => time,
        (true, true) => time.zip(&math::FMOD, call.get("Period")),
        (true, false) => call.graph.scalar(0.0),
    }
}

choices! {
    enum ViewProperty {
        FieldOfView, TanHalfFieldOfView, BufferSize, ViewSize, ViewportOffset, TemporalSampleOffset,
        WorldSpaceViewPosition, WorldSpaceCameraPosition, PreExposure, ResolutionFraction, NearPlane,
        TemporalSampleCount, TemporalSampleIndex,
    }
}

fn view_property<'g>(call: &Call<'g>) -> Term<'g> {
    let tan_half = || 1.0 / call.input(&input::PROJECTION_SCALE);
    match call.choice("Property") {
        ViewProperty::FieldOfView => tan_half().map(&math::ATAN) * 2.0,
        ViewProperty::TanHalfFieldOfView => tan_half(),
        ViewProperty::BufferSize => call.input(&input::BUFFER_SIZE).xy(),
        ViewProperty::ViewSize => call.input(&input::VIEW_SIZE).xy(),
        ViewProperty::ViewportOffset => call.input(&input::VIEW_OFFSET),
        ViewProperty::TemporalSampleOffset => call.input(&input::TEMPORAL_SAMPLE).pick(&[2, 3]),
        ViewProperty::TemporalSampleCount => call.input(&input::TEMPORAL_SAMPLE).component(1),
        ViewProperty::TemporalSampleIndex => call.input(&input::TEMPORAL_SAMPLE).component(0),
        ViewProperty::PreExposure => call.input(&input::PRE_EXPOSURE),
        ViewProperty::ResolutionFraction => call.input(&input::RESOLUTION_FRACTION),
        ViewProperty::NearPlane => call.input(&input::NEAR_PLANE),
        ViewProperty::WorldSpaceViewPosition | ViewProperty::WorldSpaceCameraPosition => call.eye(),
    }
}
