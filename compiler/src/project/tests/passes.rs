//! What surrounds the HLSL of a pass.

use passlab_model::frame::BuiltIn;
use passlab_model::shader::{Layout, Source};

use super::{Workspace, one_pass};

fn with_code(kind: &str, code: &str) -> Workspace {
    Workspace::new(&[("A.dsp", &one_pass(kind, &format!("hlsl {{\n{code}\n}}")))])
}

fn pixel_function(before: &str, value: &str) -> Workspace {
    with_code("fullscreen", &format!("{before}\nfloat4 Main() : SV_Target0 {{ return {value}; }}"))
}

fn sources(workspace: &Workspace) -> Vec<Source> {
    workspace.assert_says(&[]);
    workspace.shader(0).resources.iter().map(|resource| resource.source.clone()).collect()
}

#[test]
fn only_what_the_code_reaches_is_bound() {
    assert_eq!(sources(&pixel_function("", "1")), []);
    assert_eq!(sources(&pixel_function("", "Gain")), [Source::Pass]);
    assert_eq!(sources(&pixel_function("", "DP_Input0[uint2(0, 0)] + In[uint2(1, 1)]")), [Source::Input(0)]);
    assert_eq!(sources(&pixel_function("", "DP_Input7[uint2(0, 0)]")), [Source::Black]);
    let depth = pixel_function("", "CalcSceneDepth(float2(0.5, 0.5))");
    assert_eq!(sources(&depth), [Source::View, Source::Scene(BuiltIn::SceneDepth)]);
    assert_eq!(depth.shader(0).resources[1].layout, Layout::Texture { filterable: false });
}

#[test]
fn an_output_that_is_read_back_is_a_buffer() {
    assert!(sources(&with_code("compute", "Out[Id.xy] = 1;")).contains(&Source::Output(0)));
    assert!(sources(&with_code("compute", "DP_Output0[Id.xy] += 1;")).contains(&Source::OutputBuffer(0)));
}

#[test]
fn a_binding_takes_its_name_as_a_macro_would() {
    with_code("fullscreen", "float Gain = 1; Out = Gain;").assert_says(&["DSH8322 Gain"]);
    with_code("compute", "for (int InSize = 0; InSize < 2; ++InSize) Out[Id.xy] = 1;").assert_says(&["DSH8322 InSize"]);
    with_code("fullscreen", "float4 Out = 1;").assert_says(&["DSH8322 Out"]);
    pixel_function("float F(float Gain) { return Gain; }", "F(1)").assert_says(&["DSH8322 Gain"]);
    pixel_function("static const float Gain = 1;", "Gain").assert_says(&["DSH8322 Gain"]);
    pixel_function("#ifndef Gain\n#error no macro\n#endif", "1").assert_says(&[]);
    with_code("fullscreen", "void Main(out float4 Out : SV_Target0) { Out = 1; }").assert_says(&[]);

    let mut member = with_code("fullscreen", "Out = GetGBufferData(UV).Roughness;");
    member.edit("A.dsp", "param Gain", "param Roughness");
    member.assert_says(&["DSH8322 Roughness", "PL1505 GetGBufferData"]);
}

#[test]
fn a_binding_may_take_a_name_from_the_engine_or_from_hlsl() {
    let mut workspace = with_code("fullscreen", "Out = DreamPassSample(Luminance, UV) * step;");
    workspace.edit("A.dsp", "read In", "read Luminance");
    workspace.edit("A.dsp", "param Gain", "param step");
    workspace.assert_says(&[]);
    workspace.edit("A.dsp", "* step", "* step(0, 1)");
    workspace.assert_says(&["DSH8322 step"]);
}

#[test]
fn resources_of_the_users_own_are_refused() {
    pixel_function("Texture2D Mine;", "Mine[uint2(0, 0)]").assert_says(&["PL1502 Mine"]);
    pixel_function("float Loose;", "Loose").assert_says(&["PL1502 Loose"]);
    with_code("fullscreen", "float4 Main(float2 At : TEXCOORD0) : SV_Target0 { return At.x; }")
        .assert_says(&["PL1502 TEXCOORD0"]);
    with_code("compute", "RWTexture2D<float4> Mine; [numthreads(1, 1, 1)] void Main() { Mine[uint2(0, 0)] = 1; }")
        .assert_says(&["PL1502 Mine"]);
}

#[test]
fn includes_are_checked_as_unreal_copies_them() {
    let including = |line: &str| {
        let code = format!("hlsl {{\n{line}\nfloat4 Main() : SV_Target0 {{ return 1; }} }}");
        Workspace::new(&[
            ("Fx/A.dsp", &one_pass("fullscreen", &code)),
            ("Lib/B.ush", "#include \"C.ush\""),
            ("Lib/C.ush", ""),
        ])
    };
    including("#include \"..\\Lib\\B.ush\"\n#include \"/Engine/Private/Common.ush\"\n// #include \"No.ush\"")
        .assert_says(&[]);
    including("#include \"No.ush\"").assert_says(&["DSH8320 #include \"No.ush\""]);
    including("#if 0\n#include \"No.ush\"\n#endif").assert_says(&["DSH8320 #include \"No.ush\""]);
    including("#include \"/Project/Lib/B.ush\"").assert_says(&["DSH8321 #include \"/Project/Lib/B.ush\""]);
    including("#include \"/Engine/Private/BRDF.ush\"").assert_says(&["PL1501 #include \"/Engine/Private/BRDF.ush\""]);
}

const TWO_ENTRIES: &str = "
float4 First() : SV_Target0 { return Half(A); }
#if 1
float4 Second() : SV_Target0 { return Half(B); }
#endif
";

fn two_passes(code: &str) -> String {
    format!(
        "pass P : fullscreen {{ {code} Entry = First; write SceneColor; param A = 1.0; }}
         pass Q : fullscreen {{ {code} Entry = Second; write SceneColor; param B = 1.0; }}"
    )
}

#[test]
fn shared_code_comes_before_each_entry_and_is_reported_once() {
    let text = format!("{}\nhlsl {{{TWO_ENTRIES} float Half(float X) {{ return X / 2; }} }}", two_passes(""));
    let mut workspace = Workspace::new(&[("A.dsp", &text)]);
    workspace.assert_says(&[]);
    workspace.edit("A.dsp", "X / 2", "Y / 2");
    workspace.assert_says(&["DSH8322 Y"]);
    assert!(workspace.project.pipelines.is_empty());
}

#[test]
fn a_file_with_several_entries_is_judged_by_all_its_passes() {
    let shader = format!("float Half(float X) {{ return X / 2; }}{TWO_ENTRIES}");
    let mut workspace = Workspace::new(&[("A.dsp", &two_passes("Shader = \"A.usf\";")), ("A.usf", &shader)]);
    workspace.assert_says(&[]);
    workspace.edit("A.usf", "#if 1", "float Unused() { return Nothing; }\n#if 1");
    workspace.assert_says(&[&format!("{} Nothing", passlab_hlsl::codes::UNREACHED.code)]);
    assert_eq!(workspace.shader_ids().len(), 2);
}

#[test]
fn shared_code_that_no_pass_uses_gets_warnings() {
    let workspace = Workspace::new(&[("A.dsp", "hlsl { float F() { return Nothing; } }")]);
    workspace.assert_says(&[&format!("{} Nothing", passlab_hlsl::codes::UNREACHED.code)]);
}

#[test]
fn what_webgpu_does_not_promise_is_a_warning() {
    let code = "groupshared float Tile[8192];
        [numthreads(32, 32, 1)] void Main(uint I : SV_GroupIndex) {
            Tile[I] = Gain; GroupMemoryBarrierWithGroupSync(); Out[uint2(I, 0)] = Tile[I ^ 1]; }";
    with_code("compute", code).assert_says(&["PL1503 P", "PL1503 P"]);
    with_code("compute", "[numthreads(32, 32, 1)] void Main(uint2 I : SV_DispatchThreadID) { Out[I] = 1; }")
        .assert_says(&[]);
    let large =
        "buffer B : R8(Size = int2(9000, 1), Export = true); pass C : clear { Injection = BeginView; write B; }";
    Workspace::new(&[("A.dsp", large)]).assert_says(&["PL1503 B"]);
}

#[test]
fn a_loop_over_a_param_may_hold_a_barrier() {
    let code = "groupshared float Tile[64];
        [numthreads(64, 1, 1)] void Main(uint I : SV_GroupIndex) {
            for (int N = 0; N < Gain; ++N) { Tile[I] = N; GroupMemoryBarrierWithGroupSync(); }
            Out[uint2(I, 0)] = Tile[I ^ 1]; }";
    with_code("compute", code).assert_says(&[]);
}

#[test]
fn suppression_reaches_the_hlsl_but_cannot_hide_why_nothing_is_built() {
    let mut workspace = pixel_function("// disable_warning PL1501\n#include \"/Engine/Private/BRDF.ush\"", "1");
    workspace.assert_says(&[]);
    workspace.edit("A.dsp", "pass P", "#pragma disable_error(DSH8322)\npass P");
    workspace.edit("A.dsp", "return 1", "float In = 1; return In");
    workspace.assert_says(&[]);
    workspace.edit("A.dsp", "return In", "return Nothing");
    assert!(workspace.said().contains(&"DSH8322 Nothing".to_owned()));
}

#[test]
fn a_broken_declaration_hides_nothing_and_causes_nothing() {
    let text = "uniform float Gain = ;
        pass P : fullscreen { write Out = SceneColor; param K = Gain; hlsl { Out = K; } }
        pass Q : fullscreen { write Out = SceneColor; hlsl { Out = Nothing; } }";
    Workspace::new(&[("A.dsp", text)]).assert_says(&["DSH2151 ;", "DSH8322 Nothing"]);
}

#[test]
fn an_unknown_name_that_the_pipeline_knows_gets_a_way_in() {
    let help = |kind, code| with_code(kind, code).project.diagnostics.remove(0).help.unwrap();
    assert_eq!(help("fullscreen", "Out = SceneDepth[Pixel];"), "the pass binds it as `In`");
    assert_eq!(help("fullscreen", "Out = Velocity[Pixel];"), "to read that buffer, add `read Velocity;` to the pass");
    assert!(help("compute", "Out[Id.xy] = UV.x;").contains("`Id`"));

    let text =
        "uniform float Tint = 1;\r\npass P : fullscreen {\r\n  write Out = SceneColor;\r\n  hlsl { Out = Tint; } }";
    let fix = Workspace::new(&[("A.dsp", text)]).project.diagnostics.remove(0).fix.unwrap();
    let fixed = passlab_model::source::apply_edits(text, &fix.edits);
    assert!(fixed.contains("SceneColor;\r\n  param Tint = Tint;\r\n  hlsl"), "{fixed}");
    Workspace::new(&[("A.dsp", &fixed)]).assert_says(&[]);
}

#[test]
fn the_outputs_of_an_entry_are_held_against_the_writes() {
    with_code("fullscreen", "float4 Main() : SV_Target1 { return 1; }")
        .assert_says(&["PL1504 write Out = SceneColor;", "PL1504 P"]);
    with_code("fullscreen", "float4 Main(out float Z : SV_Depth) : SV_Target { Z = 1; return 1; }")
        .assert_says(&["DSH8322 SV_Depth"]);
}

#[test]
fn the_passes_of_a_pipeline_share_a_limit() {
    let pass = |index| format!("pass P{index} : fullscreen {{ write Out = SceneColor; hlsl {{ Out = {index}; }} }}\n");
    let passes: String = (1..=100).map(pass).collect();
    let large = format!("hlsl {{\n#if 0\n{}\n#endif\n}}\n{passes}", "x ".repeat(350_000));
    let mut workspace = Workspace::new(&[("A.dsp", &large), ("B.dsp", &pass(0))]);
    workspace.assert_says(&["PL2051 P6"]);
    assert_eq!(workspace.project.pipelines.iter().map(|pipeline| &*pipeline.path).collect::<Vec<_>>(), ["B.dsp"]);
    assert_eq!(workspace.compile(), 0);
    workspace.assert_says(&["PL2051 P6"]);
}

#[test]
fn one_overload_too_many_is_an_error_though_nothing_calls_it() {
    let overloads = |count: usize| (1..=count).map(|n| format!("void F(float v[{n}]) {{ }}\n")).collect::<String>();
    pixel_function(&overloads(passlab_hlsl::limits::OVERLOADS), "1").assert_says(&[]);
    pixel_function(&overloads(passlab_hlsl::limits::OVERLOADS + 1), "1").assert_says(&["DSH8322 F"]);
}
