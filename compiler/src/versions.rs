//! The results that a cache keeps under one key.

/// The two results that were used last.
///
/// While a file is broken, each compile builds the project twice: as it is, and with the file's last good text. With
/// room for only one result, the two builds would evict each other's.
pub(crate) struct Versions<T> {
    latest: Option<T>,
    earlier: Option<T>,
}

impl<T> Default for Versions<T> {
    fn default() -> Self {
        Self { latest: None, earlier: None }
    }
}

impl<T> Versions<T> {
    pub fn find(&mut self, mut is_current: impl FnMut(&T) -> bool) -> Option<&T> {
        if !self.latest.as_ref().is_some_and(&mut is_current) {
            self.earlier.as_ref().filter(|earlier| is_current(earlier))?;
            std::mem::swap(&mut self.latest, &mut self.earlier);
        }
        self.latest.as_ref()
    }

    /// Like [`Self::find`], but it does not count as a use, so it has no effect on what is dropped next.
    pub fn peek(&self, is_current: impl Fn(&T) -> bool) -> Option<&T> {
        self.latest.iter().chain(&self.earlier).find(|result| is_current(result))
    }

    /// Drops the result that has been unused for longer.
    pub fn insert(&mut self, result: T) -> &T {
        self.earlier = self.latest.take();
        self.latest.insert(result)
    }
}

impl<T: Clone> Versions<T> {
    pub fn find_or_insert(&mut self, is_current: impl FnMut(&T) -> bool, make: impl FnOnce() -> T) -> T {
        self.find(is_current).cloned().unwrap_or_else(|| self.insert(make()).clone())
    }
}
