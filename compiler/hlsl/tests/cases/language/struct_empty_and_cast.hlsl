// Casts go between structs and vectors, and a struct may be empty.
// in: 1 2 3 4
// expect: 3 2 7 4
struct Nothing { };
struct A { float2 P; int Q; Nothing N; };
struct B { int X; float Y; };
float4 Test(float4 In)
{
    A a = (A)(In + 0.25);
    B b = (B)a;
    Nothing none;
    a.N = none;
    return float4(a.Q, b.Y - 0.25, ((float3)a).z + 4, sizeof(B) / 2);
}
