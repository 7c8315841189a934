// error-line: 6
float Gain;

float4 Test(float4 In)
{
    Gain = 1;
    return Gain;
}
