// in: 2 3 0.5 -1
// expect: 4 1 2.5 0
float4 Test(float4 In)
{
    return float4(lerp(In.x, In.y, 2), clamp(In.z, 2, 1), lerp(2, 3, In.z), saturate((int)In.w));
}
