const LARGEST_HALF = 65504.0;

// Direct3D stores a finite value that is too large for a 16-bit float as the largest one. Infinity and NaN stay.
fn within_half_range(value: vec4f) -> vec4f {
    // Comparisons may be optimised as if all floats were finite, so this looks at the bits.
    let is_finite = (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u);
    return select(value, clamp(value, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF)), is_finite);
}
