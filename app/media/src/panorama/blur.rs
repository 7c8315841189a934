//! Blurs a panorama by the lobes of GGX, for a viewer who looks along the normal.
//!
//! Every texel of a small copy is summed, so there is no noise however bright the sun is. At roughness 1 the lobe is the
//! cosine, so the last blur is the diffuse light too.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use passlab_model::assets::{HalfImage, Panorama};

use super::{Sphere, halves};

/// A texel is about as wide as the narrowest lobe.
const WIDTH: usize = 64;
const HEIGHT: usize = WIDTH / 2;

pub(super) fn blurs(sphere: &Sphere) -> HalfImage {
    let small = sphere.resized([WIDTH, HEIGHT]);
    let mut texels = Vec::new();
    for level in 1..=Panorama::BLURS {
        for row in 0..HEIGHT {
            texels.extend(blurred_row(&small, row, level as f32 / Panorama::BLURS as f32));
        }
    }
    halves([WIDTH, HEIGHT * Panorama::BLURS as usize], &texels)
}

/// The texels of a row differ only by a turn about the pole, so they share their weights.
fn blurred_row(sphere: &Sphere, row: usize, roughness: f32) -> [Vec3; WIDTH] {
    let polar = |row: usize| (PI * (row as f32 + 0.5) / HEIGHT as f32).sin_cos();
    let (alpha_squared, (sin, cos)) = (roughness.powi(4), polar(row));
    let (mut sums, mut total) = ([Vec3::ZERO; WIDTH], 0.0);
    for (other, line) in sphere.texels.chunks(WIDTH).enumerate() {
        let (other_sin, other_cos) = polar(other);
        for shift in 0..WIDTH {
            let cosine = cos * other_cos + sin * other_sin * (TAU * shift as f32 / WIDTH as f32).cos();
            if cosine > 0.0 {
                // The halfway vector is at half the angle, and the square of its cosine is (1 + cosine) / 2.
                let spread = 0.5 * (1.0 + cosine) * (alpha_squared - 1.0) + 1.0;
                let weight = cosine * other_sin / (spread * spread);
                total += weight;
                for (column, sum) in sums.iter_mut().enumerate() {
                    *sum += line[(column + shift) % WIDTH] * weight;
                }
            }
        }
    }
    sums.map(|sum| sum / total)
}
