//! Checks, compiles and renders DreamShader pipelines without an engine.

mod arguments;
mod asset;
mod codes;
mod console;
mod diagnostics_file;
mod disk;
mod lsp;
mod markdown;
mod registry;
mod render;
mod report;
mod roots;
mod spelling;
mod verbs;
mod workspace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Cli, Verb};
use console::Stream;

/// Allocation is a fifth of a compile with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Scripts written for DreamShader's own `dsc` expect only two exit codes: 0 for success, and 1 for any failure.
fn main() -> ExitCode {
    let succeeded = run().unwrap_or_else(|error| {
        console::error(error);
        false
    });
    if console::finish() && succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> anyhow::Result<bool> {
    let arguments = spelling::to_standard(Cli::command(), std::env::args_os())?;
    let verb = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.verb,
        Err(message) => {
            let stream = if message.use_stderr() { Stream::Stderr } else { Stream::Stdout };
            stream.record(message.print());
            return Ok(!message.use_stderr());
        }
    };
    match verb {
        Verb::Check(arguments) => verbs::check::run(&arguments),
        Verb::Compile(arguments) => verbs::compile::run(&arguments),
        Verb::DumpIr(arguments) => verbs::dump::ir(&arguments),
        Verb::Index(arguments) => verbs::dump::index(&arguments),
        Verb::Fmt(arguments) => verbs::format::run(&arguments),
        Verb::Decompile(arguments) => verbs::decompile::run(&arguments),
        Verb::ListGenerated(arguments) => verbs::list_generated::run(&arguments),
        Verb::PassRegistry(arguments) => verbs::pass_registry::run(&arguments),
        Verb::Hlsl(arguments) => verbs::hlsl::run(&arguments),
        Verb::Render(arguments) => render::run(&arguments),
        Verb::Verify(arguments) => render::verify::run(&arguments),
        Verb::Trace(arguments) => render::trace::run(&arguments),
        Verb::New(arguments) => verbs::new::run(&arguments),
        Verb::Share(arguments) => verbs::share::run(&arguments),
        Verb::Unpack(arguments) => verbs::unpack::run(&arguments),
        Verb::Lsp(_) => lsp::run(),
    }
}
