// A function is found in the namespace of its argument, and a typedef can carry const.
// in: 1 2 3 4
// expect: 6 3 0 0
namespace Shapes
{
    struct Square { float Side; };
    float Twice(Square s) { return s.Side * 2; }
}
typedef const int Size;
float4 Test(float4 In)
{
    Shapes::Square s = { In.z };
    Size count = 3;
    float values[count] = { In.xyz };
    return float4(Twice(s), values[count - 1], 0, 0);
}
