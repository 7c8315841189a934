// Per-object motion blur. A moving thing smears past its own edge, so each pixel
// searches along the fastest motion in the tiles around it.
#pragma pipeline(Injection = PostProcess.AfterMotionBlur)

/// @slider 0 0.25   @desc How long the shutter stays open, in seconds.
uniform float Shutter = 0.08;
/// @slider 4 48
uniform int Samples = 24;

/// @desc xy: half the smear, in pixels. z: distance in metres.
buffer Smear : RGBA16F;
/// @desc The longest smear of each 16 by 16 tile.
buffer Tiles : RG16F(Scale = 0.0625);
/// @desc The longest smear that can reach each tile.
buffer Reach : RG16F(Scale = 0.0625);

hlsl
{
    #include "/Engine/Private/Random.ush"

    static const float LongestSmear = 48;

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

    float2 Longer(float2 A, float2 B) { return dot(A, A) > dot(B, B) ? A : B; }
}

pass MeasureSmear : compute
{
    read Motion = Velocity;
    write Result = Smear;
    param Seconds = Shutter;
    hlsl
    {
        float2 At = (Id.xy + 0.5) * ResultSize.zw;
        float4 Encoded = Motion.SampleLevel(DP_PointClamp, DreamPassSceneUV(At), 0);
        float2 Half = OffsetToLastFrame(At, Encoded) * ResultSize.xy * 0.5 * Seconds / max(DP_Time.y, 0.001);
        Half *= min(1, LongestSmear / max(length(Half), 0.001));
        Result[Id.xy] = float4(Half, min(CalcSceneDepth(DreamPassSceneUV(At)) / 100, 1000), 0);
    }
}

pass FindTileMax : compute
{
    read Smear;
    write Result = Tiles;
    hlsl
    {
        float2 Longest = 0;
        for (uint Index = 0; Index < 64; ++Index)
            Longest = Longer(Longest, Smear[Id.xy * 16 + uint2(Index % 8, Index / 8) * 2].xy);
        Result[Id.xy] = float4(Longest, 0, 0);
    }
}

pass SpreadTiles : compute
{
    read Tiles;
    write Result = Reach;
    hlsl
    {
        float2 Longest = 0;
        for (int Index = 0; Index < 49; ++Index)
        {
            // A smear that passes this tile by must not set its direction.
            int2 Offset = int2(Index % 7, Index / 7) - 3;
            float2 Half = Tiles[(int2)Id.xy + Offset].xy;
            float2 Nearest = Half * clamp(dot(Offset * 16, Half) / max(dot(Half, Half), 0.001), -1, 1);
            if (all(abs(Offset * 16 - Nearest) < 16))
                Longest = Longer(Longest, Half);
        }
        Result[Id.xy] = float4(Longest, 0, 0);
    }
}

pass Gather : fullscreen
{
    read Scene = SceneColor;
    read Smear;
    read Reach;
    write Result = SceneColor;
    param Count = Samples;
    hlsl
    {
        Result = DreamPassSample(Scene, UV);

        // A dither in the choice of tile hides the borders between tiles.
        float Dither = InterleavedGradientNoise(Pixel, 0);
        float2 Shift = 8 * (float2(InterleavedGradientNoise(Pixel.yx, 1), InterleavedGradientNoise(Pixel, 3)) - 0.5);
        float2 Along = Reach[(uint2)clamp(Pixel + Shift, 0, SmearSize.xy - 1) / 16].xy;
        if (length(Along) > 0.5)
        {
            float3 Here = DreamPassLoad(Smear, Pixel).xyz;
            float4 Sum = 0;
            for (int Index = 0; Index < Count; ++Index)
            {
                // Every other tap follows this pixel's own smear, which may cross that of a faster neighbour.
                float2 Step = (Index % 2 == 1 && length(Here.xy) > 1 ? Here.xy : Along) * (2 * (Index + Dither) / Count - 1);
                float2 At = clamp(Pixel + Step, 0.5, SmearSize.xy - 0.5) * SmearSize.zw;
                float3 There = Smear.SampleLevel(DP_PointClamp, At, 0).xyz;

                // A nearer tap counts if it smears over this pixel; a farther one, if this pixel's smear uncovers it.
                float Covering = length(There.z < Here.z ? There.xy : Here.xy);
                Sum += float4(DreamPassSample(Scene, At).rgb, 1) * saturate(Covering - length(Step) + 1) / Count;
            }
            Result.rgb = Sum.rgb + Result.rgb * (1 - Sum.a);
        }
    }
}
