// Finds the longest motion vector in a square of `stride` texels, extended by `margin` on each side.
@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let stride = i32(params.Stride);
    let margin = i32(params.Margin);
    let first = max(vec2i(place.xy) * stride - margin, vec2i(0));
    let end = min((vec2i(place.xy) + 1) * stride + margin, vec2i(textureDimensions(motion)));
    var fastest = vec2f(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let streak = textureLoad(motion, vec2i(x, y), 0).xy;
            fastest = select(fastest, streak, dot(streak, streak) > dot(fastest, fastest));
        }
    }
    return vec4f(fastest, 0.0, 1.0);
}
