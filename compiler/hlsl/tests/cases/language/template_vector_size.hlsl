// in: 1 2 3 4
// expect: 3 10 6 2
template <typename T, int N> T Sum(vector<T, N> v) { T s = 0; for (int i = 0; i < N; i++) s += v[i]; return s; }
template <typename T, uint N> T Last(T a[N]) { return a[N - 1]; }
template <class T> void Swap(inout T a, inout T b) { T t = a; a = b; b = t; }

float4 Test(float4 In)
{
    float a[2] = { 5, 6 };
    float x = 1, y = 2;
    Swap(x, y);
    return float4(Sum(In.xy), Sum(int4(In)), Last(a), x);
}
