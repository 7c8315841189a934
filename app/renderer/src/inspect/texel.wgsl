// What a texel means. Shared by everything that shows or measures a buffer.

struct Layer {
    clip_to_prev_clip: mat4x4f,
    // Where the whole buffer lies on the target: origin, then size, in pixels.
    area: vec4f,
    // The part of the target that is drawn: origin, then size.
    clip: vec4f,
    channels: vec4u,
    range: vec2f,
    jitter: vec2f,
    probe: vec2u,
    encoding: u32,
    stored_channels: u32,
    gamma: u32,
    marks: u32,
    arrow_spacing: f32,
    near_plane: f32,
    unreached: f32,
}

const DEPTH = 1u;
const STENCIL = 2u;
const VELOCITY = 3u;
const CAMERA_MOTION = 4u;
const WATCH = 5u;
const DIFFERENCE = 6u;

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var subject: texture_2d<f32>;
// The scene's depth for motion, or the other side of a difference.
@group(0) @binding(2) var second: texture_2d<f32>;

// Comparisons may be optimised as if there were no NaN, so these look at the bits.
fn magnitude_bits(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value) & vec4u(0x7fffffffu);
}

fn is_nan(value: vec4f) -> vec4<bool> {
    return magnitude_bits(value) > vec4u(0x7f800000u);
}

fn is_infinite(value: vec4f) -> vec4<bool> {
    return magnitude_bits(value) == vec4u(0x7f800000u);
}

fn chosen() -> vec4<bool> {
    return layer.channels != vec4u(0u);
}

// As HLSL would load it, whatever texture backs the format.
fn stored(texel: vec2u) -> vec4f {
    let present = vec4u(0u, 1u, 2u, 3u) < vec4u(layer.stored_channels);
    var value = textureLoad(subject, texel, 0);
    if layer.encoding == DIFFERENCE {
        let other = textureLoad(second, texel, 0);
        let is_same = (bitcast<vec4u>(value) == bitcast<vec4u>(other)) | (is_nan(value) & is_nan(other));
        value = select(abs(value - other), vec4f(0.0), is_same);
    }
    return select(vec4f(0.0, 0.0, 0.0, 1.0), value, present);
}

fn is_motion() -> bool {
    return layer.encoding == VELOCITY || layer.encoding == CAMERA_MOTION;
}

fn is_unreached(raw: vec4f) -> bool {
    return layer.encoding == WATCH && bitcast<u32>(raw.r) == bitcast<u32>(layer.unreached);
}

fn is_sky(raw: vec4f) -> bool {
    return layer.encoding == DEPTH && raw.r <= 0.0;
}

// In screen-position units: where this texel's surface is now, minus where it was if it stood still.
fn camera_motion(texel: vec2u) -> vec2f {
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(subject));
    let now = (uv - 0.5) * vec2f(2.0, -2.0) - layer.jitter;
    let before = layer.clip_to_prev_clip * vec4f(now, textureLoad(second, texel, 0).r, 1.0);
    return now - before.xy / before.w;
}

// In texels of the buffer since last frame: x right, y down.
fn motion(texel: vec2u, raw: vec4f) -> vec2f {
    let root = (raw.rg - 32767.0 / 65535.0) / 0.2495;
    var moved = root * abs(root) * 0.5;
    if layer.encoding == CAMERA_MOTION || raw.r == 0.0 {
        moved = camera_motion(texel);
    }
    return moved * vec2f(0.5, -0.5) * vec2f(textureDimensions(subject));
}

// The texel in the units that a person thinks in. The sky's depth is 0.
fn decoded(texel: vec2u, raw: vec4f) -> vec4f {
    if is_motion() {
        let moved = motion(texel, raw);
        return vec4f(moved, length(moved), 1.0);
    }
    if layer.encoding == DEPTH && !is_sky(raw) {
        return vec4f(layer.near_plane / raw.r, 0.0, 0.0, 1.0);
    }
    if layer.encoding == STENCIL {
        return vec4f(round(raw.r * 255.0), 0.0, 0.0, 1.0);
    }
    return raw;
}

// 0 at the start of the range and 1 at its end.
fn in_range(value: vec4f) -> vec4f {
    return (value - layer.range.x) / (layer.range.y - layer.range.x);
}
