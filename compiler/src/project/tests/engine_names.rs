//! The engine's names mean here what they mean in Unreal, and ours mean nothing.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::BuiltIn;
use passlab_model::shader::{Layout, Source};
use passlab_model::source::apply_edits;

use super::{Workspace, one_pass};

fn body(shared: &str, statements: &str) -> Workspace {
    let shared = if shared.is_empty() { String::new() } else { format!("hlsl {{\n{shared}\n}}\n") };
    Workspace::new(&[("A.dsp", &(shared + &one_pass("fullscreen", &format!("hlsl {{\n{statements}\n}}"))))])
}

fn post_process(statements: &str) -> Workspace {
    let material = format!(
        "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
        /// @custom\nfloat3 F(float3 Anchor) {{\n{statements}\n}}
        export void PP(inout material m) {{ m.EmissiveColor = F(UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.rgb); }}"
    );
    let pass = "pass P : fullscreen { Injection = PostProcess.AfterDOF; Material = \"PP\"; write SceneColor; }";
    Workspace::new(&[("A.dsp", pass), ("PP.dss", &material)])
}

impl Workspace {
    #[track_caller]
    fn only(&self) -> &Diagnostic {
        let [only] = &self.project.diagnostics[..] else { panic!("{:?}", self.project.diagnostics) };
        only
    }

    /// Applies the first diagnostic's fix, checks that nothing is left to report, and returns the file.
    #[track_caller]
    fn fixed(mut self) -> String {
        let Diagnostic { location, fix, .. } = self.project.diagnostics[0].clone();
        let text = apply_edits(&self.files[&location.path], &fix.expect("it has a fix").edits);
        self.files.insert(location.path, text.as_str().into());
        self.compile();
        self.assert_says(&[]);
        text
    }

    fn textures(&self) -> Vec<Source> {
        self.assert_says(&[]);
        let textures = self.shader(0).resources.iter().filter(|it| matches!(it.layout, Layout::Texture { .. }));
        textures.map(|resource| resource.source.clone()).collect()
    }
}

#[test]
fn the_macros_need_the_names_that_they_paste() {
    let refused = [
        ("float4 F(Texture2D T) { return DreamPassSample(T, 0.5); }", "Out = F(In);", "DreamPassSample(T, 0.5)"),
        (
            "float4 F(Texture2D T, float4 TUVRect) { return DreamPassLoad(T, 0); }",
            "Out = F(In, InUVRect);",
            "DreamPassLoad(T, 0)",
        ),
        ("", "Out = DreamPassLoad(DP_Input0, Pixel);", "DreamPassLoad(DP_Input0, Pixel)"),
        (
            "",
            "Out = DreamPassSample(SceneTexturesStruct.GBufferATexture, UV);",
            "DreamPassSample(SceneTexturesStruct.GBufferATexture, UV)",
        ),
        ("", "Texture2D All[1] = { In }; Out = DreamPassSample(All[0], UV);", "DreamPassSample(All[0], UV)"),
        ("", "#define SOURCE In\nOut = DreamPassSample(SOURCE, UV);", "DreamPassSample(SOURCE, UV)"),
        // The read's name is a macro, which expands on its way through another.
        ("#define TAP(T) DreamPassSample(T, UV)", "Out = TAP(In);", "TAP(In)"),
    ];
    for (shared, statements, call) in refused {
        let workspace = body(shared, statements);
        workspace.assert_says(&[&format!("PL1005 {call}")]);
        assert!(workspace.only().is_error() && workspace.shader_ids().len() == 1, "{call}");
    }
    let helper =
        "float4 F(Texture2D T, float4 TUVRect, float4 TSize) { return DreamPassSample(T, 0.5) + DreamPassLoad(T, 0); }";
    body(helper, "Out = F(In, InUVRect, InSize);").assert_says(&[]);
    body("", "#define TAP(At) DreamPassSample(In, At)\nOut = TAP(DreamPassSample(In, UV).xy);").assert_says(&[]);
    body("", "Out = DreamPassSample(Inn, UV);").assert_says(&["DSH8322 Inn"]);
}

#[test]
fn an_included_function_may_sample_a_read_of_one_pass() {
    let pipeline = "pass A : fullscreen { read Scene = SceneColor; write SceneColor; Shader = \"S.usf\"; Entry = A; }
        pass B : fullscreen { write SceneColor; Shader = \"S.usf\"; Entry = B; }";
    let shader = "#include \"L.ush\"\nfloat4 A() : SV_Target { return Used(); }\nfloat4 B() : SV_Target { return 1; }";
    let library =
        "float4 Used() { return DreamPassSample(Scene, 0.5); }\nfloat4 Spare() { return DreamPassLoad(Scene, 0); }";
    Workspace::new(&[("A.dsp", pipeline), ("S.usf", shader), ("L.ush", library)]).assert_says(&[]);
}

#[test]
fn a_missing_include_is_added_in_every_form_of_code() {
    const INCLUDE: &str = "#include \"/Engine/Private/Random.ush\"";
    const MAIN: &str = "float4 Main() : SV_Target { return RandFast(1) + PseudoRandom(2); }";
    let pipeline = |text: &str| Workspace::new(&[("A.dsp", text), ("S.usf", &format!("\u{FEFF}{MAIN}"))]);
    let statements = one_pass("fullscreen", "hlsl { Out = RandFast(Pixel); }");
    let forms = [
        (
            format!("// Noise.\n\n/// One.\n{statements}"),
            format!("// Noise.\n\nhlsl\n{{\n    {INCLUDE}\n}}\n\n/// One."),
        ),
        (format!("hlsl\r\n{{\r\n\tstatic float K;\r\n}}{statements}"), format!("{{\r\n\t{INCLUDE}\r\n\tstatic")),
        (one_pass("fullscreen", &format!("hlsl {{ {MAIN} }}")), format!("hlsl {{\n    {INCLUDE}\n    float4")),
        (format!("hlsl {{ {MAIN} }}\n{}", one_pass("fullscreen", "Entry = Main;")), format!("hlsl {{\n    {INCLUDE}")),
        (one_pass("fullscreen", "Shader = \"S.usf\"; Entry = Main;"), format!("\u{FEFF}{INCLUDE}\nfloat4")),
    ];
    for (text, expected) in forms {
        let workspace = pipeline(&text);
        workspace.assert_says(&["PL1505 RandFast"]);
        let fixed = workspace.fixed();
        assert!(fixed.contains(&expected), "{fixed}");
    }
    let too_late =
        one_pass("fullscreen", &format!("hlsl {{\n{INCLUDE}\nfloat4 Main() : SV_Target {{ return F(); }} }}"));
    pipeline(&format!("hlsl {{ float F() {{ return RandFast(1); }} }}\n{too_late}")).assert_says(&["PL1505 RandFast"]);
}

#[test]
fn an_include_is_needed_only_for_the_engines_own_name_in_a_pass() {
    body("", "FGBufferData G = (FGBufferData)0; Out.rgb = LinearToSrgb(SHADINGMODELID_UNLIT);")
        .assert_says(&["PL1505 FGBufferData", "PL1505 LinearToSrgb"]);
    body("float RandFast(float X) { return X; }", "Out = RandFast(1.0);").assert_says(&[]);
    body("", "#if 0\nOut = RandFast(1);\n#endif").assert_says(&[]);
    post_process("return RandFast(1);").assert_says(&[]);
}

#[test]
fn internal_names_are_neither_usable_nor_suggested() {
    for name in ["PL_PixelScale", "PL_Position", "::PL_Padding", "PL_SceneUVRect()", "DP_PixelScale", "PL_Paddin"] {
        let workspace = body("", &format!("Out = {name}.x;"));
        let error = workspace.only();
        assert!(
            error.message.starts_with("there is no") && !error.help.iter().any(|help| help.contains("PL_")),
            "{error:?}"
        );
    }
    for name in ["PL_Pass.DP_Weight", "PL_CustomStencil[uint2(0, 0)].x", "PL_HereUV.x"] {
        assert!(post_process(&format!("return {name};")).only().message.starts_with("there is no"), "{name}");
    }
    body(
        "SamplerState PL_LinearWrap;",
        "Out = In.SampleLevel(PL_LinearWrap, UV, 0) + DP_Input1.Sample(PL_LinearWrap, UV);",
    )
    .assert_says(&["PL1502 PL_LinearWrap"]);
}

#[test]
fn an_engine_name_that_nothing_spells_is_still_suggested() {
    assert!(body("", "Out = Luminanse(1);").fixed().contains("Luminance(1)"));
    assert!(body("", "Out = ResolvedVeiw.GameTime;").fixed().contains("ResolvedView"));
}

#[test]
fn a_users_own_name_may_start_as_ours_do() {
    let mut workspace = body(
        "static float PL_Padding = 2; float PL_Foo() { return PL_Padding; }",
        "float PL_Position = PL_Foo(); Out = PL_Position * Gain;",
    );
    workspace.edit("A.dsp", "param Gain", "param PL_Gain");
    workspace.edit("A.dsp", "* Gain", "* PL_Gain");
    workspace.assert_says(&[]);
    let mut workspace = post_process("return PL_Color;");
    workspace.edit("PP.dss", "Anchor", "PL_Color");
    workspace.assert_says(&[]);
}

#[test]
fn unreal_4_is_rewritten_as_unreal_5() {
    let fixed = |code: &str| body("", &format!("Out.xyz = {code};")).fixed();
    for code in ["View.WorldCameraOrigin", "DFHackToFloat(View.WorldCameraOrigin)", "PrimaryView.WorldCameraOrigin"] {
        assert!(fixed(code).contains("= DFHackToFloat(PrimaryView.WorldCameraOrigin);"), "{code}");
    }
    assert!(
        fixed("1 - ResolvedView.PreViewTranslation").contains("1 - DFHackToFloat(ResolvedView.PreViewTranslation);")
    );
    assert!(
        fixed("ResolvedView.PreViewTranslation.xyz").contains("DFHackToFloat(ResolvedView.PreViewTranslation).xyz")
    );
    assert!(fixed("mul(Out, ResolvedView.ClipToWorld).xyz").contains("DFHackToFloat(ResolvedView.ClipToWorld))"));
    assert!(post_process("return GetWorldPosition(Parameters);").fixed().contains("DFHackToFloat(GetWorldPosition("));
    for (shared, statements) in [
        ("SCREEN_PASS_TEXTURE_VIEWPORT(Input)\nfloat F() { return 1; }", ""),
        ("", "SCREEN_PASS_TEXTURE_VIEWPORT(Input);"),
    ] {
        let said = body(shared, statements).project.diagnostics;
        assert!(said[0].help.as_ref().is_some_and(|help| help.contains("`XUVRect`")), "{said:?}");
    }
}

#[test]
fn a_constant_id_binds_only_its_own_textures() {
    let (color, depth) = (Source::Scene(BuiltIn::SceneColor), Source::Scene(BuiltIn::SceneDepth));
    let look = |before: &str, id: &str| {
        let uv = format!("ClampSceneTextureUV(GetDefaultSceneTextureUV(Parameters, {id}), {id})");
        post_process(&format!("{before}\nreturn SceneTextureLookup({uv}, {id}, false).rgb;")).textures()
    };
    assert_eq!(look("", "14"), std::slice::from_ref(&color));
    for (before, id) in [("", "PPI_SceneDepth"), ("const uint Id = 1;", "Id"), ("#define ID (3 - 2)", "ID")] {
        assert_eq!(look(before, id), [color.clone(), depth.clone()], "{id}");
    }
    assert_eq!(look("", "Anchor.x").len(), 10);
}

#[test]
fn the_g_buffers_rarer_members_are_bound_only_when_named() {
    let count = |member: &str| {
        let include = "#include \"/Engine/Private/DeferredShadingCommon.ush\"";
        body(include, &format!("Out = GetGBufferData(UV).{member}.x;")).textures().len()
    };
    assert_eq!(["Roughness", "CustomData", "Anisotropy"].map(count), [7, 8, 8]);
}

#[test]
fn a_body_is_told_what_unreal_would_lack() {
    let offset = "/// @custom\nfloat3 F() { return Parameters.WorldPosition_CamRelative; }
        export void M(inout material m) { m.WorldPositionOffset = F(); }";
    assert!(Workspace::new(&[("M.dss", offset)]).fixed().contains("GetTranslatedWorldPosition(Parameters)"));

    let method = post_process("struct S { float2 F() { return GetViewportUV(Parameters); } } s; return s.F().xyx;");
    method.assert_says(&["DSH8322 Parameters"]);
}

#[test]
fn code_can_tell_the_renderer_and_the_domain() {
    let require = |condition: &str| format!("#if !({condition})\n#error It is false.\n#endif\n");
    let renderer = require("FEATURE_LEVEL > FEATURE_LEVEL_ES3_1 && SHADING_PATH_DEFERRED && !SHADING_PATH_MOBILE");
    body("", &(renderer.clone() + &require("!POST_PROCESS_MATERIAL"))).assert_says(&[]);
    post_process(&(renderer + &require("POST_PROCESS_MATERIAL") + "return 1;")).assert_says(&[]);
    let domain = require("MATERIAL_DOMAIN_SURFACE && !POST_PROCESS_MATERIAL");
    let surface = format!(
        "/// @custom\nfloat F() {{\n{domain}return 1; }}\nexport void M(inout material m) {{ m.BaseColor = F(); }}"
    );
    Workspace::new(&[("M.dss", &surface)]).assert_says(&[]);
    assert!(post_process(&(require("SHADING_PATH_MOBILE") + "return 1;")).only().is_error());
}

#[test]
fn a_switch_of_the_engine_is_right_or_gets_a_warning() {
    let known =
        "HAS_INVERTED_Z_BUFFER && SM6_PROFILE && COMPILER_HLSL && COMPILER_DXC && !COMPILER_METAL && !MY_SWITCH";
    body("", &format!("#if !({known})\n#error It is false.\n#endif\n")).assert_says(&[]);
    body("", "#if ENGINE_MAJOR_VERSION >= 5\n#endif\n").assert_says(&["PL1006 ENGINE_MAJOR_VERSION"]);
    post_process("#ifdef MATERIALBLENDING_MASKED\n#endif\nreturn 1;").assert_says(&["PL1006 MATERIALBLENDING_MASKED"]);
    let chosen = "#ifndef SUBSTRATE_ENABLED\n#define SUBSTRATE_ENABLED 0\n#endif\n#if SUBSTRATE_ENABLED\n#endif\n";
    body("", chosen).assert_says(&[]);
    body("", "#if SHADING_PATH_MOBILE && IS_BASE_PASS\n#if IS_NANITE_PASS\n#endif\n#endif\n").assert_says(&[]);
}
