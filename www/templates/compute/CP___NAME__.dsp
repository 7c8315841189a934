// A wind field that carries itself along. A material reads it with
// UE.DreamPassBuffer(Pipeline = "CP___NAME__", Buffer = "Wind", Coordinates = ...).
#pragma pipeline(Injection = BeginView)

/// @slider 0 4   @desc How fast the gusts take over, per second.
uniform float Gustiness = 1.5;

buffer Wind : RG16F(Size = int2(128, 128), History = true, Export = true);

pass Advance : compute
{
    read Last = Wind.Previous;
    write Next = Wind;
    param Rate = Gustiness;
    hlsl
    {
        float2 At = (Id.xy + 0.5) * NextSize.zw;
        float2 Upwind = frac(At - Last[Id.xy].xy * 0.2 * DP_Time.y);
        float2 Gust = sin(2 * PI * At.yx * float2(2, 3) + DP_Time.x * float2(1.0, -0.7));
        Next[Id.xy] = float4(lerp(DreamPassSample(Last, Upwind).xy, Gust, saturate(Rate * DP_Time.y)), 0, 0);
    }
}
