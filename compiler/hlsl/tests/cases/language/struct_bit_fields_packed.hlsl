// in: 1 2 3 4
// expect: 33 12 3 -2
struct Pair { uint A : 4; uint B : 4; };
struct Gaps { uint A : 30; uint B : 3; uint : 2; int C : 2; uint : 0; uint D : 1; };
struct Outer { float First; Pair Inner; int Last : 2; };
static const Pair Known = { 1, 19 };
float4 Test(float4 In)
{
    Pair pairs[] = { In.x, In.y, Known, { 5, 6 } };
    Outer outer = { 0.5, pairs[1], In.y };
    float sized[Known.B] = { 1, 2, outer.Inner.B };
    return float4((uint)pairs[0], sizeof(Gaps) * (pairs[2].B == 6), sized[2], outer.Last);
}
