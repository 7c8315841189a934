//! The check under Unreal's conditions, as the page sees it: what is to be checked, and what was found.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Files};
use passlab_model::verify::{Fault, Finding};
use passlab_renderer::DrawSettings;
use passlab_renderer::plan::{Skip, StepId};

use super::setting::Setting;
use super::{Status, Viewer};
use crate::documents::is_pipeline;
use crate::projects::has_switch;

/// The loop budget that is offered is this many times the last, up to a limit that a driver still survives.
const BUDGET_FACTOR: u32 = 4;
const LARGEST_BUDGET_OFFERED: u32 = 1 << 20;

/// The state that is checked once. The camera and the time are no part of it.
#[derive(Clone)]
pub struct Subject {
    files: Arc<Files>,
    pub settings: DrawSettings,
    round: u32,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files) && self.round == other.round && self.settings == other.settings
    }
}

/// A check that has ended.
#[derive(Clone)]
pub struct Checked {
    pub subject: Subject,
    /// The error is a clause that says why there is no report.
    pub outcome: Result<Report, String>,
}

#[derive(Clone, PartialEq)]
pub struct Report {
    pub findings: Vec<Explained>,
    /// How many passes ran, and so were checked.
    pub checked: usize,
    pub skipped: Vec<(StepId, Skip)>,
}

#[derive(Clone, PartialEq)]
pub struct Explained {
    pub finding: Finding,
    pub diagnostic: Diagnostic,
}

/// Where the check of the present state stands.
#[derive(Clone, PartialEq)]
pub enum Progress {
    /// With a clause that says why.
    NotChecked(String),
    Pending,
    Done(Report),
}

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    is_automatic: bool,
    /// Counts the reasons to check the same text again: other models or images, and the user's request.
    round: Setting<u32>,
    /// The state that the user last asked to have checked.
    requested: Setting<Option<Subject>>,
}

impl Schedule {
    pub fn new(embedded: bool) -> Self {
        let is_automatic = !embedded && !has_switch("unchecked");
        Self { is_automatic, round: Setting::default(), requested: Setting::default() }
    }

    pub fn start_round(self) {
        self.round.set(self.round.get_untracked() + 1);
    }
}

impl Viewer {
    /// The present state, once it has been compiled without errors.
    fn subject(self) -> Option<Subject> {
        let compiled = self.app.compiler.compiled()?;
        let is_present = Arc::ptr_eq(&compiled.files, &self.app.documents.files());
        let is_compiled = self.with_pipeline(|_| ()).is_some();
        (is_present && is_compiled && self.obstacle().is_none()).then(|| Subject {
            files: compiled.files,
            settings: self.draw_settings(),
            round: self.schedule.round.get(),
        })
    }

    /// Why there can be no check.
    fn obstacle(self) -> Option<&'static str> {
        let is_stale = self.project().is_some_and(|it| it.stale.iter().any(|path| self.may_affect_pipeline(path)));
        match *self.seen.status.read() {
            Status::NoWebGpu(_) => Some("that needs WebGPU"),
            Status::GaveUp => Some("the graphics device keeps being lost"),
            _ if self.seen.stall.read().is_some() => Some("a frame takes seconds"),
            _ if self.held.get() => Some("the project is paused, to be safe"),
            _ if self.app.workspace.pipeline().is_none() => Some("no pipeline is open"),
            _ if self.app.compiler.failure().is_some() => Some("the compiler stopped"),
            _ if is_stale || self.has_only_errors() => Some("there are errors to fix first"),
            _ => None,
        }
    }

    /// Whether the pipeline has errors and no version that runs. One that has just been opened may only be waiting for
    /// its compile.
    pub fn has_only_errors(self) -> bool {
        let (Some(path), Some(compiled)) = (self.app.workspace.pipeline(), self.app.compiler.compiled()) else {
            return false;
        };
        compiled.project.pipeline(&path).is_none() && compiled.written_pipeline(&path).is_some()
    }

    /// Only another pipeline's own text certainly has no bearing on the one that runs.
    pub fn may_affect_pipeline(self, path: &FilePath) -> bool {
        !is_pipeline(path) || self.app.workspace.pipeline().as_ref() == Some(path)
    }

    fn is_wanted(self, subject: &Subject) -> bool {
        self.schedule.is_automatic || self.schedule.requested.read().as_ref() == Some(subject)
    }

    /// The state that the engine should check now.
    pub fn due_check(self) -> Option<Subject> {
        let subject = self.subject().filter(|subject| self.is_wanted(subject) && self.is_on_screen())?;
        self.seen.checked.read().as_ref().is_none_or(|checked| checked.subject != subject).then_some(subject)
    }

    pub fn check_again(self) {
        self.schedule.start_round();
        self.schedule.requested.set(untrack(|| self.subject()));
    }

    pub fn check_progress(self) -> Progress {
        if let Some(obstacle) = self.obstacle() {
            return Progress::NotChecked(obstacle.to_owned());
        }
        let subject = self.subject();
        match &*self.seen.checked.read() {
            Some(checked) if subject.as_ref() == Some(&checked.subject) => {
                checked.outcome.clone().map_or_else(Progress::NotChecked, Progress::Done)
            }
            _ if subject.map_or(self.schedule.is_automatic, |subject| self.is_wanted(&subject)) => Progress::Pending,
            _ => Progress::NotChecked("it runs only on request here".to_owned()),
        }
    }

    /// What the last check found in the present text of the pipeline that runs. A change of a value leaves it listed
    /// until the next check ends, so that the page does not move under a slider.
    pub fn findings(self) -> Vec<Explained> {
        // With no findings, its readers are not woken at each key.
        match &*self.seen.checked.read() {
            Some(Checked { subject, outcome: Ok(report) })
                if !report.findings.is_empty()
                    && Arc::ptr_eq(&subject.files, &self.app.documents.files())
                    && subject.settings.pipeline == self.app.workspace.pipeline() =>
            {
                report.findings.clone()
            }
            _ => Vec::new(),
        }
    }

    /// How many diagnostics, of the compiler and of the check, meet `test`.
    pub fn count_problems(self, test: impl Fn(&Diagnostic) -> bool) -> usize {
        self.findings().iter().filter(|it| test(&it.diagnostic)).count() + self.app.compiler.count_problems(test)
    }

    /// Whether the list of problems has this step's cut loop, or is about to.
    pub fn lists_cut_loop(self, step: &StepId) -> bool {
        let StepId::Pass { pipeline, name } = step else { return false };
        let is_listed = |it: &Explained| it.finding.fault == Fault::LoopCutShort && it.finding.pass == *name;
        self.app.workspace.pipeline().as_ref() == Some(pipeline)
            && (self.check_progress() == Progress::Pending || self.findings().iter().any(is_listed))
    }

    pub fn larger_loop_budget(self) -> Option<u32> {
        let larger = self.project()?.scene.view.loop_budget.saturating_mul(BUDGET_FACTOR);
        (larger <= LARGEST_BUDGET_OFFERED).then_some(larger)
    }

    pub fn set_loop_budget(self, budget: u32) {
        self.app.edits.edit_scene(Box::new(move |scene| scene.view.loop_budget = budget));
    }
}
