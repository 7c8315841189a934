// in: 1 2 3 4
// expect: 1 2 3 4
typedef struct { float x; } A;
static struct { float y; } b = { 2 };
class C { float z; };

float4 Test(float4 In)
{
    A a = { In.x };
    C c;
    c.z = In.z;
    struct D { float w; } d = { 4 };
    return float4(a.x, b.y, c.z, d.w);
}
