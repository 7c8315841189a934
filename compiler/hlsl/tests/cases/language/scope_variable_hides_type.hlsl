// A variable or a function may take the name of a struct, which `struct` and `::` still find.
// in: 1 2 3 4
// expect: 1.5 7 3 8
struct Fog { float Density; static const int Layers = 3; };
float Before(float x) { Fog fog = (Fog)x; return fog.Density; }
static Fog Fog = { 0.5 };
struct Twice { float Value; };
float Twice(float x) { return 2 * x; }
float4 Test(float4 In)
{
    Fog.Density += In.x;
    struct Fog copy = Fog;
    return float4((Fog).Density, Before(5.5) + copy.Density, Fog::Layers, Twice(In.w));
}
