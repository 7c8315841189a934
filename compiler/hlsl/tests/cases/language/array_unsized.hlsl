// in: 1 2 3 4
// expect: 3 6 2 4
float4 Test(float4 In)
{
    float a[] = { In.x, In.yz };
    float2 b[] = { In, 5, 6 };
    return float4(a[2], b[2].y, b[0].y, b[1].y);
}
