//! Numbers as text.

/// C's `%.9g`: nine significant digits, which tell every `f32` from its neighbours.
pub fn nine_digits(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{value:.8e}");
    let (mantissa, exponent) = scientific.split_once('e').expect("the format has an exponent");
    match exponent.parse::<i32>().expect("an exponent is an integer") {
        exponent @ -4..9 => trimmed(&format!("{value:.*}", (8 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

/// The shortest literal that gives the same `f32`.
pub fn float_text(value: f64) -> String {
    // Adding 0 turns -0 into 0.
    match value as f32 + 0.0 {
        single if single == 0.0 || (1e-4..1e9).contains(&single.abs()) => single.to_string(),
        single => format!("{single:e}"),
    }
}

/// Writes a colour as a `.dsp` key takes it: one number if the channels are equal, and otherwise a `float4`.
pub fn color_text(channels: [f64; 4]) -> String {
    let channels = channels.map(float_text);
    if channels.iter().all(|each| *each == channels[0]) {
        channels[0].clone()
    } else {
        format!("float4({})", channels.join(", "))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn nine_digits_agree_with_printf() {
        let cases = [
            (0.0, "0"),
            (100.0, "100"),
            (f64::from(0.1_f32), "0.100000001"),
            (-0.000_123_456_789_12, "-0.000123456789"),
            (1.5e-5, "1.5e-05"),
            (999_999_999.6, "1e+09"),
            (f64::NEG_INFINITY, "-inf"),
            (f64::NAN, "nan"),
        ];
        for (value, text) in cases {
            assert_eq!(super::nine_digits(value), text);
        }
    }
}
