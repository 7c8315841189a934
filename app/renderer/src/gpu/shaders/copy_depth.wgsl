@fragment
fn main(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let texel = vec2u(position.xy);
    if any(texel >= textureDimensions(source)) {
        discard;
    }
    return textureLoad(source, texel, 0).r;
}
