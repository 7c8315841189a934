// A template may call another instance of itself, until a specialisation stops it.
// in: 1 2 3 4
// expect: 24 8 3 2
template<int N> float Factorial() { return N * Factorial<N - 1>(); }
template<> float Factorial<0>() { return 1; }
template<typename T> void Swap(inout T a, inout T b) { T t = a; a = b; b = t; }
template<bool Twice> float Scale(float v) { return Twice ? v * 2 : v; }
float4 Test(float4 In)
{
    Swap(In.y, In.z);
    return float4(Factorial<4>(), Scale<true>(In.w), Scale<false>(In.y), In.z);
}
