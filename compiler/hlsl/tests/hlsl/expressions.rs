//! Random typed expressions, evaluated here by HLSL's rules and on the GPU.
//!
//! Each is compiled twice: with its leaves read from a buffer, and as literals, which the compiler folds.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::compiling::{hosted, module};
use crate::gpu::{floats, run, zeros};

/// In the order in which mixed operands convert.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

const KINDS: [Kind; 4] = [Kind::Bool, Kind::Int, Kind::Uint, Kind::Float];
const INPUTS: [f32; 8] = [0., 1., 2., 3.5, -2.25, -7., 13., 0.5];

impl Kind {
    fn name(self, size: usize) -> String {
        let scalar = format!("{self:?}").to_lowercase();
        if size == 1 { scalar } else { format!("{scalar}{size}") }
    }

    fn max(self, other: Self) -> Self {
        if self < other { other } else { self }
    }

    /// `None` where a GPU's answer is not defined or not exact.
    fn convert(self, value: f64, from: Self) -> Option<f64> {
        match (self, from) {
            (Self::Bool, _) => Some(f64::from(value != 0.0)),
            (Self::Float, _) => Some(value).filter(|&value| f64::from(value as f32) == value && value.abs() < 1e6),
            (Self::Uint, Self::Float) if value < 0.0 => None,
            _ => Some(self.wrap(value as i64)),
        }
    }

    fn wrap(self, value: i64) -> f64 {
        if self == Self::Uint { (value as u32).into() } else { (value as i32).into() }
    }
}

/// An expression whose leaves are `L(index)`, with its type and its value.
#[derive(Clone, Debug)]
struct Typed {
    text: String,
    kind: Kind,
    values: Vec<f64>,
}

impl Typed {
    fn new(text: String, kind: Kind, size: usize, each: impl Fn(usize) -> Option<f64>) -> Option<Self> {
        Some(Self { text, kind, values: (0..size).map(each).collect::<Option<_>>()? })
    }

    fn at(&self, index: usize, kind: Kind) -> Option<f64> {
        kind.convert(self.values[index % self.values.len()], self.kind)
    }
}

/// A scalar splats, and the longer of two vectors is cut down.
fn common_size(operands: &[&Typed]) -> usize {
    operands.iter().map(|it| it.values.len()).filter(|&size| size > 1).min().unwrap_or(1)
}

fn arithmetic(op: &str, kind: Kind, a: f64, b: f64) -> Option<f64> {
    let (x, y) = (a as i64, b as i64);
    match (op, kind) {
        ("min", _) => Some(a.min(b)),
        ("max", _) => Some(a.max(b)),
        ("+", Kind::Float) => kind.convert(a + b, kind),
        ("-", Kind::Float) => kind.convert(a - b, kind),
        ("*", Kind::Float) => kind.convert(a * b, kind),
        ("/", Kind::Float) if [0.5, 1., 2.].contains(&b) => kind.convert(a / b, kind),
        ("%", Kind::Float) if [0.5, 1., 2.].contains(&b) => kind.convert(a % b, kind),
        (_, Kind::Float) => None,
        ("/" | "%", _) if y == 0 => Some(kind.wrap(-1)),
        ("/" | "%", _) if (x, y) == (i32::MIN.into(), -1) => None,
        _ => Some(kind.wrap(match op {
            "+" => x + y,
            "-" => x - y,
            "*" => x.wrapping_mul(y),
            "/" => x / y,
            "%" => x % y,
            "&" => x & y,
            "|" => x | y,
            "^" => x ^ y,
            "<<" => x << (y & 31),
            _ => x >> (y & 31),
        })),
    }
}

fn binary(op: &str, a: &Typed, b: &Typed) -> Option<Typed> {
    let (size, common) = (common_size(&[a, b]), a.kind.max(b.kind).max(Kind::Int));
    let is_call = op.starts_with(char::is_alphabetic);
    let text = if is_call { format!("{op}({}, {})", a.text, b.text) } else { format!("({} {op} {})", a.text, b.text) };
    let test = |kind, test: fn(f64, f64) -> bool| {
        Typed::new(text.clone(), Kind::Bool, size, |index| Some(test(a.at(index, kind)?, b.at(index, kind)?).into()))
    };
    let kind = match op {
        "<" => return test(common, |a, b| a < b),
        ">=" => return test(common, |a, b| a >= b),
        "==" => return test(common, |a, b| a == b),
        "&&" | "and" => return test(Kind::Bool, |a, b| a * b != 0.0),
        "||" | "or" => return test(Kind::Bool, |a, b| a + b != 0.0),
        "<<" | ">>" if common != Kind::Float => a.kind.max(Kind::Int),
        _ => common,
    };
    Typed::new(text, kind, size, |index| arithmetic(op, kind, a.at(index, kind)?, b.at(index, kind)?))
}

fn unary(op: &str, a: &Typed) -> Option<Typed> {
    let (text, size, number) = (format!("({op}({}))", a.text), a.values.len(), a.kind.max(Kind::Int));
    let each = |from, to, each: &dyn Fn(f64) -> Option<f64>| {
        Typed::new(text.clone(), to, size, |index| each(a.at(index, from)?))
    };
    let whole = |value: bool| Typed::new(text.clone(), Kind::Bool, 1, |_| Some(value.into()));
    match op {
        "-" => each(number, number, &|x| arithmetic("-", number, 0., x)),
        "~" => each(number, number, &|x| arithmetic("^", number, x, -1.)),
        "!" => each(Kind::Bool, Kind::Bool, &|x| Some(1. - x)),
        "abs" => each(number, number, &|x| if x < 0. { arithmetic("-", number, 0., x) } else { Some(x) }),
        "sign" => each(number, Kind::Int, &|x| Some(if x == 0. { 0. } else { x.signum() })),
        "floor" => each(Kind::Float, Kind::Float, &|x| Some(x.floor())),
        "round" => each(Kind::Float, Kind::Float, &|x| Some(x.round_ties_even())),
        "saturate" => each(Kind::Float, Kind::Float, &|x| Some(x.clamp(0., 1.))),
        "countbits" => each(Kind::Uint, Kind::Uint, &|x| Some((x as u32).count_ones().into())),
        "any" => whole(a.values.iter().any(|&x| x != 0.)),
        _ => whole(a.values.iter().all(|&x| x != 0.)),
    }
}

fn conditional(condition: &Typed, a: &Typed, b: &Typed) -> Option<Typed> {
    let (text, kind) = (format!("({} ? {} : {})", condition.text, a.text, b.text), a.kind.max(b.kind));
    Typed::new(text, kind, common_size(&[condition, a, b]), |index| {
        if condition.at(index, Kind::Bool)? != 0. { a } else { b }.at(index, kind)
    })
}

fn swizzle(a: &Typed, picks: &[usize]) -> Option<Typed> {
    let letters: String = picks.iter().map(|pick| ['x', 'y', 'z', 'w'][pick % a.values.len()]).collect();
    Typed::new(format!("{}.{letters}", a.text), a.kind, picks.len(), |index| a.at(picks[index], a.kind))
}

fn construct(kind: Kind, a: &Typed, b: &Typed) -> Option<Typed> {
    let (first, size) = (a.values.len(), a.values.len() + b.values.len());
    let text = format!("{}({}, {})", kind.name(size), a.text, b.text);
    Typed::new(text, kind, size, |index| if index < first { a.at(index, kind) } else { b.at(index - first, kind) })
        .filter(|_| size <= 4)
}

/// An operation that is not defined on its operands leaves the first of them.
fn expression() -> impl Strategy<Value = Typed> {
    use prop::sample::select;
    let leaf = (select(&KINDS[..]), 0..INPUTS.len()).prop_filter_map("undefined", |(kind, index)| {
        Typed::new(format!("(({})L({index}))", kind.name(1)), kind, 1, |_| {
            kind.convert(INPUTS[index].into(), Kind::Float)
        })
    });
    leaf.prop_recursive(6, 48, 2, |inner| {
        let binaries = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">=", "==", "&&", "||", "min", "max", "and", "or"];
        let unaries = ["-", "~", "!", "abs", "sign", "floor", "round", "saturate", "countbits", "any", "all"];
        let operand = || inner.clone();
        prop_oneof![
            6 => (select(binaries.to_vec()), operand(), operand()).prop_map(|(op, a, b)| binary(op, &a, &b).unwrap_or(a)),
            2 => (select(unaries.to_vec()), operand()).prop_map(|(op, a)| unary(op, &a).unwrap_or(a)),
            1 => (operand(), operand(), operand()).prop_map(|(c, a, b)| conditional(&c, &a, &b).unwrap_or(a)),
            1 => (operand(), prop::collection::vec(0..4usize, 1..=4)).prop_map(|(a, picks)| swizzle(&a, &picks).unwrap_or(a)),
            3 => (select(&KINDS[..]), operand(), operand()).prop_map(|(kind, a, b)| construct(kind, &a, &b).unwrap_or(a)),
        ]
    })
}

/// Each component's value comes back as an integer's bits or a float's, and overloads tell the type.
fn shader(batch: &[Typed], leaf: &str) -> String {
    let mut source = format!("StructuredBuffer<float> In; RWStructuredBuffer<uint> Out;\n{leaf}\n");
    for (tag, kind) in KINDS.into_iter().enumerate() {
        for size in 1..=4 {
            let bits = if kind == Kind::Float { "asuint(v)" } else { "v" };
            let stores: String = (0..size).map(|at| format!("Out[at + {at}] = bits.{}; ", &"xyzw"[at..=at])).collect();
            let (ty, words) = (kind.name(size), Kind::Uint.name(size));
            source += &format!(
                "void Put(uint at, {ty} v) {{ {words} bits = {bits}; {stores}Out[at + 4] = {tag} * 10 + {size}; }}\n"
            );
        }
    }
    let calls: String =
        batch.iter().enumerate().map(|(index, it)| format!("Put({}, {});\n", index * 5, it.text)).collect();
    source + &format!("[numthreads(1, 1, 1)] void main() {{\n{calls}}}")
}

#[test]
fn the_gpu_and_the_folder_agree_with_the_rules() {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(2021), ..Config::default() });
    let strategy = expression();
    let literals = format!(
        "static const float Inputs[] = {{ {} }};\n#define L(i) Inputs[i]",
        INPUTS.map(|it| format!("{it:?}")).join(", ")
    );
    for _ in 0..8 {
        let batch: Vec<Typed> = (0..50).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
        for leaf in ["#define L(i) In[i]", &literals] {
            let module = module(&shader(&batch, leaf), &hosted(&[]));
            let results = run(&module, &[("In", floats(&INPUTS)), ("Out", zeros(batch.len() * 5))], [1, 1]);
            for (typed, words) in batch.iter().zip(results.words("Out").chunks(5)) {
                let decode = |&word: &u32| {
                    if typed.kind == Kind::Float { f32::from_bits(word).into() } else { typed.kind.wrap(word.into()) }
                };
                let got: Vec<f64> = words[..typed.values.len()].iter().map(decode).collect();
                let tag = typed.kind as u32 * 10 + typed.values.len() as u32;
                assert_eq!((words[4], &got), (tag, &typed.values), "{} with {leaf}", typed.text);
            }
        }
    }
}
