// What WebGPU lacks is no obstacle where the entry does not reach it.
// in: 1 2 3 4
// expect: 1 2 3 4
float Lanes(float v) { return WaveActiveSum(v); }
double Precise(double v) { return v * 2.0L; }
float4 Test(float4 In)
{
    return In;
}
