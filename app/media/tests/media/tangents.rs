use glam::{Vec3, Vec4, vec4};
use passlab_model::assets::Model;
use serde_json::json;

use crate::fixture::Fixture;

/// Two triangles that face up and share the edge at X = 0. `u` gives their first UV set's U from glTF's X.
fn wings(u: fn(f32) -> f32) -> Fixture {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [-1.0, 0.0]];
    let mut fixture = Fixture::triangle();
    fixture.primitive()["indices"] = fixture.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 3, 1]);
    fixture.primitive()["attributes"] = json!({
        "POSITION": fixture.floats("VEC3", 4, corners.map(|[x, z]| [x, 0.0, z]).as_flattened()),
        "NORMAL": fixture.floats("VEC3", 4, &[0.0, 1.0, 0.0].repeat(4)),
        "TEXCOORD_0": fixture.floats("VEC2", 4, corners.map(|[x, z]| [u(x), z]).as_flattened()),
        "TEXCOORD_1": fixture.floats("VEC2", 4, corners.map(|[x, z]| [z, -x]).as_flattened()),
    });
    fixture
}

/// `expected` has the tangent of all corners of each triangle.
#[track_caller]
fn assert_tangents(model: &Model, expected: [Vec4; 2]) {
    let mesh = &model.meshes[0];
    for (corners, expected) in mesh.triangles().zip(expected) {
        let tangents = corners.map(|index| Vec4::from(mesh.vertices[index].tangent));
        assert!(tangents.iter().all(|tangent| tangent.abs_diff_eq(expected, 1e-5)), "{tangents:?} is not {expected}");
    }
}

#[test]
fn a_mirrored_seam_is_split_with_its_morph_targets() {
    let mut fixture = wings(f32::abs);
    let raised = fixture.floats("VEC3", 4, [1.0, 2.0, 3.0, 4.0].map(|y| [0.0, y, 0.0]).as_flattened());
    fixture.primitive()["targets"] = json!([{"POSITION": raised}]);
    let model = fixture.decode().unwrap();
    assert_tangents(&model, [vec4(1.0, 0.0, 0.0, 1.0), vec4(-1.0, 0.0, 0.0, -1.0)]);
    let mesh = &model.meshes[0];
    let heights = mesh.indices.iter().map(|&index| mesh.morphs.of_vertex(index as usize)[0].position.z);
    assert_eq!(heights.collect::<Vec<_>>(), [100.0, 300.0, 200.0, 100.0, 200.0, 400.0]);
    assert_eq!((mesh.vertices.len(), wings(|x| x).decode().unwrap().meshes[0].vertices.len()), (6, 4));
}

#[test]
fn tangents_follow_the_uvs_that_the_normal_map_is_read_at() {
    let turned = json!({"KHR_texture_transform": {"rotation": std::f32::consts::FRAC_PI_2}});
    for map in [json!({"index": 0, "texCoord": 1}), json!({"index": 0, "extensions": turned})] {
        let mut fixture = wings(|x| x);
        fixture.json["materials"] = json!([{"normalTexture": map}]);
        fixture.primitive()["material"] = json!(0);
        assert_tangents(&fixture.decode().unwrap(), [Vec3::Y.extend(1.0); 2]);
    }
}

#[test]
fn good_tangents_are_kept_and_bad_ones_replaced() {
    let along_u = Vec3::X.extend(1.0);
    let cases = [
        ([0.0, 0.0, 2.0, -1.0], Vec3::Y.extend(-1.0)),
        ([0.0, 0.0, 0.0, 1.0], along_u),
        ([0.0, 1.0, 0.0, 1.0], along_u),
        ([0.0, 0.0, 1.0, 0.0], along_u),
    ];
    for (given, expected) in cases {
        let mut fixture = wings(|x| x);
        fixture.primitive()["attributes"]["TANGENT"] = fixture.floats("VEC4", 4, &given.repeat(4));
        assert_tangents(&fixture.decode().unwrap(), [expected; 2]);
    }
}

#[test]
fn a_fan_of_any_size_gets_its_tangents() {
    const COUNT: usize = 40_000;
    let rim = (0..COUNT).map(|step| (step as f32 * 6.0 / COUNT as f32).sin_cos());
    let points: Vec<_> = [(0.0, 0.0)].into_iter().chain(rim).collect();
    let mut fixture = Fixture::triangle();
    fixture.primitive()["mode"] = json!(6);
    fixture.primitive()["attributes"] = json!({
        "POSITION": fixture.floats("VEC3", COUNT + 1, &Vec::from_iter(points.iter().flat_map(|&(x, z)| [x, 0.0, z]))),
        "NORMAL": fixture.floats("VEC3", COUNT + 1, &[0.0, 1.0, 0.0].repeat(COUNT + 1)),
        "TEXCOORD_0": fixture.floats("VEC2", COUNT + 1, &Vec::from_iter(points.iter().flat_map(|&(x, z)| [x, z]))),
    });
    let model = fixture.decode().unwrap();
    let is_along_u = |tangent: [f32; 4]| Vec4::from(tangent).abs_diff_eq(Vec3::X.extend(1.0), 0.01);
    assert!(model.meshes[0].vertices.iter().all(|vertex| is_along_u(vertex.tangent)));
}
