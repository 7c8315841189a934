// in: 1 2 3 4
// expect: 6 4 2 1
float4 Test(float4 In)
{
    int n = 0, i, j;
    for (i = 0; i < In.w; i++) for (j = 0;; j++) { if (j >= i) break; n++; }
    int k = 0;
    for (int a = 0, b = 4; a < b; a++, b--) k++;
    float d = 0;
    if (In.x > 0) if (In.y < 0) d = 2; else d = 1;
    return float4(n, i, k, d);
}
