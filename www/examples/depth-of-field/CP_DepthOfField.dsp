// Depth of field with round bokeh. A tap counts if its own circle of confusion covers the pixel,
// so a blurred foreground spills over what is sharp.
#pragma pipeline(Injection = PostProcess.AfterMotionBlur)

/// @slider 100 2500   @desc The distance that is sharp, in centimetres.
uniform float Focus = 260.0;
/// @slider 0 4   @desc The blur of the far distance, in percent of the view's width.
uniform float Aperture = 1.6;
/// @slider 16 192
uniform int Samples = 64;

/// @desc rgb: colour. a: the circle of confusion in view widths, negative in front of the focus.
buffer Prepared : RGBA16F(Scale = 0.5);
/// @desc rgb: colour. a: how far the blur reaches here.
buffer Blurred : RGBA16F(Scale = 0.5);

hlsl
{
    float Confusion(float2 At, float Sharp)
    {
        return clamp(1 - Sharp / CalcSceneDepth(DreamPassSceneUV(At)), -1, 1);
    }
}

pass Prepare : fullscreen
{
    read Scene = SceneColor;
    write Result = Prepared;
    param Plane = Focus;
    param Widest = Aperture * 0.01;
    hlsl
    {
        Result = float4(min(DreamPassSample(Scene, UV).rgb, 24), Confusion(UV, Plane) * Widest * DP_Weight);
    }
}

pass Gather : compute
{
    read Source = Prepared;
    write Result = Blurred;
    param Widest = Aperture * 0.01;
    param Count = Samples;
    hlsl
    {
        float2 Centre = (Id.xy + 0.5) * ResultSize.zw;
        float4 Here = Source[Id.xy];
        float4 Sum = float4(Here.rgb, abs(Here.a));
        for (int Index = 1; Index < Count; ++Index)
        {
            // A golden-angle spiral fills the disc evenly.
            float Radius = Widest * sqrt((float)Index / Count);
            float2 Direction;
            sincos(Index * 2.39996, Direction.y, Direction.x);
            float4 Tap = DreamPassSample(Source, Centre + Direction * Radius * float2(1, ResultSize.x * ResultSize.w));

            // What lies behind may not bleed over something sharper.
            float Circle = Tap.a > Here.a ? min(abs(Tap.a), 2 * abs(Here.a)) : abs(Tap.a);
            float Covers = saturate((Circle - Radius) * ResultSize.x + 0.5);
            Sum += lerp(Sum / Index, float4(Tap.rgb, Circle), Covers);
        }
        Result[Id.xy] = Sum / max(Count, 1);
    }
}

pass Combine : fullscreen
{
    read Scene = SceneColor;
    read Blurred;
    write Result = SceneColor;
    hlsl
    {
        // Four taps between texels hide the spiral.
        float4 Soft = 0;
        for (int Corner = 0; Corner < 4; ++Corner)
            Soft += DreamPassSample(Blurred, UV + (float2(Corner % 2, Corner / 2) - 0.5) * BlurredSize.zw) / 4;

        Result = DreamPassSample(Scene, UV);
        Result.rgb = lerp(Result.rgb, Soft.rgb, smoothstep(1, 3, Soft.a * (DP_ViewRect.z - DP_ViewRect.x)));
    }
}
