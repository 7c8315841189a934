//! How surfaces are lit. One HLSL source serves the lighting stage and every lit translucent material.

use std::fmt::Write;

use passlab_hlsl::Chunk;
use passlab_model::abi::{LIGHT_BINS, LightRecord, ShadingUniforms};
use passlab_model::assets::Panorama;
use passlab_model::scene::{MeshSource, Scene};
use passlab_model::shader::{ShadingSource, Source, Stage};
use passlab_model::source::Span;

use crate::shader::{Request, Slot, declare_members};

/// What a scene uses. The code for the rest is left out, so that it costs no time and binds no texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    sun_shadows: bool,
    lights: bool,
    light_shadows: bool,
    panorama: bool,
}

impl Features {
    pub fn of(scene: &Scene) -> Self {
        // Models are not read here, so any of them may have lights.
        let has_models = scene.objects.iter().any(|object| matches!(object.mesh, MeshSource::Model(_)));
        Self {
            sun_shadows: scene.sun.shadows && scene.sun.light().max_element() > 0.0,
            lights: has_models || !scene.lights.is_empty(),
            light_shadows: scene.lights.iter().any(|light| light.shadows),
            panorama: scene.sun.panorama.is_some(),
        }
    }

    /// Declares `PL_Shade`, and the resources of [`slots`].
    pub fn library(self) -> Chunk {
        let mut text = format!(
            "struct PL_ShadingBlock\n{{\n{}}};\n\
             ConstantBuffer<PL_ShadingBlock> PL_Shading;\n\
             struct PL_Light\n{{\n{}}};\n\
             static const uint PL_BinCount = {LIGHT_BINS};\n\
             static const float PL_BlurCount = {};\n",
            declare_members(ShadingUniforms::MEMBERS),
            declare_members(LightRecord::MEMBERS),
            Panorama::BLURS,
        );
        let Self { sun_shadows, lights, light_shadows, panorama } = self;
        for (name, is_on) in [("SUN_SHADOWS", sun_shadows), ("LIGHTS", lights), ("LIGHT_SHADOWS", light_shadows)] {
            _ = writeln!(text, "#define PL_HAS_{name} {}", u8::from(is_on));
        }
        text += if panorama { include_str!("panorama.ush") } else { include_str!("sky.ush") };
        text += concat!(include_str!("shadows.ush"), include_str!("surface.ush"));
        Chunk::library("/Passlab/Shading.ush", text)
    }

    /// The pixel shader of the lighting stage.
    pub fn lighting(self) -> Request {
        let entry = Chunk::library("/Passlab/Lighting.usf", include_str!("lighting.usf"));
        let blame = Span::default().in_file(entry.path());
        let request = Request::new(Stage::Pixel, "PL_Lighting", blame, vec![self.library(), entry]);
        Request { slots: slots().into(), half_targets: 1, loads_inside: true, ..request }
    }
}

pub(crate) fn slots() -> [Slot; 8] {
    let slot = |name, source| Slot::new(name, Source::Shading(source));
    [
        slot("PL_Shading", ShadingSource::Uniforms),
        slot("PL_Lights", ShadingSource::Lights),
        slot("PL_LightBins", ShadingSource::LightBins),
        slot("PL_ShadowViews", ShadingSource::ShadowViews),
        slot("PL_SunShadowMap", ShadingSource::SunShadowMap),
        slot("PL_LightShadowMap", ShadingSource::LightShadowMap),
        slot("PL_Panorama", ShadingSource::Panorama),
        slot("PL_BlurredPanorama", ShadingSource::BlurredPanorama),
    ]
}
