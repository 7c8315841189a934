//! The diagnostics that the user gets, and where they point.

use passlab_hlsl::{Options, codes};
use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::apply_edits;

use crate::compiling::{compile, describe, hosted};

fn pixel(declarations: &str, body: &str) -> String {
    format!("{declarations}\nfloat4 main(float4 P : SV_Position) : SV_Target {{ {body} return P; }}")
}

/// The source has exactly one diagnostic, which underlines `underlined` and says `phrase`, perhaps in its help.
#[track_caller]
fn only(source: &str, rule: Rule, underlined: &str, phrase: &str) -> Diagnostic {
    let output = compile(source, &Options::default());
    let [diagnostic] = &output.diagnostics[..] else { panic!("{source}\n{}", describe(source, &output)) };
    let said = format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default());
    assert_eq!((diagnostic.code, &source[diagnostic.location.span.range()]), (rule.code, underlined), "{said}");
    assert!(said.contains(phrase), "{said}");
    assert_eq!(output.module.is_none(), diagnostic.is_error());
    diagnostic.clone()
}

#[test]
fn each_mistake_gets_one_error_at_its_place() {
    let types = "struct S { float Radius; }; enum class E { A }; Texture2D T; Texture2D U; SamplerState Z; float Input;
        void Out(out float v) { v = 0; } float Two(float a, float b) { return a; }";
    let mistakes = [
        ("float3 v = P.xy; P.xyz = v * v;", "P.xy", "nothing grows"),
        ("P.x = Missing * Missing + abs(Missing);", "Missing", "no variable"),
        ("P.x = mod(P.x, 2);", "mod", "floor"),
        ("P.x = atan(P.x, P.y);", "atan(P.x, P.y)", "atan2"),
        ("P = float4(1);", "float4(1)", "(float4)x"),
        ("P.x = P.x ^ 2;", "P.x ^ 2", "pow"),
        ("P = (float4x4)1 * P;", "(float4x4)1 * P", "mul"),
        ("if (P > 0) P = 1;", "P > 0", "any"),
        ("P.x = P.xg;", "xg", "xyzw"),
        ("P.x = P[4];", "4", "0 to 3"),
        ("Input = 1;", "Input", "static"),
        ("T[P.xy] = 1;", "T[P.xy]", "only be read"),
        ("Out(1);", "1", "not a variable"),
        ("P.x = Two(1);", "Two(1)", "takes 2 arguments"),
        ("P.x = Two(T, 1);", "T", "`float` is needed"),
        ("S s = S(1, 2);", "S(1, 2)", "no constructor"),
        ("S s = { 1, 2 };", "{ 1, 2 }", "needs 1"),
        ("int i = E::A;", "E::A", "cast"),
        ("int n = 2; float a[n];", "n", "static const"),
        ("switch ((int)P.x) { case 1: case 2 - 1: break; }", "case 2 - 1", "already"),
        ("switch ((int)P.x) { case 1: { case 2 - 1: break; } }", "case 2 - 1", "already"),
        ("switch ((int)P.x) { case 0: while (P.y > 0) { case 1: P.y--; } }", "case 1", "into a loop"),
        ("if (P.x > 0) { default: P = 0; }", "default", "outside any `switch`"),
        ("switch (P.xy) { default: break; }", "P.xy", "one number"),
        ("(P.x > 0 ? P.y : P.z) = 1;", "(P.x > 0 ? P.y : P.z)", "`if`"),
        ("P.x++ = 1;", "P.x++", "not a variable"),
        ("continue;", "continue;", "outside"),
        ("P = (P.x > 0 ? T : U).Sample(Z, 0);", "(P.x > 0 ? T : U).Sample(Z, 0)", "while it runs"),
        ("Texture2D t[2] = { T, U }; for (int i = 0; i < Input; i++) P = t[i][P.xy];", "t[i][P.xy]", "constant bounds"),
        ("Texture2D t; P = t.Load(0);", "t.Load(0)", "not been given"),
        ("GroupMemoryBarrierWithGroupSync();", "GroupMemoryBarrierWithGroupSync()", "compute"),
        ("uint n; InterlockedAdd(n, 1);", "n", "groupshared"),
    ];
    for (body, underlined, phrase) in mistakes {
        only(&pixel(types, body), codes::HLSL_ERROR, underlined, phrase);
    }
}

#[test]
fn so_does_each_mistake_in_a_declaration() {
    let mistakes = [
        ("float F(float v) { if (v > 0) return 1; }", "", "}", "without returning"),
        ("float F() { return G(); } float G() { return 1; }", "", "G", "before it is declared"),
        ("float F();", "F();", "F()", "no body"),
        ("float G(); float F() { return G(); } float G() { return F(); }", "F();", "F", "calls itself"),
        ("void F() {} void F() {}", "", "F", "already defined"),
        ("struct S { S Inner; };", "", "Inner", "itself"),
        ("struct S { uint Bits : 33; };", "S s; s.Bits = 1;", "33", "1 to 32"),
        ("struct S { float Bits : 4; };", "", "Bits", "one integer"),
        ("static uint Bits : 4;", "", "4", "field of a struct"),
        ("struct S { uint A : 4, B : 4; };", "S s = { 1 };", "{ 1 }", "each bit field"),
        ("struct S { uint : 4; };", "S s[] = { 1 };", "{ 1 }", "each bit field"),
        ("struct S { uint A : 4, B : 4; };", "S s = { P.xy, 1 };", "P.xy", "one number"),
        ("void Add(inout uint n) { InterlockedAdd(n, 1); }", "uint own = 0; Add(own);", "own", "groupshared"),
        (
            "RWStructuredBuffer<int> B; void Add(inout uint n) { InterlockedAdd(n, 1); }",
            "Add(B[0]);",
            "B[0]",
            "exactly the parameter's type",
        ),
        (
            "template<class A, class B> struct S {};
            template<class A> struct S<A, int> {}; template<class B> struct S<int, B> {};",
            "S<int, int> s;",
            "S<int, int>",
            "equally well",
        ),
        ("void F(Unknown x) { x.y = 1; }", "F(1);", "Unknown", "no type"),
        ("template<typename T> T F(T v) { return v.w; }", "F(P.xy); F(P.zw);", "w", "`float2` has no"),
        ("#define TWICE(x) ((x) * Two)", "P = TWICE(P);", "TWICE(P)", "Two"),
    ];
    for (declarations, body, underlined, phrase) in mistakes {
        only(&pixel(declarations, body), codes::HLSL_ERROR, underlined, phrase);
    }
}

#[test]
fn entries_are_held_to_their_stage() {
    let mistakes = [
        ("float4 main(float2 UV) : SV_Target { return 0; }", "UV", "needs a semantic"),
        ("float4 main(uniform float Gain) : SV_Target { return 0; }", "Gain", "cbuffer"),
        ("float4 main() : COLOR { return 0; }", "COLOR", "SV_Target0"),
        ("void main(uint3 Id : SV_DispatchThreadID) {}", "main", "numthreads"),
        ("[numthreads(64, 64, 1)] void main() {}", "numthreads(64, 64, 1)", "1024"),
        ("[numthreads(1, 1, 1)] void main() { discard; }", "discard;", "pixel"),
        (
            "Texture2D T; SamplerState S; float4 main() : SV_Position { return T.Sample(S, 0); }",
            "T.Sample(S, 0)",
            "SampleLevel",
        ),
        ("void Main() {}", "void", "did you mean `Main`"),
    ];
    for (source, underlined, phrase) in mistakes {
        let output = compile(source, &Options::default());
        let error = &output.diagnostics[0];
        assert!(source[error.location.span.range()].contains(underlined) || error.location.span.end == 0, "{error:?}");
        assert!(format!("{} {:?}", error.message, error.help).contains(phrase) && output.module.is_none(), "{error:?}");
    }
}

#[test]
fn slips_and_foreign_words_come_with_a_fix_that_works() {
    let declarations = "struct Light { float Radius; }; Texture2D T; SamplerState S; static const float Strength = 1;";
    let slips = [
        ("vec3 v = 0;", "vec3", "float3"),
        ("mat4 m = 0;", "mat4", "float4x4"),
        ("P.xy = ivec2(1, 2);", "ivec2", "int2"),
        ("P = mix(P, 1, 0.5);", "mix", "lerp"),
        ("P = satruate(P);", "satruate", "saturate"),
        ("P *= Strenght;", "Strenght", "Strength"),
        ("Light l; l.radius = 1;", "radius", "Radius"),
        ("P = T.Sampel(S, 0);", "Sampel", "Sample"),
    ];
    for (body, underlined, meant) in slips {
        let source = pixel(declarations, body);
        let fix = only(&source, codes::HLSL_ERROR, underlined, meant).fix.unwrap();
        assert_eq!(compile(&apply_edits(&source, &fix.edits), &Options::default()).diagnostics, []);
    }
}

#[test]
fn what_webgpu_lacks_is_refused_by_name() {
    only(&pixel("", "P = WaveActiveSum(P);"), codes::UNSUPPORTED, "WaveActiveSum", "optional feature `subgroups`");
    only(&pixel("Texture2D All[];", "P = All[3][P.xy];"), codes::UNSUPPORTED, "All", "without a size");
    only(&pixel("Texture2D T[17];", "P = T[P.x][P.xy];"), codes::UNSUPPORTED, "T[P.x]", "the limit is 16");
    only(&pixel("struct B { uint16_t A : 4; };", "P = sizeof(B);"), codes::UNSUPPORTED, "sizeof(B)", "`uint16_t` bit");
    only(&pixel("float16_t2x2 M;", "P = M[0].x;"), codes::UNSUPPORTED, "M[0].x", "`float16_t2x2` in a constant buffer");
    only(&pixel("", "double2 d = 1; P.xy = d;"), codes::UNSUPPORTED, "double2", "doubles");
    let shadow = "Texture2D T; SamplerComparisonState C;";
    only(
        &pixel(shadow, "P = T.SampleCmp(C, 0, 0, 0, 0) + T.SampleCmp(C, 0, 0, 0, 2);"),
        codes::UNSUPPORTED,
        "2",
        "mip",
    );
    only(&pixel("static uint64_t Big;", "P.x = Big;"), codes::UNSUPPORTED, "uint64_t", "64-bit");
}

#[test]
fn warnings_let_the_shader_through() {
    only(&pixel("", "float3 v = P;"), codes::TRUNCATION, "P", "cut down");
    only(&pixel("", "P = P > 0 ? 1 : 0;"), codes::VECTOR_LOGIC, "P > 0 ? 1 : 0", "select");
    only(&pixel("", "switch (1) { int n; P = 0; case 1: break; }"), codes::IGNORED_SYNTAX, "P = 0;", "never runs");
    let source = pixel("const float Gain = 2;", "P *= Gain;");
    let fix = only(&source, codes::IGNORED_INITIALIZER, "Gain", "static const").fix.unwrap();
    assert_eq!(compile(&apply_edits(&source, &fix.edits), &Options::default()).diagnostics, []);
}

#[test]
fn sampling_in_a_divergent_loop_is_a_warning() {
    let declarations = "Texture2D T; SamplerState S; int N; float4 Tap(float2 uv) { return T.Sample(S, uv); }";
    for body in
        ["for (int i = 0; i < P.x; i++) P += Tap(i);", "for (int i = 0; i < 4; i++) { if (Tap(i).x > 0) break; }"]
    {
        only(&pixel(declarations, body), codes::DIVERGENT_DERIVATIVE, "T.Sample(S, uv)", "SampleLevel");
    }
    for body in ["if (P.x > 0) for (int i = 0; i < N; i++) P += Tap(i);", "while (P.x > 1) P /= 2; P += Tap(0);"] {
        let options = Options { loop_budget: Some(100), ..Options::default() };
        assert_eq!(compile(&pixel(declarations, body), &options).diagnostics, [], "{body}");
    }
}

#[test]
fn several_errors_come_in_one_run_and_in_order() {
    let source = pixel("float F() { return a; }", "float x = ; P.q = 1; P = b;");
    let output = compile(&source, &Options::default());
    let underlined: Vec<&str> = output.diagnostics.iter().map(|it| &source[it.location.span.range()]).collect();
    assert_eq!(underlined, ["a", ";", "q", "b"]);
}

#[test]
fn errors_that_a_pass_does_not_reach_are_warnings() {
    let declarations =
        "float A() { return missing; } float B() { float x = ; return 1; } static float C = A() + absent;
        void D(Unknown x) {}";
    let unreached = compile(&pixel(declarations, ""), &hosted(&[]));
    assert!(unreached.module.is_some());
    assert_eq!(unreached.diagnostics.iter().map(|it| it.code).collect::<Vec<_>>(), [codes::UNREACHED.code; 4]);
    for (body, errors) in [("A();", 1), ("B();", 1), ("P *= C;", 2), ("D(1);", 1)] {
        let reached = compile(&pixel(declarations, body), &hosted(&[]));
        assert_eq!(reached.diagnostics.iter().filter(|it| it.is_error()).count(), errors, "{body}");
        assert!(reached.module.is_none());
    }
}

#[test]
fn the_limits_of_wgsl_are_warned_of_at_the_declaration() {
    let array = |length: u32| format!("float4 Big[{length}];");
    let used = "Big[P.x] = P; P = Big[P.y];";
    only(&pixel("", &format!("{} {used}", array(513))), codes::BEYOND_WGSL, "Big", "local variables");
    only(&pixel(&format!("static {}", array(513)), used), codes::BEYOND_WGSL, "Big", "8208 bytes of `static`");
    assert_eq!(compile(&pixel(&format!("static {}", array(512)), used), &Options::default()).diagnostics, []);
    let shared = format!("groupshared {} [numthreads(1, 1, 1)] void main() {{ Big[0] = 1; }}", array(1025));
    only(&shared, codes::BEYOND_WGSL, "Big", "16384");
    let fields: String = (1..=1024).map(|index| format!("float F{index};")).collect();
    only(&pixel(&format!("struct S {{ {fields} }};"), "S s = (S)0; P = s.F1;"), codes::BEYOND_WGSL, "F1024", "1023");
    assert_eq!(compile(&pixel(&format!("cbuffer C {{ {fields} }};"), "P = F1;"), &Options::default()).diagnostics, []);
}

#[test]
fn derivatives_in_a_compute_shader_are_a_warning() {
    let declarations = "Texture2D T; Texture2D D; SamplerState S; SamplerComparisonState C; RWTexture2D<float4> Out;";
    let calls = [
        ("T.Sample(S, Id.xy)", "finest"),
        ("T.SampleBias(S, Id.xy, 2, int2(1, 0), 1)", "finest"),
        ("D.SampleCmp(C, Id.xy, 0.5)", "finest"),
        ("fwidth(Id.x * 0.5)", "are 0"),
        ("T.CalculateLevelOfDetail(S, Id.xy)", "are 0"),
    ];
    for (call, phrase) in calls {
        let entry =
            format!("[numthreads(8, 8, 1)] void main(uint3 Id : SV_DispatchThreadID) {{ Out[Id.xy] = {call}; }}");
        only(&format!("{declarations}\n{entry}"), codes::APPROXIMATED, call, phrase);
    }
    only(&pixel("", "P *= 2.0L;"), codes::APPROXIMATED, "2.0L", "no doubles");
}
