//! Nodes as HLSL statements: one for each node that computes something.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::module::{Module, WHOLE_TEXTURE};
use super::parameters::Filled;
use crate::material::custom::{FLAT_TEXTURE, HlslParameter};
use crate::material::fields::Field;
use crate::material::graph::input::Input;
use crate::material::graph::{Addressing, Mip, Node, NodeId, Nodes, Op, Texture, input};
use crate::material::nodes::float_type;
use crate::material::roots::in_pixel_stage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EmitStage {
    Pixel,
    Vertex,
    /// The vertex as it was last frame.
    PreviousVertex,
}

/// The statements of one function.
pub(super) struct Body<'b, 'm> {
    pub(super) module: &'b mut Module<'m>,
    nodes: &'m Nodes,
    pub(super) stage: EmitStage,
    pub text: String,
    /// The HLSL for each node as an operand. Names are numbered in the order of use, so equal graphs give equal text.
    pub(super) operands: FxHashMap<NodeId, String>,
    variables: usize,
    /// The `Interpolate` nodes that a pixel stage reads, in the order of their packing.
    pub interpolated: Vec<NodeId>,
    /// Whether the statements read `PL_ViewportUV`, which the caller must then declare.
    pub reads_viewport_uv: bool,
    /// The same for `PL_Front`.
    pub reads_facing: bool,
    pub(super) parameters: Filled,
}

/// The varying that carries the interpolated number with this index.
pub(super) fn interpolator(index: usize) -> String {
    format!("Carried{}.{}", index / 4, &"xyzw"[index % 4..][..1])
}

fn literal(value: f64) -> String {
    let text = format!("{:?}", value as f32);
    if value.is_sign_negative() { format!("({text})") } else { text }
}

fn construct(width: usize, parts: &[String]) -> String {
    if width == 1 { parts.concat() } else { format!("{}({})", float_type(width), parts.join(", ")) }
}

impl<'b, 'm> Body<'b, 'm> {
    pub fn new(module: &'b mut Module<'m>, stage: EmitStage) -> Self {
        let nodes = &module.material.nodes;
        Self::of_graph(module, nodes, stage)
    }

    /// For a graph other than the material's own.
    pub fn of_graph(module: &'b mut Module<'m>, nodes: &'m Nodes, stage: EmitStage) -> Self {
        Self {
            module,
            nodes,
            stage,
            text: String::new(),
            operands: FxHashMap::default(),
            variables: 0,
            interpolated: Vec::new(),
            reads_viewport_uv: false,
            reads_facing: false,
            parameters: Filled::Nothing,
        }
    }

    pub fn line(&mut self, statement: &str) {
        _ = writeln!(self.text, "    {statement}");
    }

    pub fn field(&mut self, field: Field) -> String {
        self.value(self.module.material.roots[field])
    }

    /// Writes the statements that a node still needs, and returns the HLSL for its value.
    pub fn value(&mut self, root: NodeId) -> String {
        let nodes = self.nodes;
        let is_pixel = self.stage == EmitStage::Pixel;
        for id in nodes.reached([root], |node| !is_pixel || in_pixel_stage(node)) {
            if !self.operands.contains_key(&id) {
                let operand = self.operand(id, &nodes[id]);
                self.operands.insert(id, operand);
            }
        }
        self.operands[&root].clone()
    }

    fn fresh_name(&mut self) -> String {
        self.variables += 1;
        format!("PL_{}", self.variables)
    }

    fn variable(&mut self, ty: &str, value: &str) -> String {
        let name = self.fresh_name();
        self.line(&format!("const {ty} {name} = {value};"));
        name
    }

    fn operand(&mut self, id: NodeId, node: &Node) -> String {
        let ty = float_type(node.width);
        let arguments: Vec<String> =
            node.arguments.iter().filter_map(|argument| self.operands.get(argument)).cloned().collect();
        let value = match &node.op {
            Op::Constant(bits) => {
                return construct(node.width, &bits.map(|bits| literal(f64::from_bits(bits)))[..node.width]);
            }
            Op::Parameter(global) => return format!("{}.{}", self.module.parameter(*global), &"xyzw"[..node.width]),
            Op::Input(read) if **read == input::PIXEL_NORMAL => return self.field(Field::Normal),
            Op::Input(read) => return self.input(read).to_owned(),
            Op::Swizzle(_) if self.nodes[node.arguments[0]].width == 1 => {
                return format!("(({ty}){})", arguments[0]);
            }
            Op::Swizzle(mask) => {
                let letters: String =
                    mask[..node.width].iter().map(|component| ['x', 'y', 'z', 'w'][usize::from(*component)]).collect();
                return format!("{}.{letters}", arguments[0]);
            }
            Op::Interpolate if self.stage != EmitStage::Pixel => return arguments[0].clone(),
            Op::Call { function, textures } => {
                self.fill_parameters(id, *function);
                return self.call(*function, textures, arguments);
            }
            Op::Interpolate => self.interpolate(id, node.width),
            Op::Join => construct(node.width, &arguments),
            Op::Math(math) => {
                self.module.needs_node_library |= math.needs_node_library;
                (0..)
                    .zip(&arguments)
                    .fold(math.hlsl.to_owned(), |text, (pin, argument)| text.replace(&format!("${pin}"), argument))
            }
            Op::Sample { texture, linear, addressing, mip } if self.module.is_pre_exposed(texture) => {
                self.sample(texture, *linear, *addressing, *mip, &arguments)
                    + " * float4(View.OneOverPreExposure.xxx, 1.0)"
            }
            Op::Sample { texture, linear, addressing, mip } => {
                self.sample(texture, *linear, *addressing, *mip, &arguments)
            }
            Op::Size(texture) => {
                let rect = self.module.view_rect(texture).unwrap_or_else(|| WHOLE_TEXTURE.to_owned());
                format!("PL_ViewTexels({}, {rect}).zw", self.texture(texture).0)
            }
            Op::Output(None) => arguments[0].clone(),
            Op::Output(Some(parameter)) => format!("{}_{parameter}", arguments[0]),
            Op::Opaque | Op::Unset(_) => unreachable!("evaluation reports every root that has no value"),
        };
        self.variable(ty, &value)
    }

    pub fn input(&mut self, read: &Input) -> &'static str {
        self.reads_viewport_uv |= *read == input::VIEWPORT_UV;
        self.reads_facing |= *read == input::FACING;
        let spelling = match self.stage {
            EmitStage::Pixel => None,
            EmitStage::Vertex => read.vertex,
            EmitStage::PreviousVertex => read.previous.or(read.vertex),
        };
        spelling.unwrap_or(read.hlsl)
    }

    fn interpolate(&mut self, id: NodeId, width: usize) -> String {
        let first: usize = self.interpolated.iter().map(|id| self.nodes[*id].width).sum();
        self.interpolated.push(id);
        construct(
            width,
            &(first..first + width).map(|index| format!("PL_In.{}", interpolator(index))).collect::<Vec<_>>(),
        )
    }

    fn texture(&mut self, texture: &Texture) -> (String, bool) {
        self.module.texture(texture, self.stage == EmitStage::PreviousVertex)
    }

    fn sample(
        &mut self,
        texture: &Texture,
        linear: bool,
        addressing: Addressing,
        mip: Mip,
        arguments: &[String],
    ) -> String {
        let (name, own_wraps) = self.texture(texture);
        if let Some(rect) = self.module.view_rect(texture).filter(|_| addressing == Addressing::View) {
            return format!("PL_{}InView({name}, {rect}, {})", if linear { "Linear" } else { "Point" }, arguments[0]);
        }
        let wraps = addressing == Addressing::Wrap || (addressing == Addressing::OfTexture && own_wraps);
        let shared = format!("PL_{}{}", if linear { "Linear" } else { "Point" }, if wraps { "Wrap" } else { "Clamp" });
        let own = if addressing == Addressing::OfTexture { self.module.own_sampler(texture) } else { None };
        let sampler = own.unwrap_or(shared);
        let uv = &arguments[0];
        match (mip, self.stage) {
            (Mip::Computed, EmitStage::Pixel) => format!("{name}.Sample({sampler}, {uv})"),
            (Mip::Bias, EmitStage::Pixel) => format!("{name}.SampleBias({sampler}, {uv}, {})", arguments[1]),
            (Mip::Level, _) => format!("{name}.SampleLevel({sampler}, {uv}, {})", arguments[1]),
            (Mip::First, _) | (Mip::Computed | Mip::Bias, EmitStage::Vertex | EmitStage::PreviousVertex) => {
                format!("{name}.SampleLevel({sampler}, {uv}, 0.0)")
            }
        }
    }

    /// Writes a call, and returns the name of its result. An `out` parameter's variable has that name, then `_` and its
    /// index.
    fn call(&mut self, index: usize, textures: &[Texture], numbers: Vec<String>) -> String {
        self.module.use_function(index);
        let function = &self.module.material.functions[&index];
        let result = self.fresh_name();
        let (mut textures, mut numbers) = (textures.iter(), numbers.into_iter());
        let mut arguments = Vec::new();
        for (position, parameter) in function.parameters.iter().enumerate() {
            arguments.extend(match parameter {
                HlslParameter::In(ty) => numbers.next().map(|number| format!("({ty}){number}")),
                HlslParameter::Texture(ty) => textures.next().map(|texture| {
                    let mut name = self.texture(texture).0;
                    if *ty != FLAT_TEXTURE {
                        self.line(&format!("{ty} {result}_{position}; {result}_{position}.Image = {name};"));
                        name = format!("{result}_{position}");
                    }
                    format!("{name}, {}", self.module.own_sampler(texture).as_deref().unwrap_or("PL_LinearWrap"))
                }),
                HlslParameter::Out(ty) => {
                    self.line(&format!("{ty} {result}_{position};"));
                    Some(format!("{result}_{position}"))
                }
            });
        }
        let target = function.returns.map(|ty| format!("const {ty} {result} = ")).unwrap_or_default();
        self.line(&format!("{target}{}({});", function.name, arguments.join(", ")));
        result
    }
}
