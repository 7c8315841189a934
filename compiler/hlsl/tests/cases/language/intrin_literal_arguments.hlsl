// in: 3 2 0.5 -1
// expect: 1 1.5 1.5 0.5
float4 Test(float4 In)
{
    int i = In.x;
    return float4(max(i, 2) / 2, max(i, 2.0) / 2, min(3, In.x) / 2, abs(-1) / 2 + sqrt(1) / 2);
}
