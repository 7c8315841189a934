// error-line: 5
float4 Test(float4 In)
{
    float3x3 m = 1;
    return (m * In.xyz).xyzz;
}
