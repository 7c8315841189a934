// Writes half of the blur vector to xy, in render pixels and clamped to one tile, and the logarithm of the depth to z.
@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let device_z = textureLoad(depth, vec2i(place.xy), 0).r;
    let reach = offset_to_last_frame(vec2i(place.xy), device_z) * target_size() * (params.Shutter * 0.5);
    let tile = params.Tile;
    return vec4f(reach * (tile / max(length(reach), tile)), -log2(max(device_z, 1e-7)), 1.0);
}
