const CONTRAST = 1.5;
// Keeps 18% grey at 18%: 0.18 ^ CONTRAST * 0.82 / 0.18.
const SHOULDER = 0.347897;
// Channels are mixed before the curve and separated after it, so that very bright colours turn white as on film.
const CROSSTALK = 0.1;

fn filmic(hdr: vec3f) -> vec3f {
    let raised = pow(max(mix(hdr, vec3f(luminance(hdr)), CROSSTALK), vec3f(1e-10)), vec3f(CONTRAST));
    let curved = raised / (raised + SHOULDER);
    return saturate((curved - CROSSTALK * 0.5 * luminance(curved)) / (1.0 - CROSSTALK * 0.5));
}

fn srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn write_texel(texel: vec2i) {
    let hdr = textureLoad(color, texel, 0).rgb + bilinear(bloom, (vec2f(texel) + 0.5) * target_texel()).rgb;
    textureStore(result, texel, vec4f(srgb(filmic(sane(hdr))), 0.0));
}
