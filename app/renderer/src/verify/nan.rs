//! Finds the passes that make a NaN: those that write one, and were given none.

use passlab_model::verify::{Fault, Finding};

use super::VerifyError;
use super::passes::checked_passes;
use crate::execute::{Experiment, Observation};
use crate::plan::StepId;
use crate::{DrawSettings, Frame, Renderer, View};

/// The NaNs of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nans {
    /// In the order of the frame.
    pub made: Vec<Finding>,
    /// Whether any pass writes a NaN. If none made it, it comes from an earlier frame or from the scene.
    pub are_written: bool,
}

/// As [`Renderer::draw`], but it tests the passes of every pipeline for NaN, and waits for the answer.
pub async fn draw_finding_nans(
    renderer: &mut Renderer,
    view: &mut View,
    settings: &DrawSettings,
) -> Result<(Frame, Nans), VerifyError> {
    let project = renderer.project().clone();
    let passes = project.pipelines.iter().flat_map(|pipeline| {
        checked_passes(&project, &DrawSettings { pipeline: Some(pipeline.path.clone()), ..DrawSettings::default() })
    });
    let passes: Vec<_> = passes.filter(|pass| pass.has_code).collect();
    let nan_checks = passes.iter().map(|pass| pass.step.clone()).collect();
    let (frame, results) =
        renderer.draw_experiment(view, settings, &Experiment { nan_checks, ..Default::default() })?;
    let observations = results.observations.await?;
    let made = sources(&observations, view.frame())
        .filter_map(|(step, fault)| Some(passes.iter().find(|pass| pass.step == *step)?.finding(fault)))
        .collect();
    let are_written = observations.iter().any(|observation| matches!(observation, Observation::NanAfter(..)));
    Ok((frame, Nans { made, are_written }))
}

pub(super) fn sources(observations: &[Observation], frame: u32) -> impl Iterator<Item = (&StepId, Fault)> {
    observations.iter().filter_map(move |observation| match observation {
        Observation::NanAfter(step, buffer) if !observations.contains(&Observation::NanBefore(step.clone())) => {
            Some((step, Fault::NotANumber { buffer: buffer.name().to_owned(), frame }))
        }
        _ => None,
    })
}
