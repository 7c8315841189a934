//! The values of numbers and characters.

use super::ast::{ExprKind, FloatSuffix};

/// An `Int` or a `Float`, or what is wrong with the number.
pub(super) fn number(text: &str) -> Result<ExprKind, String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] if text.contains(['p', 'P']) => return float(text),
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ if text.contains(['.', 'e', 'E']) => return float(text),
        [b'0', b'0'..=b'9', ..] => (8, text),
        _ => (10, text),
    };
    let length = digits.bytes().take_while(|&byte| char::from(byte).is_digit(radix.max(10))).count();
    let (digits, suffix) = digits.split_at(length);
    let (unsigned, long) = match suffix.to_ascii_lowercase().as_str() {
        "" => (false, false),
        "u" => (true, false),
        "l" | "ll" => (false, true),
        "ul" | "lu" | "ull" | "llu" => (true, true),
        "f" | "h" if matches!(radix, 8 | 10) => return float(text),
        _ => return Err(malformed(text)),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int { value, unsigned, long, decimal: radix == 10 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err(format!("`{text}` is too large for any integer type"))
        }
        Err(_) if radix == 8 => Err(format!("`{text}` starts with 0, which makes it octal, but has an 8 or a 9")),
        Err(_) => Err(malformed(text)),
    }
}

fn float(text: &str) -> Result<ExprKind, String> {
    if let Some(("1", "" | "f" | "h" | "l")) = text.split_once(".#INF") {
        return Ok(ExprKind::Float { value: f64::INFINITY, suffix: FloatSuffix::Float });
    }
    let digits = text.trim_end_matches(char::is_alphabetic);
    let suffix = match &text[digits.len()..] {
        "" => FloatSuffix::None,
        "f" | "F" => FloatSuffix::Float,
        "h" | "H" => FloatSuffix::Half,
        "l" | "L" => FloatSuffix::Double,
        _ => return Err(malformed(text)),
    };
    let value = digits.parse().ok().or_else(|| hexadecimal_float(digits));
    value.map(|value| ExprKind::Float { value, suffix }).ok_or_else(|| malformed(text))
}

/// As in C, `0x1.8p-1` is 1.5 times 2 to the power -1.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.strip_prefix("0x").or(text.strip_prefix("0X"))?.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some(mantissa as f64 * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2())
}

fn malformed(text: &str) -> String {
    format!("`{text}` is not a number")
}

/// The code of a character, which is written with its quotes.
pub(super) fn character(text: &str) -> u64 {
    u64::from(match *text.as_bytes() {
        [_, b'\\', b'n', _] => b'\n',
        [_, b'\\', b'r', _] => b'\r',
        [_, b'\\', b't', _] => b'\t',
        [_, b'\\', digit @ b'0'..=b'7', _] => digit - b'0',
        [.., byte, _] => byte,
        _ => 0,
    })
}
