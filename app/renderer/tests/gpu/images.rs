//! The project's images, as a material reads them.

use std::sync::Arc;

use passlab_model::assets::{Assets, Image};

use crate::harness::{GPU, Lab, PLAIN, assert_near, material};

/// Returns what `reads`, three numbers, gives where `T` is the image.
fn read(image: &Image, sampler: &str, reads: &str, keys: &str) -> [f32; 3] {
    let globals = format!(
        "/// @sampler {sampler}\n/// @default /Game/Lut\nuniform Texture2D T;
        /// @custom\nfloat InCode(Texture2D Map, float2 UV) {{ return Map.SampleLevel(MapSampler, UV, 0).r; }}"
    );
    let pragma = "Domain = PostProcess, bDisablePreExposureScale = true, BlendableLocation = SceneColorAfterDOF";
    let text = material("PP", pragma, &globals, &format!("m.EmissiveColor = float3({reads});"));
    let pipeline = "buffer Out : RGBA32F(Size = int2(1, 1)); pass P : fullscreen { Material = \"PP\"; write Out; }";
    let scene = format!("{PLAIN}[[image]]\nname = 'Lut'\n{keys}");
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("PP.dss", &text), ("scene.toml", &scene)]);
    let images = [("Art/Lut.png".to_owned(), Arc::new(image.clone()))].into();
    lab.renderer.set_assets(Assets { images, ..Assets::default() });
    let [r, g, b, _] = lab.at("Out", 0, 0);
    [r, g, b]
}

#[test]
fn the_scene_turns_off_an_images_mips_filter_and_tiling() {
    let image = Image::new([2, 1], vec![255, 0, 0, 255, 0, 0, 0, 255]);
    let reads =
        "T.SampleLevel(float2(0.25, 0.5), 1).r, T.SampleLevel(float2(0.375, 0.5), 0).r, InCode(T, float2(0, 0.5))";
    let cases = [
        ("", [0.5, 0.75, 0.5]),
        ("mips = false", [1.0, 0.75, 0.5]),
        ("filter = 'nearest'", [0.5, 1.0, 1.0]),
        ("wrap = ['clamp', 'repeat']", [0.5, 0.75, 1.0]),
    ];
    for (keys, expected) in cases {
        assert_near(read(&image, "Data", reads, keys), expected, 0.005);
    }
}

#[test]
fn a_16_bit_image_keeps_its_precision() {
    // The image is taller than one band of the upload. Red is 0x8000 plus the row.
    let levels = (0..512_u16).flat_map(|row| [0x8000 + row, 0x0080, 0, 0xFFFF]);
    let (rgba, low_bytes) = levels.map(|level| <(u8, u8)>::from(level.to_be_bytes())).unzip();
    let image = Image { size: [1, 512], rgba, low_bytes };
    let reads = "InCode(T, float2(0, 1.5 / 512)), InCode(T, float2(0, 300.5 / 512)), T.SampleLevel(float2(0, 0), 0).g";
    let stored = [32_769.0, 33_068.0, 128.0].map(|level| level / 65_535.0);
    let has_floats = GPU.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE);
    assert_near(read(&image, "Data", reads, ""), stored, if has_floats { 1e-6 } else { 2.5e-4 });
    assert_near(read(&image, "Color", reads, ""), [0.214_06, 0.218_31, 0.000_151], 1e-4);
}
