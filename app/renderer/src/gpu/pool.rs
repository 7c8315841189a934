//! Objects that a frame borrows. The same requests in the same order get the same objects, and so the same bind groups.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// How many draws an object may go unused. Long enough for a capture that is only taken now and then.
const PATIENCE: u32 = 240;

pub(crate) struct Pool<K, T> {
    shelves: FxHashMap<K, Shelf<T>>,
}

struct Shelf<T> {
    /// With the number of draws since each was last taken.
    all: Vec<(Rc<T>, u32)>,
    /// How many of `all` this draw has taken.
    taken: usize,
    returned: Vec<Rc<T>>,
}

impl<K, T> Default for Pool<K, T> {
    fn default() -> Self {
        Self { shelves: FxHashMap::default() }
    }
}

impl<K: Hash + Eq, T> Pool<K, T> {
    /// Its content is whatever its last user left.
    pub fn take(&mut self, key: K, make: impl FnOnce() -> Rc<T>) -> Rc<T> {
        let shelf =
            self.shelves.entry(key).or_insert_with(|| Shelf { all: Vec::new(), taken: 0, returned: Vec::new() });
        shelf.returned.pop().unwrap_or_else(|| {
            if shelf.taken == shelf.all.len() {
                shelf.all.push((make(), 0));
            }
            let (object, idle) = &mut shelf.all[shelf.taken];
            (shelf.taken, *idle) = (shelf.taken + 1, 0);
            object.clone()
        })
    }

    /// Lets later work of the same draw use it.
    pub fn give_back(&mut self, key: &K, object: Rc<T>) {
        if let Some(shelf) = self.shelves.get_mut(key) {
            shelf.returned.push(object);
        }
    }

    /// Takes everything back. It keeps what the draw used, which is not submitted yet, and with `trim` nothing else.
    pub fn end_draw(&mut self, trim: bool) {
        let patience = if trim { 0 } else { PATIENCE };
        self.shelves.retain(|_, shelf| {
            shelf.all[shelf.taken..].iter_mut().for_each(|(_, idle)| *idle += 1);
            shelf.all.retain(|(_, idle)| *idle <= patience);
            shelf.returned.clear();
            shelf.taken = 0;
            !shelf.all.is_empty()
        });
    }
}
