//! A map that forgets what has not been used lately.

use rustc_hash::FxHashMap;

/// How many compiles an unused entry is kept for, so that an undo finds it.
const LIFETIME: u64 = 16;

pub(super) struct Recent<T> {
    /// Each with the age at which it was last used.
    entries: FxHashMap<u64, (T, u64)>,
    age: u64,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), age: 0 }
    }
}

impl<T> Recent<T> {
    pub fn get(&mut self, key: u64) -> Option<&T> {
        let (value, used) = self.entries.get_mut(&key)?;
        *used = self.age;
        Some(value)
    }

    pub fn insert(&mut self, key: u64, value: T) {
        self.entries.insert(key, (value, self.age));
    }

    pub fn get_or_insert_with(&mut self, key: u64, make: impl FnOnce() -> T) -> &mut T {
        let (value, used) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *used = self.age;
        value
    }

    /// Ends a compile. An entry that `is_held` stays, however old it is.
    pub fn sweep(&mut self, is_held: impl Fn(&T) -> bool) {
        self.age += 1;
        self.entries.retain(|_, (value, used)| *used + LIFETIME >= self.age || is_held(value));
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }
}
