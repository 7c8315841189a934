use passlab_model::source::{Files, LineIndex, Location, apply_edits};

use super::with_cursor;
use crate::Compiler;

const PIPELINE: &str = r#"uniform float Gain = 1;
buffer Mask : R8(Export = true);
pass Fill : fullscreen { write Mask; param K = Gain; hlsl { Mask = K * MaskSize.x * UV.x; } }
pass Blur : fullscreen { Shader = "Blur.usf"; Entry = Main; read In = Mask; write SceneColor; }
pass Post : fullscreen { Material = "MI"; write SceneColor; param Power = Gain; }"#;
const OTHER: &str = r#"pass Again : fullscreen { Shader = "Blur.usf"; Entry = Main; read In = SceneDepth; write SceneColor; }
pass Own : fullscreen { read In = SceneDepth; write SceneColor; hlsl { SceneColor = In.Load(0) * View.GameTime; } }"#;
const BLUR: &str = r#"#include "Lib.ush"
float4 Main() : SV_Target0 { return Twice(In.Load(0).x) * InSize.x * HALF; }"#;
const LIBRARY: &str = "#define HALF 0.5
float Twice(float X) { return X + X; }
float Unused(float X) { return Twice(X) * HALF * View.GameTime; }
float Hides() { float Twice = 2; return Twice; }";
const HEADER: &str = "/// @name Power\nuniform float Tint = 1;
/// @custom
float Raw(float A) { float Tint = A; return Tint; }";
const MATERIAL: &str = r#"#include "Lib.dsh"
#pragma material(Domain = PostProcess)
export void M(inout material m) { m.EmissiveColor = Raw(Tint) * UE.DreamPassBuffer(Pipeline = "A", Buffer = "Mask").rgb; }"#;
const INSTANCE: &str = "#pragma instance(Parent = \"M\")\nuniform float Power = 2;";
const SCENE: &str = "[[activation]]\npipeline = \"A\"\noverrides = { Gain = 2 }";

const PROJECT: [(&str, &str); 8] = [
    ("A.dsp", PIPELINE),
    ("B.dsp", OTHER),
    ("Blur.usf", BLUR),
    ("Lib.ush", LIBRARY),
    ("Lib.dsh", HEADER),
    ("M.dss", MATERIAL),
    ("MI.dsi", INSTANCE),
    ("scene.toml", SCENE),
];

fn lines(files: &Files, places: &[Location]) -> String {
    let line = |at: &Location| format!("{}:{}", at.path, LineIndex::new(&files[&at.path]).position(at.span.start).line);
    places.iter().map(line).collect::<Vec<_>>().join(" ")
}

/// `marked` is a piece of the file at `path`, with the cursor in it.
#[track_caller]
fn check(path: &str, marked: &str, expected: &str) {
    let mark = |(name, text): (&'static str, &str)| {
        (name, if name == path { text.replacen(&marked.replace('¦', ""), marked, 1) } else { text.to_owned() })
    };
    let project = PROJECT.map(mark);
    let (files, path, offset) = with_cursor(&project.each_ref().map(|(name, text)| (*name, text.as_str())));
    assert_eq!(lines(&files, &Compiler::new().editor(&files).references(&path, offset)), expected);
}

#[test]
fn a_pipelines_names_are_found_in_code_materials_and_the_scene() {
    check("A.dsp", "Ga¦in", "A.dsp:1 A.dsp:3 A.dsp:5 scene.toml:3");
    let mask = "A.dsp:2 A.dsp:3 A.dsp:3 A.dsp:3 A.dsp:4 M.dss:3";
    check("A.dsp", "buffer ¦Mask", mask);
    check("M.dss", "\"Ma¦sk", mask);
    check("A.dsp", "¦K *", "A.dsp:3 A.dsp:3");
    check("A.dsp", "Blur.¦usf", "A.dsp:4 B.dsp:1");
    check("A.dsp", "¦fullscreen", "");
}

#[test]
fn a_slot_is_found_in_the_passes_that_share_its_code() {
    for (path, marked) in [("A.dsp", "read ¦In"), ("Blur.usf", "InSi¦ze")] {
        check(path, marked, "A.dsp:4 B.dsp:1 Blur.usf:2 Blur.usf:2");
    }
    check("B.dsp", "¦In.Load", "B.dsp:2 B.dsp:2");
}

#[test]
fn hlsl_names_are_found_in_functions_that_no_pass_calls() {
    check("Blur.usf", "¦Twice", "Blur.usf:2 Lib.ush:2 Lib.ush:3");
    check("Lib.ush", "¦Twice = 2", "Lib.ush:4 Lib.ush:4");
    check("Lib.ush", "X + ¦X", "Lib.ush:2 Lib.ush:2 Lib.ush:2");
    check("Blur.usf", "¦HALF", "Blur.usf:2 Lib.ush:1 Lib.ush:3");
    check("B.dsp", "¦Main", "A.dsp:4 B.dsp:1 Blur.usf:2");
    check("B.dsp", "¦GameTime", "B.dsp:2 Lib.ush:3");
    check("A.dsp", "¦UV", "A.dsp:3");
}

#[test]
fn a_materials_names_are_found_under_both_their_spellings() {
    for (path, marked) in [("M.dss", "¦Tint"), ("A.dsp", "¦Power"), ("MI.dsi", "¦Power")] {
        check(path, marked, "A.dsp:5 Lib.dsh:2 M.dss:3 MI.dsi:2");
    }
    check("Lib.dsh", "return ¦Tint", "Lib.dsh:4 Lib.dsh:4");
    check("Lib.dsh", "¦Raw", "Lib.dsh:4 M.dss:3");
    check("M.dss", "void ¦M", "M.dss:3 MI.dsi:1");
    check("A.dsp", "\"¦MI", "A.dsp:5 MI.dsi:1");
}

#[test]
fn a_parameter_is_found_where_a_call_names_it() {
    let text = "float F(float ¦A) { return A; }\nfloat G(float A)\n{ return F(A = 1)\n+ F(A); }";
    let (files, path, offset) = with_cursor(&[("Lib.dsh", text)]);
    assert_eq!(
        lines(&files, &Compiler::new().editor(&files).references(&path, offset)),
        "Lib.dsh:1 Lib.dsh:1 Lib.dsh:3"
    );
}

#[test]
fn an_exported_function_is_found_and_renamed_through_its_externs() {
    let (files, path, offset) = with_cursor(&[
        ("Fn/Twice.dss", "export float ¦Fx_Twice(float X) { return X * 2; }"),
        (
            "A.dss",
            "/// @asset /Game/Fn/Fx_Twice.Fx_Twice\nextern float Fx_Twice(float X);\nfloat F() { return Fx::Twice(1); }",
        ),
        ("B.dss", "/// @asset /Game/Fn/fx_twice\nextern float Double(float X);\nfloat F() { return Double(1); }"),
    ]);
    let mut compiler = Compiler::new();
    let editor = compiler.editor(&files);
    let expected = "A.dss:1 A.dss:1 A.dss:2 A.dss:3 B.dss:1 B.dss:2 B.dss:3 Fn/Twice.dss:1";
    assert_eq!(lines(&files, &editor.references(&path, offset)), expected);
    assert_eq!(lines(&files, &editor.references("A.dss", files["A.dss"].rfind("Twice").unwrap() as u32)), expected);
    assert_eq!(editor.dependencies("B.dss")[0].1, std::slice::from_ref(&path));

    let edits = editor.rename(&path, offset, "New").unwrap();
    let texts: Vec<_> = edits.iter().map(|file| apply_edits(&files[&file.path], &file.edits)).collect();
    assert_eq!(texts[0], "/// @asset /Game/Fn/New.New\nextern float New(float X);\nfloat F() { return New(1); }");
    assert_eq!(texts[1], files["B.dss"].replace("fx_twice", "New"));
}

#[test]
fn an_extern_leads_to_its_source_in_any_root() {
    for (source, asset) in [
        ("Fn/Wob.dss", "/Game/Fn/Wob"),
        ("Plugins/Kit/DShader/Fn/Wob.dss", "/Kit/Fn/Wob"),
        ("Packages/@me/kit/Assets/Wob.dss", "/Game/DreamShaderPackages/me/kit/Wob"),
    ] {
        let user =
            |name| format!("/// @asset {asset}\nextern float {name}(float X);\nfloat F() {{ return {name}(1); }}");
        let (files, path, offset) = with_cursor(&[
            (source, "export float ¦Wob(float X) { return X; }"),
            ("A.dss", &user("Wob")),
            ("B.dss", &user("Alias")),
            ("C.dss", &user("Wob").replace(asset, "/Game/MadeInTheEditor")),
        ]);
        let mut compiler = Compiler::new();
        let editor = compiler.editor(&files);
        let export = editor.definition(&path, offset).unwrap();
        let renamed = editor.rename(&path, offset, "New").unwrap();
        let places =
            |file: &str, word: &str| files[file].match_indices(word).map(|(start, _)| start as u32).collect::<Vec<_>>();
        assert_eq!(places("A.dss", "Wob(").len(), 2);
        for at in places("A.dss", "Wob(") {
            assert_eq!(editor.definition("A.dss", at).as_ref(), Some(&export));
            assert_eq!(editor.references("A.dss", at), editor.references(&path, offset));
            assert_eq!(editor.rename("A.dss", at, "New").as_ref(), Ok(&renamed));
        }
        // An alias, and the name of an asset without a source, are the file's own.
        assert_eq!(editor.definition("B.dss", places("B.dss", "Alias(")[1]), Some(export));
        assert_eq!(&*editor.definition("C.dss", places("C.dss", "Wob(")[1]).unwrap().path, "C.dss");
        for (file, word) in [("B.dss", "Alias("), ("C.dss", "Wob(")] {
            let edits = editor.rename(file, places(file, word)[1], "New").unwrap();
            assert_eq!((edits.len(), &*edits[0].path, edits[0].edits.len()), (1, file, 2));
        }
    }
}

#[test]
fn a_file_knows_where_it_names_the_files_that_it_needs() {
    let files = super::files(&PROJECT);
    let needs = |path: &str| {
        let found = Compiler::new().editor(&files).dependencies(path).into_iter();
        found.map(|(span, needed)| format!("{} {}", &files[path][span.range()], needed.join(" "))).collect::<Vec<_>>()
    };
    assert_eq!(needs("A.dsp"), ["\"Blur.usf\" Blur.usf Lib.ush", "\"MI\" MI.dsi Lib.dsh M.dss"]);
    assert_eq!(needs("M.dss"), ["\"Lib.dsh\" Lib.dsh"]);
}

#[test]
fn half_typed_files_get_well_formed_answers() {
    let mut compiler = Compiler::new();
    for (path, whole) in PROJECT.into_iter().chain([("Lib.ush", super::outline::HLSL)]) {
        let mut files = super::files(&PROJECT);
        for cut in 0..whole.len() {
            for text in [&whole[..cut], &whole[cut..]] {
                files.insert(path.into(), text.into());
                let editor = compiler.editor(&files);
                for symbol in editor.document_symbols(path) {
                    assert_eq!(text[symbol.name_span.range()], symbol.name, "{text}");
                    assert_eq!(symbol.span.to(symbol.name_span), symbol.span, "{text}");
                }
                if cut % 7 == 0 {
                    let tokens = editor.semantic_tokens(path);
                    assert!(tokens.array_windows().all(|[a, b]| a.span.end <= b.span.start), "{text}");
                }
            }
        }
    }
}
