// in: 1 2 3 4
// expect: 1 2 3 4
float F(float x) { return 1; }
float F(float2 x) { return 2; }
float F(float3x3 x) { return 3; }
float F(float x[2]) { return 4; }
float None(void) { return 0; }

float4 Test(float4 In)
{
    float a[2] = { 1, 2 };
    return float4(F((int)In.x), F(int2(In.xy)), F((float3x3)In.x), F(a) + None());
}
