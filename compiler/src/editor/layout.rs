//! Formatting as small edits, so that an editor keeps its cursor and its marks.

use passlab_model::source::{Span, TextEdit};

/// Returns edits that change only whitespace, for as long as the other characters of both texts agree from the start
/// and from the end. One edit covers whatever lies between.
pub(super) fn edits_between(old: &str, new: &str) -> Vec<TextEdit> {
    let non_blank =
        |text: &str| text.char_indices().filter(|(_, each)| !each.is_ascii_whitespace()).collect::<Vec<_>>();
    let (before, after) = (non_blank(old), non_blank(new));
    let is_same = |(a, b): &(&(usize, char), &(usize, char))| a.1 == b.1;
    let head: Vec<_> = before.iter().zip(&after).take_while(is_same).collect();
    let tail: Vec<_> =
        before[head.len()..].iter().rev().zip(after[head.len()..].iter().rev()).take_while(is_same).collect();
    let anchors = head.into_iter().chain(tail.into_iter().rev()).map(|(a, b)| (a.0, b.0, a.1.len_utf8()));
    let (mut edits, mut from_old, mut from_new) = (Vec::new(), 0, 0);
    for (in_old, in_new, length) in anchors.chain([(old.len(), new.len(), 0)]) {
        if old[from_old..in_old] != new[from_new..in_new] {
            edits.push(TextEdit { span: Span::new(from_old, in_old), text: new[from_new..in_new].to_owned() });
        }
        (from_old, from_new) = (in_old + length, in_new + length);
    }
    edits
}
