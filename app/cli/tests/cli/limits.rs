//! Input past a limit gets one error that names it.

use passlab_model::source::{MAX_CODE_BYTES, MAX_TEXT_BYTES};

use crate::project::{COPY, Project};

const SHADER: &str = "float4 Main() : SV_Target0 { return 1; }";
const USES_SHADER: &str = "pass P : fullscreen { Shader = \"S.usf\"; Entry = Main; write SceneColor; }";

fn padded(text: &str, bytes: usize) -> String {
    text.to_owned() + &" ".repeat(bytes - text.len())
}

#[test]
fn a_file_may_be_as_large_as_the_limit_and_no_larger() {
    let material = "#pragma material(BlendMode = Opaque)\nexport void M(inout material m) { m.Metallic = 1; }";
    let included = "#include \"Large.ush\"";
    for (path, text, command) in [
        ("B.dsp", COPY, "check B.dsp"),
        ("M.dss", material, "check M.dss"),
        ("S.usf", SHADER, "hlsl S.usf --entry Main"),
        ("S.usf", SHADER, "check A.dsp -Shaders"),
        ("Large.ush", SHADER, "hlsl S.usf --entry Main"),
    ] {
        let project = Project::new(&[("A.dsp", USES_SHADER), ("S.usf", included)]);
        project.write(path, padded(text, MAX_CODE_BYTES));
        project.succeeds(command);
        project.write(path, padded(text, MAX_CODE_BYTES + 1));
        project.fails(command).says(&format!("{path}(1,1): ")).says("larger than the limit of 2 MB");
        project.write(path, padded(text, MAX_TEXT_BYTES + 1));
        project.fails(command).says("larger than the limit of 16 MB");
    }
}

#[test]
fn a_file_past_the_limit_is_not_formatted_away() {
    let text = padded(COPY, MAX_CODE_BYTES + 1);
    let project = Project::new(&[("A.dsp", &text)]);
    project.fails("fmt A.dsp").says("larger than the limit");
    assert!(project.text("A.dsp") == text);
}

#[test]
fn passes_and_buffers_are_counted() {
    let pipeline = |buffers: usize, passes: usize| {
        let buffers = (0..buffers).map(|index| format!("buffer B{index} : R8;\n"));
        let passes = (0..passes).map(|index| format!("pass P{index} : clear {{ write B0; }}\n"));
        Project::new(&[("A.dsp", &buffers.chain(passes).collect::<String>())])
    };
    pipeline(1000, 1000).succeeds("check A.dsp");
    pipeline(1001, 1)
        .fails("check A.dsp")
        .says("A.dsp(1001,8): PL2002: error: the limit is 1000 buffers")
        .says("1 error(s)");
    pipeline(1, 1001)
        .fails("check A.dsp")
        .says("A.dsp(1002,6): PL2002: error: the limit is 1000 passes")
        .says("1 error(s)");
}
