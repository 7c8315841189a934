@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= uniforms.DP_DispatchSize.xy) {
        return;
    }
    let size = uniforms.DP_OutputSize[0];
    let widest = uniforms.DP_Params[0].x;
    let count = i32(uniforms.DP_Params[0].y);
    let centre = (vec2f(id.xy) + 0.5) * size.zw;
    let here = textureLoad(input0, id.xy, 0);
    var sum = vec4(here.rgb, abs(here.a));
    for (var index = 1; index < count; index++) {
        let radius = widest * sqrt(f32(index) / f32(count));
        let angle = f32(index) * 2.39996;
        let offset = vec2(cos(angle), sin(angle)) * radius * vec2(1.0, size.x * size.w);
        let tap = textureSampleLevel(input0, linear_clamp, centre + offset, 0.0);
        let circle = select(abs(tap.a), min(abs(tap.a), 2.0 * abs(here.a)), tap.a > here.a);
        sum += mix(sum / f32(index), vec4(tap.rgb, circle), saturate((circle - radius) * size.x + 0.5));
    }
    textureStore(output, id.xy, sum / f32(max(count, 1)));
}
