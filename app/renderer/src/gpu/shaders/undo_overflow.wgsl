// A value that blending has made infinite becomes the largest 16-bit float of its sign.
@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let value = textureLoad(after, vec2i(position.xy), 0);
    let has_overflowed = is_infinite(value) & is_finite(textureLoad(before, vec2i(position.xy), 0));
    let largest = select(vec4f(LARGEST_HALF), vec4f(-LARGEST_HALF), bitcast<vec4i>(value) < vec4i(0));
    return select(value, largest, has_overflowed);
}
