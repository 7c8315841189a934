use passlab_media::decode_model;
use passlab_model::assets::Model;
use serde_json::{Value, json};

use crate::fixture::Fixture;

#[test]
fn each_fault_is_named() {
    let faults = [
        ("/asset/version", json!("1.0"), "version 1.0"),
        ("/accessors/0/count", json!(4), "mesh `Tri`: accessor 0 (POSITION): its 4 elements reach past the end"),
        ("/accessors/0/count", json!(u64::MAX), "over 32000000 numbers"),
        ("/accessors/0", json!({"type": "VEC3", "componentType": 5126, "count": 4_000_000_000_u64}), "over 32000000"),
        ("/accessors/0/type", json!("VEC2"), "POSITION cannot have 2 components"),
        ("/accessors/0/componentType", json!(7), "its component type is not one that glTF defines"),
        ("/accessors/1/bufferView", json!(4), "a triangle uses vertex 99, but there are 3"),
        ("/accessors/2/count", json!(2), "NORMAL has 2 elements for 3 vertices"),
        ("/accessors/8/count", json!(1), "animation `Slide`: a channel has 1 values for 2 keys"),
        ("/bufferViews/0/byteOffset", json!(9999), "buffer view 0 reaches past the end of its buffer"),
        ("/buffers/0/byteLength", json!(9999), "buffer 0 is cut off"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(77), "accessor 77 does not exist"),
        ("/meshes/0/primitives/0/attributes", json!({}), "no POSITION"),
        ("/nodes/0/mesh", json!(5), "mesh 5 does not exist"),
        ("/nodes/1", json!({"children": [2]}), "cycle"),
        ("/nodes/2/children", json!([1, 1]), "node 1 is a child twice"),
        ("/scenes/0/nodes", json!([2]), "no triangles"),
        ("/skins/0/joints", json!([2]), "bound to joint 1, but skin 0 has 1 joints"),
        ("/skins/0/joints", json!([2, 1, 0]), "fewer matrices"),
    ];
    for (place, value, cause) in faults {
        let mut fixture = Fixture::skinned();
        *fixture.json.pointer_mut(place).unwrap() = value;
        let message = fixture.decode().unwrap_err().to_string();
        assert!(message.contains(cause), "{place}: {message}");
    }
}

#[test]
fn a_bad_primitive_is_named_and_the_others_are_drawn() {
    let mut fixture = Fixture::triangle();
    let huge = json!({"type": "VEC3", "componentType": 5126, "count": 4_000_000_000_u64});
    fixture.json["accessors"].as_array_mut().unwrap().push(huge);
    let at = |accessor: usize| json!({"attributes": {"POSITION": accessor}});
    fixture.json["meshes"][0]["primitives"] =
        json!([{"attributes": {}}, at(1), at(0), {"attributes": {"POSITION": 0}, "material": 4}]);
    fixture.json["nodes"] = json!([{"mesh": 9, "children": [1]}, {"mesh": 0}]);
    let model = fixture.decode().unwrap();
    assert_eq!(model.parts.len(), 2);
    let expected = [
        "a part is left out: mesh 9 does not exist",
        "a part is left out: mesh `Tri`: a primitive has no POSITION",
        "a part is left out: mesh `Tri`: accessor 1 (POSITION): the model holds over 32000000 numbers",
        "a primitive has the default material: material 4 does not exist",
    ];
    assert_eq!(model.warnings, expected);

    fixture.json["meshes"][0]["primitives"] = (0..40).filter(|&accessor| accessor != 1).map(at).collect();
    let warnings = fixture.decode().unwrap().warnings;
    assert_eq!((warnings.len(), warnings[20].as_str()), (21, "there are 19 more warnings"));
}

#[test]
fn what_is_not_a_usable_model_says_what_it_is() {
    let mut compressed = Fixture::triangle();
    compressed.json["extensionsRequired"] = json!(["VENDOR_compression"]);
    let mut not_a_number = Fixture::triangle();
    not_a_number.bytes[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let files: [(&[u8], &str); 7] = [
        (&b"{},".repeat(500_001), "over 500000 objects"),
        (b"", "not valid glTF"),
        (b"version https://git-lfs.example/spec/v1", "Git LFS pointer"),
        (b"glTF\x02\0\0\0\0\0\0\0", "impossible length"),
        (&Fixture::triangle().glb()[..100], "cut off: it has 100 of its"),
        (&compressed.glb(), "needs the extension VENDOR_compression"),
        (&not_a_number.glb(), "NaN"),
    ];
    for (bytes, cause) in files {
        let message = decode_model("A.glb", bytes, &|_| None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn nothing_outside_the_project_is_asked_for() {
    for uri in ["../../a.bin", "%2e%2e/%2E%2E/a.bin", "/a.bin", r"\\share\a.bin", r"C:\a.bin", "scheme://a.bin"] {
        let mut fixture = Fixture::triangle();
        fixture.json["buffers"][0]["uri"] = json!(uri);
        let result = decode_model("Models/A.glb", &fixture.glb(), &|path| panic!("{uri} asked for {path}"));
        assert!(result.unwrap_err().to_string().contains("not a path inside the project"), "{uri}");
    }
}

pub fn assert_sound(model: &Model) {
    assert!(model.nodes.iter().enumerate().all(|(index, node)| node.parent.is_none_or(|parent| parent < index)));
    for part in &model.parts {
        let mesh = &model.meshes[part.mesh];
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
        let joints = part.skin.map_or(usize::MAX, |skin| model.skins[skin].joints.len());
        assert!(mesh.influences.iter().flat_map(|vertex| vertex.joints).all(|joint| (joint as usize) < joints));
        let targets = model.morph_weights.get(&part.node).map_or(0, Vec::len);
        assert!(mesh.morphs.deltas.iter().all(|delta| (delta.target as usize) < targets));
    }
}

pub fn places_of_numbers(value: &Value, place: String, places: &mut Vec<String>) {
    match value {
        Value::Number(_) => places.push(place),
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, item)| places_of_numbers(item, format!("{place}/{index}"), places))
        }
        Value::Object(keys) => {
            keys.iter().for_each(|(key, item)| places_of_numbers(item, format!("{place}/{key}"), places))
        }
        _ => {}
    }
}

#[test]
fn any_one_number_or_byte_changed_gives_an_error_or_a_sound_model() {
    let mut places = Vec::new();
    places_of_numbers(&Fixture::skinned().json, String::new(), &mut places);
    let mut files = Vec::new();
    for (place, number) in
        places.iter().flat_map(|place| [0, 1, 2, 5, 5120, u32::MAX.into(), u64::MAX].map(|number| (place, number)))
    {
        let mut fixture = Fixture::skinned();
        *fixture.json.pointer_mut(place).unwrap() = json!(number);
        files.push(fixture.glb());
    }
    let whole = Fixture::skinned().glb();
    for offset in 0..whole.len() {
        files.push([&whole[..offset], &[whole[offset] ^ 0xC1], &whole[offset + 1..]].concat());
        files.push(whole[..offset].to_vec());
    }
    let models: Vec<_> = files.iter().filter_map(|file| decode_model("A.glb", file, &|_| None).ok()).collect();
    assert!(models.len() > 100 && models.len() < files.len() / 2);
    models.iter().for_each(assert_sound);
}
