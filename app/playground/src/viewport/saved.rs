//! What the viewport shows, as the keys of a link or a draft. Only what differs from a fresh start is written.

use std::collections::BTreeMap;

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::pipeline::Value;
use passlab_model::source::FilePath;
use passlab_renderer::plan::{BufferId, Stage, StepId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::inspection::{Inspection, Style};
use super::orbit::Viewpoint;
use super::tuning::Tuning;
use super::viewer::{Request, Viewer};
use crate::state::{Opening, Start, ViewState};

/// In seconds. Past this, a 32-bit float cannot tell one frame's time from the next.
pub const LATEST_TIME: f64 = 100_000.0;

/// A name is bare in the pipeline that runs, and else has its pipeline's path and a colon before it.
#[derive(Serialize, Deserialize)]
struct SavedInspection {
    buffer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    style: Style,
}

fn is_default(style: &Style) -> bool {
    *style == Style::default()
}

pub fn snapshot(viewer: Viewer) -> ViewState {
    let running = viewer.app.pipeline.get().unwrap_or_default();
    let tuning = viewer.tuning();
    let time = (viewer.seen.time.get() * 1e4).round() / 1e4;
    let values: ViewState = tuning.values.iter().map(|(name, value)| (name.clone(), value_to_json(value))).collect();
    let off: Vec<String> = viewer.passes_off.read().iter().map(|step| step_name(step, &running)).collect();
    let inspected =
        viewer.inspection.get().filter(|it| it.capture.buffer != BufferId::WATCH).map(|it| SavedInspection {
            buffer: buffer_name(&it.capture.buffer, &running),
            after: it.capture.after.map(|step| step_name(&step, &running)),
            style: it.style,
        });
    let keys = [
        ("camera", to_json(viewer.camera.get())),
        ("time", to_json((time > 0.0).then_some(time))),
        ("paused", to_json((!viewer.playing.get()).then_some(true))),
        ("values", to_json((!values.is_empty()).then_some(values))),
        ("weight", to_json(tuning.weight)),
        ("off", to_json((!off.is_empty()).then_some(off))),
        ("inspect", to_json(inspected)),
        ("wipe", to_json(viewer.wipe.get().then_some(true))),
        ("divider", to_json(viewer.comparison().map(|_| viewer.divider.get()))),
    ];
    keys.into_iter().filter(|(_, json)| !json.is_null()).map(|(key, json)| (key.to_owned(), json)).collect()
}

/// By way of text, which gives a 32-bit float its short form.
fn to_json(value: impl Serialize) -> Json {
    serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// A key that cannot be read is named to the user, and costs only itself.
pub fn restore(viewer: Viewer, opening: &Opening) {
    let running = viewer.app.pipeline.get().unwrap_or_default();
    let mut keys = Keys { view: &opening.view, unreadable: Vec::new() };

    let time = keys.read("time", |time: f64| (0.0..=LATEST_TIME).contains(&time).then_some(time)).unwrap_or(0.0);
    let paused = keys.read("paused", Some).unwrap_or(false);
    let values = keys.read("values", |values: ViewState| {
        values.into_iter().map(|(name, json)| Some((name, value_from_json(&json)?))).collect()
    });
    let weight = keys.read("weight", fraction);
    let off = keys.read("off", |names: Vec<String>| Some(names.iter().map(|name| step_id(name, &running)).collect()));
    let inspection = keys.read("inspect", |saved: SavedInspection| {
        let (pipeline, name) = split(&saved.buffer, &running);
        let style = Style { lens: saved.style.lens.confined(), ..saved.style };
        let after = saved.after.map(|name| step_id(&name, &running));
        Some(Inspection { style, ..Inspection::of(BufferId::named(&pipeline, name), after) })
    });

    viewer.camera.set(keys.read("camera", |it: Viewpoint| (it.position - it.target).is_finite().then_some(it)));
    viewer.tunings.set(BTreeMap::from([(running, Tuning { weight, values: values.unwrap_or_default() })]));
    viewer.passes_off.set(off.unwrap_or_default());
    viewer.inspection.set(inspection);
    viewer.wipe.set(keys.read("wipe", Some).unwrap_or(false));
    viewer.divider.set(keys.read("divider", fraction).unwrap_or(0.5));
    viewer.selected.set(None);
    viewer.playing.set(opening.start == Start::Playing && !paused);
    viewer.held.set(opening.start == Start::Held);
    viewer.seen.time.set(time);
    viewer.seen.frame.set(None);
    viewer.seen.plan.set(Default::default());
    viewer.seen.measurements.set(Default::default());
    viewer.request(Request::Restart(time));
    if !keys.unreadable.is_empty() {
        let keys = keys.unreadable.join(", ");
        viewer.app.notices.error(format!("Part of the saved view could not be read, and was left out: {keys}."));
    }
}

struct Keys<'a> {
    view: &'a ViewState,
    unreadable: Vec<&'static str>,
}

impl Keys<'_> {
    fn read<T: DeserializeOwned, U>(&mut self, key: &'static str, accept: impl FnOnce(T) -> Option<U>) -> Option<U> {
        let value = T::deserialize(self.view.get(key)?).ok().and_then(accept);
        self.unreadable.extend(value.is_none().then_some(key));
        value
    }
}

fn fraction(value: f32) -> Option<f32> {
    (0.0..=1.0).contains(&value).then_some(value)
}

fn value_to_json(value: &Value) -> Json {
    match value {
        Value::Float(numbers) if numbers.len() == 1 => numbers[0].into(),
        Value::Float(numbers) => numbers.as_slice().into(),
        Value::Int(whole) => (*whole).into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Texture(asset) => asset.as_deref().into(),
    }
}

fn value_from_json(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Texture(None),
        Json::String(asset) => Value::Texture(Some(asset.clone())),
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number.as_i64().map_or(Value::Float(vec![number.as_f64()?]), Value::Int),
        Json::Array(lanes) if (1..=4).contains(&lanes.len()) => {
            Value::Float(lanes.iter().map(Json::as_f64).collect::<Option<_>>()?)
        }
        Json::Array(_) | Json::Object(_) => return None,
    })
}

fn qualified(pipeline: &FilePath, name: &str, running: &FilePath) -> String {
    if pipeline == running { name.to_owned() } else { format!("{pipeline}:{name}") }
}

fn split<'a>(name: &'a str, running: &FilePath) -> (FilePath, &'a str) {
    name.rsplit_once(':').map_or((running.clone(), name), |(pipeline, name)| (pipeline.into(), name))
}

fn buffer_name(buffer: &BufferId, running: &FilePath) -> String {
    match buffer {
        BufferId::Declared { pipeline, name } => qualified(pipeline, name, running),
        _ => buffer.name().to_owned(),
    }
}

fn step_name(step: &StepId, running: &FilePath) -> String {
    match step {
        StepId::Stage(stage) => stage.to_string(),
        // A pass may be called Bloom too.
        StepId::Pass { pipeline, name } if Stage::parse(name).is_some() => format!("{pipeline}:{name}"),
        StepId::Pass { pipeline, name } => qualified(pipeline, name, running),
    }
}

fn step_id(name: &str, running: &FilePath) -> StepId {
    let (pipeline, pass) = split(name, running);
    Stage::parse(name).map_or_else(|| StepId::pass(&pipeline, pass), StepId::Stage)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_every_type_come_back() {
        let values = [
            Value::Float(vec![3.0]),
            Value::Float(vec![0.1, 2.0, -3.0]),
            Value::Int(-4),
            Value::Bool(true),
            Value::Texture(None),
            Value::Texture(Some("/Game/Noise".to_owned())),
        ];
        for value in values {
            assert_eq!(value_from_json(&to_json(value_to_json(&value))), Some(value));
        }
        assert_eq!(value_from_json(&serde_json::json!([1, 2, 3, 4, 5])), None);
    }

    #[test]
    fn steps_come_back_whatever_they_are_called() {
        let (running, other) = (FilePath::from("A.dsp"), FilePath::from("Fx/B.dsp"));
        let passes =
            [(&running, "Blur"), (&running, "Bloom"), (&other, "Blur")].map(|(path, name)| StepId::pass(path, name));
        for step in passes.into_iter().chain([StepId::Stage(Stage::Bloom)]) {
            assert_eq!(step_id(&step_name(&step, &running), &running), step);
        }
    }
}
