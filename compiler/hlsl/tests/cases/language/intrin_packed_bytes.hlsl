// Packing keeps the low byte or clamps, and unpacking extends the sign of signed bytes.
// in: 1 -2 300 -200
// expect: 355 256 -2 99
float4 Test(float4 In)
{
    uint8_t4_packed low = pack_u8((int4)In);
    int8_t4_packed held = pack_clamp_s8((int4)In);
    return float4(dot(unpack_u8u32(low), 1), dot(unpack_u8u16(pack_clamp_u8((int4)In)), 1),
                  dot(unpack_s8s32(held), 1), dot(unpack_s8s16(pack_s8((int4)In)), 1) + (low & 255) - 1);
}
