// in: 1 2 3 4
// expect: 3 20 40 1
void Tenfold(inout float x) { x *= 10; }
float4 Test(float4 In)
{
    int a = In.x;
    ++(++a);
    float b = In.y;
    --b = 20;
    float list[2] = { In.z, In.w };
    int index = 0;
    Tenfold(++list[index++]);
    return float4(a, b, list[0], index);
}
