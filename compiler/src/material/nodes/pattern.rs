//! The nodes that move coordinates, sample textures and make noise, masks and colours.

use std::f64::consts::TAU;

use super::Outputs::{Channels, One};
use super::texture::{self, MipValueMode, SamplerSource};
use super::{Argument, Call, Kind, Node, choice, choices, flag, number, optional, pin, pin_with_default, vector, word};
use crate::material::graph::{Term, input, math};
use crate::material::limits;

choices! {
    enum Noise { SimplexTex, GradientTex, GradientTex3D, GradientALU, ValueALU, VoronoiALU }
    enum VectorNoise { CellnoiseALU, VectorALU, GradientALU, CurlALU, VoronoiALU }
}

const SAMPLER_TYPES: &[&str] =
    &["Color", "LinearColor", "Normal", "Masks", "Data", "Grayscale", "LinearGrayscale", "Alpha"];

#[rustfmt::skip]
pub(super) static NODES: &[Node] = &[
    Node::new("TextureSample",
        &[Argument { names: "TextureObject Tex", kind: Kind::Texture }, optional("Coordinates UV UVs", 3),
            pin_with_default("MipValue", 1, "ConstMipValue"), choice::<MipValueMode>("MipValueMode"),
            choice::<SamplerSource>("SamplerSource"), word("SamplerType", SAMPLER_TYPES),
            number("ConstCoordinate", 0.0), number("ConstMipValue", 0.0)],
        Channels(&["RGB", "R", "G", "B", "A", "RGBA"], texture::sample),
        "Samples a texture, by default at the first UV set."),
    Node::new("Panner",
        &[optional("Coordinate", 2), optional("Time", 1), optional("Speed", 2), number("SpeedX", 0.0),
            number("SpeedY", 0.0), flag("bFractionalPart", false), number("ConstCoordinate", 0.0)],
        One(2, panner), "Coordinates that slide over time.").positional(3),
    Node::new("Rotator",
        &[optional("Coordinate", 2), optional("Time", 1), number("CenterX", 0.5), number("CenterY", 0.5),
            number("Speed", 0.25), number("ConstCoordinate", 0.0)],
        One(2, rotator), "Coordinates that turn about a centre, at Speed radians a second."),
    Node::new("BumpOffset",
        &[optional("Coordinate", 2), pin("Height", 1), pin_with_default("HeightRatioInput", 1, "HeightRatio"),
            number("HeightRatio", 0.05), number("ReferencePlane", 0.5), number("ConstCoordinate", 0.0)],
        One(2, |c| {
            let to_eye = c.tangent_space().direction_in_space(c.camera_vector()).xy();
            c.mesh_uv("Coordinate") + to_eye * (c.get("HeightRatioInput") * (c.get("Height") - c.get("ReferencePlane")))
        }),
        "Coordinates shifted toward the eye by a height, for parallax."),
    Node::new("Noise",
        &[optional("Position WorldPosition", 3), optional("FilterWidth", 1), number("Scale", 1.0), number("Levels", 6.0),
            number("LevelScale", 2.0), number("OutputMin", -1.0), number("OutputMax", 1.0), flag("bTurbulence", true),
            number("Quality", 1.0), flag("bTiling", false), number("RepeatSize", 512.0), choice::<Noise>("NoiseFunction")],
        One(1, noise),
        "Octaves of noise at a position (by default the world's). The pattern differs from Unreal's."),
    Node::new("VectorNoise",
        &[optional("Position WorldPosition", 3), choice::<VectorNoise>("NoiseFunction"), number("Quality", 1.0),
            flag("bTiling", false), number("TileSize", 300.0)],
        One(0, vector_noise),
        "Three channels of noise. GradientALU adds the value after its gradient, VoronoiALU the distance after its nearest point. The pattern differs from Unreal's."),
    Node::new("SphereMask",
        &[pin("A", 0), pin("B", 0), pin_with_default("Radius", 1, "AttenuationRadius"), optional("Hardness", 1),
            number("AttenuationRadius", 256.0), number("HardnessPercent", 100.0)],
        One(1, |c| {
            let hardness = c.connected("Hardness").unwrap_or_else(|| c.get("HardnessPercent") / 100.0);
            let inside = 1.0 - c.get("A").zip(&math::DISTANCE, c.get("B")) / c.get("Radius").at_least(1e-5);
            (inside / (1.0 - hardness).at_least(1e-5)).saturate()
        }),
        "1 where A is within a radius of B, and 0 outside. A Hardness of 0 fades all the way from the centre."),
    Node::new("Desaturation",
        &[pin("Input", 3), optional("Fraction", 1), vector("LuminanceFactors", &[0.3, 0.59, 0.11])],
        One(3, |c| {
            let grey = c.get("Input").dot(c.get("LuminanceFactors")).widen(3);
            c.connected("Fraction").map_or(grey, |fraction| c.get("Input").lerp(grey, fraction))
        }),
        "A colour moved toward grey; all the way without a Fraction."),
    Node::new("BlackBody", &[pin("Temp", 1)], One(3, |c| c.get("Temp").map(&math::BLACK_BODY)),
        "The glow of a body at this many kelvins. It brightens with the fourth power."),
    Node::new("DeriveNormalZ", &[pin("InXY", 2)], One(3, |c| texture::with_normal_z(c.get("InXY"))),
        "The unit normal that has this x and y."),
];

fn panner<'g>(call: &Call<'g>) -> Term<'g> {
    let speed = call.connected("Speed").unwrap_or_else(|| call.graph.join(&[call.get("SpeedX"), call.get("SpeedY")]));
    let shift = call.pin_or("Time", &input::TIME) * speed;
    call.mesh_uv("Coordinate") + if call.flag("bFractionalPart") { shift.map(&math::FRAC) } else { shift }
}

fn rotator<'g>(call: &Call<'g>) -> Term<'g> {
    let centre = call.graph.join(&[call.get("CenterX"), call.get("CenterY")]);
    let arm = call.mesh_uv("Coordinate") - centre;
    let across = call.graph.join(&[-arm.component(1), arm.component(0)]);
    let turns = call.pin_or("Time", &input::TIME) * (call.number("Speed") / TAU);
    centre + arm * turns.map(&math::COS) + across * turns.map(&math::SIN)
}

fn position_and_period<'g>(call: &Call<'g>, period: &str) -> (Term<'g>, Term<'g>) {
    let period = if call.flag("bTiling") { call.get(period) } else { call.graph.scalar(0.0) };
    (call.connected("Position").unwrap_or_else(|| call.world_position()), period)
}

fn noise<'g>(call: &Call<'g>) -> Term<'g> {
    let (position, period) = position_and_period(call, "RepeatSize");
    let turbulent = call.flag("bTurbulence");
    let mut sum = call.graph.scalar(0.0);
    let mut frequency = call.graph.scalar(1.0);
    for _ in 0..(call.number("Levels") as usize).clamp(1, limits::NOISE_LEVELS) {
        let scale = call.get("Scale") * frequency;
        let (at, period) = (position * scale, period * frequency);
        let mut octave = match call.choice("NoiseFunction") {
            Noise::ValueALU => at.zip(&math::VALUE_NOISE, period),
            Noise::VoronoiALU => at.zip(&math::VORONOI_NOISE, period).component(3).saturate() * 2.0 - 1.0,
            Noise::SimplexTex | Noise::GradientTex | Noise::GradientTex3D | Noise::GradientALU => {
                at.zip(&math::GRADIENT_NOISE, period).component(3)
            }
        };
        if turbulent {
            octave = octave.map(&math::ABS);
        }
        if let Some(width) = call.connected("FilterWidth") {
            octave = octave * (1.0 - width * scale).saturate();
        }
        sum = sum + octave / frequency;
        frequency = frequency * call.get("LevelScale");
    }
    call.get("OutputMin").lerp(call.get("OutputMax"), if turbulent { sum } else { sum * 0.5 + 0.5 })
}

fn vector_noise<'g>(call: &Call<'g>) -> Term<'g> {
    let (position, period) = position_and_period(call, "TileSize");
    // Three unrelated fields, from three distant parts of one.
    let fields = || {
        [[0.0; 3], [31.0, 17.0, 59.0], [73.0, 41.0, 11.0]]
            .map(|shift| (position + call.graph.vector(&shift)).zip(&math::GRADIENT_NOISE, period))
    };
    match call.choice("NoiseFunction") {
        VectorNoise::VectorALU => call.graph.join(&fields().map(|field| field.component(3))),
        VectorNoise::GradientALU => position.zip(&math::GRADIENT_NOISE, period),
        VectorNoise::CurlALU => {
            let fields = fields();
            let twist = |a: u8, b: u8| fields[usize::from(b)].component(a) - fields[usize::from(a)].component(b);
            call.graph.join(&[twist(1, 2), twist(2, 0), twist(0, 1)])
        }
        VectorNoise::VoronoiALU => position.zip(&math::VORONOI_NOISE, period),
        VectorNoise::CellnoiseALU => position.zip(&math::CELL_NOISE, period),
    }
}
