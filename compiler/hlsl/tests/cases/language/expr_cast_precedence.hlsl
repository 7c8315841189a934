// in: 1.5 2.5 3 4
// expect: 2.5 -1 3 1
float4 Test(float4 In)
{
    float x = In.x;
    return float4((int)In.x * In.y, (int)-In.x, (x) + In.x, (float)(int)(float2)In.x);
}
