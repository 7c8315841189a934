//! An image file, or numbered files, that `render` saves or compares with.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, bail};
use passlab_model::assets::{Image, Texels};

use crate::disk;

pub struct ImageFile {
    path: PathBuf,
    name: String,
    pub is_exr: bool,
    /// Where in `name` a frame's number goes, and the digits that it is padded to.
    counter: Option<(Range<usize>, usize)>,
}

impl ImageFile {
    /// `option` is the one that named the file.
    pub fn new(option: &str, path: PathBuf) -> anyhow::Result<Self> {
        let is_exr = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "exr" || extension == "png" => extension == "exr",
            _ => bail!("{option} {} must end in .png or .exr", path.display()),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { counter: hashes(&name).or_else(|| printf_number(&name)), path, name, is_exr })
    }

    pub fn is_sequence(&self) -> bool {
        self.counter.is_some()
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        let mut name = self.name.clone();
        if let Some((place, digits)) = self.counter.clone() {
            name.replace_range(place, &format!("{frame:0digits$}"));
        }
        self.path.with_file_name(name)
    }

    /// A PNG is opaque, and its values are clamped to 0..1.
    pub fn save(&self, frame: u32, texels: &Texels) -> anyhow::Result<()> {
        let bytes = match self.is_exr {
            true => passlab_media::encode_exr(texels)?,
            false => passlab_media::encode_png(&passlab_media::quantize(texels, true))?,
        };
        disk::write(&self.path(frame), bytes)
    }

    pub fn load(&self, frame: u32) -> anyhow::Result<Texels> {
        let path = self.path(frame);
        let decode = |bytes: Vec<u8>| match self.is_exr {
            true => anyhow::Ok(passlab_media::decode_exr(&bytes)?),
            false => Ok(to_texels(&passlab_media::decode_image(&bytes)?)),
        };
        disk::read(&path).and_then(decode).with_context(|| format!("cannot read {}", path.display()))
    }
}

pub fn to_texels(image: &Image) -> Texels {
    let pixel = |first: usize| [0, 1, 2, 3].map(|channel| f32::from(image.level(first + channel)) / 65_535.0);
    let values = (0..image.rgba.len()).step_by(4).map(pixel);
    Texels { size: image.size, values: values.collect() }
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
