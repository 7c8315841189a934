//! The values that pipelines were tuned to, in a link and in the file that takes them to a disk.

use std::collections::BTreeMap;

use passlab_model::order::Gather;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Link, ViewState};

/// In the source root of an exported or unpacked project.
pub const VALUES_FILE: &str = "tuned-values.json";
const FILE_VERSION: u32 = 1;

/// The keys of a link. The first two are those of the pipeline that runs.
const VALUES: &str = "values";
const WEIGHT: &str = "weight";
const OTHERS: &str = "tunings";

/// By the pipeline's path.
pub type TunedValues = BTreeMap<String, Tuning>;

/// Of one pipeline, as it was written: the reader checks the types.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    /// By the name of a `uniform`.
    #[serde(skip_serializing_if = "is_empty")]
    pub values: Value,
    #[serde(skip_serializing_if = "is_empty")]
    pub weight: Value,
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(ViewState::is_empty)
}

/// Removes them from the other keys. A malformed entry becomes a tuning whose `values` are malformed.
pub fn take_tuned_values(view: &mut ViewState, running: Option<&str>) -> TunedValues {
    let read = |json: Value| Tuning::deserialize(&json).unwrap_or(Tuning { values: json, weight: Value::Null });
    let mut take = |key| view.shift_remove(key).unwrap_or_default();
    let mut tuned: TunedValues = match take(OTHERS) {
        Value::Object(others) => others.into_iter().map(|(path, json)| (path, read(json))).gather(),
        malformed => [(String::new(), read(malformed))].into(),
    };
    let own = Tuning { values: take(VALUES), weight: take(WEIGHT) };
    if let Some(running) = running.filter(|_| own != Tuning::default()) {
        tuned.insert(running.to_owned(), own);
    }
    tuned.retain(|_, tuning| !is_empty(&tuning.values) || !is_empty(&tuning.weight));
    tuned
}

impl Link {
    pub fn take_tuned_values(&mut self) -> TunedValues {
        let running = self.running().map(str::to_owned);
        take_tuned_values(&mut self.view, running.as_deref())
    }

    /// Call it once the link says which pipeline runs.
    pub fn set_tuned_values(&mut self, mut tuned: TunedValues) {
        let own = self.running().and_then(|running| tuned.remove(running)).unwrap_or_default();
        for (key, value) in [(VALUES, own.values), (WEIGHT, own.weight), (OTHERS, json!(tuned))] {
            if !is_empty(&value) {
                self.view.insert(key.to_owned(), value);
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct ValuesFile {
    version: u32,
    #[serde(default)]
    pipelines: TunedValues,
}

pub fn write_values_file(tuned: TunedValues) -> String {
    format!("{:#}\n", json!(ValuesFile { version: FILE_VERSION, pipelines: tuned }))
}

pub fn read_values_file(text: &str) -> Result<TunedValues, String> {
    match serde_json::from_slice(text.as_bytes()).map_err(|error| error.to_string())? {
        ValuesFile { version: FILE_VERSION, pipelines } => Ok(pipelines),
        ValuesFile { version, .. } => Err(format!("it is of version {version}, and this Passlab reads {FILE_VERSION}")),
    }
}
