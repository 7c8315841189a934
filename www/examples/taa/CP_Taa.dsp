// Temporal anti-aliasing. scene.toml switches the built-in one off and keeps the camera's jitter,
// so each frame sees a different point of each pixel. This pass averages them.
#pragma pipeline(Injection = PostProcess.AfterDOF)

/// @slider 0 0.98   @desc How much of last frame is kept.
uniform float Feedback = 0.9;
/// @slider 0.5 8   @desc How far history may stray from this frame's neighbourhood. Raise it to see ghosts.
uniform float Tolerance = 1.25;
/// @slider 0 1   @desc Left of this line the picture stays raw.
uniform float Split = 0.5;

buffer Accumulated : RGBA16F(History = true);

hlsl
{
    #include "/Engine/Private/DeferredShadingCommon.ush"

    // From a pixel to where its surface was last frame, in UV.
    float2 OffsetToLastFrame(float2 At, float4 Encoded)
    {
        if (Encoded.x > 0)
            return DecodeVelocityFromTexture(Encoded).xy * float2(-0.5, 0.5);

        // A stored 0 means that nothing moved here but the camera.
        float2 Now = ViewportUVToScreenPos(At);
        float4 Before = mul(float4(Now, LookupDeviceZ(DreamPassSceneUV(At)), 1), View.ClipToPrevClip);
        return (Now - Before.xy / Before.w) * float2(-0.5, 0.5);
    }

    // A Catmull-Rom filter in nine bilinear taps. One tap would blur the history a little more each frame.
    float4 SampleSharp(Texture2D Image, float4 Size, float2 At)
    {
        float2 Texel = floor(At * Size.xy - 0.5) + 0.5, T = At * Size.xy - Texel;
        float2 Dip = 0.5 * T * (T - 1);
        float2 Weights[3] = { Dip * (1 - T), 1 - Dip, Dip * T };
        float2 Offsets[3] = { (float2)-1, T * (0.5 + T * (2 - 1.5 * T)) / Weights[1], (float2)2 };
        float4 Sum = 0;
        for (int Y = 0; Y < 3; ++Y)
        {
            for (int X = 0; X < 3; ++X)
            {
                float2 Tap = Texel + float2(Offsets[X].x, Offsets[Y].y);
                Sum += Image.SampleLevel(DP_LinearClamp, Tap * Size.zw, 0) * Weights[X].x * Weights[Y].y;
            }
        }
        return Sum;
    }

    // Averaging compressed colours stops one bright sample from flickering.
    float3 Compress(float3 Color) { return Color / (1 + Luminance(Color)); }
    float3 Expand(float3 Color) { return Color / max(1 - Luminance(Color), 0.001); }
}

pass Resolve : fullscreen
{
    read Scene = SceneColor;
    read Motion = Velocity;
    read Past = Accumulated.Previous;
    write Result = SceneColor;
    write Kept = Accumulated;
    param Keep = Feedback;
    param Sigmas = Tolerance;
    param Divider = Split;
    hlsl
    {
        // The colours nearby bound the history. The nearest surface gives the motion, so edges move with it.
        float3 Mean = 0, MeanSquare = 0;
        float2 Front = UV;
        float FrontZ = 0;
        for (int Y = -1; Y <= 1; ++Y)
        {
            for (int X = -1; X <= 1; ++X)
            {
                float2 At = clamp(Pixel + float2(X, Y), 0.5, KeptSize.xy - 0.5) * KeptSize.zw;
                float3 Tap = RGBToYCoCg(Compress(DreamPassSample(Scene, At).rgb));
                Mean += Tap / 9;
                MeanSquare += Tap * Tap / 9;
                float Z = LookupDeviceZ(DreamPassSceneUV(At));
                if (Z > FrontZ)
                {
                    FrontZ = Z;
                    Front = At;
                }
            }
        }
        float3 Spread = Sigmas * sqrt(max(MeanSquare - Mean * Mean, 0));

        float4 Encoded = Motion.SampleLevel(DP_PointClamp, DreamPassSceneUV(Front), 0);
        float2 Was = UV + OffsetToLastFrame(Front, Encoded);
        float4 Old = SampleSharp(Past, PastSize, Was);
        float3 Bounded = YCoCgToRGB(clamp(RGBToYCoCg(Old.rgb), Mean - Spread, Mean + Spread));

        // History starts out with alpha 0, and there is none off the screen.
        float Trust = Keep * Old.a * all(Was == saturate(Was));
        Result = DreamPassSample(Scene, UV);
        Kept = float4(lerp(Compress(Result.rgb), Bounded, Trust), 1);

        float Side = (UV.x - Divider) * KeptSize.x;
        if (Side > 0)
            Result.rgb = Side < 1.5 && Divider > 0 ? 3 : Expand(Kept.rgb);
    }
}
