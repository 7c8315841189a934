//! Shaders that are very deep or very large.

use passlab_hlsl::{Options, Output, limits};

use crate::cases::ENTRY;
use crate::compiling::{compile, describe};
use crate::gpu::{assert_near, floats, run, zeros};

const NESTED_IF: &str = "if (x > 0) ";
const WASM_STACK: usize = 1 << 20;
/// Without optimisation, naga takes some 40 kB of stack for each nested block.
const ROOMY_STACK: usize = 16 << 20;

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().name("limits".to_owned()).stack_size(bytes);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn compile_test(declarations: &str, body: &str) -> (String, Output) {
    let source = format!("{declarations}\nfloat4 Test(float4 In) {{ float x = In.x; {body} return x; }}{ENTRY}");
    let stack = if body.starts_with(NESTED_IF) { ROOMY_STACK } else { WASM_STACK };
    let output = on_stack(stack, || compile(&source, &Options::default()));
    (source, output)
}

#[track_caller]
fn assert_value(declarations: &str, body: &str, wanted: f32) {
    let (source, output) = compile_test(declarations, body);
    let module = output.module.as_ref().unwrap_or_else(|| panic!("{}", describe(&source, &output)));
    let resources = [("CaseInput", floats(&[1.; 4])), ("CaseOutput", zeros(4))];
    let results = on_stack(ROOMY_STACK, || run(module, &resources, [1, 1]));
    assert_near(results.floats("CaseOutput"), &[wanted; 4]);
}

#[track_caller]
fn assert_refused(declarations: &str, body: &str) {
    let (source, output) = compile_test(declarations, body);
    let is_named = output.diagnostics.iter().any(|it| it.is_error() && it.message.contains("limit"));
    assert!(is_named && output.module.is_none(), "{}", describe(&source, &output));
}

fn series(count: usize, each: impl Fn(usize) -> String) -> String {
    (1..=count).map(each).collect()
}

#[test]
fn long_chains_become_wgsl_that_a_browser_takes() {
    assert_value("", &format!("x = x{};", " + x".repeat(390)), 391.);
    assert_value("", &format!("x = {}x{};", "abs(".repeat(190), " + 1)".repeat(190)), 191.);
    assert_value("", &format!("x = x > 0{};", " && x < 2".repeat(300)), 1.);
    let arms = |arm: fn(usize) -> String| series(200, arm);
    assert_value("", &format!("x = 150; {} x = -1;", arms(|n| format!("if (x == {n}) x = {n} + 1; else "))), 151.);
    let same = "float Same(float v) { return v; }";
    assert_value(same, &format!("x = {}x{};", "Same(".repeat(240), ")".repeat(240)), 1.);
    assert_value("", &format!("x = x{};", ".xx.y".repeat(190)), 1.);
    assert_value(same, &format!("x = {} -1;", series(90, |n| format!("x * 80 == {n} ? Same({n}) : "))), 80.);
}

#[test]
fn blocks_nest_up_to_their_limit() {
    let nested = |depth| format!("{}x = 2;", NESTED_IF.repeat(depth));
    assert_value("", &nested(limits::BLOCK_DEPTH as usize), 2.);
    assert_refused("", &nested(limits::BLOCK_DEPTH as usize + 1));
}

#[test]
fn calls_nest_deeply_but_not_without_end() {
    let chain = |count| {
        format!(
            "float F0(float v) {{ return v; }}{}",
            series(count, |n| format!("float F{n}(float v) {{ return F{}(v) + 1; }}", n - 1))
        )
    };
    assert_value(&chain(60), "x = F60(x);", 61.);
    assert_refused(&chain(2000), "x = F2000(x);");
}

#[test]
fn what_would_explode_is_refused() {
    let doubling = series(40, |n| format!("float F{n}(float v) {{ return F{0}(F{0}(v)); }}", n - 1));
    assert_refused(&format!("float F0(float v) {{ return v; }}{doubling}"), "x = F40(x);");
    assert_refused("", "float big[100000][100000];");
    assert_refused(
        &format!("struct S0 {{}};{}", series(40, |n| format!("struct S{n} {{ S{} a, b, c, d; }};", n - 1))),
        "",
    );
    assert_refused("template<int N> float F() { return F<N + 1>(); }", "x = F<0>();");
    assert_refused("template<int N> struct S { S<N + 1> Next; };", "S<0> s;");
    let aliases = series(2000, |n| format!("static const float A{n} = A{} + 1;", n - 1));
    assert_refused(&format!("float A0; {aliases}"), "x = A2000;");
}

#[test]
fn padding_counts_towards_a_lists_size() {
    let padded = "struct Pad { uint : 4; }; struct Padded { Pad Before[30000]; float Value; };";
    assert_refused(padded, &format!("Padded list[] = {{ {} }};", "1, ".repeat(10_000)));
}
