//! Code that only DXC refuses: it is an error, and it still runs.

use passlab_hlsl::codes::{CANNOT_UNROLL, READS_UNSET, REFUSED_UNREACHED, RESERVED_WORD, UNREACHED, VECTOR_LOGIC};
use passlab_model::diagnostic::{Code, Severity};
use passlab_model::source::apply_edits;

use super::{Workspace, one_pass};
use crate::Options;

const VECTOR_CHOICE: &str = "UV.xyxy > 0.5 ? 1 : 0";

fn body(statements: &str) -> String {
    one_pass("fullscreen", &format!("hlsl {{ {statements} }}"))
}

fn verdicts(workspace: &Workspace) -> Vec<(Code, Severity)> {
    workspace.project.diagnostics.iter().map(|found| (found.code, found.severity)).collect()
}

#[test]
fn a_refused_pass_runs_and_is_its_own_last_good_version() {
    let options = Options { keep_last_good: true, ..Options::default() };
    let mut workspace = Workspace::with(options, &[("A.dsp", &body("Out = 0.25;"))]);
    let before = workspace.shader_ids();
    workspace.edit("A.dsp", "0.25", VECTOR_CHOICE);
    let refused = workspace.shader_ids();
    assert_eq!(verdicts(&workspace), [(VECTOR_LOGIC.code, Severity::Error)]);
    assert!(workspace.project.stale.is_empty() && refused != before);
    workspace.edit("A.dsp", "Out = UV", "Out = Nothing + UV");
    assert_eq!((workspace.project.stale.len(), workspace.shader_ids()), (1, refused));
}

#[test]
fn any_number_of_refusals_hides_no_other_error() {
    let refusals: String = (0..150).map(|n| format!("{{ float point = {n}; }} Out = {VECTOR_CHOICE};\n")).collect();
    assert_eq!(Workspace::new(&[("A.dsp", &body(&refusals))]).shader_ids().len(), 1);
    for fault in ["Out = Nothing;", "Out = ;"] {
        let workspace = Workspace::new(&[("A.dsp", &body(&format!("{refusals} {fault}")))]);
        assert_eq!(workspace.project.diagnostics.iter().filter(|found| found.stops_drawing()).count(), 1, "{fault}");
    }
}

#[test]
fn a_custom_body_may_be_hlsl_2018() {
    let material = format!(
        "/// @custom\nfloat4 F(float2 UV) {{ float point = 1; return {VECTOR_CHOICE}; }}\n\
        export void M(inout material m) {{ m.BaseColor = F(UE.TexCoord()).rgb; }}"
    );
    let scene = "[[object]]\nmesh = \"cube\"\nmaterial = \"M\"";
    let workspace = Workspace::with(Options::default(), &[("M.dss", &material), ("scene.toml", scene)]);
    let expected = [(RESERVED_WORD.code, Severity::Error), (VECTOR_LOGIC.code, Severity::Warning)];
    assert_eq!(verdicts(&workspace), expected, "{:?}", workspace.project.diagnostics);
    assert!(workspace.project.materials.contains_key("M"));
}

#[test]
fn shared_code_that_no_pass_compiles_is_not_refused() {
    let workspace =
        Workspace::new(&[("A.dsp", &format!("hlsl {{ float4 F(float2 UV) {{ return {VECTOR_CHOICE}; }} }}"))]);
    assert_eq!(verdicts(&workspace), [(UNREACHED.code, Severity::Warning)]);
}

#[test]
fn a_custom_function_s_parameters_are_names_in_hlsl() {
    let material = "/// @custom\nfloat F(float2 line) { return line.x; }\n\
        export void M(inout material m) { m.BaseColor = F(UE.TexCoord()); }";
    assert_eq!(verdicts(&Workspace::new(&[("M.dss", material)])), [(RESERVED_WORD.code, Severity::Error)]);
}

#[test]
fn a_fault_in_a_body_has_its_fix_in_the_pipeline() {
    let bodies = [
        ("UNROLL for (int I = 0; I < Gain; ++I) Out += UV.x;", CANNOT_UNROLL, "LOOP for"),
        ("[unroll(Gain)] for (int I = 0; I < Gain; ++I) Out += UV.x;", CANNOT_UNROLL, ""),
        ("float Sum; Sum += Gain; Out = Sum;", READS_UNSET, "float Sum = 0;"),
        ("float2 point = UV; Out.xy = point;", RESERVED_WORD, "float2 pointValue = UV; Out.xy = pointValue;"),
    ];
    for (statements, rule, fixed) in bodies {
        let text = body(statements);
        let workspace = Workspace::new(&[("A.dsp", &text)]);
        assert_eq!(verdicts(&workspace), [(rule.code, Severity::Error)], "{statements}");
        let fix = workspace.project.diagnostics[0].fix.as_ref();
        assert_eq!(fix.is_none(), fixed.is_empty(), "{statements}");
        if let Some(text) = fix.map(|fix| apply_edits(&text, &fix.edits)) {
            assert!(text.contains(fixed), "{text}");
            Workspace::new(&[("A.dsp", &text)]).assert_says(&[]);
        }
    }
}

#[test]
fn a_malformed_function_that_nothing_calls_is_refused_and_the_pass_runs() {
    let pass = one_pass("fullscreen", "Shader = \"A.usf\"; Entry = Main;");
    let shader = "#include \"B.ush\"\nfloat4 Main() : SV_Target0 { return Used(); }";
    let header = "float Unused() { if (true) { return 1;\nreturn 2; }\nfloat Used() { return 3; }";
    let mut workspace = Workspace::new(&[("A.dsp", &pass), ("A.usf", shader), ("B.ush", header)]);
    assert_eq!(verdicts(&workspace), [(REFUSED_UNREACHED.code, Severity::Error)]);
    assert_eq!(workspace.shader_ids().len(), 1);
    workspace.edit("B.ush", "return 1;", "return Other(); }");
    assert_eq!(verdicts(&workspace), [(UNREACHED.code, Severity::Warning)]);
}
