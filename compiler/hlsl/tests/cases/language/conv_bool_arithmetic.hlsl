// in: 1 2 3 4
// expect: 2 -1 1 -2
float4 Test(float4 In)
{
    bool a = In.x > 0, b = In.y > 0;
    bool c = a;
    c += b;
    return float4(a + b, -a, c, ~a);
}
