//! A piece of the viewer's state, which anyone may read.

use std::ops::Deref;

use leptos::prelude::*;

/// Reads as a signal. Only the viewer's own commands and the engine's [`Reporter`] can change it.
pub struct Setting<T> {
    read: ReadSignal<T>,
    pub(super) signal: RwSignal<T>,
}

impl<T> Clone for Setting<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Setting<T> {}

impl<T> Deref for Setting<T> {
    type Target = ReadSignal<T>;

    fn deref(&self) -> &ReadSignal<T> {
        &self.read
    }
}

impl<T: Default + Send + Sync + 'static> Default for Setting<T> {
    fn default() -> Self {
        let signal = RwSignal::new(T::default());
        Self { read: signal.read_only(), signal }
    }
}

impl<T: PartialEq + Send + Sync + 'static> Setting<T> {
    /// Wakes its readers only if that changes it.
    pub(super) fn set(self, value: T) {
        if *self.read.read_untracked() != value {
            self.signal.set(value);
        }
    }
}

/// The engine's right to say what it has drawn. [`Viewer::connect`](super::Viewer::connect) gives out the only one.
#[derive(Clone, Copy)]
pub struct Reporter(pub(super) ());

impl Reporter {
    /// Wakes the readers only if that changes the setting.
    pub fn publish<T: PartialEq + Send + Sync + 'static>(self, setting: Setting<T>, value: T) {
        setting.set(value);
    }

    /// For a value that is known to be new.
    pub fn replace<T: Send + Sync + 'static>(self, setting: Setting<T>, value: T) {
        setting.signal.set(value);
    }
}
