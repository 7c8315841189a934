//! A way to change one part of a pipeline or a scene, without knowing where it lies or how it is saved.

use std::sync::Arc;

use crate::edits::Mutation;

pub struct Part<T>(Arc<dyn Fn(Mutation<T>) + Send + Sync>);

impl<T: 'static> Part<T> {
    pub fn new(save: impl Fn(Mutation<T>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(save))
    }

    /// A part of this part. If `find` no longer finds it, a change does nothing.
    pub fn inner<U: 'static>(
        &self,
        find: impl Fn(&mut T) -> Option<&mut U> + Clone + Send + Sync + 'static,
    ) -> Part<U> {
        let outer = self.0.clone();
        Part::new(move |change: Mutation<U>| {
            let find = find.clone();
            outer(Box::new(move |whole| find(whole).into_iter().for_each(&change)));
        })
    }

    /// A function for a field to call with its new value.
    pub fn setter<V, F>(&self, set: F) -> impl Fn(V) + Send + Sync + use<T, V, F>
    where
        V: Clone + 'static,
        F: Fn(&mut T, V) + Clone + Send + Sync + 'static,
    {
        let save = self.0.clone();
        move |value: V| {
            let set = set.clone();
            save(Box::new(move |part| set(part, value.clone())));
        }
    }
}
