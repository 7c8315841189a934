// in: 1 2 3 4
// expect: 1 4 7 2
struct Outer { struct Inner { float2 v; float Sum() { return v.x + v.y; } } a[2]; static const int N = 2; static float Id(float x) { return x; } float Late(); };
float Outer::Late() { return this.a[1].Sum(); }

float4 Test(float4 In)
{
    Outer o = { In };
    Outer::Inner i = o.a[0];
    return float4(i.v.x, o.a[1].v.y, o.Late(), Outer::Id(Outer::N));
}
