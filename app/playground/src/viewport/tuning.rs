//! Values tried out on a pipeline without editing it.

use std::collections::BTreeMap;

use passlab_model::pipeline::{Parameter, Value, ValueType};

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
        parameters.iter().filter_map(|parameter| Some((parameter.name.clone(), self.value_of(parameter)?))).collect()
    }

    /// An edit of a default in the source wins over the value that was being tried.
    pub fn yield_to_edits(&mut self, before: &[Parameter], after: &[Parameter]) {
        for old in before {
            if after.iter().any(|new| new.name == old.name && new.default != old.default) {
                self.values.remove(&old.name);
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

#[cfg(test)]
mod tests {
    use super::*;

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
        tried.yield_to_edits(&with(1), &with(2));
        assert_eq!(tried, tuning(&["Kept"]));
    }
}
