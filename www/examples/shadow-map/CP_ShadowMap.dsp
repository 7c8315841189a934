// A spot light that the renderer knows nothing of. A mesh pass draws its shadow map, which gives
// shadows that soften with distance, and cuts them into the beam. In Unreal a mesh pass may not get
// what the camera has culled, so give the casters generous bounds there.
#pragma pipeline(Injection = AfterOpaque)

/// @group Lamp   @desc In centimetres.
uniform float3 Position = float3(-230, 250, 470);
/// @group Lamp
uniform float3 Target = float3(60, -50, 160);
/// @group Lamp   @slider 0.1 1   @desc The cone's radius over its length.
uniform float Spread = 0.55;
/// @group Lamp
uniform float3 Color = float3(1.0, 0.66, 0.36);
/// @group Lamp   @slider 0 1000
uniform float Power = 150.0;
/// @group Lamp   @slider 0 40   @desc In centimetres. A larger lamp casts softer shadows.
uniform float Radius = 6.0;
/// @slider 0 0.02   @desc How much light a metre of air scatters.
uniform float Dust = 0.002;
uniform bool ShowMap = true;

/// @desc The distance along the lamp's axis to the nearest caster, in centimetres.
buffer Map : R32F(Size = int2(1024, 1024), Clear = 100000);
buffer MapDepth : Depth32(Size = int2(1024, 1024));

hlsl
{
    #include "/Engine/Private/DeferredShadingCommon.ush"
    #include "/Engine/Private/Random.ush"

    // xy: -1 to 1 across the cone. z: the distance along its axis.
    float3 ToLampSpace(float3 Offset, float3 Forward, float Widening)
    {
        float3 Right = normalize(cross(float3(0.001, 0, 1), Forward));
        float Distance = max(dot(Offset, Forward), 0.01);
        return float3(float2(dot(Offset, Right), dot(Offset, cross(Forward, Right))) / (Distance * Widening), Distance);
    }

    // The map was drawn with the camera's jitter, so the lookup follows it.
    float CasterAt(Texture2D Distances, float2 At)
    {
        return Distances.SampleLevel(DP_PointClamp, ScreenPosToViewportUV(At + View.TemporalAAJitter.xy), 0).r;
    }

    // The cone's soft edge, and the inverse square of the distance in metres.
    float Falloff(float3 At) { return (1 - smoothstep(0.6, 1, length(At.xy))) / (Square(At.z / 100) + 0.1); }

    // A golden-angle spiral fills the disc evenly.
    float2 Disc(int Index, float Dither)
    {
        float Angle = Index * 2.39996 + Dither * 2 * PI;
        return float2(cos(Angle), sin(Angle)) * sqrt((Index + 0.5) / 12);
    }

    // Percentage-closer soft shadows: the farther the casters are from the surface, the wider the filter.
    float Visibility(Texture2D Distances, float3 At, float LampSize, float Dither)
    {
        float2 Casters = 0;
        for (int Index = 0; Index < 12; ++Index)
        {
            float Caster = CasterAt(Distances, At.xy + Disc(Index, Dither) * LampSize / At.z);
            Casters += float2(Caster, 1) * (Caster < At.z);
        }
        if (Casters.y == 0)
            return 1;

        float Penumbra = LampSize * min(Casters.y / Casters.x - 1 / At.z, 1 / At.z) + 0.002;
        float Open = 0;
        for (int Tap = 0; Tap < 12; ++Tap)
            Open += CasterAt(Distances, At.xy + Disc(Tap, Dither) * Penumbra) > At.z;
        return Open / 12;
    }
}

pass DrawMap : mesh
{
    Filter = Layer(Casters | Highlight | XRay);
    Material = "M_FromLamp";
    Depth = Own(MapDepth);
    write Output0 = Map;
    param Lamp = Position;
    param Aim = Target;
    param Slope = Spread;
}

pass Shine : fullscreen
{
    read Scene = SceneColor;
    read Map;
    write Result = SceneColor;
    param Lamp = Position;
    param Aim = Target;
    param Slope = Spread;
    param Tint = Color;
    param Gain = Power;
    param Bulb = Radius;
    param Scatter = Dust;
    hlsl
    {
        FGBufferData Surface = GetGBufferData(DreamPassSceneUV(UV));
        float Depth = min(Surface.Depth, 3000);
        float3 Ray = mul(float4(ViewportUVToScreenPos(UV) * Depth, Depth, 1), View.ScreenToTranslatedWorld).xyz;
        float3 Eye = -View.PreViewTranslationHigh - View.PreViewTranslationLow - Lamp;
        float3 Axis = normalize(Aim - Lamp);
        float Dither = InterleavedGradientNoise(Pixel, View.StateFrameIndexMod8);

        // The point is lifted off its surface, so that the surface does not shadow itself.
        float3 At = ToLampSpace(Eye + Ray + Surface.WorldNormal * (2 + 0.3 * Bulb), Axis, Slope);
        float3 ToLamp = -normalize(Eye + Ray);
        float Facing = saturate(dot(Surface.WorldNormal, ToLamp)) * Falloff(At);
        float3 Light = 0;
        if (Facing > 0 && Surface.ShadingModelID != SHADINGMODELID_UNLIT)
        {
            float Gloss = 2 / Pow4(max(Surface.Roughness, 0.35));
            float Highlight = pow(saturate(dot(Surface.WorldNormal, normalize(ToLamp - normalize(Ray)))), Gloss) * Gloss / 8;
            Light = (Surface.DiffuseColor + Surface.SpecularColor * Highlight) * Facing * Visibility(Map, At, Bulb / Slope, Dither);
        }

        // The air is sampled at equal angles as the lamp sees them, so most steps fall where it is brightest.
        float3 Direction = normalize(Ray);
        float Nearest = -dot(Eye, Direction), Miss = length(Eye + Direction * Nearest) + 1;
        float2 Angles = atan((float2(0, length(Ray)) - Nearest) / Miss);
        for (int Step = 0; Step < 24; ++Step)
        {
            float Past = Miss * tan(lerp(Angles.x, Angles.y, (Step + Dither) / 24));
            float Metres = (Miss + Past * Past / Miss) * (Angles.y - Angles.x) / 24 / 100;
            float3 Air = ToLampSpace(Eye + Direction * (Nearest + Past), Axis, Slope);
            Light += Scatter * Metres * Falloff(Air) * (CasterAt(Map, Air.xy) > Air.z);
        }

        Result = DreamPassSample(Scene, UV);
        Result.rgb += Light * Tint * Gain * View.PreExposure * DP_Weight;
    }
}

pass DrawInset : fullscreen
{
    Injection = PostProcess.AfterTonemap;
    Enabled = ShowMap;
    read Scene = SceneColor;
    read Map;
    write Result = SceneColor;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        float2 Inset = 1.1 - (1 - UV) * (DP_ViewRect.zw - DP_ViewRect.xy) / (0.32 * (DP_ViewRect.w - DP_ViewRect.y));
        if (all(Inset == saturate(Inset)))
            Result.rgb = lerp(1, 0.08, saturate(CasterAt(Map, ViewportUVToScreenPos(Inset)) / 700 - 0.45));
    }
}
