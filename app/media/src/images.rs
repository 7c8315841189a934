//! PNG, JPEG, WebP and EXR in; PNG and EXR out.

use std::io::Cursor;

use exr::prelude::{Encoding, MetaData, ReadChannels, ReadLayers, SpecificChannels, Vec2, WritableImage};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};
use passlab_model::assets::{Image, Texels};

use crate::{Result, ensure, error, limits};

/// Detects the format from the content. Values stay as stored, because a material says whether they are sRGB.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    decode_counting(bytes, &mut 0)
}

/// `pixels` is the sum over a model's images. A damaged one counts too, as it takes as long to read.
pub(crate) fn decode_counting(bytes: &[u8], pixels: &mut usize) -> Result<Image> {
    let (format, name) = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => (ImageFormat::Png, "PNG"),
        Ok(ImageFormat::Jpeg) => (ImageFormat::Jpeg, "JPEG"),
        Ok(ImageFormat::WebP) => (ImageFormat::WebP, "WebP"),
        Ok(other) => return Err(error!("it is a {other:?} image, and only PNG, JPEG and WebP can be read")),
        Err(_) => return Err(error!("it is not a PNG, JPEG or WebP image")),
    };
    let damaged = |cause| error!("the {name} image is damaged: {cause}");
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let side = limits::IMAGE_SIDE;
    ensure!(width.max(height) <= side, "the image is {width} by {height} pixels, and the limit is {side} a side");
    ensure!(width.min(height) > 0, "the image has no pixels");
    let total = *pixels + width as usize * height as usize;
    ensure!(total <= limits::MODEL_PIXELS, "the model's images have over {} pixels", limits::MODEL_PIXELS);
    *pixels = total;
    let is_16_bit = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if !is_16_bit {
        return Ok(Image::new([width, height], image.into_rgba8().into_raw()));
    }
    let (rgba, low_bytes) = image.into_rgba16().iter().map(|level| <(u8, u8)>::from(level.to_be_bytes())).unzip();
    Ok(Image { size: [width, height], rgba, low_bytes })
}

/// Writes eight bits a channel.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    check_size(image.size, 4, image.rgba.len())?;
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(&image.rgba, image.size[0], image.size[1], ExtendedColorType::Rgba8)
        .map_err(|cause| error!("the PNG could not be written: {cause}"))?;
    Ok(bytes)
}

/// Reads the first layer that has red, green and blue. Where it has no alpha, that is 1.
pub fn decode_exr(bytes: &[u8]) -> Result<Texels> {
    let damaged = |cause| error!("it is not an EXR image with red, green and blue: {cause}");
    for header in MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        let (Vec2(width, height), side) = (header.layer_size, limits::IMAGE_SIDE as usize);
        ensure!(width.max(height) <= side, "the image is {width} by {height} pixels, and the limit is {side} a side");
    }
    let create = |Vec2(width, height): Vec2<usize>, _: &_| Texels {
        size: [width as u32, height as u32],
        values: vec![[0.0; 4]; width * height],
    };
    let store = |texels: &mut Texels, Vec2(x, y): Vec2<usize>, texel: (f32, f32, f32, f32)| {
        texels.values[y * texels.size[0] as usize + x] = texel.into();
    };
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().rgba_channels(create, store);
    let image = channels.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes)).map_err(damaged)?;
    Ok(image.layer_data.channel_data.pixels)
}

/// Four channels of 32-bit floats, bit for bit.
pub fn encode_exr(texels: &Texels) -> Result<Vec<u8>> {
    check_size(texels.size, 1, texels.values.len())?;
    let [width, height] = texels.size.map(|side| side as usize);
    let channels = SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(texels.values[y * width + x]));
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels)
        .write()
        .to_buffered(&mut bytes)
        .map_err(|cause| error!("the EXR could not be written: {cause}"))?;
    Ok(bytes.into_inner())
}

/// Rounds 0..1 to eight bits, with no change of colour space. Other values are clamped, and NaN is 0.
pub fn quantize(texels: &Texels, opaque: bool) -> Image {
    let pixel =
        |&[r, g, b, a]: &[f32; 4]| [r, g, b, if opaque { 1.0 } else { a }].map(|value| (value * 255.0).round() as u8);
    Image::new(texels.size, texels.values.iter().flat_map(pixel).collect())
}

fn check_size([width, height]: [u32; 2], per_pixel: u64, length: usize) -> Result<()> {
    let expected = (u64::from(width) * u64::from(height)).checked_mul(per_pixel);
    ensure!(length > 0 && expected == Some(length as u64), "{length} values do not make a {width} by {height} image");
    Ok(())
}
