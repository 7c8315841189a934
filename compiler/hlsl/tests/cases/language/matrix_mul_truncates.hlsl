// in: 1 2 3 4
// expect: 5 11 2 30
float4 Test(float4 In)
{
    float2x2 m = In;
    float2 v = mul(m, In.xyz);
    return float4(v, mul(2, m)._11, mul(In, In));
}
