use glam::{Vec3, vec3, vec4};
use passlab_model::assets::Property;
use serde_json::json;

use crate::fixture::Fixture;

/// Five targets, of which the last raises the triangle's corner at X = 1 by a metre.
fn morphed() -> Fixture {
    let mut fixture = Fixture::triangle();
    let raised = fixture.floats("VEC3", 3, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    fixture.primitive()["targets"] = json!([{}, {}, {}, {}, {"POSITION": raised}]);
    fixture.json["meshes"][0]["weights"] = json!([0, 0, 0, 0, 0.5]);
    let input = fixture.floats("SCALAR", 2, &[0.0, 2.0]);
    let output = fixture.floats("SCALAR", 10, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    fixture.json["animations"] = json!([{
        "name": "Smile", "samplers": [{"input": input, "output": output}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
    }]);
    fixture
}

#[test]
fn targets_keep_what_they_change_and_turn_flat_faces() {
    let model = morphed().decode().unwrap();
    let morphs = &model.meshes[0].morphs;
    let deltas = [0, 1, 2].map(|vertex| match morphs.of_vertex(vertex) {
        [delta] => *delta,
        other => panic!("{other:?}"),
    });
    assert_eq!(deltas.map(|delta| (delta.target, delta.position.z)), [(4, 0.0), (4, 100.0), (4, 0.0)]);
    assert!((Vec3::Z + deltas[0].normal).abs_diff_eq(vec3(-1.0, 0.0, 1.0).normalize(), 1e-5));
}

#[test]
fn weights_come_from_the_mesh_the_node_and_the_animation() {
    let mut fixture = morphed();
    fixture.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [1]}]);
    let model = fixture.decode().unwrap();
    assert_eq!(model.morph_weights, [(0, vec![0.0, 0.0, 0.0, 0.0, 0.5]), (1, vec![1.0, 0.0, 0.0, 0.0, 0.0])].into());
    let last_keys = model.animations[0].channels.iter().map(|channel| (channel.property, channel.values[1]));
    let expected = [
        (Property::Weights { first: 0 }, vec4(5.0, 6.0, 7.0, 8.0)),
        (Property::Weights { first: 4 }, vec4(9.0, 0.0, 0.0, 0.0)),
    ];
    assert_eq!(last_keys.collect::<Vec<_>>(), expected);
}

#[test]
fn broken_targets_and_weights_are_named_and_the_mesh_stays() {
    let faults = [
        ("/accessors/1/count", "the morph targets of a primitive are left out: a morph target has 2 elements for 3"),
        ("/accessors/3/count", "animation `Smile` leaves morph targets out: a channel has 2 values for 2 keys"),
    ];
    for (place, warning) in faults {
        let mut fixture = morphed();
        *fixture.json.pointer_mut(place).unwrap() = json!(2);
        let model = fixture.decode().unwrap();
        assert!(model.parts.len() == 1 && model.warnings[0].starts_with(warning), "{:?}", model.warnings);
    }
}
