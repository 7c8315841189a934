//! A scene 1,000 km from the origin has the values of the same scene at the origin.

use glam::{DVec3, dvec3};
use passlab_model::assets::Texels;

use crate::harness::{Lab, assert_near, material, object};

const NEAR: DVec3 = dvec3(3.3, 0.7, 0.0);
const FAR: DVec3 = dvec3(1e8 + 3.3, -1e8 + 0.7, 2.5e7);

const PIPELINE: &str = "buffer Offset : RGBA32F; buffer Local : RGBA32F; buffer Seen : RGBA32F;
    pass P : mesh { Filter = Layer(L); Material = \"M_Places\"; write Output0 = Offset; write Output1 = Local; }
    pass Q : fullscreen { write Seen; hlsl { Seen = float4(ResolvedView.PreViewTranslation.Low, DP_Weight); } }";

const PLACES: &str = "float3 P = UE.WorldPosition();
    UE.DreamPassOutput(
        Output0 = float4(P - UE.ObjectPositionWS(), distance(P, UE.CameraPositionWS())),
        Output1 = float4(UE.TransformPosition(P, Source = World, Destination = Local), P.z - UE.ActorPositionWS().z));";

/// A mover and a skinned figure cast shadows on a floor, under a camera that moves out of a volume.
fn scene_at(origin: DVec3) -> Lab {
    let at = |x: f64, y: f64, z: f64| origin + dvec3(x, y, z);
    let scene = format!(
        "[view]\neffects = []\n[camera]\nposition = {}\ntarget = {}\nvelocity = [30, 70, 0]\n\
        [[activation]]\npipeline = \"CP\"\nvolume = {{ center = {}, extent = [1, 99, 99], blend_radius = 10 }}\n",
        at(-300.25, 10.5, 200.0),
        at(0.0, 0.0, 40.0),
        at(-305.25, 0.0, 200.0),
    ) + &object("Floor", "plane", &format!("position = {}; scale = 9", at(0.0, 0.0, 0.0)))
        + &object("Walker", "figure", &format!("position = {}", at(1.5, -120.25, 0.0)))
        + &object(
            "Mover",
            "cube",
            &format!("position = {}; velocity = [0, 90, 0]; layers = [\"L\"]", at(0.4, 0.3, 70.0)),
        );
    let places = material("M_Places", "", "", PLACES);
    let mut lab = Lab::new(&[("CP.dsp", PIPELINE), ("scene.toml", &scene), ("M_Places.dss", &places)]);
    lab.step().step();
    lab
}

fn largest_difference(a: &Texels, b: &Texels) -> f32 {
    let differences = a.values.as_flattened().iter().zip(b.values.as_flattened()).map(|(a, b)| (a - b).abs());
    differences.max_by(f32::total_cmp).unwrap()
}

#[test]
fn depth_velocity_shadows_and_differences_of_positions_are_the_same() {
    let (mut near, mut far) = (scene_at(NEAR), scene_at(FAR));
    assert!(near.at("Velocity", 32, 30)[0] > 0.0 && near.at("Offset", 32, 30)[3] > 200.0);
    let tolerances =
        [("SceneDepth", 1e-6), ("Velocity", 1e-3), ("SceneColor", 0.004), ("Offset", 0.02), ("Local", 0.02)];
    for (buffer, tolerance) in tolerances {
        let difference = largest_difference(&near.texels(buffer), &far.texels(buffer));
        assert!(difference < tolerance, "{buffer} differs by {difference}");
    }
}

#[test]
fn the_views_translation_is_a_pair_and_a_volume_is_as_exact() {
    let mut lab = scene_at(FAR);
    let view = lab.draw().view;
    let camera = |frame: f64| FAR + dvec3(-300.25, 10.5, 200.0) + dvec3(30.0, 70.0, 0.0) * frame / 60.0;
    let now = view.pre_view_translation_high.as_dvec3() + view.pre_view_translation_low.as_dvec3();
    let before = view.prev_pre_view_translation_high.as_dvec3() + view.prev_pre_view_translation_low.as_dvec3();
    assert!(now.abs_diff_eq(-camera(2.0), 1e-5) && before.abs_diff_eq(-camera(1.0), 1e-5), "{now} {before}");
    assert_near(lab.at("Seen", 0, 0), view.pre_view_translation_low.extend(0.5).to_array(), 1e-5);
}
