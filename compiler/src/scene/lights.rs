//! Reads the `[[light]]` tables of a scene file.

use passlab_model::scene::{Light, LightKind, MAX_LIGHTS, MAX_SHADOWED_LIGHTS};
use rustc_hash::FxHashMap;

use super::field::Field;
use super::read::apply;
use super::{codes, keys};

/// `lights` starts as the base's, and a table with the name of one of those changes it. Returns pairs of a light's
/// index and a table's.
pub(super) fn read(tables: &[Field], lights: &mut Vec<Light>) -> Vec<(usize, usize)> {
    let (in_base, mut seen, mut pairs) = (lights.len(), FxHashMap::default(), Vec::new());
    for (number, &table) in tables.iter().enumerate() {
        let written = table.get("name").and_then(Field::as_str);
        let name = written.map_or_else(|| format!("Light {}", number + 1), str::to_owned);
        let location = table.get("name").unwrap_or(table).location();
        if let Some(first) = seen.insert(name.clone(), location.clone()) {
            let diagnostic = codes::REPEATED_NAME.at(location, format!("another light is already named `{name}`"));
            table.file.report(diagnostic.with_label(first, "the other one"));
        }
        let index = lights[..in_base].iter().position(|light| light.name == name).unwrap_or(lights.len());
        if index == MAX_LIGHTS {
            table.fail::<()>(codes::TOO_LARGE, format!("a scene can have {MAX_LIGHTS} lights at most"));
            break;
        }
        if index == lights.len() {
            lights.push(Light::new(name));
        }
        apply(table, keys::LIGHT, &mut lights[index]);
        // A cone without a kind can only mean a spot.
        if index >= in_base && table.get("kind").is_none() && table.get("cone").or(table.get("direction")).is_some() {
            lights[index].kind = LightKind::Spot;
        }
        pairs.push((index, number));
    }
    limit_shadows(tables, &pairs, lights);
    pairs
}

/// The base is within the limit, so the file's last tables that ask for shadows are the ones at fault.
fn limit_shadows(tables: &[Field], pairs: &[(usize, usize)], lights: &mut [Light]) {
    let mut count = lights.iter().filter(|light| light.shadows).count();
    for &(index, number) in pairs.iter().rev() {
        if let Some(field) = tables[number].get("shadows")
            && count > MAX_SHADOWED_LIGHTS
            && lights[index].shadows
        {
            field.fail::<()>(codes::TOO_LARGE, format!("{MAX_SHADOWED_LIGHTS} lights at most can cast shadows"));
            lights[index].shadows = false;
            count -= 1;
        }
    }
}
