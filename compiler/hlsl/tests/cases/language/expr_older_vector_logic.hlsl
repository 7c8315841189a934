// ?:, && and || on vectors work per component, as before HLSL 2021.
// in: 1 -2 3 -4
// expect: 11 0 113 100
float4 Test(float4 In)
{
    bool4 positive = In > 0, large = abs(In) > 2;
    return (positive ? In + 10 : 0) + (positive && large) * 100 + (!positive && large || false) * 100;
}
