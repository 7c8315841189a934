//! What a run saves and compares: the picture, or a buffer.

use anyhow::Context;
use passlab_model::assets::Texels;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::frame::BuiltIn;
use passlab_renderer::inspect::{DisplayOptions, Encoding, InspectedTexture, Inspector, Kind, Layer, Reprojection};
use passlab_renderer::plan::{BufferId, Stage, StepId};
use passlab_renderer::{Capture, DrawSettings, Frame, GpuError, Image, Renderer};

use super::image_file::to_texels;
use super::options::OutputOptions;
use super::values;

const PICTURE: Capture = Capture { buffer: BufferId::SCENE_COLOR, after: None };
/// Bloom is the last stage before the tonemapper, and leaves `SceneColor` as it is.
const LINEAR_PICTURE: Capture = Capture { buffer: BufferId::SCENE_COLOR, after: Some(StepId::Stage(Stage::Bloom)) };
/// The camera's share of the motion is worked out from it.
const DEPTH: Capture = Capture { buffer: BufferId::BuiltIn(BuiltIn::SceneDepth), after: None };

#[derive(Clone)]
pub struct Subject {
    pub capture: Capture,
    pub display: DisplayOptions,
}

impl Default for Subject {
    fn default() -> Self {
        Self { capture: PICTURE, display: DisplayOptions::default() }
    }
}

impl Subject {
    /// The one that the options ask for, if they do.
    pub fn asked_for(options: &OutputOptions, pipeline: &CompiledPipeline) -> anyhow::Result<Option<Self>> {
        let capture = match &options.buffer {
            Some(name) => Capture { buffer: values::buffer(name, pipeline)?, after: None },
            None if options.hdr => LINEAR_PICTURE,
            None => return Ok(None),
        };
        Ok(Some(Self { capture, ..Self::default() }))
    }

    pub fn captures(&self) -> Vec<Capture> {
        match self.capture.buffer {
            BufferId::BuiltIn(BuiltIn::Velocity) => vec![self.capture.clone(), DEPTH],
            _ => vec![self.capture.clone()],
        }
    }

    /// The alpha of `SceneColor` is no coverage, so a picture is saved as opaque.
    fn is_picture(&self) -> bool {
        self.capture.buffer == BufferId::SCENE_COLOR
    }

    /// How many channels of a saved file mean something.
    pub fn channels(&self, is_exr: bool) -> usize {
        if is_exr && !self.is_picture() { 4 } else { 3 }
    }

    /// The values, as an EXR holds them.
    pub fn exact(&self, renderer: &mut Renderer, frame: &Frame, settings: &DrawSettings) -> anyhow::Result<Texels> {
        let mut texels = pollster::block_on(renderer.read_back(captured(frame, settings, &self.capture)?))?;
        if self.is_picture() {
            texels.values.iter_mut().for_each(|texel| texel[3] = 1.0);
        }
        Ok(texels)
    }

    /// Whether its values are the colours to show.
    pub fn is_finished_picture(&self) -> bool {
        self.capture == PICTURE && self.display == DisplayOptions::default()
    }

    /// The colours that the playground shows it in.
    pub fn visible(&self, inspector: &mut Inspector, frame: &Frame, settings: &DrawSettings) -> anyhow::Result<Texels> {
        let image = captured(frame, settings, &self.capture)?;
        let (kind, channels) = (Kind::of(&self.capture, image.format(), &frame.plan), image.format().channels());
        let encoding = match self.display.shown_kind(kind) {
            Kind::Plain | Kind::LinearColor => Encoding::Plain,
            Kind::Depth => Encoding::Depth,
            Kind::Stencil => Encoding::Stencil,
            Kind::Motion => Encoding::Velocity(Reprojection {
                depth: captured(frame, settings, &DEPTH)?.view().clone(),
                clip_to_prev_clip: frame.view.clip_to_prev_clip,
                jitter: frame.view.temporal_aa_jitter.truncate().truncate(),
            }),
        };
        let source = InspectedTexture { view: image.view().clone(), channels, encoding };
        let layer = Layer::whole(source, self.display.color_mapping(kind, channels));
        let snapshot = pollster::block_on(inspector.snapshot(image.size(), &[layer])).ok_or(GpuError::ReadBack)?;
        inspector.forget_textures();
        Ok(to_texels(&snapshot))
    }
}

/// `capture` is one of those that the frame was drawn with.
pub fn captured<'f>(frame: &'f Frame, settings: &DrawSettings, capture: &Capture) -> anyhow::Result<&'f Image> {
    let index = settings.captures.iter().position(|other| other == capture);
    let image = index.and_then(|index| frame.captures[index].as_ref());
    image.with_context(|| format!("the frame has no buffer {}; --dump tells what ran and why", capture.buffer.name()))
}
