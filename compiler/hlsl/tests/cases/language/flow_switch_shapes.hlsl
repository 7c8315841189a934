// default can stand in the middle, and a case can use a variable of the one before.
// in: 0 1 2 9
// expect: 7 1101 1000 1100
float Walk(int n)
{
    float r = 0;
    switch (n)
    {
    case 0:
        float shared_by_cases = 7;
        return shared_by_cases;
    case 1:
        shared_by_cases = 1;
        r += shared_by_cases;
    default:
        r += 100;
    case 2:
    case -1:
        r += 1000;
    }
    return r;
}
float4 Test(float4 In)
{
    return float4(Walk(In.x), Walk(In.y), Walk(In.z), Walk(In.w));
}
