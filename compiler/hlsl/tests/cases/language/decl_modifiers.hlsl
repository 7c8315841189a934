// in: 1 2 3 4
// expect: 2 2 3 4
inline static float Twice(const in float x) { precise float y = x * 2; return y; }

float4 Test(float4 In)
{
    unsigned int u = In.y;
    dword d = In.z;
    float const c = In.w;
    vector v = In;
    matrix m = 1;
    uint32_t w = 0;
    float32_t2 f = 0;
    return float4(Twice(v.x) * m._44, u + w + f.y, d, c);
}
