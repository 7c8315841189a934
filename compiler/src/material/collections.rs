//! Material parameter collections. They are assets without a source, so the scene file gives their values.

use std::collections::BTreeMap;

use super::scope::asset_name;

/// Each value is one number for a scalar parameter, and four for a vector. As in Unreal, names ignore case.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Collections(BTreeMap<(String, String), Vec<f64>>);

impl Collections {
    /// A short vector is padded as a uniform's default is.
    pub fn insert(&mut self, collection: &str, parameter: &str, mut value: Vec<f64>) {
        if value.len() > 1 {
            value.extend_from_slice(&[0.0, 0.0, 0.0, 1.0][value.len()..]);
        }
        self.0.insert(key(collection, parameter), value);
    }

    pub fn get(&self, collection: &str, parameter: &str) -> Option<&[f64]> {
        self.0.get(&key(collection, parameter)).map(Vec::as_slice)
    }
}

fn key(collection: &str, parameter: &str) -> (String, String) {
    (asset_name(collection).to_lowercase(), parameter.to_lowercase())
}
