@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let uv = place.xy * target_texel();
    let sum = box_filter(level, uv, target_texel() * 0.6) + box_filter(coarser, uv, target_texel() * 1.2);
    return vec4f(sum.rgb * params.Scale, 1.0);
}
