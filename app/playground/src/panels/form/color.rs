//! Between linear colours and the sRGB text of a colour picker.

/// A colour brighter than white shows its hue.
pub fn to_hex(linear: &[f64]) -> String {
    let intensity = intensity(linear);
    let encode = |value: f64| if value <= 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    let [red, green, blue] = [0, 1, 2].map(|lane| (encode(linear[lane] / intensity) * 255.0).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The picked colour, with any intensity above 1 of `before`.
pub fn from_hex(hex: &str, before: &[f64]) -> Option<Vec<f64>> {
    let [_, bytes @ ..] = u32::from_str_radix(hex.strip_prefix('#')?, 16).ok()?.to_be_bytes();
    let decode = |value: f64| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    // Four decimals tell all 256 steps apart, and read well in source.
    let picked = bytes.map(|byte| (decode(f64::from(byte) / 255.0) * intensity(before) * 1e4).round() / 1e4);
    Some(picked.to_vec())
}

fn intensity(linear: &[f64]) -> f64 {
    linear[..3].iter().copied().fold(1.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picker_is_in_srgb() {
        assert_eq!(to_hex(&[1.0, 0.2159, -1.0]), "#ff8000");
        assert_eq!(from_hex("#ff8000", &[0.0, 0.0, 0.0, 0.25]), Some(vec![1.0, 0.2159, 0.0]));
    }

    #[test]
    fn a_bright_colour_keeps_its_intensity() {
        assert_eq!(to_hex(&[8.0, 0.0, 0.0]), "#ff0000");
        assert_eq!(from_hex("#00ff00", &[8.0, 0.0, 0.0]), Some(vec![0.0, 8.0, 0.0]));
    }

    #[test]
    fn every_step_of_the_picker_survives() {
        for byte in 0..=255 {
            let hex = format!("#{byte:02x}0000");
            assert_eq!(to_hex(&from_hex(&hex, &[0.0; 3]).unwrap()), hex);
        }
    }
}
