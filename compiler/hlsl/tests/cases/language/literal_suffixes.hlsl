// in: 1 2 3 4
// expect: 1.5 8 4294967295 97
float4 Test(float4 In)
{
    return float4(1.5h * In.x, 010u, -1u, 'a');
}
