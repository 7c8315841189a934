// error-line: 7
struct S { float x; };

float4 Test(float4 In)
{
    S s = { 1 };
    return s == s;
}
