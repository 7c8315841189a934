// Lists, arguments and matrices narrow to 16 bits, and a float stops at the end of the range.
// in: 70000 -1 3 0
// expect: 4464 65535 -24704 65535
void Give(out uint wide, uint value) { wide = value; }
float4 Test(float4 In)
{
    int2 whole = In.xy;
    uint16_t list[2] = { whole };
    uint16_t given;
    Give(given, whole.y);
    int16_t2x2 m = whole.x;
    m *= 200;
    return float4(list[0], given, m[1][0], (uint16_t)In.x);
}
