//! The language and its tools, through the crate's public functions.

mod adopt;
mod adopt_beside_errors;
mod codes;
mod decompile;
mod dump;
mod examples;
mod files;
mod format;
mod generate;
mod keys;
mod meaning;
mod project;
mod properties;
mod reference;

use passlab_dsp::{Bound, bind};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Pipeline;
use passlab_model::source::FilePath;

/// Uses every kind of declaration, key and pass.
const TOUR: &str = include_str!("tour.dsp");
const MATERIAL: &str = include_str!("tour.dss");

fn path() -> FilePath {
    "Test.dsp".into()
}

fn bound(text: &str) -> Bound {
    bind(&path(), text, &[], Some(&project::Project::default()))
}

#[track_caller]
fn pipeline(text: &str) -> Pipeline {
    let bound = bind(&path(), text, &[], None);
    assert!(!bound.has_errors(), "{text}\n{:#?}", bound.diagnostics);
    bound.pipeline
}

fn codes_of(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| diagnostic.code.to_string()).collect()
}

/// Compares with a file beside the tests, or rewrites it if `UPDATE_DOCS` is set.
#[track_caller]
fn assert_file(relative: &str, actual: &str) {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(relative);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&file, actual).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        actual,
        "{relative} is stale: run the tests with UPDATE_DOCS=1"
    );
}
