// A float4 and a float2x2 convert; so do a vector and a single row or column.
// in: 1 2 3 4
// expect: 3 2 14 6
float4 Test(float4 In)
{
    float2x2 m = In;
    float4 back = transpose(m);
    float1x3 row = In.xyz;
    float3x1 column = In.xyz;
    float3 v = column;
    column[1][0] = 6;
    return float4(m[1][0], back.z, mul(row, (float3x1)v), column._m10);
}
