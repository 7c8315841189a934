//! The files hold one mesh of ours, as gltfpack 1.3 (`-cc` and `-cz`, with `-kv -vpf -vtf`) and Google's Draco 1.5.7
//! compressed it. It is 4 by 4 squares of the saddle y = x * z / 2, with x and z from 0 to 1 as its UV, red and green.

use glam::{Vec3, Vec4, vec3, vec4};
use passlab_media::decode_model;
use serde_json::{Value, json};

use crate::broken_models::{assert_sound, places_of_numbers};
use crate::fixture::Fixture;

const FILES: [(&str, &[u8]); 3] = [
    ("Draco", include_bytes!("compressed/draco.glb")),
    ("meshopt", include_bytes!("compressed/meshopt.glb")),
    ("meshopt", include_bytes!("compressed/meshopt-khr.glb")),
];

fn unpack(glb: &[u8]) -> Fixture {
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    Fixture { json: serde_json::from_slice::<Value>(&glb[20..end]).unwrap(), bytes: glb[end + 8..].to_vec() }
}

#[test]
fn compressed_meshes_have_the_shape_that_they_were_made_from() {
    for (name, bytes) in FILES {
        let model = decode_model("A.glb", bytes, &|_| None).unwrap();
        assert_eq!(model.warnings, [""; 0], "{name}");
        let mesh = &model.meshes[0];
        for vertex in &mesh.vertices {
            let [x, y, height] = (vertex.position / 100.0).to_array();
            assert!((height - x * y / 2.0).abs() < 1e-3, "{name}: {vertex:?}");
            assert!(vertex.normal.abs_diff_eq(vec3(-y / 2.0, -x / 2.0, 1.0).normalize(), 0.02), "{name}: {vertex:?}");
            assert!(vertex.uv[0].abs_diff_eq([x, y].into(), 1e-3), "{name}: {vertex:?}");
            assert!(Vec4::from(vertex.color).abs_diff_eq(vec4(x, y, 0.2, 1.0), 0.02), "{name}: {vertex:?}");
        }
        let areas = mesh.triangles().map(|corners| {
            let [a, b, c] = corners.map(|index| mesh.vertices[index].position);
            (b - a).cross(c - a).dot(Vec3::Z).round()
        });
        assert_eq!(areas.collect::<Vec<_>>(), [625.0; 32], "{name}");
    }
}

#[test]
fn damaged_compression_is_named_or_gives_a_sound_model() {
    for (name, bytes) in FILES {
        let mut cut = unpack(bytes);
        cut.bytes[0] = 0;
        let message = cut.decode().unwrap_err().to_string();
        assert!(message.contains(name), "{message}");

        let mut files = Vec::new();
        for (offset, mask) in (0..cut.bytes.len()).flat_map(|offset| [0x01, 0x80, 0xFF].map(|mask| (offset, mask))) {
            let mut fixture = unpack(bytes);
            fixture.bytes[offset] ^= mask;
            files.push(fixture);
        }
        let mut places = Vec::new();
        places_of_numbers(&cut.json, String::new(), &mut places);
        for (place, number) in places.iter().flat_map(|place| [0, 3, 8, u64::MAX].map(|number| (place, number))) {
            let mut fixture = unpack(bytes);
            *fixture.json.pointer_mut(place).unwrap() = json!(number);
            files.push(fixture);
        }
        files.iter().filter_map(|fixture| fixture.decode().ok()).for_each(|model| assert_sound(&model));
    }
}
