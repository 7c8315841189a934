//! Random programs whose expressions have side effects, interpreted here and run on the GPU.

use std::fmt;

use passlab_hlsl::{LOOP_FLAG, Options, codes};
use passlab_model::trace::{Action, Role};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::compiling::{compile, describe, hosted, module};
use crate::gpu::{Resource, run, zeros};
use crate::trace;

/// `Global()` changes the last.
const VARIABLES: [&str; 7] = ["a", "b", "v.x", "v.y", "list[0]", "list[1]", "g"];
const INPUTS: [u32; 7] = [5, 2, 7, 1, 0, 3, 4];

const HELPERS: &str = "
    static uint g;
    uint Global(uint by) { g += by; return g; }
    uint Triple(inout uint x) { x = x * 3 + 1; return x >> 1; }";

#[derive(Clone, Debug)]
enum Expr {
    Number(u32),
    Read(usize),
    Element(Box<Expr>),
    Increment(usize),
    Triple(usize),
    Global(Box<Expr>),
    Assign(usize, &'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Choose(Box<[Expr; 3]>),
}

#[derive(Clone, Debug)]
enum Stmt {
    Expr(Expr),
    /// Keeps a value across other statements, and then adds it to `a`.
    Keep(Expr, Vec<Stmt>),
    Swap,
    If(Vec<(Expr, Vec<Stmt>)>),
    Loop(Expr, bool, Vec<Stmt>),
    Switch(Expr, Vec<Vec<Stmt>>),
    Jump(Expr, &'static str),
    Barrier,
}

struct Block<'a>(&'a [Stmt]);

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}u"),
            Self::Read(at) => f.write_str(VARIABLES[*at]),
            Self::Element(index) => write!(f, "list[{index} + ZERO & 1]"),
            Self::Increment(at) => write!(f, "{}++", VARIABLES[*at]),
            Self::Triple(at) => write!(f, "Triple({})", VARIABLES[*at]),
            Self::Global(by) => write!(f, "Global({by})"),
            Self::Assign(at, op, value) => write!(f, "({} {op}= {value})", VARIABLES[*at]),
            Self::Binary(op, left, right) => write!(f, "(uint)({left} {op} {right})"),
            Self::Choose(parts) => write!(f, "({} & 1 ? {} : {})", parts[0], parts[1], parts[2]),
        }
    }
}

impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|statement| match statement {
            Stmt::Expr(expr) => writeln!(f, "b += {expr};"),
            Stmt::Keep(value, body) => writeln!(f, "{{ uint kept = {value}; {} a += kept; }}", Block(body)),
            Stmt::Swap => writeln!(f, "v.yx = v;"),
            Stmt::If(arms) => {
                arms.iter()
                    .try_for_each(|(test, body)| write!(f, "if ({test} % 4 == 0) {{ {} }} else ", Block(body)))?;
                writeln!(f, "a++;")
            }
            Stmt::Loop(bound, false, body) => {
                writeln!(f, "for (uint i = 0; i < {bound} % 4; i++) {{ {} }}", Block(body))
            }
            Stmt::Loop(bound, true, body) => {
                writeln!(f, "{{ uint i = 0; do {{ {} }} while (++i < {bound} % 4); }}", Block(body))
            }
            Stmt::Switch(selector, cases) => {
                write!(f, "switch ({selector} % 4) {{")?;
                cases.iter().enumerate().try_for_each(|(label, body)| write!(f, "case {label}: ; {}", Block(body)))?;
                writeln!(f, "}}")
            }
            Stmt::Jump(test, jump) => writeln!(f, "if ({test} & 1) {jump};"),
            Stmt::Barrier => writeln!(f, "BARRIER;"),
        })
    }
}

/// The variables, and the name and the whole value of each that was assigned to, in order.
struct Machine([u32; 7], Vec<(String, Vec<f64>)>);

impl Machine {
    fn run(program: &Stmt) -> Self {
        let mut machine = Self(INPUTS, Vec::new());
        if machine.statement(program).is_ok() {
            machine.update(0, "+", &Expr::Read(1));
        }
        machine
    }

    /// What the entry writes to `Out`.
    fn outputs(&self) -> Vec<u32> {
        [&self.0[..1], &self.0[2..]].concat()
    }

    fn log(&mut self, at: usize) {
        let name = |at: usize| VARIABLES[at].split(['.', '[']).next().unwrap();
        let parts = (0..VARIABLES.len()).filter(|&other| name(other) == name(at));
        self.1.push((name(at).to_owned(), parts.map(|part| self.0[part].into()).collect()));
    }

    fn set(&mut self, at: usize, value: u32) -> u32 {
        self.0[at] = value;
        self.log(at);
        value
    }

    fn value(&mut self, expr: &Expr) -> u32 {
        match *expr {
            Expr::Number(number) => number,
            Expr::Read(at) => self.0[at],
            Expr::Element(ref index) => {
                let index = self.value(index) & 1;
                self.0[4 + index as usize]
            }
            Expr::Increment(at) => self.set(at, self.0[at].wrapping_add(1)).wrapping_sub(1),
            Expr::Triple(at) => self.set(at, self.0[at].wrapping_mul(3).wrapping_add(1)) >> 1,
            Expr::Global(ref value) => self.update(6, "+", value),
            Expr::Assign(at, op, ref value) => self.update(at, op, value),
            Expr::Binary(op, ref left, ref right) => match (op, self.value(left)) {
                ("&&", left) => (left != 0 && self.value(right) != 0).into(),
                ("||", left) => (left != 0 || self.value(right) != 0).into(),
                (_, left) => apply(op, left, self.value(right)),
            },
            Expr::Choose(ref parts) => {
                let arm = 2 - (self.value(&parts[0]) & 1);
                self.value(&parts[arm as usize])
            }
        }
    }

    fn update(&mut self, at: usize, op: &str, value: &Expr) -> u32 {
        let value = self.value(value);
        self.set(at, apply(op, self.0[at], value))
    }

    /// The error is the jump that leaves the block.
    fn block(&mut self, block: &[Stmt]) -> Result<(), &'static str> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<(), &'static str> {
        match statement {
            Stmt::Expr(expr) => _ = self.update(1, "+", expr),
            Stmt::Keep(value, body) => {
                let kept = self.value(value);
                self.block(body)?;
                self.update(0, "+", &Expr::Number(kept));
            }
            Stmt::Swap => {
                self.0.swap(2, 3);
                self.log(2);
            }
            Stmt::If(arms) => match arms.iter().find(|(test, _)| self.value(test).is_multiple_of(4)) {
                Some((_, body)) => self.block(body)?,
                None => _ = self.value(&Expr::Increment(0)),
            },
            Stmt::Loop(bound, tests_last, body) => {
                let mut turn = 0;
                while (*tests_last && turn == 0) || turn < self.value(bound) % 4 {
                    match self.block(body) {
                        Err("break") => break,
                        Err("return") => return Err("return"),
                        _ => turn += 1,
                    }
                }
            }
            Stmt::Switch(selector, cases) => {
                let first = self.value(selector) % 4;
                let outcome = cases.iter().skip(first as usize).try_for_each(|body| self.block(body));
                return outcome.or_else(|jump| if jump == "break" { Ok(()) } else { Err(jump) });
            }
            Stmt::Jump(test, jump) if self.value(test) & 1 == 1 => return Err(jump),
            Stmt::Jump(..) | Stmt::Barrier => {}
        }
        Ok(())
    }
}

fn apply(op: &str, left: u32, right: u32) -> u32 {
    match op {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "^" => left ^ right,
        "<" => (left < right).into(),
        _ => right,
    }
}

fn expression() -> BoxedStrategy<Expr> {
    use prop::sample::select;
    let variable = || 0..VARIABLES.len();
    let leaf = prop_oneof![
        2 => (0..9u32).prop_map(Expr::Number),
        5 => variable().prop_map(Expr::Read),
        1 => variable().prop_map(Expr::Increment),
        1 => variable().prop_map(Expr::Triple),
    ];
    let tree = leaf.prop_recursive(3, 8, 2, move |inner| {
        let operand = || inner.clone().prop_map(Box::new);
        prop_oneof![
            1 => operand().prop_map(Expr::Element),
            1 => operand().prop_map(Expr::Global),
            2 => (variable(), select(&["", "+", "^"][..]), operand()).prop_map(|(at, op, value)| Expr::Assign(at, op, value)),
            5 => (select(&["+", "-", "^", "<", "&&", "||", ","][..]), operand(), operand()).prop_map(|(op, a, b)| Expr::Binary(op, a, b)),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|parts| Expr::Choose(Box::new(parts))),
        ]
    });
    tree.boxed()
}

/// The whole is a loop, so that every jump has somewhere to go.
fn programs(count: usize) -> Vec<Stmt> {
    use prop::collection::vec;
    let jump = prop::sample::select(&["break", "break", "continue", "continue", "return"][..]);
    let leaf = prop_oneof![
        4 => expression().prop_map(Stmt::Expr),
        1 => Just(Stmt::Swap),
        1 => Just(Stmt::Barrier),
        1 => (expression(), jump).prop_map(|(test, jump)| Stmt::Jump(test, jump)),
    ];
    let statement = leaf.prop_recursive(3, 12, 3, |inner| {
        let body = || vec(inner.clone(), 0..3);
        prop_oneof![
            2 => (expression(), body()).prop_map(|(value, body)| Stmt::Keep(value, body)),
            3 => vec((expression(), body()), 1..3).prop_map(Stmt::If),
            1 => vec((expression(), Just(vec![Stmt::Swap])), 8).prop_map(Stmt::If),
            2 => (expression(), any::<bool>(), body()).prop_map(|(bound, last, body)| Stmt::Loop(bound, last, body)),
            2 => (expression(), vec(body(), 1..4)).prop_map(|(selector, cases)| Stmt::Switch(selector, cases)),
        ]
    });
    let program = vec(statement, 2..5).prop_map(|body| Stmt::Loop(Expr::Number(2), false, body));
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(3), ..Config::default() });
    (0..count).map(|_| program.new_tree(&mut runner).unwrap().current()).collect()
}

fn source(program: &Stmt, barrier: &str, first: &str, second: &str) -> String {
    format!(
        "#define BARRIER {barrier}
        #define ZERO In[4]
        StructuredBuffer<uint> In; RWStructuredBuffer<uint> Out; groupshared uint Shared; {HELPERS}
        void Run(inout uint a, uint b, inout uint2 v, inout uint list[2]) {{ {} a += b; }}
        [numthreads(1, 1, 1)] void main(uint Index : SV_GroupIndex)
        {{
            uint a = {first}, list[2] = {{ In[4], {second} }};
            uint2 v = uint2(In[2], In[3]);
            g = In[6];
            Run(a, In[1], v, list);
            uint all[] = {{ a, v, list, g }};
            for (int i = 0; i < 6; i++) Out[i] = all[i];
        }}",
        Block(std::slice::from_ref(program))
    )
}

fn options() -> Options {
    Options { loop_budget: Some(10_000), ..hosted(&[]) }
}

fn resources() -> [(&'static str, Resource); 3] {
    [("In", Resource::Buffer(INPUTS.to_vec())), ("Out", zeros(6)), (LOOP_FLAG, zeros(1))]
}

#[test]
fn effects_happen_in_hlsls_order() {
    for program in programs(Config::default().cases as usize / 8) {
        let source = source(&program, "", "In[0]", "In[5]");
        let results = run(&module(&source, &options()), &resources(), [1, 1]);
        assert_eq!(results.words("Out"), Machine::run(&program).outputs(), "{source}");
    }
}

#[test]
fn a_trace_has_the_assignments_that_the_interpreter_makes() {
    for program in programs(Config::default().cases as usize / 16) {
        let (machine, source) = (Machine::run(&program), source(&program, "", "In[0]", "In[5]"));
        let (trace, results) = trace::run(&module(&source, &trace::traced(options())), &resources(), [1, 1], [0, 0]);
        assert_eq!(results.words("Out"), machine.outputs(), "{source}");
        // The interpreter has neither the entry, nor the loops' counters, nor the parameter of `Triple`.
        let assignments = trace.steps.iter().filter_map(|step| match &step.action {
            Action::Variable { role: Role::Assignment, name, value, .. } if name != "i" && name != "x" => {
                step.parent.map(|_| (name.clone(), value.numbers().collect::<Vec<_>>()))
            }
            _ => None,
        });
        assert_eq!(assignments.collect::<Vec<_>>(), machine.1, "{source}");
    }
}

/// The browser's tests compile the programs that are accepted here, which holds our analysis to the browser's.
#[test]
fn barriers_in_random_flow_are_accepted_or_explained() {
    let (mut accepted, mut refused) = (0, 0);
    for program in programs(Config::default().cases as usize) {
        let source = source(&program, "GroupMemoryBarrierWithGroupSync()", "Index", "Shared");
        if source.matches("BARRIER").count() > 1 {
            let output = compile(&source, &options());
            let is_explained = output.diagnostics.iter().all(|it| it.code == codes::DIVERGENT_BARRIER.code);
            assert!(is_explained, "{source}\n{}", describe(&source, &output));
            *if output.module.is_some() { &mut accepted } else { &mut refused } += 1;
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} accepted, {refused} refused");
}
