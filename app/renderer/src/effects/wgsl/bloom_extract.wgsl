// Bloom fades in between this brightness and twice this brightness.
const THRESHOLD = 1.0;
// Brightness is capped, or a highlight of one pixel would flicker as it crosses the pixel grid.
const CEILING = 40.0;

fn bright(uv: vec2f) -> vec3f {
    let light = sane(bilinear(color, uv).rgb);
    let peak = max(light.r, max(light.g, light.b));
    return light * smoothstep(THRESHOLD, 2.0 * THRESHOLD, peak) * (CEILING / max(peak, CEILING));
}

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let uv = place.xy * target_texel();
    let reach = target_texel() * 0.25;
    let other = vec2f(reach.x, -reach.y);
    return vec4f((bright(uv + reach) + bright(uv - reach) + bright(uv + other) + bright(uv - other)) * 0.25, 1.0);
}
