@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < params.TargetSize.xy) {
        write_texel(vec2i(id.xy));
    }
}
