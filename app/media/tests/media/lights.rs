//! The lights of glTF models.

use glam::{Vec3, vec2, vec3};
use passlab_model::scene::LightKind;
use serde_json::json;

use crate::fixture::Fixture;

#[test]
fn lights_are_converted_and_a_bad_one_does_not_spoil_the_model() {
    let mut fixture = Fixture::triangle();
    let lights = json!([
        {"type": "point", "color": [1, 0.5, 0], "intensity": 31.41593},
        {"type": "spot", "range": 3, "spot": {}},
        {"type": "directional"},
        {"type": "point", "intensity": -1},
    ]);
    fixture.json["extensionsUsed"] = json!(["KHR_lights_punctual"]);
    fixture.json["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    // The last node is not in the scene.
    let nodes = [0, 1, 2, 3, 9, 0].map(|light| json!({"extensions": {"KHR_lights_punctual": {"light": light}}}));
    fixture.json["nodes"].as_array_mut().unwrap().extend(nodes);
    fixture.json["scenes"][0]["nodes"] = json!([0, 1, 2, 3, 4, 5]);

    let model = fixture.decode().unwrap();
    let [(1, point), (2, spot)] = &model.lights[..] else { panic!("{:?}", model.lights) };
    assert!(point.color.abs_diff_eq(vec3(10.0, 5.0, 0.0), 1e-4));
    // At 100 m, 10 has fallen to a thousandth.
    assert_eq!((point.kind, point.radius.round()), (LightKind::Point, 10_000.0));
    assert_eq!((spot.kind, spot.radius, spot.direction), (LightKind::Spot, 300.0, Vec3::NEG_Y));
    assert!(spot.cone.abs_diff_eq(vec2(0.0, 45.0), 1e-4));
    let causes =
        ["2 is left out: it is directional", "3 is left out: its intensity", "9 is left out: it does not exist"];
    assert_eq!(model.warnings.len(), causes.len());
    model.warnings.iter().zip(causes).for_each(|(warning, cause)| assert!(warning.contains(cause), "{warning}"));
}
