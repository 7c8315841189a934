// in: 1 2 3 4
// expect: 5 6 1 3
enum class Mode : uint { A = 5, B };
enum { One = 1, Two = One << 1 };

float4 Test(float4 In)
{
    Mode m = In.x > 0 ? Mode::B : Mode::A;
    return float4((uint)Mode::A, (uint)m, m == Mode::B, One | Two);
}
