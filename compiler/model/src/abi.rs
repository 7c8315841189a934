//! The memory that the renderer fills and shaders read.
//!
//! A `Mat4` transforms column vectors and is stored by columns. The same bytes, declared `row_major` in HLSL,
//! transform row vectors, as Unreal's matrices do.

use glam::{DMat4, DVec3, IVec4, Mat4, UVec4, Vec2, Vec3, Vec4};

use crate::pipeline::{MAX_READS, MAX_WRITES, PARAM_VECTORS};

/// The distance of the near plane in centimetres. Device Z is this divided by the view depth.
pub const NEAR_PLANE: f32 = 10.0;

/// A position in the world as two floats that add up to it: the nearest float, and the rest.
pub fn high_and_low(position: DVec3) -> [Vec3; 2] {
    let high = position.as_vec3();
    [high, (position - high.as_dvec3()).as_vec3()]
}

/// A world matrix as shaders get it. The low part of its translation takes the three zeros at the ends of its axes, so
/// that a draw's two matrices still fit in 128 bytes.
pub fn split_translation(world: DMat4) -> Mat4 {
    let ([high, low], axes) = (high_and_low(world.w_axis.truncate()), world.as_mat4());
    Mat4::from_cols(axes.x_axis.with_w(low.x), axes.y_axis.with_w(low.y), axes.z_axis.with_w(low.z), high.extend(1.0))
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The name in HLSL and WGSL.
    pub name: &'static str,
    pub ty: MemberType,
    pub offset: usize,
    pub doc: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct MemberType {
    pub hlsl: &'static str,
    pub wgsl: &'static str,
    pub array_length: Option<usize>,
}

/// A struct that [`gpu_block!`](crate::gpu_block) declares.
pub trait Block: bytemuck::Pod {
    const MEMBERS: &'static [Member];
}

/// A type that a block's member can have.
pub trait GpuType {
    const TYPE: MemberType;
}

macro_rules! gpu_types {
    ($($ty:ty = $hlsl:literal, $wgsl:literal;)+) => {
        $(impl GpuType for $ty {
            const TYPE: MemberType = MemberType { hlsl: $hlsl, wgsl: $wgsl, array_length: None };
        })+
    };
}

gpu_types! {
    f32 = "float", "f32";
    u32 = "uint", "u32";
    Vec2 = "float2", "vec2f";
    Vec3 = "float3", "vec3f";
    Vec4 = "float4", "vec4f";
    [f32; 4] = "float4", "vec4f";
    IVec4 = "int4", "vec4i";
    UVec4 = "uint4", "vec4u";
    Mat4 = "row_major float4x4", "mat4x4f";
}

impl<const N: usize> GpuType for [Vec4; N] {
    const TYPE: MemberType = MemberType { array_length: Some(N), ..Vec4::TYPE };
}

gpu_block! {
    /// The block that HLSL reads as `View`.
    pub struct ViewUniforms {
        translated_world_to_clip: Mat4 = "TranslatedWorldToClip", "From camera-relative world space to clip space, with jitter.";
        translated_world_to_view: Mat4 = "TranslatedWorldToView", "From camera-relative world space to view space: x right, y up, z forward.";
        view_to_translated_world: Mat4 = "ViewToTranslatedWorld", "From view space to camera-relative world space.";
        view_to_clip: Mat4 = "ViewToClip", "The projection, with jitter.";
        view_to_clip_no_aa: Mat4 = "ViewToClipNoAA", "The projection, without jitter.";
        clip_to_view: Mat4 = "ClipToView", "The inverse of ViewToClip.";
        clip_to_translated_world: Mat4 = "ClipToTranslatedWorld", "The inverse of TranslatedWorldToClip.";
        sv_position_to_translated_world: Mat4 = "SVPositionToTranslatedWorld", "Takes float4(pixel, device Z, 1); divide the result by its w.";
        screen_to_translated_world: Mat4 = "ScreenToTranslatedWorld", "Takes float4(ScreenPos * Depth, Depth, 1), with linear depth.";
        prev_translated_world_to_clip: Mat4 = "PrevTranslatedWorldToClip", "Last frame's TranslatedWorldToClip.";
        prev_translated_world_to_view: Mat4 = "PrevTranslatedWorldToView", "Last frame's TranslatedWorldToView.";
        prev_view_to_clip: Mat4 = "PrevViewToClip", "Last frame's ViewToClip.";
        clip_to_prev_clip: Mat4 = "ClipToPrevClip", "Where a point that stood still was in last frame's clip space. No jitter.";
        inv_device_z_to_world_z_transform: Vec4 = "InvDeviceZToWorldZTransform", "The coefficients of ConvertFromDeviceZ.";
        temporal_aa_jitter: Vec4 = "TemporalAAJitter", "Jitter in screen-position units: xy now, zw last frame.";
        temporal_aa_params: Vec4 = "TemporalAAParams", "Sample index, sample count, and the jitter in pixels.";
        view_rect_min: Vec4 = "ViewRectMin", "The view's first texel in the scene textures.";
        view_size_and_inv_size: Vec4 = "ViewSizeAndInvSize", "The render size in pixels, and its reciprocal.";
        buffer_size_and_inv_size: Vec4 = "BufferSizeAndInvSize", "The size of the scene textures, and its reciprocal.";
        buffer_bilinear_uv_min_max: Vec4 = "BufferBilinearUVMinMax", "The UVs of the view's first and last texel centres.";
        screen_position_scale_bias: Vec4 = "ScreenPositionScaleBias", "Buffer UV is ScreenPos * xy + wz.";
        directional_light_color: Vec4 = "DirectionalLightColor", "The sun's colour, as a white surface facing it reflects it.";
        atmosphere_light_direction: [Vec4; 2] = "AtmosphereLightDirection", "Toward the sun in element 0.";
        view_forward: Vec3 = "ViewForward", "Where the camera looks, in world space.";
        near_plane: f32 = "NearPlane", "The near plane's distance in centimetres.";
        view_up: Vec3 = "ViewUp", "The camera's up axis, in world space.";
        camera_cut: f32 = "CameraCut", "1 on a frame that has no usable history, else 0.";
        view_right: Vec3 = "ViewRight", "The camera's right axis, in world space.";
        game_time: f32 = "GameTime", "World time in seconds.";
        translated_world_camera_origin: Vec3 = "TranslatedWorldCameraOrigin", "The camera in camera-relative world space.";
        real_time: f32 = "RealTime", "Real time in seconds.";
        pre_view_translation_high: Vec3 = "PreViewTranslationHigh", "Adds up with its Low twin to minus the camera position.";
        delta_time: f32 = "DeltaTime", "The length of this frame in seconds.";
        pre_view_translation_low: Vec3 = "PreViewTranslationLow", "Adds up with its High twin to minus the camera position.";
        prev_frame_game_time: f32 = "PrevFrameGameTime", "Last frame's GameTime.";
        prev_pre_view_translation_high: Vec3 = "PrevPreViewTranslationHigh", "Last frame's PreViewTranslationHigh.";
        pre_exposure: f32 = "PreExposure", "The scale that scene colour is stored with, up to the tonemapper. It is 1 at BeginView.";
        prev_pre_view_translation_low: Vec3 = "PrevPreViewTranslationLow", "Last frame's PreViewTranslationLow.";
        one_over_pre_exposure: f32 = "OneOverPreExposure", "The reciprocal of PreExposure.";
        directional_light_direction: Vec3 = "DirectionalLightDirection", "Toward the sun, in world space.";
        frame_number: u32 = "FrameNumber", "Counts frames.";
        resolution_fraction_and_inv: Vec2 = "ResolutionFractionAndInv", "Render size over output size, and its reciprocal.";
        state_frame_index: u32 = "StateFrameIndex", "Counts this view's frames.";
        state_frame_index_mod8: u32 = "StateFrameIndexMod8", "StateFrameIndex modulo 8.";
        view_rect_min_and_size: UVec4 = "ViewRectMinAndSize", "ViewRectMin in xy, and the render size in zw.";
    }
}

gpu_block! {
    /// The uniforms that describe its pass to an HLSL pass or a post-process material.
    pub struct PassUniforms {
        input_size: [Vec4; MAX_READS] = "DP_InputSize", "The size of each read's whole texture in texels, and its reciprocal.";
        input_uv_rect: [Vec4; MAX_READS] = "DP_InputUVRect", "The part of each read that the view covers: min and max UV.";
        output_size: [Vec4; MAX_WRITES] = "DP_OutputSize", "The size of each write's whole texture in texels, and its reciprocal.";
        params: [Vec4; PARAM_VECTORS] = "DP_Params", "The params, packed.";
        view_rect: IVec4 = "DP_ViewRect", "The part of output 0 that the view covers: min and max texel.";
        dispatch_size: UVec4 = "DP_DispatchSize", "The threads asked for. A dispatch rounds up to whole groups.";
        time: Vec4 = "DP_Time", "World time, delta time, real time and the frame number.";
        pixel_scale: Vec2 = "PL_PixelScale", "Output 0's size over the size of the targets being drawn.";
        weight: f32 = "DP_Weight", "The pipeline's blend weight in this view.";
        padding: f32 = "PL_Padding", "Unused.";
        color_uv_rect: Vec4 = "PL_ColorUVRect", "The part of the pass's SceneColor that the view covers: min and max UV.";
    }
}

gpu_block! {
    /// The uniforms that describe its pass to a mesh draw.
    pub struct MeshUniforms {
        translated_world_to_clip: Mat4 = "TranslatedWorldToClip", "Where vertices go: the view's matrix, or a light's.";
        unjittered_to_clip: Mat4 = "UnjitteredToClip", "From translated world to clip space, without jitter.";
        prev_unjittered_to_clip: Mat4 = "PrevUnjitteredToClip", "Last frame's, from last frame's translated world.";
        color_uv_rect: Vec4 = "ColorUVRect", "The part of SceneColor that the view covers: min and max UV.";
        target_inv_size: Vec2 = "TargetInvSize", "Turns a pixel of the target into a viewport UV.";
        test_scene_depth: u32 = "TestSceneDepth", "1 if a PassOutput shader must drop what SceneDepth hides.";
        half_targets: u32 = "HalfTargets", "Bit n is set if target n holds 16-bit floats.";
    }
}

gpu_block! {
    /// One static or skinned primitive, or one instance. A vertex goes through `Instance`, then `World`.
    pub struct PrimitiveRecord {
        world: Mat4 = "World", "From the object's space to world space. The w of each axis is the low part of the translation.";
        instance: Mat4 = "Instance", "From the mesh to the object's space. It never changes over time.";
        bounds_center: Vec3 = "BoundsCenter", "The centre of the mesh's box, in its own space.";
        random: f32 = "Random", "0 to 1 for an instance, else 0.";
        bounds_extent: Vec3 = "BoundsExtent", "The half size of that box.";
        stencil: f32 = "Stencil", "The custom stencil value.";
        indices: UVec4 = "Indices", "x: its first joint in the palette. y: 1 if it has no history. z: 1 if it writes no velocity, unless its material animates an offset. w: where its morph targets start, or 0 if it has none.";
    }
}

gpu_block! {
    /// The 128 bytes that go with every velocity draw.
    pub struct DrawRange {
        world: Mat4 = "World", "As in the primitive's record.";
        previous_world: Mat4 = "PreviousWorld", "The same, last frame.";
    }
}

gpu_block! {
    /// What shading knows of the sky, of the shadow maps, and of where the lights are. The sun itself is in `View`.
    pub struct ShadingUniforms {
        translated_world_to_sun_clip: Mat4 = "TranslatedWorldToSunClip", "To the clip space of the sun's shadow map, where depth 1 is nearest the sun.";
        zenith_color: Vec3 = "ZenithColor", "The clear sky straight up.";
        extinction: f32 = "Extinction", "The haze's extinction coefficient, per cm.";
        horizon_color: Vec3 = "HorizonColor", "The clear sky at the horizon.";
        sun_map_size: f32 = "SunMapSize", "The side of the sun's shadow map in texels.";
        glow_color: Vec3 = "GlowColor", "The colour around the sun, and along the horizon below it.";
        panorama_scale: f32 = "PanoramaScale", "Multiplies the panorama.";
        light_from_above: Vec3 = "LightFromAbove", "What a white surface reflects of the sky when it faces up.";
        panorama_turns: f32 = "PanoramaTurns", "How far the panorama is turned from +X toward +Y.";
        light_from_below: Vec3 = "LightFromBelow", "What a white surface reflects of the lit ground when it faces down.";
        light_count: u32 = "LightCount", "The point and spot lights that shine in this frame.";
        bins_origin: Vec3 = "BinsOrigin", "The low corner of the box that those lights reach, in translated world space.";
        tile_size: f32 = "TileSize", "The side of one view in the lights' shadow map, in texels.";
        bins_per_cm: Vec3 = "BinsPerCm", "How densely that box is sliced along each axis.";
        tile_columns: u32 = "TileColumns", "The views in one row of the lights' shadow map.";
        sun_texel: Vec2 = "SunTexel", "The size of a texel of the sun's shadow map in cm.";
        light_map_size: Vec2 = "LightMapSize", "The size of the lights' shadow map in texels.";
    }
}

gpu_block! {
    /// One point or spot light in one frame.
    pub struct LightRecord {
        position: Vec3 = "Position", "In translated world space.";
        inverse_radius_squared: f32 = "InvRadiusSquared", "One over the square of the distance at which it ends.";
        direction: Vec3 = "Direction", "The axis of its cone.";
        cone_scale: f32 = "ConeScale", "The cosine to the axis, times this plus ConeOffset, is 0 at the outer angle and 1 at the inner.";
        color: Vec3 = "Color", "What a white surface that faces it reflects at 100 cm.";
        cone_offset: f32 = "ConeOffset", "See ConeScale.";
        first_view: u32 = "FirstView", "Its first view in the lights' shadow map.";
        view_count: u32 = "ViewCount", "0 without shadows, 1 for a narrow cone, or 6 for the faces of a cube.";
        texel_slope: f32 = "TexelSlope", "The size of a texel of those views, over its distance.";
        padding: f32 = "Padding", "Unused.";
    }
}

/// The slices along each axis of the box that the lights reach. Each is a `uint4` with one bit for every light.
pub const LIGHT_BINS: usize = 64;

/// The `@location` of each vertex input. All are floats but `RECORD` and `JOINTS`.
pub mod attribute {
    /// Three components.
    pub const POSITION: u32 = 0;
    /// Three components.
    pub const NORMAL: u32 = 1;
    /// Four components: the bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub const TANGENT: u32 = 2;
    /// Four components: two UV sets.
    pub const UV: u32 = 3;
    /// Four components.
    pub const COLOR: u32 = 4;
    /// One `uint` per instance: the index of its record.
    pub const RECORD: u32 = 5;
    /// Four `uint`s; skinned meshes only.
    pub const JOINTS: u32 = 6;
    /// Four components; skinned meshes only.
    pub const WEIGHTS: u32 = 7;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_lie_where_both_languages_put_them() {
        let blocks = [
            ViewUniforms::MEMBERS,
            PassUniforms::MEMBERS,
            MeshUniforms::MEMBERS,
            PrimitiveRecord::MEMBERS,
            DrawRange::MEMBERS,
            ShadingUniforms::MEMBERS,
            LightRecord::MEMBERS,
        ];
        for member in blocks.concat() {
            let alignment = match member.ty.wgsl {
                "f32" | "u32" => 4,
                "vec2f" => 8,
                _ => 16,
            };
            assert_eq!(member.offset % alignment, 0, "{}", member.name);
        }
    }
}
