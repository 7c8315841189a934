// The radius of the blur in render pixels: negative in front of the focus, where it is capped at that of infinity.
fn blur_radius(device_z: f32) -> f32 { return params[1].x * max(1.0 - params[1].y * device_z, -1.0); }
