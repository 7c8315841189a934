// in: 1.9 2 3 4
// expect: 20 30 2 20
float4 Test(float4 In)
{
    float a[3] = { 10, 20, 30 };
    bool yes = In.x > 0;
    return float4(a[In.x], a[In.y], In[In.x], a[yes]);
}
