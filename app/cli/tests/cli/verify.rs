//! `dsc verify`. Each pipeline holds many passes, since every pass is tried by itself.

use crate::project::Project;

/// Surfaces of many depths and colours that reach every border, and one that moves.
const SCENE: &str = r#"
[view]
effects = []
[sun]
shadows = false
[camera]
position = [-500, 0, 120]
target = [0, 0, 40]
[[object]]
mesh = "plane"
scale = [60, 60, 1]
[[object]]
mesh = "cube"
position = [0, -900, 50]
rotation = [0, 20, 30]
instances = { pattern = "grid", count = [3, 9, 2], step = [260, 230, 240] }
stencil = 2
layers = ["Marked"]
[[object]]
mesh = "sphere"
position = [-200, 60, 60]
velocity = [0, 300, 0]
"#;

/// Each line of `pipeline` that ends in `// CODE text` must get that code, with a message or help that has the text.
/// No other line may get any.
#[track_caller]
fn check(pipeline: &str, more: &[(&str, &str)]) {
    let project = Project::new(&[&[("scene.toml", SCENE), ("P.dsp", pipeline)], more].concat());
    let run = project.run(&["verify", "P.dsp", "--size", "160x90", "--frames", "2"]);
    let mut expected = Vec::new();
    for (path, text) in [&[("P.dsp", pipeline)], more].concat() {
        for (number, line) in (1..).zip(text.lines()) {
            if let Some((code, text)) = line.split_once("// PL").and_then(|(_, mark)| mark.split_once(' ')) {
                expected.push((format!("{path}({number},"), format!("PL{code}"), text));
            }
        }
    }
    let mut found: Vec<_> = run.stdout.lines().filter(|line| line.contains(": PL5")).collect();
    for (place, code, text) in &expected {
        let index = found.iter().position(|it| it.starts_with(place) && it.contains(code) && it.contains(text));
        found.remove(index.unwrap_or_else(|| panic!("no {code} {text:?} at {place}:\n{}{}", run.stdout, run.stderr)));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
    let fails = expected.iter().any(|(_, code, _)| !["PL5003", "PL5009"].contains(&&**code));
    run.exits(fails.into()).says(if fails { "RESULT=FAILED" } else { "RESULT=OK" });
}

/// A pass from SceneColor, as `Scene`, to SceneColor, as `Out`.
fn on_scene(name: &str, kind: &str, more: &str, code: &str) -> String {
    format!("pass {name} : {kind} {{ read Scene = SceneColor; write Out = SceneColor; {more} hlsl {{\n{code}\n}} }}\n")
}

fn pixel(name: &str, code: &str) -> String {
    on_scene(name, "fullscreen", "", code)
}

#[test]
fn a_view_coordinate_on_a_scene_texture_is_found_at_its_line() {
    let passes = [
        pixel(
            "Fog",
            "float2 At = UV;\nOut = lerp(DreamPassSample(Scene, UV), 0.8,\nsaturate(CalcSceneDepth(At) / 9000)); // PL5001 DreamPassSceneUV(At)",
        ),
        pixel("Sound", "Out = DreamPassSample(Scene, UV);"),
        pixel("Raw", "Out = Scene.Sample(DP_LinearClamp, UV); // PL5001 DreamPassSample(Scene, UV)"),
        pixel("Texel", "Out = Scene.Load(int3(Pixel, 0)); // PL5001 `offset`"),
        on_scene(
            "Store",
            "compute",
            "",
            "float4 Color = DreamPassLoad(Scene, Id.xy);\nOut[Id.xy] = Color.gbra; // PL5001 Out[DP_ViewRect.xy + Id.xy]",
        ),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_texture_coordinate_or_size_taken_for_the_views_is_found_at_its_line() {
    let passes = [
        "buffer Kept : RGBA16F;\npass Keep : copy { read SceneColor; write Kept; }\n".to_owned(),
        pixel(
            "Twice",
            "Out = DreamPassSample(Scene, DreamPassSceneUV(UV)) * 0.5 + DreamPassSample(Scene, UV) * 0.5; // PL5001 do not convert",
        ),
        pixel(
            "Step",
            "Out = DreamPassSample(Scene, UV);\nfloat2 Step = 2 * SceneSize.zw; // PL5001 whole texture\nOut += Out - DreamPassSample(Scene, clamp(UV + Step, 0.1, 0.9));",
        ),
        on_scene(
            "Own",
            "fullscreen",
            "read Kept;",
            "Out = Kept[uint2(SvPosition.xy)]; // PL5001 subtract `DP_ViewRect.xy`",
        ),
        pixel(
            "Vignette",
            "Out = DreamPassSample(Scene, UV) + 1;\nOut *= saturate(1 - length(SvPosition.xy * View.ViewSizeAndInvSize.zw - 0.5)); // PL5001 includes the view's corner",
        ),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn dithers_rounding_and_thresholds_are_no_faults() {
    let with_color = |name, code: &str| pixel(name, &format!("Out = DreamPassSample(Scene, UV);\n{code}"));
    let passes = [
        "hlsl {\n#include \"/Engine/Private/Random.ush\"\n}\n".to_owned(),
        "buffer Half : RGBA16F(Scale = 0.5);\nbuffer Odd : RGBA8(Scale = 0.37);\n".to_owned(),
        "pass Between : compute { read Scene = SceneColor; write Out = Half; hlsl { float2 At = (Id.xy + 0.5) * OutSize.zw;
            Out[Id.xy] = float4(Scene.SampleLevel(DP_PointClamp, DreamPassSceneUV(At), 0).rgb, CalcSceneDepth(DreamPassSceneUV(At)) > 900); } }\n".to_owned(),
        "pass Posterize : fullscreen { read Scene = SceneColor; write Out = Odd; hlsl { Out = floor(DreamPassSample(Scene, UV) * 6) / 6; } }\n".to_owned(),
        with_color("Lines", "Out *= 1 - 0.4 * fmod(floor(SvPosition.y), 2);"),
        with_color("Waves", "Out *= 0.8 + 0.2 * sin(SvPosition.y * 0.35);"),
        with_color("Grain", "Out *= 0.5 + frac(sin(dot(SvPosition.xy, float2(12.9898, 78.233))) * 43758.5453);"),
        with_color("OneBit", "Out = Luminance(Out.rgb) > InterleavedGradientNoise(SvPosition.xy, 0);"),
        on_scene("Store", "compute", "", "Out[DP_ViewRect.xy + Id.xy] = DreamPassLoad(Scene, Id.xy) * 0.5;"),
        with_color("Clamped", "float2 Texel = View.ViewSizeAndInvSize.zw;\nOut += DreamPassSample(Scene, clamp(UV + 5 * Texel, 0.5 * Texel, 1 - 0.5 * Texel));"),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_read_outside_the_view_is_a_warning_near_the_border_and_an_error_far_from_it() {
    let near = [
        pixel(
            "Blur",
            "Out = DreamPassSample(Scene, UV) / 2;\nfor (int X = -8; X <= 8; ++X)\nOut += DreamPassSample(Scene, UV + X * View.ViewSizeAndInvSize.zw) / 34; // PL5003 clamp(UV, 0.5",
        ),
        pixel(
            "Least",
            "Out = DreamPassLoad(Scene, Pixel);\nOut = min(Out, DreamPassLoad(Scene, Pixel + 1)); // PL5003 clamp(Pixel, 0",
        ),
        pixel("After", "Out = floor(DreamPassSample(Scene, UV) * 4) / 4;"),
    ];
    check(&near.concat(), &[]);
    check(&pixel("Shrink", "Out = DreamPassSample(Scene, UV * 2); // PL5002 reads outside"), &[]);
}

#[test]
fn undefined_memory_is_found_where_it_is_declared() {
    let pipeline = "
        buffer A : RGBA32F(Export = true);
        buffer Mask : R8(Clear = None); // PL5005 pass `Mark`
        buffer Halves : R8(Clear = None, Export = true);
        pass Count : compute { write Out = A; hlsl {
            groupshared float2 Tile[64];
            groupshared uint Count; // PL5004 GroupMemoryBarrierWithGroupSync
            [numthreads(8, 8, 1)] void Main(uint3 Id : SV_DispatchThreadID, uint Index : SV_GroupIndex) {
                Tile[Index] = Id.xy; InterlockedAdd(Count, 1); GroupMemoryBarrierWithGroupSync();
                Out[Id.xy] = float4(Tile[63 - Index], Count, 0); } } }
        pass Sum : fullscreen { write Out = A; hlsl {
            float Set; if (UV.x > 0.5) Set = 1; else Set = 2;
            float Total; // PL5004 `Total`
            for (int Index = 0; Index < Pixel.x; ++Index) Total += Set;
            Out = Total; } }
        pass Early : fullscreen { write Out = A; hlsl {
            void Hit(float X,
                out float Distance) // PL5004 make it `inout`
            { if (X > 80) return; Distance = X; }
            float4 Main(float4 At : SV_Position) : SV_Target0 { float Found = 0; Hit(At.x, Found); return Found; } } }
        pass Left : fullscreen { write Out = Halves; hlsl { if (UV.x > 0.5) discard; Out = 1; } }
        pass Right : fullscreen { write Out = Halves; hlsl { if (UV.x < 0.5) discard; Out = 0.5; } }
        pass Mark : mesh { Filter = Layer(Marked); Material = \"M_Mark\"; write Output0 = Mask; }
        pass Use : fullscreen { read Mask; write Out = A; hlsl { Out = DreamPassSample(Mask, UV); } }";
    let material =
        "#pragma material(ShadingModel = Unlit, bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true)
        export void M_Mark(inout material m) { UE.DreamPassOutput(Output0 = 1.0); }";
    check(pipeline, &[("M_Mark.dss", material)]);
}

#[test]
fn a_nan_is_blamed_on_the_pass_that_makes_it() {
    let pipeline = "
        uniform bool Extra = false;
        buffer A : RGBA16F;
        buffer B : RGBA16F(Export = true);
        buffer Bytes : RG8(Export = true);
        buffer Past : R32F(History = true);
        pass Make : fullscreen { write Out = A; hlsl { Out = sqrt(UV.x - 0.5); } } // PL5006 to A in frame 0
        pass Inherit : fullscreen { read A; write Out = B; hlsl { Out = DreamPassSample(A, UV); } }
        pass Hide : fullscreen { write Out = Bytes; hlsl { Out.g = log(UV.x - 0.5); } } // PL5006 to Bytes
        pass Later : compute { read Old = Past.Previous; write Out = Past; hlsl { Out[Id.xy] = sqrt(1 - 2 * Old[Id.xy].r); } } // PL5006 in frame 1
        pass Endless : fullscreen { write Out = Bytes; hlsl { while (Pixel.x + Pixel.y < 2) Out += 1; } } // PL5007 cut short
        pass Off : clear { Enabled = Extra; Value = 0; write B; } // PL5009 did not run";
    check(pipeline, &[]);
}

#[test]
fn a_filter_that_spreads_a_nan_is_not_blamed() {
    let make = "pass Make : fullscreen { read Scene = SceneColor; write Out = SceneColor; hlsl {
        Out = pow(DreamPassSample(Scene, UV) - 0.2, 2.2); } }\n";
    let project =
        Project::new(&[("P.dsp", &(make.to_owned() + &pixel("Filter", "Out = DreamPassSample(Scene, UV) * 2;")))]);
    project.fails("verify P.dsp").says("PL5006: error: pass `Make`").says("1 error(s)");
}

#[test]
fn material_nodes_are_sound_and_a_fault_in_a_shader_file_is_reported_there() {
    let pipeline = "
        pass Nodes : fullscreen { Material = \"PP\"; write SceneColor; }
        pass File : fullscreen { Shader = \"S.usf\"; Entry = MainPS; read Scene = SceneColor; write Out = SceneColor; }";
    let material = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
        export void PP(inout material m) {
            float2 At = UE.ScreenPosition().ViewportUV + 3.0 / UE.ViewSize();
            m.EmissiveColor = UE.SceneTexture(SceneTextureId = PostProcessInput0, Coordinates = At, bFiltered = true).Color.rgb
                + UE.SceneTexture(SceneTextureId = WorldNormal).Color.rgb * 0.1 + saturate(UE.SceneDepth() / 5000.0); }";
    let shader = "float4 Unused(float2 UV) { return CalcSceneDepth(UV); }
        float4 Tap(Texture2D Image, float2 At) {
            return Image.SampleLevel(DP_LinearClamp, At, 0); } // PL5001 pass `File`
        float4 MainPS(float4 Position : SV_Position) : SV_Target0 { return Tap(Scene, float2(0.5, 0.6)); }";
    check(pipeline, &[("PP.dss", material), ("S.usf", shader)]);
}

#[test]
fn all_pipelines_are_checked_and_one_that_does_not_compile_fails() {
    let sound = pixel("Keep", "Out = DreamPassSample(Scene, UV);");
    let scene = "[view]\neffects = []\nconditions = [\"offset\", \"garbage\"]\n";
    let project = Project::new(&[("scene.toml", scene), ("A.dsp", &sound), ("Fx/B.dsp", &sound)]);
    let last = "DreamShader verify: 2 source(s), 2 pass(es), 0 error(s), 0 warning(s). RESULT=OK";
    project.succeeds("verify -All --size 33x7").ends_with(last);
    project.write("A.dsp", sound.replace("UV", "Vu"));
    project.fails("verify -All --size 1x1").says("A.dsp(2,").says("2 source(s), 1 pass(es), 1 error(s)");
    Project::new(&[]).fails("verify -All").says("PL6006: error: no file under this folder ends in .dsp");
}

#[test]
fn junk_shows_in_a_minimum_a_maximum_and_a_flag() {
    let reduce = |name, ty: &str, update: &str, result: &str| {
        format!(
            "pass {name} : compute {{ write Out = A; hlsl {{\ngroupshared {ty} Shared; // PL5004 `Shared`
            [numthreads(8, 8, 1)] void Main(uint3 Id : SV_DispatchThreadID) {{
                {update}; GroupMemoryBarrierWithGroupSync(); Out[Id.xy] = {result}; }} }} }}\n"
        )
    };
    let passes = [
        "buffer A : R32F(Export = true);\n".to_owned(),
        reduce("Most", "uint", "InterlockedMax(Shared, asuint(Id.x + 1e6))", "asfloat(Shared)"),
        reduce("Least", "uint", "InterlockedMin(Shared, asuint(Id.x + 0.5))", "asfloat(Shared)"),
        reduce("Below", "int", "InterlockedMin(Shared, -1 - int(Id.x))", "Shared"),
        reduce("Flag", "uint", "if (Id.x > 80) InterlockedOr(Shared, 2)", "Shared & 2"),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn world_grids_and_patterns_of_any_phase_are_no_faults() {
    let grid = "float DeviceZ = max(LookupDeviceZ(DreamPassSceneUV(UV)), 1e-4);
        float3 World = SvPositionToTranslatedWorld(float4(SvPosition.xy, DeviceZ, 1)) - DFHackToFloat(PrimaryView.PreViewTranslation);
        Out = any(frac(World / 100) < 0.05);";
    let scaled = |name, factor: &str| {
        format!(
            "pass {name} : copy {{ read Kept; write SceneColor; }}\n{}",
            on_scene(
                &format!("{name}d"),
                "fullscreen",
                "read Tile;",
                &format!("Out = DreamPassSample(Scene, UV) * ({factor});")
            )
        )
    };
    let passes = [
        "buffer Kept : RGBA16F;\nbuffer Tile : R16F;\npass Keep : copy { read SceneColor; write Kept; }
        pass Noise : fullscreen { write Out = Tile; hlsl { Out = frac(52.98 * frac(dot(Pixel, float2(0.0671, 0.00583)))); } }\n".to_owned(),
        pixel("Grid", grid),
        scaled("Scan", "0.75 + 0.25 * sin(SvPosition.y)"),
        scaled("Line", "0.75 + 0.25 * sin(SvPosition.y * 1.3)"),
        scaled("Saw", "frac(SvPosition.x / 7)"),
        scaled("Dither", "Tile[uint2(SvPosition.xy) % 64].r"),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_small_mark_and_a_fault_of_an_early_frame_are_found() {
    let pipeline = "
        buffer Past : RGBA16F(History = true);
        pass Seed : fullscreen { read Scene = SceneColor; read Old = Past.Previous; write Out = Past; hlsl {
            Out = DreamPassSample(Old, UV);
            if (Out.a == 0) Out = float4(Scene.Sample(DP_LinearClamp, UV).rgb, 1); // PL5001 DreamPassSample(Scene, UV)
        } }\n";
    let reticle = "Out = DreamPassSample(Scene, UV);
        if (length(SvPosition.xy - View.ViewSizeAndInvSize.xy / 2) < 2.5) Out = float4(9, 0, 0, 1); // PL5001 view's corner";
    check(&(pipeline.to_owned() + &pixel("Reticle", reticle)), &[]);
}

#[test]
fn the_advice_fits_the_line_and_spares_sound_code() {
    let passes = [
        pixel("Focus", "Out = CalcSceneDepth(float2(0.5, 0.7)) / 1000; // PL5001 DreamPassSceneUV(float2(0.5, 0.7))"),
        pixel(
            "Texel",
            "int2 At = Pixel * 2;\nOut = CalcSceneDepth(At >> 1) / 1000; // PL5001 View.ViewRectMin.xy + (At >> 1)",
        ),
        pixel(
            "Ray",
            "Out = normalize(SvPositionToTranslatedWorld(float4(Pixel, 0.5, 1))).z; // PL5001 as `SV_Position` does",
        ),
        "buffer Half : R16F(Scale = 0.5, Export = true);
        pass Small : fullscreen { write Out = Half; hlsl {
            Out = CalcSceneDepth(SvPositionToBufferUV(SvPosition)); // PL5001 at any size
        } }\n"
            .to_owned(),
        pixel(
            "Vignette",
            "float4 Near = float4(SvPosition.xy, 0.5, 1);
            float Ray = normalize(SvPositionToTranslatedWorld(Near)).z;
            float Grain = frac(dot(SvPosition.xy, float2(0.754, 0.569)));
            float2 At = SvPosition.xy * View.ViewSizeAndInvSize.zw; // PL5001 view's corner
            Out = 2 - length(At - 0.5) + Ray + Grain / 255;",
        ),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_fault_in_a_material_is_found_at_its_line() {
    let pipeline = "buffer Mask : R16F(Export = true);
        pass Mark : mesh { Filter = Layer(Marked); Material = \"M_Mark\"; write Output0 = Mask; }
        pass Node : fullscreen { Material = \"PP_Node\"; write SceneColor; }
        pass Blur : fullscreen { Material = \"PP_Blur\"; write SceneColor; }";
    let mesh =
        "#pragma material(ShadingModel = Unlit, bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true)
        /// @custom
        float Across() {
            return Parameters.SvPosition.x * View.ViewSizeAndInvSize.z; // PL5001 GetPixelPosition(Parameters)
        }
        export void M_Mark(inout material m) { UE.DreamPassOutput(Output0 = Across()); }";
    let node = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
        export void PP_Node(inout material m) {
            float2 At = UE.ScreenPosition().ViewportUV + 3.0 * UE.SceneTexelSize(); // PL5001 1 / UE.ViewSize()
            m.EmissiveColor = UE.SceneTexture(SceneTextureId = PostProcessInput0, Coordinates = At).Color.rgb; }";
    let blur = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
        /// @custom
        float3 Shift(float3 Here) {
            float2 At = GetDefaultSceneTextureUV(Parameters, 14) + GetSceneTextureBufferSize(14).zw;
            At += 0.02; // PL5001 step the view's UV
            return Here + SceneTextureLookup(ClampSceneTextureUV(At, 14), 14, false).rgb;
        }
        export void PP_Blur(inout material m) {
            m.EmissiveColor = Shift(UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.rgb); }";
    check(pipeline, &[("M_Mark.dss", mesh), ("PP_Node.dss", node), ("PP_Blur.dss", blur)]);
}

#[test]
fn a_nan_that_a_compute_pass_stores_in_bytes_is_found() {
    let pipeline = "
        buffer One : R8(Export = true);
        buffer Four : RGBA8(Export = true);
        buffer Wide : RGBA16F(Export = true);
        pass Store : compute { write Out = One; hlsl { Out[Id.xy] = sqrt(Id.x - 9.0); } } // PL5006 to One
        pass Second : compute { write A = Wide; write B = Four; hlsl { A[Id.xy] = 1; B[Id.xy] = log(Id.y - 9.0); } } // PL5006 to Four
        pass Update : compute { write Out = Four; hlsl { Out[Id.xy] += sqrt(Id.x - 9.0); } } // PL5006 to Four
        pass Absent : compute { write Out = One; hlsl { Out[Id.xy] = float4(1, sqrt(Id.xxx - 9.0)); } }
        pass Replaced : compute { write Out = Four; hlsl { Out[Id.xy] = sqrt(Id.x - 9.0); Out[Id.xy] += 0.5; } }
        pass Large : compute { write Out = Four; hlsl { Out[Id.xy] = 1e30 * Id.x; } }";
    check(pipeline, &[]);
}

#[test]
fn a_displaced_mark_of_a_few_pixels_is_found() {
    let mark = |name, condition: &str, value: &str, expected: &str| {
        let code = format!("Out = DreamPassSample(Scene, UV);\nif ({condition}) Out.rgb {value}; {expected}");
        format!("pass Before{name} : copy {{ read Kept; write SceneColor; }}\n{}", pixel(name, &code))
    };
    let red = "= float3(9, 0, 0)";
    let passes = [
        "buffer Kept : RGBA16F;\npass Keep : copy { read SceneColor; write Kept; }\n".to_owned(),
        mark("Dot", "all(uint2(SvPosition.xy) == uint2(View.ViewSizeAndInvSize.xy / 2))", red, "// PL5001 `offset`"),
        mark("Square", "all(abs(SvPosition.xy - float2(140, 70)) < 1)", "+= 2", "// PL5001 `offset`"),
        mark("Dark", "all(abs(SvPosition.xy - float2(60, 75)) < float2(1.6, 0.6))", "= 0", "// PL5001 `offset`"),
        mark("Sized", "all(abs(Pixel + 0.5 - SceneSize.xy / 2) < 1)", red, "// PL5001 `padded`"),
        mark("Sound", "all(Pixel == uint2(View.ViewSizeAndInvSize.xy / 2))", red, ""),
        // A point sample on the edge between two texels takes either, as it is rounded.
        "buffer Half : RGBA16F(Scale = 0.5, Export = true);
        pass Halve : fullscreen { read Scene = SceneColor; write Out = Half; hlsl {
            Out = Scene.SampleLevel(DP_PointClamp, DreamPassSceneUV(UV), 0).r > 8; } }\n"
            .to_owned(),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_small_spot_that_is_dithered_is_no_displaced_mark() {
    let spot = |(index, (centre, radius, density))| {
        let code = format!(
            "float Noise = frac(52.9829189 * frac(dot(SvPosition.xy, float2(0.06711056, 0.00583715))));
            Out = {density} * (1 - length(Pixel - float2({centre})) / {radius}) > Noise;"
        );
        pixel(&format!("Spot{index}"), &code)
    };
    let spots = [("100, 60", 5, 0.3), ("40, 30", 5, 0.3), ("70, 50", 6, 0.2), ("120, 25", 4, 0.4), ("85, 35", 8, 0.1)];
    check(&spots.into_iter().enumerate().map(spot).collect::<String>(), &[]);
}

#[test]
fn the_scenes_corner_in_an_own_buffer_is_found_at_its_line() {
    let pipeline = "
        buffer A : RGBA16F(Export = true);
        pass Both : compute { write Out = SceneColor; write Copy = A; hlsl {
            uint2 At = DP_ViewRect.xy + Id.xy;
            Out[At] = 1;
            Copy[At] = 1; } } // PL5001 `Copy` is the pipeline's own buffer
        pass Sound : compute { write Out = A; hlsl { Out[DP_ViewRect.xy + Id.xy] = 0.5; } }
        pass Ramp : fullscreen { write Out = A; hlsl {
            Out.xy = (SvPosition.xy - View.ViewRectMin.xy) / 100; } } // PL5001 subtract `DP_ViewRect.xy`
        pass Scaled : fullscreen { write Out = A; hlsl {
            float2 At = SvPosition.xy * View.BufferSizeAndInvSize.zw;
            Out = CalcSceneDepth(At) / 1000; } } // PL5001 DreamPassSceneUV(UV)";
    check(pipeline, &[]);
}

#[test]
fn a_pixel_of_the_upscaled_picture_on_the_scenes_textures_is_found_at_its_line() {
    // It is as wrong plainly as under a condition, so what differs is only what it reads past the view.
    let code = "float2 At = SvPosition.xy * View.BufferSizeAndInvSize.zw; // PL5003 DreamPassSceneUV(UV)
        Out = CalcSceneDepth(At) / 1000;";
    let scene = SCENE.replace("[view]", "[view]\nscreen_percentage = 70");
    check(&on_scene("Late", "fullscreen", "Injection = PostProcess.AfterTonemap;", code), &[("scene.toml", &scene)]);
}

#[test]
fn a_nan_or_a_long_loop_is_found_at_its_line_if_only_one_can_be_the_cause() {
    let pipeline = "
        buffer A : RGBA16F(Export = true);
        buffer B : RGBA16F(Export = true);
        buffer C : RGBA16F(Export = true);
        pass Power : fullscreen { write Out = A; hlsl {
            Out = sqrt(saturate(UV.y)) / 2;
            Out += pow(UV.x - 0.5, 2.2); } } // PL5006 pow(max(X, 0), Y)
        pass Share : fullscreen { write Out = B; hlsl {
            float Sum = floor(UV.x * 2);
            Out = Sum / Sum; } } // PL5006 0 / 0 here
        pass Either : fullscreen { write Out = C; hlsl { // PL5006 look for
            Out = sqrt(UV.y);
            Out += sqrt(UV.x - 0.5); } }
        pass March : fullscreen { write Out = A; hlsl {
            for (int I = 0; I < 4; ++I) Out += 0.1;
            while (Pixel.x + Pixel.y < 2) Out.x = 1 - Out.x; } } // PL5007 cut short";
    check(pipeline, &[]);
}

#[test]
fn grain_is_no_fault_whatever_its_size_and_its_seed() {
    let grain = |(index, (seed, mixed))| {
        let code = format!(
            "float Noise = frac(sin(dot({seed}, float2(12.9898, 78.233))) * 43758.5453) - 0.5;
            Out = DreamPassSample(Scene, UV) {mixed};"
        );
        pixel(&format!("Grain{index}"), &code)
    };
    let grains = [
        ("floor(SvPosition.xy / 3)", "+ 0.1 * Noise"),
        ("floor(SvPosition.xy / 4)", "* (1 + 0.3 * Noise)"),
        ("floor(SvPosition.xy / 8)", "+ 0.1 * Noise"),
        ("SvPosition.xy * OutSize.zw", "+ Noise / 255"),
        ("DreamPassSceneUV(UV)", "+ 0.05 * Noise"),
        ("DreamPassSceneUV(UV)", "* (1 + 0.3 * Noise)"),
    ];
    check(&grains.into_iter().enumerate().map(grain).collect::<String>(), &[]);
}

#[test]
fn grain_hides_no_fault() {
    let grainy = |name, seed, code| {
        let noise = format!("frac(sin(dot({seed}, float2(12.9898, 78.233))) * 43758.5453) - 0.5");
        pixel(name, &format!("{code}\nOut += 0.05 * ({noise});"))
    };
    let passes = [
        grainy("Ramp", "floor(Pixel / 4)", "Out = SvPosition.y / 200; // PL5001 includes the view's corner"),
        grainy("Load", "floor(SvPosition.xy / 4)", "Out = Scene.Load(int3(Pixel, 0)); // PL5001 DreamPassLoad"),
        grainy(
            "Step",
            "DreamPassSceneUV(UV)",
            "Out = DreamPassSample(Scene, UV * 0.9 + 2 * SceneSize.zw); // PL5001 whole texture",
        ),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn a_conversion_too_many_or_in_the_wrong_space_is_found_at_its_line() {
    let passes = [
        pixel(
            "Twice",
            "float2 At = DreamPassSceneUV(UV);\nOut = CalcSceneDepth(ViewportUVToBufferUV(At)) / 1000; // PL5001 already",
        ),
        pixel("Vignette", "float2 At = DreamPassSceneUV(UV); // PL5001 use `UV`\nOut = 1 - length(At - 0.5);"),
        pixel(
            "Size",
            "float2 Size = DP_ViewRect.zw; // PL5001 far corner\nOut = DreamPassSample(Scene, Pixel / Size);",
        ),
        "buffer Own : RGBA32F(Export = true);
        pass Rays : fullscreen { write Out = Own; hlsl {
            Out.xyz = SvPositionToTranslatedWorld(float4(SvPosition.xy, 0.01, 1)); } } // PL5001 own buffer
        pass Second : compute { write Kept = Own; write Out = SceneColor; hlsl {
            Kept[Id.xy] = 1;
            Out[DP_ViewRect.xy + Id.xy] = 1; } } // PL5001 put `Out` first"
            .to_owned(),
    ];
    check(&passes.concat(), &[]);
}

#[test]
fn each_clamp_that_is_advised_mends_the_read() {
    let late = "Injection = PostProcess.AfterTonemap;";
    let size = "float2 Size = round((SceneUVRect.zw - SceneUVRect.xy) * SceneSize.xy);";
    // Each has its injection, a read at `At`, where that is, and the clamp.
    let reads = [
        (
            "",
            "CalcSceneDepth(At) / 1000",
            "float2 At = DreamPassSceneUV(UV) + 2 * SceneSize.zw",
            "clamp(At, View.BufferBilinearUVMinMax.xy, View.BufferBilinearUVMinMax.zw)",
        ),
        (
            "",
            "Scene[At]",
            "int2 At = SvPosition.xy + 2",
            "clamp(At, View.ViewRectMin.xy, View.ViewRectMin.xy + View.ViewSizeAndInvSize.xy - 1)",
        ),
        (late, "DreamPassLoad(Scene, At)", "int2 At = Pixel + 2", "clamp(Pixel, 0, Size - 1)"),
        (late, "DreamPassSample(Scene, At)", "float2 At = UV + 2 / Size", "clamp(UV, 0.5 / Size, 1 - 0.5 / Size)"),
        (
            late,
            "Scene[At]",
            "int2 At = SvPosition.xy + 2",
            "clamp(At, round(SceneUVRect.xy * SceneSize.xy), round(SceneUVRect.zw * SceneSize.xy) - 1)",
        ),
        (
            late,
            "Scene.SampleLevel(DP_PointClamp, At, 0)",
            "float2 At = (SvPosition.xy + 2) * SceneSize.zw",
            "clamp(At, SceneUVRect.xy + 0.5 * SceneSize.zw, SceneUVRect.zw - 0.5 * SceneSize.zw)",
        ),
    ];
    let pair = |(index, (more, read, at, clamp)): (usize, (&str, &str, &str, &str))| {
        let clamped = clamp.replace("(Pixel,", "(At,").replace("(UV,", "(At,");
        let codes = [
            format!("{size} {at};\nOut = {read}; // PL5003 {clamp}"),
            format!("{size} {at}; At = {clamped}; Out = {read};"),
        ];
        let [faulty, mended] = [0, 1].map(|it| on_scene(&format!("Read{index}_{it}"), "fullscreen", more, &codes[it]));
        faulty + &mended
    };
    let scene = SCENE.replace("[view]", "[view]\nscreen_percentage = 50");
    check(&reads.into_iter().enumerate().map(pair).collect::<String>(), &[("scene.toml", &scene)]);
}
