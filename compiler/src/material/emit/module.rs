//! One shader's resources, `@custom` functions and library.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use passlab_hlsl::{Chunk, Marker};
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::shader::{Source, Stage};

use super::lookups;
use crate::material::Material;
use crate::material::graph::Texture;
use crate::shader::{Request, Slot, engine};
use crate::shading::{self, Features};

pub(super) const ENTRY: &str = "PL_Main";

/// The UVs that the view covers in a texture of the render resolution.
pub(super) const SCENE_RECT: &str = "PL_SceneUVRect()";
pub(super) const WHOLE_TEXTURE: &str = "float4(0.0, 0.0, 1.0, 1.0)";

static NODE_LIBRARY: LazyLock<Chunk> =
    LazyLock::new(|| Chunk::library("/Passlab/Nodes.ush", include_str!("nodes.ush")));

static DEEP_TEXTURES: LazyLock<Chunk> =
    LazyLock::new(|| Chunk::library("/Passlab/DeepTextures.ush", include_str!("deep_textures.ush")));

/// What the renderer binds for a texture.
#[derive(Clone, PartialEq)]
pub(super) struct TextureBinding {
    pub source: Source,
    pub format: Option<Format>,
    /// Whether the texture's own sampler wraps.
    pub wraps: bool,
}

impl From<Source> for TextureBinding {
    fn from(source: Source) -> Self {
        Self { wraps: matches!(source, Source::MaterialTexture { .. }), source, format: None }
    }
}

pub(super) struct Module<'m> {
    pub material: &'m Material,
    bindings: &'m [(Texture, TextureBinding)],
    slots: Vec<Slot>,
    declarations: String,
    functions: BTreeSet<usize>,
    pub needs_node_library: bool,
    /// It is set if the code calls `PL_Shade`.
    pub shading: Option<Features>,
    /// Whether a post-process material divides the colour of its inputs by the pre-exposure.
    pub scales_inputs: bool,
    pub markers: Vec<Marker>,
}

impl<'m> Module<'m> {
    pub fn new(material: &'m Material, bindings: &'m [(Texture, TextureBinding)]) -> Self {
        Self {
            material,
            bindings,
            slots: Vec::new(),
            declarations: String::new(),
            functions: BTreeSet::new(),
            needs_node_library: false,
            shading: None,
            scales_inputs: false,
            markers: Vec::new(),
        }
    }

    fn block_index(&self, global: usize) -> usize {
        let Material { block, uniforms, .. } = self.material;
        block.partition_point(|index| uniforms[*index].global < global)
    }

    /// The `float4` that holds a uniform.
    pub fn parameter(&mut self, global: usize) -> String {
        if !self.slots.iter().any(|slot| slot.source == Source::MaterialParameters) {
            let count = self.material.block.len();
            _ = writeln!(self.declarations, "struct PL_MaterialBlock {{ float4 Values[{count}]; }};");
            self.declarations += "ConstantBuffer<PL_MaterialBlock> PL_Material;\n";
            self.slots.push(Slot::new("PL_Material", Source::MaterialParameters));
        }
        format!("PL_Material.Values[{}]", self.block_index(global))
    }

    pub fn binding(&self, texture: &Texture) -> TextureBinding {
        let given = self.bindings.iter().find(|(key, _)| key == texture).map(|(_, bound)| bound.clone());
        given.unwrap_or_else(|| {
            TextureBinding::from(match *texture {
                Texture::Parameter { index, srgb } => {
                    Source::MaterialTexture { parameter: self.block_index(index) as u32, srgb }
                }
                Texture::Scene(buffer) => Source::Scene(buffer),
                Texture::User(ref name) if &**name == "SceneColor" => Source::Scene(BuiltIn::SceneColor),
                Texture::User(_) | Texture::PostProcessInput(_) | Texture::Export { .. } => Source::Black,
            })
        })
    }

    /// The HLSL for the UVs that the view covers in a texture, if that may be less than all of it.
    pub fn view_rect(&self, texture: &Texture) -> Option<String> {
        Some(match self.binding(texture).source {
            Source::Scene(BuiltIn::SceneColor) if self.material.is_surface() => "PL_Mesh.ColorUVRect".to_owned(),
            Source::Scene(BuiltIn::SceneColor) => "PL_Pass.PL_ColorUVRect".to_owned(),
            Source::Scene(_) => SCENE_RECT.to_owned(),
            Source::Input(index) => format!("PL_Pass.DP_InputUVRect[{index}]"),
            _ => return None,
        })
    }

    /// A texture's name, and whether its own sampler wraps. `previous` asks for last frame's export.
    pub fn texture(&mut self, texture: &Texture, previous: bool) -> (String, bool) {
        let TextureBinding { mut source, format, wraps } = self.binding(texture);
        if let Some(name) = engine::texture_of(&source) {
            return (name.to_owned(), wraps);
        }
        if let Source::Export { previous: asked, .. } = &mut source {
            *asked = previous;
        }
        let index = self.slots.iter().position(|slot| slot.source == source).unwrap_or_else(|| {
            let name = format!("PL_Texture{}", self.slots.len());
            _ = writeln!(self.declarations, "Texture2D {name};");
            self.slots.push(Slot { name, source, format });
            self.slots.len() - 1
        });
        (self.slots[index].name.clone(), wraps)
    }

    /// The name of the sampler that goes with an image of the material. Other textures have none of their own.
    pub fn own_sampler(&mut self, texture: &Texture) -> Option<String> {
        let Source::MaterialTexture { parameter, .. } = self.binding(texture).source else { return None };
        let (name, source) = (format!("PL_OwnSampler{parameter}"), Source::MaterialSampler { parameter });
        if self.slots.iter().all(|slot| slot.source != source) {
            _ = writeln!(self.declarations, "SamplerState {name};");
            self.slots.push(Slot::new(name.clone(), source));
        }
        Some(name)
    }

    /// Whether the colour that is read from a texture is divided by the pre-exposure, to be in scene units.
    pub fn is_pre_exposed(&self, texture: &Texture) -> bool {
        match texture {
            Texture::Scene(BuiltIn::SceneColor) => self.material.is_surface() || self.scales_inputs,
            Texture::PostProcessInput(0..=2) | Texture::User(_) => self.scales_inputs,
            _ => false,
        }
    }

    pub fn use_function(&mut self, index: usize) {
        self.functions.extend(self.material.callees(index));
    }

    /// `library` declares the resources in `slots`, and `code` holds the entry.
    pub fn request(mut self, stage: Stage, library: &Chunk, slots: &[(&str, Source)], code: &str) -> Request {
        let looks_up = self.functions.iter().any(|index| self.material.functions[index].needs.lookups);
        let lookups = looks_up.then(|| lookups::library(&mut self));
        let functions = || self.functions.iter().map(|index| &self.material.functions[index]);
        let blame = self.material.location.clone();
        let mut chunks = if self.functions.is_empty() { Vec::new() } else { engine::CUSTOM.to_vec() };
        chunks.push(library.clone());
        if let Some(features) = self.shading {
            chunks.push(features.library());
            self.slots.extend(shading::slots());
        }
        if self.needs_node_library {
            chunks.push(NODE_LIBRARY.clone());
        }
        chunks.extend(lookups);
        if functions().any(|function| function.takes_deep_texture()) {
            chunks.push(DEEP_TEXTURES.clone());
        }
        functions().for_each(|function| self.declarations += &function.prototypes);
        chunks.push(Chunk::generated(self.declarations + code, blame.clone()));
        // The user's code comes last, so that its macros cannot reach ours.
        let mut included = BTreeSet::new();
        let includes = functions().flat_map(|function| &function.includes);
        for include in includes.filter(|include| included.insert((include.path().clone(), include.text.clone()))) {
            chunks.extend([include.clone(), Chunk::generated("\n", blame.clone())]);
        }
        chunks.extend(functions().flat_map(|function| &function.definition).cloned());
        self.slots.extend(slots.iter().map(|(name, source)| Slot::new(*name, source.clone())));
        let chosen_names = functions().flat_map(|function| &function.chosen_names).cloned().collect();
        Request { slots: self.slots, chosen_names, markers: self.markers, ..Request::new(stage, ENTRY, blame, chunks) }
    }
}
