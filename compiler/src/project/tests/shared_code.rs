//! HLSL that several passes share: it is checked once, and each pass compiles only the functions that it names.

use passlab_hlsl::codes::{REFUSED_UNREACHED, UNREACHED};

use super::Workspace;

const LIBRARY: &str = "// Helpers.
float Inner(float X) { return X + 1; }
float First(float X) { return Inner(X) * 2; }
float Second(float X) { return X * 3; }
float Unused(float X) { return X * 4; }
";

/// Two pixel passes and a compute pass with different bindings. Only the last has a file of its own.
fn three_passes(library: &str) -> Workspace {
    let pipeline = "hlsl {\n#include \"Lib.ush\"\n}
        pass A : fullscreen { write Out = SceneColor; param Gain = 1.0; hlsl { Out = First(Gain); } }
        pass B : fullscreen { write Out = SceneColor; param Other = 1.0; hlsl { Out = Second(Other); } }
        pass C : compute { write Out = SceneColor; Shader = \"C.usf\"; Entry = Main; }";
    let compute = "#include \"Lib.ush\"\n[numthreads(8, 8, 1)] void Main() { Out[uint2(0, 0)] = Second(5); }";
    Workspace::new(&[("A.dsp", pipeline), ("C.usf", compute), ("Lib.ush", library)])
}

/// One pass whose output is `value`.
fn using(library: &str, value: &str) -> Workspace {
    let pass = format!("pass P : fullscreen {{ write Out = SceneColor; param Gain = 1.0; hlsl {{ Out = {value}; }} }}");
    let library = format!("{library}\nfloat Unused() {{ return 0; }}");
    Workspace::new(&[("A.dsp", &format!("hlsl {{\n#include \"Lib.ush\"\n}}\n{pass}")), ("Lib.ush", &library)])
}

fn unreached(text: &str) -> String {
    format!("{} {text}", UNREACHED.code)
}

#[test]
fn an_edit_compiles_only_the_passes_that_reach_it() {
    let mut workspace = three_passes(LIBRARY);
    workspace.assert_says(&[]);
    // The shared block and `C.usf` each put other text in front of the include.
    assert_eq!(workspace.runs(), [3, 2]);
    assert_eq!(workspace.edit("Lib.ush", "return X + 1", "/* Adds. */ return X + 1"), 0);
    assert_eq!(workspace.edit("A.dsp", "First(Gain)", "First(Gain) + 1"), 1);
    assert_eq!(workspace.edit("C.usf", "Second(5)", "Second(6)"), 1);
    assert_eq!(workspace.runs()[1], 2);
    assert_eq!(workspace.edit("Lib.ush", "X + 1", "X + 7"), 1);
    assert_eq!(workspace.edit("Lib.ush", "X * 3", "X * 7"), 2);
    assert_eq!(workspace.edit("Lib.ush", "X * 4", "X *"), 0);
    workspace.assert_says(&[&format!("{} ;", REFUSED_UNREACHED.code)]);
    assert_eq!(workspace.edit("Lib.ush", "float Second", "float Added() { return 0; }\nfloat Second"), 0);
}

#[test]
fn a_missing_brace_costs_only_the_passes_that_call_its_function() {
    let mut workspace = three_passes(LIBRARY);
    assert_eq!(workspace.edit("Lib.ush", "return X + 1", "if (X > 0) { return X + 1"), 1);
    workspace.assert_says(&["DSH8322 {"]);
}

#[test]
fn a_warning_moves_with_its_function() {
    let mut workspace = three_passes(&LIBRARY.replace("X * 3", "float2(X, 3)").replace("X * 4", "float3(X, X, 4)"));
    let before = workspace.runs();
    workspace.edit("Lib.ush", "Helpers", "Some helpers");
    assert_eq!(workspace.runs(), before);
    workspace.assert_says(&["PL1101 float2(X, 3)", "PL1101 float3(X, X, 4)"]);
    workspace.edit("Lib.ush", "return float2", "return /* Cut. */ float2");
    workspace.assert_says(&["PL1101 float2(X, 3)", "PL1101 float3(X, X, 4)"]);
}

#[test]
fn a_function_that_is_left_out_is_checked_with_the_bindings_and_the_stage() {
    using("float F() { return Gain; }", "1").assert_says(&[]);
    using("float F() { return Gian; }", "1").assert_says(&[&unreached("Gian")]);
    using("float F(float Gain) { return Gain; }", "1").assert_says(&["DSH8322 Gain"]);
    let code = "hlsl {\n#if COMPUTESHADER\nvoid F() { DP_Output0[uint2(0, 0)] = Nothing; }\n#endif\n}
        pass P : compute { write Out = SceneColor; hlsl { Out[Id.xy] = 1; } }";
    Workspace::new(&[("A.dsp", code)]).assert_says(&[&unreached("Nothing")]);
}

#[test]
fn a_misspelt_call_is_offered_a_function_that_is_left_out() {
    let mut workspace = using("float Brighten() { return 1; }", "Brihgten()");
    assert_eq!(workspace.project.diagnostics[0].help.as_deref(), Some("did you mean `Brighten`?"));
    workspace.edit("Lib.ush", "Brighten", "Brihgter");
    assert_eq!(workspace.project.diagnostics[0].help.as_deref(), Some("did you mean `Brihgter`?"));
}

#[test]
fn what_macros_make_of_a_function_is_kept() {
    let cases = [
        ("#define GET(x) Get##x()\nfloat GetA() { return 7; }", "GET(A)"),
        ("#define GET(x) Get##x()\nfloat GetA() { return 7; }\nfloat GetB() { return GET(A); }", "GET(B)"),
        ("#define DECLARE static const float K = 7;\nDECLARE float F() { return 0; }", "K"),
        ("#define DECLARE(x) static const float x = 7;\nDECLARE(K) float F() { return 0; }", "K"),
        ("#define RESULT(x) x\nRESULT(static) float F() { return 0; }\n#define K 7", "K"),
        ("#define SPLIT } float G() {\nvoid F() { SPLIT return 7; }", "G()"),
        ("#define F G\nfloat F() { return 7; }", "G()"),
        ("void F() {\n#define K 7\n}", "K"),
        ("static\n#if 1\n#endif\nfloat F() { return 0; }\nfloat G() { return 7; }", "G()"),
        ("int F() { return __COUNTER__; }", "__COUNTER__ + 6"),
    ];
    for (library, value) in cases {
        let workspace = using(library, value);
        workspace.assert_says(&[]);
        assert!(workspace.shader(0).wgsl.contains("7f"), "{library}\n{}", workspace.shader(0).wgsl);
    }
}

#[test]
fn a_pasted_call_finds_a_function_that_is_added_later() {
    let mut workspace = using("#define GET(x) Get##x()\n", "GET(A)");
    workspace.assert_says(&["DSH8322 GET(A)"]);
    workspace.edit("Lib.ush", "float Unused", "float GetA() { return 7; }\nfloat Unused");
    workspace.assert_says(&[]);
}

#[test]
fn a_file_that_a_macro_names_may_call_any_function() {
    let mut workspace = using("float F() { return 7; }", "1");
    workspace.files.insert("More.ush".into(), "float G() { return F(); }".into());
    workspace.edit("Lib.ush", "float Unused", "#define MORE \"More.ush\"\n#include MORE\nfloat Unused");
    workspace.edit("A.dsp", "Out = 1;", "Out = G();");
    workspace.assert_says(&[]);
}

#[test]
fn a_function_that_is_included_inside_another_is_refused_though_nothing_calls_it() {
    let material = "/// @custom\nfloat F() { float X = 1;\n#include \"Lib.ush\"\nreturn X; }
        export void M(inout material m) { m.Metallic = F(); }";
    Workspace::new(&[("M.dss", material), ("Lib.ush", "float G() { return 1; }")]).assert_says(&["DSH8322 G"]);
}

#[test]
fn the_fix_for_a_glsl_matrix_takes_along_the_products_in_functions_that_are_left_out() {
    let library = "mat2 Turn() { return 1; }\nfloat2 Spin(float2 P) { return Turn() * P; }";
    let workspace = using(library, "Turn()[0].x");
    let fix = workspace.project.diagnostics[0].fix.as_ref().unwrap();
    let fixed = passlab_model::source::apply_edits(&workspace.files["Lib.ush"], &fix.edits);
    assert!(fixed.starts_with("float2x2 Turn") && fixed.contains("mul(P, Turn())"), "{fixed}");
}

#[test]
fn all_48_slots_can_include_a_header_as_large_as_fidelityfx() {
    let function = |index| {
        let steps = "V = max(V * V.yzx + A_ONE, V.zxy);\n".repeat(4);
        format!(
            "#define A_F{index}(v) ((float3)(v) * {index})\n// {}\nfloat3 F{index}(float3 V) {{\n{steps}return V; }}\n",
            "-".repeat(100)
        )
    };
    let header = format!("#ifdef A_GPU\n#define A_ONE 1.0\n{}#endif", (0..700).map(function).collect::<String>());
    assert!(header.len() > 200_000);
    let pass = |index| {
        format!("pass P{index} : fullscreen {{ write Out = SceneColor; hlsl {{ Out = F{index}(UV.xyx).xyzx; }} }}\n")
    };
    let passes: String = (0..48).map(pass).collect();
    let pipeline = format!("hlsl {{\n#define A_GPU\n#include \"a.h\"\n}}\n{passes}");
    let workspace = Workspace::new(&[("A.dsp", &pipeline), ("a.h", &header)]);
    workspace.assert_says(&[]);
    // The header is checked once for all passes, in three groups.
    assert_eq!(workspace.runs(), [48, 3]);
}

#[test]
fn the_caches_do_not_grow_over_a_long_run_of_edits() {
    let mut workspace = three_passes(LIBRARY);
    let mut size_after_edits = || {
        for _ in 0..20 {
            workspace.edit("Lib.ush", "X + 1", "X + 1 + 1");
            workspace.edit("C.usf", "Second(5", "Second(5 + 1");
        }
        workspace.compiler.caches.shaders.len()
    };
    assert_eq!(size_after_edits(), size_after_edits());
}
