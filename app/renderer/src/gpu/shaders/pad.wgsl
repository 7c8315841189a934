// Draws a view into a larger texture.

const ZERO = 1u;
const EDGE = 2u;
const LOUD_FAR_OUT = 3u;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy) - vec2i(params.Corner);
    let nearest = clamp(texel, vec2i(0), vec2i(textureDimensions(source)) - 1);
    let fill = params.Fill;
    let is_near = all(vec2f(abs(texel - nearest)) <= params.Margin);
    if all(texel == nearest) || fill == EDGE || (fill == LOUD_FAR_OUT && is_near) {
        return textureLoad(source, nearest, 0);
    }
    if fill == ZERO {
        return vec4f(0.0);
    }
    let is_even_stripe = u32(position.x + position.y) % 16u < 8u;
    return select(vec4f(0.0, 2.0, 0.0, 0.0), vec4f(2.0, 0.0, 2.0, 2.0), is_even_stripe);
}
