// in: 1.5 2 3 4
// expect: 1 1.5 4 3
struct S { float v; template <typename T> T As() { return (T)v; } };
template <typename T> struct Box { T v; };
template <typename T> T Open(Box<T> b) { return b.v; }

float4 Test(float4 In)
{
    S s = { In.x };
    Box<Box<float>> b = { In.w };
    return float4(s.As<int>(), s.As<float>(), Open(Open(b)), In.z);
}
