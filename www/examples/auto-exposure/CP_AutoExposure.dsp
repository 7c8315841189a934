// Auto-exposure and a tonemapper of our own. One thread group builds a histogram of the picture in
// groupshared memory. A floodlight goes on and off: watch the eye adapt.
#pragma pipeline(Injection = PostProcess.AfterMotionBlur)

/// @slider -3 3   @desc In stops.
uniform float Compensation = -1.0;
/// @slider 0.1 8   @desc How fast the eye adapts, per second.
uniform float Speed = 1.5;
uniform bool ShowHistogram = true;

/// @desc r: each bin's share of the picture. g: the brightness adapted to, in stops. a: 1 once measured.
buffer Meter : RGBA32F(Size = int2(64, 1), History = true);

hlsl
{
    #include "/Engine/Private/GammaCorrectionCommon.ush"

    static const int BinCount = 64;
    static const float DarkestStop = -10;
    static const float StopRange = 12;
}

pass Measure : compute
{
    Dispatch = int2(64, 1);
    read Scene = SceneColor;
    read Last = Meter.Previous;
    write Result = Meter;
    param Rate = Speed;
    hlsl
    {
        groupshared uint Counts[BinCount];

        [numthreads(64, 1, 1)]
        void Main(uint Thread : SV_GroupIndex)
        {
            Counts[Thread] = 0;
            GroupMemoryBarrierWithGroupSync();

            // Each thread meters one column of a 64 by 64 grid.
            for (int Row = 0; Row < 64; ++Row)
            {
                float2 At = (float2(Thread, Row) + 0.5) / 64, Edge = 0.5 * View.ViewSizeAndInvSize.zw;
                float Stop = log2(max(Luminance(DreamPassSample(Scene, clamp(At, Edge, 1 - Edge)).rgb), 1e-5));
                InterlockedAdd(Counts[(uint)(saturate((Stop - DarkestStop) / StopRange) * (BinCount - 1))], 1);
            }
            GroupMemoryBarrierWithGroupSync();

            // The mean of the pixels between the 30th and the 90th percentile: deep shade and lamps do not count.
            float Below = 0, Mean = 0;
            for (int Bin = 0; Bin < BinCount; ++Bin)
            {
                float Above = Below + Counts[Bin] / 4096.0;
                float Share = (clamp(Above, 0.3, 0.9) - clamp(Below, 0.3, 0.9)) / 0.6;
                Mean += Share * (DarkestStop + StopRange * (Bin + 0.5) / BinCount);
                Below = Above;
            }

            float4 Before = Last[uint2(Thread, 0)];
            float Adapted = lerp(Mean, Before.g, Before.a * exp(-Rate * DP_Time.y));
            Result[uint2(Thread, 0)] = float4(Counts[Thread] / 4096.0, Adapted, 0, 1);
        }
    }
}

pass Expose : fullscreen
{
    read Scene = SceneColor;
    read Meter;
    write Result = SceneColor;
    param Bias = Compensation;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        Result.rgb *= lerp(1, 0.18 * exp2(Bias - Meter[uint2(0, 0)].g), DP_Weight);
    }
}

pass Tonemap : fullscreen
{
    Injection = PostProcess.ReplaceTonemapper;
    read Scene = SceneColor;
    write Result = SceneColor;
    hlsl
    {
        // This point takes linear light and gives display values.
        float3 Contrasted = pow(max(DreamPassSample(Scene, UV).rgb, 0), 1.4);
        Result.rgb = LinearToSrgb(Contrasted / (Contrasted + 0.35));
    }
}

pass DrawHistogram : fullscreen
{
    Injection = EndOfView;
    Enabled = ShowHistogram;
    read Scene = SceneColor;
    read Meter;
    write Result = SceneColor;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        float2 Chart = (UV - float2(0.04, 0.95)) / float2(0.42, -0.24);
        if (all(Chart == saturate(Chart)))
        {
            float2 Bin = Meter[uint2(Chart.x * (BinCount - 0.001), 0)].rg;
            Result.rgb = Chart.y < sqrt(Bin.r * 5) && frac(Chart.x * BinCount) < 0.8 ? 0.9 : Result.rgb * 0.25;
            if (abs(DarkestStop + Chart.x * StopRange - Bin.g) < 0.05)
                Result.rgb = float3(1, 0.6, 0.1);
        }
    }
}
