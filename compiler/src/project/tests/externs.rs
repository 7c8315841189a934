//! A material depends on the sources of its function assets, and on the scene's collections.

use super::Workspace;

const PIPELINE: (&str, &str) = ("A.dsp", "pass P : fullscreen { Material = \"M\"; write SceneColor; }");

fn material(declarations: &str, color: &str) -> String {
    format!(
        "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)\n{declarations}
        export void M(inout material m) {{ m.EmissiveColor = {color}; }}"
    )
}

#[test]
fn a_material_follows_the_source_of_its_extern() {
    let text = material(
        "/// @asset /Game/Fn/Mix.Mix\nextern float Mix(float B, float A);\nuniform float Gain;",
        "Mix(Gain, 3)",
    );
    let source = "uniform float Gain;\nexport float Mix(float A, float B, float C = 7) { return A * C + B * Gain; }";
    let mut workspace = Workspace::new(&[PIPELINE, ("M.dss", &text), ("Fn/Library.dss", source)]);
    workspace.assert_says(&[]);
    assert_eq!(workspace.project.materials["M"].parameters.len(), 1);
    assert!(workspace.shader(0).wgsl.contains("21f"), "{}", workspace.shader(0).wgsl);
    workspace.edit("Fn/Library.dss", "C = 7", "C = 9");
    assert!(workspace.shader(0).wgsl.contains("27f"));
    workspace.edit("Fn/Library.dss", "float Mix", "float Other");
    workspace.assert_says(&["PL2060 Material = \"M\";", "PL3001 Mix(Gain, 3)"]);
    workspace.edit("Fn/Library.dss", "float Other", "float Mix");
    workspace.assert_says(&[]);
}

#[test]
fn assets_that_call_each_other_are_refused() {
    let calling = |own: &str, other: &str| {
        format!("/// @asset /Game/{other}\nextern float {other}();\nexport float {own}() {{ return {other}(); }}")
    };
    let workspace = Workspace::new(&[("F.dss", &calling("F", "G")), ("G.dss", &calling("G", "F"))]);
    assert!(workspace.said().iter().any(|said| said.starts_with("DSH6220")), "{:?}", workspace.said());
}

#[test]
fn a_material_follows_the_scenes_collection_which_is_no_constant() {
    const WIND: &str = "UE.CollectionParameter(Collection = \"/Game/MPC\", ParameterName = \"wind\")";
    let text = material("", &format!("{WIND}.rgb"));
    let mut workspace = Workspace::new(&[PIPELINE, ("M.dss", &text), ("scene.toml", "[collection.MPC]\nWind = 3")]);
    workspace.assert_says(&[]);
    let before = workspace.shader_ids();
    workspace.edit("scene.toml", "3", "[3, 4]");
    workspace.assert_says(&[]);
    assert_ne!(workspace.shader_ids(), before);
    workspace.edit("M.dss", "{ m.", &format!("{{ for (int I = 0; I < {WIND}.r; ++I) {{}} m."));
    assert!(workspace.said().iter().any(|said| said.starts_with("DSH4360")), "{:?}", workspace.said());
}

#[test]
fn the_scene_editor_keeps_collections() {
    const TABLE: &str = "[collection.MPC]\nWind = 3 # Gusts.\n";
    let mut wanted = crate::scene::describe(TABLE);
    wanted.layers = Some(vec!["XRay".to_owned()]);
    wanted.camera.fov = 50.0;
    let text = passlab_model::source::apply_edits(TABLE, &crate::scene::edit(TABLE, &wanted).unwrap());
    assert!(text.contains(TABLE), "{text}");
    assert_eq!(crate::scene::describe(&text), wanted);
}
