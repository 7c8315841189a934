// error-line: 5
float4 Test(float4 In)
{
    int n = In.x;
    float a[n];
    return 0;
}
