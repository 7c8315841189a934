// error-line: 6
#define ADD(a, b) a + b

float4 Test(float4 In)
{
    return ADD(1);
}
