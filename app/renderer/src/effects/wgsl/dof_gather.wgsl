const TAPS = 40;
// Rotates by the golden angle, which spreads the taps evenly over a disc.
const TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// Gathers the samples whose blur reaches this pixel. Alpha is the mean radius of what was gathered.
@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let uv = place.xy * target_texel();
    let center = textureLoad(prepared, vec2i(place.xy), 0);
    var sum = vec4f(center.rgb, abs(center.a));
    var direction = vec2f(1.0, 0.0);
    for (var tap = 1; tap <= TAPS; tap++) {
        let reach = params.Aperture * sqrt(f32(tap) / f32(TAPS));
        direction = TURN * direction;
        let other = bilinear(prepared, uv + direction * reach * View.ViewSizeAndInvSize.zw);
        // A blurred background must not bleed over a sharper foreground.
        let radius = select(abs(other.a), min(abs(other.a), abs(center.a) * 1.5), other.a > center.a);
        // A sample whose blur falls short of this pixel is replaced by the mean so far, which keeps the weights even.
        sum += mix(sum / f32(tap), vec4f(other.rgb, radius), saturate(radius - reach + 1.0));
    }
    return sum / f32(TAPS + 1);
}
