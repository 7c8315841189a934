// error-line: 5
float4 Test(float4 In)
{
    float2x2 m = In;
    return m._33;
}
