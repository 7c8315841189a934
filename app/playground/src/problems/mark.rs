//! The mark that says where the check under Unreal's conditions stands.

use leptos::prelude::*;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::stem;

use crate::ui::{Icon, icons};
use crate::viewer::Viewer;
use crate::viewer::check::{Progress, Report};

const TRIED: &str = "in the editor's larger textures, in split screen and with garbage in undefined memory";
/// Further passes that did not run are only counted.
const SKIPS_NAMED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unchecked,
    Checking,
    Clean,
    Warning,
    Error,
}

impl State {
    fn name_and_icon(self) -> (&'static str, &'static str) {
        match self {
            Self::Unchecked => ("unchecked", icons::SHIELD_OFF),
            Self::Checking => ("checking", icons::SHIELD),
            Self::Clean => ("clean", icons::SHIELD_CHECK),
            Self::Warning => ("warning", icons::SHIELD_ALERT),
            Self::Error => ("error", icons::SHIELD_ALERT),
        }
    }
}

/// Only its icon changes, so that nothing moves.
#[component]
pub fn CheckMark() -> impl IntoView {
    let viewer = Viewer::get();
    let status = Memo::new(move |_| status(viewer));
    let state = move || status.read().0.name_and_icon();
    view! {
        <button
            class="check-mark quiet"
            data-state=move || state().0
            title=move || status.read().1.clone()
            aria-label=move || format!("Unreal check: {}", status.read().1)
            on:click=move |_| viewer.check_again()
        >
            <Icon icon=Signal::derive(move || state().1) />
            "Unreal check"
        </button>
    }
}

fn status(viewer: Viewer) -> (State, String) {
    let report = match viewer.check_progress() {
        Progress::NotChecked(why) => return (State::Unchecked, format!("Not checked: {}.", why.trim_end_matches('.'))),
        Progress::Pending => return (State::Checking, format!("Checking each pass {TRIED}.")),
        Progress::Done(report) => report,
    };
    let (state, verdict) = verdict(viewer, &report);
    let skips = report.skipped.iter().map(|(step, why)| format!("{} did not run: {why}.", viewer.step_label(step)));
    let mut lines: Vec<_> = std::iter::once(verdict).chain(skips.take(SKIPS_NAMED)).collect();
    if report.skipped.len() > SKIPS_NAMED {
        lines.push(format!("{} more did not run.", report.skipped.len() - SKIPS_NAMED));
    }
    lines.push("Click to check again, from the present camera and time.".to_owned());
    (state, lines.join("\n"))
}

fn verdict(viewer: Viewer, Report { findings, checked, .. }: &Report) -> (State, String) {
    let pipeline = viewer.app.workspace.pipeline().unwrap_or_default();
    let passes = format!("{checked} {} of {}", if *checked == 1 { "pass" } else { "passes" }, stem(&pipeline));
    let has = |test: fn(&Diagnostic) -> bool| {
        viewer.count_problems(|it| test(it) && viewer.may_affect_pipeline(&it.location.path)) > 0
    };
    let gravity = if has(|it| it.severity == Severity::Error) { State::Error } else { State::Warning };
    let sound = format!("{passes} gave the same result {TRIED}, with no NaN and no loop cut short");
    match findings.len() {
        1 => (gravity, format!("1 finding in {passes}. It is listed under Problems.")),
        count @ 2.. => (gravity, format!("{count} findings in {passes}. They are listed under Problems.")),
        _ if *checked == 0 => (State::Unchecked, "Not checked: no pass ran.".to_owned()),
        _ if has(|it| it.is_error() && it.is_still_drawn) => (
            State::Error,
            format!("Unreal refuses this code, though it is drawn here: see Problems. As drawn, {sound}."),
        ),
        _ if gravity == State::Error => (State::Error, format!("There are errors under Problems. As drawn, {sound}.")),
        _ => (State::Clean, format!("No findings. {sound}.")),
    }
}
