// error-line: 5
float4 Test(float4 In)
{
    { float t = 1; }
    return t;
}
