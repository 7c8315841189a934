//! Materials without a GPU. What their code means is tested by value in the renderer.

mod diagnostics;
mod library;
mod manual;
mod robustness;
mod shaders;

use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::Files;

pub(crate) use self::diagnostics::faulty_projects;
use crate::{Compiler, Options, SceneChoice};

/// Each line `--- path` starts a file, and the first is `M.dss`. In that one, `ENTRY` stands for the head of the entry
/// and for a few uniforms. Text without `ENTRY` or a line `---` is the entry's body.
fn project(text: &str) -> Files {
    const HEAD: &str = "uniform float U; uniform float3 V; uniform Texture2D T, T2;\nexport void M(inout material m)";
    let text =
        if text.contains("ENTRY") || text.contains("--- ") { text.to_owned() } else { format!("ENTRY {{\n{text}\n}}") };
    let text = format!("M.dss\n{}", text.replace("ENTRY", HEAD));
    let files = text.split("--- ").map(|file| file.split_once('\n').expect("a file has a path"));
    files.map(|(path, text)| (path.into(), text.into())).collect()
}

fn compile(files: &Files, shaders: bool) -> CompiledProject {
    Compiler::new().compile(files, &Options { scene: SceneChoice::NotDrawn, shaders, ..Options::default() })
}

/// Each as its code and the text that it underlines.
fn findings<'d>(files: &Files, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<String> {
    let describe =
        |found: &Diagnostic| format!("{} {}", found.code, &files[&found.location.path][found.location.span.range()]);
    diagnostics.into_iter().map(describe).collect()
}

fn errors(text: &str, shaders: bool) -> Vec<String> {
    let files = project(text);
    findings(&files, compile(&files, shaders).diagnostics.iter().filter(|found| found.is_error()))
}
