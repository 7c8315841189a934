use passlab_model::source::{Files, apply_edits};

use crate::{Compiler, editor};

const DECLARATIONS: &str = "/// @desc 强度 😀\nuniform float Gain = 0.5;\nuniform bool On;\nconst float Half = 1.0 / 2;\n\
    buffer Heat : R16F(Scale = Half, History = true, Export = true);\nbuffer Z : Depth32;\n\
    hlsl { float4 Draw() { return 1; } [numthreads(1, 1, 1)] void Fill() { Out[uint2(0, 0)] = OutSize; } }\n";

const OTHER_FILES: [(&str, &str); 6] = [
    (
        "Post.dss",
        "#pragma material(Domain = PostProcess)\nuniform float Tint = 1;\nexport void Post(inout material m) { m.Emissive = UE.UserSceneTexture(UserSceneTexture = \"Warm\").Color.rgb * Tint; }",
    ),
    (
        "Ground.dss",
        "export void Ground(inout material m) { m.Emissive = UE.DreamPassBuffer(Pipeline = \"A\", Buffer = \"Heat\").rgb; }",
    ),
    ("Fx/Blur.usf", "#include \"Tap.ush\"\nfloat4 Blur() : SV_Target { return Tap(); }"),
    ("Fx/Tap.ush", "float4 Tap() { return Source.Load(0) * SourceSize; }"),
    (
        "B.dsp",
        "pass P : fullscreen { Shader = \"Fx/Blur.usf\"; Entry = Blur; read Source = SceneDepth; write SceneColor; }",
    ),
    ("scene.toml", "layers = [\"Hero\", \"X Ray\"]\n[[activation]]\npipeline = \"A\"\noverrides = { Gain = 1.0 }\n"),
];

/// A project whose `Fx/A.dsp` ends in `text`, and the place of the `¦` in that.
fn project(text: &str) -> (Files, u32) {
    let whole = format!("{DECLARATIONS}{text}");
    let mut files: Files = OTHER_FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    files.insert(PATH.into(), whole.replace('¦', "").into());
    (files, whole.find('¦').unwrap_or_default() as u32)
}

const PATH: &str = "Fx/A.dsp";

#[test]
fn completion_knows_its_place_in_half_typed_code() {
    for (text, present, absent) in [
        ("¦", "uniform,buffer,pass", "read"),
        ("uniform ¦", "float3,Texture2D", "uint"),
        ("uniform float A = 2 * Ha¦", "Half,lerp", "Gain,ddx"),
        ("/// @¦\nuniform float A;", "slider,group", "uniform"),
        ("#pragma pipeline(Order = 1, ¦", "Views", "Order"),
        ("#pragma pipeline(Views = Game | ¦)", "Thumbnail", "PostProcess"),
        ("#pragma pipeline(Enabled = ¦", "On,true", "Gain"),
        ("#pragma disable_warning(¦", "DSH7356", "DSH7331"),
        ("#if ¦", "DS_PLATFORM", "Gain"),
        ("buffer B : ¦", "RGBA8", "R32U"),
        ("buffer B : R8(Size = int2(1, 2),\n ¦\npass P : copy { }", "Clear", "Size,Half"),
        ("buffer B : R8(Clear = float2(1, ¦));", "Half", "None,Scale"),
        ("pass P : ¦ { }", "mesh", "R8"),
        ("pass P : mesh { Cu¦\n Filter = List(A); }", "Cull,write", "Filter,read,Threads"),
        ("pass P : compute { write Heat; hlsl { }\n¦", "Threads,read", "hlsl"),
        ("pass P : mesh { Injection = PostProcess.Af¦ }", "PostProcess.AfterDOF", "BeginView,EndOfView"),
        ("pass P : compute { read ¦\n Injection = BeforeBasePass; }", "Heat,SceneDepth", "SceneColor,Z"),
        ("pass P : compute { Injection = AfterBasePass;\n read Heat\n write X = ¦; }", "Heat", "Velocity"),
        ("pass P : clear { Injection = AfterBasePass; write ¦ }", "Z,GBufferA", "SceneDepth"),
        ("pass P : copy { read X = Heat.¦ }", "Previous", "Heat"),
        ("pass P : mesh { write ¦ }", "Output3", "Heat"),
        ("pass P : mesh { Depth = Own(¦); }", "Z", "Heat,TestScene"),
        ("pass P : mesh { Filter = Stencil(1) & (¦ }", "Layer,List", "Half"),
        ("pass P : mesh { Filter = Layer(Hero | ¦); }", "Hero,\"X Ray\"", "Layer"),
        ("pass P : mesh { Material = \"¦\"; }", "Ground", "Post,M_CourtyardStone"),
        ("pass P : fullscreen { Material = ¦ }", "\"Post\"", "\"Ground\""),
        ("pass P : fullscreen { read ¦ ; Material = \"Post\"; }", "Warm", "Heat"),
        ("pass P : fullscreen { Material = \"Post\"; param ¦", "Tint", "Gain"),
        ("pass P : fullscreen { param K = 1 - ¦ }", "Gain,Half,DreamPassWeight", "Heat"),
        ("pass P : fullscreen { Shader = \"Bl¦\n}", "Blur.usf", "Post"),
        ("pass P : fullscreen { Entry = ¦ }", "Draw", "Fill"),
        ("pass P : fullscreen { Entry = ¦; Shader = \"Blur.usf\"; }", "Blur,Tap", "Draw"),
    ] {
        let (files, offset) = project(text);
        let labels: Vec<String> = Compiler::new()
            .editor(&files)
            .complete(PATH, offset)
            .unwrap_or_default()
            .items
            .into_iter()
            .map(|item| item.label)
            .collect();
        assert!(present.split(',').all(|word| labels.iter().any(|label| label == word)), "{text}: {labels:?}");
        assert!(absent.split(',').all(|word| labels.iter().all(|label| label != word)), "{text}: {labels:?}");
    }
}

#[test]
fn completion_replaces_the_whole_half_typed_word() {
    for (text, replaced) in [
        ("pass P : copy { Injection = PostProcess.Af¦ter; }", Some("PostProcess.After")),
        ("pass P : fullscreen { Shader = \"Fx/B¦l.usf\"; }", Some("Fx/Bl.usf")),
        ("// pass ¦", None),
        ("buffer Na¦", None),
    ] {
        let (files, offset) = project(text);
        assert_eq!(
            Compiler::new().editor(&files).complete(PATH, offset).map(|all| &files[PATH][all.replace.range()]),
            replaced,
            "{text}"
        );
    }
}

#[test]
fn hover_tells_what_a_word_is() {
    for (text, code, doc) in [
        ("pass P : compute { param K = Ga¦in; }", "uniform float Gain = 0.5", "强度 😀"),
        ("pass P : compute { param K = Ga¦in * ; }", "uniform float Gain = 0.5", "强度"),
        ("buffer B : R8(Scale = ¦Half);", "static const float Half = 0.5", ""),
        ("buffer B : R8(Sca¦le = 1);", "Scale", "Takes a number from 0.0625 to 4."),
        ("pass P : clear { write He¦at; }", "buffer Heat : R16F", "R16F, Render resolution times 0.5.\nWritten by P."),
        ("pass P : clear { Injection = PostProcess.After¦DOF; }", "PostProcess.AfterDOF", "After depth of field"),
        ("pass P : compute { param ¦K = On; hlsl { } }", "bool K", "param K = On;"),
        ("pass P : fullscreen { Material = \"Po¦st\"; }", "Post", "It reads Warm."),
        ("pass P : mesh { Filter = Sten¦cil(1); }", "Stencil(value, mask = 255)", "custom stencil"),
        ("pass P : copy { re¦ad Heat; }", "read", "a buffer to read"),
    ] {
        let (files, offset) = project(text);
        let hover = Compiler::new().editor(&files).hover(PATH, offset).unwrap_or_else(|| panic!("{text}"));
        assert!(hover.code == code && hover.doc.contains(doc) && hover.span.touches(offset), "{text}: {hover:?}");
    }
}

#[test]
fn signature_help_follows_the_innermost_open_call() {
    for (text, active) in [
        ("pass P : mesh { Filter = Stencil(max(1, 2), ¦", Some("mask = 255")),
        ("uniform float A = lerp(0, (1 + ¦", Some("B")),
        ("buffer B : R8(Clear = float4(1, 2, ¦", Some("z")),
        ("buffer B : R8(Clear = float2(1, 2), ¦", None),
    ] {
        let (files, offset) = project(text);
        let help = Compiler::new().editor(&files).signature_help(PATH, offset);
        let parameter = help
            .as_ref()
            .map(|help| &help.signatures[0].label[help.signatures[0].parameters[help.active_parameter].range()]);
        assert_eq!(parameter, active, "{text}");
    }
}

#[test]
fn definition_crosses_files() {
    for (text, path, rest) in [
        ("pass P : mesh { Depth = Own(¦Z); }", PATH, "Z : Depth32"),
        ("pass P : compute { Dispatch = ¦Heat / 2; }", PATH, "Heat : R16F"),
        ("pass P : compute { Entry = ¦Fill; }", PATH, "Fill()"),
        ("pass P : fullscreen { Entry = ¦Tap; Shader = \"Blur.usf\"; }", "Fx/Tap.ush", "Tap()"),
        ("pass P : fullscreen { Shader = \"¦Blur.usf\"; }", "Fx/Blur.usf", "#include"),
        ("pass P : fullscreen { Material = \"¦Post\"; }", "Post.dss", "Post(inout"),
        ("pass P : fullscreen { Material = \"Post\"; param ¦Tint = 1; }", "Post.dss", "Tint = 1"),
        ("pass P : fullscreen { Material = \"Post\"; read ¦Warm = Heat; }", "Post.dss", "Warm\""),
    ] {
        let (files, offset) = project(text);
        let found = Compiler::new().editor(&files).definition(PATH, offset).unwrap_or_else(|| panic!("{text}"));
        assert!(
            &*found.path == path && files[path][found.span.start as usize..].starts_with(rest),
            "{text}: {found:?}"
        );
    }
}

/// The files that change, as they become.
fn renamed(text: &str, new: &str) -> Result<Files, String> {
    let (files, offset) = project(text);
    let changes = Compiler::new().editor(&files).rename(PATH, offset, new)?.into_iter();
    Ok(changes.map(|change| (change.path.clone(), apply_edits(&files[&change.path], &change.edits).into())).collect())
}

#[track_caller]
fn assert_renames(text: &str, expected: &[(&str, &str)]) {
    let files = renamed(text, "New").unwrap_or_else(|refusal| panic!("{text}: {refusal}"));
    assert!(files.keys().all(|path| expected.iter().any(|(wanted, _)| *wanted == &**path)), "{files:#?}");
    assert!(expected.iter().all(|(path, part)| files.get(*path).is_some_and(|text| text.contains(part))), "{files:#?}");
}

#[test]
fn renaming_a_uniform_reaches_the_scene_and_unparsed_text() {
    assert_renames(
        "pass P : compute { param Gain = ¦Gain; param B = Gain +; hlsl { Gain; } }\n#if 0\nconst float G = Gain;\n#endif",
        &[
            (PATH, "uniform float New"),
            (PATH, "param Gain = New; param B = New +; hlsl { Gain; }"),
            (PATH, "G = New"),
            ("scene.toml", "{ New = 1.0 }"),
        ],
    );
}

#[test]
fn renaming_a_buffer_follows_short_bindings_only_into_a_passs_own_block() {
    assert_renames(
        "pass P : compute { write ¦Heat; hlsl { Heat[Id.xy] = HeatSize + Heated; } }\n\
         pass Q : fullscreen { Entry = Draw; read Heat.Previous; write SceneColor; }\n\
         pass R : fullscreen { Material = \"Post\"; read Heat; write SceneColor; }\npass S : clear { write Heat; }",
        &[
            (PATH, "write New; hlsl { New[Id.xy] = NewSize + Heated; }"),
            (PATH, "read Heat = New.Previous;"),
            (PATH, "read Heat = New; write"),
            (PATH, "clear { write New; }"),
            ("Ground.dss", "Buffer = \"New\""),
        ],
    );
}

#[test]
fn renaming_a_slot_reaches_its_uses_and_every_pass_that_shares_them() {
    assert_renames(
        "pass P : fullscreen { read Heat; write C = SceneColor; hlsl { C = ¦Heat.Load(0) * HeatUVRect; /* Heat */ } }",
        &[(PATH, "read New = Heat; write C = SceneColor; hlsl { C = New.Load(0) * NewUVRect; /* Heat */ }")],
    );
    assert_renames(
        "pass P : compute { Entry = Fill; write ¦Out = Heat; }\npass Q : compute { Entry = Fill; write Out = SceneColor; }",
        &[(PATH, "New[uint2(0, 0)] = NewSize;"), (PATH, "write New = Heat;"), (PATH, "write New = SceneColor;")],
    );
    assert_renames(
        "pass P : fullscreen { Shader = \"Blur.usf\"; Entry = Blur; read ¦Source = Heat; write SceneColor; }",
        &[(PATH, "read New = Heat;"), ("Fx/Tap.ush", "New.Load(0) * NewSize"), ("B.dsp", "read New = SceneDepth;")],
    );
    assert_renames(
        "pass P : fullscreen { Material = \"Post\"; read ¦Warm = Heat; write SceneColor; }",
        &[(PATH, "read New = Heat;"), ("Post.dss", "UserSceneTexture = \"New\"")],
    );
}

#[test]
fn a_slot_can_be_renamed_from_a_shader_file() {
    let (files, _) = project("");
    let changes = Compiler::new()
        .editor(&files)
        .rename("Fx/Tap.ush", files["Fx/Tap.ush"].find("Source").unwrap() as u32, "New")
        .unwrap();
    assert_eq!(
        changes.iter().map(|change| (&*change.path, change.edits.len())).collect::<Vec<_>>(),
        [("B.dsp", 1), ("Fx/Tap.ush", 2)]
    );
}

#[test]
fn renaming_what_another_language_declares_is_left_to_it() {
    assert_renames(
        "pass P : fullscreen { Material = \"Post\"; param ¦Tint = 1; write SceneColor; }",
        &[(PATH, "param New"), ("Post.dss", "float New")],
    );
    assert_renames(
        "pass P : fullscreen { Material = \"¦Post\"; write SceneColor; }",
        &[(PATH, "\"New\""), ("Post.dss", "void New(")],
    );
    assert_renames(
        "pass P : fullscreen { Entry = ¦Draw; write SceneColor; }",
        &[(PATH, "Entry = New;"), (PATH, "float4 New()")],
    );
}

#[test]
fn a_name_that_would_break_something_is_refused() {
    for (text, new, reason) in [
        ("buffer ¦B : R8;", "heat", "differ only in case"),
        ("buffer ¦B : R8;", "float3", "cannot be a name"),
        ("pass P : clear { write ¦SceneColor; }", "B", "not declared"),
        ("pass P : compute { write ¦Y = Heat; hlsl { float Sum; Y[Id.xy] = Sum; } }", "Sum", "already uses"),
        ("pass P : compute { write Y = Heat; hlsl { ¦Y[Id.xy] = 1; } }", "DP_Y", "reserved"),
    ] {
        assert!(renamed(text, new).is_err_and(|refusal| refusal.contains(reason)), "{text}: {:?}", renamed(text, new));
    }
}

#[test]
fn formatting_gives_small_edits() {
    for text in ["uniform  float A=1;\r\npass P:copy{read B;}", "/// @DESC 中\nconst static int A = 1;;"] {
        let files = Files::from([(PATH.into(), text.into())]);
        let edits = editor::format(&files, PATH).unwrap();
        assert_eq!(Ok(apply_edits(text, &edits)), passlab_dsp::format(&PATH.into(), text));
    }
    let files = Files::from([(PATH.into(), "uniform  int A;\n".into()), ("B.dsp".into(), "buffer".into())]);
    assert_eq!(editor::format(&files, PATH).unwrap()[0].span.range(), 7..9);
    assert!(editor::format(&files, "B.dsp").unwrap_err().starts_with("line 1: expected"));
}

#[test]
fn no_position_in_half_typed_text_panics() {
    let text = "#pragma pipeline(Views = Game) // 中\n/// @sort 1\nuniform float2 A = float2(1, 2).xy;\nbuffer B : R8(Scale = 1);\n\
        pass P : mesh { Filter = Layer(\"中 😀\" | C); write Output0 = B; param K = A; }";
    for cut in (0..=text.len()).filter(|cut| text.is_char_boundary(*cut)) {
        for typed in [&text[..cut], text] {
            let (files, offset) = (Files::from([(PATH.into(), typed.into())]), cut as u32);
            let spans = [
                Compiler::new().editor(&files).complete(PATH, offset).map(|all| all.replace),
                Compiler::new().editor(&files).hover(PATH, offset).map(|hover| hover.span),
            ];
            assert!(spans.into_iter().flatten().all(|span| typed.get(span.range()).is_some()), "{typed} at {cut}");
            assert!(
                Compiler::new()
                    .editor(&files)
                    .signature_help(PATH, offset)
                    .is_none_or(|help| !help.signatures.is_empty())
            );
            for change in Compiler::new().editor(&files).rename(PATH, offset, "New").unwrap_or_default() {
                assert!(apply_edits(typed, &change.edits).contains("New"));
            }
        }
    }
}
