// A soft glow: the scene is shrunk, tinted and mixed back over itself.
#pragma pipeline(Injection = PostProcess.AfterDOF)

uniform float3 Tint = float3(1.0, 0.6, 0.35);
/// @slider 0 1
uniform float Strength = 0.6;

buffer Small : RGBA16F(Scale = 0.5);

pass Shrink : copy
{
    read SceneColor;
    write Small;
}

pass Mix : fullscreen
{
    Material = "PP___NAME__";
    read Small;
    write SceneColor;
    param Tint = Tint;
    param Strength = Strength;
}
