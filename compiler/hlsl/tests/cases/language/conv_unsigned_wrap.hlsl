// in: 1 2 3 4
// expect: 4294967295 0 -1 2147483647
float4 Test(float4 In)
{
    uint a = In.x, b = In.y;
    int n = -1;
    return float4(a - b, n < a, (int)(a - b), n / b);
}
