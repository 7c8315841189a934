//! Constants, switches, and the long spellings of the operators and intrinsics.

use std::f64::consts::TAU;

use super::Outputs::{self, One};
use super::{
    Argument, Call, Node, Open, any_width, choice, choices, flag, number, optional, pin, pin_with_default, vector,
};
use crate::material::codes;
use crate::material::graph::math::{self, Math};
use crate::material::graph::{Op, Term};

choices! {
    enum ClampMode { Clamp, ClampMin, ClampMax }
}

const INPUT: &[Argument] = &[pin("Input", 0)];
const A_AND_B: &[Argument] = &[pin("A", 0), pin("B", 0)];
const WAVE: &[Argument] = &[pin("Input", 0), number("Period", 1.0)];

const fn operands(a: f64, b: f64) -> [Argument; 4] {
    [pin_with_default("A", 0, "ConstA"), pin_with_default("B", 0, "ConstB"), number("ConstA", a), number("ConstB", b)]
}

const fn math_node(names: &'static str, arguments: &'static [Argument], math: &'static Math) -> Node {
    Node::new(names, arguments, Outputs::Math(math), math.doc)
}

const fn ignored(names: &'static str) -> Argument {
    any_width(names, Open::Optional)
}

const fn platform_switch(names: &'static str, arguments: &'static [Argument]) -> Node {
    Node::new(names, arguments, One(0, |c| c.get("Default")), "Its Default pin.")
}

#[rustfmt::skip]
pub(super) static NODES: &[Node] = &[
    Node::new("Constant", &[number("R", 0.0)], One(1, |c| c.get("R")), "A number.").positional(1),
    Node::new("Constant2Vector", &[number("R", 0.0), number("G", 0.0)],
        One(2, |c| c.graph.join(&[c.get("R"), c.get("G")])), "Two numbers.").positional(2),
    Node::new("Constant3Vector", &[vector("Constant", &[0.0; 3])], One(3, |c| c.get("Constant")), "Three numbers.")
        .positional(1),
    Node::new("Constant4Vector", &[vector("Constant", &[0.0; 4])], One(4, |c| c.get("Constant")), "Four numbers.")
        .positional(1),
    Node::new("ComponentMask Mask",
        &[pin("Input", 0), flag("R", false), flag("G", false), flag("B", false), flag("A", false)],
        One(0, mask), "The channels that are switched on.").positional(1),
    Node::new("AppendVector", &[any_width("A", Open::Required), any_width("B", Open::Required)], One(0, append),
        "A's components, then B's."),
    Node::new("If",
        &[pin("A", 1), pin_with_default("B", 1, "ConstB"), pin("AGreaterThanB", 0), optional("AEqualsB", 0), pin("ALessThanB", 0),
            number("ConstB", 0.0), number("EqualsThreshold", 1e-5)],
        One(0, three_way), "Picks a value by how A compares with B. Without AEqualsB, a tie counts as greater."),
    Node::new("StaticSwitch",
        &[any_width("True A", Open::Required), any_width("False B", Open::Required), pin_with_default("Value", 1, "DefaultValue"),
            flag("DefaultValue", false)],
        One(0, static_switch), "Picks a value by a constant or a @static uniform, and drops the other."),
    platform_switch("QualitySwitch",
        &[pin("Default", 0), ignored("Low"), ignored("Medium"), ignored("High"), ignored("Epic")]),
    platform_switch("FeatureLevelSwitch", &[pin("Default", 0), ignored("ES3_1"), ignored("SM5"), ignored("SM6")]),
    platform_switch("ShadingPathSwitch",
        &[pin("Default", 0), ignored("Deferred"), ignored("Forward"), ignored("Mobile")]),
    Node::new("Sine", WAVE, One(0, |c| wave(c, &math::SIN)), "A sine that repeats every Period; 0 means radians."),
    Node::new("Cosine", WAVE, One(0, |c| wave(c, &math::COS)), "A cosine that repeats every Period; 0 means radians."),
    Node::new("Tangent", WAVE, One(0, |c| wave(c, &math::TAN)), "The tangent, with Period for one turn; 0 means radians."),
    Node::new("OneMinus", INPUT, One(0, |c| 1.0 - c.get("Input")), "1 - Input."),
    Node::new("ConstantBiasScale", &[pin("Input", 0), number("Bias", 1.0), number("Scale", 0.5)],
        One(0, |c| (c.get("Input") + c.get("Bias")) * c.get("Scale")), "(Input + Bias) * Scale."),
    Node::new("Add", &operands(0.0, 1.0), Outputs::Math(&math::ADD), "A + B."),
    Node::new("Subtract", &operands(1.0, 1.0), Outputs::Math(&math::SUBTRACT), "A - B."),
    Node::new("Multiply", &operands(0.0, 1.0), Outputs::Math(&math::MULTIPLY), "A * B."),
    Node::new("Divide", &operands(1.0, 2.0), Outputs::Math(&math::DIVIDE), "A / B."),
    math_node("Min", &operands(0.0, 1.0), &math::MIN),
    math_node("Max", &operands(0.0, 1.0), &math::MAX),
    math_node("LinearInterpolate Lerp",
        &[pin_with_default("A", 0, "ConstA"), pin_with_default("B", 0, "ConstB"), pin_with_default("Alpha", 0, "ConstAlpha"),
            number("ConstA", 0.0), number("ConstB", 1.0), number("ConstAlpha", 0.5)],
        &math::LERP),
    math_node("Power", &[pin("Base", 0), pin_with_default("Exponent", 0, "ConstExponent"), number("ConstExponent", 2.0)], &math::POW),
    Node::new("Clamp",
        &[pin("Input", 0), pin_with_default("Min", 0, "MinDefault"), pin_with_default("Max", 0, "MaxDefault"),
            choice::<ClampMode>("ClampMode"), number("MinDefault", 0.0), number("MaxDefault", 1.0)],
        One(0, clamp), "Holds a value between Min and Max, or on one side only."),
    math_node("Step",
        &[pin_with_default("Y", 0, "ConstY"), pin_with_default("X", 0, "ConstX"), number("ConstY", 0.0), number("ConstX", 1.0)], &math::STEP),
    math_node("SmoothStep",
        &[pin_with_default("Min", 0, "ConstMin"), pin_with_default("Max", 0, "ConstMax"), pin_with_default("Value", 0, "ConstValue"),
            number("ConstMin", 0.0), number("ConstMax", 1.0), number("ConstValue", 0.0)],
        &math::SMOOTHSTEP),
    math_node("Fmod", A_AND_B, &math::FMOD),
    math_node("Abs", INPUT, &math::ABS),
    math_node("Floor", INPUT, &math::FLOOR),
    math_node("Ceil", INPUT, &math::CEIL),
    math_node("Round", INPUT, &math::ROUND),
    math_node("Truncate", INPUT, &math::TRUNC),
    math_node("Frac", INPUT, &math::FRAC),
    math_node("Sign", INPUT, &math::SIGN),
    math_node("Saturate", INPUT, &math::SATURATE),
    math_node("SquareRoot", INPUT, &math::SQRT),
    math_node("DotProduct", A_AND_B, &math::DOT),
    math_node("CrossProduct", &[pin("A", 3), pin("B", 3)], &math::CROSS),
    math_node("Distance", A_AND_B, &math::DISTANCE),
    math_node("Length", INPUT, &math::LENGTH),
    math_node("Normalize", &[pin("VectorInput", 0)], &math::NORMALIZE),
    math_node("DDX", &[pin("Value", 0)], &math::DDX),
    math_node("DDY", &[pin("Value", 0)], &math::DDY),
    math_node("Arcsine", INPUT, &math::ASIN),
    math_node("Arccosine", INPUT, &math::ACOS),
    math_node("Arctangent", INPUT, &math::ATAN),
    math_node("Arctangent2", &[pin("Y", 0), pin("X", 0)], &math::ATAN2),
    math_node("Exponential", INPUT, &math::EXP),
    math_node("Exponential2", INPUT, &math::EXP2),
    math_node("Logarithm", INPUT, &math::LOG),
    math_node("Logarithm2", &[pin("X", 0)], &math::LOG2),
    math_node("Logarithm10", &[pin("X", 0)], &math::LOG10),
];

fn mask<'g>(call: &Call<'g>) -> Term<'g> {
    let input = call.get("Input");
    let input = if input.width == 1 { input.widen(4) } else { input };
    let kept: Vec<u8> = (0..).zip(["R", "G", "B", "A"]).filter(|(_, flag)| call.flag(flag)).map(|(at, _)| at).collect();
    let message = match kept.last() {
        Some(&last) if usize::from(last) < input.width => return input.pick(&kept),
        Some(_) => format!("the mask keeps a channel that its input of {} components lacks", input.width),
        None => "the mask keeps no channel: set `R`, `G`, `B` or `A` to true".to_owned(),
    };
    call.report(codes::PIN_MISMATCH, message);
    call.graph.scalar(0.0)
}

fn append<'g>(call: &Call<'g>) -> Term<'g> {
    let (a, b) = (call.get("A"), call.get("B"));
    if a.width + b.width <= 4 {
        return call.graph.join(&[a, b]);
    }
    call.report(codes::PIN_MISMATCH, format!("`A` and `B` have {} components; the most is 4", a.width + b.width));
    call.graph.scalar(0.0)
}

fn three_way<'g>(call: &Call<'g>) -> Term<'g> {
    let (a, b) = (call.get("A"), call.get("B"));
    let unequal = a.zip(&math::GREATER_EQUAL, b).select(call.get("AGreaterThanB"), call.get("ALessThanB"));
    call.connected("AEqualsB").map_or(unequal, |equal| {
        (a - b).map(&math::ABS).zip(&math::GREATER, call.get("EqualsThreshold")).select(unequal, equal)
    })
}

fn static_switch<'g>(call: &Call<'g>) -> Term<'g> {
    if call.get("Value").constant().is_some() {
        return call.get(if call.flag("Value") { "True" } else { "False" });
    }
    call.report(codes::PROPERTY_NOT_CONSTANT, "`Value` must be a constant or a `@static` uniform".to_owned());
    call.graph.node(Op::Opaque, call.get("True").width, &[])
}

fn wave<'g>(call: &Call<'g>, math: &'static Math) -> Term<'g> {
    let period = call.number("Period");
    (call.get("Input") / if period > 0.0 { period } else { TAU }).map(math)
}

fn clamp<'g>(call: &Call<'g>) -> Term<'g> {
    let (input, min, max) = (call.get("Input"), call.get("Min"), call.get("Max"));
    match call.choice("ClampMode") {
        ClampMode::ClampMin => input.zip(&math::MAX, min),
        ClampMode::ClampMax => input.zip(&math::MIN, max),
        ClampMode::Clamp => call.graph.apply(&math::CLAMP, &[input, min, max]),
    }
}
