// in: 7 0 3 4
// expect: 4294967295 4294967295 4294967295 2
float4 Test(float4 In)
{
    uint a = In.x, z = In.y;
    uint2 v = a / uint2(z, 3);
    return float4(a / z, a % z, v);
}
