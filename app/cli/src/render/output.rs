//! The file, or the numbered files, that `render` saves.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::bail;
use passlab_model::assets::Texels;

use crate::disk;

#[derive(Clone)]
pub struct Output {
    path: PathBuf,
    name: String,
    is_exr: bool,
    /// Where in `name` a frame's number goes, and the digits that it is padded to.
    counter: Option<(Range<usize>, usize)>,
}

impl Output {
    pub fn new(path: PathBuf) -> anyhow::Result<Self> {
        let is_exr = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "exr" || extension == "png" => extension == "exr",
            _ => bail!("--out {} must end in .png or .exr", path.display()),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { counter: hashes(&name).or_else(|| printf_number(&name)), path, name, is_exr })
    }

    pub fn is_sequence(&self) -> bool {
        self.counter.is_some()
    }

    /// The finished picture's alpha is 0, which no one wants in a PNG.
    pub fn save(&self, frame: u32, texels: &Texels, is_picture: bool) -> anyhow::Result<()> {
        let bytes = match self.is_exr {
            true => passlab_media::encode_exr(texels)?,
            false => passlab_media::encode_png(&passlab_media::quantize(texels, is_picture))?,
        };
        let mut name = self.name.clone();
        if let Some((place, digits)) = self.counter.clone() {
            name.replace_range(place, &format!("{frame:0digits$}"));
        }
        disk::write(&self.path.with_file_name(name), bytes)
    }
}

fn hashes(name: &str) -> Option<(Range<usize>, usize)> {
    let end = name.rfind('#')? + 1;
    let start = name[..end].trim_end_matches('#').len();
    Some((start..end, end - start))
}

fn printf_number(name: &str) -> Option<(Range<usize>, usize)> {
    let start = name.rfind('%')?;
    let (digits, _) = name[start + 1..].split_once('d')?;
    let width = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()? };
    Some((start..start + digits.len() + 2, width.into()))
}
