//! What must hold for any input: no panic, spans that lie in the text, and valid WGSL for whatever is accepted.

mod mutate;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use passlab_compiler::{Compiler, Options};
use passlab_model::diagnostic::{Code, Diagnostic};
use passlab_model::source::Files;

pub use mutate::mutate_code;

/// The HLSL front end's word for a fault of its own.
const INTERNAL_ERROR: Code = Code::Pl(1109);

pub fn check_diagnostics(diagnostics: &[Diagnostic], path: &str, text: &str) {
    for diagnostic in diagnostics {
        assert_ne!(diagnostic.code, INTERNAL_ERROR, "{diagnostic:?}");
        let is_placed = *diagnostic.location.path != *path || text.get(diagnostic.location.span.range()).is_some();
        assert!(is_placed, "{diagnostic:?}");
    }
}

pub fn check_wgsl(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let validated = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    validated.unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
}

/// Compiles `text` as the file `path` beside `others`, formats it, and asks the editor about one place in it.
pub fn check_project(path: &str, text: &str, others: &[(&str, &str)]) {
    let files: Files = others.iter().chain([&(path, text)]).map(|&(path, text)| (path.into(), text.into())).collect();
    let mut compiler = Compiler::new();
    let project = compiler.compile(&files, &Options::default());
    check_diagnostics(&project.diagnostics, path, text);
    project.shaders.values().for_each(|shader| check_wgsl(&shader.wgsl));

    if let Ok(formatted) = passlab_dsp::format(&path.into(), text) {
        assert_eq!(passlab_dsp::format(&path.into(), &formatted).as_ref(), Ok(&formatted));
    }
    let offset =
        text.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())) % (text.len() as u32 + 1);
    let editor = compiler.editor(&files);
    editor.complete(path, offset);
    editor.hover(path, offset);
    editor.signature_help(path, offset);
}
