//! The point and spot lights of `KHR_lights_punctual`.
//!
//! They are read from the plain JSON. The `gltf` crate's types would refuse the whole model for one bad light.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Vec2, Vec3};
use gltf::json::{self, Index, Root, Value};
use passlab_model::assets::Model;
use passlab_model::scene::{Light, LightKind};

use super::nodes::Hierarchy;
use super::{CENTIMETRES, direction};
use crate::{Result, ensure, error};

pub(super) const EXTENSION: &str = "KHR_lights_punctual";
/// A light with no range ends where a white surface would reflect this little of it.
const FAINTEST: f32 = 1e-3;
/// As for the numbers of a scene file.
const LARGEST: f32 = 1e9;

/// Adds the lights of the nodes that are shown. One that cannot be used is left out with a warning.
pub(super) fn add(text: &[u8], root: &Root, hierarchy: &Hierarchy, model: &mut Model) {
    if !root.extensions_used.iter().any(|name| name == EXTENSION) {
        return;
    }
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let Ok(file) = json::deserialize::from_slice::<Value>(text) else { return };
    let shown: Vec<usize> = hierarchy.shown(root).map(|(place, _)| place).collect();
    for (index, node) in (0..).zip(file["nodes"].as_array().into_iter().flatten()) {
        let number = &node["extensions"][EXTENSION]["light"];
        let place = hierarchy.place(Index::new(index)).ok().filter(|place| shown.binary_search(place).is_ok());
        let Some(place) = place.filter(|_| !number.is_null()) else { continue };
        let source =
            number.as_u64().and_then(|at| file["extensions"][EXTENSION]["lights"].get(usize::try_from(at).ok()?));
        match source.ok_or_else(|| error!("it does not exist")).and_then(convert) {
            Ok(light) => model.lights.push((place, light)),
            Err(cause) => model.warnings.push(format!("light {number} is left out: {cause}")),
        }
    }
}

fn convert(source: &Value) -> Result<Light> {
    let kind = match source["type"].as_str() {
        Some("point") => LightKind::Point,
        Some("spot") => LightKind::Spot,
        Some("directional") => return Err(error!("it is directional, and the scene's `[sun]` is the only such light")),
        _ => return Err(error!("its type is not one that glTF defines")),
    };
    let channel = |index: usize| number(&source["color"][index], 1.0, "colour");
    // A white surface 1 m from a light of one candela gets one lux, and reflects that over pi.
    let color = Vec3::new(channel(0)?, channel(1)?, channel(2)?) * number(&source["intensity"], 1.0, "intensity")? / PI;
    let range = number(&source["range"], (color.max_element() / FAINTEST).sqrt(), "range")?;
    let inner = number(&source["spot"]["innerConeAngle"], 0.0, "cone")?.to_degrees();
    let outer = number(&source["spot"]["outerConeAngle"], FRAC_PI_4, "cone")?.to_degrees().min(90.0);
    Ok(Light {
        kind,
        color,
        radius: (range * CENTIMETRES).clamp(1.0, LARGEST),
        direction: direction([0.0, 0.0, -1.0]),
        cone: Vec2::new(inner.min(outer), outer),
        ..Light::new(source["name"].as_str().unwrap_or_default())
    })
}

fn number(value: &Value, default: f32, what: &str) -> Result<f32> {
    if value.is_null() {
        return Ok(default);
    }
    let number = value.as_f64().unwrap_or(f64::NAN) as f32;
    ensure!((0.0..=LARGEST).contains(&number), "its {what} is not a number from 0 to {LARGEST}");
    Ok(number)
}
