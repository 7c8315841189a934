@vertex
fn main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0;
    return vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
}
