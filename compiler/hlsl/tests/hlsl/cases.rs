//! The files under `tests/cases`, whose format its README gives.

use std::path::Path;

use passlab_hlsl::{Module, Options};

use crate::compiling::{compile, describe, line};
use crate::gpu::{self, floats, is_near, zeros};

pub const ENTRY: &str = "
StructuredBuffer<float4> CaseInput;
RWStructuredBuffer<float4> CaseOutput;
[numthreads(1, 1, 1)] void main() { CaseOutput[0] = Test(CaseInput[0]); }
";

pub fn numbers(source: &str, key: &str) -> Option<Vec<f32>> {
    let text = source.lines().find_map(|line| line.strip_prefix(key))?;
    Some(text.split_whitespace().map(|number| number.parse().unwrap()).collect())
}

fn check(case: &str) -> Result<(), String> {
    let source = format!("{case}{ENTRY}");
    let output = compile(&source, &Options { loop_budget: Some(100_000), ..Options::default() });
    if let Some(wanted) = numbers(case, "// error-line:") {
        let first = output.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        let is_right = first.is_some_and(|error| line(&source, error) == wanted[0] as u32) && output.module.is_none();
        return is_right
            .then_some(())
            .ok_or_else(|| format!("wanted an error on line {wanted:?}\n{}", describe(&source, &output)));
    }
    let module = output.module.as_ref().ok_or_else(|| describe(&source, &output))?;
    let (input, wanted) = (numbers(case, "// in:").unwrap(), numbers(case, "// expect:").unwrap());
    let unguarded = compile(&source, &Options::default()).module.ok_or("it compiles only with the loop guard")?;
    check_value(module, &input, &wanted)?;
    if unguarded.wgsl == module.wgsl { Ok(()) } else { check_value(&unguarded, &input, &wanted) }
}

fn check_value(module: &Module, input: &[f32], wanted: &[f32]) -> Result<(), String> {
    let run = || gpu::run(module, &[("CaseInput", floats(input)), ("CaseOutput", zeros(4))], [1, 1]);
    let results = std::panic::catch_unwind(run).map_err(|_| format!("the device refused\n{}", module.wgsl))?;
    let got = results.floats("CaseOutput");
    is_near(got, wanted, 1e-4).then_some(()).ok_or_else(|| format!("got {got:?}, wanted {wanted:?}\n{}", module.wgsl))
}

/// The name and the text of each case in a folder.
pub fn sources(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().display().to_string(), std::fs::read_to_string(entry.path()).unwrap())
    };
    let mut sources: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect();
    sources.sort();
    assert!(!sources.is_empty());
    sources
}

fn check_folder(folder: &str) {
    let cases = sources(folder);
    let failures: Vec<String> =
        cases.iter().filter_map(|(name, case)| Some(format!("{name}: {}", check(case).err()?))).collect();
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

#[test]
fn conformance() {
    check_folder("conformance");
}

#[test]
fn language() {
    check_folder("language");
}
