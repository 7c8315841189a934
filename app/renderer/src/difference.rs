//! How far two images are apart. Picture tests, the check under Unreal's conditions and the page all measure with this.

use passlab_model::assets::Texels;

/// How far apart each channel is. That is NaN where only one side is NaN.
pub struct Difference<'a> {
    result: &'a Texels,
    reference: &'a Texels,
    channels: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    /// Of any channel, and the texel that has it.
    pub largest: f64,
    pub at: [usize; 2],
    /// Of all channels.
    pub mean: f64,
    /// How many texels have a channel that is off by more than the tolerance.
    pub over: usize,
    /// How many texels have a NaN on one side only.
    pub nan: usize,
}

/// Equal infinities are no distance apart, and neither are two NaNs.
pub(crate) fn distance(a: f32, b: f32) -> f64 {
    if a == b || (a.is_nan() && b.is_nan()) { 0.0 } else { (f64::from(a) - f64::from(b)).abs() }
}

/// Leaves out NaN.
fn largest(distances: [f64; 4]) -> f64 {
    distances.into_iter().fold(0.0, f64::max)
}

fn has_nan(distances: [f64; 4]) -> bool {
    distances.iter().any(|distance| distance.is_nan())
}

impl<'a> Difference<'a> {
    /// The two have the same size. Only the first `channels` count.
    pub fn between(result: &'a Texels, reference: &'a Texels, channels: usize) -> Self {
        Self { result, reference, channels }
    }

    fn distances(&self) -> impl Iterator<Item = [f64; 4]> {
        let apart = |(a, b): (&[f32; 4], &[f32; 4])| {
            std::array::from_fn(|channel| if channel < self.channels { distance(a[channel], b[channel]) } else { 0.0 })
        };
        self.result.values.iter().zip(&self.reference.values).map(apart)
    }

    pub fn figures(&self, tolerance: f64) -> Figures {
        let (mut figures, width) = (Figures::default(), self.result.size[0] as usize);
        for (index, distances) in self.distances().enumerate() {
            let largest = largest(distances);
            if largest > figures.largest {
                (figures.largest, figures.at) = (largest, [index % width, index / width]);
            }
            figures.mean += distances.iter().filter(|distance| !distance.is_nan()).sum::<f64>();
            figures.over += usize::from(largest > tolerance);
            figures.nan += usize::from(has_nan(distances));
        }
        figures.mean /= (self.result.values.len() * self.channels) as f64;
        figures
    }

    pub fn texels(&self) -> Texels {
        let texel = |[r, g, b, a]: [f64; 4]| [r, g, b, if self.channels == 4 { a } else { 1.0 }].map(|it| it as f32);
        Texels { size: self.result.size, values: self.distances().map(texel).collect() }
    }

    /// The reference in dim grey. Texels past the tolerance go from red to yellow at the largest difference, and those
    /// with a NaN on one side are magenta.
    pub fn map(&self, tolerance: f64) -> Texels {
        let worst = self.distances().map(largest).filter(|it| it.is_finite()).fold(0.0, f64::max);
        let color = |(distances, &[r, g, b, _]): ([f64; 4], &[f32; 4])| match largest(distances) {
            _ if has_nan(distances) => [1.0, 0.0, 1.0, 1.0],
            largest if largest > tolerance => [1.0, (largest / worst).min(1.0) as f32, 0.0, 1.0],
            _ => {
                let grey = 0.3 * ((r + g + b) / 3.0).clamp(0.0, 1.0);
                [grey, grey, grey, 1.0]
            }
        };
        Texels { size: self.result.size, values: self.distances().zip(&self.reference.values).map(color).collect() }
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
}
