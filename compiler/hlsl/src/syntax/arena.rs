//! A list of syntax nodes whose start is shared, so that a shader does not copy the nodes of its prelude.

use std::ops::Index;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Arena<T> {
    shared: Arc<Vec<T>>,
    own: Vec<T>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { shared: Arc::default(), own: Vec::new() }
    }
}

impl<T: Clone> Arena<T> {
    pub fn len(&self) -> usize {
        self.shared.len() + self.own.len()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.own.reserve(additional);
    }

    pub fn push(&mut self, node: T) {
        self.own.push(node);
    }

    /// The node must have been added since the last call of [`share`](Self::share).
    pub fn own_mut(&mut self, index: usize) -> &mut T {
        &mut self.own[index - self.shared.len()]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (0..self.len()).map(|index| &self[index])
    }

    /// Makes the nodes so far immutable, and free to clone.
    pub fn share(&mut self) {
        Arc::make_mut(&mut self.shared).extend(std::mem::take(&mut self.own));
    }
}

impl<T> Index<usize> for Arena<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.shared.get(index).unwrap_or_else(|| &self.own[index - self.shared.len()])
    }
}
