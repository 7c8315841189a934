// in: 0 1 2 9
// expect: 1123 1023 1007 1000
int F(int k)
{
    switch (k++)
    {
        {
        case 0:
            int r;
            r = 100;
            if (false) { case 1: r = 0; }
            r += 23;
            { return 1000 + r; case 2: return 1004 + k; }
        }
        { default: return 990 + k; }
    }
}

float4 Test(float4 In)
{
    return float4(F(In.x), F(In.y), F(In.z), F(In.w));
}
