// in: 1 2 3 4
// expect: 1 2 2 4
typedef float Pair[2];
Pair Make(float x) { Pair p = { x, 2 * x }; return p; }

float4 Test(float4 In)
{
    Pair a = Make(In.x);
    return float4(a[0], a[1], Make(In.y)[0], Make(In.y)[(int)In.x]);
}
