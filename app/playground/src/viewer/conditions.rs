//! Unreal's conditions in the live view: those that are switched on by hand, and the comparison that shows a finding.

use leptos::prelude::*;
use passlab_model::scene::Condition;
use passlab_model::verify::Finding;
use passlab_renderer::Capture;
use passlab_renderer::plan::{BufferId, StepId};

use super::inspection::{Inspection, Style};
use super::{Comparison, Request, Viewer};

/// What the page calls a condition.
pub fn condition_label(condition: Condition) -> &'static str {
    match condition {
        Condition::Padded => "Editor",
        Condition::Offset => "Split screen",
        Condition::Garbage => "Garbage",
    }
}

/// The buffer that shows a finding, after its pass.
fn capture_of(Finding { pipeline, pass, fault, .. }: &Finding) -> Option<Capture> {
    Some(Capture { buffer: BufferId::named(pipeline, fault.buffer()?), after: Some(StepId::pass(pipeline, pass)) })
}

impl Viewer {
    pub fn scene_has(self, condition: Condition) -> bool {
        self.project().is_some_and(|project| project.scene.view.conditions.contains(&condition))
    }

    /// The conditions of the view, or of the right side of a comparison.
    pub fn drawn_conditions(self) -> Vec<Condition> {
        if let Some(Comparison::Under(condition)) = self.comparison() {
            return vec![condition];
        }
        let of_scene = self.project().map(|project| project.scene.view.conditions.clone()).unwrap_or_default();
        of_scene.into_iter().chain(self.conditions.get()).collect()
    }

    /// It ends the comparison of a finding, whose sides have conditions of their own.
    pub fn switch_condition(self, condition: Condition, on: bool) {
        self.restyle(|style| style.condition = None);
        let mut conditions = self.conditions.signal.write();
        _ = if on { conditions.insert(condition) } else { conditions.remove(&condition) };
    }

    /// Inspects the finding's buffer after its pass, beside the plain result if the finding needs a condition.
    pub fn show_finding(self, finding: &Finding) {
        let Some(capture) = capture_of(finding) else { return };
        let is_declared = matches!(capture.buffer, BufferId::Declared { .. });
        let style = Style { condition: finding.fault.condition(), ..Style::default() };
        self.inspection.set(Some(Inspection { capture, style }));
        self.wipe.set(false);
        self.divider.set(0.5);
        if is_declared && style.condition.is_some() {
            self.request(Request::FitRangeToPlain);
        }
    }

    pub fn is_showing(self, finding: &Finding) -> bool {
        self.inspection.read().as_ref().is_some_and(|Inspection { capture, style }| {
            capture_of(finding).as_ref() == Some(capture) && style.condition == finding.fault.condition()
        })
    }
}
