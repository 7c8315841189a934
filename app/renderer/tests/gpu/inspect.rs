//! The inspector, on textures whose values the tests choose.

use glam::{Mat4, Vec2, Vec3};
use passlab_model::assets::Image;
use passlab_renderer::inspect::{
    ColorMapping, Encoding, HISTOGRAM_BINS, InspectedTexture, Inspector, Layer, Rect, Reprojection,
};
use pollster::block_on;
use wgpu::util::DeviceExt;

use crate::harness::GPU;

const MARKED: ColorMapping = ColorMapping { marks: true, ..ColorMapping::PICTURE };

fn texture(width: u32, texels: &[[f32; 4]]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        texture_binding_view_dimension: None,
        format: wgpu::TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = bytemuck::cast_slice(texels);
    let texture = GPU.device.create_texture_with_data(&GPU.queue, &descriptor, Default::default(), bytes);
    texture.create_view(&Default::default())
}

fn row(texels: &[[f32; 4]]) -> InspectedTexture {
    InspectedTexture { view: texture(texels.len() as u32, texels), channels: 4, encoding: Encoding::Plain }
}

fn inspector() -> Inspector {
    Inspector::new(&GPU.device)
}

fn colors(image: &Image) -> Vec<[u8; 3]> {
    image.rgba.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
}

fn shown(source: &InspectedTexture, mapping: ColorMapping) -> Vec<[u8; 3]> {
    colors(&block_on(inspector().snapshot(source.size(), &[Layer::whole(source.clone(), mapping)])).unwrap())
}

/// A 40x20 buffer in which everything moved by `moved` screen units, 10 m away, and the camera's share was (0.1, 0).
fn motion(moved: Option<[f32; 2]>, encoding: fn(Reprojection) -> Encoding) -> InspectedTexture {
    let encode = |v: f32| v.signum() * (2.0 * v.abs()).sqrt() * 0.2495 + 32767.0 / 65535.0;
    let [red, green] = moved.map_or([0.0; 2], |moved| moved.map(encode));
    let reprojection = Reprojection {
        depth: texture(40, &[[0.01; 4]; 800]),
        clip_to_prev_clip: Mat4::from_translation(Vec3::new(-0.1, 0.0, 0.0)),
        jitter: Vec2::ZERO,
    };
    InspectedTexture {
        view: texture(40, &[[red, green, 0.0, 0.0]; 800]),
        channels: 2,
        encoding: encoding(reprojection),
    }
}

#[test]
fn a_canvas_may_have_either_channel_order() {
    let mut inspector = inspector();
    for format in [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm] {
        let canvas = GPU.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            texture_binding_view_dimension: None,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        inspector.present(&canvas, &[Layer::whole(row(&[[1.0, 0.2, 0.0, 1.0]]), ColorMapping::PICTURE)]);
        let presented =
            InspectedTexture { view: canvas.create_view(&Default::default()), channels: 4, encoding: Encoding::Plain };
        assert_eq!(shown(&presented, ColorMapping::PICTURE), [[255, 51, 0]], "{format:?}");
    }
}

#[test]
fn channels_and_range_choose_what_is_shown() {
    let source = row(&[[0.2, 0.4, 3.0, 0.6]]);
    assert_eq!(shown(&source, ColorMapping::PICTURE), [[51, 102, 255]]);
    assert_eq!(shown(&source, ColorMapping { channels: [false, false, false, true], ..MARKED }), [[153; 3]]);
    assert_eq!(
        shown(&source, ColorMapping { channels: [true, false, true, false], range: [-2.0, 8.0], ..MARKED })[0][..2],
        [56, 0]
    );
    assert_eq!(shown(&source, ColorMapping { gamma: true, ..MARKED }), [[124, 170, 255]]);
}

#[test]
fn nan_and_infinity_are_marked_in_the_channels_shown() {
    let source = row(&[[f32::NAN, 0.0, 0.0, 0.0], [0.0, f32::NEG_INFINITY, 0.0, 0.0], [0.0, 0.0, 0.0, f32::NAN]]);
    assert_eq!(shown(&source, MARKED), [[255, 0, 255], [0, 255, 255], [0, 0, 0]]);
}

#[test]
fn one_nan_still_shows_when_the_buffer_is_shrunk() {
    let mut texels = [[1.0; 4]; 9];
    texels[2][0] = f32::NAN;
    let source = InspectedTexture { view: texture(3, &texels), ..row(&texels) };
    let area = Rect::of_size([1, 1]);
    let image = block_on(inspector().snapshot([1, 1], &[Layer { source, mapping: MARKED, area, clip: area }]));
    assert_eq!(colors(&image.unwrap()), [[255, 0, 255]]);
}

#[test]
fn each_layer_is_magnified_into_its_own_clip() {
    let source = row(&[[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    let clip = |x: usize| Rect { origin: Vec2::new(x as f32, 0.0), size: Vec2::ONE };
    // More layers than one submission holds. Even ones are placed to show the first texel, odd ones the second.
    let layer = |x: usize| {
        let area = Rect { origin: Vec2::new(x as f32 - (x % 2) as f32 * 4.0, 0.0), size: Vec2::new(8.0, 4.0) };
        Layer { source: source.clone(), mapping: MARKED, area, clip: clip(x) }
    };
    let image = block_on(inspector().snapshot([40, 1], &(0..40).map(layer).collect::<Vec<_>>()));
    assert_eq!(colors(&image.unwrap()), [[255, 0, 0], [0, 255, 0]].repeat(20));
}

#[test]
fn a_texel_is_exact_and_has_only_its_formats_channels() {
    let source = InspectedTexture { channels: 2, ..row(&[[0.0; 4], [16_777_215.0, 1e-30, 7.0, 7.0]]) };
    assert_eq!(block_on(inspector().texel(&source, [1, 0])).unwrap().stored, [16_777_215.0, 1e-30, 0.0, 1.0]);
}

#[test]
fn depth_is_in_centimetres_and_leaves_the_sky_out() {
    let source =
        InspectedTexture { channels: 1, encoding: Encoding::Depth, ..row(&[[0.125; 4], [0.03125; 4], [0.0; 4]]) };
    let mapping = ColorMapping { channels: [true, false, false, false], range: [0.0, 400.0], ..MARKED };
    assert_eq!(shown(&source, mapping)[..2], [[51; 3], [204; 3]]);
    assert_eq!(block_on(inspector().statistics(&source, &mapping)).unwrap().span(), Some([80.0, 320.0]));
}

#[test]
fn motion_is_in_pixels_and_falls_back_to_the_camera() {
    let pixels =
        |source: InspectedTexture| Vec2::from_slice(&block_on(inspector().texel(&source, [7, 3])).unwrap().decoded);
    assert!(pixels(motion(Some([-0.2, 0.5]), Encoding::Velocity)).abs_diff_eq(Vec2::new(-4.0, -5.0), 1e-3));
    assert!(pixels(motion(None, Encoding::Velocity)).abs_diff_eq(Vec2::new(2.0, 0.0), 1e-3));
    assert!(pixels(motion(Some([-0.2, 0.5]), Encoding::CameraMotion)).abs_diff_eq(Vec2::new(2.0, 0.0), 1e-3));
}

#[test]
fn colour_and_arrows_follow_the_motion() {
    let mapping = ColorMapping { range: [0.0, 4.0], ..MARKED };
    let [rightward, leftward] = [0.2, -0.2].map(|x| motion(Some([x, 0.0]), Encoding::Velocity));
    assert_eq!(shown(&rightward, mapping)[0], [255, 38, 38]);
    assert_eq!(shown(&leftward, mapping)[0], [38, 255, 255]);

    // The arrow of the first cell runs along y = 10 from x = 0 to 20, and its head reaches two rows up.
    let head = |source: &InspectedTexture| {
        let pixels = shown(source, ColorMapping { arrows: Some(20.0), ..mapping });
        (0..20).filter(|x| pixels[7 * 40 + x].iter().all(|&channel| channel > 200)).collect::<Vec<_>>()
    };
    assert_eq!(head(&rightward), [16]);
    assert_eq!(head(&leftward), [3]);
}

#[test]
fn statistics_count_every_texel_once() {
    let mut texels: Vec<[f32; 4]> = (0..300).map(|index| [index as f32 - 100.0, 0.0, 0.0, 0.0]).collect();
    (texels[5][0], texels[6][0], texels[7][0]) = (f32::NAN, f32::INFINITY, f32::INFINITY);
    let source = InspectedTexture { view: texture(100, &texels), ..row(&[[0.0; 4]]) };
    let mapping = ColorMapping { channels: [true, false, false, false], range: [-0.5, 127.5], ..MARKED };
    let statistics = block_on(inspector().statistics(&source, &mapping)).unwrap();

    assert_eq!(statistics.extremes, [Some([-100.0, 199.0]), None, None, None]);
    assert_eq!((statistics.not_a_number, statistics.infinite), (1, 2));
    let mut expected = [1; HISTOGRAM_BINS];
    (expected[0], expected[HISTOGRAM_BINS - 1]) = (1 + 97, 1 + 72);
    assert_eq!(statistics.histogram[0], expected);
}
