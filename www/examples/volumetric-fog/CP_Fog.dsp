// Volumetric fog. The view is cut into a grid of cells, and each frame lights one new point of each cell.
// Last frame's grid, reprojected, supplies the other points. A pass cannot read the scene's lights,
// so those that should glow in the fog are uniforms.
#pragma pipeline(Injection = AfterOpaque)

/// @group Fog   @slider 0 0.2   @desc How much light a metre of fog scatters.
uniform float Density = 0.045;
/// @group Fog   @slider 0 1   @desc How much the fog gathers in drifting wisps.
uniform float Wisps = 0.85;
/// @group Fog   @slider 0 0.8   @desc How much light keeps its direction when it scatters.
uniform float Anisotropy = 0.3;
/// @group Fog   @slider 0 0.98   @desc How much of last frame is kept. Less is quicker to follow a change, and noisier.
uniform float Feedback = 0.92;
/// @group Lights
uniform float3 SkyColor = float3(0.008, 0.014, 0.03);
/// @group Lights
uniform float3 LampColor = float3(1.0, 0.62, 0.28);
/// @group Lights   @slider 0 150
uniform float LampPower = 60.0;
/// @group Lights   @desc In centimetres, as in the scene.
uniform float3 NearLampPosition = float3(-20, -330, 410);
/// @group Lights
uniform float3 MiddleLampPosition = float3(520, 330, 410);
/// @group Lights
uniform float3 FarLampPosition = float3(1050, -330, 410);
/// @group Lights
uniform float3 SignPosition = float3(230, 505, 300);
/// @group Lights
uniform float3 SignColor = float3(1.0, 0.06, 0.32);
/// @group Lights
uniform float3 GatePosition = float3(1900, 0, 260);
/// @group Lights
uniform float3 GateColor = float3(0.25, 0.55, 1.0);

// A buffer is flat, so the 48 slices of 128 by 72 cells lie in rows of eight.
/// @desc rgb: the light that a cell's fog scatters toward the eye. a: its density.
buffer Cells : RGBA16F(Size = int2(1024, 432), History = true);
/// @desc rgb: the light gathered from the eye to a cell. a: how much of the cell still shows.
buffer Gathered : RGBA16F(Size = int2(1024, 432));

hlsl
{
    #include "/Engine/Private/Random.ush"

    static const uint3 Grid = uint3(128, 72, 48);
    static const float Reach = 3200;

    // Slices thicken with distance. W runs from 0 at the eye to 1 at Reach.
    float DepthOf(float W) { return Reach * W * W; }
    float WOf(float Depth) { return sqrt(max(Depth, 0) / Reach); }

    uint2 SliceCorner(uint Slice) { return uint2(Slice % 8, Slice / 8) * Grid.xy; }

    // From a view UV and W to a point relative to the camera.
    float3 PointOf(float3 At)
    {
        float2 Slope = ViewportUVToScreenPos(At.xy) / float2(View.ViewToClip[0][0], View.ViewToClip[1][1]);
        return (View.ViewForward + View.ViewRight * Slope.x + View.ViewUp * Slope.y) * DepthOf(At.z);
    }

    // The clamp keeps the filter from reaching into the slice next door.
    float4 SampleGrid(Texture2D Slices, float3 At)
    {
        float3 Cell = clamp(At * Grid, 0.5, Grid - 0.5);
        uint Slice = Cell.z - 0.5;
        float2 Texel = 1.0 / (Grid.xy * uint2(8, 6));
        float4 Near = Slices.SampleLevel(DP_LinearClamp, (SliceCorner(Slice) + Cell.xy) * Texel, 0);
        float4 Far = Slices.SampleLevel(DP_LinearClamp, (SliceCorner(Slice + 1) + Cell.xy) * Texel, 0);
        return lerp(Near, Far, Cell.z - 0.5 - Slice);
    }

    // Sines that bend one another make a cheap noise of -1 to 1.
    float Swirl(float3 P)
    {
        P += 0.9 * sin(P.yzx * 1.3);
        P += 0.45 * sin(P.zxy * 2.9);
        return dot(sin(P), cos(P.yzx)) / 1.5;
    }

    // What fog scatters from a bulb toward the eye, by Henyey and Greenstein's phase function.
    float Bulb(float3 FromBulb, float3 ToEye, float G)
    {
        float Phase = (1 - G * G) * pow(1 + G * G - 2 * G * dot(normalize(FromBulb), ToEye), -1.5) / 4;
        // A bulb has a size, or a point that fell on it would flash.
        return Phase / (length2(FromBulb / 100) + 0.15);
    }

    float Lamp(float3 FromBulb, float3 ToEye, float G)
    {
        return Bulb(FromBulb, ToEye, G) * smoothstep(0.68, 0.86, -normalize(FromBulb).z);
    }
}

pass Light : compute
{
    read Past = Cells.Previous;
    write Result = Cells;
    param PerMetre = Density;
    param Uneven = Wisps;
    param Forward = Anisotropy;
    param Keep = Feedback;
    param Sky = SkyColor;
    param LampTint = LampColor;
    param LampGain = LampPower;
    param NearLamp = NearLampPosition;
    param MiddleLamp = MiddleLampPosition;
    param FarLamp = FarLampPosition;
    param Sign = SignPosition;
    param SignTint = SignColor;
    param Gate = GatePosition;
    param GateTint = GateColor;
    hlsl
    {
        float3 Cell = float3(Id.xy % Grid.xy, dot(Id.xy / Grid.xy, uint2(1, 8)));
        float3 Eye = -View.PreViewTranslationHigh - View.PreViewTranslationLow;

        // Steps of irrational length cover the cell evenly. Neighbours start apart, so the fog does not pulse.
        float3 Jitter = frac(InterleavedGradientNoise(Cell.xy, 0) + View.StateFrameIndex % 64 * float3(0.755, 0.57, 0.618));
        float3 Point = PointOf((Cell + float3(0.25 + 0.5 * Jitter.xy, Jitter.z)) / Grid);
        float3 World = Eye + Point, ToEye = -normalize(Point + View.ViewForward);

        float Wisp = Swirl(World / float3(130, 130, 70) + DP_Time.x * float3(0.1, 0.35, -0.05));
        float Thickness = PerMetre * (0.5 + exp(-max(World.z, 0) / 150)) * Square(1 + Uneven * Wisp);

        float Lamps = Lamp(World - NearLamp, ToEye, Forward) + Lamp(World - MiddleLamp, ToEye, Forward);
        Lamps += Lamp(World - FarLamp, ToEye, Forward);
        float3 Lit = Sky + LampTint * LampGain * Lamps;
        Lit += SignTint * 5 * Bulb(World - Sign, ToEye, Forward) + GateTint * 30 * Bulb(World - Gate, ToEye, Forward);

        // History is read at the cell's centre, since a jittered point would blur it more each frame.
        float3 Centre = Eye + PointOf((Cell + 0.5) / Grid);
        float3 Before = Centre + View.PrevPreViewTranslationHigh + View.PrevPreViewTranslationLow;
        float4 Clip = mul(float4(Before, 1), View.PrevTranslatedWorldToClip);
        float3 Was = float3(ScreenPosToViewportUV(Clip.xy / max(Clip.w, 0.01) - View.TemporalAAJitter.zw), WOf(Clip.w));
        float4 Old = SampleGrid(Past, Was);

        // History starts out with no density, and there is none outside last frame's grid.
        bool Known = Old.a > 0 && all(Was == saturate(Was)) && View.CameraCut == 0;
        Result[Id.xy] = lerp(float4(Lit, 1) * Thickness, Old, Keep * Known);
    }
}

pass Gather : compute
{
    Dispatch = int2(128, 72);
    read Cells;
    write Result = Gathered;
    hlsl
    {
        // Each thread walks one column of cells away from the eye.
        float Metres = length(PointOf(float3((Id.xy + 0.5) / Grid.xy, 1))) / Reach / 100;
        float4 Sum = float4(0, 0, 0, 1);
        for (uint Slice = 0; Slice < Grid.z; ++Slice)
        {
            uint2 Texel = SliceCorner(Slice) + Id.xy;
            float4 Fog = Cells[Texel];
            float Through = exp(-Fog.a * Metres * (DepthOf((Slice + 1.0) / Grid.z) - DepthOf((float)Slice / Grid.z)));
            Sum.rgb += Sum.a * (1 - Through) * Fog.rgb / max(Fog.a, 1e-5);
            Sum.a *= Through;
            Result[Texel] = Sum;
        }
    }
}

pass Apply : fullscreen
{
    read Scene = SceneColor;
    read Gathered;
    write Result = SceneColor;
    hlsl
    {
        // A cell holds the sum up to its far side, which is half a slice past its centre.
        float4 Fog = SampleGrid(Gathered, float3(UV, WOf(CalcSceneDepth(DreamPassSceneUV(UV))) - 0.5 / Grid.z));
        Result = DreamPassSample(Scene, UV);
        Result.rgb = lerp(Result.rgb, Result.rgb * Fog.a + Fog.rgb * View.PreExposure, DP_Weight);
    }
}
