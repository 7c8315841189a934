// in: 1 2 3 4
// expect: 2 4 13 14
void Twice(inout float2 v) { v *= 2; }
void More(in out float2 v) { v += 10; }

float4 Test(float4 In)
{
    float2x2 m = In;
    Twice(m[(int)In.x - 1]);
    More(m._21_22);
    return (float4)m;
}
