// in: 2 -3 0 0.5
// expect: 9 0 0.125 1.4142135
float4 Test(float4 In)
{
    return float4(pow(In.y, 2), pow(In.z, In.x), pow(In.x, In.y), pow(2, In.w));
}
