//! Works out what the shading code is given: the sky, the lights and the views of the shadow maps. No GPU.
//!
//! The shading code itself is HLSL in the compiler, because translucent materials are compiled with it.

mod bins;
mod daylight;
mod light_shadows;
mod sun_shadow;

use std::sync::Arc;

use glam::{DVec3, Mat4, UVec2, UVec4, Vec3, Vec4};
use passlab_model::abi::{LightRecord, ShadingUniforms};
use passlab_model::assets::{Assets, Panorama};
use passlab_model::scene::MAX_LIGHTS;

use crate::plan::effect::Context;
use crate::world::PosedLight;
use daylight::Daylight;
use light_shadows::LightShadows;
use sun_shadow::SunShadow;

/// Takes every point to one place outside clip space.
const NOWHERE: Mat4 = Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::new(2.0, 2.0, 0.0, 1.0));

/// The part that does not depend on time, and so lasts as long as a plan.
pub(crate) struct Lighting {
    pub sun_shadow: SunShadow,
    pub light_shadows: LightShadows,
    pub panorama: Option<Arc<Panorama>>,
    uniforms: ShadingUniforms,
}

/// The content of the shading code's buffers in one frame.
pub(crate) struct FrameLighting {
    pub uniforms: ShadingUniforms,
    pub lights: Vec<LightRecord>,
    pub bins: Vec<UVec4>,
    /// The view of a light that does not shine puts every vertex outside it.
    pub shadow_views: Vec<Mat4>,
}

impl Lighting {
    pub fn new(context: &Context, assets: &Assets, warnings: &mut Vec<String>) -> Self {
        let sun = &context.scene.sun;
        let (daylight, sun_shadow) = (Daylight::new(sun), SunShadow::new(context));
        let light_shadows = LightShadows::new(&context.scene.lights, sun_shadow.size);
        let panorama = sun.panorama.as_ref().and_then(|path| assets.panoramas.get(path)).cloned();
        if let (Some(path), None) = (&sun.panorama, &panorama) {
            warnings.push(format!("the sky is black: {path} is missing or could not be read"));
        }
        let uniforms = ShadingUniforms {
            translated_world_to_sun_clip: sun_shadow.clip_from_translated_world,
            sun_map_size: sun_shadow.size as f32,
            sun_texel: sun_shadow.texel(),
            zenith_color: daylight.zenith,
            horizon_color: daylight.horizon,
            glow_color: daylight.glow,
            light_from_above: daylight.from_above,
            light_from_below: daylight.from_below,
            extinction: daylight.extinction,
            panorama_scale: sun.sky,
            panorama_turns: (sun.panorama_yaw / 360.0).fract(),
            tile_size: light_shadows.tile_size as f32,
            tile_columns: light_shadows.columns,
            light_map_size: UVec2::from(light_shadows.size()).as_vec2(),
            ..ShadingUniforms::default()
        };
        Self { sun_shadow, light_shadows, panorama, uniforms }
    }

    pub fn frame(&self, posed: &[PosedLight], camera: DVec3) -> FrameLighting {
        let mut shadow_views = vec![NOWHERE; self.light_shadows.view_count as usize];
        let (mut lights, mut boxes) = (Vec::new(), Vec::new());
        for light in posed.iter().filter(|light| light.color.max_element() > 0.0).take(MAX_LIGHTS) {
            let mut record = record(light, (light.position - camera).as_vec3());
            self.light_shadows.place(light, &mut record, &mut shadow_views);
            boxes.push(bins::reach(light).map(|corner| record.position + corner));
            lights.push(record);
        }
        let bins = bins::sort(&boxes);
        let uniforms = ShadingUniforms {
            light_count: lights.len() as u32,
            bins_origin: bins.origin,
            bins_per_cm: bins.per_cm,
            ..self.uniforms
        };
        FrameLighting { uniforms, lights, bins: bins.masks, shadow_views }
    }
}

fn record(light: &PosedLight, position: Vec3) -> LightRecord {
    let (cone_scale, cone_offset) = light.cone.map_or((0.0, 1.0), |cone| {
        let [inner, outer] = cone.to_array().map(|angle| angle.to_radians().cos());
        // Equal angles give a hard edge.
        let scale = (inner - outer).max(1e-5).recip();
        (scale, -outer * scale)
    });
    LightRecord {
        position,
        inverse_radius_squared: light.radius.powi(-2),
        direction: light.direction,
        color: light.color,
        cone_scale,
        cone_offset,
        ..LightRecord::default()
    }
}
