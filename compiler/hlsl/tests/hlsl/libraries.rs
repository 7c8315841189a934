//! Code in the manner of the libraries that people paste: typedefs for portability, macros, and resources as arguments.

use passlab_hlsl::Options;
use wgpu::TextureFormat;

use crate::compiling::module;
use crate::gpu::{Resource, Texture, assert_near, floats, run};

#[test]
fn a_depth_pyramid_in_low_precision() {
    let source = "
        #pragma warning(disable : 3078)
        #define Vector2 float2
        typedef min16float Low;
        typedef min16float4 Low4;
        struct Constants { Vector2 PixelSize; float Scale; int Unused; };
        cbuffer Block : register(b0) { Constants g_Constants; }
        Texture2D<float> g_Depth : register(t0);
        RWTexture2D<Low> g_Half : register(u0);
        RWTexture2D<unorm float> g_Quarter : register(u1);
        SamplerState g_Point { Filter = MIN_MAG_MIP_POINT; AddressU = Clamp; };
        groupshared Low g_Scratch[2][2];

        inline Low RoughRoot(float x) { return (Low)asfloat(0x1fbd1df5 + (asint(x) >> 1)); }
        void Split(const Low4 v, out Low parts[4]) { [unroll] for (Low i = 0; i < 4; i++) parts[i] = v[i]; }

        void Reduce(const uint2 id, uint2 local, const Constants c, Texture2D<float> depth, SamplerState point_clamp,
                    RWTexture2D<Low> halved, RWTexture2D<unorm float> quartered)
        {
            Low parts[4];
            Split((Low4)depth.GatherRed(point_clamp, float2(id * 2 * c.PixelSize), int2(1, 1)), parts);
            halved[id] = g_Scratch[local.x][local.y] = max(max(parts[0], parts[1]), max(parts[2], parts[3]));
            GroupMemoryBarrierWithGroupSync();
            [branch] if (all((local.xy % 2.xx) == 0.xx))
                quartered[id / 2] = round(RoughRoot(g_Scratch[1][1])) * c.Scale;
        }

        [numthreads(2, 2, 1)]
        void main(const uint2 id : SV_DispatchThreadID, uint2 local : SV_GroupThreadID)
        {
            Reduce(id, local, g_Constants, g_Depth, g_Point, g_Half, g_Quarter);
        }";
    let depths: Vec<u16> = (1..=16u8).map(|depth| half::f16::from(depth).to_bits()).collect();
    let resources = [
        ("Block", floats(&[0.25, 0.25, 0.125, 0.])),
        ("g_Depth", Resource::Texture(Texture::new(TextureFormat::R16Float, [4, 4], &depths))),
        ("g_Point", Resource::Sampler(Default::default())),
        ("g_Half", Texture::output(TextureFormat::R32Float, [2, 2])),
        ("g_Quarter", Texture::output(TextureFormat::R32Float, [1, 1])),
    ];
    let results = run(&module(source, &Options::default()), &resources, [1, 1]);
    assert_near(results.floats("g_Half"), &[6., 8., 14., 16.]);
    assert_near(results.floats("g_Quarter"), &[0.5]);
}

#[test]
fn a_portability_header_with_callbacks() {
    let source = "
        #define F1 float
        #define F3 float3
        #define U1 uint
        #define U2 uint2
        #define OutU2 out U2
        #define F1_U1(x) asfloat(U1(x))
        #define F1_(a) F1_x(F1(a))
        F1 F1_x(F1 a) { return F1(a); }
        U1 Field(U1 bits, U1 at, U1 count) { U1 mask = (1u << count) - 1; return (bits >> at) & mask; }
        F3 IsPositive(F3 m) { return saturate(m * F1_U1(0x7f800000u)); }
        void Pack(OutU2 constants, F1 sharpness) { constants[0] = asuint(sharpness); constants[1] = f32tof16(sharpness) << 16; }
        F3 LoadColor(int2 p);
        F3 LoadOther(int2 p);
        F3 NeverUsed(int2 p) { return LoadOther(p); }
        void Filter(out F1 r, out F1 g, out F1 b, U2 at, U2 constants)
        {
            F3 c = LoadColor(at) * F1_U1(constants.x) + IsPositive(LoadColor(at) - F1_(1.5));
            r = c.r; g = c.g; b = c.b + f16tof32(Field(constants.y, 16u, 16u));
        }
        F3 LoadColor(int2 p) { return F3(1, 2, 3) + p.x; }
        RWTexture2D<float4> Out;
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)
        {
            U2 constants;
            Pack(constants, 0.5);
            F3 c;
            Filter(c.r, c.g, c.b, id.xy, constants);
            Out[int2(id.xy)] = float4(c, 1);
        }";
    let results = run(
        &module(source, &Options::default()),
        &[("Out", Texture::output(TextureFormat::Rgba32Float, [1, 1]))],
        [1, 1],
    );
    assert_near(results.floats("Out"), &[0.5, 2., 3., 1.]);
}
