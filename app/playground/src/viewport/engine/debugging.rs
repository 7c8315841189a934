//! The engine's part of the debugger: the pinned pixel's trace and history, and the difference of two versions.

use std::sync::Arc;

use futures::future::{join, join_all};
use leptos::prelude::*;
use passlab_renderer::difference::Difference;
use passlab_renderer::inspect::{Encoding, InspectedTexture};
use passlab_renderer::plan::StepId;
use passlab_renderer::trace::{Traced, find_writer, trace};

use super::Engine;
use crate::viewer::Comparison;
use crate::viewer::pin::{Invocation, Recording, Written};

/// As in `dsc render --compare`.
const TOLERANCE: f64 = 1.0 / 255.0;

impl Engine {
    /// The device builds a shader when it is first used, so one that a click is likely to need is used once before.
    pub(super) async fn rehearse_trace(&mut self) {
        let shader = self.renderer.borrow().project().traced.as_ref().and_then(|traced| traced.shader_ids().last());
        let is_likely = self.viewer.likely_pin.read_untracked().is_some();
        if shader.is_some() && is_likely && self.rehearsed != shader {
            _ = self.trace(Invocation::Pixel([0, 0])).await;
        }
        self.rehearsed = shader;
    }

    /// It draws the frame again, so call it before the draw whose textures are shown.
    pub(super) async fn record_trace(&mut self) {
        let (viewer, project) = (self.viewer, self.renderer.borrow().project().clone());
        let Some((step, invocation)) = untrack(|| viewer.invocation()) else {
            if viewer.seen.recording.read_untracked().is_some() {
                self.reporter.replace(viewer.seen.recording, None);
            }
            return;
        };
        // Until the step has been compiled, and while its code has errors, the last trace stays.
        let is_compiled = project.traced.as_ref().is_some_and(|traced| StepId::from(&traced.target) == step);
        let compiled = untrack(|| viewer.app.compiler.compiled()).filter(|it| Arc::ptr_eq(&it.project, &project));
        let (Some(compiled), true) = (compiled, is_compiled) else { return };
        let (at, outcome) = self.trace(invocation.clone()).await;
        let recording = Recording { step, invocation, at, outcome, files: compiled.files };
        self.reporter.replace(viewer.seen.recording, Some(Arc::new(recording)));
    }

    async fn trace(&mut self, invocation: Invocation) -> ([u32; 3], Result<Traced, String>) {
        let (lender, view, settings) = (&mut &*self.renderer, &mut self.timeline.view, &self.settings);
        let at = match invocation {
            Invocation::Pixel([x, y]) => [x, y, 0],
            Invocation::Thread(thread) => thread,
            Invocation::WriterOf(buffer, [x, y]) => match find_writer(lender, view, settings, &buffer, [x, y]).await {
                Ok(Some(thread)) => thread,
                Ok(None) => return ([x, y, 0], Err(format!("no thread stores to {} at {x},{y}", buffer.name()))),
                Err(error) => return ([x, y, 0], Err(error.to_string())),
            },
        };
        (at, trace(lender, view, settings, at).await.map_err(|error| error.to_string()))
    }

    pub(super) fn read_pixel_history(&mut self) -> Option<impl Future<Output = ()> + use<>> {
        let (viewer, reporter, drawn, pin) = (self.viewer, self.reporter, self.drawn.as_ref()?, self.viewer.pin.get()?);
        let mut reads = Vec::new();
        for capture in viewer.history_captures() {
            let (Some(image), Some(step)) = (drawn.image(&drawn.frame, &capture), capture.after.clone()) else {
                continue;
            };
            let (texel, channels) = (pin.texel_in(image.size()), image.format().channels());
            let source = InspectedTexture { view: image.view().clone(), channels, encoding: Encoding::Plain };
            let read = self.inspector.texel(&source, texel);
            reads.push(
                async move { Some(Written { step, texel, values: read.await?.stored[..channels.into()].into() }) },
            );
        }
        Some(async move {
            reporter.replace(viewer.seen.pixel_history, join_all(reads).await.into_iter().flatten().collect());
        })
    }

    /// It reads both sides back whole, so only a paused frame is measured.
    pub(super) fn measure_difference(&mut self, is_at_rest: bool) -> impl Future<Output = ()> + use<> {
        let (seen, reporter) = (self.viewer.seen, self.reporter);
        let is_wanted = is_at_rest && self.viewer.comparison() == Some(Comparison::Versions);
        let reads = self.drawn.as_ref().filter(|_| is_wanted).and_then(|drawn| {
            let (now, pinned) = (drawn.main_image()?, drawn.left_image()?);
            let channels = drawn.shown().map_or(3, |shown| shown.channels.into());
            let mut renderer = self.renderer.borrow_mut();
            (now.size() == pinned.size()).then(|| (join(renderer.read_back(now), renderer.read_back(pinned)), channels))
        });
        async move {
            let mut figures = None;
            if let Some((texels, channels)) = reads
                && let (Ok(now), Ok(pinned)) = texels.await
            {
                figures = Some(Difference::between(&now, &pinned, channels).figures(TOLERANCE));
            }
            reporter.publish(seen.difference, figures);
        }
    }
}
