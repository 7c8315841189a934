// A float selector is cut to an integer.
// in: 1.75 -2.5 0 0
// expect: 10 20 30 0
float Pick(float selector)
{
    switch (selector)
    {
    case 1: return 10;
    case -2: return 20;
    default: return 30;
    }
}
float4 Test(float4 In) { return float4(Pick(In.x), Pick(In.y), Pick(In.z), 0); }
