//! `--compare`: how far a result is from its reference.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use passlab_model::assets::Texels;
use passlab_renderer::difference::{Difference, Figures};

use super::image_file::{ImageFile, to_texels};
use super::options::OutputOptions;
use crate::report::Report;
use crate::{codes, console, disk};

const DEFAULT_TOLERANCE: f64 = 1.0 / 255.0;
/// Steps of 1/255 are not exact in floats, so a PNG that is off by just the tolerance could seem to exceed it.
const PNG_ROUNDING: f64 = 1e-7;

pub struct Comparison {
    pub reference: ImageFile,
    tolerance: f64,
    diff: Option<ImageFile>,
}

impl Comparison {
    /// `last` is the number of the last frame.
    pub fn new(options: &OutputOptions, out: Option<&ImageFile>, last: u32) -> anyhow::Result<Option<Self>> {
        let Some(path) = options.compare.clone() else { return Ok(None) };
        let reference = ImageFile::new("--compare", path)?;
        let diff = options.diff.clone().map(|path| ImageFile::new("--diff", path)).transpose()?;
        let place = |file: &ImageFile| file.path(last).canonicalize().unwrap_or(disk::absolute(&file.path(last)));
        ensure!(
            out.into_iter().chain(&diff).all(|written| place(written) != place(&reference)),
            "the reference {} would be written over; to replace it, pass --out without --compare",
            reference.path(last).display()
        );
        Ok(Some(Self { reference, tolerance: options.tolerance.unwrap_or(DEFAULT_TOLERANCE), diff }))
    }

    /// `result` is what a file of the reference's format would hold. Only the first `channels` count.
    pub fn run(&self, frame: u32, result: Texels, channels: usize, report: &mut Report) -> anyhow::Result<()> {
        let (path, reference) = (self.reference.path(frame), self.reference.load(frame)?);
        let mut fail = |message: String| report.add_for_file(codes::PICTURE_DIFFERS, disk::absolute(&path), message);
        if reference.size != result.size {
            let [was, is] = [reference.size, result.size].map(|[width, height]| format!("{width}x{height}"));
            fail(format!("this reference is {was}, and the result is {is}; pass the --size that it was made with"));
            return Ok(());
        }
        let tolerance = self.tolerance + if self.reference.is_exr { 0.0 } else { PNG_ROUNDING };
        let difference = Difference::between(&result, &reference, channels);
        let Figures { largest, at: [x, y], mean, over, nan } = difference.figures(tolerance);
        let texels = result.values.len();
        console::print(format!(
            "compare max {} mean {} over {over} nan {nan} of {texels} {}",
            largest as f32,
            mean as f32,
            path.display()
        ));

        let mut faults = Vec::new();
        if over > 0 {
            let (tolerance, largest) = (self.tolerance as f32, largest as f32);
            faults.push(format!(
                "{over} of {texels} texels differ from this reference by more than {tolerance}, and {x},{y} by {largest}"
            ));
        }
        if nan > 0 {
            faults.push(format!("{nan} of {texels} texels are NaN on one side only"));
        }
        let default = ImageFile::new("--diff", default_diff(&path))?;
        let (file, number) = self.diff.as_ref().map_or((&default, 0), |diff| (diff, frame));
        if !faults.is_empty() {
            fail(format!("{}; see {}", faults.join("; "), file.path(number).display()));
        } else if self.diff.is_none() {
            return Ok(());
        }
        file.save(number, &if file.is_exr { difference.texels() } else { difference.map(tolerance) })
    }
}

/// In the current folder, so that a failed test leaves nothing among the references.
fn default_diff(reference: &Path) -> PathBuf {
    Path::new(reference.file_name().unwrap_or_default()).with_extension("diff.png")
}

/// Rounds the colours as a PNG does. Where the `exact` values have a NaN it stays, so that it passes for no colour.
pub fn as_png(colors: &Texels, exact: &Texels) -> Texels {
    let mut rounded = to_texels(&passlab_media::quantize(colors, true));
    for (new, old) in rounded.values.as_flattened_mut().iter_mut().zip(exact.values.as_flattened()) {
        if old.is_nan() {
            *new = *old;
        }
    }
    rounded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(reds: &[f32]) -> Texels {
        Texels { size: [reds.len() as u32, 1], values: reds.iter().map(|&red| [red, 0.0, 0.0, 1.0]).collect() }
    }

    #[test]
    fn one_step_of_a_png_is_within_the_default_tolerance_and_two_are_not() {
        let steps = |from: u8| row(&Vec::from_iter((from..=from + 253).map(|it| f32::from(it) / 255.0)));
        let over =
            |from| Difference::between(&steps(0), &steps(from), 3).figures(DEFAULT_TOLERANCE + PNG_ROUNDING).over;
        assert_eq!([over(1), over(2)], [0, 254]);
    }
}
