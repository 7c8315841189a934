// error-line: 5
float4 Test(float4 In)
{
    float a[2] = { 1, 2 };
    return a[2];
}
