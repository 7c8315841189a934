// in: 7 2 3 4
// expect: 3 1 30 -4
float4 Test(float4 In)
{
    int a = In.x, b = a, c = a, d = -a;
    a /= 2;
    b %= 3;
    c <<= 2;
    c |= 3;
    c ^= 1;
    c &= 0xFF;
    d >>= 1;
    return float4(a, b, c, d);
}
