// in: 1 2 3 4
// expect: 7 10 15 22
float4 Test(float4 In)
{
    float2x2 m = In;
    return (float4)mul(m, m);
}
