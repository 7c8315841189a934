// Outlines the objects on a list, also behind walls.
#pragma pipeline(Injection = BeforePostProcess)

uniform float3 Color = float3(1.0, 0.1, 0.1);
/// @slider 1 6   @desc In pixels.
uniform float Width = 2.0;

buffer Mask : R8;

pass DrawMask : mesh
{
    Filter = List(Enemies);
    Material = "M___NAME__Mask";
    Depth = None;
    write Output0 = Mask;
}

pass Outline : fullscreen
{
    Material = "PP___NAME__Outline";
    read Mask;
    write SceneColor;
    param Color = Color;
    param Width = Width;
}
