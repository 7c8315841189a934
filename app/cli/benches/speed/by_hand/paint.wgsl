@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let uv = position.xy * uniforms.DP_OutputSize[0].zw;
    let tint = uniforms.DP_Params[0];
    let brightness = uniforms.DP_Params[1].x;
    let reach = uniforms.DP_Params[1].y;
    var nearest = 16.0;
    for (var y = -i32(reach); y <= i32(reach); y++) {
        let x = textureSampleLevel(input1, linear_clamp, uv + vec2(0.0, f32(y) * uniforms.DP_InputSize[1].w), 0.0).r;
        nearest = min(nearest, length(vec2(x * 16.0, f32(y))));
    }
    let line = select(saturate(reach - nearest), 0.0, nearest < 0.5);
    let scene = textureSampleLevel(input0, linear_clamp, uv, 0.0);
    return vec4(mix(scene.rgb, tint.rgb * brightness, line * tint.a * uniforms.DP_Weight), scene.a);
}
