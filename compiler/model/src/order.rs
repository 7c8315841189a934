//! Sorting with one copy of the code. The standard sort is compiled again for each type and comparison, at about 5 kB
//! of wasm each, and so is the one inside `collect` for a `BTreeMap` or a `BTreeSet`.

use std::cmp::Ordering;

/// Stable sorts. Each comparison is an indirect call, so a hot loop is better off with the standard ones.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let sources = sorted_indices(self.len(), &mut |a, b| compare(&self[a], &self[b]));
            permute(sources, &mut |a, b| self.swap(a, b));
        }
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `sources[i]` to `i`, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        while sources[at] != start {
            let from = std::mem::replace(&mut sources[at], at);
            swap(at, from);
            at = from;
        }
        sources[at] = at;
    }
}

pub trait Gather: Iterator + Sized {
    /// `collect` for a `BTreeMap` or a `BTreeSet`, which inserts the items instead of sorting them first.
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> Gather for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_ordered_as_the_standard_stable_sort_does_it() {
        for length in 0..=6 {
            for digits in 0..4_u32.pow(length) {
                let mut ours: Vec<(u32, u32)> = (0..length).map(|at| (digits / 4_u32.pow(at) % 4, at)).collect();
                let mut standard = ours.clone();
                ours.order_by_key(|&(key, _)| key);
                standard.sort_by_key(|&(key, _)| key);
                assert_eq!(ours, standard);
            }
        }
    }
}
