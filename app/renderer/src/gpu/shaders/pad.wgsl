// Draws a view into a larger texture.
// params[0].xy: the view's corner. params[0].zw: the margin. params[1].x: the `Fill`.

const ZERO = 1.0;
const EDGE = 2.0;
const LOUD_FAR_OUT = 3.0;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy) - vec2i(params[0].xy);
    let nearest = clamp(texel, vec2i(0), vec2i(textureDimensions(source)) - 1);
    let fill = params[1].x;
    let is_near = all(vec2f(abs(texel - nearest)) <= params[0].zw);
    if all(texel == nearest) || fill == EDGE || (fill == LOUD_FAR_OUT && is_near) {
        return textureLoad(source, nearest, 0);
    }
    if fill == ZERO {
        return vec4f(0.0);
    }
    let is_even_stripe = u32(position.x + position.y) % 16u < 8u;
    return select(vec4f(0.0, 2.0, 0.0, 0.0), vec4f(2.0, 0.0, 2.0, 2.0), is_even_stripe);
}
