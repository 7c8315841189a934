// AddUint64 carries from each low word to its high word, and no further.
// in: 1 2 3 4
// expect: 1 7 6 3
float4 Test(float4 In)
{
    uint4 v = In;
    return AddUint64(uint4(0xFFFFFFFF, v.y, v.z, 0xFFFFFFFF), v.ywzw) + uint4(AddUint64(v.xx, 0 - v.xx) - uint2(0, 1), 0, 0);
}
