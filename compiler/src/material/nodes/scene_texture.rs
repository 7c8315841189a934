//! What each scene texture id gives, to the `SceneTexture` node and to `SceneTextureLookup` alike.

use std::sync::LazyLock;

use passlab_model::frame::BuiltIn;
use passlab_model::source::Span;

use super::screen::{scene_color, with_size};
use super::{Call, Choice, choices};
use crate::material::codes;
use crate::material::graph::{Addressing, Graph, Mip, NodeId, Nodes, Op, Term, Texture, input, math};

choices! {
    /// In the order of Unreal's numbers for them.
    pub(super) enum SceneTextureId {
        SceneColor, SceneDepth, DiffuseColor, SpecularColor, SubsurfaceColor, BaseColor, Specular, Metallic,
        WorldNormal, SeparateTranslucency, Opacity, Roughness, MaterialAO, CustomDepth, PostProcessInput0,
        PostProcessInput1, PostProcessInput2, PostProcessInput3, PostProcessInput4, PostProcessInput5,
        PostProcessInput6, DecalMask, ShadingModelColor, ShadingModelID, AmbientOcclusion, CustomStencil,
        StoredBaseColor, StoredSpecular, Velocity, WorldTangent, Anisotropy, IsFirstPerson,
    }
}

/// The name of each id, by its number.
pub(crate) fn scene_texture_names() -> &'static [&'static str] {
    SceneTextureId::WORDS
}

/// Reads a texture, with or without a filter.
type Read<'r, 'g> = &'r dyn Fn(Texture, bool) -> Term<'g>;

impl SceneTextureId {
    /// The texture, if the id gives its texels as they are.
    fn texture(self) -> Option<Texture> {
        let slot = (self as u8).checked_sub(Self::PostProcessInput0 as u8).filter(|slot| *slot <= 6);
        if self == Self::SceneColor {
            Some(Texture::Scene(BuiltIn::SceneColor))
        } else {
            slot.map(Texture::PostProcessInput)
        }
    }

    /// `None` if the frame has no such thing.
    fn color<'g>(self, viewport_uv: Term<'g>, filtered: bool, sample: Read<'_, 'g>) -> Option<Term<'g>> {
        use BuiltIn::{CustomDepth, CustomStencil, GBufferA, GBufferB, GBufferC, GBufferF, SceneDepth, Velocity};
        let graph = viewport_uv.graph;
        let read = |buffer| sample(Texture::Scene(buffer), filtered);
        let nearest = |buffer| sample(Texture::Scene(buffer), false);
        let byte = |buffer, channel| (nearest(buffer).component(channel) * 255.0).map(&math::ROUND);
        let field = match self {
            Self::SceneDepth => read(SceneDepth).component(0).map(&math::LINEAR_DEPTH),
            Self::CustomDepth => read(CustomDepth).component(0).map(&math::LINEAR_DEPTH),
            Self::CustomStencil => byte(CustomStencil, 0),
            Self::WorldNormal => read(GBufferA).xyz() * 2.0 - 1.0,
            Self::WorldTangent => read(GBufferF).xyz() * 2.0 - 1.0,
            Self::Anisotropy => read(GBufferF).component(3),
            Self::Velocity => {
                graph.apply(&math::MOTION, &[nearest(Velocity), viewport_uv, nearest(SceneDepth).component(0)])
            }
            Self::BaseColor | Self::StoredBaseColor => read(GBufferC).xyz(),
            Self::MaterialAO => read(GBufferC).component(3),
            Self::Metallic => read(GBufferB).component(0),
            Self::Specular | Self::StoredSpecular => read(GBufferB).component(1),
            Self::Roughness => read(GBufferB).component(2),
            Self::DiffuseColor => read(GBufferC).xyz() * (1.0 - read(GBufferB).component(0)),
            Self::SpecularColor => {
                (read(GBufferB).component(1) * 0.08).lerp(read(GBufferC).xyz(), read(GBufferB).component(0))
            }
            Self::ShadingModelID => byte(GBufferB, 3),
            Self::ShadingModelColor => {
                byte(GBufferB, 3).select(graph.vector(&[0.1, 1.0, 0.1]), graph.vector(&[0.1, 0.1, 0.2]))
            }
            Self::AmbientOcclusion => graph.scalar(1.0),
            _ => sample(self.texture()?, filtered),
        };
        Some(field.widen(4))
    }
}

pub(super) fn scene_texture<'g>(call: &Call<'g>) -> Vec<Term<'g>> {
    let (uv, id): (_, SceneTextureId) =
        (call.pin_or("Coordinates", &input::VIEWPORT_UV), call.choice("SceneTextureId"));
    let color =
        id.color(uv, call.flag("bFiltered"), &|texture, linear| uv.look_up(texture, linear)).unwrap_or_else(|| {
            call.report(codes::APPROXIMATED, format!("Passlab's frame has no {id:?}, so it reads as 0"));
            call.graph.vector(&[0.0; 4])
        });
    match id.texture() {
        Some(_) if id == SceneTextureId::SceneColor => with_size(color, scene_color(call)),
        Some(texture) => with_size(color, texture),
        None => {
            let size = call.input(&input::VIEW_SIZE);
            vec![color, size.xy(), size.pick(&[2, 3])]
        }
    }
}

/// The graph of `SceneTextureLookup`, which takes a UV of the texture.
pub(crate) struct Lookups {
    pub nodes: Nodes,
    /// Those that the frame has.
    pub ids: Vec<Lookup>,
}

pub(crate) struct Lookup {
    pub id: u8,
    /// The texture, if the id gives its texels as they are.
    pub texture: Option<Texture>,
    pub nearest: NodeId,
    pub filtered: NodeId,
}

pub(crate) static LOOKUPS: LazyLock<Lookups> = LazyLock::new(|| {
    let graph = Graph::new(Span::default().in_file(&"".into()));
    let (uv, viewport_uv) = (graph.input(&input::TEXTURE_UV), graph.input(&input::LOOKUP_VIEWPORT_UV));
    let sample = |texture, linear| {
        graph.node(Op::Sample { texture, linear, addressing: Addressing::Clamp, mip: Mip::First }, 4, &[uv])
    };
    let lookup = |&id: &SceneTextureId| {
        let color = |filtered| Some(id.color(viewport_uv, filtered, &sample)?.id);
        Some(Lookup { id: id as u8, texture: id.texture(), nearest: color(false)?, filtered: color(true)? })
    };
    let ids = SceneTextureId::ALL.iter().filter_map(lookup).collect();
    Lookups { nodes: graph.finish(), ids }
});
