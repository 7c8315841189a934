// Writes the value params[1] wherever the mask is set. If params[2].x is 1, it skips pixels that the scene hides.
// params[0] is the target's size and its reciprocal.

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2u(position.xy * (vec2f(textureDimensions(mask)) / params[0].xy));
    let hidden = textureLoad(custom_depth, texel, 0).r < textureLoad(scene_depth, texel, 0).r;
    if textureLoad(mask, texel, 0).r == 0.0 || (hidden && params[2].x != 0.0) {
        discard;
    }
    return params[1];
}
