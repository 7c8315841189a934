@group(0) @binding(0) var<storage> words: array<vec4u>;

// Copies a compute pass's output from its buffer to its texture. The buffer's first element holds the size.
@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return bitcast<vec4f>(words[1u + u32(position.y) * words[0].x + u32(position.x)]);
}
