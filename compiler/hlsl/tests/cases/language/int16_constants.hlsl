// Constants of 16 bits fold as they would run.
// in: 0 0 0 0
// expect: 24464 2 -32768 4464
static const uint16_t Side = 300;
static const int16_t Most = 32767;
float4 Test(float4 In) { return float4(Side * Side, (uint16_t)1 << 17, Most + 1, (uint16_t)70000); }
