// A glowing outline around the Highlight layer, also behind walls.
// Edit anything: the picture follows as you type.
#pragma pipeline(Injection = BeforePostProcess)

uniform float4 Color = float4(1.0, 0.2, 0.01, 1.0);
/// @slider 1 12   @desc In pixels.
uniform float Width = 4.0;
/// @slider 1 12   @desc Bright lines bloom.
uniform float Glow = 2.0;

buffer Mask : R8;
/// @desc Pixels to the mask along the row, over 16.
buffer RowDistance : R8;

pass DrawMask : mesh
{
    Filter = Layer(Highlight);
    Material = "M_Mask";
    Depth = None;
    write Output0 = Mask;
}

pass MeasureRows : compute
{
    read Mask;
    write Result = RowDistance;
    param Reach = Width + 1;
    hlsl
    {
        float Nearest = 16;
        for (int X = -Reach; X <= Reach; ++X)
        {
            if (Mask[(int2)Id.xy + int2(X, 0)].r > 0.5)
                Nearest = min(Nearest, abs(X));
        }
        Result[Id.xy] = Nearest / 16;
    }
}

pass Paint : fullscreen
{
    // After temporal AA, which would take the line for a part of the wall behind it.
    Injection = PostProcess.AfterMotionBlur;
    read Scene = SceneColor;
    read Rows = RowDistance;
    write Result = SceneColor;
    param Tint = Color;
    param Brightness = Glow;
    param Reach = Width + 1;
    hlsl
    {
        // The rows above and below complete the distance.
        float Nearest = 16;
        for (int Y = -Reach; Y <= Reach; ++Y)
        {
            float X = DreamPassSample(Rows, UV + float2(0, Y * RowsSize.w)).r;
            Nearest = min(Nearest, length(float2(X * 16, Y)));
        }
        float Line = Nearest < 0.5 ? 0 : saturate(Reach - Nearest);

        Result = DreamPassSample(Scene, UV);
        Result.rgb = lerp(Result.rgb, Tint.rgb * Brightness, Line * Tint.a * DP_Weight);
    }
}
