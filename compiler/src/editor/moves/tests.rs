use std::collections::BTreeSet;

use passlab_model::editor::FileEdits;
use passlab_model::source::{FilePath, Files, apply_edits};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Compiler, Options, SceneChoice};

const PROJECT: [(&str, &str); 11] = [
    (
        "Fx/Glow.dsp",
        "/// @default /Game/Textures/Noise.Noise\r\nuniform Texture2D Grain;\r\nbuffer Heat : R16F(Export = true);\r\n\
         hlsl {\r\n#include \"../Lib/Tap.ush\" // why\r\n}\r\n\
         pass A : fullscreen { Shader = \"Blur.usf\"; Entry = Blur; write Heat; }\r\n\
         pass B : fullscreen { write Out = SceneColor; hlsl { Out = Tap(); } }\r\n\
         pass C : fullscreen { Material = \"/Game/Looks/Warm.Warm\"; write SceneColor; }\r\n\
         pass D : fullscreen { Material = \"Tint\"; write SceneColor; }\r\n",
    ),
    ("Fx/Blur.usf", "#include \"/Project/Lib/Tap.ush\"\nfloat4 Blur() : SV_Target { return Tap(); }"),
    (
        "Lib/Tap.ush",
        "#pragma once\n#include <Deep/One.inc>\n#if 0\n#include \"Two.ush\"\n#endif\nfloat4 Tap() { return One(); }",
    ),
    ("Lib/Deep/One.inc", "#include \"..\\Two.ush\"\nfloat One() { return Two() / 2; }"),
    ("Lib/Two.ush", "#pragma once\nfloat Two() { return 2; }"),
    (
        "Looks/Post.dss",
        "#pragma material(Domain = PostProcess)\n#include \"Shared\"\nimport \"Kit.dsh\";\nuniform float Gain = 1;\n\
         /// @custom\nfloat Own() {\n#include \"../Lib/Two.ush\"\nreturn Two(); }\n\
         export void Tint(inout material m) { m.Emissive = Gain * Half() * Third() * Own(); }",
    ),
    ("Looks/Shared.dsh", "float Half() { return 0.5; }"),
    ("Packages/Kit.dsh", "#include \"/Game/Looks/Shared.dsh\"\nfloat Third() { return Half() / 1.5; }"),
    ("Looks/Warm.dsi", "#pragma instance(Parent = Tint)\nuniform float Gain = 2;"),
    (
        "Ground.dss",
        "/// @default \"Noise\"\nuniform Texture2D Map;\nexport void Ground(inout material m) {\n\
         m.Emissive = UE.DreamPassBuffer(Pipeline = \"Glow\", Buffer = \"Heat\").rgb * Map.Sample(0.5).r; }",
    ),
    (
        "scene.toml",
        "[[object]]\nname = \"Glow\"\nmesh = 'Models/Fox.glb' # a fox\nmaterial = \"Ground\"\nparameters.Map = \"Noise\"\n\
         [[activation]]\npipeline = \"Glow\"\n[activation.overrides]\nGrain = \"Textures/Noise.png\"\n",
    ),
];
const ASSETS: [&str; 2] = ["Models/Fox.glb", "Textures/Noise.png"];

fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

fn answer(files: &Files, moves: &[(&str, &str)]) -> Vec<FileEdits> {
    let moves: Vec<_> = moves.iter().map(|&(old, new)| (old.into(), new.into())).collect();
    Compiler::new().editor(files).move_files(&ASSETS.map(FilePath::from), &moves)
}

/// Each edit as its file, the old text and the new.
fn changes(files: &Files, moves: &[(&str, &str)]) -> Vec<String> {
    let mut all = Vec::new();
    for FileEdits { path, edits } in answer(files, moves) {
        all.extend(edits.iter().map(|edit| format!("{path}: {} > {}", &files[&path][edit.span.range()], edit.text)));
    }
    all
}

#[test]
fn each_kind_of_reference_follows_its_file() {
    let check = |moves: &[(&str, &str)], expected: &[&str]| assert_eq!(changes(&files(&PROJECT), moves), expected);
    check(
        &[("Lib/Tap.ush", "Tap.ush")],
        &[
            "Fx/Blur.usf: /Project/Lib/Tap.ush > /Project/Tap.ush",
            "Fx/Glow.dsp: ../Lib/Tap.ush > ../Tap.ush",
            "Lib/Tap.ush: Deep/One.inc > Lib/Deep/One.inc",
            "Lib/Tap.ush: Two.ush > Lib/Two.ush",
        ],
    );
    check(
        &[("Fx/Glow.dsp", "My Glow.dsp")],
        &[
            "Fx/Glow.dsp: ../Lib/Tap.ush > Lib/Tap.ush",
            "Fx/Glow.dsp: \"Blur.usf\" > \"Fx/Blur.usf\"",
            "Ground.dss: \"Glow\" > \"My Glow\"",
            "scene.toml: \"Glow\" > \"My Glow\"",
        ],
    );
    check(&[("Looks/Warm.dsi", "Hot.dsi")], &["Fx/Glow.dsp: \"/Game/Looks/Warm.Warm\" > \"/Game/Hot.Hot\""]);
    check(
        &[("Looks/Shared.dsh", "Lib/Math.dsh")],
        &["Looks/Post.dss: Shared > ../Lib/Math", "Packages/Kit.dsh: /Game/Looks/Shared.dsh > /Game/Lib/Math.dsh"],
    );
    check(&[("Packages/Kit.dsh", "Packages/Old/Kit.dsh")], &["Looks/Post.dss: Kit.dsh > Old/Kit.dsh"]);
    check(
        &[("Textures/Noise.png", "Sand.png"), ("Models/Fox.glb", "Fox.glb")],
        &[
            "Fx/Glow.dsp: /Game/Textures/Noise.Noise > /Game/Textures/Sand.Sand",
            "Ground.dss: Noise > Sand",
            "scene.toml: 'Models/Fox.glb' > 'Fox.glb'",
            "scene.toml: \"Noise\" > \"Sand\"",
            "scene.toml: \"Textures/Noise.png\" > \"Sand.png\"",
        ],
    );
    check(&[("scene.toml", "Models/scene.toml")], &["scene.toml: 'Models/Fox.glb' > 'Fox.glb'"]);
    // A material is named after its function, so its file's name does not matter.
    check(&[("Looks/Post.dss", "Looks/Other.dss"), ("Ground.dss", "Looks/Floor.dss")], &[]);
}

#[test]
fn a_name_that_the_move_makes_ambiguous_becomes_a_path() {
    let expected = [
        "Fx/Glow.dsp: \"/Game/Looks/Warm.Warm\" > \"/Game/Fx/Tint.Tint\"",
        "Fx/Glow.dsp: \"Tint\" > \"/Game/Looks/Tint\"",
        "Looks/Warm.dsi: Tint > \"/Game/Looks/Tint\"",
    ];
    assert_eq!(changes(&files(&PROJECT), &[("Looks/Warm.dsi", "Fx/Tint.dsi")]), expected);
}

#[test]
fn errors_and_conditionals_hide_no_reference() {
    let broken = files(&[
        ("A.dsp", "pass P : fullscreen { read ; $\n#if 0\nShader = (\"B.usf\")\n#endif\n// Shader = \"B.usf\";"),
        ("B.usf", "#define NEXT \"C.ush\"\n#define TEXT \"C.ush\"\nfloat (\n#include NEXT\n#include \"Absent.ush\""),
        ("C.ush", "#include \"中"),
        ("scene.toml", "[[object]]\rposition = [1, 2\rmesh = \"Models/Fox.glb\"\r= =\r[[activation]\rpipeline = \"A\""),
        ("inline.toml", "activation = [{ overrides = { pipeline = \"A\" }, pipeline = \"A\" }]"),
    ]);
    let moves = [("A.dsp", "Z.dsp"), ("B.usf", "X/B.usf"), ("Models/Fox.glb", "Fox.glb")];
    let expected = [
        "A.dsp: \"B.usf\" > \"X/B.usf\"",
        "B.usf: C.ush > ../C.ush",
        "inline.toml: \"A\" > \"Z\"",
        "scene.toml: \"Models/Fox.glb\" > \"Fox.glb\"",
        "scene.toml: \"A\" > \"Z\"",
    ];
    assert_eq!(changes(&broken, &moves), expected);
}

#[test]
fn a_folder_of_thousands_of_files_moves() {
    let mut project = Files::new();
    for index in 0..3000 {
        let text = format!("#include \"{}.ush\"\n#include \"../Root.ush\"", (index + 1) % 3000);
        project.insert(format!("Lib/{index}.ush").into(), text.into());
        project.insert(format!("Lib/I{index}.dsi").into(), format!("#pragma instance(Parent = I{})", index / 2).into());
    }
    let moves: Vec<_> = project.keys().map(|path| (path.clone(), format!("Deep/{path}").into())).collect();
    project.insert("Root.ush".into(), "".into());
    let edits = Compiler::new().editor(&project).move_files(&[], &moves);
    assert_eq!(edits.len(), 3000);
    assert!(edits.iter().all(|file| matches!(&file.edits[..], [only] if only.text == "../../Root.ush")));
}

/// The codes of the diagnostics, and the WGSL of every shader.
fn outcome(compiler: &mut Compiler, files: &Files, scene: &str, model: &str) -> (Vec<String>, BTreeSet<String>) {
    let options =
        Options { scene: SceneChoice::File(scene.into()), models: Some(vec![model.into()]), ..Options::default() };
    let project = compiler.compile(files, &options);
    assert!(!project.diagnostics.iter().any(|found| found.is_error()), "{:#?}\n{files:#?}", project.diagnostics);
    let mut codes: Vec<String> = project.diagnostics.iter().map(|found| found.code.to_string()).collect();
    codes.sort();
    (codes, project.shaders.values().map(|shader| shader.wgsl.to_string()).collect())
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_clean_project_stays_clean_and_keeps_its_shaders(
        places in proptest::collection::vec((0..8usize, any::<bool>()), PROJECT.len() + ASSETS.len()),
    ) {
        const FOLDERS: [&str; 6] = ["", "Fx/", "Lib/Deep/", "Looks/", "Packages/", "新 folder/a.b/"];
        let before = files(&PROJECT);
        let old_paths = || PROJECT.iter().map(|(path, _)| *path).chain(ASSETS);
        let new_paths: Vec<String> = old_paths().zip(places).map(|(path, (folder, is_renamed))| {
            let (own_folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            format!("{}{}{name}", FOLDERS.get(folder).unwrap_or(&own_folder), if is_renamed { "2nd " } else { "" })
        }).collect();
        let moves: Vec<(&str, &str)> = old_paths().zip(new_paths.iter().map(String::as_str)).collect();
        let mut edited = before.clone();
        for FileEdits { path, edits } in answer(&before, &moves) {
            edited.insert(path.clone(), apply_edits(&before[&path], &edits).into());
        }
        let after: Files = moves.iter().filter_map(|&(old, new)| Some((new.into(), edited.get(old)?.clone()))).collect();
        let compiler = &mut Compiler::new();
        let expected = outcome(compiler, &before, "scene.toml", ASSETS[0]);
        prop_assert!(expected.1.len() > 4);
        prop_assert!(outcome(compiler, &after, &new_paths[PROJECT.len() - 1], &new_paths[PROJECT.len()]) == expected);
    }
}
