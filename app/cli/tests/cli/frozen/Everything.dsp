#pragma pipeline(Order = -3, Injection = AfterOpaque, Views = Game | Thumbnail, Requires = CustomStencil, Enabled = On)

uniform bool On = true;

/// @group Look
/// @desc How much
/// @slider 0 2
/// @sort 1
uniform float Gain = 0.5;

uniform int Count = 3;

/// @default /Game/T_Noise
uniform Texture2D Noise;

buffer Mask : R8(Clear = 1, Export = true);

buffer Sorted : Depth32;

buffer Field : RG16F(Size = int2(8, 4), Clear = None, History = true, Export = true);

buffer Small : RGBA16F(Scale = 0.5, Resolution = Output, Export = true);

hlsl
{
    float4 Shared() : SV_Target0 { return 1; }
}

pass Wipe : clear
{
    Value = 0.25;
    write Mask;
}

pass Draw : mesh
{
    Filter = Stencil(1, 3) & Layer(Highlight | XRay) | List(Enemies);
    Depth = Own(Sorted);
    Cull = Front;
    Blend = Max;
    Usage = StaticMesh;
    Nanite = AssignStencil(7);
    write Output1 = Mask;
}

pass Step : compute
{
    Threads = uint3(4, 4, 1);
    Dispatch = Field * 2;
    read Last = Field.Previous;
    write Next = Field;
    param K = Gain * 2 + 1;
    param W = DreamPassWeight;
    param N = 4;
    hlsl
    { Next[Id.xy] = Last[Id.xy] * K * W + N; }
}

pass Shrink : copy
{
    Enabled = On;
    read SceneColor;
    write Small;
}

pass White : fullscreen
{
    Injection = EndOfView;
    Entry = Shared;
    write SceneColor;
}
