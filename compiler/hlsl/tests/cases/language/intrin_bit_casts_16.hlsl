// in: 1 -2 2 -1
// expect: 15360 -16384 0.4848633 65535
float4 Test(float4 In)
{
    float16_t2 v = In.xz;
    float16_t rough = asfloat16(uint16_t(0x77C2) - asuint16(v)).y;
    return float4(asuint16(v.x), asint16((float16_t)In.y), rough, asuint16((int16_t)In.w));
}
