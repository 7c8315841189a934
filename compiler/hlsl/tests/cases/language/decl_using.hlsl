// using brings in a namespace or a name, and :: starts from the top.
// in: 1 2 3 4
// expect: 10 5 7 12
static const float Gain = 7;
namespace A { float Ten(float v) { return v * 10; } }
namespace B { static const float Five = 5; struct S { static const int Size = 12; }; }
using namespace A;
using Number = float;
float4 Test(float4 In)
{
    using B::Five;
    Number Gain = In.x;
    return float4(Ten(Gain), Five, ::Gain, B::S::Size);
}
