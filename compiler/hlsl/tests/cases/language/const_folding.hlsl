// Folded intrinsics can size arrays, and agree with the GPU.
// in: 0.3 2 -2.5 4
// expect: 4 0 0 0
static const int Count = max(2, 3) + (int)ceil(0.2) * countbits(4u);
static const float3 Direction = normalize(float3(1, 2, 2));
float4 Test(float4 In)
{
    float a[Count];
    a[Count - 1] = Count;
    float folded = lerp(2.0, 4.0, 0.3) + round(-2.5) + frac(-2.5) + exp2(0.3) + radians(2.0);
    float run = lerp(In.y, In.w, In.x) + round(In.z) + frac(In.z) + exp2(In.x) + radians(In.y);
    return float4(a[3], folded - run, Direction.z - In.y / 3, asuint(2.0) != asuint(In.y));
}
