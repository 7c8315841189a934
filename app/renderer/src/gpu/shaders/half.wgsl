const LARGEST_HALF = 65504.0;

// Comparisons may be optimised as if all floats were finite, so these look at the bits.
fn is_finite(value: vec4f) -> vec4<bool> { return (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u); }
fn is_infinite(value: vec4f) -> vec4<bool> { return (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) == vec4u(0x7f800000u); }

// Direct3D stores a finite value that is too large for a 16-bit float as the largest one. Infinity and NaN stay.
fn within_half_range(value: vec4f) -> vec4f {
    return select(value, clamp(value, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF)), is_finite(value));
}
