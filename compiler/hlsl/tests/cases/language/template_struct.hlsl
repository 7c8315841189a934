// Struct templates, specialisations, defaults and deduced sizes.
// in: 1 2 3 4
// expect: 6 42 10 4
template<typename T, int N = 2> struct Stack
{
    T Items[N];
    int Count;
    void Push(T v) { Items[Count++] = v; }
    T Top() { return Items[Count - 1]; }
};
template<typename T> T Magic(T v) { return v; }
template<> int Magic<int>(int v) { return 42; }
template<typename T, int N> T Sum(vector<T, N> v) { T s = 0; for (int i = 0; i < N; i++) s += v[i]; return s; }
template<typename T, int N> T Peek(Stack<T, N> s) { return s.Top(); }
float4 Test(float4 In)
{
    Stack<float2> s = (Stack<float2>)0;
    s.Push(In.xy);
    s.Push(In.zw);
    return float4(s.Top().x * Magic(In.y), Magic(1), Sum(In), Peek(s).y);
}
