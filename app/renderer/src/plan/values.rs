//! Arithmetic on parameter values.

use passlab_model::pipeline::Value;

/// Converts `value` to the type of `like`. A scalar fills a vector, and a short vector keeps the rest of `like`.
pub(super) fn convert(value: &Value, like: &Value) -> Option<Value> {
    let numbers = match value {
        Value::Float(components) => components.clone(),
        Value::Int(number) => vec![*number as f64],
        Value::Bool(flag) => vec![f64::from(*flag)],
        Value::Texture(_) => return matches!(like, Value::Texture(_)).then(|| value.clone()),
    };
    match (like, numbers.as_slice()) {
        (Value::Float(old), &[scalar]) => Some(Value::Float(vec![scalar; old.len()])),
        (Value::Float(old), new) if new.len() <= old.len() => Some(Value::Float([new, &old[new.len()..]].concat())),
        (Value::Int(_), &[scalar]) if scalar.fract() == 0.0 => Some(Value::Int(scalar as i64)),
        (Value::Bool(_), &[scalar]) => Some(Value::Bool(scalar != 0.0)),
        _ => None,
    }
}

/// Floats move toward `to` by the weight. Everything else switches at one half.
pub(super) fn blend(value: &mut Value, to: Value, weight: f32) {
    match (value, to) {
        (Value::Float(from), Value::Float(to)) => {
            let weight = f64::from(weight);
            from.iter_mut().zip(to).for_each(|(from, to)| *from = *from * (1.0 - weight) + to * weight);
        }
        (value, to) if weight >= 0.5 => *value = to,
        _ => {}
    }
}

/// `value * multiplier + offset`. Shaders get every number as a float, so an int may come out with a fraction.
pub(super) fn scale(value: &Value, multiplier: f64, offset: f64) -> Value {
    match value {
        Value::Float(components) => Value::Float(components.iter().map(|x| x * multiplier + offset).collect()),
        Value::Int(number) => Value::Float(vec![*number as f64 * multiplier + offset]),
        Value::Bool(_) | Value::Texture(_) => value.clone(),
    }
}
