// in: 1 2 3 4
// expect: 2 6 3 5
static float Self = 1;
#define Self (Self + 1)
#define Twice(x) (2 * (x))
#define Alias Twice
#define Call(f, x) f(x)
#define Nothing()
#define Gone 1
#undef Gone
#if defined Gone || Unknown || (1 ? 0 : 1 / 0) || -1 < 0u || __HLSL_VERSION < 2021
#error no
#endif

float4 Test(float4 In)
{
    float Twice = 5;
    Nothing() return float4(Self, Alias(3), Call(abs, -3), Twice);
}
