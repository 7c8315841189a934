// in: 1 2 3 4
// expect: 7 3 2 4
static float g = 2;

float4 Test(float4 In)
{
    int i = 7, s = 0;
    for (int i = 0; i < 3; i++) s += i;
    float g = 4;
    return float4(i, s, ::g, g);
}
