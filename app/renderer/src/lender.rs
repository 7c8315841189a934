//! Shares one renderer between work that waits for the GPU and a page that goes on drawing.

use std::cell::RefCell;

use crate::Renderer;

/// Lends the renderer for one short piece of work at a time, so that a page can go on drawing with it in between.
pub trait Lender {
    /// It may wait for a quiet moment first. It gives `None` to cancel, as it must once the renderer's project changes.
    fn lend<T>(&mut self, work: impl FnOnce(&mut Renderer) -> T) -> impl Future<Output = Option<T>>;
}

impl Lender for Renderer {
    async fn lend<T>(&mut self, work: impl FnOnce(&mut Renderer) -> T) -> Option<T> {
        Some(work(self))
    }
}

impl Lender for &RefCell<Renderer> {
    async fn lend<T>(&mut self, work: impl FnOnce(&mut Renderer) -> T) -> Option<T> {
        Some(work(&mut self.borrow_mut()))
    }
}
