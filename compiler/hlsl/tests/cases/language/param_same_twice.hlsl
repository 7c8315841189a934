// in: 1 2 3 4
// expect: 2 1 11 4
void Both(out float a, out float b) { b = 2; a = 1; }
void Own(float a) { a = 9; }
float Add(inout float a) { a += 10; return a; }

float4 Test(float4 In)
{
    float x, y = In.x, z = In.x;
    Both(x, x);
    Own(y);
    Add(z);
    return float4(x, y, z, In.w);
}
