use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use passlab_link::{Link, VALUES_FILE, write_values_file};

use crate::{console, disk};

#[derive(Args)]
pub struct Arguments {
    /// The link, or - to read it from standard input
    link: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The same as --out
    #[arg(value_name = "DIR", conflicts_with = "out")]
    folder: Option<PathBuf>,
}

/// `address` is a link, or `-` for the one on standard input.
pub fn read_link(address: &str) -> anyhow::Result<Link> {
    Ok(match address {
        "-" => Link::parse(&std::io::read_to_string(std::io::stdin()).context("cannot read the link")?)?,
        address => Link::parse(address)?,
    })
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let mut link = read_link(&arguments.link)?;
    let tuned = link.take_tuned_values();
    let is_tuned = !tuned.is_empty();
    if is_tuned {
        link.files.insert(VALUES_FILE.to_owned(), write_values_file(tuned));
    }
    let files: Vec<_> =
        link.files.into_iter().map(|(path, text)| (path, text.into_bytes())).chain(link.assets).collect();
    let folder = arguments.folder.as_ref().unwrap_or(&arguments.out);
    // A link is untrusted, so it must not create files such as `.git/hooks` or `.vscode/tasks.json`.
    let hidden = files.iter().find(|(path, _)| path.split('/').any(|part| part.starts_with('.')));
    if let Some((path, _)) = hidden {
        anyhow::bail!("the link holds the hidden path {path:?}; nothing was written");
    }
    disk::write_new(folder, &files)?;
    console::print(format!("Wrote {} file(s) to {}", files.len(), disk::shown(folder).display()));
    if is_tuned {
        console::print(format!(
            "The link's tuned values are in {VALUES_FILE}, which `dsc share` and the playground read. Unreal and \
             `dsc render FILE` use the defaults in the text; the playground's Adopt Into Source writes the values there."
        ));
    }
    Ok(true)
}
