//! The engine's only way to the tracer, the check and the recorder, which keeps their code out of the first download.

use std::cell::Cell;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, OptionFuture, join};
use leptos::prelude::*;

use super::Engine;
use super::checker::Checker;
use crate::viewer::{Request, Viewer};

#[derive(Clone, Copy)]
pub(super) struct Tools {
    /// This and the next take whether the view is at rest.
    pub trace: fn(&mut Engine, bool) -> LocalBoxFuture<'_, ()>,
    pub read_findings: fn(&mut Engine, bool) -> LocalBoxFuture<'static, ()>,
    pub check_what_is_due: fn(&Checker) -> LocalBoxFuture<'_, ()>,
    pub open_recorder: fn(&Engine),
}

thread_local! {
    static TOOLS: Cell<Option<Tools>> = const { Cell::new(None) };
}

/// An embed never has them.
pub(super) fn tools() -> Option<Tools> {
    TOOLS.get()
}

pub fn install_tools(viewer: Viewer) {
    // The optimiser would see that only one value is ever stored, and call these directly.
    TOOLS.set(std::hint::black_box(Some(Tools {
        trace: |engine, is_at_rest| {
            Box::pin(async move {
                engine.rehearse_trace().await;
                if is_at_rest {
                    engine.record_trace().await;
                }
            })
        },
        read_findings: |engine, is_at_rest| {
            let history = OptionFuture::from(engine.read_pixel_history());
            join(history, engine.measure_difference(is_at_rest)).map(drop).boxed_local()
        },
        check_what_is_due: |checker| checker.check_what_is_due().boxed_local(),
        open_recorder: Engine::open_recorder,
    })));
    // A link's pin and the first check have waited for this.
    if viewer.pin.read_untracked().is_some() {
        viewer.request(Request::Draw);
    }
    viewer.request(Request::Check);
}
