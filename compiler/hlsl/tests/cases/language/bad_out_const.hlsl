// error-line: 7
void Set(out float x) { x = 1; }

float4 Test(float4 In)
{
    const float c = 0;
    Set(c);
    return c;
}
