// error-line: 4
float4 Test(float4 In)
{
    vec3 v = 0;
    return In;
}
