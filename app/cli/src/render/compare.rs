//! `--compare`: how far a result is from its reference.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use passlab_model::assets::Texels;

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
        file.save(number, &if file.is_exr { difference.texels() } else { difference.map(&reference, tolerance) })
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

/// How far apart each channel is. That is NaN where only one side is NaN.
struct Difference {
    size: [u32; 2],
    channels: usize,
    distances: Vec<[f64; 4]>,
}

#[derive(Debug, Default, PartialEq)]
struct Figures {
    /// Of any channel, and the texel that has it.
    largest: f64,
    at: [usize; 2],
    /// Of all channels.
    mean: f64,
    /// How many texels have a channel that is off by more than the tolerance.
    over: usize,
    /// How many texels have a NaN on one side only.
    nan: usize,
}

fn distance(a: f32, b: f32) -> f64 {
    if a == b || (a.is_nan() && b.is_nan()) { 0.0 } else { (f64::from(a) - f64::from(b)).abs() }
}

/// Leaves out NaN.
fn largest(distances: &[f64; 4]) -> f64 {
    distances.iter().copied().fold(0.0, f64::max)
}

fn has_nan(distances: &[f64; 4]) -> bool {
    distances.iter().any(|distance| distance.is_nan())
}

impl Difference {
    fn between(a: &Texels, b: &Texels, channels: usize) -> Self {
        let apart = |(a, b): (&[f32; 4], &[f32; 4])| {
            std::array::from_fn(|channel| if channel < channels { distance(a[channel], b[channel]) } else { 0.0 })
        };
        Self { size: a.size, channels, distances: a.values.iter().zip(&b.values).map(apart).collect() }
    }

    fn figures(&self, tolerance: f64) -> Figures {
        let (mut figures, width) = (Figures::default(), self.size[0] as usize);
        for (index, distances) in self.distances.iter().enumerate() {
            let largest = largest(distances);
            if largest > figures.largest {
                (figures.largest, figures.at) = (largest, [index % width, index / width]);
            }
            figures.mean += distances.iter().filter(|distance| !distance.is_nan()).sum::<f64>();
            figures.over += usize::from(largest > tolerance);
            figures.nan += usize::from(has_nan(distances));
        }
        figures.mean /= (self.distances.len() * self.channels) as f64;
        figures
    }

    fn texels(&self) -> Texels {
        let texel = |&[r, g, b, a]: &[f64; 4]| [r, g, b, if self.channels == 4 { a } else { 1.0 }].map(|it| it as f32);
        Texels { size: self.size, values: self.distances.iter().map(texel).collect() }
    }

    /// The reference in dim grey. Texels past the tolerance go from red to yellow at the largest difference, and those
    /// with a NaN on one side are magenta.
    fn map(&self, reference: &Texels, tolerance: f64) -> Texels {
        let worst = self.distances.iter().map(largest).filter(|it| it.is_finite()).fold(0.0, f64::max);
        let color = |(distances, &[r, g, b, _]): (&[f64; 4], &[f32; 4])| match largest(distances) {
            _ if has_nan(distances) => [1.0, 0.0, 1.0, 1.0],
            largest if largest > tolerance => [1.0, (largest / worst).min(1.0) as f32, 0.0, 1.0],
            _ => {
                let grey = 0.3 * ((r + g + b) / 3.0).clamp(0.0, 1.0);
                [grey, grey, grey, 1.0]
            }
        };
        Texels { size: self.size, values: self.distances.iter().zip(&reference.values).map(color).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(reds: &[f32]) -> Texels {
        Texels { size: [reds.len() as u32, 1], values: reds.iter().map(|&red| [red, 0.0, 0.0, 1.0]).collect() }
    }

    #[test]
    fn equal_infinities_and_nans_are_no_difference() {
        let (a, b) = ([f32::INFINITY, f32::NAN, f32::NAN, 0.5, 1.0], [f32::INFINITY, f32::NAN, 0.0, 0.25, 1.5]);
        let figures = Difference::between(&row(&a), &row(&b), 3).figures(0.25);
        assert_eq!(figures, Figures { largest: 0.5, at: [4, 0], mean: 0.05, over: 1, nan: 1 });
        assert_eq!(Difference::between(&row(&[f32::INFINITY]), &row(&[1.0]), 3).figures(1e30).over, 1);
    }

    #[test]
    fn one_step_of_a_png_is_within_the_default_tolerance_and_two_are_not() {
        let steps = |from: u8| row(&Vec::from_iter((from..=from + 253).map(|it| f32::from(it) / 255.0)));
        let over =
            |from| Difference::between(&steps(0), &steps(from), 3).figures(DEFAULT_TOLERANCE + PNG_ROUNDING).over;
        assert_eq!([over(1), over(2)], [0, 254]);
    }
}
