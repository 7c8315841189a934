// error-line: 7
template <typename T> T Max(T a, T b) { return a > b ? a : b; }

float4 Test(float4 In)
{
    int i = 1;
    return Max(i, In.x);
}
