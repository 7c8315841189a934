// Light shafts. The sky around the sun is smeared toward every pixel, twice over,
// so 2 x 16 taps do the work of 256. Whatever stands in front cuts shadows into it.
#pragma pipeline(Injection = BeforePostProcess)

/// @slider 0 10
uniform float Intensity = 5.0;
/// @slider 0.1 1   @desc How much of the way to the sun each pixel looks.
uniform float Length = 1.0;
/// @slider 0.02 0.5   @desc The size of the glowing patch of sky, in view heights.
uniform float Haze = 0.16;
uniform float3 Tint = float3(1.0, 0.62, 0.3);

buffer Glare : R16F(Scale = 0.5);
buffer Coarse : R16F(Scale = 0.5);
buffer Shafts : R16F(Scale = 0.5);

hlsl
{
    // xy: the sun's view UV. z: 0 when it is behind the camera.
    float3 SunOnScreen()
    {
        float4 Clip = mul(float4(View.AtmosphereLightDirection[0].xyz, 0), View.TranslatedWorldToClip);
        return float3(ScreenPosToViewportUV(Clip.xy / max(Clip.w, 0.01)), saturate(Clip.w * 4));
    }

    void Smear(float4 Position : SV_POSITION, out float4 Light : SV_Target0)
    {
        float2 At = Position.xy * TargetSize.zw;
        float2 Step = (SunOnScreen().xy - At) * Share / 16;
        Light = 0;
        for (int Index = 0; Index < 16; ++Index)
            Light += DreamPassSample(Source, At + Step * Index) / 16;
    }
}

pass FindGlare : fullscreen
{
    write Result = Glare;
    param Spread = Haze;
    hlsl
    {
        float3 Sun = SunOnScreen();
        float Away = length((UV - Sun.xy) * float2(ResultSize.x * ResultSize.w, 1));
        bool IsSky = CalcSceneDepth(DreamPassSceneUV(UV)) > 1e6;
        Result = IsSky * Sun.z * exp(-2 * Away / Spread);
    }
}

pass SmearFar : fullscreen
{
    Entry = Smear;
    read Source = Glare;
    write Target = Coarse;
    param Share = Length;
}

pass SmearNear : fullscreen
{
    Entry = Smear;
    read Source = Coarse;
    write Target = Shafts;
    param Share = Length / 8;
}

pass Add : fullscreen
{
    read Scene = SceneColor;
    read Shafts;
    write Result = SceneColor;
    param Gain = Intensity;
    param Color = Tint;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);
        Result.rgb += Color * Gain * DreamPassSample(Shafts, UV).r * DP_Weight;
    }
}
