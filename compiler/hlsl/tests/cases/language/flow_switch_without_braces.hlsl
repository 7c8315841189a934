// in: 1 2 3 4
// expect: 5 0 7 9
float4 Test(float4 In)
{
    float4 r = 0;
    switch ((int)In.x) case 0: case 1: r.x = 5;
    switch ((int)In.y) case 1: r.y = 6;
    switch ((int)In.z) default: { r.z = 7; break; r.z = 8; }
    switch ((int)In.w)
    {
        float shared_by_cases;
        r.w = 100;
        case 4: shared_by_cases = 9;
        case 5: r.w += shared_by_cases;
    }
    return r;
}
