struct Output {
    size: vec4u,
    texels: array<vec4f>,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> output: Output;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(source);
    if all(id.xy == vec2u(0u)) {
        output.size = vec4u(size, 0u, 0u);
    }
    if all(id.xy < size) {
        output.texels[id.y * size.x + id.x] = textureLoad(source, id.xy, 0);
    }
}
