// Finds a NaN and an infinity in a texture. Of several, one near the middle wins, since it is the easiest to look at.

@group(0) @binding(0) var subject: texture_2d<f32>;
// Each is 0, or from its top bit down: 6 bits of nearness to the middle, 13 of y and 13 of x.
@group(0) @binding(1) var<storage, read_write> found: array<atomic<u32>, 2>;

const INFINITY = vec4u(0x7f800000u);

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(subject);
    if any(id.xy >= size) {
        return;
    }
    // A driver may assume that floats are finite, so this tests their bits.
    let magnitude = bitcast<vec4u>(textureLoad(subject, id.xy, 0)) & vec4u(0x7fffffffu);
    if any(magnitude >= INFINITY) {
        let nearness = 63u - u32(length((vec2f(id.xy) + 0.5) / vec2f(size) - 0.5) * 80.0);
        atomicMax(&found[u32(all(magnitude <= INFINITY))], (nearness << 26u) | (id.y << 13u) | id.x);
    }
}
