//! How the viewer follows the project, and the engine the viewer.

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use passlab_model::order::{Gather, Order};
use passlab_model::scene::Camera;
use passlab_model::source::FilePath;
use passlab_model::watch::{WatchShaders, WatchedValue};
use passlab_renderer::plan::{BufferId, Note, Plan, StepId};

use super::baseline::CompareMode;
use super::inspection::Inspection;
use super::{Comparison, Request, Tab, Viewer};
use crate::documents::Change;

/// In milliseconds.
const FLICKER_INTERVAL: u32 = 500;

pub fn start(viewer: Viewer) {
    wake_the_engine(viewer);
    let_the_scene_camera_win(viewer);
    follow_moved_pipelines(viewer);
    show_what_would_be_invisible(viewer);
    open_on_a_useful_range(viewer);
    show_the_watch(viewer);
    compare_from_one_start(viewer);
    trace_the_pinned_step(viewer);
    flicker(viewer);
    settle_on_opening(viewer);
}

fn wake_the_engine(viewer: Viewer) {
    let app = viewer.app;
    let needs = Memo::new(move |_| {
        let capture = viewer.inspection.read().as_ref().map(|inspection| inspection.capture.clone());
        let listed = (viewer.tab.get() == Tab::Buffers).then(|| viewer.buffers());
        (capture, listed, viewer.comparison(), viewer.history_captures(), viewer.invocation())
    });
    Effect::new(move || {
        // Tracking alone would never run the memo.
        needs.with(|_| ());
        app.compiler.compiled();
        app.compiler.backdrop();
        app.workspace.pipeline();
        app.documents.tunings();
        viewer.camera.track();
        viewer.passes_off.track();
        viewer.conditions.track();
        viewer.pin.track();
        viewer.shape.track();
        // Pausing measures the frame that stays on show.
        viewer.playing.track();
        viewer.resolution.track();
        viewer.size.track();
        viewer.request(Request::Draw);
    });
    Effect::new(move || {
        viewer.visible.track();
        viewer.held.track();
        viewer.inspection.track();
        viewer.divider.track();
        viewer.selected.track();
        viewer.compare_mode.track();
        viewer.shows_baseline.track();
        viewer.request(Request::Present);
    });
    Effect::new(move || {
        app.documents.files();
        viewer.request(Request::Edit);
    });
    Effect::new(move || {
        app.assets.track();
        viewer.schedule.start_round();
        viewer.request(Request::Assets);
    });
    Effect::new(move || {
        if viewer.due_check().is_some() {
            viewer.request(Request::Check);
        }
    });
    Effect::new(move || {
        viewer.pointer.track();
        if viewer.inspection.read_untracked().is_some() {
            viewer.request(Request::Probe);
        }
    });
}

/// A change of size drops history, so this waits for the page's last part.
fn settle_on_opening(viewer: Viewer) {
    Effect::new(move || {
        if viewer.is_to_settle.get() && viewer.app.late.is_whole.get() {
            viewer.is_to_settle.set(false);
            if !viewer.playing.get_untracked() {
                viewer.request(Request::Settle);
            }
        }
    });
}

/// Editing the scene's camera takes effect, wherever the user had moved.
fn let_the_scene_camera_win(viewer: Viewer) {
    Effect::new(move |before: Option<Option<Camera>>| {
        let camera = viewer.project()?.scene.camera;
        if before.flatten().is_some_and(|old| (old.position, old.target) != (camera.position, camera.target)) {
            viewer.reset_camera();
        }
        Some(camera)
    });
}

fn follow_moved_pipelines(viewer: Viewer) {
    viewer.app.documents.listen(move |applied| {
        for change in applied.transaction.changes.iter().filter(|_| applied.is_open) {
            let Change::Move(moves) = change else { continue };
            let follow = |mut step: StepId| {
                if let StepId::Pass { pipeline, .. } = &mut step
                    && let Some((_, new)) = moves.iter().find(|(old, _)| old == pipeline)
                {
                    *pipeline = new.clone();
                }
                step
            };
            viewer.passes_off.set(viewer.passes_off.get().into_iter().map(follow).gather());
        }
    });
}

/// Once for each pipeline that starts to run: leaves the last one's buffers, and opens on this one's result if that
/// never reaches the picture.
fn show_what_would_be_invisible(viewer: Viewer) {
    let started = Memo::new(move |_| {
        let path = viewer.app.workspace.pipeline()?;
        viewer.seen.plan.read().pipelines.iter().any(|run| run.path == path && run.off.is_none()).then_some(path)
    });
    Effect::new(move |handled: Option<Option<FilePath>>| {
        let handled = handled.flatten().filter(|_| viewer.project().is_some());
        let Some(path) = started.get().filter(|path| handled.as_ref() != Some(path)) else { return handled };
        untrack(|| {
            let is_gone = |buffer| buffer != BufferId::WATCH && !viewer.viewable_buffers().contains(&buffer);
            let shows_old_finding = handled.is_some() && viewer.style().condition.is_some();
            if shows_old_finding || viewer.inspected_buffer().is_some_and(is_gone) {
                viewer.inspection.set(None);
            }
            if handled.is_some() && viewer.invocation().is_none() {
                viewer.unpin();
            }
            if let (None, Some(buffer)) = (viewer.inspected_buffer(), unseen_result(&viewer.seen.plan.get(), &path)) {
                viewer.inspect(buffer, None);
            }
        });
        Some(path)
    });
}

/// A buffer that a link names is there only later: after the first compile, or once an error is fixed.
fn open_on_a_useful_range(viewer: Viewer) {
    let exists = Memo::new(move |_| viewer.seen.shown.read().is_some());
    Effect::new(move || {
        let is_plain = |it: Inspection| it.capture.buffer != BufferId::WATCH && it.style.condition.is_none();
        if exists.get() && viewer.inspection.get_untracked().is_some_and(is_plain) {
            viewer.request(Request::FitRangeIfBlank);
        }
    });
}

/// The export or else the last write of a pipeline that writes no built-in buffer, and no export that is read.
fn unseen_result(plan: &Plan, path: &FilePath) -> Option<BufferId> {
    let own = plan.steps.iter().filter(|step| matches!(&step.id, StepId::Pass { pipeline, .. } if pipeline == path));
    let written: Vec<&BufferId> = own.flat_map(|step| &step.writes).map(|access| &access.buffer).collect();
    let is_export = |id: &BufferId| plan.buffers.iter().any(|buffer| buffer.id == *id && buffer.export);
    let is_unread = |id: &BufferId| {
        plan.notes.contains(&Note::UnreadExport { pipeline: path.clone(), buffer: id.name().to_owned() })
    };
    if written.iter().any(|id| matches!(id, BufferId::BuiltIn(_)) || (is_export(id) && !is_unread(id))) {
        return None;
    }
    let declared = || written.iter().rev().copied().filter(|id| matches!(id, BufferId::Declared { .. }));
    declared().find(|id| is_export(id)).or_else(|| declared().next()).cloned()
}

/// The two sides start with no history, so that only the condition or the edit sets them apart.
/// The picture starts again after it too, since its history may hold what the fault wrote.
fn compare_from_one_start(viewer: Viewer) {
    let comparison = Memo::new(move |_| match viewer.comparison()? {
        Comparison::WithoutPipelines | Comparison::CameraOnly => None,
        comparison @ (Comparison::Under(_) | Comparison::Versions) => Some((comparison, viewer.baseline.get())),
    });
    Effect::new(move |before: Option<Option<_>>| {
        if comparison.get() != before.flatten() {
            viewer.request(Request::Restart(viewer.seen.time.get_untracked()));
        }
        comparison.get()
    });
}

fn trace_the_pinned_step(viewer: Viewer) {
    let target = Memo::new(move |_| viewer.pin.read().as_ref()?.step.as_ref()?.trace_target());
    // A playing view is not traced, so it need not wait for the instrumented shaders either.
    let wanted = Memo::new(move |_| {
        let likely = viewer.likely_pin.get().and_then(|step| step.trace_target());
        target.get().filter(|_| !viewer.playing.get()).or(likely)
    });
    let is_open = Memo::new(move |_| viewer.tab.get() == Tab::Trace);
    Effect::new(move || {
        if is_open.get() {
            viewer.expect_pin();
        }
    });
    // Typing should not pay for shaders that nothing traces.
    viewer.app.documents.listen(move |_| viewer.likely_pin.set(None));
    Effect::new(move || {
        viewer.seen.plan.track();
        viewer.mend_pin();
    });
    Effect::new(move || viewer.app.workspace.trace(wanted.get()));
}

fn flicker(viewer: Viewer) {
    let is_on = Memo::new(move |_| viewer.compare_mode() == CompareMode::Flicker);
    // The effect keeps the timer as its value, until it runs again.
    Effect::new(move |_: Option<Option<Interval>>| {
        let flip = move || viewer.shows_baseline.set(!viewer.shows_baseline.get_untracked());
        is_on.get().then(|| Interval::new(FLICKER_INTERVAL, flip))
    });
}

/// A watch takes over the viewport, and ends when the viewport shows anything else.
fn show_the_watch(viewer: Viewer) {
    let workspace = viewer.app.workspace;
    let is_shown = Memo::new(move |_| viewer.inspected_buffer() == Some(BufferId::WATCH));
    let watched =
        Memo::new(move |_| Some((viewer.watched_text()?, viewer.watched_passes())).filter(|it| !it.1.is_empty()));
    // Another turn or row has other values, which are there once it has been compiled.
    let chosen = Memo::new(move |_| workspace.watch_choice());
    Effect::new(move || {
        chosen.with(|_| ());
        leptos::task::spawn_local(async move {
            leptos::task::tick().await;
            viewer.app.compiler.settled().await;
            if is_shown.get_untracked() {
                viewer.restyle(|style| style.range = None);
                viewer.request(Request::FitRangeIfClipped);
            }
        });
    });
    Effect::new(move || {
        if let Some((_, passes)) = watched.get() {
            let before =
                viewer.inspection.get_untracked().and_then(|it| it.capture.after).filter(|step| passes.contains(step));
            viewer.inspect(BufferId::WATCH, before.or_else(|| passes.first().cloned()));
            viewer.restyle(|style| (style.range, style.channels) = (None, None));
            viewer.request(Request::FitRangeIfClipped);
        }
    });
    Effect::new(move || {
        if workspace.watch().is_none() && is_shown.get_untracked() {
            viewer.inspection.set(None);
        }
    });
    Effect::new(move |was_shown: Option<bool>| {
        if !is_shown.get() && was_shown == Some(true) {
            workspace.stop_watching();
        }
        is_shown.get()
    });
}

impl Viewer {
    /// The steps that reach the watched expression. The passes of the pipeline that runs come first.
    pub fn watched_passes(self) -> Vec<StepId> {
        let Some(project) = self.project().filter(|project| !project.watches.is_empty()) else { return Vec::new() };
        let step = |shaders: &WatchShaders| {
            let WatchShaders::Pass { pipeline, pass, .. } = shaders else { return None };
            Some(StepId::pass(pipeline, &project.pipeline(pipeline)?.description.passes.get(*pass)?.name))
        };
        let mut steps: Vec<_> = project.watches.iter().filter_map(|watch| step(&watch.shaders)).collect();
        let plan = self.seen.plan.read();
        steps.extend(plan.steps.iter().filter(|step| step.draws_watched_material).map(|step| step.id.clone()));
        let running = self.app.workspace.pipeline();
        steps.order_by_key(|step| !matches!(step, StepId::Pass { pipeline, .. } if Some(pipeline) == running.as_ref()));
        steps
    }

    pub fn watched_value(self) -> Option<WatchedValue> {
        Some(self.project()?.watches.first()?.value.clone())
    }

    /// The watched expression, as it is written.
    pub fn watched_text(self) -> Option<String> {
        let (compiled, location) = (self.app.compiler.compiled()?, self.watched_value()?.location);
        Some(compiled.files.get(&location.path)?.get(location.span.range())?.to_owned())
    }
}
