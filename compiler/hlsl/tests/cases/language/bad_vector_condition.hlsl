// error-line: 4
float4 Test(float4 In)
{
    if (In > 0) return 1;
    return 0;
}
