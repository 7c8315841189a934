// in: 1 2 3 4
// expect: 0.5 1 1 -4
float4 Test(float4 In)
{
    float2x2 m = In;
    float2x2 a = m / 2, b = m % 3, c = -m;
    a += 0;
    m++;
    return float4(a._11, b._22, (m > 2)._12, c._22);
}
