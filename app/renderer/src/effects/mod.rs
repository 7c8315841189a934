//! The renderer's own fullscreen stages, as data for the plan.

use crate::plan::Stage;
use crate::plan::effect::{Context, Draw, Sunlight};

pub(crate) fn sunlight(_context: &Context) -> Sunlight {
    todo!()
}

/// The draws of a fullscreen stage, in order; none if the view has it switched off.
pub(crate) fn draws(_stage: Stage, _context: &Context) -> Vec<Draw> {
    todo!()
}
