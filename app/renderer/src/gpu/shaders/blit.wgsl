// Copies the source to a target of any size. It filters by hand, because a sampler cannot filter depth or 32-bit floats.

fn fetch(texel: vec2i) -> vec4f {
    let value = textureLoad(source, clamp(texel, vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
    return select(vec4f(0.0, 0.0, 0.0, 1.0), value, vec4f(0.0, 1.0, 2.0, 3.0) < vec4f(params.Channels));
}

fn filtered(position: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(source));
    if all(size == params.TargetSize.xy) {
        return fetch(vec2i(position));
    }
    let at = position * (size / params.TargetSize.xy) - 0.5;
    let first = vec2i(floor(at));
    let weight = fract(at);
    let top = mix(fetch(first), fetch(first + vec2i(1, 0)), weight.x);
    let bottom = mix(fetch(first + vec2i(0, 1)), fetch(first + vec2i(1, 1)), weight.x);
    return mix(top, bottom, weight.y);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let value = filtered(position.xy);
    return select(value, within_half_range(value), params.IsHalf != 0u);
}
