// break and continue keep their meaning in cases that fall through.
// in: 4 0 0 0
// expect: 1 2 1 3
float4 Test(float4 In)
{
    float4 r = 0;
    for (int i = 0; i < In.x; i++)
    {
        switch (i)
        {
        case 0: r.x++;
        case 1: r.y++; if (i == 1) continue; if (i == 0) break;
        case 2: r.z++;
        }
        r.w++;
    }
    return r;
}
