//! Stages, semantics, includes and the shape of the WGSL.

use passlab_hlsl::{Chunk, Options};
use passlab_model::shader::Stage;

use crate::compiling::{Files, PATH, compile, compile_chunks, hosted, module};
use crate::gpu::{TARGET, assert_near, draw, run, zeros};

fn entry(name: &str) -> Options {
    Options { entry: Some(name.to_owned()), ..Options::default() }
}

#[test]
fn derivatives_clip_and_discard() {
    let source = "
        float Kept(float2 p) { if (p.x < 3) return 1; discard; }
        void main(in float4 P : sv_position, out float3 Color : SV_TARGET0)
        {
            float v = P.x * P.y * 4;
            Color = float3(ddx_fine(v), ddy_fine(v), fwidth(P.x * 3 - P.y) + ddx(2.0) + ddy_coarse(P.y)) * Kept(P.xy);
            clip(float2(1, 1 - P.y));
        }";
    let results = run(&module(source, &hosted(&[])), &[], [4, 2]);
    assert_near(&results.floats(TARGET)[..16], &[2., 2., 5., 1., 2., 6., 5., 1., 2., 10., 5., 1., 0., 0., 0., 0.]);
    assert_near(&results.floats(TARGET)[16..], &[0.; 16]);
}

#[test]
fn only_code_that_is_reached_counts_as_discarding() {
    let discards = |body: &str| {
        let source = format!("void Drop() {{ discard; }} float4 main(float4 P : SV_Position) : SV_Target {{ {body} }}");
        module(&source, &Options::default()).discards
    };
    assert!(discards("if (P.x > 1) Drop(); return 1;"));
    assert!(discards("clip(P.x); return 1;"));
    assert!(!discards("float discarded = P.x * 2; return discarded;"));
}

#[test]
fn the_stage_macro_names_the_stage_of_the_entry() {
    let included = [("Entry.ush", "[NumThreads(1, 1, 1)] void main() {}")];
    let both = "[numthreads(1, 1, 1)] void Other() {}\nfloat4 main() : SV_Target { return 1; }";
    let hidden = "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE\n[numthreads(1, 1, 1)] void main() {}\n#endif";
    let cases = [
        ("// It needs no numthreads.\nfloat4 main() : SV_Target { return 1; }", None, "PIXEL"),
        (both, None, "PIXEL"),
        ("#include \"Entry.ush\"", None, "COMPUTE"),
        (hidden, None, "COMPUTE"),
        ("float4 main() : SV_Position { return 1; }", None, "VERTEX"),
        ("float4 main() : SV_Position { return 1; }", Some(Stage::Vertex), "VERTEX"),
    ];
    for (code, stage, word) in cases {
        let source = format!("#if __SHADER_TARGET_STAGE != __SHADER_STAGE_{word}\n#error wrong stage\n#endif\n{code}");
        let options = Options { stage, ..Options::default() };
        let output = compile_chunks(&[Chunk::file(PATH, &*source)], &Files(&included), &options);
        assert!(output.module.is_some(), "{source}\n{:?}", output.diagnostics);
    }
}

#[test]
fn a_system_value_that_the_stage_lacks_is_refused_in_any_case() {
    for semantic in ["SV_PrimitiveID", "sv_primitiveid"] {
        let output =
            compile(&format!("float4 main(uint Id : {semantic}) : SV_Target {{ return Id; }}"), &entry("main"));
        assert!(output.module.is_none(), "{semantic}");
    }
}

#[test]
fn a_vertex_stage_feeds_a_pixel_stage() {
    let source = "
        struct Base { float4 Position : SV_Position; };
        struct Varyings : Base
        {
            float2 Tint : COLOR0;
            float4 Offsets[2] : TEXCOORD1;
            nointerpolation float First : TEXCOORD0;
            bool Flag : FLAG;
        };
        Varyings VS(uint Id : SV_VertexID)
        {
            Varyings v = (Varyings)3;
            v.Position = float4(Id / 2 * 4.0 - 1, Id % 2 * 4.0 - 1, 0.5, 1) * 2;
            v.Offsets[1] = v.Position;
            v.First = Id + 7;
            return v;
        }
        float4 PS(Varyings v, bool Front : SV_IsFrontFace, float2 Pixel : SV_Position) : SV_Target
        {
            return float4(v.Offsets[1].x, v.First + v.Flag * 10 + Front * 100, v.Position.w, v.Tint.y + Pixel.x);
        }";
    let (vertex, pixel) = (module(source, &entry("VS")), module(source, &entry("PS")));
    assert_eq!((vertex.stage, pixel.stage, pixel.varyings.len()), (Stage::Vertex, Stage::Pixel, 5));
    assert!(vertex.wgsl.contains("@invariant") && vertex.wgsl.contains("@location(0) @interpolate(flat) First"));
    assert_near(&draw(&vertex, &pixel, [2, 1]).floats(TARGET)[4..], &[1., 17., 2., 4.5]);
}

#[test]
fn noperspective_interpolates_across_the_screen() {
    let source = "
        struct Varyings
        {
            noperspective float4 Position : SV_Position;
            noperspective float Even : TEXCOORD0;
            noperspective centroid float Inner : TEXCOORD1;
            float Receding : TEXCOORD2;
        };
        Varyings VS(uint Id : SV_VertexID)
        {
            Varyings v = (Varyings)(Id / 2);
            v.Position = float4(Id / 2 * 4.0 - 1, Id % 2 * 4.0 - 1, 0.5, 1) * (Id == 2 ? 3 : 1);
            return v;
        }
        float4 PS(Varyings v) : SV_Target { return float4(v.Even, v.Inner, v.Receding, 0); }";
    let results = draw(&module(source, &entry("VS")), &module(source, &entry("PS")), [1, 1]);
    assert_near(results.floats(TARGET), &[0.25, 0.25, 0.1, 0.]);
}

#[test]
fn targets_keep_their_types_unless_a_host_draws_them() {
    let source = "
        struct Out { float A : SV_Target0; uint2 B : SV_Target2; };
        Out Shade2(out half4 C : SV_Target3) { C = 1; return (Out)1; }
        float Depth() : SV_Depth { return 0.5; }";
    let widened = module(source, &Options { host: hosted(&[]).host, ..entry("Shade2") });
    assert_eq!((widened.targets, &widened.entry[..]), (0b1101, "Shade2_"));
    assert!(widened.wgsl.contains("@location(2) B: vec4<f32>"), "{}", widened.wgsl);
    assert!(module(source, &entry("Shade2")).wgsl.contains("@location(2) B: vec2<u32>"));
    assert!(module(source, &entry("Depth")).wgsl.contains("@builtin(frag_depth)"));
}

#[test]
fn a_split_group_keeps_its_ids() {
    let source = "RWStructuredBuffer<uint4> Out;
        struct Ids { uint2 Thread : SV_DispatchThreadID; uint3 Group : SV_GroupID; };
        [numthreads(8, 8, 1)] void main(Ids ids, int2 Local : SV_GroupThreadID, uint Index : SV_GroupIndex)
        {
            if (all(ids.Thread == uint2(59, 17))) Out[0] = uint4(ids.Group.x, Local, Index);
        }";
    let module = module(source, &Options { threads: Some([30, 30, 1]), ..hosted(&[]) });
    assert_eq!((module.threads, module.workgroup_size), ([30, 30, 1], [15, 15, 1]));
    assert_eq!(run(&module, &[("Out", zeros(4))], [4, 2]).words("Out"), [1, 29, 17, 17 * 30 + 29]);
}

#[test]
fn a_group_that_shares_memory_stays_whole() {
    let source = "groupshared float3 Tile[10]; [numthreads(32, 16, 1)] void main() { Tile[0] = 1; }";
    let module = module(source, &hosted(&[]));
    assert_eq!((module.workgroup_size, module.workgroup_bytes), ([32, 16, 1], 160));
}

#[test]
fn included_code_runs_and_has_its_own_errors() {
    let main = "#include \"Lib/A.ush\"\n#include \"Lib/B.ush\"\nfloat4 main() : SV_Target { return Twice(BASE); }";
    let compile = |inner| {
        let files = [("Lib/A.ush", "#include \"B.ush\"\n#define BASE 21"), ("Lib/B.ush", inner)];
        compile_chunks(&[Chunk::file(PATH, main)], &Files(&files), &Options::default())
    };
    let good = compile("#pragma once\nfloat Twice(float v) { return v * 2; }");
    assert_near(run(&good.module.unwrap(), &[], [1, 1]).floats(TARGET), &[42.; 4]);
    let bad = compile("#pragma once\nfloat Twice(float v) { return w * 2; }");
    assert_eq!((&*bad.diagnostics[0].location.path, bad.diagnostics[0].location.span.start), ("Lib/B.ush", 43));
}

#[test]
fn a_users_definition_hides_the_librarys_from_the_user_alone() {
    let library =
        "static const float PI = 3; float Square(float v) { return v * v; } float2 Square(float2 v) { return v * v; }
        float Area(float r) { return PI * Square(r); } float Broken() { return missing; }";
    let user = "static const float PI = 4; float Square(float v) { return -v; }
        float4 main() : SV_Target { return float4(Area(2), PI * Square(2), Square(float2(3, 4))); }";
    let output =
        compile_chunks(&[Chunk::library("Engine.ush", library), Chunk::file(PATH, user)], &Files(&[]), &hosted(&[]));
    let codes: Vec<_> = output.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, [passlab_hlsl::codes::HIDES_ENGINE_NAME.code; 2]);
    assert_near(run(&output.module.unwrap(), &[], [1, 1]).floats(TARGET), &[12., -8., 9., 16.]);
}

#[test]
fn only_what_is_reached_is_bound_for_a_host() {
    let source = "Texture2D A, B, C; cbuffer Unused { float U; }; static const float Alias = U;
        float4 FromA() { return A[uint2(0, 0)] * Alias; }
        float4 main() : SV_Target { if (false) return FromA(); return C.Load(0); }";
    let module = module(source, &Options { group: 1, ..hosted(&[]) });
    assert_eq!(module.bindings.iter().map(|it| (&it.name[..], it.binding)).collect::<Vec<_>>(), [("C", 0)]);
    assert!(module.wgsl.contains("@group(1) @binding(0)"));
}

#[test]
fn the_wgsl_reads_like_the_source() {
    let source = "cbuffer Settings { float3 Tint; float Gain; };
        static const float Lift = 0.5;
        float4 main(float4 Position : SV_Position) : SV_Target
        {
            float2 Centred = Position.xy - Lift;
            float4 Color = 1;
            Color.rgb *= Tint * Gain * length(Centred);
            return Color;
        }";
    let wgsl = module(source, &Options::default()).wgsl;
    for wanted in [
        "const Lift: f32 = 0.5f;",
        "let Centred = (",
        "var Color: vec4<f32> = vec4(1f);",
        "Settings.Tint * Settings.Gain",
        "return Color;",
    ] {
        assert!(wgsl.contains(wanted), "{wanted}\n{wgsl}");
    }
}

#[test]
fn a_vertex_attribute_may_be_called_sv_position() {
    let source = "float4 main(float2 Uv : TEXCOORD0, float4 At : SV_Position) : SV_Position { return At + Uv.x; }";
    let module = module(source, &Options::default());
    assert!(module.stage == Stage::Vertex && module.wgsl.contains("@location(1) At"), "{}", module.wgsl);
}
