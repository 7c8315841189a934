//! Tells a real difference between two results of a pass from one that is no fault.
//!
//! The pass is run with several fills outside the view. A texel that changes with the fill has read outside. One that
//! does not, and still differs from the plain result, has looked in the wrong place:
//!
//! ```text
//!                           plain   edge   zero   loud
//! a sound texel              0.5     0.5    0.5    0.5
//! a blur at the border       0.5     0.5    0.3    1.1    reads outside
//! CalcSceneDepth(UV)         0.5     0.8    0.8    0.8    misplaced
//! ```
//!
//! Where the view has moved, filters round differently and a dither that follows `SV_Position` starts elsewhere. There
//! a texel counts only by how far it leaves the range of its neighbours, and only if such changes agree in sign over a
//! whole region. Those of a dither cancel out.

use std::f32::consts::PI;

use passlab_model::assets::Texels;

use crate::difference::distance;

/// The side of a region, in texels. Its smooth window cancels patterns with periods of up to half of this.
const REGION: u32 = 48;
/// A buffer with a shorter side holds data, not a picture, so it has no regions.
const MIN_PICTURE_SIDE: u32 = 16;
/// How many standard deviations a region's changes must add up to.
const SIGNIFICANCE: f32 = 5.0;
/// Even an exact layout lets one texel in this many differ.
const STRAY_TEXELS: usize = 2000;

/// A filter's rounding lets a trace of the loud fill into the last texel, whatever the size of the buffer's own values.
const LEAK: Tolerance = Tolerance { absolute: [4.0 / 255.0; 4], relative: 4.0 / 255.0 };

/// The results of one write of a pass.
pub(super) struct Samples {
    pub plain: Texels,
    pub edge: Texels,
    pub zero: Texels,
    pub loud: Texels,
    pub loud_far_out: Texels,
}

#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub kind: Kind,
    /// The share of the texels that it concerns.
    pub percent: u8,
}

/// From the least serious to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    ReadsJustOutside,
    ReadsFarOutside,
    Misplaced,
}

/// How far two values of a buffer may be apart. A buffer's units are unknown, so it follows their size.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    absolute: [f32; 4],
    relative: f32,
}

impl Tolerance {
    pub fn new(plain: &Texels, has_byte_channels: bool) -> Self {
        let absolute = std::array::from_fn(|channel| {
            let largest = plain.values.iter().map(|texel| texel[channel].abs()).fold(0.0, f32::max);
            if has_byte_channels { 1.5 / 255.0 } else { largest.clamp(0.05, 1.0) / 255.0 }
        });
        Self { absolute, relative: 1.0 / 255.0 }
    }

    fn times(self, factor: f32) -> Self {
        Self { absolute: self.absolute.map(|limit| limit * factor), relative: self.relative * factor }
    }

    fn allows(&self, channel: usize, a: f32, b: f32) -> bool {
        match a.is_finite() && b.is_finite() {
            true => (a - b).abs() <= self.absolute[channel].max(self.relative * a.abs().max(b.abs())),
            false => distance(a, b) == 0.0,
        }
    }

    /// Whether each texel differs.
    pub fn differences<'t>(self, a: &'t Texels, b: &'t Texels) -> impl Iterator<Item = bool> + 't {
        let pairs = a.values.iter().zip(&b.values);
        pairs.map(move |(a, b)| a != b && (0..4).any(|channel| !self.allows(channel, a[channel], b[channel])))
    }
}

/// With `is_exact`, sound code has no reason to round differently.
pub(super) fn classify(samples: &Samples, tolerance: Tolerance, is_exact: bool) -> Option<Difference> {
    let Samples { plain, edge, zero, loud, loud_far_out } = samples;
    let total = plain.values.len();
    let found = |kind, count: usize| Some(Difference { kind, percent: (count * 100).div_ceil(total) as u8 });
    let fine = tolerance.times(0.25);
    let reads_outside: Vec<bool> =
        fine.differences(edge, zero).zip(fine.differences(edge, loud)).map(|(a, b)| a || b).collect();

    let differing = tolerance.differences(plain, edge).zip(&reads_outside);
    let misplaced: Vec<bool> = differing.map(|(differs, outside)| differs && !outside).collect();
    let is_misplaced = match is_exact {
        true => count(misplaced.iter().copied()) > total / STRAY_TEXELS,
        false => has_moved(plain, edge, &misplaced, tolerance.times(2.0)),
    };
    if is_misplaced {
        return found(Kind::Misplaced, count(tolerance.differences(plain, loud)));
    }
    match count(LEAK.differences(edge, loud)) {
        0 => None,
        outside if count(LEAK.differences(edge, loud_far_out)) > total / 4 => found(Kind::ReadsFarOutside, outside),
        outside => found(Kind::ReadsJustOutside, outside),
    }
}

fn count(flags: impl Iterator<Item = bool>) -> usize {
    flags.filter(|&flag| flag).count()
}

/// Whether the `suspect` texels differ by more than rounding or a dither explains.
fn has_moved(plain: &Texels, other: &Texels, suspect: &[bool], tolerance: Tolerance) -> bool {
    let [width, height] = plain.size;
    (0..4).any(|channel| {
        let change = |(index, &is_suspect): (u32, &bool)| {
            let at = [index % width, index / width];
            match is_suspect {
                true => excess(other, plain, at, channel, tolerance) - excess(plain, other, at, channel, tolerance),
                false => 0.0,
            }
        };
        let changes: Vec<f32> = (0..).zip(suspect).map(change).collect();
        let has_changes = changes.iter().any(|&change| change != 0.0);
        has_changes && (width.min(height) < MIN_PICTURE_SIDE || has_biased_region(&changes, plain.size))
    })
}

/// Returns 1 if a texel lies above all of the nine around it in `reference`, -1 if below, and otherwise 0. Only the sign
/// is kept, so that one bright texel does not outweigh a region.
fn excess(texels: &Texels, reference: &Texels, [x, y]: [u32; 2], channel: usize, tolerance: Tolerance) -> f32 {
    let value = texels.values[(y * texels.size[0] + x) as usize][channel];
    let around = (y.saturating_sub(1)..=y + 1).flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
    let mut sides = around.filter_map(|(x, y)| reference.get(x, y)).map(|texel| match texel[channel] {
        other if tolerance.allows(channel, value, other) => 0.0,
        other if value < other || other.is_nan() => -1.0,
        _ => 1.0,
    });
    let first = sides.next().unwrap_or_default();
    if sides.all(|side| side == first) { first } else { 0.0 }
}

fn has_biased_region(changes: &[f32], [width, height]: [u32; 2]) -> bool {
    let starts = |side: u32| {
        let last = side.saturating_sub(REGION);
        (0..last).step_by(REGION as usize / 2).chain([last])
    };
    let window = |side: u32| {
        let length = side.min(REGION);
        (0..length).map(|index| (PI * (index as f32 + 0.5) / length as f32).sin().powi(2)).collect::<Vec<_>>()
    };
    let (across, down) = (window(width), window(height));
    starts(height).flat_map(|top| starts(width).map(move |left| (left, top))).any(|(left, top)| {
        let (mut sum, mut squares) = (0.0, 0.0);
        for (y, row_weight) in (top..).zip(&down) {
            for (change, weight) in changes[(y * width + left) as usize..].iter().zip(&across) {
                let weighted = change * weight * row_weight;
                (sum, squares) = (sum + weighted, squares + weighted * weighted);
            }
        }
        sum.abs() > SIGNIFICANCE * squares.sqrt().max(1.0)
    })
}
