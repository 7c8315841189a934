// The vector intrinsics, also on scalars.
// in: 1 2 3 4
// expect: -3 6 -4 1
float4 Test(float4 In)
{
    float3 across = cross(In.xyz, In.xyz + 3);
    float facing = faceforward(In.xy, In.xy, In.zw).x + faceforward(In.x, -In.y, In.z);
    return float4(across.x, across.y + facing, reflect(In.w, In.x), normalize(In.z) * distance(In.x, In.y));
}
