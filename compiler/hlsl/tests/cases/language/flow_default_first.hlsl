// in: 1 2 3 4
// expect: 11 10 100 0
int F(int k) { int r = 0; switch (k) { default: r += 1; case 2: { r += 10; break; } case -1: case 1 + 2: r = 100; } return r; }

float4 Test(float4 In)
{
    return float4(F(In.x), F(In.y), F(In.z), 0);
}
