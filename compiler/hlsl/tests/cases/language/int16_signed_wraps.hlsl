// An int16_t keeps its sign when it wraps, shifts and widens.
// in: 32767 -300 40000 17
// expect: -32768 -24464 -12768 -32768
float4 Test(float4 In)
{
    int4 whole = In;
    int16_t4 v = (int16_t4)whole;
    int16_t least = v.x + 1;
    return float4(least, v.y * -v.y, v.z >> v.w, abs(least));
}
