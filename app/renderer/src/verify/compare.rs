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
//! Where the view has moved, sound code differs too, so `displacement` decides.

use passlab_model::assets::Texels;

use super::displacement::has_moved;
use super::noise::is_reseeded;
use crate::difference::distance;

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
    /// As `edge`, with the view's corner only a few texels in.
    pub nudged: Option<Texels>,
    /// As `edge`, with the positions that are rebuilt from depth moved by a hair.
    pub stretched: Vec<Texels>,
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
    pub absolute: [f32; 4],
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

    pub fn times(self, factor: f32) -> Self {
        Self { absolute: self.absolute.map(|limit| limit * factor), relative: self.relative * factor }
    }

    pub fn allows(&self, channel: usize, a: f32, b: f32) -> bool {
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
    let Samples { plain, edge, zero, loud, loud_far_out, nudged, stretched } = samples;
    let total = plain.values.len();
    let found = |kind, count: usize| Some(Difference { kind, percent: (count * 100).div_ceil(total) as u8 });
    let fine = tolerance.times(0.25);
    let mut is_comparable: Vec<bool> =
        fine.differences(edge, zero).zip(fine.differences(edge, loud)).map(|(a, b)| !a && !b).collect();
    // A floor that lies exactly on a line of a world grid falls on either side of it, as its position is rounded.
    for other in stretched {
        let flips = tolerance.times(2.0).differences(edge, other);
        is_comparable.iter_mut().zip(flips).for_each(|(is_comparable, flips)| *is_comparable &= !flips);
    }

    let is_misplaced = match is_exact {
        true => {
            let differing = tolerance.differences(plain, edge).zip(&is_comparable);
            count(differing.map(|(differs, &is_comparable)| differs && is_comparable)) > total / STRAY_TEXELS
                && !is_reseeded(plain, edge, tolerance)
        }
        false => has_moved(plain, edge, nudged.as_ref(), &is_comparable, tolerance.times(2.0)),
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
