//! The last frame's textures, and how they are laid out on the canvas.

use glam::{Vec2, Vec4Swizzles};
use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::frame::BuiltIn;
use passlab_renderer::inspect::{ColorMapping, Encoding, InspectedTexture, Layer, Rect, Reprojection};
use passlab_renderer::plan::BufferId;
use passlab_renderer::{Capture, Frame, Image};

use crate::viewer::baseline::CompareMode;
use crate::viewer::inspection::{Kind, Shown, Style};
use crate::viewer::{Comparison, Lens, THUMBNAIL_SIZE, Viewer};

/// The capture that is needed to show the camera's share of the motion.
pub const DEPTH: Capture = Capture { buffer: BufferId::BuiltIn(BuiltIn::SceneDepth), after: None };
/// In CSS pixels.
const ARROW_SPACING: f32 = 20.0;
const DIFFERENCE_GAIN: f32 = 10.0;
/// A column of this many thumbnails fits in the smallest texture limit of WebGPU.
const MAX_THUMBNAILS: usize = 8192 / THUMBNAIL_SIZE[1] as usize;

pub struct DrawnFrame {
    pub frame: Frame,
    /// The same frame without pipelines or without conditions, for a comparison.
    pub left: Option<Frame>,
    /// The captures that were requested of both frames.
    pub captures: Vec<Capture>,
    pub inspected: Option<Capture>,
    /// How many channels a watched expression has.
    pub watched_channels: u8,
}

impl DrawnFrame {
    pub fn image<'a>(&self, frame: &'a Frame, capture: &Capture) -> Option<&'a Image> {
        frame.captures[self.captures.iter().position(|other| other == capture)?].as_ref()
    }

    /// The inspected buffer, or else the picture.
    pub fn main_image(&self) -> Option<&Image> {
        self.inspected.as_ref().map_or(Some(&self.frame.picture), |capture| self.image(&self.frame, capture))
    }

    /// The same on the left side of a comparison.
    pub fn left_image(&self) -> Option<&Image> {
        let left = self.left.as_ref()?;
        self.inspected.as_ref().map_or(Some(&left.picture), |capture| self.image(left, capture))
    }

    pub fn shown(&self) -> Option<Shown> {
        Some(self.describe(self.inspected.as_ref()?, self.main_image()?))
    }

    fn describe(&self, capture: &Capture, image: &Image) -> Shown {
        let format = image.format();
        let channels = if capture.buffer == BufferId::WATCH { self.watched_channels } else { format.channels() };
        Shown { kind: Kind::of(capture, format, &self.frame.plan), format, channels, size: image.size() }
    }

    fn source(
        &self,
        frame: &Frame,
        capture: Option<&Capture>,
        style: &Style,
    ) -> Option<(InspectedTexture, ColorMapping)> {
        let Some(capture) = capture else {
            let picture =
                InspectedTexture { view: frame.picture.view().clone(), channels: 4, encoding: Encoding::Plain };
            return Some((picture, ColorMapping::PICTURE));
        };
        let image = self.image(frame, capture)?;
        let Shown { kind, channels, .. } = self.describe(capture, image);
        let encoding = match style.shown_kind(kind) {
            _ if capture.buffer == BufferId::WATCH => Encoding::Watch,
            Kind::Plain | Kind::LinearColor => Encoding::Plain,
            Kind::Depth => Encoding::Depth,
            Kind::Stencil => Encoding::Stencil,
            Kind::Motion => Encoding::Velocity(Reprojection {
                depth: self.image(frame, &DEPTH)?.view().clone(),
                clip_to_prev_clip: frame.view.clip_to_prev_clip,
                jitter: frame.view.temporal_aa_jitter.xy(),
            }),
        };
        Some((InspectedTexture { view: image.view().clone(), channels, encoding }, style.color_mapping(kind, channels)))
    }

    /// What the viewport shows, or the right side of a comparison.
    pub fn main(&self, viewer: Viewer) -> Option<(InspectedTexture, ColorMapping)> {
        self.source(&self.frame, self.inspected.as_ref(), &viewer.style())
    }

    /// The left side of a comparison.
    pub fn compared(&self, viewer: Viewer) -> Option<InspectedTexture> {
        match viewer.comparison()? {
            Comparison::WithoutPipelines | Comparison::Under(_) | Comparison::Versions => {
                Some(self.source(self.left.as_ref()?, self.inspected.as_ref(), &viewer.style())?.0)
            }
            Comparison::CameraOnly => {
                let (source, _) = self.main(viewer)?;
                let Encoding::Velocity(reprojection) = source.encoding else { return None };
                Some(InspectedTexture { encoding: Encoding::CameraMotion(reprojection), ..source })
            }
        }
    }

    /// The browser stretches a plain picture. A buffer's texels and arrows need the screen's own pixels.
    pub fn canvas_size(&self, full_size: Vec2) -> [u32; 2] {
        if self.inspected.is_some() { full_size.as_uvec2().into() } else { self.frame.picture.size() }
    }

    /// Returns the layers to present on a canvas of this size.
    pub fn layers(&self, viewer: Viewer, size: [u32; 2]) -> Vec<Layer> {
        let Some((main, mut mapping)) = self.main(viewer) else { return Vec::new() };
        let (canvas, style) = (Rect::of_size(size), viewer.style());
        if self.inspected.is_some() && !style.hide_arrows {
            mapping.arrows = Some(ARROW_SPACING * canvas.size.x / viewer.size.get().x);
        }
        let layer = |source: InspectedTexture, clip| Layer {
            area: style.lens.area(canvas, source.size()),
            source,
            mapping,
            clip,
        };
        let Some(compared) = self.compared(viewer) else { return vec![layer(main, canvas)] };
        match viewer.compare_mode() {
            CompareMode::Flicker => {
                return vec![layer(if viewer.shows_baseline.get() { compared } else { main }, canvas)];
            }
            CompareMode::Difference if compared.size() == main.size() => {
                let source = InspectedTexture { encoding: Encoding::Difference(compared.view), ..main };
                let ([low, high], channels) =
                    (mapping.range, style.color_mapping(Kind::Plain, source.channels).channels);
                let range = [0.0, if style.range.is_some() { high - low } else { 1.0 } / DIFFERENCE_GAIN];
                let mapping = ColorMapping { channels, range, marks: true, ..ColorMapping::PICTURE };
                return vec![Layer { mapping, ..layer(source, canvas) }];
            }
            CompareMode::Difference | CompareMode::Wipe => {}
        }
        let divider = Vec2::X * (canvas.size.x * viewer.divider.get()).round();
        let left = Rect { size: canvas.size.with_x(divider.x), ..canvas };
        vec![layer(compared, left), layer(main, Rect { origin: divider, size: canvas.size - divider })]
    }

    /// Each buffer as it is at the end of the frame, one below the other.
    pub fn thumbnails(&self) -> (Vec<BufferId>, Vec<Layer>) {
        let at_end = self.captures.iter().filter(|capture| capture.after.is_none());
        let found =
            at_end.filter_map(|capture| Some((capture, self.source(&self.frame, Some(capture), &Style::default())?)));
        let place = |(index, (capture, (source, mapping))): (usize, (&Capture, (InspectedTexture, ColorMapping)))| {
            let cell = Rect::of_size(THUMBNAIL_SIZE);
            let clip = Rect { origin: Vec2::Y * cell.size.y * index as f32, ..cell };
            (capture.buffer.clone(), Layer { area: Lens::default().area(clip, source.size()), source, mapping, clip })
        };
        found.take(MAX_THUMBNAILS).enumerate().map(place).unzip()
    }
}

pub fn watched_channels(project: &CompiledProject) -> u8 {
    project.watches.first().map_or(4, |watch| watch.value.channels)
}
