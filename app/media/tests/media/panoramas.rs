//! HDR panoramas.

use std::f32::consts::PI;

use half::f16;
use passlab_media::{decode_panorama, encode_exr};
use passlab_model::assets::{HalfImage, Texels};

fn texel(image: &HalfImage, x: u32, y: u32) -> [f32; 3] {
    let channels = &image.bytes.as_chunks::<2>().0[((y * image.size[0] + x) * 4) as usize..];
    [0, 1, 2].map(|channel| f16::from_le_bytes(channels[channel]).to_f32())
}

/// A Radiance file whose every pixel is (4, 2, 1).
fn radiance(width: usize, height: usize) -> Vec<u8> {
    let header = format!("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
    [header.as_bytes(), &[128, 64, 32, 131].repeat(width * height)].concat()
}

#[test]
fn an_even_sky_stays_even_in_every_mip_and_blur() {
    let panorama = decode_panorama(&radiance(14, 7)).unwrap();
    assert_eq!(Vec::from_iter(panorama.sharp.iter().map(|mip| mip.size)), [[14, 7], [7, 3], [3, 1], [1, 1]]);
    for image in panorama.sharp.iter().chain([&panorama.blurred]) {
        (0..image.size[1]).for_each(|y| assert_eq!(texel(image, image.size[0] - 1, y), [4.0, 2.0, 1.0]));
    }
}

#[test]
fn a_sun_of_one_texel_keeps_its_energy_beside_bad_values() {
    let mut values = vec![[f32::NAN, -5.0, 0.0, 1.0]; 200 * 100];
    values[49 * 200 + 100] = [1e6, 0.0, 0.0, 1.0];
    let panorama = decode_panorama(&encode_exr(&Texels { size: [200, 100], values }).unwrap()).unwrap();
    assert_eq!(texel(&panorama.sharp[0], 100, 49), [65504.0, 0.0, 0.0]);
    // A white surface that faces it reflects its radiance times its solid angle, over pi.
    let (expected, diffuse) = (1e6 * (PI / 100.0).powi(2) / PI, |x| texel(&panorama.blurred, x, 3 * 32 + 15));
    assert!((diffuse(32)[0] / expected - 1.0).abs() < 0.01, "{:?} is not {expected}", diffuse(32));
    assert_eq!(diffuse(0), [0.0; 3]);
}

#[test]
fn what_is_not_a_panorama_is_refused_with_the_reason() {
    let whole = radiance(14, 7);
    for (bytes, reason) in [
        (&radiance(7, 7)[..], "twice as wide"),
        (&whole[..whole.len() - 9], "damaged"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 18000\n", "the limit is 8192"),
        (b"v/1\x01", "not an EXR"),
        (b"", "not a Radiance HDR or an EXR"),
    ] {
        let error = decode_panorama(bytes).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
