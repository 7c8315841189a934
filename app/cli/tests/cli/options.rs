use crate::project::{COPY, Project};

const GUARDED: &str = "#if LEVEL == 2\nbuffer Broken : Nothing;\n#endif\n";

#[test]
fn verbs_and_options_take_every_spelling() {
    let project = Project::new(&[("A.dsp", GUARDED)]);
    project.succeeds("check A.dsp");
    for line in [
        "CHECK A.dsp -Define=LEVEL=2",
        "check -d=LEVEL=2 -Source=A.dsp",
        "Check ---define \"LEVEL\" -D LEVEL=2 -FILE=\"A.dsp\" -All -All=no",
        "-Define LEVEL=2 -Shaders false check A.dsp",
        "check A.dsp -D=LEVEL=2 -Shaders -Shaders -Platform=SM5 -Platform=SM6",
        "check --define LEVEL=2 -Shaders=off -DiagnosticsOut= A.dsp",
    ] {
        project.fails(line).says("DSH7305");
    }
}

#[test]
fn a_switch_takes_truth_values_only() {
    let project = Project::new(&[("A.dsp", "uniform   float X;\n")]);
    project.fails("fmt A.dsp -Check=YES").says("DSH9046");
    project.fails("fmt A.dsp -Check=maybe").says("DSH9110");
    assert_eq!(project.text("A.dsp"), "uniform   float X;\n");
    project.succeeds("fmt A.dsp -Check=0");
    assert_eq!(project.text("A.dsp"), "uniform float X;\n");
}

#[test]
fn a_slip_in_an_option_runs_nothing() {
    let messy = "uniform   float X;\n";
    let project = Project::new(&[("A.dsp", messy)]);
    for (line, cause) in [
        ("fmt -All -Chek", "did you mean --check?"),
        ("fmt A.dsp --dry-run", "no option --dry-run"),
        ("fmt -Check= A.dsp", "DSH9110"),
        ("fmt A.dsp -Out=", "empty value"),
        ("fmt A.dsp -Out", "value is required"),
        ("fmt A.dsp –Check", "long dash"),
        ("fmt -All A.dsp", "both --all and A.dsp"),
        ("fmt -All --root=", "empty value"),
        ("fmt -All -D A.dsp", "a define's name"),
        ("check -Shader A.dsp", "did you mean --shaders?"),
        ("render A.dsp --compare=", "empty value"),
        ("render A.dsp --tolerance 0.1", "--compare"),
        ("new compute B --force", "no option --force"),
    ] {
        assert_eq!(project.fails(line).says(cause).stdout, "", "{line}");
    }
    assert_eq!(project.text("A.dsp"), messy);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn unreals_own_switches_are_ignored() {
    let project = Project::new(&[("A.dsp", COPY)]);
    assert_eq!(project.succeeds("check -unattended -NoPause -abslog=C:/a.log -nullrhi A.dsp").stderr, "");
    project.succeeds("check -Project My.uproject A.dsp").says("-Project is ignored").says("1 source(s)");
    project.succeeds("check A.dsp -D=DS_PLATFORM=Mac").says("DS_PLATFORM is ignored");
}

#[test]
fn every_failure_exits_with_1() {
    let project = Project::new(&[("A.txt", "")]);
    project.fails("frobnicate").says("frobnicate");
    project.fails("check").says("no input");
    project.fails("check A.txt").says("PL6002");
    project.fails("compile A.dsh").says("end in .dsp, .dss, .dsi\n");
    project.fails("decompile A.dsp").says("--source-file");
    project.fails("decompile /Game/A -DiagnosticsOut=out.json");
    assert_eq!(project.json("out.json")["files"][1]["diagnostics"][0]["code"], "PL6001");
    project.fails("check Missing.dsp").says("Missing.dsp(1,1): PL6001");
    project.fails("check -All").ends_with("DreamShader check: 0 source(s), 1 error(s), 0 warning(s). RESULT=FAILED");
    project.succeeds("--help").says("pass-registry");
    project.succeeds("render -h").says("--probe");
}

#[test]
fn each_file_has_its_own_source_root() {
    let pipeline = "pass P : fullscreen { Injection = EndOfView; Material = \"PP\"; write SceneColor; }";
    let material = "#pragma material(Domain = PostProcess)\nexport void PP(inout material m) { m.Emissive = 1; }";
    let project = Project::new(&[
        ("Good/DShader/A.dsp", pipeline),
        ("Good/DShader/PP.dss", material),
        ("Bad/A.dsp", pipeline),
        ("Worse/A.dsp", pipeline),
    ]);
    project
        .fails("check Good/DShader/A.dsp Bad/A.dsp Worse/A.dsp -DiagnosticsOut=Out")
        .ends_with("DreamShader check: 3 source(s), 2 error(s), 0 warning(s). RESULT=FAILED");
    assert!(!project.text("Out/Good/DShader/A.dsp.diagnostics.json").contains("DSH4406"));
    assert!(project.text("Out/Bad/A.dsp.diagnostics.json").contains("DSH4406"));
    project.succeeds("fmt Bad/A.dsp Worse/A.dsp -Out=Tidy");
    assert_eq!(project.text("Tidy/Bad/A.dsp"), project.text("Tidy/Worse/A.dsp"));
    project.fails("compile Good/DShader/A.dsp Bad/A.dsp").says("different source roots");
}
