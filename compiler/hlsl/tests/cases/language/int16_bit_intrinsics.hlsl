// The bit intrinsics see 16 bits.
// in: 3 -2 0 0
// expect: 49152 -16384 15 24463
float4 Test(float4 In)
{
    uint16_t three = In.x, big = three * 100;
    return float4(reversebits(three), reversebits((int16_t)three), countbits((int16_t)In.y), mad(big, big, (uint16_t)65535));
}
