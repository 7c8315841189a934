// Bloom with an anamorphic streak, in place of the built-in one, which scene.toml switches off.
// Several passes share each entry of the file's hlsl block, with their own bindings.
#pragma pipeline(Injection = PostProcess.AfterMotionBlur)

/// @slider 0 6   @desc Light below this does not bloom.
uniform float Threshold = 0.8;
/// @slider 0 2
uniform float Glow = 0.35;
/// @group Streak   @slider 0 4
uniform float StreakStrength = 1.4;
/// @group Streak
uniform float3 StreakColor = float3(0.2, 0.45, 1.0);

buffer Half : RGBA16F(Scale = 0.5);
buffer Quarter : RGBA16F(Scale = 0.25);
buffer Eighth : RGBA16F(Scale = 0.125);
buffer Sixteenth : RGBA16F(Scale = 0.0625);
buffer ShortStreak : RGBA16F(Scale = 0.25);
buffer LongStreak : RGBA16F(Scale = 0.25);
buffer Halo : RGBA16F(Scale = 0.25);

hlsl
{
    // Nine bilinear taps, weighted 1 2 1 both ways.
    float3 Tent(Texture2D Image, float2 At, float2 Step)
    {
        float3 Sum = 0;
        for (int Y = -1; Y <= 1; ++Y)
            for (int X = -1; X <= 1; ++X)
                Sum += Image.SampleLevel(DP_LinearClamp, At + float2(X, Y) * Step, 0).rgb * (2 - abs(X)) * (2 - abs(Y));
        return Sum / 16;
    }

    void Shrink(float4 Position : SV_POSITION, out float4 Color : SV_Target0)
    {
        Color = float4(Tent(Source, Position.xy * TargetSize.zw, TargetSize.zw), 0);
    }

    void Stretch(float4 Position : SV_POSITION, out float4 Color : SV_Target0)
    {
        Color = 0;
        for (int X = -8; X <= 8; ++X)
            Color += DreamPassSample(Source, Position.xy * TargetSize.zw + float2(X * Stride, 0)) * exp(-0.4 * abs(X)) / 5;
    }
}

pass KeepBright : fullscreen
{
    read Scene = SceneColor;
    write Result = Half;
    param Cut = Threshold;
    hlsl
    {
        // The cap keeps one lamp from drowning the picture.
        float3 Color = min(DreamPassSample(Scene, UV).rgb, 16);
        float Brightness = max3(Color.r, Color.g, Color.b);
        Result.rgb = Color * Square(saturate(1 - Cut / max(Brightness, 0.001)));
    }
}

pass ToQuarter : fullscreen
{
    Entry = Shrink;
    read Source = Half;
    write Target = Quarter;
}

pass ToEighth : fullscreen
{
    Entry = Shrink;
    read Source = Quarter;
    write Target = Eighth;
}

pass ToSixteenth : fullscreen
{
    Entry = Shrink;
    read Source = Eighth;
    write Target = Sixteenth;
}

pass StretchNear : fullscreen
{
    Entry = Stretch;
    read Source = Quarter;
    write Target = ShortStreak;
    param Stride = 0.005;
}

pass StretchFar : fullscreen
{
    Entry = Stretch;
    read Source = ShortStreak;
    write Target = LongStreak;
    param Stride = 0.03;
}

pass SumLevels : fullscreen
{
    read Quarter;
    read Eighth;
    read Sixteenth;
    write Result = Halo;
    hlsl
    {
        Result.rgb = Tent(Quarter, UV, QuarterSize.zw) + Tent(Eighth, UV, EighthSize.zw);
        Result.rgb += Tent(Sixteenth, UV, SixteenthSize.zw * 1.5);
    }
}

pass Combine : fullscreen
{
    read Scene = SceneColor;
    read Halo;
    read Streak = LongStreak;
    write Result = SceneColor;
    param HaloGain = Glow;
    param StreakGain = StreakStrength;
    param Tint = StreakColor;
    hlsl
    {
        float3 Light = DreamPassSample(Halo, UV).rgb * HaloGain;
        Light += Luminance(DreamPassSample(Streak, UV).rgb) * Tint * StreakGain;
        Result = DreamPassSample(Scene, UV) + float4(Light * DP_Weight, 0);
    }
}
