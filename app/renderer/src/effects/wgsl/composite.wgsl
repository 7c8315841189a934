fn write_texel(texel: vec2i) {
    let behind = textureLoad(color, texel, 0);
    let layer = textureLoad(translucency, texel, 0);
    textureStore(result, texel, within_half_range(vec4f(behind.rgb * layer.a + layer.rgb, behind.a)));
}
