use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};

use crate::{console, disk};

const PLACEHOLDER: &str = "__NAME__";

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    template: Template,
    /// Glow gives CP_Glow.dsp, and materials named to match
    name: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// Shrink the scene, and mix it back with a material
    PostProcess,
    /// Draw a list of objects into a mask, and outline it
    MeshMask,
    /// Advance an exported field from its own last frame
    Compute,
}

macro_rules! template_files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../../www/templates/", $folder, "/", $name)))),+]
    };
}

impl Template {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::PostProcess => template_files!("post-process": "CP___NAME__.dsp", "PP___NAME__.dss"),
            Self::MeshMask => {
                template_files!("mesh-mask": "CP___NAME__.dsp", "M___NAME__Mask.dss", "PP___NAME__Outline.dss")
            }
            Self::Compute => template_files!("compute": "CP___NAME__.dsp"),
        }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let name = arguments.name.trim_end_matches(".dsp").trim_start_matches("CP_");
    let is_identifier = !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    ensure!(is_identifier, "`{}` cannot name a pipeline: use ASCII letters, digits and `_`", arguments.name);
    let fill = |text: &str| text.replace(PLACEHOLDER, name);
    let files: Vec<_> =
        arguments.template.files().iter().map(|(path, text)| (fill(path), fill(text).into_bytes())).collect();
    disk::write_new(&arguments.out, &files)?;
    for (path, _) in files {
        console::print(format!("Wrote {}", disk::shown(&arguments.out.join(path)).display()));
    }
    Ok(true)
}
