//! Tells noise that has only been seeded differently, such as grain from a UV of the whole texture, from a fault.
//!
//! Such a difference is everywhere, of even strength, and unrelated from one texel to the next. That of a wrong step or
//! size follows the picture's edges, or keeps a pattern's shape.

use passlab_model::assets::Texels;

use super::compare::Tolerance;
use super::displacement::{KNEE, compressed};

/// The side of the tiles that are judged one by one.
const TILE: usize = 16;
/// The difference of two even noises reaches 3 times its mean size. That of two triangular ones seldom passes 5.
const MAX_PEAK: f32 = 6.0;
/// How much a texel's difference may be like its neighbour's, from 0 to 1.
const MAX_LIKENESS: f32 = 0.15;

pub(super) fn is_reseeded(plain: &Texels, other: &Texels, tolerance: Tolerance) -> bool {
    let size = plain.size.map(|side| side as usize);
    let is_picture = size.iter().all(|&side| side >= 2 * TILE);
    let is_noise_in = |channel: usize| {
        let pairs = || plain.values.iter().zip(&other.values).map(move |(a, b)| (a[channel], b[channel]));
        let counts: Vec<bool> = pairs().map(|(a, b)| !tolerance.allows(channel, a, b)).collect();
        let is_noise_on = |scale: &dyn Fn(f32) -> f32| {
            let differences: Vec<f32> = pairs().map(|(a, b)| scale(b) - scale(a)).collect();
            is_white(&differences, size[0]) && is_even(&differences, &counts, size)
        };
        // Noise is added to the picture, or multiplies it.
        let knee = KNEE * tolerance.absolute[channel];
        !counts.contains(&true) || is_noise_on(&|value| value) || is_noise_on(&|value| compressed(value, knee))
    };
    is_picture && (0..4).all(is_noise_in)
}

fn is_white(differences: &[f32], width: usize) -> bool {
    let likeness = |step: usize| differences.iter().zip(&differences[step..]).map(|(a, b)| a * b).sum::<f32>();
    [1, width].into_iter().all(|step| likeness(step).abs() < MAX_LIKENESS * likeness(0))
}

/// Whether no difference that counts stands out from those of its tile.
fn is_even(differences: &[f32], counts: &[bool], [width, height]: [usize; 2]) -> bool {
    let starts = |side: usize| (0..side - TILE).step_by(TILE).chain([side - TILE]);
    starts(height).flat_map(|top| starts(width).map(move |left| (left, top))).all(|(left, top)| {
        let mut texels = (top..top + TILE).flat_map(|y| (left..left + TILE).map(move |x| y * width + x));
        let mean = texels.clone().map(|index| differences[index].abs()).sum::<f32>() / (TILE * TILE) as f32;
        texels.all(|index| !counts[index] || differences[index].abs() <= MAX_PEAK * mean)
    })
}
