//! The layout of constant, structured and byte buffers.

use passlab_hlsl::{GLOBALS, Options};
use passlab_model::shader::Layout;

use crate::compiling::module;
use crate::gpu::{Resource, assert_near, floats, run, zeros};

/// Reads `values` from a buffer in which each word holds its own index, as a float.
#[track_caller]
fn assert_words(declarations: &str, buffer: &str, values: &str, wanted: &[f32]) -> String {
    let source = format!(
        "{declarations}
        RWStructuredBuffer<float> Out;
        float Word(int bits) {{ return asfloat(bits); }}
        [numthreads(1, 1, 1)] void main(uint Zero : SV_GroupIndex)
        {{
            uint One = Zero + 1;
            float all[] = {{ {values} }};
            for (int i = 0; i < {}; i++) Out[i] = all[i];
        }}",
        wanted.len()
    );
    let module = module(&source, &Options::default());
    let indices: Vec<f32> = (0..128u8).map(f32::from).collect();
    assert_near(
        run(&module, &[(buffer, floats(&indices)), ("Out", zeros(wanted.len()))], [1, 1]).floats("Out"),
        wanted,
    );
    module.wgsl
}

#[test]
fn values_do_not_straddle_a_register() {
    let buffer = "cbuffer C { float2 A; float3 B; float D; float E; float2 F; float2 G; float H; float I; float3 J; };";
    assert_words(buffer, "C", "A.y, B.x, D, E, F, G.x, H, I, J.z", &[1., 4., 7., 8., 9., 10., 12., 14., 15., 18.]);
    assert_words("cbuffer C { float A; float3 B; };", "C", "A, B[One], B.z", &[0., 2., 3.]);
}

#[test]
fn each_element_begins_a_register_and_the_last_is_shared() {
    assert_words("cbuffer C { float A; float W[3]; float After; };", "C", "W, W[One], After", &[4., 8., 12., 8., 13.]);
    let wgsl =
        assert_words("cbuffer C { float2 W[2][2]; float4 After; };", "C", "W[One][Zero], After.x", &[8., 9., 16.]);
    assert!(wgsl.contains("C.After"), "{wgsl}");
}

#[test]
fn matrices_are_stored_by_columns_by_default() {
    let buffer = "cbuffer C { float2x3 A; row_major float2x3 B; float4x4 M[2]; };";
    let values = "A[One], B[One], M[One]._12, mul(A, float3(0, 0, 1)), mul(float2(1, 0), A).y";
    assert_words(buffer, "C", values, &[1., 5., 9., 16., 17., 18., 40., 8., 9., 4.]);
    let tight = "cbuffer C { float3x3 A; float After; row_major int2x2 I; };";
    assert_words(tight, "C", "A[One], A[One][One], After, Word(I[One].y)", &[1., 5., 9., 5., 11., 17.]);
    let packed =
        "#pragma pack_matrix(row_major)\ntypedef column_major float2x2 Columns;\ncbuffer C { float2x2 R; Columns K; };";
    assert_words(packed, "C", "R._12, K._12", &[1., 12.]);
}

#[test]
fn structs_begin_a_register() {
    let types = "struct Light { float3 At; bool On; float2 Cone; };";
    let values = "Lights[One].Cone.y, Lights[1].At.x, Lights[Zero].On, Off, After.x";
    let typed = format!("{types} cbuffer C {{ bool Off; Light Lights[2]; float4 After; }};");
    assert!(assert_words(&typed, "C", values, &[17., 12., 1., 0., 20.]).contains("C.Lights"));
    let shared = format!("{types} cbuffer C {{ bool Off; Light Lights[2]; float After; }};");
    assert_words(&shared, "C", values, &[17., 12., 1., 0., 18.]);
    let whole = format!("{types} ConstantBuffer<Light> C; float Sum(Light l) {{ return l.At.z + l.On + l.Cone.x; }}");
    assert_words(&whole, "C", "Sum(C), C.Cone.y", &[7., 5.]);
}

#[test]
fn packoffset_places_members() {
    let buffer = "cbuffer C { float2 A : packoffset(c2.z); float4 B : packoffset(c0); float D : packoffset(c20.y); };";
    assert_words(buffer, "C", "A, B.w, D", &[10., 11., 3., 81.]);
}

#[test]
fn loose_globals_share_a_buffer() {
    assert_words(
        "float A; static float S = 9; uniform float2 B; const float3 D;",
        GLOBALS,
        "A, B.y, D.x, S",
        &[0., 2., 4., 9.],
    );
}

#[test]
fn structured_buffers_have_no_gaps() {
    let particle = "struct P { float3 At; float2 Speed; float2x2 Turn; float Ages[2]; }; StructuredBuffer<P> B;";
    assert_words(
        particle,
        "B",
        "B[One].At.z, B.Load(2).Speed, B[One].Turn[0], B[0].Ages[One]",
        &[13., 25., 26., 16., 18., 10.],
    );
    assert_words("StructuredBuffer<float3> B;", "B", "B[One], B[42].x, B[-1].y", &[3., 4., 5., 0., 0.]);
    let aligned = "struct R { row_major float4x4 M; float4x2 N; float3 P; uint U; }; StructuredBuffer<R> B;";
    let wgsl =
        assert_words(aligned, "B", "B[One].M._12, B[One].N._12, B[One].P.y, Word(B[0].U)", &[29., 48., 53., 27.]);
    assert!(wgsl.contains("array<R>"), "{wgsl}");
}

#[test]
fn stores_keep_the_layout_and_stay_inside() {
    let source = "
        struct P { float3 At; bool On; float2x2 Turn; float Last; };
        RWStructuredBuffer<P> B;
        RWStructuredBuffer<float2x2> M;
        [numthreads(1, 1, 1)] void main(uint Zero : SV_GroupIndex)
        {
            uint count, stride;
            B.GetDimensions(count, stride);
            P p = { 1, 2, 3, false, 4, 5, 6, 7, count * 100 + stride };
            B[Zero + 1] = p;
            B[0].At.zx = p.At.xy;
            B[0].Turn[Zero] += 8;
            B[2].Last = B[99].Last - 1;
            M[0] = p.Turn;
            M[0]._12 = 9;
            M[1] = 0;
        }";
    let results = run(&module(source, &Options::default()), &[("B", zeros(18)), ("M", zeros(4))], [1, 1]);
    assert_near(results.floats("B"), &[2., 0., 1., 0., 8., 0., 8., 0., 0., 1., 2., 3., 0., 4., 6., 5., 7., 236.]);
    assert_near(results.floats("M"), &[4., 6., 9., 7.]);
}

#[test]
fn byte_buffers_load_store_and_count() {
    let source = "
        struct Pair { uint A; float B; };
        ByteAddressBuffer In;
        RWByteAddressBuffer Out;
        [numthreads(4, 1, 1)] void main(uint Index : SV_GroupIndex)
        {
            Out.InterlockedAdd(0, In.Load(Index * 4));
            if (Index > 0) return;
            uint bytes;
            In.GetDimensions(bytes);
            Out.Store3(4, uint3(In.Load2(8), bytes));
            Out.Store(16, In.Load<Pair>(4).A + In.Load(64));
            Out.Store2(16, 77);
        }";
    let resources = [("In", Resource::Buffer(vec![1, 2, 3, 4])), ("Out", zeros(5))];
    assert_eq!(run(&module(source, &Options::default()), &resources, [1, 1]).words("Out"), [10, 3, 4, 16, 2]);
}

#[test]
fn resources_are_numbered_as_declared_whether_used_or_not() {
    let source = "
        Texture2D Unused : register(t7);
        cbuffer Settings : register(b3) { float3 Tint; };
        float Loose;
        SamplerState AlsoUnused;
        RWTexture2D<float4> Out : register(u0, space2);
        [numthreads(1, 1, 1)] void main() { for (int i = 0; i < Loose; i++) Out[uint2(i, 0)] = Tint.xyzz; }";
    let module = module(source, &Options { loop_budget: Some(100), ..Options::default() });
    let numbers: Vec<_> = module.bindings.iter().map(|it| (&it.name[..], it.binding)).collect();
    assert_eq!(numbers, [("Settings", 1), (GLOBALS, 2), ("Out", 4)]);
    assert_eq!(module.bindings[0].layout, Layout::Uniform { size: 16 });
    assert!(
        module.wgsl.contains("@group(0) @binding(4)\nvar Out: texture_storage_2d<rgba32float,write>"),
        "{}",
        module.wgsl
    );
}

/// DXC puts the fields at the offsets that the test below expects.
const NARROW: &str = "struct N { uint16_t X; uint Y; uint16_t Z; };
    struct S { uint16_t A; uint B; int16_t C; uint16_t3 D; int16_t E[3]; uint16_t F; N N; uint16_t G; uint16_t2 M[3];
               uint16_t H; uint16_t4 I; };";

#[test]
fn sixteen_bit_scalars_take_two_bytes() {
    let offsets = |declaration: &str, s: &str| {
        let source = format!(
            "{NARROW} {declaration} RWStructuredBuffer<uint> Out;
            [numthreads(1, 1, 1)] void main(uint Zero : SV_GroupIndex)
            {{
                uint One = Zero + 1;
                uint all[] = {{ {s}.B & 0xFFFF, {s}.C, {s}.D[One], {s}.E[One], {s}.F, {s}.N.Z, {s}.G, {s}.M[2][One], {s}.H, {s}.I.x }};
                for (int i = 0; i < 10; i++) Out[i] = all[i];
            }}"
        );
        // Each half of a word holds its own offset in bytes.
        let words = (0..64).map(|word| (word * 4) | ((word * 4 + 2) << 16)).collect();
        let resources = [("Data", Resource::Buffer(words)), ("Out", zeros(10))];
        run(&module(&source, &Options::default()), &resources, [1, 1]).words("Out").to_vec()
    };
    assert_eq!(offsets("ConstantBuffer<S> Data;", "Data"), [4, 8, 12, 32, 50, 72, 74, 114, 116, 118]);
    let tight = [4, 8, 12, 18, 22, 32, 36, 48, 50, 52];
    assert_eq!(offsets("StructuredBuffer<S> Data;", "Data[One]"), tight.map(|offset| offset + 60));
    assert_eq!(offsets("ByteAddressBuffer Data;", "Data.Load<S>(One * 8)"), tight.map(|offset| offset + 8));
}

#[test]
fn threads_store_to_the_halves_of_one_word() {
    let source = "RWStructuredBuffer<int16_t> Shorts; RWByteAddressBuffer Bytes;
        [numthreads(8, 1, 1)] void main(uint Id : SV_GroupIndex)
        {
            uint count, stride;
            Shorts.GetDimensions(count, stride);
            if (Id > 0) Shorts[Id] += Shorts[Id] < 0 ? count : stride;
            if (Id == 1) Bytes.Store<float16_t2>(2, Bytes.Load<float16_t>(6) * float2(2, -1));
        }";
    let resources = [
        ("Shorts", Resource::Buffer(vec![0xFFF0_0007, 0x0001_FFFF])),
        ("Bytes", Resource::Buffer(vec![7, 0x3C00_0000])),
    ];
    let results = run(&module(source, &Options::default()), &resources, [1, 1]);
    assert_eq!(results.words("Shorts"), [0xFFF4_0007, 0x0003_0003]);
    assert_eq!(results.words("Bytes"), [0x4000_0007, 0x3C00_BC00]);
}
