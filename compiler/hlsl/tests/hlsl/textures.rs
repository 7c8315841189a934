//! Sampling, loading and storing.

use passlab_hlsl::{Bound, Options};
use passlab_model::frame::Format;
use passlab_model::shader::Layout;
use wgpu::{AddressMode, FilterMode, TextureFormat, TextureViewDimension};

use crate::compiling::{hosted, module};
use crate::gpu::{Resource, TARGET, Texture, assert_near, is_near, run, zeros};

/// 4x2 texels that hold `x + 10 y + 1`, and a second level that holds 100 and 200.
const GRID: [f32; 10] = [1., 2., 3., 4., 11., 12., 13., 14., 100., 200.];

fn halves(values: &[f32]) -> Vec<u16> {
    values.iter().map(|&value| half::f16::from_f32(value).to_bits()).collect()
}

fn grid() -> Resource {
    Resource::Texture(Texture { levels: 2, ..Texture::new(TextureFormat::R16Float, [4, 2], &halves(&GRID)) })
}

fn sampler(linear: bool, wrap: bool) -> Resource {
    let filter = if linear { FilterMode::Linear } else { FilterMode::Nearest };
    let address = if wrap { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    let descriptor = wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() };
    Resource::Sampler(wgpu::SamplerDescriptor { address_mode_u: address, address_mode_v: address, ..descriptor })
}

/// The `count` numbers that `values` has in a compute shader.
#[track_caller]
fn evaluate(code: &str, values: &str, count: usize, options: &Options, resources: &[(&str, Resource)]) -> Vec<f32> {
    let source = format!(
        "{code}
        RWStructuredBuffer<float> Out;
        [numthreads(1, 1, 1)] void main(int Zero : SV_GroupIndex)
        {{
            float all[{count}] = {{ {values} }};
            for (int i = 0; i < {count}; i++) Out[i] = all[i];
        }}"
    );
    let resources = [resources, &[("Out", zeros(count))]].concat();
    run(&module(&source, options), &resources, [1, 1]).floats("Out").to_vec()
}

#[track_caller]
fn assert_grid(code: &str, values: &str, wanted: &[f32]) {
    let code = format!("Texture2D<float> T; SamplerState S; {code}");
    let resources = [("T", grid()), ("S", sampler(true, false))];
    assert_near(&evaluate(&code, values, wanted.len(), &Options::default(), &resources), wanted);
}

#[test]
fn loads_outside_give_zero() {
    let inside = "T[uint2(2, 1)], T.Load(int3(1, 0, 1)), T.mips[1][int2(0, 0)], T.Load(int3(0, 0, Zero), int2(3, 1))";
    assert_grid("", inside, &[13., 200., 100., 14.]);
    assert_grid("", "T[int2(Zero - 1, 0)], T[uint2(4, 0)], T.Load(int3(2, 0, 1)), T.Load(int3(0, 0, 2))", &[0.; 4]);
}

#[test]
fn samples_take_levels_gradients_and_any_offset() {
    let values = "T.SampleLevel(S, 0.5, 0), T.SampleLevel(S, float2(0.25, 0.5), 1), T.SampleGrad(S, 0.75, float2(1, 0), 0),
        T.SampleLevel(S, float2(0.125, 0.25), 0, int2(2, 1)), T.SampleLevel(S, float2(0.125, 0.25), 0, int2(Zero + 1, 0)),
        T.SampleLevel(S, float2(-4.875, 0.25), 0, int2(22, 0)), T.SampleLevel(S, 0.25, 1, int2(Zero + 1, 0))";
    assert_grid("", values, &[7.5, 100., 200., 13., 2., 3., 200.]);
}

#[test]
fn gathers_go_anticlockwise_from_the_lower_left() {
    let values = "T.Gather(S, 0.5), T.GatherRed(S, 0.5, int2(1, 0)), T.GatherAlpha(S, 0.5).x,
        T.GatherRed(S, 0.5, int2(-1, 0), int2(1, 0), int2(0, 0), int2(1, 1))";
    assert_grid("", values, &[12., 13., 3., 2., 13., 14., 4., 3., 1., 11., 14., 3., 13.]);
}

#[test]
fn dimensions_come_as_integers_or_floats() {
    let code = "float2 Size() { float2 s; T.GetDimensions(s.x, s.y); return s; }
        uint3 Level(uint n) { uint3 s; T.GetDimensions(n, s.x, s.y, s.z); return s; }";
    assert_grid(code, "Size(), Level(1)", &[4., 2., 2., 1., 2.]);
}

#[test]
fn textures_travel_in_parameters_structs_and_statics() {
    let code = "
        struct Pair { SamplerState Sampler; Texture2D<float> Texture; float Gain; };
        struct Bundle { Texture2D<float> Layers[2]; };
        Bundle Scene;
        static const Texture2D<float> Alias = Scene.Layers[1];
        Texture2D<float> Same(Texture2D<float> t) { return t; }
        float Read(Pair p, float2 uv) { return p.Texture.SampleLevel(p.Sampler, uv, 0) * p.Gain; }
        template<typename T> T Corner(Texture2D<T> t) { return t[uint2(0, 0)]; }
        float Listed() { Pair p = { S, T, 2 }; return Read(p, 0.5); }
        float Assigned() { Pair p; p.Texture = Same(Alias); p.Sampler = S; p.Gain = 3; return Read(p, 0.5); }";
    let code = format!("Texture2D<float> T; SamplerState S; {code}");
    let flat = Resource::Texture(Texture::new(TextureFormat::R16Float, [1, 1], &halves(&[7.])));
    let resources = [("T", grid()), ("S", sampler(true, false)), ("Scene.Layers[1]", flat)];
    let got = evaluate(&code, "Listed(), Assigned(), Corner(T), Corner(Alias)", 4, &Options::default(), &resources);
    assert_near(&got, &[15., 21., 1., 7.]);
}

#[test]
fn every_dimension_samples_and_loads() {
    let code = "Texture1D<float> Line; Texture2DArray<float> Layers; Texture3D<float> Volume; TextureCube<float> Cube;
        Texture1DArray<float> Lines; Texture2D<uint2> Ids; SamplerState S;
        float3 Size() { float3 s; Layers.GetDimensions(s.x, s.y, s.z); return s; }";
    let texture = |size, view, count: usize| {
        Resource::Texture(Texture {
            size,
            view,
            ..Texture::new(TextureFormat::R16Float, [1, 1], &halves(&GRID[..count]))
        })
    };
    let resources = [
        ("Line", texture([4, 1, 1], TextureViewDimension::D2, 4)),
        ("Lines", texture([4, 1, 2], TextureViewDimension::D2Array, 8)),
        ("Layers", texture([2, 1, 3], TextureViewDimension::D2Array, 6)),
        ("Volume", texture([2, 2, 2], TextureViewDimension::D3, 8)),
        ("Cube", texture([1, 1, 6], TextureViewDimension::Cube, 6)),
        ("Ids", Resource::Texture(Texture::new(TextureFormat::Rg32Uint, [1, 1], &[5u32, 6]))),
        ("S", sampler(true, false)),
    ];
    let values = "Line.SampleLevel(S, 0.5, 0, 1), Line[2], Lines.Load(int3(1, 1, 0), 1), Layers.SampleLevel(S, float3(0.5, 0.5, 1.6), 0),
        Layers[uint3(1, 0, 1)], Layers[uint3(0, 0, 3)], Size(), Volume.SampleLevel(S, 0.5, 0), Volume.Load(int4(1, 0, 1, 0)),
        Cube.SampleLevel(S, float3(0, 0, 1), 0), Ids[uint2(0, 0)]";
    let wanted = [3.5, 3., 13., 11.5, 4., 0., 2., 1., 3., 7.5, 12., 11., 5., 6.];
    assert_near(&evaluate(code, values, wanted.len(), &Options::default(), &resources), &wanted);
}

#[test]
fn comparison_makes_a_depth_texture() {
    let code = "Texture2D Shadow; SamplerComparisonState C;";
    let depth = Resource::Texture(Texture::new(TextureFormat::Depth16Unorm, [2, 1], &[0u16, u16::MAX]));
    let compare =
        Resource::Sampler(wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Less), ..Default::default() });
    let values =
        "Shadow[uint2(1, 0)].xw, Shadow.SampleCmpLevelZero(C, 0.25, 0.5), Shadow.SampleCmpLevelZero(C, 0.75, 0.5),
        Shadow.GatherCmp(C, 0.5, 0.5)";
    let got = evaluate(code, values, 8, &Options::default(), &[("Shadow", depth), ("C", compare)]);
    assert_near(&got, &[1., 1., 0., 1., 0., 1., 1., 0.]);
}

#[test]
fn the_shader_filters_as_the_device_would() {
    let exact = Resource::Texture(Texture::new(TextureFormat::R32Float, [4, 2], &GRID[..8]));
    let code = "Texture2D<float> T; SamplerState S;
        float4 Four(float2 uv) { return float4(T.SampleLevel(S, uv, 0), T.SampleLevel(S, uv, 0, int2(1, -1)), T.Gather(S, uv).xz); }";
    let values = "Four(float2(0.3, 0.4)), Four(float2(-0.2, 0.9)), Four(float2(0.95, 1.6)), Four(float2(0.375, 0.25))";
    for (linear, wrap) in [(true, false), (true, true), (false, false), (false, true)] {
        let filtered = |filterable, texture: Resource| {
            let options = hosted(&[("T", Bound::Texture { filterable }), ("S", Bound::Sampler { linear, wrap })]);
            evaluate(code, values, 16, &options, &[("T", texture), ("S", sampler(linear, wrap))])
        };
        let (by_loads, by_device) = (filtered(false, exact.clone()), filtered(true, grid()));
        assert!(is_near(&by_loads, &by_device, 0.01), "linear {linear}, wrap {wrap}:\n{by_loads:?}\n{by_device:?}");
    }
}

#[test]
fn sampling_runs_under_a_branch_that_differs_between_pixels() {
    let source = "Texture2D<float> T; SamplerState S;
        float4 main(float4 P : SV_Position) : SV_Target
        {
            float2 uv = P.xy / float2(4, 2);
            float level = T.CalculateLevelOfDetailUnclamped(S, uv * 4) + T.CalculateLevelOfDetail(S, uv * 4) * 10;
            float biased = T.SampleBias(S, uv, 1);
            if (P.y > 1) return 0;
            return float4(P.x > 1 ? T.Sample(S, uv) : -1, biased > 50, level, 1);
        }";
    let results = run(&module(source, &Options::default()), &[("T", grid()), ("S", sampler(true, false))], [2, 2]);
    assert!(
        is_near(&results.floats(TARGET)[..8], &[-1., 1., 12., 1., 2., 1., 12., 1.], 0.01),
        "{:?}",
        results.floats(TARGET)
    );
}

#[test]
fn a_clamp_keeps_reads_from_finer_levels() {
    let source = "Texture2D<float> T; SamplerState S;
        float4 main(float4 P : SV_Position) : SV_Target
        {
            float2 uv = P.xy / float2(4, 2);
            return float4(T.Sample(S, uv, 0, 1), T.Sample(S, uv, int2(1, 0), 0), T.SampleBias(S, uv, 1, 0, 0.25),
                T.SampleGrad(S, uv, 0, 0, int2(1, 0), 1) - T.SampleGrad(S, uv, float2(1, 0), 0, 0, 0));
        }";
    let results = run(&module(source, &Options::default()), &[("T", grid()), ("S", sampler(false, false))], [2, 2]);
    assert_near(&results.floats(TARGET)[..4], &[100., 2., 100., 100.]);
}

#[test]
fn a_cube_has_mip_levels_and_a_clamp_too() {
    // At the first pixel, a step moves the point across the whole face, which is two texels wide.
    let source = "TextureCube<float> T; SamplerState S;
        float4 main(float4 P : SV_Position) : SV_Target
        {
            float3 toward = float3((P.x - 0.5) * 10, -5, 0);
            return float4(T.CalculateLevelOfDetailUnclamped(S, toward),
                T.CalculateLevelOfDetailUnclamped(S, float3(0, 0, 1) + float3(P.xy - 0.5, 0) / 4),
                T.Sample(S, float3(1, 0, 0), 1), T.Sample(S, float3(1, 0, 0), 0));
        }";
    let texels = halves(&[[1.; 24].as_slice(), &[9.; 6]].concat());
    let flat = Texture::new(TextureFormat::R16Float, [2, 2], &texels);
    let cube = Resource::Texture(Texture { size: [2, 2, 6], levels: 2, view: TextureViewDimension::Cube, ..flat });
    let results = run(&module(source, &Options::default()), &[("T", cube), ("S", sampler(false, false))], [2, 2]);
    assert_near(&results.floats(TARGET)[..4], &[1., -2., 9., 1.]);
}

#[test]
fn stores_outside_are_dropped_and_one_channel_can_be_read_back() {
    let source = "RWTexture2D<float> Out;
        [numthreads(4, 1, 1)] void main(int2 Id : SV_DispatchThreadID)
        {
            Out[Id - int2(1, 0)] = Id.x;
            Out[Id - int2(1, 0)] += 10 + Out[int2(9, 9)];
        }";
    let results =
        run(&module(source, &Options::default()), &[("Out", Texture::output(TextureFormat::R32Float, [2, 1]))], [1, 1]);
    assert_near(results.floats("Out"), &[11., 12.]);
}

#[test]
fn channels_that_a_narrow_format_lacks_are_forced() {
    let source = "RWTexture2D<float4> Out; [numthreads(1, 1, 1)] void main() { Out[uint2(0, 0)] = 0.2; }";
    for (format, wanted) in [(Format::R8, [51, 0, 0, 255]), (Format::Rg8, [51, 51, 0, 255]), (Format::Rgba8, [51; 4])] {
        let module = module(source, &hosted(&[("Out", Bound::Output(format))]));
        assert_eq!(module.bindings[0].layout, Layout::StorageTexture(Format::Rgba8));
        let results = run(&module, &[("Out", Texture::output(TextureFormat::Rgba8Unorm, [1, 1]))], [1, 1]);
        assert_eq!(results.words("Out")[0].to_le_bytes(), wanted);
    }
}

#[test]
fn an_output_that_is_read_behaves_as_its_format() {
    let source = "RWTexture2D<float4> Out;
        void Put(RWTexture2D<float4> target, uint2 at, float4 value) { target[at] = value; }
        [numthreads(1, 1, 1)] void main()
        {
            uint width, height;
            Out.GetDimensions(width, height);
            Put(Out, uint2(0, 0), float4(0.3001, 70000, -1, 0.5));
            Out[uint2(0, 1)] = Out[uint2(0, 0)] + Out[uint2(1, 0)];
            Out[uint2(0, height - 1)].x *= 2;
            Out[uint2(width, 0)] = 9;
        }";
    let (byte, half) = (77.0 / 255.0, half::f16::from_f32(0.3001).to_f32());
    let cases = [
        (Format::Rgba8, [2.0 * byte, 1., 0., 128.0 / 255.0]),
        (Format::Rg16F, [2.0 * half, 65504., 0., 1.]),
        (Format::R32F, [0.6002, 0., 0., 1.]),
    ];
    for (format, wanted) in cases {
        let module = module(source, &hosted(&[("Out", Bound::Output(format))]));
        assert_eq!(module.bindings[0].layout, Layout::Storage { writable: true });
        let results = run(&module, &[("Out", Resource::Buffer([vec![1, 2, 0, 0], vec![0; 8]].concat()))], [1, 1]);
        assert!(is_near(&results.floats("Out")[8..], &wanted, 1e-6), "{format}: {:?}", results.floats("Out"));
    }
}

#[test]
fn a_multisampled_texture_loads_by_sample() {
    let source = "Texture2DMS<float4, 2> T;
        float4 main(float4 P : SV_Position) : SV_Target
        {
            uint3 size;
            T.GetDimensions(size.x, size.y, size.z);
            return T.Load(int2(P.xy), 0) + T.sample[size.z - 1][P.xy];
        }";
    let wgsl = module(source, &Options::default()).wgsl;
    assert!(wgsl.contains("texture_multisampled_2d<f32>") && wgsl.contains("textureNumSamples"), "{wgsl}");
}

#[test]
fn a_loop_counter_chooses_among_textures() {
    let code = "
        Texture2D<float> T, U;
        float First(Texture2D<float> t) { return t[int2(0, 0)]; }
        float Digits(int skipped, int last)
        {
            Texture2D<float> given[4] = { T, U, U, T }, turned[4];
            for (int k = 3; k >= 0; k--) turned[k] = given[(k + 1) % 4];
            float digits = 0;
            for (uint y = 0; y < 2; y++)
                for (uint x = 0; x < 2; x++)
                {
                    uint at = 2 * y + x;
                    if (at == skipped) continue;
                    Texture2D<float> chosen;
                    chosen = turned[at];
                    digits = digits * 10 + First(chosen);
                    if (at == last) break;
                }
            return digits;
        }";
    let other = Resource::Texture(Texture::new(TextureFormat::R16Float, [1, 1], &halves(&[7.])));
    let values = "Digits(9, 9), Digits(2, 9), Digits(9, 0)";
    assert_near(&evaluate(code, values, 3, &Options::default(), &[("T", grid()), ("U", other)]), &[7711., 771., 711.]);
}
