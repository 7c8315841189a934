//! The pure dataflow graph that a material denotes. Equal nodes are one node, and constants fold as it is built.

pub(crate) mod input;
pub(crate) mod math;
mod positions;
mod term;

use std::cell::RefCell;
use std::sync::Arc;

use passlab_model::frame::BuiltIn;
use passlab_model::source::Location;
use rustc_hash::FxHashMap;

use input::Input;
use math::Math;
pub(crate) use term::Term;

/// A node's arguments all have lower ids than the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    /// The number of floats in its result.
    pub width: usize,
    pub arguments: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The bits of four `f64`s.
    Constant([u64; 4]),
    /// Any value of its width: an argument of a function that is checked apart from its callers.
    Opaque,
    /// What a variable holds before it is given a value. Reading it is an error, so it reaches no shader.
    Unset(Unset),
    /// The uniform with this index.
    Parameter(usize),
    Input(&'static Input),
    Swizzle([u8; 4]),
    Join,
    Math(&'static Math),
    /// Takes the coordinates, then the mip level or bias if `mip` has one.
    Sample {
        texture: Texture,
        linear: bool,
        addressing: Addressing,
        mip: Mip,
    },
    /// The size of the view in the texture, which for an image is all of it.
    Size(Texture),
    /// Computes its argument in the vertex shader, and interpolates it.
    Interpolate,
    /// A call of the `@custom` function with this index. It has no value of its own: `Output` picks one.
    Call {
        function: usize,
        textures: Vec<Texture>,
    },
    /// What a call stored in the parameter with this index, or else what it returned.
    Output(Option<usize>),
}

impl Op {
    pub fn textures(&self) -> &[Texture] {
        match self {
            Self::Sample { texture, .. } | Self::Size(texture) => std::slice::from_ref(texture),
            Self::Call { textures, .. } => textures,
            _ => &[],
        }
    }

    /// The `@custom` function that it calls.
    pub fn function(&self) -> Option<usize> {
        match self {
            Self::Call { function, .. } => Some(*function),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unset {
    Local,
    Field,
    /// Only one arm of the branch at this place gave it a value.
    OneArm(Location),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Texture {
    Parameter { index: usize, srgb: bool },
    Scene(BuiltIn),
    PostProcessInput(u8),
    User(Arc<str>),
    Export { pipeline: Arc<str>, buffer: Arc<str> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Addressing {
    Clamp,
    Wrap,
    /// Wraps, unless the texture is an exported buffer that follows the view's size.
    OfTexture,
    /// The coordinates are the view's, which may be a part of the texture. They are clamped to it.
    View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mip {
    First,
    Computed,
    Level,
    Bias,
}

/// The nodes of a graph, and for each the source text that first asked for it.
#[derive(Debug, Default)]
pub(crate) struct Nodes {
    nodes: Vec<Node>,
    origins: Vec<Location>,
}

impl std::ops::Index<NodeId> for Nodes {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    pub fn origin(&self, id: NodeId) -> &Location {
        &self.origins[id.index()]
    }

    /// Lists the roots and the nodes that they depend on, arguments first. A node's arguments are followed only if
    /// `enter` accepts it.
    pub fn reached(&self, roots: impl IntoIterator<Item = NodeId>, enter: impl Fn(&Node) -> bool) -> Vec<NodeId> {
        let mut needed = vec![false; self.len()];
        roots.into_iter().for_each(|root| needed[root.index()] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if needed[index] && enter(node) {
                node.arguments.iter().for_each(|argument| needed[argument.index()] = true);
            }
        }
        (0..self.len() as u32).map(NodeId).filter(|id| needed[id.index()]).collect()
    }
}

/// A graph under construction. It is shared, so that [`Term`]s can be combined with operators.
pub(crate) struct Graph {
    nodes: RefCell<Nodes>,
    ids: RefCell<FxHashMap<Node, NodeId>>,
    origin: RefCell<Location>,
}

impl Graph {
    pub fn new(origin: Location) -> Self {
        Self { nodes: RefCell::default(), ids: RefCell::default(), origin: RefCell::new(origin) }
    }

    pub fn finish(self) -> Nodes {
        self.nodes.into_inner()
    }

    pub fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// Says where in the source the next nodes come from.
    pub fn set_origin(&self, origin: Location) {
        self.origin.replace(origin);
    }

    pub fn node<'g>(&'g self, op: Op, width: usize, arguments: &[Term]) -> Term<'g> {
        let node = Node { op, width, arguments: arguments.iter().map(|term| term.id).collect() };
        let id = *self.ids.borrow_mut().entry(node).or_insert_with_key(|node| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.nodes.push(node.clone());
            nodes.origins.push(self.origin.borrow().clone());
            NodeId(nodes.len() as u32 - 1)
        });
        Term { graph: self, id, width }
    }

    pub fn vector(&self, components: &[f64]) -> Term<'_> {
        let bits = std::array::from_fn(|lane| components.get(lane).map_or(0, |component| component.to_bits()));
        self.node(Op::Constant(bits), components.len(), &[])
    }

    pub fn scalar(&self, value: f64) -> Term<'_> {
        self.vector(&[value])
    }

    pub fn input(&self, input: &'static Input) -> Term<'_> {
        self.node(Op::Input(input), input.width, &[])
    }

    /// Spreads the operands to the widths that `math` takes, and folds it if they are all constant.
    pub fn apply<'g>(&'g self, math: &'static Math, operands: &[Term<'g>]) -> Term<'g> {
        let widest = operands.iter().map(|term| term.width).max().unwrap_or(1);
        let mut operands: Vec<Term> =
            operands.iter().enumerate().map(|(pin, term)| term.widen(math.pin_width(pin, widest))).collect();
        if *math == math::SUBTRACT || *math == math::DISTANCE {
            operands = self.translated_pair(operands[0], operands[1]).unwrap_or(operands);
        }
        let width = math.result_width(widest);
        let constants: Option<Vec<[f64; 4]>> = operands.iter().map(|term| Some(term.constant()?.to_array())).collect();
        // A result that no float holds is left to the GPU, since shader text cannot spell it.
        let fits = |value: &[f64; 4]| value[..width].iter().all(|lane| (*lane as f32).is_finite());
        match constants.and_then(|constants| math.fold_in_material(&constants)).filter(fits) {
            Some(value) => self.vector(&value[..width]),
            None => self.node(Op::Math(math), width, &operands),
        }
    }

    /// Concatenates the parts, which have one to four components in all.
    pub fn join<'g>(&'g self, parts: &[Term<'g>]) -> Term<'g> {
        self.assemble(&parts.iter().flat_map(|part| part.lanes()).collect::<Vec<_>>())
    }

    /// Builds a value from lanes. Every swizzle and join is made here, so nested ones are always flattened.
    fn assemble(&self, lanes: &[Lane]) -> Term<'_> {
        let parts: Vec<Term> = lanes.chunk_by(|a, b| a.source() == b.source()).map(|run| self.run(run)).collect();
        match parts[..] {
            [only] => only,
            _ => self.node(Op::Join, lanes.len(), &parts),
        }
    }

    /// Builds a constant or a swizzle from lanes that are all constant, or all of one node.
    fn run(&self, lanes: &[Lane]) -> Term<'_> {
        let (mut values, mut mask) = ([0.0; 4], [0; 4]);
        for (place, lane) in lanes.iter().enumerate() {
            match *lane {
                Lane::Constant(value) => values[place] = value,
                Lane::Of(_, component) => mask[place] = component,
            }
        }
        let Some(id) = lanes[0].source() else { return self.vector(&values[..lanes.len()]) };
        let source = Term { graph: self, id, width: self.nodes.borrow()[id].width };
        if mask[..lanes.len()] == [0, 1, 2, 3][..source.width] {
            source
        } else {
            self.node(Op::Swizzle(mask), lanes.len(), &[source])
        }
    }

    fn lanes(&self, id: NodeId) -> Vec<Lane> {
        let nodes = self.nodes.borrow();
        let Node { op, width, arguments } = &nodes[id];
        match op {
            Op::Constant(bits) => bits[..*width].iter().map(|bits| Lane::Constant(f64::from_bits(*bits))).collect(),
            Op::Swizzle(mask) => mask[..*width].iter().map(|component| Lane::Of(arguments[0], *component)).collect(),
            Op::Join => arguments.iter().flat_map(|part| self.lanes(*part)).collect(),
            _ => (0..*width as u8).map(|component| Lane::Of(id, component)).collect(),
        }
    }
}

/// Where one component of a value comes from.
#[derive(Clone, Copy)]
enum Lane {
    Constant(f64),
    Of(NodeId, u8),
}

impl Lane {
    fn source(self) -> Option<NodeId> {
        match self {
            Self::Constant(_) => None,
            Self::Of(id, _) => Some(id),
        }
    }
}
