// in: 1 0 3 4
// expect: 9 5 4 8
float4 Test(float4 In)
{
    float2x3 m = { 1, 2, 3, 4, 5, 6 };
    int r = In.x, c = In.y;
    m[c][r] = 9;
    m[c].xz = m[r].xy * 2;
    m[c].zx = m[c].xx;
    return float4(m[0][1], m[r][r], m[r][c], m._13);
}
