//! A post-process material as the pixel shader of a fullscreen pass.

use std::sync::LazyLock;

use passlab_hlsl::Chunk;
use passlab_model::abi::PassUniforms;
use passlab_model::frame::{BuiltIn, Injection};
use passlab_model::shader::{Source, Stage};

use super::Bindings;
use super::expression::{Body, EmitStage};
use super::module::{ENTRY, Module};
use crate::material::Material;
use crate::material::fields::Field;
use crate::material::graph::Texture;
use crate::shader::{Request, declare_members};

static LIBRARY: LazyLock<Chunk> = LazyLock::new(|| {
    let members = declare_members(PassUniforms::MEMBERS);
    let text = format!(
        "#define POST_PROCESS_MATERIAL 1\n#define MATERIAL_DOMAIN_POSTPROCESS 1\n\
        struct PL_PassBlock\n{{\n{members}}};\nConstantBuffer<PL_PassBlock> PL_Pass;\n\
        float2 PL_ColorUV(float2 BufferUV) {{ return PL_MoveUV(BufferUV, PL_Pass.PL_ColorUVRect); }}\n"
    );
    Chunk::library("/Passlab/PostProcess.ush", text)
});

/// What Unreal's post-process chain has in its input slots at this point. The others are black.
fn chain_inputs(injection: Injection) -> impl Iterator<Item = (u8, Source)> {
    let third = match injection {
        Injection::ReplaceTonemapper => Source::Bloom,
        _ if injection.is_tonemapped() => Source::ColorBeforeTonemap,
        _ => Source::Black,
    };
    let has_translucency = (Injection::BeforeDof..Injection::EndOfView).contains(&injection);
    let second = if has_translucency { Source::Scene(BuiltIn::Translucency) } else { Source::Black };
    [(0, Source::Scene(BuiltIn::SceneColor)), (1, second), (2, third), (4, Source::Scene(BuiltIn::Velocity))]
        .into_iter()
}

pub(super) fn request(material: &Material, injection: Injection, mut bindings: Bindings) -> Request {
    bindings.extend(chain_inputs(injection).map(|(slot, source)| (Texture::PostProcessInput(slot), source.into())));
    let mut module = Module::new(material, &bindings);
    let has_scene_units = !material.settings.disables_pre_exposure_scale;
    let writes_hdr = !injection.is_tonemapped();
    module.scales_inputs = has_scene_units && (writes_hdr || injection == Injection::ReplaceTonemapper);
    let mut body = Body::new(&mut module, EmitStage::Pixel);
    body.line("const float2 PL_PixelPosition = PL_Pixel.xy * PL_Pass.PL_PixelScale - PL_Pass.DP_ViewRect.xy;");
    body.line(
        "const float2 PL_ViewportUV = PL_PixelPosition / float2(PL_Pass.DP_ViewRect.zw - PL_Pass.DP_ViewRect.xy);",
    );
    let watched = body.instrument(&[material.roots[Field::EmissiveColor], material.roots[Field::Opacity]]);
    let (color, alpha) = (body.field(Field::EmissiveColor), body.field(Field::Opacity));
    let scale = if has_scene_units && writes_hdr { " * View.PreExposure" } else { "" };
    body.line(&format!("return {};", watched.unwrap_or(&format!("float4({color}{scale}, {alpha})"))));
    let code = format!("float4 {ENTRY}(float4 PL_Pixel : SV_Position) : SV_Target0\n{{\n{}}}\n", body.text);
    module.request(Stage::Pixel, &LIBRARY, &[("PL_Pass", Source::Pass)], &code)
}
