//! The names that a pass's HLSL sees, by value.

use passlab_model::source::Span;
use passlab_renderer::plan::BufferId;

use crate::harness::{Lab, PLAIN, assert_near};

/// A 400 cm cube whose near face is 300 cm from the camera, and fills the middle of the view.
fn on_cube(pipeline: &str) -> Lab {
    let scene = format!(
        "{PLAIN}[[object]]\nname = \"Box\"\nmesh = \"cube\"\nscale = [4, 4, 4]\nmaterial = \"M\"\nstencil = 7\nvelocity = [0, 180, 0]"
    );
    let material = "export void M(inout material m) {
        m.BaseColor = float3(0.8, 0.4, 0.2); m.Metallic = 0.25; m.Specular = 1.0; m.Roughness = 0.6; }";
    Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene), ("M.dss", material)])
}

/// Evaluates each `float4` in a compute pass, on the second frame.
#[track_caller]
fn check(tolerance: f32, cases: &[(&str, [f32; 4])]) {
    let stores: String =
        cases.iter().enumerate().map(|(x, (code, _))| format!("Out[uint2({x}, 0)] = {code};\n")).collect();
    let mut lab = on_cube(&format!(
        "buffer B : RGBA32F(Size = int2(32, 1));
         pass P : compute {{ Dispatch = int2(1, 1); write Out = B; hlsl {{ const float2 Middle = 32.5 / 64;\n{stores} }} }}"
    ));
    let texels = lab.step().texels("B");
    for (x, (code, expected)) in cases.iter().enumerate() {
        let actual = texels.get(x as u32, 0).unwrap();
        let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * b.abs().max(1.0));
        assert!(is_near, "{code} is {actual:?}, not {expected:?}");
    }
}

#[test]
fn small_helpers() {
    let srgb = |linear: f32| 1.055 * linear.powf(1.0 / 2.4) - 0.055;
    check(
        1e-5,
        &[
            ("float4(Square(-3), Pow3(-2.0), Pow4(3), Pow5(-2.0))", [9.0, -8.0, 81.0, -32.0]),
            ("Pow2(float4(1, 2, 3, 4)) + Pow5(float2(1, 2)).xyxy", [2.0, 36.0, 10.0, 48.0]),
            (
                "float4(min3(float2(1, 5), 2.0.xx, float2(3, 0)), max3(1, 7, 3), max3(0.5, -1.0, 0.25))",
                [1.0, 0.0, 7.0, 0.5],
            ),
            (
                "float4(PI, length2(float3(1, 2, 3)), Luminance(float3(1, 2, 4)), DP_COMPUTE)",
                [std::f32::consts::PI, 14.0, 1.92, 1.0],
            ),
            ("float4(RGBToYCoCg(float3(1, 2, 4)), 0)", [9.0, -6.0, -1.0, 0.0]),
            ("float4(YCoCgToRGB(float3(9, -6, -1)), 0)", [1.0, 2.0, 4.0, 0.0]),
            ("float4(LinearToSrgb(float3(0.001, 0.5, 1)), 0)", [0.01292, srgb(0.5), 1.0, 0.0]),
            ("float4(sRGBToLinear(LinearToSrgb(float3(0.001, 0.5, 0))), 0)", [0.001, 0.5, 0.0, 0.0]),
            (
                "EncodeVelocityToTexture(float3(0.5, -9, 0))",
                [32767.0 / 65535.0 + 0.2495, 32767.0 / 65535.0 - 0.499, 0.0, 0.0],
            ),
            ("DecodeVelocityFromTexture(EncodeVelocityToTexture(float3(0.01, -1.5, 0))).xyzz", [0.01, -1.5, 0.0, 0.0]),
        ],
    );
}

#[test]
fn noise() {
    let gradient = |x: f64, y: f64| (52.982_918_9 * (x * 0.067_110_56 + y * 0.005_837_15).fract()).fract() as f32;
    let mut v = [1, 2, -3].map(|n: i32| (n as u32).wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    for axis in (0..6).map(|step| step % 3) {
        v[axis] = v[axis].wrapping_add(v[(axis + 1) % 3].wrapping_mul(v[(axis + 2) % 3]));
    }
    let [x, y, z] = v.map(|n| (n >> 16) as f32);
    let (p, q) = (65.0 - 64.340_622, 73.0 - 72.465_622);
    let white = f64::fract(p * p * 20.390_625 + q * q * 60.703_125 + p * q * 2.428_120_9) as f32;
    check(0.0, &[("float4(Rand3DPCG16(int3(1, 2, -3)), 0)", [x, y, z, 0.0])]);
    check(
        2e-3,
        &[(
            "float4(InterleavedGradientNoise(float2(3, 5), 0), InterleavedGradientNoise(0, 1), PseudoRandom(float2(65, 73)), PseudoRandom(float2(193, 73)))",
            [gradient(3.0, 5.0), gradient(47.0 * 0.695, 17.0 * 0.695), white, white],
        )],
    );
}

#[test]
fn coordinates_and_the_view() {
    check(
        1e-4,
        &[
            (
                "float4(ViewportUVToScreenPos(float2(0.25, 0)), ScreenPosToViewportUV(float2(1, -0.5)))",
                [-0.5, 1.0, 1.0, 0.75],
            ),
            (
                "float4(ViewportUVToBufferUV(float2(0.25, 1)), BufferUVToViewportUV(DreamPassSceneUV(0.5)))",
                [0.25, 1.0, 0.5, 0.5],
            ),
            (
                "float4(SvPositionToViewportUV(float4(16, 48, 0, 1)), SvPositionToBufferUV(float4(8, 0, 0, 1)))",
                [0.25, 0.75, 0.125, 0.0],
            ),
            ("SvPositionToScreenPosition(float4(16, 48, 0.1, 2))", [-1.0, -1.0, 0.2, 2.0]),
            (
                "SvPositionToTranslatedWorld(float4(48, 16, ConvertToDeviceZ(200), 1)).xyzz",
                [200.0, 100.0, 100.0, 100.0],
            ),
            ("mul(float4(200, 100, -50, 1), View.TranslatedWorldToClip)", [100.0, -50.0, 10.0, 200.0]),
            ("mul(float4(100, -50, 200, 1), View.ScreenToTranslatedWorld)", [200.0, 100.0, -50.0, 1.0]),
            (
                "float4(ConvertFromDeviceZ(0.05), ConvertToDeviceZ(40), View.NearPlane, ConvertFromDeviceZ(0) > 1e7)",
                [200.0, 0.25, 10.0, 1.0],
            ),
            (
                "float4(View.PreViewTranslationHigh + View.PreViewTranslationLow, View.ViewRight.y)",
                [500.0, 0.0, 0.0, 1.0],
            ),
            (
                "float4(View.ViewSizeAndInvSize.xz, View.GameTime, View.StateFrameIndexMod8)",
                [64.0, 1.0 / 64.0, 1.0 / 60.0, 1.0],
            ),
            ("DP_Time", [1.0 / 60.0, 1.0 / 60.0, 1.0 / 60.0, 1.0]),
            ("DP_ViewRect", [0.0, 0.0, 32.0, 1.0]),
            ("float4(DP_DispatchSize.xyz, DP_Weight)", [1.0; 4]),
            ("OutSize", [32.0, 1.0, 1.0 / 32.0, 1.0]),
        ],
    );
}

#[test]
fn the_scene() {
    check(
        5e-3,
        &[
            (
                "float4(CalcSceneDepth(Middle), CalcSceneDepth(uint2(32, 32)), CalcSceneDepth(int2(32, 32)), CalcSceneCustomDepth(Middle))",
                [300.0; 4],
            ),
            (
                "float4(LookupDeviceZ(Middle) * 30, LookupDeviceZ(uint2(0, 0)), CalcSceneCustomStencil(uint2(32, 32)), CalcSceneCustomStencil(0))",
                [1.0, 0.0, 7.0, 0.0],
            ),
            (
                "float4(GetGBufferData(Middle).WorldNormal, GetGBufferData(Middle).ShadingModelID)",
                [-1.0, 0.0, 0.0, 1.0],
            ),
            ("float4(GetGBufferData(Middle).BaseColor, GetGBufferData(Middle).GBufferAO)", [0.8, 0.4, 0.2, 1.0]),
            ("float4(GetGBufferData(Middle).DiffuseColor, GetGBufferData(Middle).Roughness)", [0.6, 0.3, 0.15, 0.6]),
            ("float4(GetGBufferData(Middle).SpecularColor, GetGBufferData(Middle).Metallic)", [0.26, 0.16, 0.11, 0.25]),
            (
                "float4(GetScreenSpaceData(Middle).GBuffer.Depth, GetGBufferData(Middle).CustomDepth, GetGBufferData(Middle).CustomStencil, GetGBufferData(Middle).Specular)",
                [300.0, 300.0, 7.0, 1.0],
            ),
            ("DecodeVelocityFromTexture(GetGBufferData(Middle).Velocity).xyzz * 300", [3.0, 0.0, 0.0, 0.0]),
            (
                "float4(CalcSceneColor(Middle) == SceneTexturesStruct.SceneColorTexture[uint2(32, 32)].rgb, CalcSceneColor(Middle).r > 0)",
                [1.0; 4],
            ),
        ],
    );
}

#[test]
fn the_large_world_view() {
    check(
        1e-4,
        &[
            ("float4(DFHackToFloat(PrimaryView.WorldCameraOrigin), ResolvedView.NearPlane)", [-500.0, 0.0, 0.0, 10.0]),
            (
                "float4(LWCToFloat(ResolveView().PreViewTranslation).xy, DFDemote(ResolvedView.PrevWorldCameraOrigin).xy)",
                [500.0, 0.0, -500.0, 0.0],
            ),
            ("mul(float4(-300, 100, -50, 1), DFDemote(PrimaryView.WorldToClip))", [100.0, -50.0, 10.0, 200.0]),
            ("mul(float4(100, -50, 10, 200), LWCHackToFloat(PrimaryView.ClipToWorld))", [-300.0, 100.0, -50.0, 1.0]),
            ("mul(float4(100, -50, 200, 1), DFDemote(PrimaryView.ScreenToWorld))", [-300.0, 100.0, -50.0, 1.0]),
            (
                "mul(float4(200, 100, -50, 1), (ResolvedView = ResolveView()).TranslatedWorldToClip)",
                [100.0, -50.0, 10.0, 200.0],
            ),
            ("View.ViewRectMinAndSize", [0.0, 0.0, 64.0, 64.0]),
        ],
    );
}

#[test]
fn the_stencil_texture_and_other_names_of_unreal() {
    const STENCIL: &str = "SceneTexturesStruct.CustomStencilTexture";
    check(
        5e-3,
        &[
            (&format!("float4({STENCIL}[uint2(32, 32)], {STENCIL}.Load(0))"), [0.0, 7.0, 0.0, 0.0]),
            (&format!("{STENCIL}.GatherGreen(GlobalPointClampedSampler, Middle)"), [7.0; 4]),
            (
                "float4(length(GetGBufferData(Middle).WorldTangent), GetGBufferData(Middle).CustomData.xy, GetGBufferData(Middle).Anisotropy)",
                [1.0, 0.0, 0.0, 0.0],
            ),
            (
                "MaterialFloat4(PositiveClampedPow(float2(-2, 3), 2), ClampedPow(-2.0, 3), MaxHalfFloat)",
                [0.0, 9.0, 8.0, 65504.0],
            ),
            (
                "Texture2DSampleBias(SceneTexturesStruct.GBufferBTexture, GlobalBilinearWrappedSampler, Middle + 1, 0).rgbb",
                [0.25, 1.0, 0.6, 0.6],
            ),
            (
                "Texture2DSampleGrad(SceneTexturesStruct.GBufferBTexture, GlobalBilinearClampedSampler, Middle + 1, 0, 0).rgbb",
                [0.0; 4],
            ),
        ],
    );
}

#[test]
fn the_scenes_colour_is_found_after_the_upscaler() {
    let mut lab = on_cube(
        "buffer B : RGBA32F(Resolution = Output);
        pass P : fullscreen { Injection = PostProcess.AfterTonemap; read Scene = SceneColor; write Out = B;
            hlsl { Out = float4(CalcSceneColor(DreamPassSceneUV(UV)) - DreamPassLoad(Scene, Pixel).rgb, Pixel.x); } }",
    );
    lab.edit("scene.toml", "[view]", "[view]\nscreen_percentage = 50\nconditions = [\"offset\"]");
    for (index, texel) in lab.texels("B").values.iter().enumerate() {
        assert_eq!(*texel, [0.0, 0.0, 0.0, (index % 64) as f32 + 0.5]);
    }
}

/// `Ramp` is 4x2, and holds each texel's `Pixel` and `UV`.
const RAMP: &str = "buffer Ramp : RGBA32F(Size = int2(4, 2)); buffer B : RGBA32F(Size = int2(2, 2));
    pass Fill : fullscreen { write Out = Ramp; hlsl { Out = float4(Pixel, UV); } }\n";

#[test]
fn all_four_forms_see_the_bindings() {
    const VALUE: &str =
        "DreamPassSample(In, 0.5) * K + DP_Input0[uint2(3, 1)] + InSize.xyxy * N + InUVRect * Flag + V.xyzz";
    const BINDINGS: &str =
        "read In = Ramp; write Out = B; param K = 2.0; param V = float3(1, 2, 3); param N = -3; param Flag = true;";
    let pixel = format!("float4 Run(float4 P : sv_position) : SV_TARGET {{ return {VALUE}; }}");
    let compute = format!("[numthreads(2, 2, 1)] void Run(uint2 I : SV_DispatchThreadID) {{ Out[I] = {VALUE}; }}");
    for (kind, statement, function) in [("fullscreen", "Out", pixel), ("compute", "Out[Id.xy]", compute)] {
        for (own, shared) in [
            (format!("hlsl {{ {statement} = {VALUE}; }}"), ""),
            (format!("Entry = Run; hlsl {{ {function} }}"), ""),
            ("Entry = Run;".to_owned(), &*function),
            ("Entry = Run; Shader = \"S.usf\";".to_owned(), ""),
        ] {
            let pipeline = format!("{RAMP}hlsl {{ {shared} }} pass P : {kind} {{ {BINDINGS} {own} }}");
            let mut lab = Lab::new(&[("CP.dsp", &pipeline), ("S.usf", &function)]);
            assert_near(lab.at("B", 1, 1), [-3.5, -0.5, -6.125, -0.25], 1e-5);
        }
    }
}

#[test]
fn the_statements_of_a_compute_pass_know_their_thread() {
    let mut lab = Lab::pipeline(
        "buffer B : RGBA32F(Size = int2(8, 8), Clear = -1);
         pass P : compute { Threads = int2(4, 2); Dispatch = int2(7, 8); write Out = B;
             hlsl { Out[Id.xy] = float4(GroupId.xy, LocalId.x, LocalIndex); } }",
    );
    assert_eq!([lab.at("B", 6, 5), lab.at("B", 7, 5)], [[1.0, 2.0, 2.0, 6.0], [-1.0; 4]]);
}

#[test]
fn texture_helpers_work_in_both_stages() {
    const VALUE: &str = "Texture2DSample(In, DP_LinearClamp, DreamPassInputUV(0, 0.5)) + Texture2DSampleLevel(In, DP_PointClamp, 0.3, 0) + DP_Input5[uint2(0, 0)]";
    for (kind, target) in [("fullscreen", "Out"), ("compute", "Out[Id.xy]")] {
        let code = format!("UNROLL for (int I = 0; I < 1; ++I) BRANCH if (I == 0) {target} = {VALUE};");
        let mut lab =
            Lab::pipeline(&format!("{RAMP}pass P : {kind} {{ read In = Ramp; write Out = B; hlsl {{ {code} }} }}"));
        assert_near(lab.at("B", 0, 0), [3.5, 1.5, 0.875, 0.75], 1e-5);
    }
}

#[test]
fn a_watch_shows_a_value_and_leaves_the_output_alone() {
    for (kind, code) in [
        ("fullscreen", "float2 Seen = Pixel * 10; Out = 0.25;"),
        ("compute", "float2 Seen = Id.xy * 10 + 5; Out[Id.xy] = 0.25;"),
    ] {
        let text =
            format!("buffer B : R16F(Size = int2(4, 4)); pass P : {kind} {{ write Out = B; hlsl {{ {code} }} }}");
        let mut lab = Lab::pipeline(&text);
        let at = text.find("Seen").unwrap();
        lab.options.watch = Some(Span::new(at, at + 4).in_file(&"CP.dsp".into()));
        lab.compile();
        let watched = lab.capture(BufferId::WATCH, Some(lab.pass_id("P"))).unwrap();
        assert_eq!((watched.get(2, 1).unwrap(), lab.at("B", 2, 1)), ([25.0, 15.0, 0.0, 1.0], [0.25, 0.0, 0.0, 1.0]));
    }
}
