//! What a frame's buffer holds, and so how it is shown.

use passlab_model::frame::{BuiltIn, Format};
use serde::Deserialize;

use super::ColorMapping;
use crate::Capture;
use crate::plan::{BufferId, Plan, Stage, StepId};

/// How a buffer's values are to be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    LinearColor,
    Depth,
    Stencil,
    Motion,
}

impl Kind {
    pub fn of(capture: &Capture, format: Format, plan: &Plan) -> Self {
        match capture.buffer {
            _ if format == Format::Depth32 => Self::Depth,
            BufferId::BuiltIn(BuiltIn::CustomStencil) => Self::Stencil,
            BufferId::BuiltIn(BuiltIn::Velocity) => Self::Motion,
            BufferId::BuiltIn(BuiltIn::GBufferC | BuiltIn::Translucency) => Self::LinearColor,
            BufferId::BuiltIn(BuiltIn::SceneColor) if !is_tonemapped(capture, plan) => Self::LinearColor,
            _ => Self::Plain,
        }
    }

    /// Whether what is stored differs from what it means.
    pub fn is_encoded(self) -> bool {
        matches!(self, Self::Depth | Self::Stencil | Self::Motion)
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Depth => "cm",
            Self::Motion => "px",
            Self::Plain | Self::LinearColor | Self::Stencil => "",
        }
    }
}

fn is_tonemapped(capture: &Capture, plan: &Plan) -> bool {
    let Some(step) = capture.after.as_ref().and_then(|id| plan.step(id)) else { return true };
    match step.id {
        StepId::Stage(stage) => stage >= Stage::Tonemap,
        StepId::Pass { .. } => step.point.is_tonemapped(),
    }
}

/// The user's choices. Where one is absent, the buffer's kind decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct DisplayOptions {
    pub channels: Option<[bool; 4]>,
    pub range: Option<[f32; 2]>,
    pub gamma: Option<bool>,
    /// Show depth, stencil and motion as they are stored.
    pub raw: bool,
}

impl DisplayOptions {
    /// What the values are shown as.
    pub fn shown_kind(&self, kind: Kind) -> Kind {
        if self.raw && kind.is_encoded() { Kind::Plain } else { kind }
    }

    /// For a buffer that has this many `channels`.
    pub fn color_mapping(&self, kind: Kind, channels: u8) -> ColorMapping {
        let kind = self.shown_kind(kind);
        let stored = |channel: usize| channel < channels.into();
        let chosen = self.channels.map(|on| std::array::from_fn(|channel| on[channel] && stored(channel)));
        let channels = match kind {
            // The speed is the third decoded value.
            Kind::Motion => [false, false, true, false],
            _ => chosen.filter(|on| on.contains(&true)).unwrap_or([true, stored(1), stored(2), false]),
        };
        let natural = match kind {
            Kind::Depth => [0.0, 3000.0],
            Kind::Motion => [0.0, 2.0],
            Kind::Stencil => [0.0, 255.0],
            Kind::Plain | Kind::LinearColor => [0.0, 1.0],
        };
        let range = self.range.filter(|[low, high]| low < high && (high - low).is_finite()).unwrap_or(natural);
        ColorMapping {
            channels,
            range,
            gamma: self.gamma.unwrap_or(kind == Kind::LinearColor),
            marks: true,
            arrows: None,
        }
    }
}
