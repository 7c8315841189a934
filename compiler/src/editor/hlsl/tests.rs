//! In these texts, `$` is the cursor.

use std::fmt::Write;

use passlab_model::editor::SymbolKind;
use passlab_model::source::{FilePath, Files, Span, apply_edits};

use super::analysis::Analysis;
use crate::Compiler;
use crate::shader::pass::unbound_request;
use crate::shader::{OtherFunctions, engine};

struct Case {
    files: Files,
    path: FilePath,
    offset: u32,
}

fn project(files: &[(&str, &str)]) -> Case {
    let (path, offset) = files.iter().find_map(|(path, text)| Some(((*path).into(), text.find('$')? as u32))).unwrap();
    Case {
        files: files.iter().map(|(path, text)| ((*path).into(), text.replace('$', "").into())).collect(),
        path,
        offset,
    }
}

fn body(code: &str) -> Case {
    let pass = format!(
        "pass P : fullscreen {{ read In = SceneDepth; write Out = SceneColor; param Gain = 2.0; hlsl {{\n{code}\n}} }}"
    );
    project(&[(
        "A.dsp",
        &format!("// 中文 😀\nhlsl {{\n// Halves it.\nfloat Half(float X) {{ return X / 2; }} }}\n{pass}"),
    )])
}

impl Case {
    /// Checks that the first names are offered and the others are not.
    #[track_caller]
    fn offers(&self, present: &[&str], absent: &[&str]) {
        let items = Compiler::new().editor(&self.files).complete(&self.path, self.offset).unwrap().items;
        let is_offered = |name: &&&str| items.iter().any(|item| item.label == **name);
        assert_eq!(present.iter().chain(absent).filter(is_offered).copied().collect::<Vec<_>>(), present);
    }

    fn hover(&self) -> String {
        Compiler::new()
            .editor(&self.files)
            .hover(&self.path, self.offset)
            .map_or_else(String::new, |it| format!("{} | {}", it.code, it.doc))
    }

    fn parameter(&self) -> String {
        let help = Compiler::new().editor(&self.files).signature_help(&self.path, self.offset).unwrap();
        let signature = &help.signatures[help.active_signature];
        signature.label[signature.parameters[help.active_parameter].range()].to_owned()
    }

    fn definition(&self) -> Option<String> {
        let found = Compiler::new().editor(&self.files).definition(&self.path, self.offset)?;
        Some(format!("{} {}", found.path, &self.files[&found.path][found.span.range()]))
    }

    /// The files that change, once the name is `New`.
    fn renamed(&self) -> Result<Vec<String>, String> {
        let files = Compiler::new().editor(&self.files).rename(&self.path, self.offset, "New")?;
        Ok(files.iter().map(|file| apply_edits(&self.files[&file.path], &file.edits)).collect())
    }
}

#[test]
fn banners_and_file_headers_are_not_descriptions() {
    let cases = [
        ("// Halves it,\n//\n// exactly.\n", "Halves it, exactly."),
        ("// ======\n// Maths\n// ======\n", ""),
        ("// ======\r\n// Maths\r\n// ======\r\n// Halves it.\r\n", "Halves it."),
        ("//------\n// Maths\n//------\n//\n/// Halves it.\n", "Halves it."),
        ("// --- Maths ---\n// Halves it.\n", "Halves it."),
        ("////////\n// Maths\n////////\n", ""),
        ("// - halves it\n// -1 gives -0.5\n", "- halves it -1 gives -0.5"),
        ("// Copyright Someone.\n// All rights reserved.\n", ""),
        ("#pragma once\n\n// Lib.ush: helpers for passes.\n", ""),
        ("// Copyright Someone.\n\n// Halves it.\n", "Halves it."),
        ("static float A;\n// Halves it. MIT license.\n", "Halves it. MIT license."),
    ];
    let pipeline =
        "hlsl {\n#include \"Fx/Lib.ush\"\n}\npass P : fullscreen { write Out = SceneColor; hlsl { Out = Ha$lf(1); } }";
    for (above, description) in cases {
        let library = format!("{above}float Half(float X) {{ return X / 2; }}");
        let hover = project(&[("A.dsp", pipeline), ("Fx/Lib.ush", &library)]).hover();
        assert_eq!(hover, format!("float Half(float X) | {description}"), "{above}");
    }
    let uniform = project(&[("A.dsp", "/// =====\n/// How strong.\n/// =====\nuniform float Ga$in = 1;")]).hover();
    assert!(uniform.ends_with(" | How strong."), "{uniform}");
}

#[test]
fn completion_knows_what_is_in_scope() {
    let present = [
        "Early",
        "In",
        "InSize",
        "InUVRect",
        "Out",
        "OutSize",
        "Gain",
        "UV",
        "Half",
        "View",
        "DP_Time",
        "lerp",
        "UNROLL",
        "float3",
        "DreamPassSample",
    ];
    body("float Early; { float Inner; } Out = $\nfloat Late;").offers(
        &present,
        &["Inner", "Late", "X", "Id", "PL_Position", "PL_PixelScale", "PL_OF_READ", "Parameters", "DreamPassMainPS"],
    );
    body("for (int I = 0; I < 2; ++I) { Out += sat$ }").offers(&["I", "saturate"], &[]);
    body("// Ga$").offers(&[], &["Gain"]);
    body("Out = 1.$").offers(&[], &["x", "Gain"]);
    project(&[(
        "A.dsp",
        "hlsl { float F(float X) { return $ } }\npass P : compute { write Out = SceneColor; hlsl {} }",
    )])
    .offers(&["X", "View"], &["Out", "Id"]);
}

#[test]
fn completion_follows_a_dot() {
    body("Out = View.$").offers(&["GameTime", "ViewToClip"], &["lerp"]);
    body("Out = View.ViewForward.$;").offers(&["x", "xy", "xyz", "rgb"], &["w"]);
    body("Out = 2 * (UV + 1).x$;").offers(&["y"], &["z"]);
    body("In.$\nfloat Next = 1;").offers(&["SampleLevel", "Load"], &["x"]);
    body("float Depth = GetScreenSpaceData(UV).GBuffer.Ro$").offers(&["Roughness"], &[]);
    body("Out = lerp(0, DreamPassSample(In, UV).$").offers(&["rgba"], &[]);
}

#[test]
fn a_function_that_no_pass_calls_gets_answers_from_the_first_pass_that_really_includes_it() {
    let pipeline = "pass A : fullscreen { write SceneColor; param K = 1; Shader = \"A.usf\"; Entry = Main; }
        pass B : fullscreen { write SceneColor; param K = float2(1, 2); Shader = \"B.usf\"; Entry = Main; }";
    let with_library = |code: &str| {
        let library = format!("#define GET(x) Get##x()\n// One.\nint3 GetA() {{ return 1; }}\nvoid F() {{ {code}; }}");
        let (cut, live) = ("#if 0\n#include \"C.ush\"\n#endif", "#include \"C.ush\"");
        project(&[("A.dsp", pipeline), ("A.usf", cut), ("B.usf", live), ("C.ush", &library)])
    };
    assert_eq!(with_library("$K").hover(), "float2 K | A param of the pass.");
    assert_eq!(with_library("Get$A()").hover(), "int3 GetA() | One.");
    assert_eq!(with_library("GET(A).x$y").hover(), "int2 xy | Part of a int3.");
    with_library("Ge$").offers(&["GetA"], &[]);
}

#[test]
fn completion_in_an_include_offers_every_function_without_checking_their_bodies() {
    let library = "// Opens with {.\nfloat A(float X = 1) { float InA = X; { return InA; } }\nstatic float K;
        template<typename T> T B(T X) {\n#if 1\nreturn X;\n#endif\n}\nfloat2 A(float2 X) { return X; }
        void Here() { float Mine; $ }\nvoid Open() { float Y = 1;\nvoid Last() { float InLast; }";
    let case = project(&[("L.ush", library)]);
    case.offers(&["Mine", "A", "B", "K", "Open", "Last"], &["InA", "InLast"]);

    let mut compiler = Compiler::new();
    let editor = compiler.editor(&case.files);
    let whole = Analysis::new(super::shaders::at(&editor, &case.path, case.offset).unwrap(), &case.files);
    let globals = |analysis: &Analysis| -> Vec<_> {
        let all = analysis.symbols.definitions.iter();
        let globals = all.filter(|found| found.visibility == passlab_hlsl::Visibility::Global);
        globals.map(|found| (found.declaration.clone(), analysis.doc(found))).collect()
    };
    let has_local = |analysis: &Analysis| analysis.symbols.definitions.iter().any(|found| found.name == "InA");
    let around = super::context::with_context(&editor, &case.path, case.offset, OtherFunctions::Declared, &|context| {
        Some((globals(context.analysis), has_local(context.analysis)))
    });
    assert!(has_local(&whole));
    assert_eq!(around, Some((globals(&whole), false)));
}

#[test]
fn a_shader_file_sees_the_bindings_of_the_pass_whose_entry_it_is_in() {
    let pipeline =
        "pass A : compute { Shader = \"Fx/S.usf\"; Entry = A; Threads = int2(8, 8); write First = SceneColor; }
        pass B : compute { Shader = \"Fx/S.usf\"; Entry = B; Threads = int2(8, 8); write Second = SceneColor; }";
    project(&[("A.dsp", pipeline), ("Fx/S.usf", "void A() {}\nvoid B() { $ }")]).offers(&["Second"], &["First"]);
    project(&[("A.dsp", pipeline), ("Fx/S.usf", "#include \"../L.ush\""), ("L.ush", "void F() { $ }")])
        .offers(&["First"], &[]);
    project(&[("Alone.ush", "namespace N { float K; }\nfloat F() { return N::$ }")]).offers(&["K"], &["View"]);
    project(&[("Fx/S.usf", "#include \"$\""), ("Lib/L.ush", "")])
        .offers(&["../Lib/L.ush", "/Engine/Private/Common.ush"], &["S.usf"]);
}

#[test]
fn a_custom_body_sees_its_parameters() {
    let custom =
        |code: &str| project(&[("M.dss", &format!("/// @custom\nfloat3 F(Texture2D T, float2 At) {{ {code} }}"))]);
    custom("return $").offers(&["T", "TSampler", "At", "Texture2DSample"], &["DP_Time"]);
    custom("return $").offers(
        &["Parameters", "SceneTextureLookup", "PPI_SceneDepth", "ResolvedView"],
        &["PL_HereUV", "PL_PARAMETERS"],
    );
    custom("return Parameters.$").offers(&["SvPosition", "TexCoords"], &[]);
    custom("return ResolvedView.$").offers(&["GameTime", "WorldCameraOrigin"], &[]);
    custom("return SceneTextureLookup(At, 14, false).$").offers(&["rgb"], &[]);
    assert_eq!(custom("return SceneTextureLookup(At, $").parameter(), "int Id");
    assert!(
        custom("return GetSceneTexture$ViewSize(1);")
            .hover()
            .starts_with("float4 GetSceneTextureViewSize(int Id) | The size")
    );
    assert!(custom("return Parameters.Camera$Vector;").hover().ends_with("to the eye."));
    custom("return UE.$").offers(&["Time"], &[]);
    custom("return UE.Panner(max(1, 2), $").offers(&[], &["TSampler"]);
    custom("return At.$").offers(&["xy"], &[]);
    assert_eq!(
        custom("float A$ = 1; return A;").renamed().unwrap(),
        ["/// @custom\nfloat3 F(Texture2D T, float2 At) { float New = 1; return New; }"]
    );
}

#[test]
fn hover_gives_types_and_docs() {
    assert_eq!(body("Out = Ha$lf(1);").hover(), "float Half(float X) | Halves it.");
    assert_eq!(body("Out = View.$GameTime;").hover(), "float GameTime | World time in seconds.");
    assert_eq!(
        body("Out = InSi$ze;").hover(),
        "float4 InSize | The size of SceneDepth in texels, and its reciprocal. The view may cover only a part."
    );
    assert_eq!(body("Out = Square$(UV.xyxy);").hover(), "float4 Square(float4 X) | X times X.");
    assert_eq!(body("Out = UV.x$yxy;").hover(), "float4 xyxy | Part of a float2.");
    assert_eq!(body("#define TWO 2 // A pair.\nOut = TW$O;").hover(), "#define TWO 2 | A pair.");
    assert!(body("Out = U$V.x;").hover().starts_with("float2 UV | Pixel over"));
    assert!(
        body("Out = DreamPass$Load(In, 0);")
            .hover()
            .starts_with("float4 DreamPassLoad(Texture2D<float4> Input, int2 Pixel) | One texel")
    );
    assert_eq!(body("Out = DreamPassSample(In, U$V);").hover(), body("Out = U$V.x;").hover());
    assert!(body("Out = le$rp(").hover().contains(" lerp("));
    assert!(body("Out = In.Lo$ad(0);").hover().contains(" Load("));
}

#[test]
fn signature_help_counts_the_commas_of_the_innermost_call() {
    assert_eq!(body("Out = DreamPassSample(In, (UV + float2(1, 2)) * $").parameter(), "float2 UV");
    assert_eq!(body("Out = lerp(1, Half($").parameter(), "float X");
    assert_eq!(body("Out = In.SampleLevel(DP_PointClamp, UV, $);").parameter(), "float level");
    assert_eq!(body("#define MIX(a, b) a + b\nOut = MIX(1, $").parameter(), "b");
}

#[test]
fn definitions_lead_to_the_users_own_text() {
    assert_eq!(body("Out = Hal$f(1);").definition().unwrap(), "A.dsp Half");
    assert!(body("Out = Ga$in;").definition().unwrap().contains("Gain"));
    assert_eq!(body("Out = P$I;").definition(), None);
    let library = ("L.ush", "struct S { float Field; };");
    assert_eq!(
        project(&[("A.usf", "#include \"L.ush\"\nfloat F(S s) { return s.Fi$eld; }"), library]).definition().unwrap(),
        "L.ush Field"
    );
    assert_eq!(project(&[("A.usf", "#include \"L.$ush\""), library]).definition().unwrap(), "L.ush ");
}

#[test]
fn rename_follows_scopes_macros_files_and_entries() {
    let alone = |text| project(&[("A.usf", text)]).renamed().map(|mut texts| texts.remove(0));
    assert_eq!(
        alone("#define TWICE (a + a)\nfloat F(float $a) { { float a; } return TWICE * a; }").unwrap(),
        "#define TWICE (New + New)\nfloat F(float New) { { float a; } return TWICE * New; }"
    );
    assert_eq!(
        alone("#define N$ 2\n#if N\nfloat a[N];\n#endif").unwrap(),
        "#define New 2\n#if New\nfloat a[New];\n#endif"
    );
    assert_eq!(alone("float F(float a$) { float New; return a; }").unwrap_err(), "`New` is in use already");
    assert!(alone("float F() { return P$I; }").is_err());

    let pipeline = "pass A : fullscreen { Shader = \"S.usf\"; Entry = Run; write SceneColor; }";
    let files = |shader| [("A.dsp", pipeline), ("L.ush", "float F() { return 1; }"), ("S.usf", shader)];
    let renamed = project(&files("#include \"L.ush\"\nfloat4 Run() : SV_Target { return F$(); }")).renamed().unwrap();
    assert_eq!(
        renamed,
        ["float New() { return 1; }", "#include \"L.ush\"\nfloat4 Run() : SV_Target { return New(); }"]
    );
    let renamed = project(&files("float4 Ru$n() : SV_Target { return 1; }")).renamed().unwrap();
    assert_eq!(renamed[0], pipeline.replace("Run", "New"));
}

/// The manual lists the engine's names as the editor describes them. `UPDATE_DOCS=1` writes the list.
#[test]
fn the_manual_lists_every_name_of_the_engine() {
    const HEADING: &str = "## Reference\n";
    let mut request = unbound_request(Span::default().in_file(&"A.usf".into()));
    request.chunks.extend_from_slice(&*engine::CUSTOM);
    let analysis = Analysis::new(request, &Files::new());
    let mut tables: Vec<(String, String)> = Vec::new();
    let mut last_name = String::new();
    for definition in &analysis.symbols.definitions {
        let Some((name, declaration)) = analysis.public(definition) else { continue };
        let title = match &definition.visibility {
            _ if definition.kind == SymbolKind::Type || name.starts_with("DP_Input") && name.len() == 9 => continue,
            passlab_hlsl::Visibility::Local(_) => continue,
            passlab_hlsl::Visibility::Member(owner) => format!("Members of `{owner}`"),
            _ if definition.location.path.starts_with("/Plugin/") => "In every pass".to_owned(),
            _ if definition.location.path == *engine::CUSTOM[1].path() => "Only in a `@custom` function".to_owned(),
            _ => "In every pass and `@custom` function".to_owned(),
        };
        if std::mem::replace(&mut last_name, name.clone()) == name {
            continue;
        }
        let doc = analysis.doc(definition);
        assert!(!doc.is_empty(), "`{name}` has no comment");
        if !tables.iter().any(|(known, _)| *known == title) {
            tables.push((title.clone(), String::new()));
        }
        let (_, rows) = tables.iter_mut().find(|(known, _)| *known == title).unwrap();
        _ = writeln!(rows, "| `{declaration}` | {doc} |");
    }
    tables.sort();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/pass-hlsl.md");
    let page = std::fs::read_to_string(file).unwrap();
    let mut current = page[..page.find(HEADING).unwrap() + HEADING.len()].to_owned();
    for (title, rows) in tables {
        _ = write!(current, "\n### {title}\n\n| Name | Meaning |\n|---|---|\n{rows}");
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(file, &current).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap() == current,
        "docs/pass-hlsl.md is out of date: run with UPDATE_DOCS=1"
    );
}
