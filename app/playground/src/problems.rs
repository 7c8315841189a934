//! The list of diagnostics.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Label, Severity};
use passlab_model::source::{Files, LineColumn, LineIndex};

use crate::compiler::failure_message;
use crate::editor::docs_address;
use crate::limits::PROBLEMS_SHOWN;
use crate::state::App;
use crate::ui::{Icon, Prose, icons};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    diagnostic: Diagnostic,
    /// The file, with the line and the column if it is one of the project's.
    place: String,
}

/// Errors first.
fn rows(diagnostics: &[Diagnostic], files: &Files) -> Vec<Row> {
    let mut indices = BTreeMap::new();
    let by_severity = |severity| diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
    let row = |diagnostic: &Diagnostic| {
        let path = &diagnostic.location.path;
        let place = files.get_key_value(path).map_or(path.to_string(), |(path, text)| {
            let index = indices.entry(path).or_insert_with(|| LineIndex::new(text));
            let LineColumn { line, column } = index.position(diagnostic.location.span.start);
            format!("{path}:{line}:{column}")
        });
        Row { diagnostic: diagnostic.clone(), place }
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
    let app = App::get();
    let rows = Memo::new(move |_| {
        app.compiler.compiled().map_or(Vec::new(), |compiled| rows(&compiled.diagnostics, &compiled.files))
    });
    let total = Memo::new(move |_| app.compiler.count_problems(|_| true));
    let tally = move |&severity: &Severity| {
        let count = Memo::new(move |_| app.compiler.count_problems(|diagnostic| diagnostic.severity == severity));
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
    let is_clean = move || total.get() == 0 && app.compiler.project().is_some() && app.compiler.failure().is_none();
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
                <span class="muted" hidden=move || !app.compiler.is_checking()>"Checking other files…"</span>
                <button class="fix-all quiet" hidden=move || !fixable.get() on:click=fix_all>"Fix all"</button>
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
                {fix}
                {help.map(|help| view! { <span><Prose text=help /></span> })}
                {labels.into_iter().map(label).collect_view()}
            </div>
        </li>
    }
}
