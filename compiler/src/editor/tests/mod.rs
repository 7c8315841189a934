//! The answers that reach across the languages.

mod fixes;
mod missing;
mod naming;
mod outline;
mod references;
mod renaming;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Files};

use crate::{Compiler, Options, SceneChoice};

fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

/// The files without their `¦`, and where that stood.
fn with_cursor(marked: &[(&str, &str)]) -> (Files, FilePath, u32) {
    let (path, offset) = marked.iter().find_map(|(path, text)| Some((*path, text.find('¦')?))).unwrap();
    let files = marked.iter().map(|(path, text)| ((*path).into(), text.replace('¦', "").into()));
    (files.collect(), path.into(), offset as u32)
}

fn diagnose(files: &Files) -> Vec<Diagnostic> {
    Compiler::new().compile(files, &Options { scene: SceneChoice::NotDrawn, ..Options::default() }).diagnostics
}

fn errors(files: &Files) -> Vec<Diagnostic> {
    diagnose(files).into_iter().filter(Diagnostic::is_error).collect()
}

fn pass(body: &str) -> String {
    format!(
        "pass P : fullscreen {{ read In = SceneDepth; write Out = SceneColor; param Gain = 2.0; hlsl {{\n{body}\n}} }}"
    )
}

fn material(body: &str) -> String {
    format!("uniform float U;\nuniform Texture2D T;\nexport void M(inout material m) {{\n{body}\n}}")
}
