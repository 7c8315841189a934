// in: 1 2 3 4
// expect: 1 2 4 24
struct Padded { uint : 4; float Value; uint : 8; };
float4 Test(float4 In)
{
    Padded one = { In.x };
    Padded two[] = { In.y, In.w };
    return float4(one.Value, two[0].Value, two[1].Value, sizeof(two));
}
