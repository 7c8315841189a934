use base64::Engine;
use glam::{Vec3, vec3, vec4};
use passlab_media::{decode_model, encode_png};
use passlab_model::assets::{Image, Model, Property, Wrap};
use passlab_model::pipeline::Value;
use serde_json::json;

use crate::fixture::Fixture;

fn corners(model: &Model) -> Vec<[Vec3; 3]> {
    let mesh = &model.meshes[0];
    mesh.triangles().map(|corners| corners.map(|index| mesh.vertices[index].position)).collect()
}

#[test]
fn metres_with_y_up_become_centimetres_with_z_up() {
    let model = Fixture::triangle().decode().unwrap();
    assert_eq!(corners(&model), [[vec3(0.0, 0.0, 50.0), vec3(100.0, 0.0, 50.0), vec3(0.0, 200.0, 50.0)]]);
    assert!(model.meshes[0].vertices.iter().all(|vertex| vertex.normal == Vec3::Z), "it still faces up");
}

#[test]
fn a_node_moves_points_to_the_same_places_in_both_spaces() {
    // A quarter turn about glTF's Y takes (1, 0, 0) to (0, 0, -1). Doubled and moved, that is (1, 2, 1).
    let root = std::f32::consts::FRAC_1_SQRT_2;
    let parts = json!({"mesh": 0, "translation": [1, 2, 3], "rotation": [0, root, 0, root], "scale": [2, 3, 4]});
    let matrix = json!({"mesh": 0, "matrix": [0, 0, -2, 0, 0, 3, 0, 0, 4, 0, 0, 0, 1, 2, 3, 1]});
    for source in [parts, matrix] {
        let mut fixture = Fixture::triangle();
        fixture.json["nodes"][0] = source;
        let node = fixture.decode().unwrap().nodes[0];
        let moved = node.translation + node.rotation * (node.scale * Vec3::X * 100.0);
        assert!(moved.abs_diff_eq(vec3(100.0, 100.0, 200.0), 1e-3), "{moved}");
        assert!(node.scale.abs_diff_eq(vec3(2.0, 4.0, 3.0), 1e-5));
    }
}

#[test]
fn skins_and_animations_follow_their_nodes_into_parent_first_order() {
    let model = Fixture::skinned().decode().unwrap();
    let [(parent, _), (child, child_from_mesh)] = model.skins[0].joints[..] else { panic!("two joints") };
    assert!(parent < child && model.nodes[child].parent == Some(parent));
    assert!(child_from_mesh.transform_point3(vec3(10.0, 20.0, 100.0)).abs_diff_eq(vec3(10.0, 20.0, 0.0), 1e-3));

    let influences = model.meshes[0].influences[0];
    assert_eq!((influences.joints, influences.weights), ([0, 1, 0, 0], [0.25, 0.75, 0.0, 0.0]));
    let (clip, channel) = (&model.animations[0], &model.animations[0].channels[0]);
    assert_eq!(
        (clip.name.as_str(), clip.duration, channel.node, channel.property),
        ("Slide", 2.0, child, Property::Translation)
    );
    assert_eq!(channel.values[1], vec4(100.0, 300.0, 200.0, 0.0));
}

#[test]
fn given_and_generated_tangents_agree() {
    let mut fixture = Fixture::skinned();
    let generated = fixture.decode().unwrap().meshes[0].vertices[0].tangent;
    // U runs along X. V runs along glTF's Z, so its bitangent, which points up the image, is cross(Y, X).
    fixture.primitive()["attributes"]["TANGENT"] = fixture.floats("VEC4", 3, &[1.0, 0.0, 0.0, 1.0].repeat(3));
    assert_eq!(generated, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(fixture.decode().unwrap().meshes[0].vertices[0].tangent, generated);
}

#[test]
fn strips_and_fans_keep_their_fronts() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut fixture = Fixture::triangle();
        let square = fixture.floats("VEC3", 4, &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
        let indices = fixture.accessor("SCALAR", 5121, 4, &order);
        *fixture.primitive() = json!({"attributes": {"POSITION": square}, "indices": indices, "mode": mode});
        let areas: Vec<_> = corners(&fixture.decode().unwrap()).iter().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        assert_eq!(areas, [Vec3::Z * 10_000.0; 2], "mode {mode}");
    }
}

#[test]
fn sparse_strided_and_normalised_accessors_are_read() {
    let mut fixture = Fixture::triangle();
    let (indices, values) = (fixture.view(&[1]), fixture.view(&[7f32, 8.0, 9.0].map(f32::to_le_bytes).concat()));
    fixture.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    fixture.primitive()["attributes"]["COLOR_0"] =
        fixture.accessor("VEC3", 5121, 3, &[0, 0, 0, 9, 255, 51, 0, 9, 0, 0, 0]);
    fixture.json["accessors"][1]["normalized"] = json!(true);
    fixture.json["bufferViews"][3]["byteStride"] = json!(4);
    let vertex = fixture.decode().unwrap().meshes[0].vertices[2];
    assert_eq!((vertex.position, vertex.color), (vec3(700.0, 900.0, 800.0), [1.0, 0.2, 0.0, 1.0]));
}

#[test]
fn buffers_come_from_data_uris_and_from_files_beside_the_model() {
    let mut fixture = Fixture::triangle();
    let expected = fixture.decode().unwrap();
    let inline =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&fixture.bytes));
    for uri in [inline.as_str(), "../Data/my%20mesh.bin"] {
        fixture.json["buffers"][0]["uri"] = json!(uri);
        let read = |path: &str| (path == "Data/my mesh.bin").then(|| fixture.bytes.clone());
        let text = format!("\u{FEFF}{}", fixture.json);
        assert_eq!(decode_model("Models/Test.gltf", text.as_bytes(), &read).unwrap(), expected);
    }
}

#[test]
fn a_material_becomes_parameters_and_images() {
    let mut fixture = Fixture::triangle();
    let image = Image::new([1, 2], vec![1, 2, 3, 4, 5, 6, 7, 8]);
    fixture.json["images"] = json!([{"bufferView": fixture.view(&encode_png(&image).unwrap())}, {"uri": "gone.png"}]);
    fixture.json["samplers"] = json!([{"wrapT": 33071}]);
    fixture.json["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    let transform = json!({"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 3]}});
    fixture.json["materials"] = json!([{
        "alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 1},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
        "pbrMetallicRoughness": {"roughnessFactor": 0.25, "baseColorTexture": {"index": 0, "extensions": transform}},
    }]);
    fixture.primitive()["material"] = json!(0);

    let model = fixture.decode().unwrap();
    let material = &model.materials[0];
    assert_eq!(material.name, "MI_GltfMaskedTwoSided");
    let expected: [(&str, &[f64]); 6] = [
        ("Roughness", &[0.25]),
        ("Metallic", &[1.0]),
        ("Emissive", &[4.0, 2.0, 0.0]),
        ("BaseColorU", &[2.0, 0.0, 0.5]),
        ("BaseColorV", &[0.0, 3.0, 0.25]),
        ("NormalScale", &[0.0]),
    ];
    for (name, value) in expected {
        assert_eq!(material.parameters[name], Value::Float(value.to_vec()), "{name}");
    }
    let (base_color, sampling) = material.textures["BaseColorTexture"];
    assert_eq!((&*model.images[base_color], sampling.wrap), (&image, [Wrap::Repeat, Wrap::Clamp]));
    assert_eq!(model.images[material.textures["NormalTexture"].0].rgba, [255; 4]);
    assert_eq!(model.warnings, ["image 1 is left out: the file \"Models/gone.png\" is missing"]);
}

#[test]
fn only_the_files_scene_is_drawn_and_what_is_not_drawn_is_named() {
    let mut fixture = Fixture::triangle();
    fixture.json["nodes"] = json!([{"mesh": 0, "children": [2]}, {"mesh": 0}, {"mesh": 0}]);
    fixture.json["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}, {"attributes": {"POSITION": 0}, "mode": 1}]);
    let model = fixture.decode().unwrap();
    assert_eq!((model.parts.len(), model.meshes.len()), (2, 1));
    assert_eq!(model.warnings, ["points and lines are not drawn"]);
}

#[test]
fn required_extensions_that_only_change_the_look_are_warnings() {
    let mut fixture = Fixture::triangle();
    let names = json!(["KHR_lights_punctual", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit"]);
    (fixture.json["extensionsUsed"], fixture.json["extensionsRequired"]) = (names.clone(), names);
    let glossy = json!({"diffuseFactor": [0.5, 0.25, 1, 1], "glossinessFactor": 0.75});
    fixture.json["materials"] = json!([{"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}]);
    fixture.primitive()["material"] = json!(0);

    let model = fixture.decode().unwrap();
    for (name, value) in [("BaseColor", vec![0.5, 0.25, 1.0, 1.0]), ("Metallic", vec![0.0]), ("Roughness", vec![0.25])]
    {
        assert_eq!(model.materials[0].parameters[name], Value::Float(value), "{name}");
    }
    assert_eq!(model.warnings, ["the extension KHR_materials_pbrSpecularGlossiness is approximated"]);
}

#[test]
fn a_scene_may_be_empty_and_a_channel_may_have_no_node() {
    let mut fixture = Fixture::skinned();
    let expected = fixture.decode().unwrap();
    fixture.json["scenes"] = json!([{"nodes": [0]}, {"name": "Empty"}]);
    let channels = fixture.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({"sampler": 0, "target": {"path": "pointer"}}));
    assert_eq!(fixture.decode().unwrap(), expected);
}

#[test]
fn a_hidden_node_hides_its_children_but_keeps_its_camera() {
    let mut fixture = Fixture::triangle();
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    fixture.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    fixture.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": 2.0 * 0.5_f32.atan(), "aspectRatio": 2, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 1}},
    ]);
    fixture.json["nodes"] = json!([
        {"mesh": 0, "children": [1], "camera": 1},
        {"mesh": 0, "children": [2], "extensions": visible(false)},
        {"mesh": 0, "extensions": visible(true), "camera": 0, "name": "Wide"},
    ]);
    let model = fixture.decode().unwrap();
    assert_eq!(model.parts.iter().map(|part| part.node).collect::<Vec<_>>(), [0]);
    let [camera] = &model.cameras[..] else { panic!("one perspective camera") };
    assert_eq!((camera.name.as_str(), camera.node, camera.fov.round()), ("Wide", 2, 90.0));

    fixture.json["nodes"][0]["extensions"] = visible(false);
    assert_eq!(fixture.decode().unwrap().parts, []);
}
