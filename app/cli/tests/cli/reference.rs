//! Compares a gallery example's picture with the one that was committed.
//!
//! Drivers rasterise edges differently, and that can change more pixels than a subtle pipeline does. So a reference
//! holds the example twice, with its pipeline above and without it below, and a picture has to pass two tests. It must
//! be close to the upper half everywhere. And it must show what separates the two halves, at about the same strength.

use passlab_model::assets::Image;

use crate::project::repository;

pub const SIZE: [u32; 2] = [96, 54];

// Between lavapipe and SwiftShader, the worst examples differ by 17 in a tile, 2 on average and 0.14 in strength.

/// The side of the squares that are compared, in pixels. It divides both sides of the picture.
const TILE: usize = 6;
/// How far a channel's mean over a tile may be from the reference's, in steps of 1/255.
const TILE_TOLERANCE: f64 = 24.0;
/// How far a channel of a pixel may be from the reference's on average, in the same steps.
const MEAN_TOLERANCE: f64 = 4.0;
/// How far the strength of the pipeline's effect may be from 1.
const STRENGTH_TOLERANCE: f64 = 0.25;

/// Each half is RGBA, row by row.
pub struct Reference {
    with: Vec<u8>,
    without: Vec<u8>,
}

impl Reference {
    /// With `UPDATE_REFERENCES=1`, the two pictures that were just rendered become the reference.
    pub fn load(id: &str, with: &[u8], without: &[u8]) -> Self {
        let file = repository().join(format!("app/cli/tests/cli/references/{id}.png"));
        if std::env::var_os("UPDATE_REFERENCES").is_some() {
            let image = Image::new([SIZE[0], 2 * SIZE[1]], [with, without].concat());
            std::fs::write(&file, passlab_media::encode_png(&image).unwrap()).unwrap();
        }
        let bytes =
            std::fs::read(&file).unwrap_or_else(|_| panic!("{id} has no reference: run with UPDATE_REFERENCES=1"));
        let image = passlab_media::decode_image(&bytes).unwrap();
        assert_eq!(image.size, [SIZE[0], 2 * SIZE[1]], "{id}");
        let (with, without) = image.rgba.split_at(image.rgba.len() / 2);
        Self { with: with.to_vec(), without: without.to_vec() }
    }

    /// The error says how the picture differs.
    pub fn compare(&self, picture: &[u8]) -> Result<(), String> {
        let errors = difference(picture, &self.with);
        let mean = errors.iter().map(|error| error.abs()).sum::<f64>() / errors.len() as f64;
        let (tile, strength) = (worst_tile(&errors), self.strength(picture));
        if mean <= MEAN_TOLERANCE && tile <= TILE_TOLERANCE && (strength - 1.0).abs() <= STRENGTH_TOLERANCE {
            return Ok(());
        }
        Err(format!("it is off by {mean:.1} on average and {tile:.1} in one tile, with {strength:.2} of the effect"))
    }

    /// Projects the picture onto the line between the two halves: 0 is without the pipeline, and 1 is with it.
    fn strength(&self, picture: &[u8]) -> f64 {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let effect = difference(&self.with, &self.without);
        dot(&difference(picture, &self.without), &effect) / dot(&effect, &effect)
    }
}

/// Returns `a - b` for the red, green and blue of each pixel.
fn difference(a: &[u8], b: &[u8]) -> Vec<f64> {
    assert_eq!(a.len(), b.len());
    let colors = a.iter().zip(b).enumerate().filter(|(index, _)| index % 4 != 3);
    colors.map(|(_, (&a, &b))| f64::from(a) - f64::from(b)).collect()
}

fn worst_tile(errors: &[f64]) -> f64 {
    let width = SIZE[0] as usize;
    let mut sums = vec![0.0; errors.len() / (TILE * TILE)];
    for (index, error) in errors.iter().enumerate() {
        let (x, y, channel) = (index / 3 % width, index / 3 / width, index % 3);
        sums[(y / TILE * (width / TILE) + x / TILE) * 3 + channel] += error;
    }
    sums.into_iter().map(f64::abs).fold(0.0, f64::max) / (TILE * TILE) as f64
}
