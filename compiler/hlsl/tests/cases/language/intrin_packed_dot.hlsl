// The packed dot products read four bytes, with or without a sign.
// in: 1 2 3 255
// expect: 65139 115 768.5 65030
float4 Test(float4 In)
{
    uint4 b = (uint4)In;
    uint word = b.x | b.y << 8 | b.z << 16 | b.w << 24;
    return float4(dot4add_u8packed(word, word, 100), dot4add_i8packed(word, word, 100),
                  dot2add(In.xz, In.zw, 0.5), dot4add_u8packed(0xFF000001, 0xFF000005, 0));
}
