@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = uniforms.DP_DispatchSize.xy;
    if any(id.xy >= size) {
        return;
    }
    let reach = i32(uniforms.DP_Params[0].x);
    var nearest = 16.0;
    for (var x = -reach; x <= reach; x++) {
        let column = u32(i32(id.x) + x);
        if column < size.x && textureLoad(input0, vec2(column, id.y), 0).r > 0.5 {
            nearest = min(nearest, f32(abs(x)));
        }
    }
    textureStore(output, id.xy, vec4(nearest / 16.0, 0.0, 0.0, 1.0));
}
