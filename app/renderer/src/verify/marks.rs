//! Finds a displaced mark of a few texels, such as a dot at the centre of the view.
//!
//! A rounded read may lose a sparkle too, so a lost mark is only a suspicion. It is a fault if the same mark turns up
//! elsewhere when the view is nudged. Noise that follows `SV_Position` also loses and gains specks in a small spot, but
//! they do not keep their shape.

use passlab_model::assets::Texels;

use super::compare::Tolerance;
use super::displacement::{KNEE, MIN_MARK_CONTRAST, compressed, excess};
use crate::conditions::NUDGE;

/// A small mark fits in a square of this side.
const MAX_SIDE: u32 = 12;

/// The texels that stand out in one picture, and that another has nothing like nearby.
pub(super) struct Mark(Vec<Speck>);

#[derive(PartialEq)]
struct Speck {
    at: [u32; 2],
    /// Whether each channel is above or below the other picture's.
    signs: [f32; 4],
}

impl Mark {
    /// `None` unless there are such texels, and all of them lie close together.
    pub fn only_in(texels: &Texels, other: &Texels, tolerance: Tolerance) -> Option<Self> {
        let (width, mut specks) = (texels.size[0], Vec::<Speck>::new());
        for (index, (own, theirs)) in (0..).zip(texels.values.iter().zip(&other.values)).filter(|(_, (a, b))| a != b) {
            let at = [index % width, index / width];
            let sign = |channel: usize| {
                let [own, theirs] = [own, theirs].map(|it| compressed(it[channel], KNEE * tolerance.absolute[channel]));
                if (own - theirs).abs() < MIN_MARK_CONTRAST {
                    0.0
                } else {
                    excess(texels, other, at, channel, tolerance)
                }
            };
            let signs = std::array::from_fn(sign);
            if signs != [0.0; 4] {
                if specks.iter().any(|speck| (0..2).any(|axis| speck.at[axis].abs_diff(at[axis]) >= MAX_SIDE)) {
                    return None;
                }
                specks.push(Speck { at, signs });
            }
        }
        (!specks.is_empty()).then_some(Self(specks))
    }

    /// Whether this mark of `plain` is somewhere else in `nudged`. One that `follows_corner` must have moved as the
    /// view did, while one that follows the texture's size may be anywhere.
    pub fn has_moved(&self, plain: &Texels, nudged: &Texels, tolerance: Tolerance, follows_corner: bool) -> bool {
        let (lost, gained) = (Self::only_in(plain, nudged, tolerance), Self::only_in(nudged, plain, tolerance));
        lost.zip(gained).is_some_and(|(lost, gained)| {
            let is_found = |speck| lost.0.contains(speck) && gained.0.iter().any(|other| other.signs == speck.signs);
            // The corner may be added or subtracted, in a buffer of full or of half size.
            let mut shifts = [-2, 2, -1, 1].into_iter().map(|halves| halves * NUDGE as i32 / 2);
            self.0.iter().any(is_found) && (!follows_corner || shifts.any(|shift| lost.is_shifted_to(&gained, shift)))
        })
    }

    /// Whether the two have nearly the same shape, this far apart on both axes. A background may hide some specks.
    fn is_shifted_to(&self, other: &Self, shift: i32) -> bool {
        let moved = self.0.iter().map(|speck| speck.at.map(|at| at.wrapping_add_signed(shift)));
        let shared = moved.filter(|&at| other.0.iter().any(|speck| speck.at == at)).count();
        shared * 3 >= self.0.len().max(other.0.len()) * 2
    }
}
