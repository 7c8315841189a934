use std::io::Cursor;

use exr::prelude::{ReadChannels, ReadLayers};
use passlab_media::{decode_image, encode_exr, encode_png, quantize};
use passlab_model::assets::{Image, Texels};

#[test]
fn png_keeps_every_byte() {
    let image = Image::new([3, 2], (0..24).map(|index| index * 11).collect());
    assert_eq!(decode_image(&encode_png(&image).unwrap()).unwrap(), image);
}

#[test]
fn a_16_bit_png_keeps_both_bytes() {
    let mut bytes = Cursor::new(Vec::new());
    let source = image::ImageBuffer::from_pixel(1, 1, image::Rgb([0x0102_u16, 0x80FF, 0xFFFE]));
    source.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    let image = decode_image(bytes.get_ref()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|channel| image.level(channel)), [0x0102, 0x80FF, 0xFFFE, 0xFFFF]);
}

#[test]
fn a_grey_jpeg_becomes_opaque_rgba() {
    let mut bytes = Cursor::new(Vec::new());
    image::GrayImage::from_pixel(8, 4, image::Luma([128])).write_to(&mut bytes, image::ImageFormat::Jpeg).unwrap();
    assert_eq!(decode_image(bytes.get_ref()).unwrap(), Image::new([8, 4], [128, 128, 128, 255].repeat(32)));
}

#[test]
fn each_broken_image_is_named() {
    let png = encode_png(&Image::new([9, 9], (0..=255).cycle().take(324).collect())).unwrap();
    let wide = encode_png(&Image::new([8193, 1], vec![0; 8193 * 4])).unwrap();
    let files: [(&[u8], &str); 5] = [
        (b"", "not a PNG, JPEG or WebP"),
        (b"GIF89a", "it is a Gif image"),
        (&png[..png.len() / 2], "the PNG image is damaged"),
        (b"\xFF\xD8\xFF\xE0\0\x10JFIF", "the JPEG image is damaged"),
        (&wide, "8193 by 1 pixels, and the limit is 8192"),
    ];
    for (bytes, cause) in files {
        let message = decode_image(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn exr_keeps_every_bit() {
    let values = vec![[0.499_992_37, -0.0, 1e-40, 3e38], [f32::NAN, f32::INFINITY, -1.5, 0.1], [1.0; 4], [2.0; 4]];
    let bytes = encode_exr(&Texels { size: [2, 2], values: values.clone() }).unwrap();
    let set = |texels: &mut Vec<[f32; 4]>, at: exr::math::Vec2<usize>, texel: (f32, f32, f32, f32)| {
        texels[at.y() * 2 + at.x()] = texel.into();
    };
    let reader =
        exr::prelude::read().no_deep_data().largest_resolution_level().rgba_channels(|_, _| vec![[0.0; 4]; 4], set);
    let read = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes)).unwrap();
    let bits = |texels: &[[f32; 4]]| texels.as_flattened().iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    assert_eq!(bits(&read.layer_data.channel_data.pixels), bits(&values));
}

#[test]
fn quantizing_rounds_and_clamps() {
    let texels = Texels { size: [1, 1], values: vec![[0.3, 2.0, -1.0, f32::NAN]] };
    assert_eq!(quantize(&texels, false).rgba, [77, 255, 0, 0]);
    assert_eq!(quantize(&texels, true).rgba, [77, 255, 0, 255]);
}

#[test]
fn a_size_that_does_not_match_is_refused() {
    assert!(encode_png(&Image::new([2, 2], vec![0; 4])).is_err());
    assert!(encode_exr(&Texels { size: [0, 0], values: Vec::new() }).is_err());
}

#[test]
fn an_exr_comes_back_whole_and_a_cut_one_is_refused() {
    let texels = Texels { size: [1, 2], values: vec![[1e30, -0.25, f32::INFINITY, 0.0], [1e-30, 2.0, 3.0, 4.0]] };
    let bytes = encode_exr(&texels).unwrap();
    assert_eq!(passlab_media::decode_exr(&bytes).unwrap(), texels);
    assert!((0..bytes.len()).all(|length| passlab_media::decode_exr(&bytes[..length]).is_err()));
}
