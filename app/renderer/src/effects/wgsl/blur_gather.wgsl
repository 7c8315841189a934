const PAIRS = 6;

fn motion_at(uv: vec2f) -> vec4f { return textureSampleLevel(motion, point_clamp, uv, 0.0); }

// Returns the weight of a sample. One in front of this pixel counts if its own blur reaches the pixel. One behind counts
// if the pixel's blur reaches it, because it approximates the background that the moving object hides.
fn coverage(center: vec4f, other: vec4f, apart: f32) -> f32 {
    let behind = saturate(0.5 + (other.z - center.z) * 12.0);
    return mix(saturate(length(other.xy) - apart + 0.5), saturate(length(center.xy) - apart + 0.5), behind);
}

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let uv = place.xy * target_texel();
    let sharp = textureLoad(color, vec2i(place.xy), 0);
    let streak = textureLoad(tiles, vec2i(uv * View.ViewSizeAndInvSize.xy / params.Tile), 0).xy;
    if length(streak) < 0.5 {
        return sharp;
    }
    let center = motion_at(uv);
    var sum = vec4f(0.0);
    for (var pair = 0; pair < PAIRS; pair++) {
        let along = streak * ((f32(pair) + dither(place.xy)) / f32(PAIRS));
        let offset = along * View.ViewSizeAndInvSize.zw;
        sum += vec4f(bilinear(color, uv + offset).rgb, 1.0) * coverage(center, motion_at(uv + offset), length(along));
        sum += vec4f(bilinear(color, uv - offset).rgb, 1.0) * coverage(center, motion_at(uv - offset), length(along));
    }
    sum /= f32(2 * PAIRS);
    return vec4f(sum.rgb + sharp.rgb * (1.0 - sum.a), sharp.a);
}
