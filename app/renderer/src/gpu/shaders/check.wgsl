// Raises one flag if a texture holds a NaN, or if it differs from another by more than a rounding error.

struct Check {
    flag: u32,
    compares: u32,
}

@group(0) @binding(0) var first: texture_2d<f32>;
@group(0) @binding(1) var second: texture_2d<f32>;
@group(0) @binding(2) var<uniform> check: Check;
@group(0) @binding(3) var<storage, read_write> flags: array<u32>;

// A driver may assume that floats are finite, so this tests their bits.
fn magnitude_bits(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value) & vec4u(0x7fffffffu);
}

const INFINITY = vec4u(0x7f800000u);

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(first)) {
        return;
    }
    let a = textureLoad(first, id.xy, 0);
    let b = textureLoad(second, id.xy, 0);
    var raised = magnitude_bits(a) > INFINITY;
    if check.compares == 1u {
        let are_finite = max(magnitude_bits(a), magnitude_bits(b)) < INFINITY;
        let are_apart = abs(a - b) > max(abs(a), abs(b)) / 256.0;
        let are_unlike = min(magnitude_bits(a), INFINITY + 1u) != min(magnitude_bits(b), INFINITY + 1u);
        raised = select(are_unlike, are_apart, are_finite);
    }
    if any(raised) {
        flags[check.flag] = 1u;
    }
}
