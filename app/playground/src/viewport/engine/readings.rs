//! What is read back from a drawn frame: texels, statistics, thumbnails and files.

use futures::future::OptionFuture;
use glam::Vec2;
use leptos::prelude::*;
use passlab_model::assets::Texels;
use passlab_model::order::Gather;
use passlab_model::watch::UNREACHED;
use passlab_protocol::codec;
use passlab_renderer::inspect::{Layer, Rect, Statistics};

use super::Engine;
use super::tools::tools;
use crate::viewer::inspection::{Kind, fitted_range, range_with_headroom};
use crate::viewer::{Reading, Request, THUMBNAIL_SIZE, Tab};
use crate::{bridge, media};

impl Engine {
    /// Submits the reads at once, and returns a future that publishes them. Only a `report` includes the costly ones.
    pub(super) fn take_readings(&mut self, report: bool) -> impl Future<Output = ()> + use<> {
        let (seen, reporter) = (self.viewer.seen, self.reporter);
        let reading = OptionFuture::from(self.read_pointer());
        let report = report.then(|| {
            let listed = self.viewer.tab.get() == Tab::Buffers;
            let statistics = OptionFuture::from(self.read_statistics());
            (statistics, OptionFuture::from(listed.then(|| self.read_thumbnails()).flatten()))
        });
        async move {
            let reading = reading.await.flatten();
            if reading.is_some() || seen.reading.read_untracked().is_some() {
                reporter.replace(seen.reading, reading);
            }
            if let Some((statistics, thumbnails)) = report {
                reporter.publish(seen.statistics, statistics.await.flatten());
                thumbnails.await;
            }
        }
    }

    fn read_pointer(&mut self) -> Option<impl Future<Output = Option<Reading>> + use<>> {
        let (viewer, drawn) = (self.viewer, self.drawn.as_ref().filter(|drawn| drawn.inspected.is_some())?);
        let (source, _) = drawn.main(viewer)?;
        let canvas = Rect { origin: Vec2::ZERO, size: self.full_size };
        let position = viewer.style().lens.texel_at(canvas, source.size(), viewer.pointer.get()?)?;
        let texel = self.inspector.texel(&source, position);
        let other = drawn.compared(viewer).filter(|other| other.size() == source.size());
        let compared = OptionFuture::from(other.map(|other| self.inspector.texel(&other, position)));
        Some(async move { Some(Reading { position, texel: texel.await?, compared: compared.await.flatten() }) })
    }

    fn read_statistics(&mut self) -> Option<impl Future<Output = Option<Statistics>> + use<>> {
        let (source, mapping) = self.drawn.as_ref().filter(|drawn| drawn.inspected.is_some())?.main(self.viewer)?;
        Some(self.inspector.statistics(&source, &mapping))
    }

    fn read_thumbnails(&mut self) -> Option<impl Future<Output = ()> + use<>> {
        let (thumbnails, reporter) = (self.viewer.seen.thumbnails, self.reporter);
        let (buffers, layers) = self.drawn.as_ref()?.thumbnails();
        let [width, height] = THUMBNAIL_SIZE;
        let sheet = self.inspector.snapshot([width, height * layers.len().max(1) as u32], &layers);
        Some(async move {
            if let Some(sheet) = sheet.await {
                let cells = sheet.rgba.chunks((width * height * 4) as usize).map(<[u8]>::to_vec);
                reporter.replace(thumbnails, buffers.into_iter().zip(cells).gather());
            }
        })
    }

    pub(super) async fn run_deferred_requests(&mut self) {
        // They are about the frame that is still to come.
        if self.timeline.has_steps() {
            return;
        }
        for request in std::mem::take(&mut self.deferred_requests) {
            match request {
                Request::Pick(point) => self.pick(point),
                Request::FitRange | Request::FitRangeIfClipped | Request::FitRangeIfBlank => {
                    self.fit_range(request).await;
                }
                Request::FrameSelection => self.frame_selection(),
                Request::Record => tools().into_iter().for_each(|tools| (tools.open_recorder)(self)),
                Request::FitRangeToPlain => _ = self.fit_range_to_plain().await,
                Request::SavePng | Request::SaveExr => {
                    let saved = self.save(request == Request::SaveExr).await;
                    saved.unwrap_or_else(|| self.viewer.app.notices.info("This buffer does not exist at this moment."));
                }
                _ => {}
            }
        }
    }

    async fn fit_range(&mut self, request: Request) -> Option<()> {
        let statistics = untrack(|| self.read_statistics())?.await?;
        let (span, kind) = (statistics.span()?, self.viewer.seen.shown.get_untracked()?.kind);
        let [low, high] = untrack(|| self.viewer.color_mapping())?.range;
        let is_due = match request {
            Request::FitRangeIfClipped => span[0] < low || span[1] > high,
            // A still scene has no motion, and an empty buffer no values, that a range could bring out.
            Request::FitRangeIfBlank => {
                let is_chosen = untrack(|| self.viewer.style()).range.is_some();
                !is_chosen
                    && !matches!(kind, Kind::Motion | Kind::Stencil)
                    && span != [0.0; 2]
                    && statistics.look_blank([low, high])
            }
            _ => true,
        };
        if is_due {
            self.viewer.restyle(|style| style.range = Some(fitted_range(span, style.shown_kind(kind))));
        }
        Some(())
    }

    async fn fit_range_to_plain(&mut self) -> Option<()> {
        let (viewer, drawn) = (self.viewer, self.drawn.as_ref()?);
        let (plain, (_, mapping)) = untrack(|| drawn.compared(viewer).zip(drawn.main(viewer)))?;
        let statistics = self.inspector.statistics(&plain, &mapping).await?;
        let range = range_with_headroom(&statistics.extremes, mapping.range)?;
        viewer.restyle(|style| style.range = Some(range));
        Some(())
    }

    /// An EXR has the stored values. A PNG has what is on screen, a pixel for each texel.
    async fn save(&mut self, exact: bool) -> Option<()> {
        let (viewer, drawn) = (self.viewer, self.drawn.as_ref()?);
        let texels = if exact {
            let texels = self.renderer.borrow_mut().read_back(drawn.main_image()?);
            let mut texels = texels.await.ok()?;
            texels.values.iter_mut().filter(|texel| texel[0] == UNREACHED).for_each(|texel| *texel = [0.0; 4]);
            texels
        } else {
            let (source, mapping) = untrack(|| drawn.main(viewer))?;
            let image = self.inspector.snapshot(source.size(), &[Layer::whole(source, mapping)]).await?;
            let values = image.rgba.as_chunks().0.iter().map(|pixel| pixel.map(|byte| f32::from(byte) / 255.0));
            Texels { size: image.size, values: values.collect() }
        };
        let name = drawn.inspected.as_ref().map_or("Final", |capture| capture.buffer.name());
        let file = format!("{name}.{}", if exact { "exr" } else { "png" });
        leptos::task::spawn_local(async move {
            let encoded = if exact {
                media::call(codec::EncodeExr { texels }).await
            } else {
                media::call(codec::EncodePng { texels }).await
            };
            match encoded {
                Ok(bytes) => bridge::download(&file, &bytes),
                Err(cause) => viewer.app.notices.error(format!("{file} could not be saved: {cause}")),
            }
        });
        Some(())
    }
}
