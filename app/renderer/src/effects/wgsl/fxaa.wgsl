const SEARCH_STEPS = 6;

fn luma_at(place: vec2f) -> f32 { return luminance(bilinear(color, place * target_texel()).rgb); }

// Walks along an edge until its luma changes. Returns the distance in pixels, and the change in luma.
fn find_end(start: vec2f, direction: vec2f, edge_luma: f32, tolerance: f32) -> vec2f {
    var end = vec2f(0.0);
    for (var index = 0; index < SEARCH_STEPS && abs(end.y) < tolerance; index++) {
        end.x += max(1.0, f32(index));
        end.y = luma_at(start + direction * end.x) - edge_luma;
    }
    return end;
}

// Finds the stair step that this pixel is on, and mixes in as much of its neighbour as a straight edge would cover.
@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let place = position.xy;
    let center = textureLoad(color, vec2i(place), 0);
    let luma = luminance(center.rgb);
    let before = vec2f(luma_at(place - vec2f(1.0, 0.0)), luma_at(place - vec2f(0.0, 1.0))) - luma;
    let after = vec2f(luma_at(place + vec2f(1.0, 0.0)), luma_at(place + vec2f(0.0, 1.0))) - luma;
    let steps = max(abs(before), abs(after));
    let contrast = max(steps.x, steps.y);
    if contrast < max(0.04, 0.125 * luma) {
        return center;
    }
    // Each of these is the mean of four pixels, so that the corner of a step counts with its long side.
    let falling = luma_at(place + vec2f(0.5, 0.5)) - luma_at(place - vec2f(0.5, 0.5));
    let rising = luma_at(place + vec2f(0.5, -0.5)) - luma_at(place - vec2f(0.5, -0.5));
    let bend = abs(before + after) * 0.25 + abs(vec2f(falling + rising, falling - rising));
    let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), bend.x > bend.y);

    let is_after = abs(dot(after, axis)) > abs(dot(before, axis));
    let across = select(-axis, axis, is_after);
    let jump = dot(select(before, after, is_after), axis);
    let on_edge = place + across * 0.5;
    let one = find_end(on_edge, axis.yx, luma + jump * 0.5, abs(jump) * 0.25);
    let other = find_end(on_edge, -axis.yx, luma + jump * 0.5, abs(jump) * 0.25);
    let nearer = select(other, one, one.x < other.x);
    let ends_on_other_side = nearer.y * jump > jump * jump * 0.25;
    let covered = select(0.0, 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1.0), ends_on_other_side);

    // An isolated pixel has no edge to follow, so it is blended by its contrast alone.
    let isolation = smoothstep(0.4, 1.0, abs(dot(before + after, vec2f(0.25))) / contrast);
    return vec4f(bilinear(color, (place + across * max(covered, 0.5 * isolation)) * target_texel()).rgb, center.a);
}
