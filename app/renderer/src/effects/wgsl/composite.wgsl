@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let behind = textureLoad(color, vec2i(place.xy), 0);
    let layer = textureLoad(translucency, vec2i(place.xy), 0);
    return within_half_range(vec4f(behind.rgb * layer.a + layer.rgb, behind.a));
}
