// in: 1 2 3 4
// expect: 11 3 3 2
float4 Test(float4 In)
{
    float a[3] = { 1, 2, 3 };
    int i = 0;
    a[i++] += 10;
    a[i++]++;
    return float4(a[0], a[1], a[2], i);
}
