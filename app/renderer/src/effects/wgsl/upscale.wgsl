@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return bilinear(color, place.xy * target_texel());
}
