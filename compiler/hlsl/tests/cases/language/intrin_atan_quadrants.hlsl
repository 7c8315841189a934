// in: 0.5 -1 0 1
// expect: 0.7853982 3.1415927 -2.3561945 -1.5707963
float4 Test(float4 In)
{
    return float4(atan(In.w), atan2(In.z, In.y), atan2(In.y, In.y), atan2(In.y, In.z));
}
