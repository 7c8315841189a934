// in: -2 3 0 1
// expect: 2 5 -6 -1
float4 Test(float4 In)
{
    return float4(length(In.x), distance(In.x, In.y), dot(In.x, In.y), normalize(In.x));
}
