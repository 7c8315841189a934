// in: 1 2 3 4
// expect: 1 3 4 7
static const float A = 1, B[2] = { 2, 3 }, C = A + B[1];

float4 Test(float4 In)
{
    const float a = In.x, b[2] = { a + 1, a + 2 }, c = C;
    vector<float, 2> v = In.zw;
    matrix<int, 1, 2> m = v;
    return float4(a, b[1], c, m._11 + m._12);
}
