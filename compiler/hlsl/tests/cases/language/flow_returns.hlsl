// A function may return only from inside loops and branches.
// in: 5 2 0 0
// expect: 8 2 30 1
float Power(float limit) { float p = 1; while (true) { if (p > limit) return p; p *= 2; } }
float Once(float v) { do { return v; } while (v > 0); }
float Pick(int n) { if (n == 0) return 10; else if (n == 1) return 20; else return 30; }
float Dead(float v) { return 1; v++; }
float4 Test(float4 In)
{
    return float4(Power(In.x), Once(In.y), Pick(In.y), Dead(In.x));
}
