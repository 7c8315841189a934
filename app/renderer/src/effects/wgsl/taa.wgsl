// These are the blend weights of the new frame, for a still pixel and for a moving one.
const STILL_RATE = 0.08;
const MOVING_RATE = 0.2;
// A pixel counts as still below this speed, in pixels per frame.
const STILL_SPEED = 0.005;

// Blending is done on compressed light, or one bright sample would outweigh all the others.
fn compress(light: vec3f) -> vec3f { return light / (1.0 + max(light.r, max(light.g, light.b))); }
fn expand(value: vec3f) -> vec3f { return value / max(1.0 - max(value.r, max(value.g, value.b)), 1.0 / LARGEST_HALF); }

fn on_screen(pixel: vec2i) -> vec2i { return clamp(pixel, vec2i(0), vec2i(View.ViewSizeAndInvSize.xy) - 1); }

// Returns the motion of the nearest surface around a pixel, so that an antialiased edge moves with its object.
fn nearest_motion(pixel: vec2i) -> vec2f {
    let texel = View.ViewSizeAndInvSize.zw;
    let before = textureGather(0, depth, point_clamp, vec2f(pixel) * texel);
    let after = textureGather(0, depth, point_clamp, vec2f(pixel + 1) * texel);
    var nearest = vec3f(0.0, 0.0, before.y);
    nearest = select(nearest, vec3f(-1.0, 0.0, before.x), before.x > nearest.z);
    nearest = select(nearest, vec3f(0.0, -1.0, before.z), before.z > nearest.z);
    nearest = select(nearest, vec3f(-1.0, -1.0, before.w), before.w > nearest.z);
    nearest = select(nearest, vec3f(0.0, 1.0, after.x), after.x > nearest.z);
    nearest = select(nearest, vec3f(1.0, 1.0, after.y), after.y > nearest.z);
    nearest = select(nearest, vec3f(1.0, 0.0, after.z), after.z > nearest.z);
    return offset_to_last_frame(on_screen(pixel + vec2i(nearest.xy)), nearest.z);
}

// Samples the history with a Catmull-Rom filter that omits the four corner taps. A bilinear sample would add blur in
// every frame of motion.
fn sharp_history(uv: vec2f) -> vec4f {
    let place = uv * target_size() - 0.5;
    let t = fract(place);
    let before = -0.5 * t * (1.0 - t) * (1.0 - t);
    let after = -0.5 * t * t * (1.0 - t);
    let inner = 1.0 - before - after;
    let first = (floor(place) - 0.5) * target_texel();
    let last = first + 3.0 * target_texel();
    let middle = first + (1.0 + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) * target_texel();
    let sum = bilinear(history, middle) * (inner.x * inner.y)
        + (bilinear(history, vec2f(first.x, middle.y)) * before.x + bilinear(history, vec2f(last.x, middle.y)) * after.x) * inner.y
        + (bilinear(history, vec2f(middle.x, first.y)) * before.y + bilinear(history, vec2f(middle.x, last.y)) * after.y) * inner.x;
    return sum / (inner.x + inner.y - inner.x * inner.y);
}

struct Neighbourhood {
    // These are weighted sums, with the total weight in w. The broad filter is one render pixel wide, and the narrow
    // one is one output pixel wide.
    broad: vec4f,
    narrow: vec4f,
    low: vec3f,
    high: vec3f,
}

fn add_sample(around: ptr<function, Neighbourhood>, pixel: vec2i, place: vec2f, upscale: f32) {
    let value = compress(sane(textureLoad(color, on_screen(pixel), 0).rgb));
    let apart = vec2f(pixel) + 0.5 - place;
    let falloff = -4.5 * dot(apart, apart);
    (*around).broad += vec4f(value, 1.0) * exp2(falloff);
    (*around).narrow += vec4f(value, 1.0) * exp2(falloff * upscale * upscale);
    (*around).low = min((*around).low, value);
    (*around).high = max((*around).high, value);
}

fn neighbourhood(place: vec2f) -> Neighbourhood {
    let upscale = target_size().x * View.ViewSizeAndInvSize.z;
    var around = Neighbourhood(vec4f(0.0), vec4f(0.0), vec3f(1.0), vec3f(0.0));
    for (var row = -1; row <= 1; row++) {
        add_sample(&around, vec2i(floor(place)) + vec2i(-1, row), place, upscale);
        add_sample(&around, vec2i(floor(place)) + vec2i(0, row), place, upscale);
        add_sample(&around, vec2i(floor(place)) + vec2i(1, row), place, upscale);
    }
    return around;
}

fn write_texel(texel: vec2i) {
    let uv = (vec2f(texel) + 0.5) * target_texel();
    // This is the pixel's centre in the jittered picture, in render pixels.
    let place = (uv + View.TemporalAAJitter.xy * vec2f(0.5, -0.5)) * View.ViewSizeAndInvSize.xy;
    let pixel = on_screen(vec2i(place));
    let around = neighbourhood(place);
    var result = around.broad.rgb / around.broad.w;

    let offset = nearest_motion(pixel);
    let speed = length(offset * target_size());
    var past: vec4f;
    if speed < STILL_SPEED {
        past = textureLoad(history, texel, 0);
    } else {
        past = sharp_history(uv + offset);
    }
    // The history's alpha is 0 if it is empty. A still pixel stores its number of still frames there, and a moving one
    // stores its speed, negated.
    let is_uncovered = -past.a > 0.5 + 3.0 * speed;
    var frames = 1.0;
    if past.a != 0.0 && !is_uncovered && all(abs(uv + offset - 0.5) <= vec2f(0.5)) {
        let moving = saturate(speed * 0.5);
        frames = select(4.0, min(past.a + 1.0, 32.0), past.a >= 1.0);
        // The clamp is wider for a still pixel, or detail thinner than a pixel would flicker.
        let slack = (around.high - around.low) * select(0.0, 0.25, speed < STILL_SPEED && past.a > 0.0);
        let kept = clamp(compress(max(past.rgb, vec3f(0.0))), around.low - slack, around.high + slack);
        let rate = max(mix(STILL_RATE, MOVING_RATE, moving), select(0.0, 1.0 / frames, speed < STILL_SPEED));
        let fresh = around.narrow + vec4f(result, 1.0) * mix(0.02, 0.4, moving);
        result = (kept * (1.0 - rate) + fresh.rgb * rate) / (1.0 - rate + fresh.w * rate);
    }
    let light = min(expand(result), vec3f(LARGEST_HALF));
    textureStore(resolved, texel, vec4f(light, textureLoad(color, pixel, 0).a));
    textureStore(next_history, texel, vec4f(light, select(-speed, frames, speed < STILL_SPEED)));
}
