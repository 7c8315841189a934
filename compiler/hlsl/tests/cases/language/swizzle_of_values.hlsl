// in: 1 2 3 4
// expect: 4 1.5 6 2
float4 Id(float4 v) { return v; }

float4 Test(float4 In)
{
    return float4(Id(In).abgr.x, 1.5.xx.y, (In * 2).zw[0], 2.0f.rrr.b);
}
