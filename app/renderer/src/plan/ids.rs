//! Names for steps and buffers that survive an edit.

use std::fmt;

use passlab_model::Word;
use passlab_model::frame::BuiltIn;
use passlab_model::source::{FilePath, stem};
use passlab_model::trace::TraceTarget;

passlab_model::words! {
    /// The renderer's own work, in frame order.
    pub enum Stage {
        DepthPrepass = "Depth prepass", "Draws the depth of opaque and masked surfaces.";
        CustomDepth = "Custom depth", "Draws the depth and stencil value of the primitives that have one.";
        BasePass = "Base pass", "Fills the G-buffer, and SceneColor with emissive light.";
        Tangents = "Tangents", "Fills GBufferF.";
        Velocity = "Velocity pass", "Draws how far each surface has moved on screen since the last frame.";
        Shadows = "Shadow map", "Draws depth as the sun sees it.";
        LightShadows = "Light shadows", "Draws depth as the point and spot lights that cast shadows see it.";
        Lighting = "Lighting", "Adds the sun, the lights, ambient light and the sky.";
        Translucency = "Translucency pass", "Draws blended surfaces from back to front.";
        DepthOfField = "Depth of field", "Blurs what is out of focus.";
        Composite = "Translucency composite", "Lays Translucency over SceneColor.";
        TemporalAa = "Temporal AA and upscale", "Blends in past frames, and takes SceneColor to the output size.";
        MotionBlur = "Motion blur", "Blurs along the motion vectors.";
        Bloom = "Bloom", "Spreads bright light.";
        Tonemap = "Tonemapper", "Turns linear HDR into display values.";
        Fxaa = "FXAA", "Smooths edges in the finished picture.";
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StepId {
    Stage(Stage),
    Pass { pipeline: FilePath, name: String },
}

impl StepId {
    pub fn pass(pipeline: &FilePath, name: &str) -> Self {
        Self::Pass { pipeline: pipeline.clone(), name: name.to_owned() }
    }

    /// `None` for a stage that runs no code of the user's.
    pub fn trace_target(&self) -> Option<TraceTarget> {
        match self {
            Self::Pass { pipeline, name } => Some(TraceTarget::Pass { pipeline: pipeline.clone(), pass: name.clone() }),
            Self::Stage(Stage::BasePass) => Some(TraceTarget::BasePass),
            Self::Stage(Stage::Translucency) => Some(TraceTarget::Translucency),
            Self::Stage(_) => None,
        }
    }
}

impl From<&TraceTarget> for StepId {
    fn from(target: &TraceTarget) -> Self {
        match target {
            TraceTarget::Pass { pipeline, pass } => Self::pass(pipeline, pass),
            TraceTarget::BasePass => Self::Stage(Stage::BasePass),
            TraceTarget::Translucency => Self::Stage(Stage::Translucency),
        }
    }
}

impl fmt::Display for StepId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stage(stage) => stage.fmt(f),
            Self::Pass { pipeline, name } => write!(f, "{}.{name}", stem(pipeline)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BufferId {
    BuiltIn(BuiltIn),
    Declared {
        pipeline: FilePath,
        name: String,
    },
    /// Last frame's content of a declared buffer. Only a capture names it.
    Previous {
        pipeline: FilePath,
        name: String,
    },
    /// One of the renderer's own, such as the shadow map.
    Internal(&'static str),
}

impl BufferId {
    pub const SCENE_COLOR: Self = Self::BuiltIn(BuiltIn::SceneColor);
    pub const SHADOW_MAP: Self = Self::Internal("ShadowMap");
    pub const LIGHT_SHADOW_MAP: Self = Self::Internal("LightShadowMap");
    /// What the tonemapper adds to the picture.
    pub const BLOOM: Self = Self::Internal("Bloom");
    /// The watched expression, as RGBA32F. Capture it after the pass in question.
    pub const WATCH: Self = Self::Internal("Watch");

    /// What `name` means in the pipeline with this path.
    pub fn named(pipeline: &FilePath, name: &str) -> Self {
        match BuiltIn::parse(name) {
            Some(built_in) => Self::BuiltIn(built_in),
            None => Self::Declared { pipeline: pipeline.clone(), name: name.to_owned() },
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(built_in) => built_in.name(),
            Self::Declared { name, .. } | Self::Previous { name, .. } => name,
            Self::Internal(name) => name,
        }
    }

    /// Last frame's content, if this is a declared buffer.
    pub fn previous(&self) -> Option<Self> {
        let Self::Declared { pipeline, name } = self.clone() else { return None };
        Some(Self::Previous { pipeline, name })
    }

    /// This frame's content of the same buffer.
    pub fn present(&self) -> Self {
        match self.clone() {
            Self::Previous { pipeline, name } => Self::Declared { pipeline, name },
            other => other,
        }
    }
}

impl From<BuiltIn> for BufferId {
    fn from(built_in: BuiltIn) -> Self {
        Self::BuiltIn(built_in)
    }
}
