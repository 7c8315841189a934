// Decompiled from /Game/Test.Test
#pragma pipeline(Order = -5, Injection = AfterOpaque, Views = Game | Thumbnail, Requires = CustomStencil, Enabled = On)

uniform bool On = true;

/// @group Look
/// @desc How "strong"
/// @slider -1 2.5
/// @sort 3
uniform float Gain = 0.1;

/// First line.
///
/// Third line.
uniform float3 Tint = float3(1, 0.5, 0);

uniform int Steps;

uniform int Seed = 7;

/// @default /Game/T_Noise
uniform Texture2D Noise;

/// @desc What is selected
buffer Marks : R8(Scale = 0.5, Clear = float4(1, 2, 0, 0));

buffer Z : Depth32(Scale = 0.5, Clear = None);

buffer Field : RG16F(Size = int2(64, 32), History = true, Export = true);

buffer Late : RGBA16F;

hlsl
{
    #include "../../Lib/Pixel.usf"
    [numthreads(4, 2, 1)] void Advance(uint3 Id : SV_DispatchThreadID) { Next[Id.xy] = Last[Id.xy]; }
}

pass Step : compute
{
    Injection = BeginView;
    Entry = Advance;
    Dispatch = Field * 0.5;
    read Last = Field.Previous;
    write Next = Field;
}

pass Wipe : clear
{
    Value = 0.25;
    write Z;
}

/// @desc Draws the marks.
pass Mark : mesh
{
    Filter = Layer(Highlight | "X Ray") & List(Enemies) | Stencil(3, 7) & List(Enemies);
    Material = "Mask";
    Depth = Own(Z);
    Cull = None;
    Blend = Max;
    Usage = StaticMesh | SkeletalMesh;
    Nanite = AssignStencil(9);
    write Output0 = Marks;
    param Gain = Gain * -2 + 1;
}

pass Fill : compute
{
    Shader = "../../Lib/Outer.usf";
    Entry = Fill;
    Dispatch = uint3(8, 9, 1);
    write SceneColor;
}

pass Mix : fullscreen
{
    Injection = PostProcess.AfterTonemap;
    Enabled = On;
    read Marks;
    write Color = Late;
    param W = DreamPassWeight * -0.25;
    param Count = 3;
    param One = 1.0;
    param Pair = float2(1, 2);
    hlsl
    { Color = DreamPassSample(Marks, UV) * W; }
}

pass Count : compute
{
    Threads = uint3(2, 2, 1);
    write SceneColor;
    hlsl
    {
        groupshared uint Total;
        void Main() { Total = 0; }
    }
}

pass Grade : fullscreen
{
    Material = "Post";
    write SceneColor;
}

pass Show : copy
{
    Injection = EndOfView;
    read Late;
    write SceneColor;
}
