// A constant operand that browsers refuse does not stop the shader.
// in: 5 0.5 1 4
// expect: 0 1 10 5
int Never(int v) { return v > 100 ? v / 0 + v % 0 + (int2(v, v) / int2(1, 0)).y : v; }
float Unfolded() { return pow(-1, 0.5) + acos(2) + cosh(1000) + determinant(float2x2(1e30, 0, 0, 1e30)); }
float4 Test(float4 In)
{
    int i = In.x;
    if (i > 100) return Unfolded();
    return float4(clamp(In.y, 1, 0), smoothstep(1, 1, In.x), (i << 32) + (i << 64), Never(i));
}
