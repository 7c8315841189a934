// Operands and arguments go left to right; an assignment's right side goes first.
// in: 1 2 3 4
// expect: 123 12 22 5
static int Clock = 0;
int Tick() { return ++Clock; }
int Digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
float Bump(inout float v) { v += 10; return v; }
float4 Test(float4 In)
{
    int digits = Digits(Tick(), Tick(), Tick());
    float a = In.x, b = In.x;
    float sum = a + Bump(a);
    b += Bump(b);
    int slots[2] = { 0, 0 }, i = 0;
    slots[i++] += Clock + Tick() - 3;
    return float4(digits, sum, b, slots[0] + i);
}
