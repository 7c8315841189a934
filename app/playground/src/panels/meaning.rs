//! Whether a vector is a colour. The language does not say, so its name, its description and its default must.

use passlab_model::pipeline::{Parameter, Value};

const COLORS: &str =
    "albedo ambient background color colour diffuse emission emissive hue ink paint rgb rgba specular tint";
const OTHERS: &str = "amplitude angle axis bias bounds box center centre coord dir direction distance extent footprint \
                      force frequency gravity location normal offset origin params pivot plane point pos position radii \
                      radius range rect rotation scale size speed tangent target tiling translation uv vec vector \
                      velocity weight wind xyz";

pub fn is_color(parameter: &Parameter) -> bool {
    let Value::Float(numbers) = &parameter.default else { return false };
    if numbers.len() < 3 || parameter.slider.is_some() || numbers.iter().any(|number| *number < 0.0) {
        return false;
    }
    // A name ends in its noun, and a sentence begins with it.
    let named = words(&parameter.name).iter().rev().find_map(|word| means_color(word));
    let described = || words(&parameter.description).iter().find_map(|word| means_color(word));
    named.or_else(described).unwrap_or_else(|| {
        let length = numbers[..3].iter().map(|number| number * number).sum::<f64>().sqrt();
        numbers.iter().all(|number| *number <= 1.0) && length > 0.0 && (length - 1.0).abs() > 0.01
    })
}

fn means_color(word: &str) -> Option<bool> {
    let is_among = |list: &str| list.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'));
    [(COLORS, true), (OTHERS, false)].into_iter().find_map(|(list, is_color)| is_among(list).then_some(is_color))
}

/// In lower case. A capital after a small letter starts a word.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in text.chars() {
        if character.is_ascii_uppercase() && last.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(character.to_ascii_lowercase());
        last = character;
    }
    spaced.split(|character: char| !character.is_ascii_alphabetic()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(name: &str, description: &str, default: [f64; 3]) -> bool {
        let (name, description, default) = (name.to_owned(), description.to_owned(), Value::Float(default.to_vec()));
        is_color(&Parameter {
            name,
            default,
            group: String::new(),
            description,
            slider: None,
            sort: 0,
            span: Default::default(),
        })
    }

    #[test]
    fn positions_and_directions_are_no_colours() {
        for name in ["LightPos", "SunDirection", "light_dir", "ColorOffset", "Weights2"] {
            assert!(!check(name, "", [0.2, 0.3, 0.4]), "{name}");
        }
        for default in [[0.0, 0.0, 1.0], [0.0, 0.0, 0.0], [100.0, 0.0, 50.0], [0.6, 0.0, 0.8]] {
            assert!(!check("Sun", "", default), "{default:?}");
        }
        assert!(!check("Sun", "The direction of its colour", [0.2, 0.3, 0.4]));
    }

    #[test]
    fn colours_are_known_by_name_or_by_their_numbers() {
        assert!(check("Tint", "", [1.0, 0.0, 0.0]) && check("PointColor", "", [8.0, 4.0, 2.0]));
        assert!(check("Tip", "", [0.2, 0.32, 0.04]) && check("Lamp", "The colour of the point", [4.0, 0.0, 0.0]));
    }
}
