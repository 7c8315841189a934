// in: 21 -3 300 6
// expect: 5 -3 44 7
enum Mode { Off, On, Both };
struct Packed { uint Low : 4; int Signed : 3; uint Byte : 8, Rest : 17; Mode Choice : 3; bool Flag : 1;
    void Step() { Low++; } };
float4 Test(float4 In)
{
    Packed p = (Packed)0;
    p.Rest = ~0u;
    p.Low = In.x - 1;
    p.Step();
    p.Signed = In.y;
    uint kept = p.Byte = In.z;
    p.Choice = Both;
    p.Flag = In.w;
    return float4(p.Low, p.Signed, kept + p.Byte - 44, (p.Rest == 0x1ffff) + p.Choice + p.Flag * 4);
}
