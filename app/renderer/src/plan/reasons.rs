//! Why something did not run, or ran to no effect. Each is displayed as a clause for users.

use std::fmt;

use passlab_model::frame::{Requirement, ViewKind};
use passlab_model::pipeline::FilterTerm;
use passlab_model::source::{FilePath, stem};

use super::StepId;

/// Why a pipeline does not run in a view.
#[derive(Clone, Debug, PartialEq)]
pub enum Off {
    NotActivated,
    SwitchedOff,
    ZeroWeight,
    ViewKind(ViewKind),
    Lacks(Requirement),
    /// The `uniform bool` with this name is false.
    Disabled(String),
    /// An error, though Unreal may run it.
    BeyondDevice(String),
}

impl fmt::Display for Off {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotActivated => f.write_str("no activation names it"),
            Self::SwitchedOff => f.write_str("pipelines are switched off"),
            Self::ZeroWeight => f.write_str("its weight is 0"),
            Self::ViewKind(kind) => write!(f, "its Views do not include {kind}"),
            Self::Lacks(requirement) => write!(f, "it Requires {requirement}, which the view lacks"),
            Self::Disabled(name) => write!(f, "Enabled = {name} is false"),
            Self::BeyondDevice(why) => f.write_str(why),
        }
    }
}

/// Why a step does not run.
#[derive(Clone, Debug, PartialEq)]
pub enum Skip {
    PipelineOff(Off),
    /// The view lacks the pass's injection point.
    NotReached(&'static str),
    /// The `uniform bool` with this name is false.
    Disabled(String),
    /// A pass is switched off by the draw's settings, and a stage by the view's.
    SwitchedOff,
    /// Its shader or material is missing.
    Unavailable(String),
    /// An error, though Unreal may run it.
    BeyondDevice(String),
    /// Nothing reads what this stage would write.
    Unused,
    NothingToDraw,
    /// A pass runs in place of the tonemapper.
    Replaced,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PipelineOff(off) => write!(f, "the pipeline is off: {off}"),
            Self::NotReached(why) => write!(f, "its injection point is not reached: {why}"),
            Self::Disabled(name) => write!(f, "Enabled = {name} is false"),
            Self::SwitchedOff => f.write_str("it is switched off"),
            Self::Unavailable(why) | Self::BeyondDevice(why) => f.write_str(why),
            Self::Unused => f.write_str("nothing reads what it writes"),
            Self::NothingToDraw => f.write_str("there is nothing to draw"),
            Self::Replaced => f.write_str("a pass replaces it"),
        }
    }
}

/// Work that runs but cannot be seen.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// An object would be selected if it met every one of `terms`.
    SelectsNothing {
        step: StepId,
        terms: Vec<FilterTerm>,
    },
    UnreadExport {
        pipeline: FilePath,
        buffer: String,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SelectsNothing { step, .. } => write!(f, "the Filter of {step} selects no object in the scene"),
            Self::UnreadExport { pipeline, buffer } => {
                write!(f, "{} exports {buffer}, but no material in the scene reads it", stem(pipeline))
            }
        }
    }
}
