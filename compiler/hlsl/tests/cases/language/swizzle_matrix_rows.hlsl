// Rows, swizzles of rows and run-time components of swizzles are assignable.
// in: 1 2 3 4
// expect: 21 12 34 9
float4 Test(float4 In)
{
    float2x3 m = 0;
    int i = In.x;
    m[i].zx = In.xy;
    m._11_22 = In.zw;
    float4 v = In;
    v.wzy[i] = 9;
    return float4(m[1].x * 10 + m[1].z, m._23 * 10 + m._21, m[0][0] * 10 + m[1][1], v.z);
}
