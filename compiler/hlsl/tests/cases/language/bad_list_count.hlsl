// error-line: 4
float4 Test(float4 In)
{
    float a[3] = { 1, 2 };
    return a[0];
}
