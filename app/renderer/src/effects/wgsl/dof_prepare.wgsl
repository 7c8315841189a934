// Downsamples the colour to half size. Alpha is the blur radius of the nearest of the four source pixels.
@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let uv = place.xy * target_texel();
    let depths = textureGather(0, depth, point_clamp, uv);
    return vec4f(sane(bilinear(color, uv).rgb), blur_radius(max(max(depths.x, depths.y), max(depths.z, depths.w))));
}
