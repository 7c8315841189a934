//! The sun, its shadows and the sky.

use std::sync::Arc;

use passlab_model::assets::{Assets, Texels};
use passlab_renderer::plan::{Stage, StepId};

use crate::harness::{Lab, assert_near, object, slab};

pub const SURFACE: &str = "uniform float3 Color = float3(1, 1, 1);
    uniform float Metallic = 0; uniform float Specular = 0; uniform float Roughness = 0.5; uniform float Occlusion = 1;
    export void M_Surface(inout material m) {
        m.BaseColor = Color; m.Metallic = Metallic; m.Specular = Specular; m.Roughness = Roughness; m.AO = Occlusion;
    }";

/// A floor at Z = 0, seen from straight above through a long lens: X is up the view, and 64 pixels span 1,000 cm.
pub fn floor(sun: &str, parameters: &str, others: &str) -> String {
    format!(
        "[view]\neffects = []\n[camera]\nposition = [-0.1, 0, 1000]\nfov = 53.1301\n[sun]\n{sun}
         [[object]]\nmesh = 'plane'\nscale = 30\nmaterial = 'M_Surface'\nparameters = {{ {parameters} }}\n{others}"
    )
}

pub fn lit_by(lab: &mut Lab) -> Texels {
    lab.texels_after("SceneColor", StepId::Stage(Stage::Lighting))
}

pub fn lit(scene: &str) -> Texels {
    lit_by(&mut Lab::new(&[("scene.toml", scene), ("M_Surface.dss", SURFACE)]).sized([65, 65]))
}

pub fn middle(texels: &Texels) -> [f32; 3] {
    let [r, g, b, _] = texels.get(32, 32).unwrap();
    [r, g, b]
}

#[test]
fn matte_surfaces_follow_the_cosine_with_no_acne_at_any_angle() {
    for (direction, cosine) in
        [("0, 0, 1", 1.0), ("3, 0, 4", 0.8), ("0, -4, 3", 0.6), ("9, 8, 1", 146_f32.sqrt().recip())]
    {
        for [r, g, b, _] in
            lit(&floor(&format!("direction = [{direction}]\nsky = 0"), "Color = [1, 0.2, 0]", "")).values
        {
            assert_near([r, g, b], [3.0 * cosine, 0.6 * cosine, 0.0], 0.01);
        }
    }
}

#[test]
fn sunlit_white_is_about_three_and_occlusion_takes_only_the_sky_light() {
    let white = middle(&lit(&floor("direction = [0, 0, 1]", "", "")));
    assert!(white.iter().all(|channel| (3.1..3.7).contains(channel)), "{white:?}");
    assert_near(middle(&lit(&floor("direction = [0, 0, 1]", "Occlusion = 0", ""))), [3.0; 3], 0.01);
}

#[test]
fn a_highlight_has_the_height_of_ggx() {
    // Head on, D V is 1 / (4 pi alpha^2), where alpha is the roughness squared.
    let peak = 3.0 / (4.0 * 0.6_f32.powi(4));
    let head_on = |keys: &str| {
        middle(&lit(&floor("direction = [0, 0, 1]", &format!("Roughness = 0.6, Occlusion = 0, {keys}"), "")))
    };
    assert_near(head_on("Metallic = 1, Color = [1, 0.2, 0]"), [peak, 0.2 * peak, 0.0], 0.02);
    assert_near(head_on("Specular = 1, Color = [0, 0, 0]"), [0.08 * peak; 3], 0.005);
}

#[test]
fn a_mirror_shows_the_sky() {
    let sun = "direction = [1, 0, 0.3]";
    let overhead = middle(&lit(&format!("[camera]\nposition = [0, 0, 0]\ntarget = [0.001, 0, 1]\n[sun]\n{sun}")));
    assert!(overhead[2] > overhead[0] && overhead[0] > 0.0, "{overhead:?}");
    assert_near(middle(&lit(&floor(sun, "Metallic = 1, Roughness = 0", ""))), overhead, 0.005);
}

#[test]
fn a_shadow_falls_where_the_sun_puts_it() {
    // A slab 300 cm up and 200 wide, under a sun at 45 degrees toward +Y, shades Y = -400 to -200.
    let slab = "[[object]]\nmesh = 'cube'\nposition = [0, 0, 300]\nscale = [9, 2, 0.01]";
    let row = |sun: &str, keys: &str| {
        let picture = lit(&floor(&format!("direction = [0, 1, 1]\nsky = 0\n{sun}"), "", &format!("{slab}\n{keys}")));
        [-450.0, -370.0, -300.0, -230.0, -165.0, 300.0_f32]
            .map(|y| picture.get((32.5 + y * 0.065) as u32, 32).unwrap()[0])
    };
    let sunlit = 3.0 / 2_f32.sqrt();
    assert_near(row("", ""), [sunlit, 0.0, 0.0, 0.0, sunlit, sunlit], 0.02);
    assert_near(row("", "shadow = false"), [sunlit; 6], 0.02);
    assert_near(row("shadows = false", ""), [sunlit; 6], 0.02);
}

#[test]
fn shadow_edges_stay_put_when_the_camera_moves() {
    // By exactly one pixel, which is no whole number of the shadow map's texels.
    let post = "[[object]]\nmesh = 'cylinder'\nposition = [0, 900, 500]\nscale = [3, 3, 2]";
    let scene = floor("direction = [0.1, 2, 1]\nsky = 0", "", post).replace("fov", "velocity = [937.5, 0, 0]\nfov");
    let mut lab = Lab::new(&[("scene.toml", &scene), ("M_Surface.dss", SURFACE)]);
    let (before, after) = (lit_by(&mut lab), lit_by(lab.step()));
    assert!(before.values.iter().filter(|texel| (0.2..1.1).contains(&texel[0])).count() > 30, "there is a soft edge");
    for (before, after) in before.values.iter().zip(&after.values[64..]) {
        assert_near(*after, *before, 0.02);
    }
}

#[test]
fn a_stretched_and_mirrored_slope_is_lit_by_its_true_normal() {
    // The ramp rises 400 cm over 300, so its normal is (-0.8, 0, 0.6), or mirrored (0.8, 0, 0.6).
    for (scale, cosine) in [("3, 3, 4", 0.0), ("-3, 3, 4", 0.96)] {
        let ramp =
            format!("[[object]]\nmesh = 'wedge'\nposition = [0, 0, 200]\nscale = [{scale}]\nmaterial = 'M_Surface'");
        let scene = floor("direction = [3, 0, 4]", "", &(ramp + "\nparameters.Occlusion = 0"));
        assert_near(middle(&lit(&scene)), [3.0 * cosine; 3], 0.01);
    }
}

#[test]
fn a_sun_that_has_set_lights_nothing() {
    let wall = |direction: &str| {
        let sun = format!("[view]\neffects = []\n[sun]\ndirection = [{direction}]\nsky = 0\n");
        middle(&lit(&(sun + &slab("Wall", [0.0, 0.0, 900.0], "material = 'M_Surface'; parameters.Occlusion = 0"))))
    };
    assert_near(wall("-1, 0, 0"), [3.0; 3], 0.01);
    assert_eq!(wall("-1, 0, -0.02"), [0.0; 3]);
}

#[test]
fn the_courtyards_plants_and_glass_glow_only_in_sunlight() {
    for material in ["M_CourtyardPlant", "M_CourtyardGlass"] {
        let brightest = |sun: &str| {
            let bush = object("Bush", "foliage", &format!("scale = 6; material = '{material}'"));
            let scene = format!("[view]\neffects = []\n[sun]\nsky = 0\nshadows = false\n{sun}\n{bush}");
            let mut lab = Lab::new(&[("scene.toml", &scene)]);
            let layers = [lab.texels_after("SceneColor", StepId::Stage(Stage::BasePass)), lab.texels("Translucency")];
            layers.iter().flat_map(|layer| &layer.values).map(|texel| texel[1]).fold(0.0, f32::max)
        };
        assert!(brightest("direction = [1, 0, 0.1]") > 0.05, "{material}");
        assert_eq!(brightest("direction = [1, 0, -0.1]"), 0.0, "{material}");
        assert_eq!(brightest("direction = [1, 0, 0.1]\ncolor = [0, 0, 0]"), 0.0, "{material}");
    }
}

#[test]
fn haze_hides_its_share_at_100_m() {
    let scene = floor("direction = [0, 0, 1]\nsky = 0\nhaze = 0.4", "", "").replace("0, 1000]", "0, 10000]");
    assert_near(middle(&lit(&scene)), [3.0 * 0.6; 3], 0.01);
}

#[test]
fn a_models_material_reaches_the_g_buffer() {
    // A triangle at glTF's X = 0, so at ours too, that faces -X. The map's one texel leans its normal up the image.
    let numbers = [0., 9., -9., 0., -27., -9., 0., 9., 27., 0., 0., 0., 1., 1., 0_f32];
    let text = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
            {"bufferView": 0, "byteOffset": 36, "type": "VEC2", "componentType": 5126, "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "A.bin", "byteLength": 60}],
        "images": [{"uri": "A.png"}], "textures": [{"source": 0}],
        "materials": [{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1],
            "baseColorTexture": {"index": 0}, "metallicFactor": 0.5, "metallicRoughnessTexture": {"index": 0}}}]}"#;
    let image = passlab_model::assets::Image::new([1, 1], vec![128, 204, 230, 255]);
    let read = |path: &str| {
        if path == "A.bin" {
            Some(bytemuck::cast_slice(&numbers).to_vec())
        } else {
            passlab_media::encode_png(&image).ok()
        }
    };
    let model = Arc::new(passlab_media::decode_model("A.gltf", text.as_bytes(), &read).unwrap());

    let mut lab = Lab::new(&[("scene.toml", "[[object]]\nmesh = 'A.gltf'"), ("A.gltf", text)]);
    lab.renderer.set_assets(Assets { models: [("A.gltf".to_owned(), model)].into(), ..Assets::default() });
    assert_near(middle(&lab.texels("GBufferA")), [0.1, 0.5, 0.8], 0.01);
    assert_near(middle(&lab.texels("GBufferB")), [0.45, 0.5, 0.8], 0.01);
    assert_near(middle(&lab.texels("GBufferC")), [0.216, 0.302, 0.791], 0.01);
}
