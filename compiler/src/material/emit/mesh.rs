//! The two stages of a mesh draw. Materials that add nothing to the vertex stage all get the same one.

use std::fmt::Write;
use std::sync::LazyLock;

use passlab_hlsl::Chunk;
use passlab_model::abi::{DrawRange, Member, MeshUniforms, PrimitiveRecord, attribute};
use passlab_model::compiled::{BlendMode, MeshPurpose, VertexKind};
use passlab_model::frame::BuiltIn;
use passlab_model::shader::{Source, Stage};

use super::Bindings;
use super::expression::{Body, EmitStage, interpolator};
use super::module::{ENTRY, Module};
use crate::material::Material;
use crate::material::fields::Field;
use crate::material::graph::{NodeId, Op, Texture, input};
use crate::shader::{Request, declare_members};
use crate::shading::Features;

const SLOTS: [(&str, Source); 6] = [
    ("PL_Mesh", Source::Mesh),
    ("PL_Records", Source::Records),
    ("PL_Draw", Source::DrawRange),
    ("PL_Palette", Source::Palette),
    ("PL_PreviousPalette", Source::PreviousPalette),
    ("PL_Morphs", Source::Morphs),
];

fn library(path: &str, own: &str) -> Chunk {
    let block = |name: &str, members: &[Member]| format!("struct {name}\n{{\n{}}};\n", declare_members(members));
    let blocks = [
        block("PL_MeshBlock", MeshUniforms::MEMBERS),
        block("PL_Record", PrimitiveRecord::MEMBERS),
        block("PL_DrawRange", DrawRange::MEMBERS),
    ];
    Chunk::library(path, blocks.concat() + include_str!("mesh.ush") + own)
}

static VERTEX_LIBRARY: LazyLock<Chunk> = LazyLock::new(|| {
    use attribute::{COLOR, NORMAL, POSITION, RECORD, TANGENT, UV};
    let attributes = format!(
        "struct PL_Attributes\n{{
    float3 Position : ATTRIBUTE{POSITION};
    float3 Normal : ATTRIBUTE{NORMAL};
    float4 Tangent : ATTRIBUTE{TANGENT};
    float4 UV : ATTRIBUTE{UV};
    float4 Color : ATTRIBUTE{COLOR};
    uint Record : ATTRIBUTE{RECORD};\n}};\n"
    );
    library("/Passlab/MeshVertex.ush", &(attributes + include_str!("mesh_vertex.ush")))
});

static PIXEL_LIBRARY: LazyLock<Chunk> =
    LazyLock::new(|| library("/Passlab/MeshPixel.ush", include_str!("mesh_pixel.ush")));

/// What every pixel stage is given, with the names that `PL_Vertex` has for it.
const SURFACE: [(&str, &str); 6] = [
    ("float3", "Position"),
    ("float3", "Normal"),
    ("float4", "Tangent"),
    ("float4", "UV"),
    ("float4", "Color"),
    ("nointerpolation uint", "Record"),
];

/// What goes from the vertex stage to the pixel stage.
#[derive(Default)]
struct Varyings {
    surface: bool,
    motion: bool,
    interpolated: Vec<NodeId>,
}

impl Varyings {
    fn interpolators(&self, material: &Material) -> usize {
        self.interpolated.iter().map(|id| material.nodes[*id].width).sum::<usize>().div_ceil(4)
    }

    fn declaration(&self, material: &Material) -> String {
        let mut members = Vec::new();
        if self.surface {
            members.extend(SURFACE.map(|(ty, name)| format!("{ty} {name}")));
        }
        if self.motion {
            members.extend(["float4 ClipNow", "float4 ClipBefore"].map(str::to_owned));
        }
        members.extend((0..self.interpolators(material)).map(|index| format!("float4 Carried{index}")));
        let mut text = "struct PL_Varyings\n{\n    float4 SvPosition : SV_Position;\n".to_owned();
        for (location, member) in members.iter().enumerate() {
            _ = writeln!(text, "    {member} : TEXCOORD{location};");
        }
        text + "};\n"
    }
}

/// The vertex stage, then the pixel stage if the draw needs one.
pub(super) fn requests(
    material: &Material,
    purpose: MeshPurpose,
    vertices: VertexKind,
    bindings: &Bindings,
    shading: Option<Features>,
) -> Vec<Request> {
    let is_masked = material.settings.blend_mode == BlendMode::Masked;
    let (pixel, varyings) = match purpose {
        MeshPurpose::Depth if !is_masked => (None, Varyings::default()),
        _ => {
            let mut module = Module::new(material, bindings);
            module.shading = shading;
            let (request, varyings) = pixel_stage(module, purpose, is_masked);
            (Some(request), varyings)
        }
    };
    [vertex_stage(Module::new(material, bindings), vertices, &varyings)].into_iter().chain(pixel).collect()
}

fn pixel_stage(mut module: Module, purpose: MeshPurpose, is_masked: bool) -> (Request, Varyings) {
    let material = module.material;
    let scene_depth =
        (purpose == MeshPurpose::PassOutput).then(|| module.texture(&Texture::Scene(BuiltIn::SceneDepth), false).0);
    let mut body = Body::new(&mut module, EmitStage::Pixel);
    let watched = body.instrument(&pixel_roots(material, purpose));
    let mut targets = targets(&mut body, material, purpose);
    if let Some(watched) = watched {
        targets[0] = watched.to_owned();
    }
    let mask = is_masked.then(|| body.field(Field::OpacityMask));
    let mut parameters = "PL_Varyings PL_In".to_owned();
    for (location, value) in targets.iter().enumerate() {
        _ = write!(parameters, ", out float4 PL_Target{location} : SV_Target{location}");
        body.line(&format!("PL_Target{location} = {value};"));
    }
    // Pixels are dropped last, so that every derivative above has its neighbours.
    if let Some(depth) = scene_depth {
        body.line(&format!("if (PL_IsHidden({depth}, PL_In.SvPosition)) discard;"));
    }
    if let Some(mask) = mask {
        body.line(&format!("if ({mask} < {:?}) discard;", material.settings.clip_value as f32));
    }
    let Body { mut text, interpolated, reads_viewport_uv, reads_facing, .. } = body;
    if reads_viewport_uv {
        text.insert_str(0, "    const float2 PL_ViewportUV = PL_In.SvPosition.xy * PL_Mesh.TargetInvSize;\n");
    }
    if reads_facing {
        parameters += ", bool PL_Front : SV_IsFrontFace";
    }
    let varyings = Varyings { surface: true, motion: purpose == MeshPurpose::Velocity, interpolated };
    let code = format!("{}void {ENTRY}({parameters})\n{{\n{text}}}\n", varyings.declaration(material));
    let half_targets = u8::from(purpose == MeshPurpose::GBuffer);
    (Request { group: 1, half_targets, ..module.request(Stage::Pixel, &PIXEL_LIBRARY, &SLOTS, &code) }, varyings)
}

/// What an instrumented pixel stage computes. A field that the material does not use is a constant.
fn pixel_roots(material: &Material, purpose: MeshPurpose) -> Vec<NodeId> {
    use Field::*;
    let surface = [EmissiveColor, Normal, Metallic, Specular, Roughness, BaseColor, AmbientOcclusion, Opacity];
    let mut roots: Vec<_> = match purpose {
        MeshPurpose::PassOutput => material.roots.pass_pins().collect(),
        _ => surface.map(|field| material.roots[field]).into(),
    };
    roots.push(material.roots[OpacityMask]);
    roots
}

/// The `float4` for each target of the draw.
fn targets(body: &mut Body, material: &Material, purpose: MeshPurpose) -> Vec<String> {
    use Field::{AmbientOcclusion, BaseColor, EmissiveColor, Metallic, Normal, Roughness, Specular};
    match purpose {
        MeshPurpose::Depth => Vec::new(),
        MeshPurpose::CustomDepth => vec!["float4(PL_Records[PL_In.Record].Stencil / 255.0, 0.0, 0.0, 1.0)".to_owned()],
        MeshPurpose::Tangent => vec!["float4(normalize(PL_In.Tangent.xyz) * 0.5 + 0.5, 0.0)".to_owned()],
        MeshPurpose::Velocity => vec!["PL_Velocity(PL_In.ClipNow, PL_In.ClipBefore)".to_owned()],
        MeshPurpose::GBuffer => {
            let [emissive, normal, metallic, specular, roughness, color, occlusion] =
                [EmissiveColor, Normal, Metallic, Specular, Roughness, BaseColor, AmbientOcclusion]
                    .map(|field| body.field(field));
            let shading_model = u8::from(material.settings.lit);
            vec![
                format!("float4({emissive} * View.PreExposure, 0.0)"),
                format!("float4({normal} * 0.5 + 0.5, 0.0)"),
                format!("float4({metallic}, {specular}, {roughness}, {shading_model}.0 / 255.0)"),
                format!("float4({color}, {occlusion})"),
            ]
        }
        MeshPurpose::Translucent => vec![translucent(body, material)],
        MeshPurpose::PassOutput => {
            let pins = material.roots.pass_output.unwrap_or_default();
            let output = |(target, pin): (usize, Option<NodeId>)| match pin {
                Some(pin) => format!("PL_ForTarget({target}, {})", body.value(pin)),
                None => "(float4)0.0".to_owned(),
            };
            pins.into_iter().enumerate().map(output).collect()
        }
    }
}

/// Whether a translucent draw of the material is lit.
pub(super) fn is_shaded(material: &Material) -> bool {
    material.settings.lit && material.settings.blend_mode != BlendMode::Modulate
}

fn translucent(body: &mut Body, material: &Material) -> String {
    use Field::{AmbientOcclusion, BaseColor, EmissiveColor, Metallic, Normal, Opacity, Roughness, Specular};
    let blend_mode = material.settings.blend_mode;
    let mut color = body.field(EmissiveColor);
    if is_shaded(material) {
        let surface =
            [Normal, BaseColor, Metallic, Specular, Roughness, AmbientOcclusion].map(|field| body.field(field));
        color = format!("{color} + PL_Shade(PL_In.Position, {})", surface.join(", "));
    }
    if blend_mode != BlendMode::Modulate {
        color = format!("({color}) * View.PreExposure");
    }
    let (color, opacity) = (format!("min({color}, PL_MaxHalf)"), format!("saturate({})", body.field(Opacity)));
    match blend_mode {
        BlendMode::Additive => format!("float4({color} * {opacity}, 0.0)"),
        BlendMode::Modulate => format!("float4({color}, 0.0)"),
        BlendMode::AlphaComposite => format!("float4({color}, {opacity})"),
        BlendMode::AlphaHoldout => format!("float4(0.0, 0.0, 0.0, {opacity})"),
        BlendMode::Translucent | BlendMode::Opaque | BlendMode::Masked => format!("float4({color}, 1.0) * {opacity}"),
    }
}

/// A function that gives a vertex's final position. Every draw has the same one, so their depths agree.
fn displacement(module: &mut Module, name: &str, stage: EmitStage) -> String {
    let offset = module.material.roots.offset;
    let mut body = Body::new(module, stage);
    let added = offset.map(|offset| format!(" + {}", body.value(offset))).unwrap_or_default();
    format!("float3 {name}(PL_Vertex PL_In)\n{{\n{}    return PL_In.Position{added};\n}}\n", body.text)
}

/// Whether the offset may differ from last frame's on a mesh that stands still.
fn has_animated_offset(material: &Material) -> bool {
    let nodes = &material.nodes;
    nodes.reached(material.roots.offset, |_| true).into_iter().any(|id| match &nodes[id].op {
        Op::Input(read) => read.previous.is_some() || **read == input::POSITION,
        Op::Call { .. } => true,
        op => matches!(op.textures(), [Texture::Export { .. }]),
    })
}

fn vertex_stage(mut module: Module, vertices: VertexKind, varyings: &Varyings) -> Request {
    let material = module.material;
    let mut code = varyings.declaration(material) + &displacement(&mut module, "PL_Displace", EmitStage::Vertex);
    if varyings.motion {
        code += &displacement(&mut module, "PL_DisplaceBefore", EmitStage::PreviousVertex);
    }
    let (skin_inputs, posed, posed_before) = match vertices {
        VertexKind::Rigid => (String::new(), "PL_Bind", "PL_Bind"),
        VertexKind::Skinned => (
            format!(
                ", uint4 PL_Joints : ATTRIBUTE{}, float4 PL_Weights : ATTRIBUTE{}, uint PL_Index : SV_VertexID",
                attribute::JOINTS,
                attribute::WEIGHTS
            ),
            "PL_Skin(PL_Morph(PL_Bind, PL_Index, PL_Palette), PL_Joints, PL_Weights)",
            "PL_SkinBefore(PL_Morph(PL_Bind, PL_Index, PL_PreviousPalette), PL_Joints, PL_Weights)",
        ),
    };
    let world = if varyings.motion { "PL_Draw.World" } else { "PL_Records[PL_Bind.Record].World" };
    let mut body = Body::new(&mut module, EmitStage::Vertex);
    body.line(&format!("const PL_Vertex PL_In = PL_Place(PL_Bind, {posed}, {world}, PL_Origin({world}));"));
    body.line("const float3 PL_Position = PL_Displace(PL_In);");
    body.line("PL_Varyings PL_Out = (PL_Varyings)0;");
    body.line("PL_Out.SvPosition = mul(float4(PL_Position, 1.0), PL_Mesh.TranslatedWorldToClip);");
    if varyings.surface {
        body.line("PL_Out.Position = PL_Position;");
        SURFACE[1..].iter().for_each(|(_, name)| body.line(&format!("PL_Out.{name} = PL_In.{name};")));
    }
    if varyings.motion {
        body.line(&format!("const PL_Vertex PL_Before = PL_Place(PL_Bind, {posed_before}, PL_Draw.PreviousWorld, PL_OriginBefore(PL_Draw.PreviousWorld));"));
        body.line("PL_Out.ClipNow = mul(float4(PL_Position, 1.0), PL_Mesh.UnjitteredToClip);");
        body.line("PL_Out.ClipBefore = PL_ClipBefore(PL_Position, PL_DisplaceBefore(PL_Before), PL_In.Record);");
        if !has_animated_offset(material) {
            // Every vertex of a primitive that stands still goes to one point outside the view.
            body.line("if (PL_Records[PL_In.Record].Indices.z != 0) PL_Out.SvPosition = float4(2.0, 2.0, 0.0, 1.0);");
        }
    }
    let mut packed = 0;
    for id in &varyings.interpolated {
        let (value, width) = (body.value(*id), material.nodes[*id].width);
        for component in 0..width {
            let pick = if width == 1 { "" } else { [".x", ".y", ".z", ".w"][component] };
            body.line(&format!("PL_Out.{} = {value}{pick};", interpolator(packed + component)));
        }
        packed += width;
    }
    _ = write!(
        code,
        "PL_Varyings {ENTRY}(PL_Attributes PL_Bind{skin_inputs})\n{{\n{}    return PL_Out;\n}}\n",
        body.text
    );
    module.request(Stage::Vertex, &VERTEX_LIBRARY, &SLOTS, &code)
}
