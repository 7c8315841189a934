//! The frame as a pass sees it: `View`, params, built-in buffers and the order of the points.

use std::sync::Arc;

use passlab_model::assets::{Assets, Image};
use passlab_model::frame::BuiltIn;
use passlab_model::pipeline::Value;
use passlab_renderer::plan::{BufferId, Stage, StepId};

use crate::harness::{Lab, PLAIN, assert_near, material, slab};

/// Texel n of `Out` holds the n-th expression, as a pass at `point` evaluates it.
fn evaluating(point: &str, statements: &str, expressions: &[&str], scene: &str) -> Lab {
    let stores: String = (expressions.iter().enumerate()).map(|(n, e)| format!("Out[int2({n}, 0)] = {e};\n")).collect();
    let pipeline = format!(
        "uniform float Gain = 2; uniform int Count = 3; uniform bool Flag = true; uniform float3 Tint = float3(1, 2, 3);
         buffer Out : RGBA32F(Size = int2({}, 1));
         pass P : compute {{ Injection = {point}; Dispatch = int2(1, 1); {statements} write Out; hlsl {{ {stores} }} }}",
        expressions.len()
    );
    Lab::new(&[("CP.dsp", &pipeline), ("scene.toml", scene)])
}

#[track_caller]
fn assert_values(lab: &mut Lab, expected: &[[f32; 4]], tolerance: f32) {
    let values = lab.texels("Out").values;
    assert_eq!(values.len(), expected.len());
    values.into_iter().zip(expected).for_each(|(value, expected)| assert_near(value, *expected, tolerance));
}

#[test]
fn view_matrices_follow_unreals_conventions() {
    let scene = format!("{PLAIN}[camera]\nposition = [10, 20, 30]\ntarget = [10, 120, 30]\nvelocity = [0, 0, 600]");
    let expressions = [
        "mul(float4(-50, 200, 25, 1), View.TranslatedWorldToView)",
        "mul(float4(-50, 200, 25, 1), View.TranslatedWorldToClip)",
        "mul(float4(0.25 * 200, 0.25 * 200, 200, 1), View.ScreenToTranslatedWorld)",
        "mul(float4(40, 12, 0.05, 1), View.SVPositionToTranslatedWorld) * 200",
        "mul(float4(50, 50, 10, 200), View.ClipToPrevClip)",
        "float4(View.PreViewTranslationHigh + View.PreViewTranslationLow, View.PrevPreViewTranslationHigh.z)",
        "float4(View.ViewRight, ConvertFromDeviceZ(0.05))",
        "float4(View.ViewSizeAndInvSize.xy, ConvertFromDeviceZ(0) > 1e7, View.CameraCut)",
        "float4(View.GameTime, View.PrevFrameGameTime, DP_Time.y, DP_Time.w) * 60",
    ];
    let mut lab = evaluating("AfterOpaque", "", &expressions, &scene).sized([64, 32]);
    let expected = [
        [50.0, 25.0, 200.0, 1.0],
        [50.0, 50.0, 10.0, 200.0],
        [-50.0, 200.0, 25.0, 1.0],
        [-50.0, 200.0, 25.0, 1.0],
        [50.0, 70.0, 10.0, 200.0],
        [-10.0, -20.0, -50.0, -40.0],
        [-1.0, 0.0, 0.0, 200.0],
        [64.0, 32.0, 1.0, 0.0],
        [2.0, 1.0, 1.0, 120.0],
    ];
    assert_values(lab.step().step(), &expected, 1e-3);
}

#[test]
fn jitter_is_halton_and_in_every_clip_matrix_but_two() {
    let expressions = [
        "View.TemporalAAParams",
        "View.TemporalAAJitter * 32",
        "float4(View.ViewToClip[2].xy, View.ViewToClipNoAA[2].xy) * 32",
        "float4(View.PrevViewToClip[2].xy * 32, mul(float4(0, 0, 0.1, 1), View.ClipToPrevClip).xy)",
    ];
    let mut lab = evaluating("AfterOpaque", "", &expressions, &PLAIN.replace("[view]", "[view]\njitter = true"));
    // Samples 1 and 2 of the sequence are (1/2, 1/3) and (1/4, 2/3).
    let (x, y) = (-0.25, 1.0 / 6.0);
    let expected = [[1.0, 8.0, x, y], [x, -y, 0.0, y], [x, -y, 0.0, 0.0], [0.0, y, 0.0, 0.0]];
    assert_values(lab.step(), &expected, 1e-5);
    (0..8).for_each(|_| lab.view.advance(0.01));
    assert_near(lab.at("Out", 0, 0), expected[0], 1e-5);
}

#[test]
fn at_begin_view_the_past_equals_the_present_and_scene_textures_are_placeholders() {
    let scene = format!("{PLAIN}[camera]\nvelocity = [600, 0, 0]\n{}", slab("A", [0.0, 0.0, 2000.0], ""));
    let expression =
        "float4(View.PrevPreViewTranslationHigh.x, View.PrevFrameGameTime * 60, LookupDeviceZ(float2(0.5, 0.5)), 0)";
    assert_values(evaluating("BeginView", "", &[expression], &scene).step(), &[[490.0, 1.0, 0.0, 0.0]], 1e-4);
}

#[test]
fn params_are_evaluated_and_packed_and_follow_the_settings() {
    let params =
        "param A = Gain * 2 + 1; param T = Tint - 1; param N = Count; param F = Flag; param W = DreamPassWeight * 4;";
    let expressions = ["float4(A, N, F, W)", "float4(T, DP_Weight)", "DP_Params[0]", "DP_Input5.Load(int3(0, 0, 0))"];
    let mut lab = evaluating("BeforePostProcess", params, &expressions, PLAIN);
    let first = [5.0, 3.0, 1.0, 4.0];
    assert_values(&mut lab, &[first, [0.0, 1.0, 2.0, 1.0], first, [0.0; 4]], 0.0);
    lab.settings.weight = Some(0.5);
    let overrides = [("Gain", Value::Int(10)), ("Flag", Value::Bool(false)), ("Tint", Value::Float(vec![7.0]))];
    lab.settings.overrides.extend(overrides.map(|(name, value)| (name.to_owned(), value)));
    let first = [21.0, 3.0, 0.0, 2.0];
    assert_values(&mut lab, &[first, [6.0, 6.0, 6.0, 0.5], first, [0.0; 4]], 0.0);
}

#[test]
fn scene_textures_stay_at_render_size_after_the_upscaler() {
    let scene = PLAIN.replace("[view]", "[view]\nscreen_percentage = 25");
    let expressions = ["float4(SceneColorSize.xy, SceneDepthSize.xy)", "SceneDepthUVRect"];
    for (point, color) in [("PostProcess.AfterDOF", 16.0), ("PostProcess.AfterMotionBlur", 64.0)] {
        let mut lab = evaluating(point, "read SceneColor; read SceneDepth;", &expressions, &scene);
        assert_values(&mut lab, &[[color, color, 16.0, 16.0], [0.0, 0.0, 1.0, 1.0]], 0.0);
    }
}

#[test]
fn a_dispatch_rounds_up_to_whole_groups_also_when_they_are_split() {
    let mut lab = Lab::pipeline(
        "buffer Out : R32F(Size = int2(70, 40));
         pass P : compute { Dispatch = int2(33, 2); write Out; hlsl { [numthreads(32, 32, 1)]
             void Main(uint3 Id : SV_DispatchThreadID) { Out[Id.xy] = DP_DispatchSize.x; } } }",
    );
    assert_eq!([[63, 31], [64, 31], [63, 32]].map(|[x, y]| lab.at("Out", x, y)[0]), [33.0, 0.0, 0.0]);
}

/// The levels 124 and 203 of the sRGB curve, which are the nearest to 0.2 and 0.6.
const SRGB_0_2: f32 = 0.201_556_25;
const SRGB_0_6: f32 = 0.597_201_8;

fn painted(pipeline: &str) -> Lab {
    let body = "m.BaseColor = float3(1, 0.6, 0.2); m.Metallic = 0.2; m.Specular = 0.4; m.Roughness = 0.8;
                m.AmbientOcclusion = 0.6; m.EmissiveColor = float3(0, 0, 5);";
    let scene = format!("{PLAIN}{}", slab("A", [0.0, 0.0, 400.0], "material = \"M_Paint\""));
    Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene), ("M_Paint.dss", &material("M_Paint", "", "", body))])
}

#[test]
fn built_in_buffers_hold_the_surface() {
    let mut lab = painted("");
    let expected = [
        ("SceneDepth", [0.02, 0.0, 0.0, 1.0]),
        ("CustomDepth", [0.0, 0.0, 0.0, 1.0]),
        ("GBufferB", [0.2, 0.4, 0.8, 1.0 / 255.0]),
        ("GBufferD", [0.0; 4]),
        ("GBufferE", [1.0; 4]),
        ("Translucency", [0.0, 0.0, 0.0, 1.0]),
    ];
    for (name, value) in expected {
        assert_near(lab.at(name, 32, 32), value, 1e-6);
    }
    assert_near(lab.at("GBufferC", 32, 32), [1.0, SRGB_0_6, SRGB_0_2, 0.6], 1e-6);
    assert_eq!(lab.at("GBufferA", 32, 32)[..3], [0.0, 0.5, 0.5]);
    let tangent = glam::Vec4::from(lab.at("GBufferF", 32, 32)).truncate() * 2.0 - 1.0;
    assert_near([tangent.x, tangent.length()], [0.0, 1.0], 1e-3);
    let emissive = lab.texels_after("SceneColor", StepId::Stage(Stage::BasePass));
    assert_eq!(emissive.get(32, 32).unwrap()[..3], [0.0, 0.0, 5.0]);
    assert_eq!([lab.at("SceneDepth", 0, 0)[0], lab.at("SceneColor", 32, 32)[3]], [0.0, 0.0]);
    assert_eq!(lab.capture(BuiltIn::GBufferA.into(), Some(StepId::Stage(Stage::DepthPrepass))), None);
}

#[test]
fn a_g_buffer_write_changes_the_lighting_and_leaves_other_texels_alone() {
    let lit = |lab: &mut Lab, x| lab.texels_after("SceneColor", StepId::Stage(Stage::Lighting)).get(x, 32).unwrap();
    let mut lab = painted(
        "pass P : fullscreen { Injection = AfterBasePass; write C = GBufferC;
             hlsl { if (Pixel.x > 32) discard; C = float4(GetGBufferData(UV).BaseColor.bgr, 0.6); } }",
    );
    assert_near(lab.at("GBufferC", 30, 32), [SRGB_0_2, SRGB_0_6, 1.0, 0.6], 1e-6);
    assert_eq!(lit(&mut lab, 34), lit(&mut painted(""), 34));
    assert!(lit(&mut lab, 30)[0] < 0.4 * lit(&mut lab, 34)[0]);
}

#[test]
fn dark_base_colours_keep_their_hue_whoever_writes_them() {
    // The levels 17, 7 and 6 of the sRGB curve.
    let (dark, stored) = ("float4(0.0056, 0.0021, 0.0018, 0.2)", [0.005_605, 0.002_125, 0.001_821, 0.2]);
    for code in [
        format!("fullscreen {{ write C = GBufferC; hlsl {{ if (Pixel.x > 32) discard; C = {dark}; }}"),
        format!("compute {{ write C = GBufferC; hlsl {{ if (Id.x < 32) C[Id.xy] = {dark}; }}"),
        format!("compute {{ write C = GBufferC; hlsl {{ if (Id.x < 32) C[Id.xy] = C[Id.xy].r * {dark}; }}"),
    ] {
        let mut lab = painted(&format!(
            "buffer Seen : RGBA32F; pass P : {code} Injection = AfterBasePass; }}
            pass Q : copy {{ Injection = AfterBasePass; read GBufferC; write Seen; }}"
        ));
        assert_near(lab.at("GBufferC", 30, 32), stored, 1e-6);
        assert_near(lab.at("Seen", 30, 32), stored, 1e-4);
        assert_near(lab.at("GBufferC", 34, 32), [1.0, SRGB_0_6, SRGB_0_2, 0.6], 1e-6);
    }
}

#[test]
fn a_pass_that_writes_scene_color_reads_it_as_it_was() {
    let mut lab = Lab::pipeline(
        "pass Ramp : fullscreen { Injection = EndOfView; write C = SceneColor; hlsl { C = floor(Pixel.x); } }
         pass Mirror : fullscreen { Injection = EndOfView; read In = SceneColor; write C = SceneColor;
             hlsl { C = DreamPassLoad(In, float2(64 - Pixel.x, 0)); } }
         pass Half : compute { Injection = EndOfView; Dispatch = int2(32, 64); write C = SceneColor;
             hlsl { C[Id.xy] = SceneTexturesStruct.SceneColorTexture.Load(int3(31 - Id.x, 0, 0)) + 100; } }",
    );
    assert_eq!([0, 31, 40].map(|x| lab.at("SceneColor", x, 5)[0]), [132.0, 163.0, 23.0]);
    assert_eq!(lab.texels_after("SceneColor", lab.pass_id("Ramp")).get(9, 0), Some([9.0; 4]));
}

#[test]
fn the_points_run_in_frame_order() {
    let points = "BeginView BeforeBasePass AfterBasePass AfterOpaque BeforePostProcess PostProcess.BeforeDOF \
        PostProcess.AfterDOF PostProcess.TranslucencyAfterDOF PostProcess.AfterMotionBlur PostProcess.ReplaceTonemapper \
        PostProcess.AfterTonemap PostProcess.AfterFXAA EndOfView";
    let mut pipeline = String::from("buffer Log : R32F(Size = int2(14, 1));\n");
    for (n, point) in points.split(' ').enumerate().collect::<Vec<_>>().into_iter().rev() {
        let color = if point.ends_with("Tonemapper") { "write SceneColor;" } else { "" };
        pipeline += &format!(
            "pass P{n} : compute {{ Injection = {point}; Dispatch = int2(1, 1); write Log; {color}
                 hlsl {{ Log[int2({n}, 0)] = Log[int2(13, 0)]; Log[int2(13, 0)] += 1; }} }}\n"
        );
    }
    let log: Vec<_> = Lab::pipeline(&pipeline).texels("Log").values.iter().map(|texel| texel[0] as u32).collect();
    assert_eq!(log, Vec::from_iter(0..14));
}

#[test]
fn a_replaced_tonemapper_reads_hdr_and_its_values_are_final() {
    let mut lab = Lab::pipeline(
        "pass Hdr : clear { Value = 8; write SceneColor; }
         pass Map : fullscreen { Injection = PostProcess.ReplaceTonemapper; read In = SceneColor; write C = SceneColor;
             hlsl { C = DreamPassLoad(In, Pixel) / 32; } }",
    );
    assert_eq!(lab.at("SceneColor", 3, 3), [0.25; 4]);
    lab.settings.passes_off.insert(lab.pass_id("Map"));
    assert!(lab.at("SceneColor", 3, 3)[0] > 0.9);
}

#[test]
fn a_post_process_material_can_read_the_colour_before_the_tonemapper() {
    let body = "m.EmissiveColor = UE.SceneTexture(SceneTextureId = PostProcessInput2).Color.rgb;";
    let pipeline = "pass Hdr : clear { Value = 8; write SceneColor; }
        pass Show : fullscreen { Injection = PostProcess.AfterTonemap; Material = \"PP\"; write SceneColor; }";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("PP.dss", &material("PP", "Domain = PostProcess", "", body))]);
    assert_eq!(lab.at("SceneColor", 3, 3)[..3], [8.0; 3]);
}

#[test]
fn a_buffer_of_a_point_that_is_not_reached_reads_as_its_clear_value() {
    let pipeline = "buffer B : R32F(Clear = 4); buffer Seen : R32F;
        pass W : clear { Injection = PostProcess.BeforeDOF; Value = 1; write B; }
        pass R : copy { Injection = EndOfView; read B; write Seen; }";
    let mut lab = Lab::pipeline(pipeline);
    assert_eq!(lab.at("Seen", 0, 0)[0], 1.0);
    lab.edit("scene.toml", "[view]", "[view]\npost_process = false");
    assert_eq!(lab.at("Seen", 0, 0)[0], 4.0);
}

#[test]
fn blended_surfaces_are_layered_from_back_to_front() {
    let pipeline = "pass Back : clear { Injection = AfterOpaque; Value = float4(4, 4, 4, 0); write SceneColor; }";
    let unlit = |name, mode, color| {
        let body = format!("m.EmissiveColor = {color}; m.Opacity = 0.5;");
        material(name, &format!("ShadingModel = Unlit, BlendMode = {mode}"), "", &body)
    };
    let scene = slab("Near", [-200.0, 0.0, 200.0], "material = \"M_Add\"")
        + &slab("Far", [200.0, 0.0, 200.0], "material = \"M_Mix\"")
        + &slab("Middle", [0.0, 0.0, 200.0], "material = \"M_Tint\"");
    let mut lab = Lab::new(&[
        ("CP.dsp", pipeline),
        ("scene.toml", &format!("{PLAIN}{scene}")),
        ("M_Add.dss", &unlit("M_Add", "Additive", "float3(0, 0, 2)")),
        ("M_Mix.dss", &unlit("M_Mix", "Translucent", "float3(2, 0, 0)")),
        ("M_Tint.dss", &unlit("M_Tint", "Modulate", "float3(1, 0.5, 0.25)")),
    ]);
    assert_eq!(lab.at("Translucency", 32, 32), [1.0, 0.0, 1.0, 0.5]);
    let composed = |lab: &mut Lab| lab.texels_after("SceneColor", StepId::Stage(Stage::Composite)).get(32, 32).unwrap();
    assert_eq!(composed(&mut lab)[..3], [3.0, 1.0, 1.5]);
    lab.edit("scene.toml", "[view]", "[view]\nseparate_translucency = false");
    assert_eq!(composed(&mut lab)[..3], [3.0, 1.0, 1.5]);
    assert_eq!(lab.at("Translucency", 32, 32), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_texture_parameter_reaches_a_material_with_its_mips() {
    let globals = "/// @sampler LinearColor\nuniform Texture2D T;";
    let body =
        "m.EmissiveColor = float3(T.SampleLevel(float2(0.25, 0.5), 0).r, T.SampleLevel(float2(0.25, 0.5), 1).r, 0);";
    let pipeline = "/// @default /Game/Textures/Stripes\nuniform Texture2D Picture;
        pass P : fullscreen { Injection = EndOfView; Material = \"PP\"; param T = Picture; write SceneColor; }";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("PP.dss", &material("PP", "Domain = PostProcess", globals, body))]);
    assert!(lab.pass("P").warnings[0].contains("/Game/Textures/Stripes"));

    let image = |left| Arc::new(Image::new([2, 1], vec![left, 0, 0, 255, 0, 0, 0, 255]));
    let images = [("Art/Stripes.png".to_owned(), image(204)), ("Other.jpg".to_owned(), image(102))].into();
    lab.renderer.set_assets(Assets { images, ..Assets::default() });
    assert_near(lab.at("SceneColor", 0, 0), [0.8, 0.4, 0.0, 1.0], 3e-3);
    lab.settings.overrides.insert("Picture".to_owned(), Value::Texture(Some("Other".to_owned())));
    assert_near(lab.at("SceneColor", 0, 0), [0.4, 0.2, 0.0, 1.0], 3e-3);
}

#[test]
fn a_watch_shows_a_value_and_leaves_the_pass_alone() {
    let text = "buffer Out : R8(Size = int2(4, 1));
        pass P : compute { write Out; hlsl { float Secret = Id.x * 100.0; Out[Id.xy] = Secret > 150; } }";
    let mut lab = Lab::pipeline(text);
    let start = text.find("Secret >").unwrap();
    lab.options.watch = Some(passlab_model::source::Span::new(start, start + 6).in_file(&"CP.dsp".into()));
    lab.compile();
    let watched = lab.capture(BufferId::WATCH, Some(lab.pass_id("P"))).unwrap();
    assert_eq!(watched.get(3, 0), Some([300.0, 300.0, 300.0, 1.0]));
    assert_eq!(lab.at("Out", 3, 0), [1.0, 0.0, 0.0, 1.0]);
}
