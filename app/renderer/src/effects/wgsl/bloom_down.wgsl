@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return box_filter(finer, place.xy * target_texel(), target_texel() * 0.4);
}
