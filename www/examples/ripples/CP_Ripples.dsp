// Rain on a pool. The wave equation advances a buffer from its own last frame. The buffer is exported,
// and M_Pool.dss, which scene.toml puts on the water, reads it.
#pragma pipeline(Injection = BeginView)

/// @slider 0 1   @desc The chance of a drop in each frame.
uniform float Rain = 0.5;
/// @slider 0.95 1   @desc What is left of a wave after one frame.
uniform float Persistence = 0.992;
/// @desc Flattens the water for as long as it is on.
uniform bool Calm = false;

/// @desc r: height. g: its speed. ba: its slope.
buffer Waves : RGBA16F(Size = int2(256, 256), History = true, Export = true);

hlsl
{
    #include "/Engine/Private/Random.ush"
}

pass Advance : compute
{
    read Last = Waves.Previous;
    write Next = Waves;
    param Chance = Rain;
    param Damping = Persistence;
    hlsl
    {
        // A load outside the buffer gives 0, which makes a bank that reflects.
        int2 Texel = Id.xy;
        float2 State = Last[Texel].rg;
        float4 Around = float4(Last[Texel + int2(1, 0)].r, Last[Texel - int2(1, 0)].r,
                               Last[Texel + int2(0, 1)].r, Last[Texel - int2(0, 1)].r);
        State.y = (State.y + dot(Around, 0.25) - State.x) * Damping;
        State.x += State.y;

        // Start with a swell, so that there is something to see before the rain.
        if (DP_Time.w == 0)
            State.x = 0.4 * sin(0.4 * length(Texel - NextSize.xy / 2));

        // A drop is a dent with a rim, so it adds no water.
        float3 Dice = Rand3DPCG16(int3(DP_Time.w, 7, 13)) / 65535.0;
        float Ring = length2(Texel - Dice.xy * NextSize.xy) / 12;
        if (Dice.z < Chance)
            State.x -= 3 * (1 - Ring) * exp(-Ring);

        Next[Texel] = float4(State, Around.x - Around.y, Around.z - Around.w);
    }
}

pass Flatten : clear
{
    Enabled = Calm;
    Value = 0;
    write Waves;
}
