// Initialisers run in order, also one that nothing reads; a static local's runs once.
// in: 1 2 3 4
// expect: 3 2 1 1
static int Calls = 0;
int Next() { return ++Calls; }
static int Unread = Next();
static int Second = Next();
float First(float v) { static float seen = v; return seen; }
float4 Test(float4 In)
{
    return float4(Next(), Second, First(In.x), First(In.y));
}
