use std::path::PathBuf;

use clap::Args;
use passlab_model::source::{FilePath, Span};

use super::DREAMSHADER_FILES;
use crate::arguments::Inputs;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, disk};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
    /// Write the results to this folder, and leave the sources alone
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Rewritten,
    AlreadyFormatted,
    LeftAlone,
    Failed,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    use Outcome::*;
    let projects = Workspace::open_each(&arguments.inputs, DREAMSHADER_FILES)?;
    let mut report = Report::to_stdout(&projects[0].0);
    let mut outcomes = Vec::new();
    for (workspace, paths) in &projects {
        report.enter(workspace);
        outcomes.extend(paths.iter().map(|path| format(workspace, path, arguments, &mut report)));
    }
    let [rewritten, formatted, alone, failed] = [Rewritten, AlreadyFormatted, LeftAlone, Failed]
        .map(|kind| outcomes.iter().filter(|&&outcome| outcome == kind).count());
    let counts = format!("{rewritten} rewritten, {formatted} already formatted, {alone} left alone, {failed} failed");
    Ok(report.finish("fmt", format!("{counts} of {} file(s)", outcomes.len())))
}

fn format(workspace: &Workspace, path: &FilePath, arguments: &Arguments, report: &mut Report) -> Outcome {
    let input = workspace.input(path, DREAMSHADER_FILES).map_err(|diagnostic| vec![*diagnostic]);
    let (formatted, text) = match input.and_then(|text| Ok((passlab_dsp::format(path, &text)?, text))) {
        Ok(both) => both,
        Err(diagnostics) if report.accept(&diagnostics) => return Outcome::LeftAlone,
        Err(_) => return Outcome::Failed,
    };
    let source = workspace.file(path);
    let outcome = if formatted == *text { Outcome::AlreadyFormatted } else { Outcome::Rewritten };
    let target = match &arguments.out {
        _ if arguments.check && outcome == Outcome::Rewritten => {
            let same = text.bytes().zip(formatted.bytes()).take_while(|(old, new)| old == new).count();
            report.add(
                &codes::NOT_FORMATTED
                    .at(Span::new(same, same).in_file(path), "`dsc fmt` would change this file from here on"),
            );
            return Outcome::Failed;
        }
        Some(out) if !arguments.check => workspace.mirrored(out, path),
        _ if outcome == Outcome::Rewritten && disk::is_read_only(&source) => {
            report.add_for_file(codes::READ_ONLY, &**path, "this file is read-only, so it was left alone");
            return Outcome::LeftAlone;
        }
        _ if outcome == Outcome::Rewritten => source.clone(),
        _ => return outcome,
    };
    if let Err(reason) = workspace.check_rewritable(path) {
        let first = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        report.add(&codes::FILE_UNWRITABLE.at(Span::new(first, first).in_file(path), reason));
        return Outcome::Failed;
    }
    let bytes = encode_like(&disk::read(&source).unwrap_or_default(), &formatted);
    if report.write(codes::FILE_UNWRITABLE, &target, bytes) { outcome } else { Outcome::Failed }
}

/// Encodes `text` with the same byte order mark and encoding as the `original` bytes.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("\u{FEFF}{text}");
    match original {
        [0xEF, 0xBB, 0xBF, ..] => marked.into_bytes(),
        [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}
