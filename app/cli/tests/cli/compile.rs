use crate::project::{COPY, Project, compute_passes};

#[test]
fn compile_writes_json_and_wgsl_once() {
    let project = Project::new(&[("DShader/Fx/A.dsp", &compute_passes(&["Fill"]))]);
    project.succeeds("compile Fx/A.dsp").says(
        "Generated PassPipeline /Game/Fx/A.A from DShader/Fx/A.dsp.\nGenerated RenderTarget /Game/Fx/A_B.A_B from",
    );
    let shader_file = || {
        let asset = project.json("Saved/Passlab/Game/Fx/A.json");
        let id = asset["programs"][0]["Hlsl"].as_str().unwrap();
        format!("Saved/Passlab/Game/Fx/{}", asset["shaders"][id]["wgsl"].as_str().unwrap())
    };
    let first = shader_file();
    assert!(project.text(&first).contains("@compute"));
    assert!(!project.path("DShader/.dreampass").exists());

    project.succeeds("compile Fx/A.dsp").says("Skipped");
    project.succeeds("generate Fx/A.dsp -Force").says("Generated PassPipeline");

    project.write("DShader/Fx/A.dsp", compute_passes(&["Fill"]).replace("0.5", "0.25"));
    project.succeeds("compile -All").says("Generated PassPipeline");
    assert!(project.text(&shader_file()).contains("0.25"));
    assert!(!project.path(&first).exists());
}

#[test]
fn a_failed_compile_keeps_the_last_asset_and_does_not_stop_the_rest() {
    let project = Project::new(&[("A.dsp", COPY), ("B.dsp", COPY)]);
    project.succeeds("compile A.dsp --assets Out");
    let before = project.text("Out/Game/A.json");
    project.write("A.dsp", format!("buffer Unused : R8;\n{COPY}buffer Bad : R7;"));
    let run = project.fails("compile -All --assets Out").says("Generated PassPipeline /Game/B.B");
    assert!(run.stdout.lines().next().unwrap().contains("DSH7305"), "{run:?}");
    assert_eq!(project.text("Out/Game/A.json"), before);
}

#[test]
fn decompile_gives_the_pipeline_back() {
    let project = Project::new(&[("DShader/Fx/A.dsp", COPY)]);
    project.fails("decompile /Game/Fx/A").says("dsc compile");
    project.succeeds("compile -All");
    project.succeeds("decompile /Game/Fx/A.A");
    let text = project.text("DShader/Decompiled/Pipelines/Game/Fx/A.dsp");
    assert!(text.starts_with("//") && text.ends_with(COPY), "{text}");

    project.succeeds("export -SourceFile=Fx/A.dsp -Out=Back.dsp");
    assert_eq!(project.text("Back.dsp"), COPY);
    project.fails("decompile /Game/Fx/A -Out=Back.txt").says("DSH9210");
    project.fails("decompile /Game/../../A").says("not an asset path");
}

/// Users keep compiled pipelines, so the files under `frozen/` never change.
#[test]
fn a_version_1_asset_still_opens() {
    let asset = include_str!("frozen/Everything.v1.json");
    let project = Project::new(&[("Saved/Passlab/Game/Everything.json", asset)]);
    project.succeeds("decompile -SourceFile=Everything.dsp -Out=Back.dsp");
    assert_eq!(project.text("Back.dsp"), include_str!("frozen/Everything.dsp"));

    project.write("Saved/Passlab/Game/Everything.json", asset.replacen("\"version\": 1", "\"version\": 99", 1));
    project.fails("decompile /Game/Everything").says("format version 99");
}
