// Operators, a method defined outside its struct, and a method of a temporary.
// in: 1 2 3 4
// expect: 4 6 14 3
struct Pair
{
    float2 V;
    Pair operator+(Pair other) { Pair sum = { V + other.V }; return sum; }
    float operator[](int index) { return V[index]; }
    float operator()(float scale) { return V.y * scale; }
    float Sum();
    float Cleared() { float old = V.x; V = 0; return old; }
};
float Pair::Sum() { return V.x + V.y; }
float4 Test(float4 In)
{
    Pair a = { In.xy }, b = { In.zw };
    Pair sum = a + b;
    return float4(sum[0], sum[1], (a + b).Sum() + a(2), (a + a).Cleared() + a[0]);
}
