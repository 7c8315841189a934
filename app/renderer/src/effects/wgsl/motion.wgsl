// Returns the offset from a render pixel to its position in the previous frame, in viewport UV.
fn offset_to_last_frame(pixel: vec2i, device_z: f32) -> vec2f {
    let stored = textureLoad(velocity, pixel, 0).xy;
    let root = (stored - 32767.0 / 65535.0) / 0.2495;
    var moved = root * abs(root) * 0.5;
    // No velocity was written here, so the motion is the camera's alone.
    if stored.x == 0.0 {
        let screen = ((vec2f(pixel) + 0.5) * View.ViewSizeAndInvSize.zw - 0.5) * vec2f(2.0, -2.0) - View.TemporalAAJitter.xy;
        let before = View.ClipToPrevClip * vec4f(screen, device_z, 1.0);
        moved = clamp(screen - before.xy / max(before.w, 1e-6), vec2f(-2.0), vec2f(2.0));
    }
    return moved * vec2f(-0.5, 0.5);
}
