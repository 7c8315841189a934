// error-line: 5
float4 Test(float4 In)
{
    float f = 1;
    return f(2);
}
