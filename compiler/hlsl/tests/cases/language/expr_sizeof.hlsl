// in: 1 2 3 4
// expect: 4 12 16 24
struct S { float2 a; int b[4]; };

float4 Test(float4 In)
{
    return float4(sizeof(float), sizeof(float3), sizeof(In), sizeof(S));
}
