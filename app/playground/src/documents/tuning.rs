//! Values tried out on a pipeline without editing it.

use std::collections::BTreeMap;

use passlab_link::TunedValues;
use passlab_model::order::Gather;
use passlab_model::pipeline::{Parameter, Value, ValueType};
use passlab_model::source::FilePath;
use serde_json::Value as Json;

/// By the pipeline's path. One that is not tuned has no entry.
pub type Tunings = BTreeMap<FilePath, Tuning>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    pub weight: Option<f32>,
    /// By the name of a `uniform`. One from a link may have any type, or name nothing.
    pub values: BTreeMap<String, Value>,
}

impl Tuning {
    pub fn value_of(&self, parameter: &Parameter) -> Option<Value> {
        convert(self.values.get(&parameter.name)?, parameter.default.ty())
    }

    /// The values that fit these parameters.
    pub fn overrides(&self, parameters: &[Parameter]) -> BTreeMap<String, Value> {
        parameters.iter().filter_map(|parameter| Some((parameter.name.clone(), self.value_of(parameter)?))).gather()
    }

    /// An edit of a default wins over the value that was being tried, unless that was tuned after the edit: a broken
    /// file runs its new default only later. `tuned_over` gives the default that a value was tuned over.
    pub fn yield_to_edits(
        &mut self,
        before: &[Parameter],
        after: &[Parameter],
        tuned_over: impl Fn(&str) -> Option<Value>,
    ) {
        for new in after {
            let is_edited = before.iter().any(|old| old.name == new.name && old.default != new.default);
            let default = Some(&new.default);
            if is_edited && (tuned_over(&new.name).as_ref() != default || self.value_of(new).as_ref() == default) {
                self.values.remove(&new.name);
            }
        }
    }
}

/// JSON and TOML do not say whether a number is an `int` or a `float`.
pub fn convert(value: &Value, ty: ValueType) -> Option<Value> {
    match (value, ty) {
        _ if value.ty() == ty => Some(value.clone()),
        (Value::Int(whole), ValueType::Float) => Some(Value::Float(vec![*whole as f64])),
        (Value::Float(numbers), ValueType::Int) if numbers.len() == 1 => Some(Value::Int(numbers[0].round() as i64)),
        _ => None,
    }
}

/// As links, saved projects and exports hold them.
pub fn write_tunings(tunings: &Tunings) -> TunedValues {
    let write = |Tuning { weight, values }: &Tuning| {
        let values = values.iter().map(|(name, value)| (name.clone(), value_to_json(value)));
        // Its text gives a 32-bit float its short form.
        let weight = weight.and_then(|weight| weight.to_string().parse::<f64>().ok());
        passlab_link::Tuning { values: values.collect::<Json>(), weight: weight.into() }
    };
    tunings.iter().map(|(path, tuning)| (path.to_string(), write(tuning))).gather()
}

/// A value that cannot be read costs only itself, and its name is added to `unreadable`.
pub fn read_tunings(written: &TunedValues, unreadable: &mut Vec<String>) -> Tunings {
    let mut tunings = Tunings::new();
    for (path, passlab_link::Tuning { values, weight }) in written {
        let fraction = weight.as_f64().filter(|weight| (0.0..=1.0).contains(weight));
        let mut tuning = Tuning { weight: fraction.map(|weight| weight as f32), values: BTreeMap::new() };
        if fraction.is_none() && !weight.is_null() {
            unreadable.push("weight".to_owned());
        }
        if !values.is_object() && !values.is_null() {
            unreadable.push("values".to_owned());
        }
        for (name, json) in values.as_object().into_iter().flatten() {
            match value_from_json(json) {
                Some(value) => drop(tuning.values.insert(name.clone(), value)),
                None => unreadable.push(format!("values ({name})")),
            }
        }
        if tuning != Tuning::default() {
            tunings.insert(path.as_str().into(), tuning);
        }
    }
    tunings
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
        let values = values.into_iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect();
        let tunings = Tunings::from([("A.dsp".into(), Tuning { weight: Some(0.1), values })]);
        let text = serde_json::to_string(&write_tunings(&tunings)).unwrap();
        assert!(text.contains(r#""weight":0.1}"#), "{text}");
        assert_eq!(read_tunings(&serde_json::from_str(&text).unwrap(), &mut Vec::new()), tunings);
    }

    #[test]
    fn a_value_that_cannot_be_read_costs_only_itself() {
        let written =
            serde_json::from_str(r#"{"A.dsp": {"values": {"Long": [1, 2, 3, 4, 5], "Kept": 4.0}, "weight": 7}}"#);
        let mut unreadable = Vec::new();
        assert_eq!(read_tunings(&written.unwrap(), &mut unreadable)["A.dsp"], tuning(&["Kept"]));
        assert_eq!(unreadable, ["weight", "values (Long)"]);
    }

    fn parameter(name: &str, default: Value) -> Parameter {
        let (name, group, description) = (name.to_owned(), String::new(), String::new());
        Parameter { name, default, group, description, slider: None, sort: 0, span: Default::default() }
    }

    fn tuning(names: &[&str]) -> Tuning {
        Tuning { weight: None, values: names.iter().map(|&name| (name.to_owned(), Value::Float(vec![4.0]))).collect() }
    }

    #[test]
    fn only_values_that_fit_reach_the_renderer() {
        let parameters = [parameter("Taps", Value::Int(1)), parameter("On", Value::Bool(true))];
        let overrides = tuning(&["Taps", "On", "Gone"]).overrides(&parameters);
        assert_eq!(Vec::from_iter(overrides), [("Taps".to_owned(), Value::Int(4))]);
    }

    #[test]
    fn editing_a_default_drops_only_its_own_value() {
        let with = |edited| [parameter("Edited", Value::Int(edited)), parameter("Kept", Value::Int(1))];
        let mut tried = tuning(&["Edited", "Kept"]);
        tried.yield_to_edits(&with(1), &with(2), |_| Some(Value::Int(2)));
        assert_eq!(tried, tuning(&["Edited", "Kept"]));
        tried.yield_to_edits(&with(1), &with(2), |_| Some(Value::Int(1)));
        assert_eq!(tried, tuning(&["Kept"]));
    }
}
