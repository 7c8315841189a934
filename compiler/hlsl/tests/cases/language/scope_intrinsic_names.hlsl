// in: 1 2 3 4
// expect: 1 2 3 9
struct Light { float3 Light; float length; };

float4 Test(float4 In)
{
    float min = In.x, step = In.y, distance = In.z;
    Light Light = (Light)4;
    float sample = 1, point = 1, line = 1, _ = 1, __x = 1;
    return float4(min, step, distance, Light.length + sample + _ + __x + 2);
}
