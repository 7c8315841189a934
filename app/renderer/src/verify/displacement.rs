//! Tells whether a picture has moved with the view's corner, or has only been rounded or dithered differently.
//!
//! Filters round differently there, so a texel has *changed* only if it leaves the range of its neighbours. A pattern
//! that follows `SV_Position` starts elsewhere, which changes many texels but keeps each region's mean. So a picture has
//! moved if the changes of some region agree and shift its mean, or if they are one small mark, such as a reticle.

use std::f32::consts::PI;

use passlab_model::assets::Texels;

use super::compare::Tolerance;

/// The side of a region, in texels. Its smooth window cancels patterns with periods of up to half of this.
const REGION: u32 = 48;
/// A buffer with a shorter side holds data, not a picture, so it has no regions.
const MIN_PICTURE_SIDE: u32 = 16;
/// How many standard deviations a region's changes must add up to.
const SIGNIFICANCE: f32 = 5.0;
/// The share of a region's differences that must be left once those of opposite sign have cancelled.
const MIN_SHIFT: f32 = 0.25;
/// Under a nudge, a region of noise has changed in more than this share of its texels, and shifted by less than that.
const MIN_NOISE_DENSITY: f32 = 0.1;
const MAX_NOISE_SHIFT: f32 = 0.75;
/// How much more a far move may change noise than a nudge does, by chance.
const MAX_NOISE_GROWTH: f32 = 1.25;
/// The usual hashes make patches more often than chance would.
const HASH_MARGIN: f32 = 1.3;
/// A region in which nearly every texel agrees has always shifted.
const MAX_COARSENESS: f32 = 5.5;
/// Values of more than this many tolerances are compared by their ratio.
pub(super) const KNEE: f32 = 8.0;
/// Fewer texels than this may be a sparkle, or a thin detail that a rounded read has missed. `marks` tells.
const MIN_MARK: usize = 8;
/// A mark covers at most one texel in this many.
const MAX_MARK_SHARE: usize = 50;
/// A mark's mean difference, on the compressed scale. A faint pattern may show on one highlight alone.
pub(super) const MIN_MARK_CONTRAST: f32 = 0.5;

/// How one channel of a picture differs from the plain one.
struct Comparison {
    /// The sign of each texel's change, or 0.
    changes: Vec<f32>,
    /// On the compressed scale.
    differences: Vec<f32>,
}

/// The sums of a region, under its window.
struct Region {
    /// How far its changes agree, in standard deviations of unrelated ones.
    agreement: f32,
    /// The share of its texels that have changed.
    density: f32,
    /// The share of its differences that is left once those of opposite sign have cancelled.
    shift: f32,
}

/// Only the texels that are `comparable` count.
pub(super) fn has_moved(
    plain: &Texels,
    other: &Texels,
    nudged: Option<&Texels>,
    comparable: &[bool],
    tolerance: Tolerance,
) -> bool {
    let [width, height] = plain.size;
    (0..4).any(|channel| {
        let compare = |other| Comparison::of(plain, other, comparable, channel, tolerance);
        let moved = compare(other);
        if moved.changes.iter().all(|&change| change == 0.0) {
            return false;
        }
        if width.min(height) < MIN_PICTURE_SIDE {
            return true;
        }
        let shifted = regions(&moved, plain.size).into_iter().filter(|region| region.shift > MIN_SHIFT);
        let agreement = shifted.map(|region| region.agreement).fold(0.0, f32::max);
        let coarseness = || nudged.map_or(1.0, |nudged| coarseness(&compare(nudged), &moved, plain.size));
        (agreement > SIGNIFICANCE && agreement > SIGNIFICANCE * coarseness())
            || is_one_mark(&moved.changes, &moved.differences, width as usize)
    })
}

/// How much more than unrelated texels those of a pass's noise agree by chance, as they do if its grains are large.
/// A nudge changes such noise everywhere and as much as any move does, and a misplaced picture less.
fn coarseness(nudged: &Comparison, moved: &Comparison, size: [u32; 2]) -> f32 {
    let total = |it: &Comparison| it.differences.iter().map(|difference| difference.abs()).sum::<f32>();
    if total(moved) > MAX_NOISE_GROWTH * total(nudged) {
        return 1.0;
    }
    let nudged = regions(nudged, size);
    let is_noisy = |region: &&Region| region.density > MIN_NOISE_DENSITY && region.shift < MAX_NOISE_SHIFT;
    let squares: Vec<f32> = nudged.iter().filter(is_noisy).map(|region| region.agreement.powi(2)).collect();
    if squares.len() * 2 < nudged.len() {
        return 1.0;
    }
    (HASH_MARGIN * (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()).clamp(1.0, MAX_COARSENESS)
}

impl Comparison {
    fn of(plain: &Texels, other: &Texels, comparable: &[bool], channel: usize, tolerance: Tolerance) -> Self {
        let (width, knee) = (plain.size[0], KNEE * tolerance.absolute[channel]);
        let pairs = plain.values.iter().zip(&other.values).zip(comparable);
        let pairs = pairs.map(|((a, b), &is_comparable)| is_comparable.then_some((a[channel], b[channel])));
        let compare = |(index, pair): (u32, Option<(f32, f32)>)| {
            let Some((a, b)) = pair.filter(|(a, b)| a != b) else { return (0.0, 0.0) };
            let at = [index % width, index / width];
            let change = match tolerance.allows(channel, a, b) {
                true => 0.0,
                false => excess(other, plain, at, channel, tolerance) - excess(plain, other, at, channel, tolerance),
            };
            (change, compressed(b, knee) - compressed(a, knee))
        };
        let (changes, differences) = (0..).zip(pairs).map(compare).unzip();
        Self { changes, differences }
    }
}

/// On this scale a highlight does not outweigh its region, and a pattern that multiplies the scene is equally strong
/// everywhere. A NaN lies below all numbers.
pub(super) fn compressed(value: f32, knee: f32) -> f32 {
    const LIMIT: f32 = 1e9;
    if value.is_nan() { -LIMIT.asinh() } else { (value / knee).clamp(-LIMIT, LIMIT).asinh() }
}

/// Returns 1 if a texel lies above all of the nine around it in `reference`, -1 if below, and otherwise 0. Only the sign
/// is kept, so that one bright texel does not outweigh a region.
pub(super) fn excess(
    texels: &Texels,
    reference: &Texels,
    [x, y]: [u32; 2],
    channel: usize,
    tolerance: Tolerance,
) -> f32 {
    let value = texels.values[(y * texels.size[0] + x) as usize][channel];
    let around = (y.saturating_sub(1)..=y + 1).flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
    let mut sides = around.filter_map(|(x, y)| reference.get(x, y)).map(|texel| match texel[channel] {
        // A filter spreads a NaN to one side or the other as it rounds, so nothing is known next to one.
        other if other.is_nan() || tolerance.allows(channel, value, other) => 0.0,
        other if value < other => -1.0,
        _ => 1.0,
    });
    let first = sides.next().unwrap_or_default();
    if sides.all(|side| side == first) { first } else { 0.0 }
}

/// Whether most changes lie in two patches: where a mark was, and where it went. A pattern has many more.
fn is_one_mark(changes: &[f32], differences: &[f32], width: usize) -> bool {
    let (mut left, mut marks) = (changes.to_vec(), Vec::new());
    for start in 0..left.len() {
        if left[start] == 0.0 {
            continue;
        }
        let patch = take_patch(&mut left, start, width);
        let contrast = patch.iter().map(|&index| differences[index].abs()).sum::<f32>() / patch.len() as f32;
        if (MIN_MARK..=changes.len() / MAX_MARK_SHARE).contains(&patch.len()) && contrast >= MIN_MARK_CONTRAST {
            marks.push(patch.len());
        }
    }
    marks.sort_unstable();
    let in_marks: usize = marks.iter().rev().take(2).sum();
    in_marks * 4 > changes.iter().filter(|&&change| change != 0.0).count() * 3
}

/// Clears the changes that are connected to the one at `start` and have its sign, and returns their indices.
fn take_patch(changes: &mut [f32], start: usize, width: usize) -> Vec<usize> {
    let sign = std::mem::take(&mut changes[start]);
    let (mut patch, mut next) = (vec![start], 0);
    while let Some(&index) = patch.get(next) {
        next += 1;
        let (x, y) = (index % width, index / width);
        for y in y.saturating_sub(1)..=y + 1 {
            for x in x.saturating_sub(1)..=(x + 1).min(width - 1) {
                if let Some(change) = changes.get_mut(y * width + x).filter(|change| **change * sign > 0.0) {
                    *change = 0.0;
                    patch.push(y * width + x);
                }
            }
        }
    }
    patch
}

fn regions(Comparison { changes, differences }: &Comparison, [width, height]: [u32; 2]) -> Vec<Region> {
    let starts = |side: u32| {
        let last = side.saturating_sub(REGION);
        (0..last).step_by(REGION as usize / 2).chain([last])
    };
    let window = |side: u32| {
        let length = side.min(REGION);
        (0..length).map(|index| (PI * (index as f32 + 0.5) / length as f32).sin().powi(2)).collect::<Vec<_>>()
    };
    let (across, down) = (window(width), window(height));
    let area = across.iter().sum::<f32>() * down.iter().sum::<f32>();
    let region = |(left, top): (u32, u32)| {
        let (mut votes, mut squares, mut changed, mut shift, mut total) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for (y, row_weight) in (top..).zip(&down) {
            for (index, weight) in ((y * width + left) as usize..).zip(&across) {
                let (vote, difference) =
                    (changes[index] * weight * row_weight, differences[index] * weight * row_weight);
                (votes, squares) = (votes + vote, squares + vote * vote);
                changed += if vote == 0.0 { 0.0 } else { weight * row_weight };
                (shift, total) = (shift + difference, total + difference.abs());
            }
        }
        Region {
            agreement: f32::abs(votes) / f32::sqrt(squares).max(1.0),
            density: changed / area,
            shift: f32::abs(shift) / f32::max(total, f32::MIN_POSITIVE),
        }
    };
    starts(height).flat_map(|top| starts(width).map(move |left| (left, top))).map(region).collect()
}
