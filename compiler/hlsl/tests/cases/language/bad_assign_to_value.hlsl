// error-line: 4
float4 Test(float4 In)
{
    In + 1 = 2;
    return In;
}
