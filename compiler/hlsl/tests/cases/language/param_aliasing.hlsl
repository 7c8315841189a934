// Arguments are copied in before the call, and out from left to right.
// in: 1 2 3 4
// expect: 20 1 11 5
static float Total = 1;
void Two(inout float a, inout float b) { a += 9; b *= 20; }
float Peek(inout float v) { v = 11; return Total; }
void Set(out float v, inout int index) { v = 5; index++; }
float4 Test(float4 In)
{
    float x = In.x;
    Two(x, x);
    float seen = Peek(Total);
    float slots[2] = { 0, 0 };
    int i = 0;
    Set(slots[i], i);
    return float4(x, seen, Total, slots[0]);
}
