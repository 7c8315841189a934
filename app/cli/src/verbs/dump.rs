//! `dump-ir` and `index`.

use std::path::PathBuf;

use clap::Args;
use passlab_dsp::Bound;
use passlab_model::roots::Rooted;
use passlab_model::source::Sources;

use super::{PIPELINES, bind_all};
use crate::arguments::Inputs;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, disk};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder to write to [default: under Saved/DreamShader]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub struct IrArguments {
    #[command(flatten)]
    dump: Arguments,
    /// Write JSON beside the text
    #[arg(long)]
    json: bool,
}

/// The suffix of an output file, and the function that writes its text.
type Form = (&'static str, fn(&Bound) -> String);

pub fn ir(arguments: &IrArguments) -> anyhow::Result<bool> {
    let forms: [Form; 2] = [("ir.txt", passlab_dsp::dump_ir), ("ir.json", passlab_dsp::dump_ir_json)];
    dump(&arguments.dump, "dump-ir", "IR", if arguments.json { &forms } else { &forms[..1] })
}

pub fn index(arguments: &Arguments) -> anyhow::Result<bool> {
    dump(arguments, "index", "Index", &[("index.json", passlab_dsp::index_json)])
}

fn dump(arguments: &Arguments, verb: &str, default_folder: &str, forms: &[Form]) -> anyhow::Result<bool> {
    let (workspace, paths) = Workspace::open(&arguments.inputs, PIPELINES)?;
    let mut report = Report::to_stdout(&workspace);
    let out = arguments
        .out
        .clone()
        .unwrap_or_else(|| workspace.project_folder().join("Saved/DreamShader").join(default_folder));
    let mut written = 0;
    for (path, pipeline) in bind_all(&workspace, &paths, &arguments.inputs, &mut report) {
        let text = workspace.read(&path).unwrap_or_default();
        // The project's compile resolved the references; binding again adds the syntax that dumps quote.
        let bound = Bound { pipeline, ..passlab_dsp::bind(&path, &text, workspace.defines(), None) };
        for (suffix, to_text) in forms {
            let Rooted { plugin, inside, .. } = Rooted::of(&path);
            let file = workspace.mirrored(&out.join(plugin.unwrap_or("Project")), &format!("{inside}.{suffix}"));
            written += usize::from(report.write(codes::DUMP_UNWRITABLE, &file, to_text(&bound)));
        }
    }
    Ok(report
        .finish(verb, format!("{written} file(s) from {} source(s) to {}", paths.len(), disk::shown(&out).display())))
}
