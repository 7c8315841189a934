//! Point and spot lights. The expected values come from the formulas in the manual.

use std::sync::Arc;

use glam::{Vec3, vec3};
use passlab_model::assets::{Assets, Texels};
use passlab_model::shader::{ShadingSource, Source};
use passlab_renderer::plan::{Stage, StepId};

use crate::harness::{Lab, assert_near, object};
use crate::lighting::{SURFACE, floor, lit, lit_by, middle};

const DARK: &str = "color = [0, 0, 0]\nsky = 0";

fn light(keys: &str) -> String {
    format!("[[light]]\n{}\n", keys.replace(';', "\n"))
}

fn lab(scene: &str) -> Lab {
    Lab::new(&[("scene.toml", scene), ("M_Surface.dss", SURFACE)]).sized([65, 65])
}

/// Each texel's red, with the point of the floor that it shows.
fn on_floor(picture: &Texels) -> impl Iterator<Item = (Vec3, f32)> {
    let cm = |pixel: usize| (pixel as f32 - 32.0) * 1000.0 / 65.0;
    picture.values.iter().enumerate().map(move |(at, texel)| (vec3(-cm(at / 65), cm(at % 65), 0.0), texel[0]))
}

/// What a white floor reflects of a point light whose colour is 1.
fn falloff(light: Vec3, radius: f32, point: Vec3) -> f32 {
    let distance = light.distance(point);
    (100.0 / distance).powi(2) * (light.z / distance) * (1.0 - (distance / radius).powi(4)).max(0.0).powi(2)
}

#[track_caller]
fn assert_floor(picture: &Texels, expected: impl Fn(Vec3) -> f32) {
    for (point, red) in on_floor(picture) {
        let expected = expected(point);
        assert!((red - expected).abs() <= 0.002 + 0.01 * expected, "{red} is not {expected} at {point}");
    }
}

#[test]
fn a_point_light_falls_off_by_the_inverse_square_and_ends_at_its_radius() {
    let picture = lit(&floor(DARK, "", &light("position = [100, -150, 200]; color = [8, 4, 0]; radius = 500")));
    assert_floor(&picture, |point| 8.0 * falloff(vec3(100.0, -150.0, 200.0), 500.0, point));
    let above = lit(&floor(DARK, "Color = [0.5, 0.5, 0.5]", &light("position = [0, 0, 200]; color = [4, 2, 0]")));
    assert_near(middle(&above), [0.5, 0.25, 0.0], 0.005);
}

#[test]
fn a_spot_is_full_inside_its_cone_and_dark_outside() {
    let (place, axis) = (vec3(0.0, -200.0, 400.0), vec3(0.0, 1.0, -2.0).normalize());
    let spot =
        light("kind = 'spot'; position = [0, -200, 400]; direction = [0, 1, -2]; cone = [15, 30]; color = [9, 9, 9]");
    let [inner, outer] = [15_f32, 30.0].map(|angle| angle.to_radians().cos());
    assert_floor(&lit(&floor(DARK, "", &spot)), |point| {
        let cone = (((point - place).normalize().dot(axis) - outer) / (inner - outer)).clamp(0.0, 1.0);
        9.0 * cone * cone * falloff(place, 2000.0, point)
    });
}

#[test]
fn a_lights_highlight_has_the_height_of_ggx() {
    // Head on, D V is 1 / (4 pi alpha^2), where alpha is the roughness squared.
    let scene = floor(DARK, "Metallic = 1, Roughness = 0.6", &light("position = [0, 0, 200]"));
    assert_near(middle(&lit(&scene)), [1.0 / (4.0 * 0.6_f32.powi(4)); 3], 0.02);
}

#[test]
fn all_128_lights_add_up_whatever_the_loop_budget() {
    let place = |index: u32| vec3((index % 12 * 80) as f32 - 440.0, (index / 12 * 90) as f32 - 450.0, 60.0);
    let size = |index: u32| (100 + index * 37 % 200) as f32;
    let lights =
        (0..128).map(|at| light(&format!("position = {}; radius = {}; color = [1, 0, 0]", place(at), size(at))));
    let scene = floor(DARK, "", &lights.collect::<String>()).replace("[view]", "[view]\nloop_budget = 1");
    assert_floor(&lit(&scene), |point| (0..128).map(|at| falloff(place(at), size(at), point)).sum());
}

#[test]
fn lights_move_turn_and_go_as_objects_do() {
    let mover = "position = [0, 0, 150]; velocity = [100, 0, 0]; orbit = { radius = 200, period = 8 }; alive = [0, 3]";
    let mut moving = lab(&floor(DARK, "", &light(mover)));
    moving.step().view.seek(2.0);
    assert_floor(&lit_by(&mut moving), |point| 4.0 * falloff(vec3(200.0, 200.0, 150.0), 2000.0, point));
    moving.view.seek(3.0);
    assert_floor(&lit_by(&mut moving), |_| 0.0);

    // A quarter turn of yaw takes +X to +Y.
    let spot = |keys: &str| lab(&floor(DARK, "", &light(&format!("kind = 'spot'; position = [0, 0, 200]; {keys}"))));
    let mut turning = spot("direction = [1, 0, -1]; spin = [0, 0, 45]");
    turning.view.seek(2.0);
    let still = lit_by(&mut spot("direction = [0, 1, -1]"));
    assert!(still.get(45, 32).unwrap()[0] > 0.3);
    lit_by(&mut turning).values.into_iter().zip(still.values).for_each(|(a, b)| assert_near(a, b, 0.002));
}

#[test]
fn shadows_fall_where_each_light_puts_them_with_no_acne() {
    // Each plate is halfway up to the light, so its shadow is twice as large and as far out. There is one in every face
    // of a point light's cube that meets the floor.
    let centres = [[0.0, 0.0], [180.0, 0.0], [-180.0, 60.0], [60.0, 180.0], [0.0, -180.0_f32]];
    let plate = |(index, [x, y]): (usize, [f32; 2])| {
        object(&format!("Plate {index}"), "plane", &format!("position = [{x}, {y}, 125]; scale = 0.7"))
    };
    let plates: String = centres.into_iter().enumerate().map(plate).collect();
    // The first light is far away, and only moves the second one's views to other tiles.
    let other = light("kind = 'spot'; position = [0, 9000, 100]; shadows = true");
    for (keys, others, reach) in
        [("", "", 999.0), ("", &*other, 999.0), ("kind = 'spot'; cone = [59, 60]", &*other, 400.0)]
    {
        let lamp = light(&format!("position = [0, 0, 250]; shadows = true; {keys}"));
        let picture = lit(&floor(DARK, "", &format!("{plates}{others}{lamp}")));
        let mut shaded = 0;
        for (point, red) in on_floor(&picture).filter(|(point, _)| point.length() < reach) {
            let outside = |scale: f32| {
                let from = |&[x, y]: &[f32; 2]| (point - vec3(x, y, 0.0) * scale).abs().max_element() - 35.0 * scale;
                centres.iter().map(from).fold(f32::MAX, f32::min)
            };
            let (from_shadow, is_behind_plate) = (outside(2.0), outside(1000.0 / 875.0) < 2.0);
            if !is_behind_plate && from_shadow.abs() > 22.0 {
                let expected =
                    if from_shadow < 0.0 { 0.0 } else { 4.0 * falloff(vec3(0.0, 0.0, 250.0), 2000.0, point) };
                assert!((red - expected).abs() < 0.003, "{red} is not {expected} at {point}, with `{keys}`");
                shaded += usize::from(from_shadow < 0.0);
            }
        }
        assert!(shaded > 80, "{shaded}");
    }
}

#[test]
fn a_translucent_surface_is_lit_as_an_opaque_one_is() {
    let others = object("Post", "cube", "position = [0, 700, 250]; scale = [2, 1, 5]")
        + &light("position = [100, 900, 400]; color = [40, 20, 0]; shadows = true")
        + &light("kind = 'spot'; position = [-200, -200, 300]; color = [0, 5, 9]");
    // These numbers survive the G-buffer's eight bits.
    let scene =
        floor("direction = [0, 2, 1]", "Color = [1, 1, 0], Roughness = 0.6, Specular = 1, Metallic = 0.2", &others);
    let translucent = format!("#pragma material(BlendMode = Translucent)\n{SURFACE}");
    let blended =
        Lab::new(&[("scene.toml", &scene), ("M_Surface.dss", &translucent)]).sized([65, 65]).texels("Translucency");
    let opaque = lit(&scene);
    let reds = || opaque.values.iter().map(|texel| texel[0]);
    assert!(reds().any(|red| red < 0.4) && reds().any(|red| red > 1.5), "there is light and shadow");
    for (blended, opaque) in blended.values.iter().zip(&opaque.values) {
        assert_near([blended[0], blended[1], blended[2]], [opaque[0], opaque[1], opaque[2]], 0.01);
    }
}

#[test]
fn what_a_scene_does_not_use_is_neither_drawn_nor_in_its_shader() {
    let uses = |sun: &str, lights: &str| {
        let mut lab = lab(&floor(sun, "", lights));
        let (plan, project) = (lab.plan(), lab.renderer.project());
        let resources = &project.shaders[&project.lighting.unwrap()].resources;
        let binds = |source| resources.iter().any(|resource| resource.source == Source::Shading(source));
        let runs = |stage| plan.step(&StepId::Stage(stage)).unwrap().skipped.is_none();
        [runs(Stage::Shadows), binds(ShadingSource::Lights), runs(Stage::LightShadows), binds(ShadingSource::Panorama)]
    };
    assert_eq!(uses("", ""), [true, false, false, false]);
    assert_eq!(uses(DARK, &light("")), [false, true, false, false]);
    assert_eq!(uses("panorama = 'A.hdr'", &light("shadows = true")), [true; 4]);
}

/// Asking for a texture's size costs about as much as a load, and the stage runs for every pixel.
#[test]
fn the_lighting_stage_reads_its_textures_with_no_checks() {
    let lab = lab(&floor("", "", &light("shadows = true")));
    let project = lab.renderer.project();
    let wgsl = &project.shaders[&project.lighting.unwrap()].wgsl;
    assert!(wgsl.contains("textureGather") && !wgsl.contains("textureDimensions"), "{wgsl}");
}

#[test]
fn a_models_light_shines_from_its_node() {
    // The spot is 2 m up and 1 m along X, and a quarter turn about X points it down.
    let text = r#"{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 31.41593, "range": 6,
            "spot": {"innerConeAngle": 1.5, "outerConeAngle": 1.55}}]}},
        "nodes": [{"mesh": 0}, {"translation": [1, 2, 0], "rotation": [-0.7071068, 0, 0, 0.7071068],
            "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "A.bin", "byteLength": 36}]}"#;
    let under_the_floor = [0., -1., 0., 1., -1., 0., 0., -1., 1_f32];
    let read = |_: &str| Some(bytemuck::cast_slice(&under_the_floor).to_vec());
    let model = Arc::new(passlab_media::decode_model("A.gltf", text.as_bytes(), &read).unwrap());

    let mut lab = lab(&floor(DARK, "", &object("Lamp", "A.gltf", "rotation = [0, 0, 90]; light_scale = 0.5")));
    lab.renderer.set_assets(Assets { models: [("A.gltf".to_owned(), model)].into(), ..Assets::default() });
    assert_floor(&lit_by(&mut lab), |point| 5.0 * falloff(vec3(0.0, 100.0, 200.0), 600.0, point));
    assert_eq!(lab.plan().warnings, [""; 0]);
    lab.edit("scene.toml", "light_scale = 0.5", "light_scale = 200");
    assert!(lab.plan().warnings[0].contains("a light of 2000 at 100 cm"));
}
