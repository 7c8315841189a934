//! The benchmarks behind docs/performance.md. `./dev bench` runs them.

mod commands;
mod edits;
mod gpu;
mod memory;
mod peers;
mod projects;
mod scaling;

use std::time::Instant;

use passlab_model::source::Files;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["peers", glslang_folder, slang_library] => peers::run(glslang_folder.as_ref(), slang_library.as_ref()),
        ["scaling"] => scaling::run(),
        ["edits"] => edits::run(),
        ["commands"] => commands::run(),
        ["gpu", size] => gpu::run(size),
        _ => anyhow::bail!("run this through ./dev bench"),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}
