// half and min16 types overload apart from the 32-bit ones.
// in: 1 2 3 4
// expect: 12 31 45 4
float Kind(float v) { return 1; }
float Kind(half v) { return 2; }
float Kind(min16float v) { return 3; }
float Kind(int v) { return 4; }
float Kind(min16int v) { return 5; }
float4 Test(float4 In)
{
    half h = In.x;
    min16float m = In.y;
    min16int i = In.z;
    return float4(Kind(h * In.x) * 10 + Kind(h * 2.0), Kind(m) * 10 + Kind(1.0), Kind(1) * 10 + Kind(i), Kind(true));
}
