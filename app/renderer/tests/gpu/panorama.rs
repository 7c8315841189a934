//! A panorama as the sky and its light.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec3, vec3};
use passlab_model::assets::{Assets, Texels};

use crate::harness::{Lab, assert_near, slab};
use crate::lighting::{SURFACE, lit_by, middle};

const SKY: &str = "[view]\neffects = []\n[sun]\ncolor = [0, 0, 0]\npanorama = 'Sky.exr'\nsky = 2\npanorama_yaw = 0\n";

/// Each channel is 1 plus one coordinate of the direction. The integrals of such a sky have closed forms.
fn ramps() -> Assets {
    let texel = |index: u32| {
        let longitude = TAU * (((index % 128) as f32 + 0.5) / 128.0 - 0.5);
        let (level, up) = (PI * ((index / 128) as f32 + 0.5) / 64.0).sin_cos();
        (vec3(level * longitude.cos(), level * longitude.sin(), up) + 1.0).extend(1.0).to_array()
    };
    let file =
        passlab_media::encode_exr(&Texels { size: [128, 64], values: (0..128 * 64).map(texel).collect() }).unwrap();
    let panorama = Arc::new(passlab_media::decode_panorama(&file).unwrap());
    Assets { panoramas: [("Sky.exr".to_owned(), panorama)].into(), ..Assets::default() }
}

#[test]
fn a_panorama_is_seen_mirrored_and_gathered_from_the_right_directions() {
    let wall = slab("Wall", [0.0, 0.0, 200.0], "material = 'M_Surface'; parameters = { Metallic = 0 }");
    let mut lab = Lab::new(&[("scene.toml", &format!("{SKY}{wall}")), ("M_Surface.dss", SURFACE)]).sized([65, 65]);
    assert!(lab.plan().warnings[0].contains("Sky.exr is missing"));
    assert_eq!(middle(&lit_by(&mut lab)), [0.0; 3]);
    lab.renderer.set_assets(ramps());
    let seen = |direction: Vec3| ((direction + 1.0) * 2.0).to_array();

    // The top right pixel looks forward, to the right and up.
    let picture = lit_by(&mut lab);
    let [r, g, b, _] = picture.get(64, 0).unwrap();
    assert_near([r, g, b], seen(vec3(1.0, 64.0 / 65.0, 64.0 / 65.0).normalize()), 0.02);
    // The mean direction under the cosine is two thirds of the normal, which is -X.
    assert_near(middle(&picture), seen(Vec3::NEG_X * 2.0 / 3.0), 0.02);

    // Turned a quarter toward +Y, the panorama has its +Y side behind the camera.
    lab.edit("scene.toml", "panorama_yaw = 0", "panorama_yaw = 90");
    lab.edit("scene.toml", "Metallic = 0", "Metallic = 1, Roughness = 0");
    assert_near(middle(&lit_by(&mut lab)), seen(Vec3::Y), 0.02);

    // This is the mean cosine under the lobe of GGX with alpha = 0.36, by numerical integration.
    lab.edit("scene.toml", "Roughness = 0", "Roughness = 0.6");
    assert_near(middle(&lit_by(&mut lab)), seen(Vec3::Y * 0.815), 0.03);
}
