// Puddles with screen-space reflections. One pass wets the ground in the G-buffer;
// after lighting, another follows each puddle's mirrored ray through the depth buffer.
#pragma pipeline(Injection = AfterOpaque)

/// @group Puddles   @slider 0 1
uniform float Wetness = 0.8;
/// @group Puddles   @slider 0 0.05
uniform float Ripple = 0.003;
/// @group Rays   @slider 8 96
uniform int Steps = 32;
/// @group Rays   @slider 10 300   @desc How deep each surface is taken to be, in centimetres.
uniform float Thickness = 90.0;

buffer Puddles : R8;

hlsl
{
    #include "/Engine/Private/DeferredShadingCommon.ush"
    #include "/Engine/Private/Random.ush"

    // In Unreal the scene's textures may go on beyond the view.
    float2 InView(float2 At) { return clamp(At, 0.5 * View.ViewSizeAndInvSize.zw, 1 - 0.5 * View.ViewSizeAndInvSize.zw); }

    // The opaque surface at a view UV, relative to the camera.
    float3 SurfaceAt(float2 At)
    {
        float Distance = CalcSceneDepth(DreamPassSceneUV(At));
        return mul(float4(ViewportUVToScreenPos(At) * Distance, Distance, 1), View.ScreenToTranslatedWorld).xyz;
    }

    float3 ToWorld(float3 Translated) { return Translated - View.PreViewTranslationHigh - View.PreViewTranslationLow; }

    // xy: the view UV of a camera-relative point. z: how far it lies behind the surface seen there.
    float3 Probe(float3 Point)
    {
        float4 Clip = mul(float4(Point, 1), View.TranslatedWorldToClip);
        float2 At = ScreenPosToViewportUV(Clip.xy / Clip.w);
        return float3(At, Clip.w - CalcSceneDepth(DreamPassSceneUV(InView(At))));
    }
}

pass WetGround : fullscreen
{
    Injection = AfterBasePass;
    write Albedo = GBufferC;
    write Water = Puddles;
    param Level = Wetness;
    hlsl
    {
        FGBufferData Surface = GetGBufferData(DreamPassSceneUV(UV));
        float3 World = ToWorld(SurfaceAt(UV));
        float2 P = World.xy / 130;
        float Height = 0.5 + 0.3 * sin(P.x + 1.7 * sin(P.y * 0.7)) + 0.2 * sin(P.y * 1.3 + 2 * sin(P.x * 0.9));
        bool IsFloor = abs(World.z) < 6 && Surface.WorldNormal.z > 0.7 && Surface.ShadingModelID != 0;
        Water = IsFloor * smoothstep(-0.06, 0.06, Level - Height) * DP_Weight;
        Albedo = float4(Surface.BaseColor * (1 - 0.6 * Water.r), Surface.GBufferAO);
    }
}

pass Reflect : fullscreen
{
    read Scene = SceneColor;
    read Puddles;
    write Result = SceneColor;
    param Count = Steps;
    param Slab = Thickness;
    param Wobble = Ripple;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        float Wet = DreamPassSample(Puddles, UV).r;
        if (Wet > 0)
        {
            float3 Origin = SurfaceAt(UV);
            float2 Waves = sin(ToWorld(Origin).xy * float2(0.09, 0.04) + DP_Time.x * float2(2.3, 1.7));
            float3 Normal = normalize(float3(Waves * Wobble, 1));
            float3 Ray = reflect(normalize(Origin), Normal);

            // A ray that hits nothing shows what lies far off in its direction, which is mostly sky.
            float2 Hit = Probe(Ray * 1e6).xy;
            float Dither = InterleavedGradientNoise(Pixel, View.StateFrameIndexMod8);
            float Near = 0;
            for (int Index = 1; Index <= Count; ++Index)
            {
                // Steps grow with distance, so contacts stay exact.
                float Far = 4 + 2400 * Square((Index - Dither) / Count);
                float3 Tap = Probe(Origin + Ray * Far);
                if (Tap.z > 1 && Tap.z < Slab + Far - Near)
                {
                    for (int Halving = 0; Halving < 4; ++Halving)
                    {
                        float Middle = (Near + Far) / 2;
                        if (Probe(Origin + Ray * Middle).z > 0) Far = Middle; else Near = Middle;
                    }
                    Hit = Probe(Origin + Ray * Far).xy;
                    break;
                }
                Near = Far;
            }

            float OnScreen = smoothstep(-0.2, 0.05, Hit.y) * (dot(Ray, View.ViewForward) > 0);
            float Fresnel = lerp(0.45, 1, Pow5(1 - saturate(dot(Ray, Normal))));
            Result.rgb = lerp(Result.rgb, min(DreamPassSample(Scene, InView(Hit)).rgb, 20), Wet * Fresnel * OnScreen);
        }
    }
}
