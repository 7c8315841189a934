// D3DCOLORtoUBYTE4, msad4, and the inverse and hyperbolic functions.
// in: 1 0.5 0 0.25
// expect: 127255 60 135 0.930852
float4 Test(float4 In)
{
    int4 bytes = D3DCOLORtoUBYTE4(In);
    uint4 sums = msad4(0x00000A05 * (uint)In.x, uint2(0x04030201, 0x08070605), uint4(48, 0, 0, 0));
    float angles = degrees(atan2(In.x, -In.x));
    return float4(bytes.y * 1000 + bytes.z, sums.x, angles, sinh(In.y) + tanh(In.y) + (asin(In.y) - acos(In.y)) / 10);
}
