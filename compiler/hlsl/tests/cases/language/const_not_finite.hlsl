// Constant arithmetic that browsers refuse still gives its IEEE result.
// in: 1 2 3 4
// expect: 15 15 3 2
static const float Huge = 1.0 / 0.0;
static const float Table[2] = { Huge, 3.402823466e+38 };
static float Lowest = -Huge;
float4 Test(float4 In)
{
    bool4 infinite = isinf(float4(Huge, log(0), 1e30f * 1e30f, asfloat(0x7f800000)));
    bool4 invalid = isnan(float4(0.0 / 0.0, sqrt(-1), normalize(float2(0, 0)).x, asfloat(0x7fc00000)));
    Lowest = max(Lowest, In.y);
    float ordered = (Table[(int)In.x] > 1e38) + (Table[(int)In.x - 1] > Table[1]) * 2;
    return float4(dot(infinite, float4(1, 2, 4, 8)), dot(invalid, float4(1, 2, 4, 8)), ordered, Lowest);
}
