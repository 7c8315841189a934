// Once code names a 16-bit type, half has two bytes too. A struct is padded for its widest scalar.
// in: 0 0 0 0
// expect: 6 2 12 16
struct Mixed { uint16_t A; uint B; float16_t C; };
struct Outer { Mixed M; int16_t D; };
float4 Test(float4 In) { return float4(sizeof(uint16_t3), sizeof(half), sizeof(Mixed), sizeof(Outer)); }
