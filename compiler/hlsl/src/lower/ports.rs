//! An entry's inputs and outputs, and what their semantics mean to WebGPU.

use naga::{Binding, BuiltIn, Interpolation, Sampling};
use passlab_model::shader::Stage;

use super::{Lowerer, Value};
use crate::Options;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{Modifier, Modifiers};
use crate::tree::{Function, FunctionId, Program};
use crate::types::{Kind, Numeric, Scalar, Semantic, Type, Types};

const LOCATIONS: u32 = 16;
const TARGETS: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
}

/// A scalar or a vector that crosses the entry's boundary.
#[derive(Clone)]
pub struct Port {
    pub name: String,
    pub ty: Type,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub span: TokenSpan,
}

impl Port {
    pub fn is(&self, name: &str) -> bool {
        self.semantic.as_ref().is_some_and(|semantic| semantic.name.eq_ignore_ascii_case(name))
    }
}

/// How a port is declared in WGSL.
#[derive(Clone)]
pub struct PortBinding {
    pub binding: Binding,
    pub ty: Numeric,
}

#[rustfmt::skip]
const SYSTEM_VALUES: &[(&str, Stage, Direction, BuiltIn, Scalar, u8)] = &[
    ("SV_DispatchThreadID", Stage::Compute, Direction::In, BuiltIn::GlobalInvocationId, Scalar::Uint, 3),
    ("SV_GroupID", Stage::Compute, Direction::In, BuiltIn::WorkGroupId, Scalar::Uint, 3),
    ("SV_GroupThreadID", Stage::Compute, Direction::In, BuiltIn::LocalInvocationId, Scalar::Uint, 3),
    ("SV_GroupIndex", Stage::Compute, Direction::In, BuiltIn::LocalInvocationIndex, Scalar::Uint, 1),
    ("SV_VertexID", Stage::Vertex, Direction::In, BuiltIn::VertexIndex, Scalar::Uint, 1),
    ("SV_InstanceID", Stage::Vertex, Direction::In, BuiltIn::InstanceIndex, Scalar::Uint, 1),
    ("SV_Position", Stage::Vertex, Direction::Out, BuiltIn::Position { invariant: true }, Scalar::Float, 4),
    ("SV_Position", Stage::Pixel, Direction::In, BuiltIn::Position { invariant: false }, Scalar::Float, 4),
    ("SV_IsFrontFace", Stage::Pixel, Direction::In, BuiltIn::FrontFacing, Scalar::Bool, 1),
    ("SV_SampleIndex", Stage::Pixel, Direction::In, BuiltIn::SampleIndex, Scalar::Uint, 1),
    ("SV_Coverage", Stage::Pixel, Direction::In, BuiltIn::SampleMask, Scalar::Uint, 1),
    ("SV_Coverage", Stage::Pixel, Direction::Out, BuiltIn::SampleMask, Scalar::Uint, 1),
    ("SV_Depth", Stage::Pixel, Direction::Out, BuiltIn::FragDepth, Scalar::Float, 1),
    ("SV_DepthGreaterEqual", Stage::Pixel, Direction::Out, BuiltIn::FragDepth, Scalar::Float, 1),
    ("SV_DepthLessEqual", Stage::Pixel, Direction::Out, BuiltIn::FragDepth, Scalar::Float, 1),
];

/// Returns the stage that the options name, or else the one that the entry's attributes and semantics imply.
pub fn stage_of(program: &Program, entry: FunctionId, options: &Options) -> Stage {
    if let Some(stage) = options.stage {
        return stage;
    }
    let function = &program.functions[entry];
    let (inputs, outputs) = ports(program, function);
    let has_input_of = |stage| inputs.iter().flatten().any(|port| is_system_input(port, stage));
    let has_vertex_id = has_input_of(Stage::Vertex) && !outputs.iter().any(|port| port.is("SV_Target"));
    if options.threads.or(function.threads).is_some() || has_input_of(Stage::Compute) {
        Stage::Compute
    } else if outputs.iter().any(|port| port.is("SV_Position")) || has_vertex_id {
        Stage::Vertex
    } else {
        Stage::Pixel
    }
}

fn is_system_input(port: &Port, stage: Stage) -> bool {
    SYSTEM_VALUES.iter().any(|&(name, at, direction, ..)| at == stage && direction == Direction::In && port.is(name))
}

/// Semantics ignore case.
fn is_system_value(semantic: &Semantic) -> bool {
    semantic.name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

fn location(location: u32, interpolation: Option<Interpolation>, sampling: Option<Sampling>) -> Binding {
    Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false }
}

fn is_port(ty: Type) -> bool {
    !matches!(ty, Type::Array(_) | Type::Struct(_)) && !ty.numeric().is_some_and(Numeric::is_grid)
}

/// Returns the inputs of each parameter, and all outputs. The outputs of the result come first.
pub fn ports(program: &Program, function: &Function) -> (Vec<Vec<Port>>, Vec<Port>) {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    if function.result != Type::Void {
        let (name, semantic) = (function.name.clone(), function.semantic.clone());
        let result =
            Port { name, ty: function.result, modifiers: function.result_modifiers, semantic, span: function.span };
        split_port(&program.types, result, &mut outputs);
    }
    for parameter in &function.parameters {
        let local = &program.locals[parameter.local];
        let (name, semantic) = (local.name.clone(), parameter.semantic.clone());
        let port = Port { name, ty: parameter.ty, modifiers: parameter.modifiers, semantic, span: local.span };
        let mut own = Vec::new();
        if parameter.is_in() {
            split_port(&program.types, port.clone(), &mut own);
        }
        inputs.push(own);
        if parameter.is_out() {
            split_port(&program.types, port, &mut outputs);
        }
    }
    (inputs, outputs)
}

/// Splits structs, arrays and matrices. A semantic on the whole counts up through its parts.
fn split_port(types: &Types, whole: Port, ports: &mut Vec<Port>) {
    let first = ports.len();
    if is_port(whole.ty) {
        return ports.push(whole);
    }
    for index in 0..types.part_count(whole.ty) {
        let taken = (ports.len() - first) as u32;
        let semantic = whole.semantic.clone().map(|semantic| Semantic { index: semantic.index + taken, ..semantic });
        let part = match whole.ty {
            Type::Struct(id) => {
                let field = types.structs[id].fields[index as usize].clone();
                let modifiers =
                    if whole.modifiers.has(Modifier::NoInterpolation) { whole.modifiers } else { field.modifiers };
                Port {
                    name: field.name,
                    ty: field.ty,
                    modifiers,
                    semantic: semantic.or(field.semantic),
                    span: field.span,
                }
            }
            ty => Port { ty: types.part(ty, index), semantic, ..whole.clone() },
        };
        split_port(types, part, ports);
    }
}

impl Lowerer<'_> {
    /// Splits a value as its port is split.
    pub(super) fn split_value(&mut self, value: Value, values: &mut Vec<Value>) {
        if is_port(value.ty) {
            return values.push(value);
        }
        self.parts(value).into_iter().for_each(|part| self.split_value(part, values));
    }

    /// Returns the WGSL binding of each port, or `None` if any has an error.
    pub(super) fn port_bindings(&mut self, ports: &[Port], direction: Direction) -> Option<Vec<PortBinding>> {
        let numbered = |port: &Port| {
            if port.is("TEXCOORD") || port.is("ATTRIBUTE") { port.semantic.as_ref().map(|it| it.index) } else { None }
        };
        let reserved: Vec<u32> = ports.iter().filter_map(numbered).collect();
        let mut free = (0..).filter(|location| !reserved.contains(location));
        let mut port_bindings: Vec<PortBinding> = Vec::new();
        for port in ports {
            self.span = port.semantic.as_ref().map_or(port.span, |semantic| semantic.span);
            let port_binding =
                self.port_binding(port, direction, &mut || numbered(port).or_else(|| free.next()).unwrap_or(0))?;
            let clashes = |other: &PortBinding| match (&other.binding, &port_binding.binding) {
                (Binding::Location { location: a, .. }, Binding::Location { location: b, .. }) => a == b,
                (a, b) => a == b && direction == Direction::Out,
            };
            if port_bindings.iter().any(clashes) {
                self.error(
                    format!("`{}` has a semantic whose number is already taken", port.name),
                    "give it another number",
                );
                return None;
            }
            port_bindings.push(port_binding);
        }
        Some(port_bindings)
    }

    fn port_binding(
        &mut self,
        port: &Port,
        direction: Direction,
        next_location: &mut dyn FnMut() -> u32,
    ) -> Option<PortBinding> {
        let (stage, name) = (self.stage, &port.name);
        let is_target = stage == Stage::Pixel && direction == Direction::Out;
        // As in Direct3D, this is the name of an ordinary attribute there.
        let is_attribute = stage == Stage::Vertex && direction == Direction::In && port.is("SV_Position");
        // A host may draw with no depth buffer.
        let has_depth = self.options.host.is_none();
        let available = SYSTEM_VALUES.iter().filter(|&&(_, at, way, builtin, ..)| {
            at == stage && way == direction && (has_depth || builtin != BuiltIn::FragDepth)
        });
        let system = available.clone().find(|(name, ..)| port.is(name));
        let problem = match (&port.semantic, port.ty.numeric(), system) {
            (_, None, _) => format!("`{name}` cannot be a parameter of an entry: declare it as a global"),
            (None, ..) if port.modifiers.has(Modifier::Uniform) => {
                self.error(
                    format!("`uniform` does not make the parameter `{name}` a constant, here or in DXC"),
                    "declare it as a global, or in a `cbuffer`",
                );
                return None;
            }
            (None, ..) => format!("`{name}` needs a semantic, which says what it stands for"),
            (_, Some(own), Some(&(semantic, _, _, builtin, scalar, size))) => {
                let ty = Numeric::vector(scalar, size);
                if own.count() == size || (own.count() < size && direction == Direction::In) {
                    return Some(PortBinding { binding: Binding::BuiltIn(builtin), ty });
                }
                format!("`{semantic}` is a `{ty}`, and `{name}` is a `{own}`")
            }
            (Some(semantic), Some(own), None) if is_target && port.is("SV_Target") && semantic.index < TARGETS => {
                let scalar = if own.scalar == Scalar::Bool { Scalar::Uint } else { own.scalar };
                let ty = if self.options.host.is_some() { Numeric::vector(Scalar::Float, 4) } else { own.with(scalar) };
                return Some(PortBinding { binding: location(semantic.index, None, None), ty });
            }
            (Some(semantic), ..)
                if is_target || stage == Stage::Compute || (is_system_value(semantic) && !is_attribute) =>
            {
                let way = if direction == Direction::In { "input" } else { "output" };
                format!("this stage has no {way} with the semantic of `{name}`")
            }
            (_, Some(own), None) => match next_location() {
                number @ ..LOCATIONS => return Some(self.varying(number, own, port.modifiers, direction)),
                _ => format!("`{name}` does not fit in the {LOCATIONS} places that WebGPU has between stages"),
            },
        };
        let mut known: Vec<&str> = available.map(|&(name, ..)| name).collect();
        known.extend(match stage {
            _ if is_target => Some("SV_Target0 to SV_Target7"),
            Stage::Compute => None,
            Stage::Vertex | Stage::Pixel => Some("TEXCOORD0 and up"),
        });
        self.error(
            problem,
            if known.is_empty() {
                "a compute shader returns `void`".to_owned()
            } else {
                format!("there are {}", known.join(", "))
            },
        );
        None
    }

    fn varying(&self, number: u32, own: Numeric, modifiers: Modifiers, direction: Direction) -> PortBinding {
        let ty = if own.scalar == Scalar::Bool { own.with(Scalar::Uint) } else { own };
        if self.stage == Stage::Vertex && direction == Direction::In {
            return PortBinding { binding: location(number, None, None), ty };
        }
        if modifiers.has(Modifier::NoInterpolation) || ty.kind() != Kind::Float {
            return PortBinding { binding: location(number, Some(Interpolation::Flat), None), ty };
        }
        let interpolation =
            if modifiers.has(Modifier::NoPerspective) { Interpolation::Linear } else { Interpolation::Perspective };
        let sampling = [(Modifier::Sample, Sampling::Sample), (Modifier::Centroid, Sampling::Centroid)];
        let sampling =
            sampling.iter().find(|(modifier, _)| modifiers.has(*modifier)).map_or(Sampling::Center, |it| it.1);
        PortBinding { binding: location(number, Some(interpolation), Some(sampling)), ty }
    }
}
