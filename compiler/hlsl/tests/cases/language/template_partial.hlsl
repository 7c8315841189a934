// in: 1 2 3 4
// expect: 1234 3 2 -1
template<typename A, typename B> struct Rank { static const int Value = 1; };
template<typename A> struct Rank<A, A> { static const int Value = 2; };
template<typename A, int N> struct Rank<vector<A, N>, int> { static const int Value = 3; };
template<typename A> struct Rank<vector<A, 2>, int> { static const int Value = 4; };

template<bool Test, typename T = void> struct EnableIf {};
template<typename T> struct EnableIf<true, T> { typedef T Type; };
template<int N> typename EnableIf<(N > 0), float>::Type Sign() { return 2; }
template<int N> typename EnableIf<(N <= 0), float>::Type Sign() { return -1; }

template<typename T> using Pair = vector<T, 2>;

float4 Test(float4 In)
{
    int ranks = Rank<int, float>::Value * 1000 + Rank<int, int>::Value * 100 + Rank<float3, int>::Value * 10
        + Rank<uint2, int>::Value;
    Pair<int> halves = In.zw / 2;
    return float4(ranks, halves.x + halves.y, Sign<3>(), Sign<0>());
}
