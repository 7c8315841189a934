// Per-component intrinsics take matrices.
// in: 1 -2 3 -4
// expect: 4 1 2.5 3
float4 Test(float4 In)
{
    float2x2 m = float2x2(In);
    int2x3 i = int2x3(In.xyz, In.wzy);
    float2x2 s, c;
    sincos(m * 0, s, c);
    return float4(abs(m)._22, saturate(m)._21 * c._12, lerp(m, 2, 0.5)._21, clamp(transpose(i), -3, 3)[1][1]);
}
