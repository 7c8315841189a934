use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use passlab_link::{Link, TunedValues, VALUES_FILE, read_values_file, write_values_file};
use passlab_model::source::FileKind;

use crate::disk;
use crate::workspace::is_source;

#[derive(Args)]
pub struct ShareArguments {
    /// The project's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file that the link opens on [default: the first .dsp]
    #[arg(long, value_name = "PATH")]
    open: Option<String>,
    /// The address of the playground
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    site: String,
}

#[derive(Args)]
pub struct UnpackArguments {
    /// The link, or - to read it from standard input
    link: String,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The same as --out
    #[arg(value_name = "DIR", conflicts_with = "out")]
    folder: Option<PathBuf>,
}

pub fn share(arguments: &ShareArguments) -> anyhow::Result<bool> {
    let folder = &arguments.folder;
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let (mut link, mut tuned) = (Link::default(), TunedValues::new());
    for path in disk::list(folder) {
        let file = folder.join(&*path);
        let unreadable = || format!("cannot read {}", file.display());
        if is_source(&path) {
            link.files.insert(path.to_string(), disk::read_source(&file).with_context(unreadable)?);
        } else if *path == *VALUES_FILE {
            let text = disk::read_source(&file).with_context(unreadable)?;
            tuned = read_values_file(&text).map_err(anyhow::Error::msg).with_context(unreadable)?;
        } else if FileKind::of(&path).is_some() || path.ends_with(".bin") {
            link.assets.insert(path.to_string(), disk::read(&file).with_context(unreadable)?);
        } else {
            eprintln!("dsc: warning: {} is no source, model or image, so it is left out", file.display());
        }
    }
    let first_pipeline = link.files.keys().find(|path| FileKind::of(path) == Some(FileKind::Pipeline));
    let open = arguments.open.as_ref().or(first_pipeline).or(link.files.keys().next());
    link.open = open.with_context(|| format!("{} holds no source", folder.display()))?.clone();
    ensure!(link.files.contains_key(&link.open), "{} holds no source named {}", folder.display(), link.open);
    link.set_tuned_values(tuned);
    writeln!(std::io::stdout(), "{}{}", arguments.site, link.to_fragment()?)?;
    Ok(true)
}

pub fn unpack(arguments: &UnpackArguments) -> anyhow::Result<bool> {
    let address = match arguments.link.as_str() {
        "-" => std::io::read_to_string(std::io::stdin()).context("cannot read the link")?,
        address => address.to_owned(),
    };
    let mut link = Link::parse(&address)?;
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
    println!("Wrote {} file(s) to {}", files.len(), disk::shown(folder).display());
    if is_tuned {
        println!(
            "The link's tuned values are in {VALUES_FILE}, which `dsc share` and the playground read. Unreal and \
             `dsc render` use the defaults in the text; the playground's Adopt Into Source writes the values there."
        );
    }
    Ok(true)
}
