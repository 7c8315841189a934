//! The velocity pass, against projections worked out here, to a hundredth of a pixel.

use glam::{DMat3, DVec2, DVec3, Mat4, Quat, Vec3, Vec4, dvec2, dvec3};
use passlab_model::assets::{Assets, Model, Texels};
use serde_json::json;

use crate::harness::{Lab, PLAIN, assert_near, material, object, slab};
use crate::models::Gltf;

const FRAME: f64 = 1.0 / 60.0;

/// In pixels of a 64x64 view with y down, or `None` where nothing was written.
fn motion(lab: &mut Lab, x: u32, y: u32) -> Option<[f32; 2]> {
    let [r, g, ..] = lab.at("Velocity", x, y);
    let decode = |stored: f32| {
        let root = (f64::from(stored) - 32767.0 / 65535.0) / 0.2495;
        (root * root.abs() / 2.0 * 32.0) as f32
    };
    (r != 0.0).then(|| [decode(r), -decode(g)])
}

#[track_caller]
fn assert_motion(lab: &mut Lab, [x, y]: [u32; 2], expected: [f32; 2]) {
    assert_near(motion(lab, x, y).expect("an object covers the pixel"), expected, 0.01);
}

/// Where a camera at `eye` that looks along +X with a 90 degree view sees a point.
fn project(point: DVec3, eye: DVec3) -> DVec2 {
    let offset = point - eye;
    32.0 + 32.0 * dvec2(offset.y, -offset.z) / offset.x
}

/// The point of the plane X = `depth` that a pixel's centre shows.
fn unproject([x, y]: [u32; 2], depth: f64, eye: DVec3) -> DVec3 {
    eye + dvec3(1.0, (f64::from(x) + 0.5 - 32.0) / 32.0, (32.0 - f64::from(y) - 0.5) / 32.0) * (depth - eye.x)
}

/// With dense vectors, so that "no motion" is a value that was written.
fn lab(scene: &str, materials: &[(&str, &str)]) -> Lab {
    let view = PLAIN.replace("[view]", "[view]\nvelocity = \"all\"");
    Lab::new(&[&[("scene.toml", format!("{view}{scene}").as_str())], materials].concat())
}

fn movers_only(scene: &str, materials: &[(&str, &str)]) -> Lab {
    Lab::new(&[&[("scene.toml", format!("{PLAIN}{scene}").as_str())], materials].concat())
}

fn sliding() -> Lab {
    lab(&slab("A", [0.0, 0.0, 400.0], "velocity = [0, 1875, 937.5]"), &[])
}

#[test]
fn the_object_moves_the_camera_moves_or_both() {
    let (still, object, camera) = (DVec3::ZERO, dvec3(-600.0, 1200.0, 300.0), dvec3(900.0, -450.0, 720.0));
    for (object, camera) in [(object, still), (still, camera), (object, camera), (camera, camera), (still, still)] {
        let scene =
            format!("[camera]\nvelocity = {camera}\n{}", slab("A", [0.0, 0.0, 600.0], &format!("velocity = {object}")));
        let mut lab = lab(&scene, &[]);
        lab.step().step();
        let eye = |frame: f64| dvec3(-500.0, 0.0, 0.0) + camera * frame * FRAME;
        for pixel in [[32, 32], [24, 40], [43, 22]] {
            let point = unproject(pixel, object.x * 2.0 * FRAME, eye(2.0));
            let expected = project(point, eye(2.0)) - project(point - object * FRAME, eye(1.0));
            assert_motion(&mut lab, pixel, expected.as_vec2().into());
        }
        assert_eq!(motion(&mut lab, 0, 63), None, "the sky");
    }
}

#[test]
fn by_default_what_stands_still_writes_nothing_and_hides_what_moves() {
    let scene = "[camera]\nvelocity = [0, 937.5, 0]\n".to_owned()
        + &slab("Mover", [500.0, 0.0, 1500.0], "velocity = [0, 2812.5, 0]")
        + &slab("Still", [0.0, 0.0, 200.0], "");
    let mut lab = movers_only(&scene, &[]);
    assert_eq!(motion(&mut lab, 45, 32), None, "nothing has moved in the first frame");
    assert_motion(lab.step(), [45, 32], [1.0, 0.0]);
    assert_eq!(lab.at("Velocity", 31, 32), [0.0, 0.0, 0.0, 1.0]);

    lab.view.advance(FRAME);
    lab.edit("scene.toml", "[50, 0, 0]", "[50, 46.875, 0]");
    assert_motion(&mut lab, [33, 32], [2.0, 0.0]);
    assert_eq!(motion(lab.step(), 33, 32), None, "it has come to rest");
}

#[test]
fn by_default_bones_and_animated_offsets_count_as_motion() {
    let offset = |name, offset| material(name, "", "", &format!("m.WorldPositionOffset = float3(0, {offset}, 0);"));
    let scene = slab("Sways", [0.0, -300.0, 100.0], "material = \"M_Sway\"")
        + &slab("Shifted", [0.0, -150.0, 100.0], "material = \"M_Shift\"")
        + &object("Walks", "figure", "position = [0, 0, -250]; scale = 2")
        + &object("Rests", "figure", "position = [0, 200, -250]; scale = 2; animation = false");
    let materials = [("M_Sway.dss", &*offset("M_Sway", "937.5 * UE.Time()")), ("M_Shift.dss", &offset("M_Shift", "5"))];
    let mut lab = movers_only(&scene, &materials);
    assert_motion(lab.step(), [13, 32], [1.0, 0.0]);
    assert_eq!([22, 32, 44].map(|x| lab.at("SceneDepth", x, 32)[0] > 0.0), [true; 3]);
    assert_eq!([22, 32, 44].map(|x| motion(&mut lab, x, 32).is_some()), [false, true, false]);
}

#[test]
fn the_encoding_is_a_square_root_around_one_half() {
    // 31.25 cm a frame is 2 pixels, or 1/16 of a screen-position unit.
    let [r, g, b, a] = sliding().step().at("Velocity", 32, 32);
    let encode = |motion: f32| (2.0 * motion).sqrt() * 0.2495 + 32767.0 / 65535.0;
    assert_near([r, g, b, a], [encode(1.0 / 16.0), encode(1.0 / 32.0), 0.0, 1.0], 1e-5);
}

#[test]
fn a_turning_face_is_divided_per_pixel() {
    let mut lab = lab(&object("A", "cube", "scale = [0.0001, 6, 6]; spin = [0, 0, 1200]"), &[]);
    lab.step();
    let (eye, yaw) = (dvec3(-500.0, 0.0, 0.0), 20f64.to_radians());
    for pixel in [[20, 25], [45, 38]] {
        let ray = unproject(pixel, 0.0, eye) - eye;
        let normal = dvec3(yaw.cos(), yaw.sin(), 0.0);
        let point = eye + ray * (-eye.dot(normal) / ray.dot(normal));
        let before = dvec3(0.0, point.dot(dvec3(-yaw.sin(), yaw.cos(), 0.0)), point.z);
        assert_motion(&mut lab, pixel, (project(point, eye) - project(before, eye)).as_vec2().into());
    }
}

#[test]
fn jitter_is_left_out() {
    let mut lab = sliding();
    lab.edit("scene.toml", "[view]", "[view]\njitter = true");
    for _frame in 0..3 {
        assert_motion(lab.step(), [34, 30], [2.0, -1.0]);
    }
}

#[test]
fn a_first_frame_a_cut_a_seek_a_reset_and_a_resize_report_no_motion() {
    let mut lab = sliding();
    lab.edit("scene.toml", "[sun]", "[camera]\nvelocity = [0, 937.5, 0]\n[sun]");
    let breaks: [fn(&mut Lab); 6] = [
        |_| {},
        |lab| lab.view.cut(),
        |lab| lab.view.seek(0.02),
        |lab| lab.view.reset(),
        |lab| lab.view.resize([64, 66]),
        |lab| {
            lab.draw();
            lab.view.cut();
            lab.view.advance(FRAME);
        },
    ];
    for interrupt in breaks {
        interrupt(&mut lab);
        assert_motion(&mut lab, [34, 30], [0.0, 0.0]);
        assert_eq!(lab.draw().view.camera_cut, 1.0);
        assert_near([motion(lab.step(), 34, 30).unwrap()[0]], [1.0], 0.01);
        assert_eq!(lab.draw().view.camera_cut, 0.0);
    }
}

#[test]
fn pausing_holds_the_vectors_and_a_step_is_one_frame() {
    let mut lab = sliding();
    lab.step();
    for _redraw in 0..3 {
        assert_motion(&mut lab, [32, 32], [2.0, -1.0]);
    }
    lab.edit("scene.toml", "[[object]]", &format!("{}[[object]]", slab("New", [0.0, -400.0, 100.0], "")));
    assert_motion(&mut lab, [32, 32], [2.0, -1.0]);
    assert_motion(&mut lab, [6, 32], [0.0, 0.0]);
    lab.view.advance(FRAME / 2.0);
    assert_motion(&mut lab, [32, 32], [1.0, -0.5]);
}

#[test]
fn looking_around_a_paused_frame_is_not_motion() {
    let mut lab = sliding();
    lab.step().draw();
    let mut camera = lab.renderer.project().scene.camera;
    (camera.position.y, camera.target.y) = (100.0, 100.0);
    lab.view.set_camera(Some(camera));
    assert_motion(&mut lab, [28, 32], [2.0, -1.0]);
}

#[test]
fn a_spawn_and_a_recycled_slot_report_no_motion() {
    let early = slab("Early", [0.0, -300.0, 200.0], "alive = [0, 0.025]; velocity = [0, 1875, 0]");
    let heir = slab("Heir", [0.0, 0.0, 200.0], "alive = [0.025, 9]; velocity = [0, 937.5, 0]");
    let extra = slab("Extra", [0.0, 300.0, 200.0], "alive = [0.025, 9]; velocity = [0, 0, 937.5]");
    let mut lab = lab(&format!("{early}{heir}{extra}"), &[]);
    assert_motion(lab.step(), [14, 32], [2.0, 0.0]);
    lab.step();
    assert_motion(&mut lab, [34, 32], [0.0, 0.0]);
    assert_motion(&mut lab, [51, 30], [0.0, 0.0]);
    assert_eq!(lab.view.motion_vectors().previous().len(), 2, "three objects have used two slots");
    assert_motion(lab.step(), [34, 32], [1.0, 0.0]);
    assert_motion(&mut lab, [51, 30], [0.0, -1.0]);
}

#[test]
fn neighbours_that_merge_elsewhere_keep_their_own_motion() {
    // More draws than one page of ranges holds.
    let far = (0..300).map(|n| slab(&format!("Far{n}"), [0.0, 9000.0, 100.0], "velocity = [0, 0, 5000]"));
    let left = slab("Left", [0.0, -250.0, 200.0], "velocity = [0, 937.5, 0]");
    let right = slab("Right", [0.0, 250.0, 200.0], "velocity = [0, -2812.5, 0]");
    let mut lab = lab(&format!("{left}{}{right}", far.collect::<String>()), &[]);
    assert_motion(lab.step(), [17, 32], [1.0, 0.0]);
    assert_motion(&mut lab, [45, 32], [-3.0, 0.0]);
}

#[test]
fn instances_move_with_their_object() {
    let keys = "position = [50, -300, 0]; velocity = [0, 0, 937.5]; \
                instances = { pattern = \"grid\", count = [1, 3, 1], step = [0, 300, 0] }";
    let mut lab = lab(&object("Row", "cube", keys), &[]);
    lab.step();
    for x in [12, 32, 51] {
        assert_motion(&mut lab, [x, 31], [0.0, -1.0]);
    }
}

#[test]
fn a_vertex_offset_is_evaluated_at_last_frames_time() {
    let sway = material("M_Sway", "", "", "m.WorldPositionOffset = float3(0, 56250 * UE.Time() * UE.Time(), 0);");
    let mut lab = lab(&slab("A", [0.0, 0.0, 400.0], "material = \"M_Sway\""), &[("M_Sway.dss", &sway)]);
    // The offset is 15.625 cm, one pixel, times the square of the frame's number.
    for expected in [0.0, 1.0, 3.0] {
        assert_motion(&mut lab, [34, 32], [expected, 0.0]);
        lab.step();
    }
    lab.view.cut();
    assert_motion(&mut lab, [34, 32], [0.0, 0.0]);
}

#[test]
fn holes_and_translucent_surfaces_show_the_motion_behind_them() {
    let holes = material("M_Holes", "BlendMode = Masked", "", "m.OpacityMask = UE.WorldPosition().Z > 0 ? 1.0 : 0.0;");
    let glass = material("M_Glass", "BlendMode = Translucent", "", "m.Opacity = 0.5;");
    let scene = slab("Back", [500.0, 0.0, 1500.0], "velocity = [0, 1875, 0]")
        + &slab("Front", [0.0, 0.0, 400.0], "velocity = [0, -2812.5, 0]; material = \"M_Holes\"")
        + &slab("Glass", [-300.0, 0.0, 400.0], "velocity = [0, 0, 1000]; material = \"M_Glass\"");
    let mut lab = lab(&scene, &[("M_Holes.dss", &holes), ("M_Glass.dss", &glass)]);
    assert_motion(lab.step(), [30, 26], [-3.0, 0.0]);
    assert_motion(&mut lab, [30, 38], [1.0, 0.0]);
}

/// Paints each surface point with its place in the mesh, and fetches last frame's paint along the motion vector.
const WARP: &str = "buffer Paint : RGBA32F(History = true); buffer Warped : RGBA32F;
    pass Draw : mesh { Filter = Layer(Subject); Mode = Own; write Output0 = Paint; }
    pass Warp : fullscreen { read Old = Paint.Previous; read Velocity; read SceneDepth; write Warped; hlsl {
        float2 Screen = ViewportUVToScreenPos(UV);
        float4 Before = mul(float4(Screen, DreamPassLoad(SceneDepth, Pixel).r, 1), View.ClipToPrevClip);
        float4 Stored = DreamPassLoad(Velocity, Pixel);
        float2 Motion = Stored.x > 0 ? DecodeVelocityFromTexture(Stored).xy : Screen - Before.xy / Before.w;
        Warped = DreamPassSample(Old, UV - Motion * float2(0.5, -0.5));
    } }";

/// Of the points that the last frame showed too, the share whose vector leads to within 5 mm of themselves.
fn share_that_warps(mesh: &str, keys: &str, offset: &str, assets: &Assets, camera_only: bool) -> f32 {
    let body =
        format!("m.WorldPositionOffset = {offset}; UE.DreamPassOutput(Output0 = float4(UE.PreSkinnedPosition(), 1));");
    let scene = format!(
        "{PLAIN}[camera]\nposition = [-220, 0, 90]\ntarget = [0, 0, 90]\nfov = 60\nvelocity = [20, 30, 10]\n{}",
        object("Subject", mesh, &format!("layers = [\"Subject\"]; material = \"M_Paint\"; {keys}"))
    );
    let paint = material("M_Paint", "", "", &body);
    let mut lab = Lab::new(&[("CP.dsp", WARP), ("scene.toml", &scene), ("M_Paint.dss", &paint)]).sized([160, 160]);
    lab.renderer.set_assets(assets.clone());
    lab.settings.camera_only_vectors = camera_only;
    let before = lab.texels("Paint");
    lab.view.advance(0.08);
    let (now, warped) = (lab.texels("Paint").values, lab.texels("Warped").values);
    let was_visible = well_inside_a_surface(&before);
    let pairs: Vec<_> = (now.into_iter().map(Vec4::from).zip(warped.into_iter().map(Vec4::from)))
        .step_by(2)
        .filter(|(now, _)| now.w == 1.0 && was_visible.iter().any(|old| old.distance_squared(*now) < 0.5))
        .collect();
    assert!(pairs.len() > 150, "only {} pixels to compare", pairs.len());
    pairs.iter().filter(|(now, warped)| now.distance(*warped) < 0.5).count() as f32 / pairs.len() as f32
}

/// The paint of the pixels whose eight neighbours are all nearby points of the same surface.
fn well_inside_a_surface(paint: &Texels) -> Vec<Vec4> {
    let at = |x: u32, y: u32| Vec4::from(paint.get(x, y).unwrap());
    let pixels = (1..paint.size[1] - 1).flat_map(|y| (1..paint.size[0] - 1).map(move |x| (x, y)));
    let inside = pixels.filter(|&(x, y)| {
        (0..9).map(|n| at(x + n % 3 - 1, y + n / 3 - 1)).all(|near| near.w == 1.0 && near.distance(at(x, y)) < 4.0)
    });
    inside.map(|(x, y)| at(x, y)).collect()
}

#[test]
fn warping_the_last_frame_gives_this_one_and_camera_only_vectors_do_not() {
    let (none, no_assets) = ("float3(0, 0, 0)", Assets::default());
    let sway = "float3(0, sin(UE.Time() * 3) * UE.WorldPosition().Z * 0.3, 0)";
    let cases = [
        ("rigid", "sphere", "position = [0, 0, 90]; velocity = [0, 100, 0]; spin = [40, 0, 90]", none),
        ("skinned", "figure", "rotation = [0, 0, 90]", none),
        ("swaying", "cylinder", "position = [0, 0, 100]", sway),
    ];
    for (kind, mesh, keys, offset) in cases {
        let [exact, camera_only] =
            [false, true].map(|camera_only| share_that_warps(mesh, keys, offset, &no_assets, camera_only));
        assert!(
            exact > 0.99 && camera_only < 0.5,
            "{kind}: {exact} with true vectors, {camera_only} with the camera's"
        );
    }
    assert!(
        share_that_warps("sphere", "position = [0, 0, 90]", none, &no_assets, true) > 0.99,
        "a still object needs no more"
    );
}

#[test]
fn morph_targets_warp_by_last_frames_weights_with_or_without_a_skin() {
    for is_skinned in [false, true] {
        let mut file = Gltf::square();
        file.primitive()["targets"] = json!([
            {"POSITION": file.per_corner("VEC3", |x, y| [0.5 + y * 0.2, 0.0, x * 0.3])},
            {"POSITION": file.per_corner("VEC3", |x, _| [0.0, 0.4 + x * 0.1, 0.0])},
        ]);
        let input = file.accessor("SCALAR", &[[0.0], [0.2]]);
        let output = file.accessor("SCALAR", &[[0.2], [1.0], [1.0], [0.0]]);
        file.json["animations"] = json!([{
            "samplers": [{"input": input, "output": output}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
        }]);
        if is_skinned {
            file.skin();
            file.json["nodes"][1]["rotation"] = json!(Quat::from_rotation_z(0.5).to_array());
        }
        let (keys, assets) = ("position = [0, 0, 80]; rotation = [0, 0, 90]; scale = 0.6", file.assets());
        let [exact, camera_only] =
            [false, true].map(|camera_only| share_that_warps("A.gltf", keys, "float3(0, 0, 0)", &assets, camera_only));
        assert!(exact > 0.99 && camera_only < 0.5, "{exact} with true vectors, {camera_only} with the camera's");
    }
}

/// A triangle at X = 0 that faces the camera. A still joint has half of each vertex. The other, 1 m up, turns about
/// glTF's X by 15 degrees a frame. A skin ignores the translation of its mesh's node.
fn imported_skin() -> Model {
    let text = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "A.bin", "byteLength": 264}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [1, 2, 3]}, {"translation": [0, 1, 0]}, {"children": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 5}}]}],
        "skins": [{"joints": [2, 1], "inverseBindMatrices": 2}],
        "animations": [{"samplers": [{"input": 3, "output": 4}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 264}], "accessors": [
            {"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
            {"bufferView": 0, "byteOffset": 36, "type": "VEC4", "componentType": 5126, "count": 3},
            {"bufferView": 0, "byteOffset": 84, "type": "MAT4", "componentType": 5126, "count": 2},
            {"bufferView": 0, "byteOffset": 212, "type": "SCALAR", "componentType": 5126, "count": 2},
            {"bufferView": 0, "byteOffset": 220, "type": "VEC4", "componentType": 5126, "count": 2},
            {"bufferView": 0, "byteOffset": 252, "type": "VEC4", "componentType": 5121, "count": 3}]}"#;
    let numbers = [
        &[0.0, 9.0, -9.0, 0.0, -27.0, -9.0, 0.0, 9.0, 27.0][..],
        &[0.5, 0.5, 0.0, 0.0].repeat(3),
        &Mat4::IDENTITY.to_cols_array(),
        &Mat4::from_translation(Vec3::NEG_Y).to_cols_array(),
        &[0.0, 0.1],
        &Quat::IDENTITY.to_array(),
        &Quat::from_rotation_x(90f32.to_radians()).to_array(),
    ];
    let bytes = [bytemuck::cast_slice::<f32, u8>(&numbers.concat()), &[0, 1, 0, 0].repeat(3)].concat();
    passlab_media::decode_model("A.gltf", text.as_bytes(), &|_| Some(bytes.clone())).unwrap()
}

#[test]
fn an_imported_skin_moves_by_last_frames_palette_and_world_matrix() {
    let mut lab = lab(&object("A", "A.gltf", "velocity = [0, 600, 0]"), &[]);
    let models = [("A.gltf".to_owned(), imported_skin().into())].into();
    lab.renderer.set_assets(Assets { models, ..Assets::default() });
    assert_motion(&mut lab, [32, 32], [0.0, 0.0]);
    lab.step().step();

    // The turn takes glTF's Y toward its Z, which is our Z toward our Y.
    let skinning = |frame: f64| (DMat3::IDENTITY + DMat3::from_rotation_x((-15.0 * frame).to_radians())) * 0.5;
    let joint = |frame: f64| dvec3(0.0, 600.0 * FRAME * frame, 100.0);
    let eye = dvec3(-500.0, 0.0, 0.0);
    for pixel in [[32, 32], [12, 50], [55, 9]] {
        let point = unproject(pixel, 0.0, eye);
        let before = joint(1.0) + skinning(1.0) * skinning(2.0).inverse() * (point - joint(2.0));
        assert_motion(&mut lab, pixel, (project(point, eye) - project(before, eye)).as_vec2().into());
    }
}
