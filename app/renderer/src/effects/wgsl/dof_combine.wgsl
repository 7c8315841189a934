@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let sharp = textureLoad(color, vec2i(place.xy), 0);
    let soft = box_filter(blurred, place.xy * target_texel(), target_texel() * 0.5);
    let own = abs(blur_radius(textureLoad(depth, vec2i(place.xy), 0).r));
    return vec4f(mix(sharp.rgb, soft.rgb, smoothstep(0.6, 1.8, max(own, soft.a * 0.6))), sharp.a);
}
