//! Splits the check of large shared code into groups of functions, so that an edit checks few of them again.
//!
//! Each group is a [slice](super::slice): a run of neighbouring functions, those that they name, and all text that is
//! not a function. A run ends after a name whose hash is a multiple of the group length, so adding or removing a
//! function moves no other border. If `B` is such a name in
//!
//! ```text
//! #define K 2   float A() { return K; }   float B() { return 1; }   float C() { return A(); }
//! ```
//!
//! the groups are `K A B` and `K A C`. An edit of `B` or `C` checks one of them again, and an edit of `A` both.

use passlab_hlsl::syntax::NameHash;

use super::code::Code;
use super::slice::Slice;

/// The least average number of functions in a group.
const GROUP_LENGTH: usize = 32;
const MOST_GROUPS: usize = 32;
/// Starting a run of the front end takes about as long as checking this much text.
const RUN_BYTES: usize = 2 << 10;
/// How many times as long as one check of the whole code the groups may take together.
const MOST_OVERHEAD: usize = 2;
/// Smaller code is checked quickly as a whole. Larger code may reach a limit, which only one check of all of it finds.
const CODE_BYTES: std::ops::Range<usize> = 16 << 10..512 << 10;

pub(super) struct Groups<'a> {
    /// What every group holds.
    pub common: Slice<'a>,
    pub slices: Vec<Slice<'a>>,
}

/// `None` if one check of the whole code is better.
pub(super) fn split(code: &Code) -> Option<Groups<'_>> {
    let bytes = Slice::whole(code).bytes();
    if !CODE_BYTES.contains(&bytes) {
        return None;
    }
    let common = Slice::without_functions(code, |text| text.chunk.extent().is_some());
    let names = common.omitted_in_order();
    let length = GROUP_LENGTH.max((2 * names.len() / MOST_GROUPS).next_power_of_two());
    // Longer groups repeat less of the code that they have in common.
    let slices = [length, 4 * length].into_iter().find_map(|length| cut(&common, &names, length, bytes))?;
    Some(Groups { common, slices })
}

fn cut<'a>(common: &Slice<'a>, names: &[NameHash], length: usize, code_bytes: usize) -> Option<Vec<Slice<'a>>> {
    let runs: Vec<_> = names.split_inclusive(|name| name.0.is_multiple_of(length as u64)).collect();
    if !(2..=MOST_GROUPS).contains(&runs.len()) {
        return None;
    }
    let (mut slices, mut budget) = (Vec::new(), MOST_OVERHEAD * code_bytes);
    for run in runs {
        let mut slice = common.clone();
        slice.keep(run.to_vec());
        budget = budget.checked_sub(slice.bytes() + RUN_BYTES)?;
        slices.push(slice);
    }
    Some(slices)
}
