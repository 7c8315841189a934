// ?: chooses structs, matrices and calls that give nothing.
// in: 1 2 3 4
// expect: 4 3 7 2
struct S { float2 V; };
void Add(inout float v, float by) { v += by; }
float4 Test(float4 In)
{
    S a = { In.xy }, b = { In.zw };
    float2x2 m = In.x > 0 ? float2x2(In) : 0;
    float sum = 0;
    In.x > 5 ? Add(sum, 100) : Add(sum, 7);
    return float4((In.x > 1 ? a : b).V.y, m[1].x, sum, (In.y > 1 ? 0xFFFFFFFF : 0) >> 31 << 1);
}
