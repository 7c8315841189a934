// Sums, products, shifts and negation of a uint16_t wrap, but a 32-bit operand widens it first.
// in: 65535 300 40000 1
// expect: 1 24464 14464 65536
float4 Test(float4 In)
{
    uint16_t4 v = (uint16_t4)In;
    uint16_t sum = v.x;
    sum++;
    sum -= ~v.w + 1;
    return float4(sum, v.y * v.y, v.z << (v.w + 16), -v.w + 1u);
}
