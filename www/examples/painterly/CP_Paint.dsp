// An oil painting, from two post-process materials with Custom nodes. One finds which way the picture's
// edges run. The other, an anisotropic Kuwahara filter, lays flat strokes along them.
// PP_Paint.dss has the brush's other uniforms: a param overrides only the one that it names.
#pragma pipeline(Injection = PostProcess.AfterTonemap)

/// @slider 0.3 4   @desc In percent of the view's height.
uniform float BrushSize = 2.4;
/// @slider 0 1   @desc How much the marks of the bristles show.
uniform float Impasto = 0.5;

/// @desc The structure tensor: the means of x * x, y * y and x * y over the gradients nearby.
buffer Flow : RGBA16F(Scale = 0.25);

pass FindFlow : fullscreen
{
    Material = "PP_Flow";
    write Flow;
    param Size = BrushSize;
}

pass Paint : fullscreen
{
    Material = "PP_Paint";
    read Flow;
    write SceneColor;
    param Size = BrushSize;
    param Relief = Impasto;
}
