fn target_size() -> vec2f { return params.TargetSize.xy; }
fn target_texel() -> vec2f { return params.TargetSize.zw; }

fn luminance(rgb: vec3f) -> f32 { return dot(rgb, vec3f(0.2126, 0.7152, 0.0722)); }

fn bilinear(image: texture_2d<f32>, uv: vec2f) -> vec4f { return textureSampleLevel(image, linear_clamp, uv, 0.0); }

// Returns the mean of four samples at the corners of a box.
fn box_filter(image: texture_2d<f32>, uv: vec2f, reach: vec2f) -> vec4f {
    let other = vec2f(reach.x, -reach.y);
    return (bilinear(image, uv + reach) + bilinear(image, uv - reach) + bilinear(image, uv + other) + bilinear(image, uv - other)) * 0.25;
}

// Removes NaNs, infinities and negative values. A user's pass may write them, and one such texel would spread over the
// picture or stay in the history.
fn sane(rgb: vec3f) -> vec3f {
    let is_nan = (bitcast<vec3u>(rgb) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u);
    return clamp(select(rgb, vec3f(0.0), is_nan), vec3f(0.0), vec3f(LARGEST_HALF));
}

// Returns low-discrepancy noise from 0 to 1, so neighbouring pixels get very different values.
fn dither(pixel: vec2f) -> f32 { return fract(dot(pixel, vec2f(0.7548777, 0.5698403))); }
