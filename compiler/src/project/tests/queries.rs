//! Editor queries share the compiler's caches. That changes no answer, and costs the next compile nothing.

use passlab_model::source::{Files, Sources};

use super::Workspace;
use super::random_edits::RandomEdits;
use crate::{Compiler, Options};

/// A cursor stands after each of these texts, wherever a file has it.
const PLACES: [&str; 8] = ["Blur(", "Material = \"", "Sharp", "Short * ", "Tone(", "m.", "Amou", "Deep("];

fn answers(compiler: &mut Compiler, files: &Files, path: &str, offset: u32) -> [Option<String>; 5] {
    let editor = compiler.editor(files);
    [
        editor.complete(path, offset).map(|answer| format!("{answer:?}")),
        editor.hover(path, offset).map(|answer| format!("{answer:?}")),
        editor.signature_help(path, offset).map(|answer| format!("{answer:?}")),
        editor.definition(path, offset).map(|answer| format!("{answer:?}")),
        editor.rename(path, offset, "Renamed").ok().map(|answer| format!("{answer:?}")),
    ]
}

#[test]
fn random_edits_give_the_answers_of_a_fresh_compiler() {
    let steps = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    let (mut project, mut kept) = (RandomEdits::new(3), Compiler::new());
    let options = Options { keep_last_good: true, ..Options::default() };
    let (mut edits, mut answered) = (Vec::new(), [0; 5]);
    for step in 0..steps {
        // An editor also asks about texts that no compile has seen.
        if step % 3 == 0 {
            kept.compile(&project.files, &options);
        }
        let files = &project.files;
        let cursors = files.paths().into_iter().flat_map(|path| {
            PLACES
                .iter()
                .filter_map(move |place| Some((path.clone(), (files[&path].find(place)? + place.len()) as u32)))
        });
        for (path, offset) in cursors.skip(step % 5).step_by(5) {
            let expected = answers(&mut Compiler::new(), files, &path, offset);
            assert_eq!(answers(&mut kept, files, &path, offset), expected, "{path} at {offset}, after {edits:#?}");
            for (count, answer) in answered.iter_mut().zip(expected) {
                *count += usize::from(answer.is_some());
            }
        }
        edits.push(project.edit());
    }
    assert!(answered.iter().all(|count| *count >= steps / 4), "too few queries had answers: {answered:?}");
}

const PIPELINE: &str = "pass P : fullscreen { write SceneColor; Material = \"PP\"; }";
const MATERIAL: &str = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
export void PP(inout material m) { m.EmissiveColor = 0.25; }";

fn hover_on_material(workspace: &mut Workspace) -> bool {
    workspace.compiler.editor(&workspace.files).hover("A.dsp", PIPELINE.find("PP").unwrap() as u32).is_some()
}

#[test]
fn a_query_reuses_the_compilers_check_of_a_material() {
    let mut workspace = Workspace::new(&[("A.dsp", PIPELINE), ("PP.dss", MATERIAL)]);
    assert!(hover_on_material(&mut workspace));
    assert_eq!(workspace.compiler.queries.material_checks(), 0);

    workspace.files.insert("PP.dss".into(), MATERIAL.replace("0.25", "0.5").into());
    assert!(hover_on_material(&mut workspace) && hover_on_material(&mut workspace));
    assert_eq!(workspace.compiler.queries.material_checks(), 1);
}

#[test]
fn queries_evict_neither_the_broken_nor_the_last_good_version() {
    let options = Options { keep_last_good: true, ..Options::default() };
    let mut workspace = Workspace::with(options, &[("A.dsp", PIPELINE), ("PP.dss", MATERIAL)]);
    workspace.edit("PP.dss", "0.25", "Unknown");
    let (broken, checks) = (workspace.files.clone(), workspace.compiler.caches.materials.counts().0);
    for value in ["0.5", "0.75", "1.0"] {
        workspace.files.insert("PP.dss".into(), MATERIAL.replace("0.25", value).into());
        assert!(hover_on_material(&mut workspace));
    }
    workspace.files = broken;
    assert_eq!(workspace.compile(), 0);
    assert_eq!(workspace.compiler.caches.materials.counts().0, checks);
}
