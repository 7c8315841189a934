// Intrinsics keep integers exact and signs apart.
// in: -7 2 16777216 4
// expect: 1 -14 2 1
float4 Test(float4 In)
{
    int2 i = In.xy;
    uint big = (uint)In.z + 1;
    return float4(max(big, 3) - (uint)In.z, dot(i, int2(2, 0)), firstbithigh(i.x), sign(big) * (min(i.x, big) == big));
}
