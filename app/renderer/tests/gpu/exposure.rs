//! Scene colour is stored times the exposure, and materials work in scene units.

use passlab_renderer::plan::{Stage, StepId};

use crate::harness::{Lab, assert_near, material, slab};

fn lab(exposure: f32, objects: &str, files: &[(&str, &str)]) -> Lab {
    let scene = format!("[view]\neffects = []\nexposure = {exposure}\n[sun]\nshadows = false\nhaze = 0.9\n{objects}");
    let flat = material("M_Flat", "ShadingModel = Unlit", "", "m.EmissiveColor = float3(0.25, 0.5, 0.125);");
    Lab::new(&[files, &[("scene.toml", &scene), ("M_Flat.dss", &flat)]].concat())
}

fn flat() -> String {
    slab("Flat", [0.0, 0.0, 200.0], "material = \"M_Flat\"")
}

#[test]
fn all_light_is_stored_times_the_exposure() {
    let glass =
        material("M_Glass", "BlendMode = Translucent", "", "m.EmissiveColor = UE.SceneColor().RGB; m.Opacity = 0.5;");
    let tint = material("M_Tint", "BlendMode = Modulate, ShadingModel = Unlit", "", "m.EmissiveColor = 0.5;");
    let objects = flat()
        + &slab("Lit", [0.0, 300.0, 200.0], "")
        + &slab("Glass", [-100.0, 150.0, 200.0], "material = \"M_Glass\"")
        + &slab("Tint", [-100.0, -150.0, 200.0], "material = \"M_Tint\"");
    let [plain, exposed] = [1.0, 4.0].map(|exposure| {
        let mut lab = lab(exposure, &objects, &[("M_Glass.dss", &glass), ("M_Tint.dss", &tint)]);
        lab.texels_after("SceneColor", StepId::Stage(Stage::Composite)).values
    });
    for (plain, exposed) in plain.into_iter().zip(exposed) {
        assert_near(exposed, [plain[0] * 4.0, plain[1] * 4.0, plain[2] * 4.0, plain[3]], 0.02);
    }
}

#[test]
fn a_post_process_material_has_scene_units_before_the_tonemapper_unless_it_opts_out() {
    let body = "float G = UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.g;
        m.EmissiveColor = float3(G * G, UE.UserSceneTexture(UserSceneTexture = \"Ones\").Color.r, UE.EyeAdaptation());";
    let cases = [
        ("PostProcess.AfterDOF", "BlendableLocation = SceneColorAfterDOF", [1.0, 1.0, 16.0]),
        (
            "PostProcess.AfterDOF",
            "BlendableLocation = SceneColorAfterDOF, bDisablePreExposureScale = true",
            [4.0, 1.0, 4.0],
        ),
        ("PostProcess.ReplaceTonemapper", "BlendableLocation = ReplacingTonemapper", [0.25, 0.25, 4.0]),
    ];
    let pipeline = |point: &str| {
        format!(
            "buffer Ones : R16F(Clear = 1);
            pass P : fullscreen {{ Injection = {point}; Material = \"PP\"; read Ones; write SceneColor; }}"
        )
    };
    let run = |point: &str, pragma: &str| {
        let post = material("PP", &format!("Domain = PostProcess, {pragma}"), "", body);
        let mut lab = lab(4.0, &flat(), &[("CP.dsp", &pipeline(point)), ("PP.dss", &post)]);
        lab.texels_after("SceneColor", lab.pass_id("P")).get(32, 32).unwrap()
    };
    for (point, pragma, [r, g, b]) in cases {
        assert_near(run(point, pragma), [r, g, b, 1.0], 1e-3);
    }
    let [_, g, b, _] = run("PostProcess.AfterTonemap", "BlendableLocation = SceneColorAfterTonemapping");
    assert_eq!([g, b], [1.0, 4.0]);
}

#[test]
fn begin_view_has_no_light_and_no_pre_exposure() {
    let pass = |name: &str, point: &str| {
        format!(
            "buffer {name} : RGBA32F; pass Fill{name} : fullscreen {{ Injection = {point}; write {name}; hlsl {{
                float Lights = View.DirectionalLightDirection.z + View.AtmosphereLightDirection[0].z;
                {name} = float4(View.PreExposure, View.OneOverPreExposure, View.DirectionalLightColor.r, Lights); }} }}"
        )
    };
    let mut lab = lab(4.0, "", &[("CP.dsp", &(pass("Early", "BeginView") + &pass("Late", "BeforeBasePass")))]);
    assert_eq!(lab.at("Early", 0, 0), [1.0, 1.0, 0.0, 0.0]);
    assert_near(lab.at("Late", 0, 0), [4.0, 0.25, 3.0, 1.6], 1e-5);
}

#[test]
fn light_that_the_exposure_takes_past_65504_stays_finite() {
    let glow = material("M_Glow", "BlendMode = Additive, ShadingModel = Unlit", "", "m.EmissiveColor = 0.05;");
    let glows = [-100.0, -250.0].map(|x| slab(&format!("G{x}"), [x, 0.0, 100.0], "material = \"M_Glow\"")).concat();
    let mut lab = lab(1e6, &(flat() + &glows), &[("M_Glow.dss", &glow)]);
    assert_eq!(lab.at("Translucency", 32, 32)[0], 65504.0);
    for stage in [Stage::BasePass, Stage::Lighting, Stage::Composite] {
        let texels = lab.texels_after("SceneColor", StepId::Stage(stage));
        assert_eq!(texels.get(32, 32).unwrap()[1], 65504.0);
        assert!(texels.values.as_flattened().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn a_custom_bodys_lookup_has_the_units_of_the_node() {
    let custom = "/// @custom
        float3 Look(float Node) {
            return float3(SceneTextureLookup(GetDefaultSceneTextureUV(Parameters, 14), 14, false).g, Node, EyeAdaptationLookup());
        }";
    let body = "m.EmissiveColor = Look(UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.g);";
    let post = material("PP", "Domain = PostProcess, BlendableLocation = ReplacingTonemapper", custom, body);
    let pipeline =
        "pass P : fullscreen { Injection = PostProcess.ReplaceTonemapper; Material = \"PP\"; write SceneColor; }";
    let mut lab = lab(4.0, &flat(), &[("CP.dsp", pipeline), ("PP.dss", &post)]);
    assert_eq!(lab.at("SceneColor", 32, 32), [0.5, 0.5, 4.0, 1.0]);
}
