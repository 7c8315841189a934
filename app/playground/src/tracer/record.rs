//! One trace, as the panel reads it. A long one has hundreds of thousands of steps, so only their outline crosses at once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, Vec2};
use js_sys::Uint32Array;
use leptos::prelude::*;
use passlab_model::source::{FilePath, LineIndex, Location};
use passlab_model::trace::{Action, Event, Role, Scope, Step};
use passlab_renderer::plan::BufferId;
use passlab_renderer::trace::{Comparison, Traced};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::numbers;
use crate::bridge::to_js;
use crate::late_class::late_class;
use crate::viewer::Viewer;
use crate::viewer::pin::{Recording, middle_of};

/// `Kind` in `www/src/trace/host.ts`.
fn kind(action: &Action) -> u32 {
    match action {
        Action::Variable { role: Role::Declaration | Role::Parameter | Role::Input, .. } => 0,
        Action::Variable { role: Role::Unset, .. } => 1,
        Action::Variable { role: Role::Assignment, .. } => 2,
        Action::Call { .. } => 3,
        Action::Leave { .. } => 4,
        Action::Turn(_) => 5,
        Action::Read { .. } => 6,
        Action::NonFinite { .. } => 7,
        Action::Return(_) | Action::Write { .. } | Action::Discard => 8,
    }
}

/// `Scope` there, or else the offset at which the variable's block ends.
fn scope(action: &Action) -> u32 {
    match action {
        Action::Variable { scope: Scope::Block(end), .. } => *end,
        Action::Variable { scope: Scope::Global, .. } => u32::MAX,
        _ => 0,
    }
}

fn name(action: &Action) -> &str {
    match action {
        Action::Variable { name, .. } | Action::Call { function: name } | Action::Leave { function: name } => name,
        Action::Read { texture, .. } | Action::Write { texture, .. } => &texture.name,
        Action::Return(_) | Action::Turn(_) | Action::NonFinite { .. } | Action::Discard => "",
    }
}

/// Whether a line that has this event always makes a step or a visit when it runs.
fn always_shows(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Variable { .. } | Call { .. } | Return(_) | Turn | Sample { .. } | Load { .. } | Store { .. } | Discard | Visit
    )
}

pub struct Record {
    viewer: Viewer,
    recording: Arc<Recording>,
}

impl Record {
    pub(super) fn new(viewer: Viewer, recording: Arc<Recording>) -> Self {
        Self { viewer, recording }
    }

    fn traced(&self) -> &Traced {
        self.recording.outcome.as_ref().expect("only a trace that succeeded is shown")
    }

    /// The buffer that a step read, and where. A padded texture's texels are not the buffer's own.
    fn read_at(&self, index: usize) -> Option<(BufferId, Vec2)> {
        let Action::Read { texture, texel, size, .. } = &self.traced().trace.steps.get(index)?.action else {
            return None;
        };
        let (viewer, step) = (self.viewer, &self.recording.step);
        let (buffer, plan) = (viewer.buffer_behind(step, texture.source.as_ref()?)?, viewer.seen.plan.get());
        let texel = IVec2::from(*texel).as_uvec2();
        let is_texel =
            plan.size_after(&buffer.present(), plan.step(step)?)? == *size && texel.cmplt((*size).into()).all();
        is_texel.then(|| (buffer, middle_of(texel.into(), *size)))
    }
}

/// Gives each key a number, in the order that they are first seen.
fn number<K: Ord + Clone>(known: &mut BTreeMap<K, u32>, list: &mut Vec<K>, key: K) -> u32 {
    *known.entry(key).or_insert_with_key(|key| {
        list.push(key.clone());
        list.len() as u32 - 1
    })
}

late_class!(TraceRecord(Record) {
    outline: outline() -> js_sys::Array;
    detail: detail(index: usize) -> JsValue;
    isCurrent: is_current(path: &str) -> bool;
    follow: follow(index: usize);
});

impl Record {
    /// `Outline` in `www/src/trace/host.ts`, then six numbers for each step, and then two for each visit.
    fn outline(&self) -> js_sys::Array {
        let (Traced { trace, tracepoints, surfaces, comparisons }, files) = (self.traced(), &self.recording.files);
        let paths: BTreeSet<&FilePath> =
            tracepoints.iter().filter_map(|it| Some(&it.location.as_ref()?.path)).collect();
        let indices: BTreeMap<_, _> =
            paths.into_iter().filter_map(|it| Some((it, LineIndex::new(files.get(it)?)))).collect();
        let (mut place_numbers, mut places, mut name_numbers, mut names) = Default::default();
        let mut place = |Location { path, span }: &Location| {
            let line = indices.get(path).map_or(0, |index| index.position(span.start).line);
            number(&mut place_numbers, &mut places, (path.clone(), line))
        };
        let mut seen = BTreeMap::new();
        let mut columns = Vec::with_capacity(6 * trace.steps.len());
        for Step { location, parent, action } in &trace.steps {
            let place = *seen.entry(location).or_insert_with(|| place(location));
            let (parent, name) =
                (parent.map_or(0, |it| it as u32 + 1), number(&mut name_numbers, &mut names, name(action)));
            columns.extend([kind(action), parent, place, name, location.span.start, scope(action)]);
        }
        let visits = trace.visits.iter().map(|visit| {
            let place = *seen.entry(&visit.location).or_insert_with(|| place(&visit.location));
            [place, visit.parent.map_or(0, |it| it as u32 + 1)]
        });
        let visits: Vec<u32> = visits.flatten().collect();
        let certain = tracepoints.iter().filter(|it| always_shows(&it.event)).filter_map(|it| it.location.as_ref());
        let traceable: Vec<u32> = certain.map(place).collect();
        let differing = comparisons
            .iter()
            .filter(|it| !it.agrees)
            .map(|Comparison { buffer, traced, real, .. }| json!([buffer.name(), numbers(traced), numbers(real)]));
        let outline = json!({
            "places": places,
            "names": names,
            "traceable": traceable,
            "firstNonFinite": trace.first_non_finite,
            "isCut": trace.is_cut,
            "surfaces": surfaces,
            "compared": comparisons.len(),
            "differing": differing.collect::<Value>(),
        });
        js_sys::Array::of3(&to_js(&outline), &Uint32Array::from(&columns[..]), &Uint32Array::from(&visits[..]))
    }

    /// `Detail` in `www/src/trace/host.ts`.
    fn detail(&self, index: usize) -> JsValue {
        let action = &self.traced().trace.steps[index].action;
        let value = action.value().map(|value| {
            json!({ "type": value.ty, "numbers": value.components.iter().map(ToString::to_string).collect::<Value>() })
        });
        let buffer = untrack(|| self.read_at(index)).map(|(buffer, _)| buffer);
        let read = match action {
            Action::Read { texel, size, .. } => {
                let is_previous = matches!(buffer, Some(BufferId::Previous { .. }));
                json!({ "texel": texel, "size": size, "canFollow": buffer.is_some(), "isPrevious": is_previous })
            }
            _ => Value::Null,
        };
        to_js(&json!({ "text": action.to_string(), "value": value, "read": read }))
    }

    /// Whether the file still has the text that was traced.
    fn is_current(&self, path: &str) -> bool {
        self.viewer.app.documents.contents().text(path).as_ref() == self.recording.files.get(path)
    }

    /// Pins the texel that this step read.
    fn follow(&self, index: usize) {
        untrack(|| self.read_at(index).and_then(|(buffer, point)| self.viewer.pin_read(buffer, point)));
    }
}
