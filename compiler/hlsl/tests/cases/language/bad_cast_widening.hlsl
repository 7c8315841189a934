// error-line: 4
float4 Test(float4 In)
{
    return (float4)In.xy;
}
