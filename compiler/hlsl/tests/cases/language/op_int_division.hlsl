// in: -7 2 3 4
// expect: -3 3 -3 1
float4 Test(float4 In)
{
    int2 v = In.xy;
    return float4(v.x / v.y, v.x / -v.y, (v / 2).x, 2147483647 + v.y < 0);
}
