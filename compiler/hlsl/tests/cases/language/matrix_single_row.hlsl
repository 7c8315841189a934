// in: 1 2 3 4
// expect: 30 8 3 4
float4 Test(float4 In)
{
    float1x4 r = In;
    float4x1 c = In;
    float4x4 o = mul(c, r);
    return float4(mul(r, c)._11, o[1][3], c[2], transpose(c)[0].w);
}
