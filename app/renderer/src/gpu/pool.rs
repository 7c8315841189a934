//! A pool of objects that a frame uses for a while. The same requests in the same order get the same objects, so their
//! bind groups can be reused.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// How many draws an object may go unused. Long enough for a capture that is only taken now and then.
const MAX_IDLE_DRAWS: u32 = 240;

pub(crate) struct Pool<K, T> {
    buckets: FxHashMap<K, Bucket<T>>,
}

struct Bucket<T> {
    /// Each object, with the number of draws since it was last taken.
    all: Vec<(Rc<T>, u32)>,
    /// How many of `all` this draw has taken.
    taken: usize,
    returned: Vec<Rc<T>>,
}

impl<K, T> Default for Pool<K, T> {
    fn default() -> Self {
        Self { buckets: FxHashMap::default() }
    }
}

impl<K: Hash + Eq, T> Pool<K, T> {
    /// The object still holds whatever its last user left in it.
    pub fn take(&mut self, key: K, make: impl FnOnce() -> Rc<T>) -> Rc<T> {
        let bucket =
            self.buckets.entry(key).or_insert_with(|| Bucket { all: Vec::new(), taken: 0, returned: Vec::new() });
        bucket.returned.pop().unwrap_or_else(|| {
            if bucket.taken == bucket.all.len() {
                bucket.all.push((make(), 0));
            }
            let (object, idle) = &mut bucket.all[bucket.taken];
            (bucket.taken, *idle) = (bucket.taken + 1, 0);
            object.clone()
        })
    }

    /// Lets later work of the same draw use it.
    pub fn release(&mut self, key: &K, object: Rc<T>) {
        if let Some(bucket) = self.buckets.get_mut(key) {
            bucket.returned.push(object);
        }
    }

    /// Makes every object available again. Those that the draw used are always kept, because its commands are not
    /// submitted yet. With `trim`, all others are dropped.
    pub fn end_draw(&mut self, trim: bool) {
        let max_idle = if trim { 0 } else { MAX_IDLE_DRAWS };
        self.buckets.retain(|_, bucket| {
            bucket.all[bucket.taken..].iter_mut().for_each(|(_, idle)| *idle += 1);
            bucket.all.retain(|(_, idle)| *idle <= max_idle);
            bucket.returned.clear();
            bucket.taken = 0;
            !bucket.all.is_empty()
        });
    }
}
