//! The Frame panel: the plan that ran, as a graph of steps and buffers.

mod lanes;

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::frame::Injection;
use passlab_renderer::Capture;
use passlab_renderer::plan::{BufferId, Off, Plan, Step, StepId};
use wasm_bindgen::JsCast;

use crate::viewer::{Comparison, Viewer};
use lanes::Cell;

/// A row of the graph. While it stays the same, so does its element.
#[derive(Clone, PartialEq)]
enum Row {
    Point(Injection),
    Step(StepId),
}

#[derive(Clone, Default, PartialEq)]
struct Layout {
    rows: Vec<(Row, Vec<Cell>)>,
    lanes: Vec<BufferId>,
}

#[component]
pub fn FramePanel() -> impl IntoView {
    let viewer = Viewer::get();
    let (plan, everything) = (viewer.seen.plan, RwSignal::new(false));
    let layout = Memo::new(move |_| lay_out(&plan.read(), everything.get()));
    let lanes = Memo::new(move |_| layout.read().lanes.clone());
    let heading = move |buffer: BufferId| {
        let (label, declared) = (viewer.buffer_label(&buffer), matches!(buffer, BufferId::Declared { .. }));
        view! { <th scope="col" class="lane-name" class:declared=declared><span>{label}</span></th> }
    };
    let rows = move || layout.read().rows.iter().map(|(row, _)| row.clone()).collect::<Vec<_>>();
    let key = |row: &Row| match row {
        Row::Point(point) => Err(*point),
        Row::Step(step) => Ok(step.clone()),
    };
    let summary = move || {
        let (plan, times) = (plan.read(), &viewer.seen.measurements.read().milliseconds);
        let size = |[width, height]: [u32; 2]| format!("{width} × {height}");
        let upscaled = if plan.render_size == plan.output_size {
            String::new()
        } else {
            format!("{} → ", size(plan.render_size))
        };
        let total = with_baseline(viewer, |times| Some(times.iter().map(|(_, time)| time).sum()));
        let time =
            if times.is_empty() { "this device has no GPU timer".to_owned() } else { format!("{total} ms on the GPU") };
        format!("{upscaled}{}, {time}", size(plan.output_size))
    };
    let remarks = move || {
        let remarks = remarks(&plan.get()).into_iter().chain(removed_passes(viewer));
        remarks.map(|text| view! { <li>{text}</li> }).collect_view()
    };
    let scroller = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || _ = scroller.get().and_then(|scroller| scroll_to_passes(&scroller)));
    view! {
        <Show when=move || !plan.read().steps.is_empty() fallback=|| super::empty("No frame has been drawn yet.")>
            <div class="panel-head">
                <span class="muted">{summary}</span>
                <span class="spacer"></span>
                <label class="check"><input type="checkbox" bind:checked=everything />"Every stage and point"</label>
            </div>
            <div class="panel-scroll" node_ref=scroller>
                <ul class="frame-warnings">{remarks}</ul>
                <table class="graph" aria-label="Frame graph">
                    <thead>
                        <tr>
                            <th scope="col" class="legend">
                                <span class="mark write"></span>"writes" <span class="mark read"></span>"reads"
                                <span class="mark previous"></span>"last frame's"
                            </th>
                            {move || lanes.get().into_iter().map(heading).collect_view()}
                            <th scope="col" class="time">"ms"</th>
                            <td class="rest"></td>
                        </tr>
                    </thead>
                    <tbody>
                        <For each=rows key children=move |row| row_view(viewer, layout, row) />
                    </tbody>
                </table>
            </div>
        </Show>
    }
}

/// A GPU time, after that of the pinned version if the two are being compared.
fn with_baseline(viewer: Viewer, time: impl Fn(&[(StepId, f32)]) -> Option<f32>) -> String {
    let spell = |times: &[(StepId, f32)]| time(times).map(|time| format!("{time:.2}"));
    let now = spell(&viewer.seen.measurements.read().milliseconds);
    let pinned = (viewer.comparison() == Some(Comparison::Versions)).then(|| spell(&viewer.seen.baseline_times.read()));
    match (pinned, now) {
        (None, now) | (Some(None), now @ None) => now.unwrap_or_default(),
        (Some(pinned), now) => [pinned, now].map(|time| time.unwrap_or_else(|| "–".to_owned())).join(" → "),
    }
}

/// The user's own passes come after several stages, which would fill a low panel.
fn scroll_to_passes(scroller: &web_sys::Element) -> Option<()> {
    let top =
        |selector| Some(scroller.query_selector(selector).ok()??.unchecked_into::<web_sys::HtmlElement>().offset_top());
    if scroller.query_selector(".frame-warnings li").ok()?.is_none() {
        scroller.set_scroll_top(top(".point")? - top("tbody")?);
    }
    Some(())
}

/// Puts each injection point between the stages before it and its passes.
fn lay_out(plan: &Plan, everything: bool) -> Layout {
    let is_pass = |step: &Step| matches!(step.id, StepId::Pass { .. });
    let steps: Vec<&Step> =
        plan.steps.iter().filter(|step| everything || is_pass(step) || step.skipped.is_none()).collect();
    let graph = lanes::lay_out(&steps);
    let mut steps = steps.into_iter().zip(graph.rows).peekable();
    let mut rows: Vec<(Row, Vec<Cell>)> = Vec::new();
    for point in points_as_run() {
        while let Some((step, cells)) = steps.next_if(|(step, _)| step.point == point && !is_pass(step)) {
            rows.push((Row::Step(step.id.clone()), cells));
        }
        if everything || steps.peek().is_some_and(|(step, _)| step.point == point) {
            let through =
                |cell: &Cell| Cell { from_above: cell.goes_below, goes_below: cell.goes_below, ..Cell::default() };
            let above = rows.last().map(|(_, cells)| cells.iter().map(through).collect());
            rows.push((Row::Point(point), above.unwrap_or_else(|| vec![Cell::default(); graph.lanes.len()])));
        }
        while let Some((step, cells)) = steps.next_if(|(step, _)| step.point == point) {
            rows.push((Row::Step(step.id.clone()), cells));
        }
    }
    rows.extend(steps.map(|(step, cells)| (Row::Step(step.id.clone()), cells)));
    Layout { rows, lanes: graph.lanes }
}

fn points_as_run() -> Vec<Injection> {
    let mut points = Injection::ALL.to_vec();
    points.swap(Injection::ReplaceTonemapper as usize, Injection::AfterMotionBlur as usize);
    points
}

/// What belongs to no one step.
fn remarks(plan: &Plan) -> Vec<String> {
    let off = plan.pipelines.iter().filter_map(|run| {
        let off = run.off.as_ref().filter(|off| **off != Off::NotActivated)?;
        Some(format!("{} is off: {off}", run.name))
    });
    off.chain(plan.warnings.iter().cloned()).collect()
}

/// The passes that only the pinned version has, which have no row.
fn removed_passes(viewer: Viewer) -> Vec<String> {
    if viewer.comparison() != Some(Comparison::Versions) {
        return Vec::new();
    }
    let (plan, times) = (viewer.seen.plan.read(), viewer.seen.baseline_times.read());
    let removed = times.iter().filter(|(step, _)| plan.step(step).is_none());
    removed
        .map(|(step, time)| format!("Only the pinned version has {}: {time:.2} ms", viewer.step_label(step)))
        .collect()
}

fn row_view(viewer: Viewer, layout: Memo<Layout>, row: Row) -> AnyView {
    let step = if let Row::Step(step) = &row { Some(step.clone()) } else { None };
    let this = row.clone();
    let cells = Memo::new(move |_| {
        let layout = layout.read();
        let cells = layout.rows.iter().find(|(row, _)| *row == this).map(|(_, cells)| cells.as_slice());
        layout.lanes.iter().cloned().zip(cells.unwrap_or_default().iter().copied()).collect::<Vec<_>>()
    });
    let cells = move || {
        cells.get().into_iter().map(|(buffer, cell)| cell_view(viewer, buffer, step.clone(), cell)).collect_view()
    };
    match row {
        Row::Point(point) => view! {
            <tr class="point">
                <th scope="row" title=point.doc()>{point.name()}</th>
                {cells}
                <td colspan="2"></td>
            </tr>
        }
        .into_any(),
        Row::Step(id) => step_view(viewer, id, cells.into_any()),
    }
}

fn cell_view(viewer: Viewer, buffer: BufferId, step: Option<StepId>, cell: Cell) -> AnyView {
    let (class, verb) = match cell {
        Cell { writes: true, reads: true, .. } => ("mark write read", "read and written"),
        Cell { writes: true, .. } => ("mark write", "written"),
        Cell { reads: true, .. } => ("mark read", "read"),
        _ => ("mark previous", "last frame's is read"),
    };
    let also_previous = cell.reads_previous && (cell.reads || cell.writes);
    let verb = if also_previous { format!("{verb}, and last frame's is read") } else { verb.to_owned() };
    let declared = matches!(buffer, BufferId::Declared { .. });
    let button = step.filter(|_| cell.is_used()).map(|step| {
        let label = format!("{} after {}: {verb}", viewer.buffer_label(&buffer), viewer.step_label(&step));
        let previous = buffer.previous().filter(|_| !cell.reads && !cell.writes);
        let capture = previous.map_or(Capture { buffer, after: Some(step) }, |buffer| Capture { buffer, after: None });
        let shown = capture.clone();
        view! {
            <button
                aria-label=label.clone()
                title=label
                aria-pressed=move || viewer.inspection.read().as_ref().is_some_and(|it| it.capture == shown).to_string()
                on:click=move |_| viewer.inspect(capture.buffer.clone(), capture.after.clone())
            >
                <span class=class class:also-previous=also_previous></span>
            </button>
        }
    });
    view! {
        <td
            class="junction"
            class:declared=declared
            class:above=cell.from_above
            class:below=cell.goes_below
            class:reached=cell.is_used()
            class:crossed=cell.crossed
        >
            {button}
        </td>
    }
    .into_any()
}

fn step_view(viewer: Viewer, id: StepId, cells: AnyView) -> AnyView {
    let is_pass = matches!(id, StepId::Pass { .. });
    let doc = if let StepId::Stage(stage) = id { stage.doc() } else { "Go to its source and show its output" };
    let id = StoredValue::new(id);
    let step = Memo::new(move |_| viewer.seen.plan.read().step(&id.read_value()).cloned());
    let label = move || viewer.step_label(&id.read_value());
    let open = move |_| {
        let writes = step.get_untracked().map(|step| step.writes).unwrap_or_default();
        if let Some(output) = writes.into_iter().find(|write| !matches!(write.buffer, BufferId::Internal(_))) {
            viewer.inspect(output.buffer, Some(id.get_value()));
        }
        if let StepId::Pass { pipeline, .. } = id.get_value()
            && let Some(source) = untrack(|| viewer.with_pass(&id.get_value(), |pass, _| pass.span.in_file(&pipeline)))
        {
            viewer.app.workspace.reveal(&source);
        }
    };
    let flip = move |event| viewer.switch_pass(id.get_value(), event_target_checked(&event));
    let switch = is_pass.then(|| {
        let on = move || !viewer.passes_off.read().contains(&id.read_value());
        view! { <input type="checkbox" aria-label=move || format!("Run {}", label()) prop:checked=on on:change=flip /> }
    });
    let time = move || {
        let own = |times: &[(StepId, f32)]| times.iter().find(|(step, _)| *step == *id.read_value()).map(|it| it.1);
        with_baseline(viewer, own)
    };
    let skipped = move || step.read().as_ref().is_some_and(|step| step.skipped.is_some());
    view! {
        <tr class="step" class:pass=is_pass class:skipped=skipped>
            <th scope="row">
                <div class="step-name">
                    {switch}
                    <button class="quiet" title=doc on:click=open>{label}</button>
                    <span class="muted">{move || viewer.with_pass(&id.read_value(), |pass, _| pass.kind.word().to_string())}</span>
                </div>
            </th>
            {cells}
            <td class="time">{time}</td>
            <td class="rest">{move || step.get().map(|step| step_remarks(viewer, step))}</td>
        </tr>
    }
    .into_any()
}

fn step_remarks(viewer: Viewer, step: Step) -> AnyView {
    let selected = step.selected.map(|count| format!("{count} primitive{}", if count == 1 { "" } else { "s" }));
    let status = step.skipped.map(|reason| format!("Skipped: {reason}")).or(selected);
    let ran_out = viewer.seen.measurements.read().out_of_budget.contains(&step.id);
    let warnings = step.warnings.into_iter().chain(ran_out.then(|| "A loop ran out of its budget".to_owned()));
    view! {
        <div class="muted">{status}</div>
        {warnings.map(|text| view! { <div class="warning">{text}</div> }).collect_view()}
    }
    .into_any()
}
