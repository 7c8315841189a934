// Every kind of declaration, key and pass.
#pragma pipeline(Order = -5, Injection = AfterOpaque, Views = Thumbnail | Game | Game, Requires = CustomStencil, Enabled = On)

static const float Half = 1.0 / 2;
uniform bool On = true;
/// @group Look   @slider -1 2.5   @sort 3   @desc How "strong"
uniform float Gain = 0.1; // tuned by eye
/// First line.
///
/// Third line.
uniform float3 Tint = float3(1.0, Half, 0.0);
uniform int Steps, Seed = 7;
/// @default /Game/T_Noise
uniform Texture2D Noise;

/// @desc What is selected
buffer Marks : R8(Scale = Half, Clear = float2(1, 2));
buffer Z : Depth32(Scale = Half, Clear = None);
buffer Field : RG16F(Size = int2(64, 32), History = true, Export = true);
buffer Late : RGBA16F;

hlsl
{
    #include "Lib/Pixel.usf"
    [numthreads(4, 2, 1)] void Advance(uint3 Id : SV_DispatchThreadID) { Next[Id.xy] = Last[Id.xy]; }
}

pass Step : compute
{
    Injection = BeginView;
    Entry = Advance;
    Dispatch = Field / 2;
    read Last = Field.Previous;
    write Next = Field;
}

pass Wipe : clear
{
    Value = 0.25;
    write Z;
}

/// Draws the marks.
pass Mark : mesh
{
    Filter = (Layer(Highlight | "X Ray") | Stencil(3, 7)) & List(Enemies);
    Material = "Mask";
    Depth = Own(Z);
    Cull = None;
    Blend = Max;
    Usage = SkeletalMesh | StaticMesh;
    Nanite = AssignStencil(9);
    write Output0 = Marks;
    param Gain = 1 - Gain * 2;
}

pass Fill : compute
{
    Shader = "Lib/Outer.usf";
    Entry = Fill;
    Dispatch = uint2(8, 9);
    write SceneColor;
}

pass Mix : fullscreen
{
    Injection = PostProcess.AfterTonemap;
    Enabled = On;
    read Marks;
    write Color = Late;
    param W = -DreamPassWeight / 4;
    param Count = 3u;
    param One = 1.0;
    param Pair = int2(1, 2);
    hlsl
    { Color = DreamPassSample(Marks, UV) * W; } // one line
}

pass Count : compute
{
    Threads = int2(2, 2);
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
