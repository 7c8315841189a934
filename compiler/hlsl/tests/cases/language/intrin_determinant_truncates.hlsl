// A matrix that is not square is cut down to its upper left part.
// in: 1 2 3 4
// expect: -2 -2 2 6.5
float4 Test(float4 In)
{
    return float4(determinant(float2x3(In.xy, 9, In.zw, 7)), determinant(float3x2(In, 9, 7)),
                  determinant(float1x3(In.yzw)), In.y * 3.25L);
}
