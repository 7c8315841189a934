//! HDR panoramas, made ready to light a scene.

mod blur;

use std::f32::consts::PI;
use std::io::Cursor;

use glam::Vec3;
use half::f16;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder};
use passlab_model::assets::{HalfImage, Panorama};

use crate::{Result, decode_exr, ensure, error, limits};

/// A wider panorama is scaled down to this. With its mips it then takes 90 MB.
const WIDEST: usize = 4096;
/// Keeps the sums of a blur finite. The sun in a photograph is far below it.
const BRIGHTEST: f32 = 1e12;

/// Reads a Radiance `.hdr` or an `.exr` that is laid out by longitude and latitude.
pub fn decode_panorama(bytes: &[u8]) -> Result<Panorama> {
    let mut sphere = read(bytes)?;
    let [width, height] = sphere.size;
    ensure!(
        width.abs_diff(2 * height) <= 1 + width / 50,
        "it is {width} by {height} pixels, but a panorama of the whole sky is twice as wide as it is tall"
    );
    for texel in &mut sphere.texels {
        *texel = texel.map(|channel| if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 });
    }
    if width > WIDEST {
        sphere = sphere.resized([WIDEST, WIDEST / 2]);
    }
    let blurred = blur::blurs(&sphere);
    let mut sharp = vec![halves(sphere.size, &sphere.texels)];
    while sphere.size != [1, 1] {
        sphere = sphere.resized(sphere.size.map(|side| (side / 2).max(1)));
        sharp.push(halves(sphere.size, &sphere.texels));
    }
    Ok(Panorama { sharp, blurred })
}

fn read(bytes: &[u8]) -> Result<Sphere> {
    if bytes.starts_with(b"v/1\x01") {
        let image = decode_exr(bytes)?;
        let texels = image.values.into_iter().map(|[r, g, b, _]| Vec3::new(r, g, b)).collect();
        return Ok(Sphere { size: image.size.map(|side| side as usize), texels });
    }
    ensure!(bytes.starts_with(b"#?"), "it is not a Radiance HDR or an EXR image");
    let damaged = |cause| error!("the HDR image is damaged: {cause}");
    // Some programs write `#?RGBE` in place of `#?RADIANCE`, which the strict decoder refuses.
    let decoder = HdrDecoder::with_strictness(Cursor::new(bytes), false).map_err(damaged)?;
    let ((width, height), side) = (decoder.dimensions(), limits::IMAGE_SIDE);
    ensure!(width.max(height) <= side, "the image is {width} by {height} pixels, and the limit is {side} a side");
    ensure!(width.min(height) > 0, "the image has no pixels");
    let channels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f().into_raw();
    Ok(Sphere { size: [width as usize, height as usize], texels: bytemuck::cast_vec(channels) })
}

/// Light by longitude and latitude, with the top row first.
struct Sphere {
    size: [usize; 2],
    texels: Vec<Vec3>,
}

impl Sphere {
    /// Each new texel is the mean of what it covers, by solid angle. So a small sun keeps its energy.
    fn resized(&self, [width, height]: [usize; 2]) -> Self {
        let columns = shares(self.size[0], width, |from, to| to - from);
        // This is the difference of two cosines, in a form that stays precise at the poles.
        let rows =
            shares(self.size[1], height, |from, to| (PI * 0.5 * (from + to)).sin() * (PI * 0.5 * (to - from)).sin());
        let mut texels = vec![Vec3::ZERO; width * height];
        for (line, rows) in texels.chunks_mut(width).zip(&rows) {
            for &(row, row_share) in rows {
                let source = &self.texels[row * self.size[0]..];
                for (texel, columns) in line.iter_mut().zip(&columns) {
                    *texel += columns.iter().map(|&(column, share)| source[column] * share).sum::<Vec3>() * row_share;
                }
            }
        }
        Self { size: [width, height], texels }
    }
}

/// For each of `new` cells, the `old` cells that it overlaps and their shares of it. `measure` weighs a part of 0 to 1.
fn shares(old: usize, new: usize, measure: impl Fn(f32, f32) -> f32) -> Vec<Vec<(usize, f32)>> {
    // Edges are whole numbers in these units.
    let weigh = |from: usize, to: usize| measure(from as f32 / (old * new) as f32, to as f32 / (old * new) as f32);
    let cell = |index: usize| {
        let (start, end) = (index * old, (index + 1) * old);
        let overlaps =
            (start / new..end.div_ceil(new)).map(|at| (at, weigh(start.max(at * new), end.min((at + 1) * new))));
        let total: f32 = overlaps.clone().map(|(_, weight)| weight).sum();
        overlaps.map(|(at, weight)| (at, weight / total)).collect()
    };
    (0..new).map(cell).collect()
}

fn halves(size: [usize; 2], texels: &[Vec3]) -> HalfImage {
    let channels = texels.iter().flat_map(|texel| texel.extend(1.0).to_array());
    let bytes = channels.flat_map(|channel| f16::from_f32(channel.min(f16::MAX.to_f32())).to_le_bytes());
    HalfImage { size: size.map(|side| side as u32), bytes: bytes.collect() }
}
