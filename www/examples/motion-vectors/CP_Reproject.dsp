// Warps last frame onto this one, and paints in red what comes out wrong.
// Left of the line only the camera's motion is known. Right of it, each object's too.
#pragma pipeline(Injection = PostProcess.AfterTonemap)

/// @slider 0 1   @desc Camera-only vectors to the left, true vectors to the right.
uniform float Split = 0.5;
/// @slider 1 30
uniform float Gain = 8.0;

buffer Picture : RGBA16F(History = true);

hlsl
{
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
}

pass Remember : copy
{
    read SceneColor;
    write Picture;
}

pass Compare : fullscreen
{
    read Current = Picture;
    read Past = Picture.Previous;
    read Motion = Velocity;
    write Result = SceneColor;
    param Divider = Split;
    param Contrast = Gain;
    hlsl
    {
        float4 Encoded = UV.x < Divider ? 0 : Motion.SampleLevel(DP_PointClamp, DreamPassSceneUV(UV), 0);
        float3 Warped = DreamPassSample(Past, UV + OffsetToLastFrame(UV, Encoded)).rgb;
        float3 Actual = DreamPassSample(Current, UV).rgb;

        float Error = saturate((distance(Warped, Actual) - 0.02) * Contrast) * (1 - View.CameraCut);
        Result.rgb = lerp(Luminance(Actual) * 0.6, float3(1, 0.1, 0.15), Error);
        if (abs(UV.x - Divider) * CurrentSize.x < 1)
            Result.rgb = 1;
    }
}
