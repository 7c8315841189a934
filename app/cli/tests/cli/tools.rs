use crate::project::{COPY, Project};

#[test]
fn fmt_counts_each_outcome() {
    let messy = "uniform   float X;\n";
    let project = Project::new(&[("A.dsp", messy), ("B.dsp", COPY), ("C.dsp", "#if 1\n#endif\n"), ("D.dsp", "pass")]);
    project.fails("format -All -Out=Out").says("DSH9043").ends_with(
        "DreamShader fmt: 1 rewritten, 1 already formatted, 1 left alone, 1 failed of 4 file(s). RESULT=FAILED",
    );
    assert_eq!(
        [project.text("A.dsp"), project.text("Out/A.dsp"), project.text("Out/B.dsp")],
        [messy, "uniform float X;\n", COPY]
    );
}

#[test]
fn fmt_keeps_the_encoding_and_the_line_ends() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = Project::new(&[]);
    project.write("A.dsp", utf16("\u{FEFF}// 注释\r\nuniform   float X;"));
    project.succeeds("fmt A.dsp");
    assert_eq!(project.bytes("A.dsp"), utf16("\u{FEFF}// 注释\r\nuniform float X;\r\n"));
}

#[test]
fn dumps_mirror_the_source_tree() {
    let project = Project::new(&[("DShader/Fx/A.dsp", COPY)]);
    project
        .succeeds("dump-ir Fx/A.dsp -Json -Out=IR")
        .ends_with("DreamShader dump-ir: 2 file(s) from 1 source(s) to IR. RESULT=OK");
    assert!(
        project.text("IR/Project/Fx/A.dsp.ir.txt").starts_with("module \"A.dsp\"\n\nproduct 0 PassPipeline \"A\"\n")
    );
    assert_eq!(project.json("IR/Project/Fx/A.dsp.ir.json")["products"][0]["pipeline"]["buffers"][0]["scale"], 0.5);
    project.fails("dump-ir -All -Out=DShader/Fx/A.dsp").says("DSH9022");

    project.succeeds("index -All");
    assert_eq!(
        project.json("Saved/DreamShader/Index/Project/Fx/A.dsp.index.json")["schema"],
        "dreamshader-symbol-index"
    );
}

#[test]
fn generated_assets_are_listed_without_building() {
    let project = Project::new(&[("DShader/Fx/A.dsp", COPY)]);
    project.succeeds("list-generated -All").says("/Game/Fx/A\n/Game/Fx/A_Small\n");
    project.succeeds("list-generated -All -As=gitignore -Out=ignore");
    assert_eq!(project.text("ignore"), "/Content/Fx/A.uasset\n/Content/Fx/A_Small.uasset\n");
    project.succeeds("list-generated -All -As=Json -Out=list.json");
    assert_eq!(project.json("list.json")["assets"][1]["kind"], "PassExportTarget");
    assert!(!project.path("Saved").exists());
}

#[test]
fn templates_compile_and_replace_nothing() {
    let project = Project::new(&[]);
    for (template, name) in [("post-process", "Glow"), ("mesh-mask", "Foes"), ("compute", "Wind")] {
        project.succeeds(&format!("new {template} {name}")).says(&format!("CP_{name}.dsp"));
        project.succeeds(&format!("render CP_{name}.dsp --size 32x18 --dump"));
    }
    project.succeeds("check -All -Shaders").says("6 source(s), 0 error(s), 0 warning(s)");
    project.succeeds("fmt -All -Check");
    project.fails("new mesh-mask Wind").says("CP_Wind.dsp already exists");
    assert!(!project.path("M_WindMask.dss").exists());
    project.fails("new compute ../Up").says("cannot name a pipeline");
}
