// Returns the blur radius in render pixels. In front of the focal plane it is negative, and its size is capped at the
// radius of an infinitely distant point.
fn blur_radius(device_z: f32) -> f32 { return params.Aperture * max(1.0 - params.Focus * device_z, -1.0); }
