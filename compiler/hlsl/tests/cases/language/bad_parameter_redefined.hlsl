// error-line: 4
float4 Test(float4 In)
{
    float In = 1;
    return In;
}
