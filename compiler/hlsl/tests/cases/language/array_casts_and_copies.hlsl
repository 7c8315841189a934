// Arrays are values, and casts flatten them.
// in: 1 2 3 4
// expect: 1 9 7 32
typedef float Pair[2];
Pair Both(float2 v) { Pair p = { v.y, v.x }; return p; }
float4 Test(float4 In)
{
    float a[4] = (float[4])In;
    float b[4] = a;
    b[0] = 9;
    float2 halves[2] = (float2[2])a;
    int whole[2] = (int[2])(In.zw + 0.5);
    return float4(((float4)a).x, b[0], whole[0] + whole[1], Both(halves[0])[0] + halves[1].x * 10);
}
