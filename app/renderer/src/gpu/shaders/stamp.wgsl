// Writes a value wherever the mask is set.

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2u(position.xy * (vec2f(textureDimensions(mask)) / params.TargetSize.xy));
    let hidden = textureLoad(custom_depth, texel, 0).r < textureLoad(scene_depth, texel, 0).r;
    if textureLoad(mask, texel, 0).r == 0.0 || (hidden && params.TestScene != 0u) {
        discard;
    }
    return params.Value;
}
