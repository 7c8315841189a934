// error-line: 4
float4 Test(float4 In)
{
    return Later(In.x);
}
float Later(float x) { return x; }
