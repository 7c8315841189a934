// Shows the XRay layer and the Enemies list as holograms wherever something hides them.
// There is no HLSL here: two materials do the work.
#pragma pipeline(Injection = BeforePostProcess)

uniform float4 Color = float4(0.05, 0.75, 1.0, 1.0);
/// @slider 0.5 6   @desc Higher values keep the glow to the silhouette.
uniform float RimPower = 2.0;
/// @slider 0 1
uniform float Scanlines = 0.6;

/// @desc r: rim light. g: distance in centimetres.
buffer Ghost : RG32F;
/// @desc Sorts the ghosts among themselves, and ignores the walls.
buffer GhostDepth : Depth32;

pass DrawGhosts : mesh
{
    Filter = Layer(XRay) | List(Enemies);
    Material = "M_Ghost";
    Depth = Own(GhostDepth);
    write Output0 = Ghost;
    param Power = RimPower;
}

pass Reveal : fullscreen
{
    Material = "PP_Reveal";
    read Ghost;
    write SceneColor;
    param Tint = Color;
    param Stripes = Scanlines;
}
