mod parser;
mod preprocessor;
mod recovery;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Files, Sources, resolve};

use super::{Chunk, Includes, Input, Parsed};

struct Folder(Files);

impl Includes for Folder {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        let path = resolve(from, written);
        self.0.read(&path).map(|text| Chunk::file(path, text)).ok_or_else(|| format!("there is no `{written}`"))
    }
}

fn with_input<T>(text: &str, files: &[(&str, &str)], read: fn(&Input<'_>) -> T) -> T {
    let includes = Folder(files.iter().map(|&(path, text)| (path.into(), text.into())).collect());
    let defines = [("GIVEN".to_owned(), "7".to_owned())];
    read(&Input { chunks: &[Chunk::file("main.hlsl", text)], defines: &defines, includes: &includes })
}

fn parse(text: &str) -> Parsed {
    with_input(text, &[], super::parse)
}

/// Each diagnostic as the text that it underlines, and its message.
fn said(text: &str, diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|found| format!("{} | {}", &text[found.location.span.range()], found.message)).collect()
}
