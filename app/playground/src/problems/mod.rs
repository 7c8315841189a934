//! The list of diagnostics: the compiler's, and the findings of the check under Unreal's conditions.

mod mark;

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Label, Severity};
use passlab_model::source::{Files, LineColumn, LineIndex};
use passlab_model::verify::{Fault, Finding};

use crate::compiler::failure_message;
use crate::editor::docs_address;
use crate::limits::PROBLEMS_SHOWN;
use crate::state::App;
use crate::ui::{Icon, Prose, icons};
use crate::viewer::check::Explained;
use crate::viewer::{Viewer, condition_label};

#[derive(Clone, PartialEq)]
struct Row {
    diagnostic: Diagnostic,
    finding: Option<Finding>,
    /// The file, with the line and the column if it is one of the project's.
    place: String,
}

/// Errors first.
fn rows(diagnostics: &[Diagnostic], findings: &[Explained], files: &Files) -> Vec<Row> {
    let mut indices = BTreeMap::new();
    let found = findings.iter().map(|it| (&it.diagnostic, Some(&it.finding)));
    let all = diagnostics.iter().map(|diagnostic| (diagnostic, None)).chain(found);
    let by_severity = |severity| all.clone().filter(move |(diagnostic, _)| diagnostic.severity == severity);
    let row = |(diagnostic, finding): (&Diagnostic, Option<&Finding>)| {
        let path = &diagnostic.location.path;
        let place = files.get_key_value(path).map_or(path.to_string(), |(path, text)| {
            let index = indices.entry(path).or_insert_with(|| LineIndex::new(text));
            let LineColumn { line, column } = index.position(diagnostic.location.span.start);
            format!("{path}:{line}:{column}")
        });
        Row { diagnostic: diagnostic.clone(), finding: finding.cloned(), place }
    };
    Severity::ALL.iter().copied().flat_map(by_severity).take(PROBLEMS_SHOWN).map(row).collect()
}

fn icon_of(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => icons::ERROR,
        Severity::Warning => icons::WARNING,
        Severity::Info => icons::INFO,
    }
}

#[component]
pub fn Problems() -> impl IntoView {
    let (app, viewer) = (App::get(), Viewer::get());
    let findings = Memo::new(move |_| viewer.findings());
    let rows = Memo::new(move |_| {
        app.compiler
            .compiled()
            .map_or(Vec::new(), |compiled| rows(&compiled.diagnostics, &findings.get(), &compiled.files))
    });
    let total = Memo::new(move |_| viewer.count_problems(|_| true));
    let tally = move |&severity: &Severity| {
        let count = Memo::new(move |_| viewer.count_problems(|diagnostic| diagnostic.severity == severity));
        view! {
            <span class=format!("tally {severity}") hidden=move || count.get() == 0>
                <Icon icon=icon_of(severity) />
                {count}
                <span class="visually-hidden">" of kind " {severity.name()}</span>
            </span>
        }
    };
    let failure = move || {
        app.compiler.failure().map(|cause| {
            view! {
                <p class="failure" role="alert">
                    {failure_message(&cause)} <button on:click=move |_| app.compiler.compile()>"Compile again"</button>
                </p>
            }
        })
    };
    let fixable = Memo::new(move |_| app.compiler.count_problems(|diagnostic| diagnostic.fix.is_some()) > 0);
    let fix_all = move |_| {
        let compiled = untrack(|| app.compiler.compiled());
        let fixes = compiled.iter().flat_map(|it| it.diagnostics.iter()).filter(|diagnostic| diagnostic.fix.is_some());
        let paths: BTreeSet<_> = fixes.map(|diagnostic| diagnostic.location.path.clone()).collect();
        app.edits.fix_all(paths.into_iter().collect());
        app.workspace.focus_editor();
    };
    let is_awaited = Memo::new(move |_| app.compiler.is_awaited());
    let has_verdict = move || app.compiler.project().is_some() && app.compiler.failure().is_none() && !is_awaited.get();
    let is_clean = move || total.get() == 0 && has_verdict();
    let unlisted = move || total.get().checked_sub(PROBLEMS_SHOWN).filter(|&more| more > 0);
    view! {
        <section class="problems" class:clean=move || total.get() == 0 && app.compiler.failure().is_none()>
            <div class="bar">
                <h2 class="caption">"Problems"</h2>
                <div class="tallies" role="status">
                    {Severity::ALL.iter().map(tally).collect_view()}
                    <span class="tally ok" hidden=move || !is_clean()><Icon icon=icons::CHECK /> "None"</span>
                </div>
                <span class="muted">{move || unlisted().map(|more| format!("{more} are not listed"))}</span>
                <span class="muted" hidden=move || !is_awaited.get()>"Waiting for the compiler…"</span>
                <span class="muted" hidden=move || !app.compiler.is_checking()>"Checking other files…"</span>
                <span class="spacer"></span>
                <button class="fix-all quiet" hidden=move || !fixable.get() on:click=fix_all>"Fix all"</button>
                {(!app.embedded).then(|| view! { <mark::CheckMark /> })}
            </div>
            {failure}
            <ul aria-label="Problems" aria-busy=move || (app.compiler.is_busy() || app.compiler.is_checking()).to_string()>
                {move || rows.get().into_iter().map(|row| view! { <Problem row /> }).collect_view()}
            </ul>
        </section>
    }
}

#[component]
fn Problem(row: Row) -> impl IntoView {
    let app = App::get();
    let docs = docs_address(&row.diagnostic);
    let Diagnostic { code, severity, location, message, labels, help, fix, .. } = row.diagnostic.clone();
    let evidence = row.finding.map(finding_button);
    let fix = fix.map(|fix| {
        let apply = move |_| {
            app.edits.fix(row.diagnostic.clone());
            app.workspace.focus_editor();
        };
        view! { <button class="fix" on:click=apply><span><Prose text=fix.title /></span></button> }
    });
    let label = move |Label { location, message }| {
        view! { <button class="related" on:click=move |_| app.workspace.reveal(&location)><span><Prose text=message /></span></button> }
    };
    view! {
        <li class=severity.name()>
            <button class="message" on:click=move |_| app.workspace.reveal(&location)>
                <Icon icon=icon_of(severity) />
                <span>
                    <span class="visually-hidden">{severity.name()} ": "</span>
                    <Prose text=message />
                </span>
            </button>
            <a href=docs target="_blank">{code.to_string()}</a>
            <div class="particulars">
                <span>{row.place}</span>
                {evidence}
                {fix}
                {help.map(|help| view! { <span><Prose text=help /></span> })}
                {labels.into_iter().map(label).collect_view()}
            </div>
        </li>
    }
}

/// Shows a finding in the viewport, until it is pressed again. A cut loop has no picture, and offers a larger budget.
fn finding_button(finding: Finding) -> AnyView {
    let viewer = Viewer::get();
    if finding.fault == Fault::LoopCutShort {
        let offer = move |budget| {
            view! { <button class="evidence" on:click=move |_| viewer.set_loop_budget(budget)>{format!("Allow {budget}")}</button> }
        };
        return untrack(|| viewer.larger_loop_budget()).map(offer).into_any();
    }
    let Some(buffer) = finding.fault.buffer() else { return ().into_any() };
    let moment = format!("{buffer} after {}", finding.pass);
    let (label, title) = match finding.fault.condition().map(condition_label) {
        Some(name) => ("Show side by side".to_owned(), format!("{moment}: Plain on the left, {name} on the right")),
        None => (format!("Show {buffer}"), moment),
    };
    let finding = StoredValue::new(finding);
    let is_shown = move || viewer.is_showing(&finding.read_value());
    let flip =
        move |_| if untrack(is_shown) { viewer.show_picture() } else { viewer.show_finding(&finding.get_value()) };
    view! {
        <button class="evidence" title=title aria-pressed=move || is_shown().to_string() on:click=flip>{label}</button>
    }
    .into_any()
}
