// Toon shading. The lit picture over the base colour gives the light alone, which is cut into bands.
// Steps in depth and in the normal become ink.
#pragma pipeline(Injection = AfterOpaque)

/// @group Light   @slider 0.3 3   @desc The height of one band, in stops.
uniform float BandHeight = 1.3;
/// @group Light
uniform float3 ShadowColor = float3(0.6, 0.55, 1.0);
/// @group Light   @slider 0 3
uniform float Saturation = 1.5;
/// @group Ink   @slider 0 3   @desc In pixels.
uniform float InkWidth = 1.0;
/// @group Ink
uniform float3 InkColor = float3(0.01, 0.005, 0.03);

hlsl
{
    #include "/Engine/Private/DeferredShadingCommon.ush"

    // In Unreal the scene's textures may go on beyond the view.
    float2 InView(float2 At) { return clamp(At, 0.5 * View.ViewSizeAndInvSize.zw, 1 - 0.5 * View.ViewSizeAndInvSize.zw); }
}

pass Bands : fullscreen
{
    read Scene = SceneColor;
    write Result = SceneColor;
    param Stops = BandHeight;
    param Shade = ShadowColor;
    param Vivid = Saturation;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        FGBufferData Surface = GetGBufferData(DreamPassSceneUV(UV));
        float3 Flat = Result.rgb;
        if (Surface.ShadingModelID != 0)
        {
            float3 Paint = max(Surface.BaseColor, 0.02);
            float Light = max(Luminance(Result.rgb) / Luminance(Paint), 0.1);
            float Banded = exp2(ceil(log2(Light) / Stops) * Stops);
            Flat = Paint * Banded * lerp(Shade, 1, saturate(Banded - 0.6));
        }
        Flat = max(lerp(Luminance(Flat), Flat, Vivid), 0);
        Result.rgb = lerp(Result.rgb, Flat, DP_Weight);
    }
}

pass Ink : fullscreen
{
    read Scene = SceneColor;
    read Normals = GBufferA;
    write Result = SceneColor;
    param Nib = InkWidth;
    param Black = InkColor;
    hlsl
    {
        float Z = LookupDeviceZ(DreamPassSceneUV(UV));
        float Edge = 0;
        for (int Axis = 0; Axis < 2; ++Axis)
        {
            // Device Z is linear across a plane, so it bends only at an edge.
            float2 Step = float2(Axis, 1 - Axis) * round(Nib) * View.ViewSizeAndInvSize.zw;
            float Before = LookupDeviceZ(DreamPassSceneUV(InView(UV - Step)));
            float After = LookupDeviceZ(DreamPassSceneUV(InView(UV + Step)));
            Edge += smoothstep(0.02, 0.04, abs(Before + After - 2 * Z) / max(Z, 0.002));

            float3 Turn = DreamPassSample(Normals, InView(UV + Step)).rgb - DreamPassSample(Normals, UV).rgb;
            Edge += smoothstep(0.35, 0.5, length(Turn)) * (Z > 0);
        }
        Result = DreamPassSample(Scene, UV);
        Result.rgb = lerp(Result.rgb, Black, saturate(Edge) * DP_Weight);
    }
}
