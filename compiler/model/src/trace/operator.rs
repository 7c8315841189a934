//! The operations that can turn ordinary numbers into a NaN or an infinity.

use super::Value;

words! {
    pub enum Operator {
        Divide = "/", "Is not finite for a divisor of 0.";
        Remainder = "%", "Is NaN for a divisor of 0.";
        Rcp = "rcp", "Is infinite for 0.";
        Sqrt = "sqrt", "Is NaN below 0.";
        Rsqrt = "rsqrt", "Is infinite for 0, and NaN below it.";
        Log = "log", "Is infinite for 0, and NaN below it.";
        Log2 = "log2", "Is infinite for 0, and NaN below it.";
        Log10 = "log10", "Is infinite for 0, and NaN below it.";
        Asin = "asin", "Is NaN outside -1 to 1.";
        Acos = "acos", "Is NaN outside -1 to 1.";
        Normalize = "normalize", "Is NaN for a vector of zeros.";
        Pow = "pow", "Is NaN for a negative base, and may overflow.";
        Exp = "exp", "May overflow.";
        Exp2 = "exp2", "May overflow.";
    }
}

impl Operator {
    /// Whether the operands leave no finite result. A driver may assume that floats are finite and return a number
    /// all the same, so the result's bits are not enough.
    pub fn is_undefined_for(self, operands: &[Value]) -> bool {
        let mut numbers = operands.last().into_iter().flat_map(Value::numbers);
        match self {
            Self::Divide | Self::Remainder | Self::Rcp => numbers.any(|x| x == 0.0),
            Self::Sqrt => numbers.any(|x| x < 0.0),
            Self::Rsqrt | Self::Log | Self::Log2 | Self::Log10 => numbers.any(|x| x <= 0.0),
            Self::Asin | Self::Acos => numbers.any(|x| x.abs() > 1.0),
            Self::Normalize => numbers.all(|x| x == 0.0),
            Self::Exp => numbers.any(|x| x.exp() > f32::MAX.into()),
            Self::Exp2 => numbers.any(|x| x.exp2() > f32::MAX.into()),
            // The compiler chooses the bits of its special cases, so no driver can hide them.
            Self::Pow => false,
        }
    }
}
