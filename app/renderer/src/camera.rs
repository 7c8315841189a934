//! The matrices and constants of a view. Matrices are named for their spaces, destination first.

use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4};
use passlab_model::abi::{NEAR_PLANE, ViewUniforms, high_and_low};
use passlab_model::scene::{Camera, Scene};

const JITTER_SAMPLES: u32 = 8;

/// Keeps the linear depth of the sky finite: 1e8 cm.
const SKY_DEVICE_Z: f32 = 1e-8;

/// The camera, sizes and times of one frame. The next frame measures its motion from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrameState {
    pub camera: Camera,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    pub time: f64,
    pub real_time: f64,
    pub delta: f64,
    pub frame: u32,
    pub jitter: bool,
}

impl FrameState {
    /// Returns the right, up and forward axes. A camera that looks straight up or down keeps +Y on its right.
    fn axes(&self) -> [DVec3; 3] {
        let forward = (self.camera.target - self.camera.position).normalize_or(DVec3::X);
        let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
        [right, forward.cross(right), forward]
    }

    fn view_from_translated(&self) -> DMat4 {
        let [right, up, forward] = self.axes().map(|axis| axis.extend(0.0));
        DMat4::from_cols(right, up, forward, DVec4::W).transpose()
    }

    /// The projection has reversed depth and no far plane. `jitter` moves the picture, in screen-position units.
    fn clip_from_view(&self, jitter: Vec2) -> DMat4 {
        let zoom = 1.0 / (f64::from(self.camera.fov).to_radians() / 2.0).tan();
        let aspect = f64::from(self.output_size[0]) / f64::from(self.output_size[1]);
        DMat4::from_cols(
            DVec4::X * zoom,
            DVec4::Y * zoom * aspect,
            DVec4::new(jitter.x.into(), jitter.y.into(), 0.0, 1.0),
            DVec4::Z * f64::from(NEAR_PLANE),
        )
    }

    fn clip_from_translated(&self, jitter: Vec2) -> DMat4 {
        self.clip_from_view(jitter) * self.view_from_translated()
    }

    pub fn unjittered_clip_from_translated(&self) -> Mat4 {
        self.clip_from_translated(Vec2::ZERO).as_mat4()
    }

    /// The sample's index, the number of samples, and the jitter in pixels with y down.
    fn jitter_sample(&self) -> (u32, u32, Vec2) {
        if !self.jitter {
            return (0, 1, Vec2::ZERO);
        }
        let index = self.frame % JITTER_SAMPLES;
        (index, JITTER_SAMPLES, Vec2::new(halton(index + 1, 2), halton(index + 1, 3)) - 0.5)
    }

    fn screen_jitter(&self) -> Vec2 {
        self.jitter_sample().2 * Vec2::new(2.0, -2.0) / UVec2::from(self.render_size).as_vec2()
    }

    fn translated_from_pixel(&self, translated_from_clip: DMat4) -> DMat4 {
        let [width, height] = self.render_size.map(f64::from);
        let clip_from_pixel = DMat4::from_translation(DVec3::new(-1.0, 1.0, 0.0))
            * DMat4::from_scale(DVec3::new(2.0 / width, -2.0 / height, 1.0));
        translated_from_clip * clip_from_pixel
    }

    fn previous_clip_from_clip(&self, previous: &Self) -> DMat4 {
        let moved = self.camera.position - previous.camera.position;
        previous.clip_from_translated(Vec2::ZERO)
            * DMat4::from_translation(moved)
            * self.clip_from_translated(Vec2::ZERO).inverse()
    }

    pub fn uniforms(&self, previous: &Self, cut: bool, scene: &Scene) -> ViewUniforms {
        let Scene { sun, view, .. } = scene;
        ViewUniforms {
            directional_light_color: sun.light().extend(1.0),
            directional_light_direction: sun.direction,
            atmosphere_light_direction: [sun.direction.extend(1.0), Vec4::new(0.0, 0.0, 1.0, 1.0)],
            pre_exposure: view.exposure,
            one_over_pre_exposure: view.exposure.recip(),
            ..self.camera_uniforms(previous, cut)
        }
    }

    /// `View` at `BeginView`, where Unreal knows neither the last frame nor the lights and the exposure.
    pub fn early_uniforms(&self, cut: bool) -> ViewUniforms {
        self.camera_uniforms(self, cut)
    }

    fn camera_uniforms(&self, previous: &Self, cut: bool) -> ViewUniforms {
        let ([high, low], [previous_high, previous_low]) =
            (high_and_low(-self.camera.position), high_and_low(-previous.camera.position));
        let (jitter, previous_jitter) = (self.screen_jitter(), previous.screen_jitter());
        let (sample, sample_count, pixel_jitter) = self.jitter_sample();
        let [right, up, forward] = self.axes().map(|axis| axis.as_vec3());
        let translated_from_clip = self.clip_from_translated(jitter).inverse();
        let clip_from_screen = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::W, DVec4::Z * f64::from(NEAR_PLANE));
        let size = size_and_inverse(self.render_size);
        let fraction = size.x / self.output_size[0] as f32;
        ViewUniforms {
            translated_world_to_clip: self.clip_from_translated(jitter).as_mat4(),
            translated_world_to_view: self.view_from_translated().as_mat4(),
            view_to_translated_world: self.view_from_translated().transpose().as_mat4(),
            view_to_clip: self.clip_from_view(jitter).as_mat4(),
            view_to_clip_no_aa: self.clip_from_view(Vec2::ZERO).as_mat4(),
            clip_to_view: self.clip_from_view(jitter).inverse().as_mat4(),
            clip_to_translated_world: translated_from_clip.as_mat4(),
            sv_position_to_translated_world: self.translated_from_pixel(translated_from_clip).as_mat4(),
            screen_to_translated_world: (translated_from_clip * clip_from_screen).as_mat4(),
            prev_translated_world_to_clip: previous.clip_from_translated(previous_jitter).as_mat4(),
            prev_translated_world_to_view: previous.view_from_translated().as_mat4(),
            prev_view_to_clip: previous.clip_from_view(previous_jitter).as_mat4(),
            clip_to_prev_clip: self.previous_clip_from_clip(previous).as_mat4(),
            inv_device_z_to_world_z_transform: Vec4::new(0.0, 0.0, 1.0 / NEAR_PLANE, -SKY_DEVICE_Z),
            temporal_aa_jitter: Vec4::from((jitter, previous_jitter)),
            temporal_aa_params: Vec4::new(sample as f32, sample_count as f32, pixel_jitter.x, pixel_jitter.y),
            view_rect_min: Vec4::ZERO,
            view_rect_min_and_size: Vec4::new(0.0, 0.0, size.x, size.y).as_uvec4(),
            view_size_and_inv_size: size,
            buffer_size_and_inv_size: size,
            buffer_bilinear_uv_min_max: Vec4::new(0.5 * size.z, 0.5 * size.w, 1.0 - 0.5 * size.z, 1.0 - 0.5 * size.w),
            screen_position_scale_bias: Vec4::new(0.5, -0.5, 0.5, 0.5),
            directional_light_color: Vec4::ZERO,
            atmosphere_light_direction: [Vec4::ZERO; 2],
            view_forward: forward,
            near_plane: NEAR_PLANE,
            view_up: up,
            camera_cut: f32::from(cut),
            view_right: right,
            game_time: self.time as f32,
            translated_world_camera_origin: Vec3::ZERO,
            real_time: self.real_time as f32,
            pre_view_translation_high: high,
            delta_time: self.delta as f32,
            pre_view_translation_low: low,
            prev_frame_game_time: previous.time as f32,
            prev_pre_view_translation_high: previous_high,
            pre_exposure: 1.0,
            prev_pre_view_translation_low: previous_low,
            one_over_pre_exposure: 1.0,
            directional_light_direction: Vec3::ZERO,
            frame_number: self.frame,
            resolution_fraction_and_inv: Vec2::new(fraction, 1.0 / fraction),
            state_frame_index: self.frame,
            state_frame_index_mod8: self.frame % 8,
        }
    }
}

pub(crate) fn size_and_inverse(size: [u32; 2]) -> Vec4 {
    let size = UVec2::from(size).as_vec2();
    Vec4::from((size, size.recip()))
}

fn halton(mut index: u32, base: u32) -> f32 {
    let (mut sum, mut place) = (0.0, 1.0);
    while index > 0 {
        place /= base as f32;
        sum += place * (index % base) as f32;
        index /= base;
    }
    sum
}
