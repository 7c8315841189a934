// Draws a buffer, and the arrows over a motion buffer.

const NAN_MARK = vec3f(1.0, 0.0, 1.0);
const INFINITY_MARK = vec3f(0.0, 1.0, 1.0);
const BACKDROP = vec3f(0.07, 0.075, 0.09);
const HATCH = vec3f(0.30, 0.26, 0.16);
const SKY = vec3f(0.10, 0.16, 0.28);
// From this many pixels a texel, lines part the texels.
const GRID_FROM = 12.0;
// The most texels, each way, that are averaged into one pixel.
const MOST_TAPS = 3.0;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn hue(turns: f32) -> vec3f {
    return saturate(abs(fract(turns + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

fn to_srgb(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear <= vec3f(0.0031308));
}

// One channel is grey; several keep their places.
fn channel_color(value: vec4f) -> vec3f {
    let shown = select(vec4f(0.0), saturate(in_range(value)), chosen());
    let single = dot(layer.channels, vec4u(1u)) == 1u;
    let color = select(shown.rgb, vec3f(dot(shown, vec4f(1.0))), single);
    return select(color, to_srgb(color), layer.gamma != 0u);
}

// The hue is the direction, starting from red for rightward; the brightness is the speed.
fn motion_color(value: vec4f) -> vec3f {
    if value.z < 1e-3 {
        return vec3f(0.0);
    }
    // atan2 is not to be trusted on the axes.
    let direction = select(value.xy, vec2f(1e-9), value.xy == vec2f(0.0));
    let turns = atan2(direction.y, direction.x) / 6.2831853;
    return mix(hue(turns), vec3f(1.0), 0.15) * sqrt(saturate(in_range(value).z));
}

// Alpha is 1 for a mark.
fn texel_color(texel: vec2u, pixel: vec2f) -> vec4f {
    let raw = stored(texel);
    if is_unreached(raw) {
        return vec4f(select(BACKDROP, HATCH, u32(pixel.x + pixel.y) % 8u < 2u), 0.0);
    }
    if layer.marks != 0u && any(is_nan(raw) & chosen()) {
        return vec4f(NAN_MARK, 1.0);
    }
    if layer.marks != 0u && any(is_infinite(raw) & chosen()) {
        return vec4f(INFINITY_MARK, 1.0);
    }
    let value = decoded(texel, select(raw, vec4f(0.0), is_nan(raw)));
    if is_sky(raw) {
        return vec4f(SKY, 0.0);
    }
    if is_motion() {
        return vec4f(motion_color(value), 0.0);
    }
    if layer.encoding == STENCIL {
        return vec4f(mix(hue(value.r * 0.618034), vec3f(1.0), 0.25) * min(value.r, 1.0), 0.0);
    }
    return vec4f(channel_color(value), 0.0);
}

// The average of the texels under a pixel, unless one of them is marked.
fn pixel_color(pixel: vec2f, position: vec2f, footprint: vec2f) -> vec3f {
    let last = vec2f(textureDimensions(subject)) - 1.0;
    let taps = u32(clamp(round(footprint.x), 1.0, MOST_TAPS));
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < taps * taps; tap++) {
        let offset = (vec2f(vec2u(tap % taps, tap / taps)) + 0.5) / f32(taps) - 0.5;
        let color = texel_color(vec2u(clamp(position + offset * footprint, vec2f(0.0), last)), pixel);
        if color.a > 0.0 {
            return color.rgb;
        }
        sum += color.rgb;
    }
    return sum / f32(taps * taps);
}

fn texels_per_pixel() -> vec2f {
    return vec2f(textureDimensions(subject)) / layer.area.zw;
}

fn texel_position(pixel: vec2f) -> vec2f {
    return (pixel - layer.area.xy) * texels_per_pixel();
}

fn is_inside(position: vec2f) -> bool {
    return all(position >= vec2f(0.0)) && all(position < vec2f(textureDimensions(subject)));
}

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = texel_position(pixel.xy);
    if !is_inside(position) {
        return vec4f(BACKDROP, 1.0);
    }
    let footprint = texels_per_pixel();
    let color = pixel_color(pixel.xy, position, footprint);
    let on_grid = footprint.x * GRID_FROM <= 1.0 && any(fract(position) < footprint);
    return vec4f(mix(color, vec3f(0.5), select(0.0, 0.25, on_grid)), 1.0);
}

// The finished picture as it is, which is what most frames show: the least work that a pixel can be.
@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(textureLoad(subject, vec2u(texel_position(pixel.xy)), 0).rgb, 1.0);
}

struct Arrow {
    @builtin(position) position: vec4f,
    // In line widths from the tip: x along the arrow, y across it.
    @location(0) local: vec2f,
    @location(1) @interpolate(flat) length: f32,
}

// One quad for each cell of a grid. An arrow is one cell long at the end of the range.
@vertex
fn place_arrow(@builtin(vertex_index) corner: u32, @builtin(instance_index) cell: u32) -> Arrow {
    let spacing = layer.arrow_spacing;
    let columns = u32(ceil(layer.clip.z / spacing)) + 1u;
    let center = (floor(layer.clip.xy / spacing) + vec2f(vec2u(cell % columns, cell / columns)) + 0.5) * spacing;
    let position = texel_position(center);
    let hidden = Arrow(vec4f(2.0, 2.0, 0.0, 1.0), vec2f(0.0), 0.0);
    if !is_inside(position) {
        return hidden;
    }
    let moved = motion(vec2u(position), stored(vec2u(position)));
    let speed = length(moved) / layer.range.y;
    if speed < 0.05 {
        return hidden;
    }
    let line_width = spacing / 20.0;
    let arrow_length = clamp(speed * 20.0, 5.0, 30.0);
    let local = vec2f(select(-arrow_length - 2.0, 2.0, (corner & 1u) != 0u), select(-5.0, 5.0, corner > 1u));
    let along = normalize(moved) * line_width;
    let pixel = center + along * (local.x + arrow_length * 0.5) + vec2f(-along.y, along.x) * local.y;
    let screen = ((pixel - layer.clip.xy) / layer.clip.zw - 0.5) * vec2f(2.0, -2.0);
    return Arrow(vec4f(screen, 0.0, 1.0), local, arrow_length);
}

// The distance from `point` to the line from the origin to `end`.
fn stroke(point: vec2f, end: vec2f) -> f32 {
    return distance(point, end * saturate(dot(point, end) / dot(end, end)));
}

// White with a dark edge, so that it reads on any colour. Premultiplied.
@fragment
fn paint_arrow(arrow: Arrow) -> @location(0) vec4f {
    let point = vec2f(arrow.local.x, abs(arrow.local.y));
    let head = min(arrow.length * 0.6, 4.0);
    let away = min(stroke(point, vec2f(-arrow.length, 0.0)), stroke(point, vec2f(-head, head * 0.7)));
    let core = 1.0 - smoothstep(0.3, 0.9, away);
    return vec4f(vec3f(core), max(core, 0.6 * (1.0 - smoothstep(0.9, 1.7, away))));
}
