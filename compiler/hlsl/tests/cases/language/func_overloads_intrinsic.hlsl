// A function can share its name with an intrinsic.
// in: 1 2 3 4
// expect: 5 1.5 42 3
struct Span { float From, To; };
float lerp(Span s, float t) { return lerp(s.From, s.To, t); }
float rcp(float2 v) { return 42; }
float4 Test(float4 In)
{
    Span s = { In.w, 6 };
    float distance = length(In.z);
    return float4(lerp(s, 0.5), lerp(In.x, In.y, 0.5), rcp(In.xy), distance);
}
