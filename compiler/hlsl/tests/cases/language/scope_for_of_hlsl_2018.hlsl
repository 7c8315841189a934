// A loop's variable lives on after it, as in HLSL 2018, unless the name has another meaning there.
// in: 3 5 0 0
// expect: 3 5 9 4
float4 Test(float4 In)
{
    float4 r = 0;
    for (int i = 0; i < In.x; i++) {}
    r.x = i;
    for (int i = 0; i < In.y; i++) {}
    r.y = i;
    int j = 9;
    for (int j = 0; j < 2; j++) {}
    r.z = j;
    for (i = 0; i < 4; i++) r.w++;
    return r;
}
