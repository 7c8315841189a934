// mul works on integers, single rows and columns, and sizes that differ.
// in: 1 2 3 4
// expect: 22 11 8 14
float4 Test(float4 In)
{
    int2x2 a = int2x2(In);
    float2x1 column = In.xy;
    float1x2 row = In.zw;
    float4x4 big = float4x4(In, In, In, In);
    return float4(mul(a, a)._22, mul(a, int2(1, 2)).y, mul(column, row)._22, mul(big, In.xyz).w);
}
