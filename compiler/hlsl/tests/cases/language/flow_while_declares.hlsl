// in: 1 2 3 4
// expect: 3 6 2 0
float4 Test(float4 In)
{
    int n = In.z, s = 0;
    float r = 0;
    if (int k = n) r = k;
    while (int k = n--) s += k;
    float t = 0;
    switch (int k = In.y) { case 2: t = k; }
    return float4(r, s, t, 0);
}
