// in: 1.7 -2.7 3 4
// expect: 1 -2 1 3
int Whole(float x) { return x; }
float2 Pair(int2 v) { return v; }
bool Some(float x) { return x; }
float First(float4 v) { return v; }

float4 Test(float4 In)
{
    return float4(Whole(In.x), Pair(In.xyz).y, Some(In.y), First(In.zwxy));
}
