// in: 1 2 3 4
// expect: 1 1 1 5
float4 Test(float4 In)
{
    return float4(1.#INF > In.x, -1.#INF < In.x, 1.e0, .5e+1f);
}
