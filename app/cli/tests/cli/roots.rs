//! A project as Unreal's users have one: `mixed/` has a moved root, a plugin, a package, and sources that only Unreal
//! can check.

use crate::project::{Project, Run, repository};

const PLUGIN: &str = "Plugins/Art/ToonKit";

fn mixed() -> Project {
    let (project, folder) = (Project::new(&[]), repository().join("app/cli/tests/cli/mixed"));
    for entry in walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let path = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        project.write(path, std::fs::read(entry.path()).unwrap());
    }
    project
}

#[test]
fn a_mixed_project_passes_and_names_what_is_not_checked() {
    const LAST: &str =
        "DreamShader check: 16 source(s), 0 error(s), 0 warning(s), 0 shader error(s), 9 not checked. RESULT=OK";
    let project = mixed();
    let run = project.succeeds("check -All -Shaders").ends_with(LAST);
    let notes: Vec<&str> = run.stdout.lines().filter(|line| line.contains("note: not checked: ")).collect();
    let expected = [
        ("M_Button.dss", "Domain = UI"),
        ("M_ByAsset.dss", "MF_MadeInTheEditor"),
        ("M_OnOld.dss", "1.x"),
        ("M_Slab.dss", "only inside Unreal"),
        ("M_Spark.dss", "particle"),
        ("MI_OfAsset.dsi", "/Game/Art/M_MadeInTheEditor"),
        ("MI_OfOld.dsi", "1.x"),
        ("ML_Dust.dss", "layer"),
        ("Old.dsm", "1.x"),
    ];
    for (note, (file, cause)) in notes.iter().zip(expected) {
        assert!(note.starts_with(&format!("Art/Shaders/Unreal/{file}(")) && note.contains(cause), "{note}");
    }
    for folder in ["Art/Shaders/Fx", "Content", PLUGIN] {
        let mut command = project.command();
        Run::of(command.current_dir(project.path(folder)).args(["check", "-All", "-Shaders"])).ends_with(LAST);
    }
    project.succeeds("check -All -Shaders --root .").ends_with(LAST);
    project.succeeds(&format!("check -All -Shaders --root {PLUGIN}")).says(" 3 source(s), 0 error(s)");
}

#[test]
fn a_shader_is_missing_if_the_project_has_its_plugin() {
    let project = mixed();
    let name = |plugin| {
        let pass = format!(
            "pass P : fullscreen {{ Shader = \"/Plugin/{plugin}/Gone.usf\"; Entry = Main; write SceneColor; }}"
        );
        project.write("Art/Shaders/A.dsp", pass);
    };
    name("OfTheEngine");
    project.succeeds("check A.dsp").says("PL2003");
    name("Toon");
    project.fails("check A.dsp").says("there is no file `/Plugin/Toon/Gone.usf`");
}

#[test]
fn a_link_of_a_project_has_its_roots_and_their_places() {
    let project = mixed();
    let shared = |line: &str| project.succeeds(line).never_says("warning").stdout;
    let address = shared("share .");
    let link = passlab_link::Link::parse(&address).unwrap();
    assert_eq!(link.open, "Fx/CP_All.dsp");
    assert_eq!(link.view["root"], "Art/Shaders");
    assert_eq!(link.view["plugins"], serde_json::json!({ "Toon": PLUGIN }));
    assert!(link.files.contains_key("scene.toml") && link.files.contains_key("Plugins/Toon/DShader/Toon.dsh"));
    assert!(!link.files.keys().any(|path| path.contains("Stray") || path.contains("Stale")), "{:?}", link.files.keys());
    project.run(&["unpack", address.trim(), "--out", "Saved/Copy"]).exits(0);
    project.succeeds("check -All -Shaders --root Saved/Copy").says("16 source(s), 0 error(s)");

    assert_eq!(shared("share . --root . --open Art/Shaders/Fx/CP_All.dsp"), address);
    let of_plugins = passlab_link::Link::parse(&shared("share Plugins")).unwrap();
    assert!(of_plugins.open.starts_with("Plugins/Toon/") && !of_plugins.files.contains_key("Fx/CP_All.dsp"));
}

#[test]
fn functions_collections_and_plugins_give_their_values() {
    let project = mixed();
    let line = "render Fx/CP_All.dsp --size 16x16 --probe Sums:0,0 --probe Weather:0,0 --probe Squares:0,0";
    let check = |expected: [[f64; 3]; 3]| {
        let run = project.succeeds(line);
        let values = run.stdout.lines().flat_map(|line| line.split(' ').skip(4).take(3));
        let values: Vec<f64> = values.map(|value| value.parse().unwrap()).collect();
        let is_close = values.iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(values.len() == 9 && is_close, "{run:?}");
    };
    check([[110.0, 8.0, 0.25], [0.125, 0.1875, 0.25], [9.0; 3]]);
    // An include with a leading slash now finds the project's header.
    std::fs::remove_file(project.path(&format!("{PLUGIN}/DShader/Lib/Gain.dsh"))).unwrap();
    project.write("Art/Shaders/scene.toml", project.text("Art/Shaders/scene.toml").replace("0.25", "2"));
    check([[13.0, 8.0, 0.25], [1.0, 1.5, 2.0], [9.0; 3]]);
}

#[test]
fn errors_in_plugins_and_packages_fail_the_check() {
    let project = mixed();
    project.write(&format!("{PLUGIN}/DShader/MF_A.dss"), "#include \"Lib/Assets.dsh\"");
    project.write("Art/Shaders/MF_B.dss", "#include \"Toon.dsh\"");
    project.write("Art/Shaders/Packages/@me/kit/Assets/MF_C.dss", "export float MF_C() { return Nope; }");
    project.write("Art/Shaders/D.dsp", "hlsl {\n#include \"/Plugin/Toon/Squar.ush\"\n}\npass P : fullscreen { write Out = SceneColor; hlsl { Out = 1; } }");
    project
        .fails("check -All -Shaders")
        .says("Plugins/Art/ToonKit/DShader/MF_A.dss(1,10): DSH8292")
        .says("Art/Shaders/MF_B.dss(1,10): DSH8292")
        .says("Assets/MF_C.dss(1,30): DSH4200")
        .says("there is no file `Plugins/Toon/Shaders/Squar.ush`");
    project.succeeds(&format!("check {PLUGIN}/DShader/MF_Cube.dss Art/Shaders/Fx/PP_Functions.dss -Shaders"));
}

#[test]
fn a_copy_of_a_packages_example_is_not_ambiguous() {
    let project = mixed();
    project.write("Art/Shaders/Packages/@me/kit/Examples/A.dss", project.text("Art/Shaders/Fx/PP_Weather.dss"));
    project.succeeds("check Fx/CP_All.dsp");
}

#[test]
fn what_is_not_checked_is_an_error_where_it_is_needed() {
    let project = mixed();
    project.write("Art/Shaders/A.dsp", "pass P : fullscreen { Material = \"MI_OfOld\"; write SceneColor; }");
    project.write("Art/Shaders/scene.toml", "[[object]]\nmesh = \"cube\"\nmaterial = \"M_Spark\"\n");
    project
        .fails("check -All")
        .says("PL2060: error: this pass needs `MI_OfOld`, which only Unreal can build: `Unreal/Old.dsm` is in the 1.x")
        .says("PL4030: error: this object needs `M_Spark`, which only Unreal can build: `UE.ParticleColor`");
}

#[test]
fn a_link_holds_what_it_needs_of_a_plugin() {
    let project = mixed();
    let link = project.succeeds("share Art/Shaders/Fx").stdout;
    project.run(&["unpack", link.trim(), "--out", "Copy"]).exits(0);
    assert!(project.path("Copy/Plugins/Toon/Shaders/Private/Square.ush").exists());
    project.succeeds("check -All -Shaders --root Copy").says("0 warning(s), 0 shader error(s). RESULT=OK");
}

#[test]
fn fmt_writes_a_plugins_file_in_its_place_and_leaves_the_old_language_alone() {
    let project = mixed();
    let path = format!("{PLUGIN}/DShader/MF_A.dss");
    project.write(&path, "export float MF_A(){return Kit::One( );}");
    project.succeeds("fmt -All").says("1 left alone");
    assert!(project.text(&path).contains("return Kit::One();"));
    assert!(!project.path("Art/Shaders/Plugins").exists());
}

#[test]
fn a_plugin_that_lies_too_deep_is_named() {
    let project = Project::new(&[
        ("Game.uproject", "{}"),
        ("DShader/A.dsp", "pass P : clear { Value = 0; write SceneColor; }"),
        ("Plugins/a/b/c/d/e/f/g/Notes/Read.txt", ""),
    ]);
    project.succeeds("check -All");
    project.write("Plugins/a/b/c/d/e/f/g/Deep/Deep.uplugin", "{}");
    project.write("Plugins/a/b/c/d/e/f/g/Deep/DShader/B.dsp", "");
    project.fails("check -All").says("g/Deep").says("more than 6 folders deep");
}
