use crate::project::{COPY, Project, repository};

#[test]
fn unpack_reverses_share() {
    let project = Project::new(&[("In/效果/A.dsp", COPY), ("In/Lib/B.ush", "// b\r\n"), ("In/notes.docx", "")]);
    project.write("In/T.png", [0, 159, 146, 150]);
    let link = project.succeeds("share In --site https://example.com/lab/").says("notes.docx").stdout;
    assert!(link.starts_with("https://example.com/lab/#v1="), "{link}");
    project.run(&["unpack", &link, "--out", "Out"]).exits(0);
    for path in ["效果/A.dsp", "Lib/B.ush", "T.png"] {
        assert_eq!(project.bytes(&format!("Out/{path}")), project.bytes(&format!("In/{path}")));
    }

    project.write("Out/Lib/B.ush", "// my work");
    project.run(&["unpack", &link, "Out"]).exits(1).says("already exists");
    assert_eq!(project.text("Out/Lib/B.ush"), "// my work");
    project.run(&["unpack", &link[..link.len() - 9]]).exits(1).says("damaged");
}

#[test]
fn the_tuned_values_of_every_pipeline_survive_unpack_and_share() {
    let view = r#"{"values": {"Gain": 0.25}, "weight": 0.5, "tunings": {"B.dsp": {"values": {"Tint": [1.0, 0.5]}}}}"#;
    let files = ["A.dsp", "B.dsp"].map(|path| (path.to_owned(), COPY.to_owned())).into();
    let mut link = passlab_link::Link { files, view: serde_json::from_str(view).unwrap(), ..Default::default() };
    let project = Project::new(&[]);
    project.run(&["unpack", &link.to_fragment().unwrap()]).exits(0).says("tuned values are in tuned-values.json");
    assert_eq!(project.text("A.dsp"), COPY);

    let mut shared = passlab_link::Link::parse(&project.succeeds("share . --open B.dsp").stdout).unwrap();
    assert_eq!(shared.view["values"], serde_json::json!({"Tint": [1.0, 0.5]}));
    assert_eq!(shared.take_tuned_values(), link.take_tuned_values());

    project.write("tuned-values.json", "{");
    project.run(&["share", "."]).exits(1).says("tuned-values.json");
}

#[test]
fn a_link_cannot_plant_hidden_files() {
    let link =
        passlab_link::Link { files: [(".git/hooks/pre-commit".into(), String::new())].into(), ..Default::default() };
    let project = Project::new(&[]);
    project.run(&["unpack", &link.to_fragment().unwrap()]).exits(1).says("hidden path");
    assert!(!project.path(".git").exists());
}

#[test]
fn the_outline_example_fits_in_a_chat_message() {
    let source = |name| std::fs::read_to_string(repository().join("www/examples/outline").join(name)).unwrap();
    let project = Project::new(&[("CP_Outline.dsp", &source("CP_Outline.dsp")), ("M_Mask.dss", &source("M_Mask.dss"))]);
    let length = project.succeeds("share .").stdout.len();
    assert!(length < 2000, "{length}");
}

fn paths_in(link: &str) -> Vec<String> {
    let link = passlab_link::Link::parse(link).unwrap();
    link.files.into_keys().chain(link.assets.into_keys()).collect()
}

#[test]
fn a_link_of_a_subfolder_has_what_its_pipeline_needs_and_no_more() {
    let pipeline = "pass P : fullscreen { Injection = EndOfView; Material = \"PP\"; write SceneColor; }
        pass Q : fullscreen { Shader = \"../Lib/Q.usf\"; Entry = Main; write SceneColor; }";
    let material = |name| {
        format!(
            "#include \"Lib/Half.dsh\"\n#pragma material(Domain = PostProcess)\n/// @default /Game/T_{name}\nuniform Texture2D Map;
            export void {name}(inout material m) {{ m.Emissive = Half() * Map.Sample(UE.TexCoord()).rgb; }}"
        )
    };
    let project = Project::new(&[
        ("DShader/Fx/A.dsp", pipeline),
        ("DShader/Alone/B.dsp", COPY),
        ("DShader/Materials/PP.dss", &material("PP")),
        ("DShader/Materials/Other.dss", &material("Other")),
        ("DShader/Lib/Half.dsh", "float Half() { return 0.5; }"),
        ("DShader/Lib/Q.usf", "#include \"/Project/Lib/One.ush\"\nfloat4 Main() : SV_Target0 { return One; }"),
        ("DShader/Lib/One.ush", "static const float One = 1;"),
        ("DShader/T_PP.png", ""),
        ("DShader/T_Other.png", ""),
        ("DShader/Alone/scene.toml", "version = 1"),
        ("DShader/scene.toml", "[[object]]\nmesh = \"Models/Rock.glb\""),
        ("DShader/Models/Rock.glb", ""),
    ]);
    let link = project.succeeds("share DShader/Fx").says("also holds DShader/Lib/One.ush").never_says("warning").stdout;
    let texts = ["Fx/A.dsp", "Lib/Half.dsh", "Lib/One.ush", "Lib/Q.usf", "Materials/PP.dss", "scene.toml"];
    assert_eq!(paths_in(&link), [&texts[..], &["Models/Rock.glb", "T_PP.png"]].concat());
    assert_eq!(paths_in(&project.succeeds("share DShader/Alone").stdout), ["B.dsp", "scene.toml"]);
}

#[test]
fn a_link_takes_in_a_file_above_the_root() {
    let project = Project::new(&[
        ("Fx/A.dsp", "pass Q : fullscreen { Shader = \"../Lib/Q.usf\"; Entry = Main; write SceneColor; }"),
        ("Fx/scene.toml", "version = 1"),
        ("Lib/Q.usf", "float4 Main() : SV_Target0 { return 1; }"),
    ]);
    assert_eq!(paths_in(&project.succeeds("share Fx").stdout), ["Fx/A.dsp", "Lib/Q.usf", "scene.toml"]);
}
