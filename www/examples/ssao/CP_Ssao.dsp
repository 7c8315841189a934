// Screen-space ambient occlusion. It goes into the G-buffer before the scene is lit,
// so the renderer's own sky light respects it.
#pragma pipeline(Injection = AfterBasePass)

/// @slider 10 250   @desc How far a surface looks for things that shade it, in centimetres.
uniform float Radius = 70.0;
/// @slider 0 8
uniform float Strength = 4.0;
/// @slider 0 1   @desc Left of this line the occlusion is shown by itself.
uniform float Split = 0.5;

/// @desc r: how open the surface is. g: distance in metres.
buffer Noisy : RG16F(Scale = 0.5);
buffer Occlusion : R8;

hlsl
{
    #include "/Engine/Private/DeferredShadingCommon.ush"
    #include "/Engine/Private/Random.ush"

    // In Unreal the scene's textures may go on beyond the view.
    float2 InView(float2 At) { return clamp(At, 0.5 * View.ViewSizeAndInvSize.zw, 1 - 0.5 * View.ViewSizeAndInvSize.zw); }

    // The opaque surface at a view UV, relative to the camera.
    float3 SurfaceAt(float2 At)
    {
        float Distance = CalcSceneDepth(DreamPassSceneUV(InView(At)));
        return mul(float4(ViewportUVToScreenPos(At) * Distance, Distance, 1), View.ScreenToTranslatedWorld).xyz;
    }
}

pass Trace : compute
{
    write Result = Noisy;
    param Range = Radius;
    param Power = Strength;
    hlsl
    {
        const int Taps = 12;

        // The centre of one full-size texel, not the corner between four.
        float2 Centre = (Id.xy * 2 + 0.5) * View.ViewSizeAndInvSize.zw;
        FGBufferData Surface = GetGBufferData(DreamPassSceneUV(Centre));
        float3 Origin = SurfaceAt(Centre);
        float2 RangeInUV = 0.5 * Range / Surface.Depth * float2(View.ViewToClip[0][0], View.ViewToClip[1][1]);
        float Turn = InterleavedGradientNoise(Id.xy, View.StateFrameIndexMod8);

        float Shade = 0;
        for (int Index = 0; Index < Taps; ++Index)
        {
            // The golden angle spreads any number of taps evenly.
            float Angle = Index * 2.39996 + Turn * 2 * PI;
            float2 Offset = float2(cos(Angle), sin(Angle)) * (Index + Turn) / Taps;
            float3 ToTap = SurfaceAt(Centre + Offset * RangeInUV) - Origin;
            float Length = length(ToTap) + 1;
            float Above = saturate((dot(ToTap, Surface.WorldNormal) - 0.002 * Surface.Depth) / Length - 0.1);
            Shade += Above * saturate(2 - Length / Range) / Taps;
        }
        Result[Id.xy] = float4(pow(saturate(1 - Shade), Power), min(Surface.Depth / 100, 1000), 0, 0);
    }
}

pass Smooth : compute
{
    read Noisy;
    write Result = Occlusion;
    hlsl
    {
        // Taps count less the farther they are from this surface, so edges stay sharp.
        float2 Centre = (Id.xy + 0.5) * ResultSize.zw;
        float Metres = min(CalcSceneDepth(DreamPassSceneUV(Centre)) / 100, 1000);
        float2 Sum = 0;
        for (int Index = 0; Index < 16; ++Index)
        {
            float2 At = Centre + (float2(Index % 4, Index / 4) - 1.5) * NoisySize.zw;
            float2 Tap = Noisy.SampleLevel(DP_PointClamp, At, 0).rg;
            Sum += float2(Tap.r, 1) / (0.01 + abs(Tap.g - Metres) / Metres);
        }
        Result[Id.xy] = Sum.x / Sum.y;
    }
}

pass Apply : fullscreen
{
    read Occlusion;
    write Result = GBufferC;
    hlsl
    {
        // A helper sees the G-buffer as it was before this pass.
        FGBufferData Surface = GetGBufferData(DreamPassSceneUV(UV));
        Result = float4(Surface.BaseColor, Surface.GBufferAO * lerp(1, DreamPassSample(Occlusion, UV).r, DP_Weight));
    }
}

pass Show : fullscreen
{
    Injection = BeforePostProcess;
    read Scene = SceneColor;
    read Occlusion;
    write Result = SceneColor;
    param Divider = Split;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        if (UV.x < Divider)
            Result.rgb = 0.7 * Pow3(DreamPassSample(Occlusion, UV).r);
    }
}
