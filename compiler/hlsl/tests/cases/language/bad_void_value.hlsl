// error-line: 6
void Nothing() {}

float4 Test(float4 In)
{
    float x = Nothing();
    return x;
}
