//! The `UE.*` nodes. One table drives the checker, completion, hover and the manual.

mod arithmetic;
mod call;
mod choice;
pub(crate) mod collection;
mod geometry;
mod pattern;
mod scene_texture;
mod screen;
pub(crate) mod space;
pub(crate) mod texture;

pub(crate) use call::{Call, Given};
pub(crate) use scene_texture::{LOOKUPS, Lookup, scene_texture_names};

use self::choice::{Choice, choices};
use super::graph::Term;
use super::graph::math::Math;

/// The nodes by topic, as the manual lists them.
pub(crate) static GROUPS: &[(&str, &[Node])] = &[
    ("Passes", screen::PASS_NODES),
    ("View and scene", screen::VIEW_NODES),
    ("Geometry", geometry::NODES),
    ("Patterns and textures", pattern::NODES),
    ("Arithmetic", arithmetic::NODES),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Node> {
    GROUPS.iter().flat_map(|(_, nodes)| *nodes)
}

pub(crate) fn find(name: &str) -> Option<&'static Node> {
    all().find(|node| node.names().any(|known| known == name))
}

/// What kind of Unreal-only node `name` is, if it is one.
pub(crate) fn unreal_only(name: &str) -> Option<&'static str> {
    const KINDS: [(&str, &str); 13] = [
        ("MaterialAttribute", "a node for whole materials"),
        ("Substrate", "a Substrate node"),
        ("Strata", "a Substrate node"),
        ("FunctionCall", "a call of a material function asset"),
        ("Particle", "a particle node"),
        ("DynamicParameter", "a particle node"),
        ("Landscape", "a landscape node"),
        ("VirtualTexture", "a virtual texture node"),
        ("VolumeTexture", "a volume texture node"),
        ("DistanceField", "a distance field node"),
        ("DistanceToNearestSurface", "a distance field node"),
        ("Font", "a font node"),
        ("Decal", "a decal node"),
    ];
    match name {
        "Custom" => Some("Unreal's Custom node; write a function with `/// @custom` in its place"),
        _ => KINDS.iter().find(|(part, _)| name.contains(part)).map(|(_, kind)| *kind),
    }
}

pub(crate) struct Node {
    /// Its name, then its aliases, with spaces between.
    names: &'static str,
    pub arguments: &'static [Argument],
    /// How many of the first arguments may go without their names.
    pub positional: usize,
    pub outputs: Outputs,
    pub doc: &'static str,
}

type Build = for<'g> fn(&Call<'g>) -> Term<'g>;

/// A width of 0 depends on the arguments.
pub(crate) enum Outputs {
    /// The intrinsic or operator, applied to the pins.
    Math(&'static Math),
    One(usize, Build),
    Named(&'static [(&'static str, usize)], for<'g> fn(&Call<'g>) -> Vec<Term<'g>>),
    /// Views of one `float4`.
    Channels(&'static [&'static str], Build),
    /// `DreamPassOutput`, which is a statement.
    None,
}

impl Node {
    const fn new(names: &'static str, arguments: &'static [Argument], outputs: Outputs, doc: &'static str) -> Self {
        Self { names, arguments, positional: 0, outputs, doc }
    }

    const fn positional(self, positional: usize) -> Self {
        Self { positional, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(' ')
    }

    pub fn name(&self) -> &'static str {
        first_word(self.names)
    }

    /// The index of the argument that answers to `name`.
    pub fn argument(&self, name: &str) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.answers_to(name))
    }

    /// The names and widths of the outputs that can be picked.
    pub fn named_outputs(&self) -> Vec<(&'static str, usize)> {
        match self.outputs {
            Outputs::Named(outputs, _) => outputs.to_vec(),
            Outputs::Channels(channels, _) => channels.iter().map(|name| (*name, name.len())).collect(),
            Outputs::Math(_) | Outputs::One(..) | Outputs::None => Vec::new(),
        }
    }

    /// Describes its outputs, for hovers and the manual.
    pub fn result(&self) -> String {
        match self.outputs {
            Outputs::Math(math) => float_type(math.result_width(0)).to_owned(),
            Outputs::One(width, _) => float_type(width).to_owned(),
            Outputs::None => "void".to_owned(),
            Outputs::Named(..) | Outputs::Channels(..) => {
                let outputs = self.named_outputs().into_iter();
                outputs.map(|(name, width)| format!("{} .{name}", float_type(width))).collect::<Vec<_>>().join(", ")
            }
        }
    }
}

fn first_word(words: &'static str) -> &'static str {
    words.split_once(' ').map_or(words, |(first, _)| first)
}

pub(crate) fn float_type(width: usize) -> &'static str {
    ["floatN", "float", "float2", "float3", "float4"][width]
}

pub(crate) struct Argument {
    /// Its name, then its aliases, with spaces between.
    names: &'static str,
    pub kind: Kind,
}

/// A pin takes any expression. The other kinds are properties, which are constant.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Pin(Width, Open),
    Texture,
    Number(f64),
    Vector(&'static [f64]),
    Flag(bool),
    /// The allowed words, and the default.
    Word(&'static [&'static str], &'static str),
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Width {
    UpTo(usize),
    /// One number, or as many as the node's other pins of this kind.
    Shared,
    Any,
}

/// The value of a pin that nothing is connected to.
#[derive(Clone, Copy)]
pub(crate) enum Open {
    /// Zero, with a warning.
    Required,
    /// What the node's description says.
    Optional,
    /// The value of the property with this name.
    Property(&'static str),
}

impl Argument {
    pub fn name(&self) -> &'static str {
        first_word(self.names)
    }

    /// A flag `bFoo` also answers to `Foo`.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        let plain = if matches!(self.kind, Kind::Flag(_)) { self.name().strip_prefix('b') } else { None };
        self.names.split(' ').skip(1).chain(plain)
    }

    fn answers_to(&self, written: &str) -> bool {
        self.name() == written || self.aliases().any(|alias| alias == written)
    }

    pub fn is_pin(&self) -> bool {
        matches!(self.kind, Kind::Pin(..) | Kind::Texture)
    }

    /// Formats it as a parameter of a signature: a pin with its type, or a property with its default.
    pub fn declaration(&self) -> String {
        let name = self.name();
        match self.kind {
            Kind::Pin(Width::UpTo(width), _) => format!("{} {name}", float_type(width)),
            Kind::Pin(..) => format!("{} {name}", float_type(0)),
            Kind::Texture => format!("Texture2D {name}"),
            Kind::Number(default) => format!("{name} = {default}"),
            Kind::Vector(default) => {
                let components: Vec<String> = default.iter().map(f64::to_string).collect();
                format!("{name} = {}({})", float_type(default.len()), components.join(", "))
            }
            Kind::Flag(default) => format!("{name} = {default}"),
            Kind::Word(_, default) => format!("{name} = {default}"),
            Kind::Text => format!("{name} = \"\""),
        }
    }
}

const fn width_of(width: usize) -> Width {
    if width == 0 { Width::Shared } else { Width::UpTo(width) }
}

const fn pin(names: &'static str, width: usize) -> Argument {
    Argument { names, kind: Kind::Pin(width_of(width), Open::Required) }
}

const fn optional(names: &'static str, width: usize) -> Argument {
    Argument { names, kind: Kind::Pin(width_of(width), Open::Optional) }
}

const fn pin_with_default(names: &'static str, width: usize, property: &'static str) -> Argument {
    Argument { names, kind: Kind::Pin(width_of(width), Open::Property(property)) }
}

const fn any_width(names: &'static str, open: Open) -> Argument {
    Argument { names, kind: Kind::Pin(Width::Any, open) }
}

const fn number(names: &'static str, default: f64) -> Argument {
    Argument { names, kind: Kind::Number(default) }
}

const fn vector(names: &'static str, default: &'static [f64]) -> Argument {
    Argument { names, kind: Kind::Vector(default) }
}

const fn flag(names: &'static str, default: bool) -> Argument {
    Argument { names, kind: Kind::Flag(default) }
}

/// The first word is the default.
const fn word(names: &'static str, words: &'static [&'static str]) -> Argument {
    Argument { names, kind: Kind::Word(words, words[0]) }
}

const fn choice<T: Choice>(names: &'static str) -> Argument {
    word(names, T::WORDS)
}

const fn text(names: &'static str) -> Argument {
    Argument { names, kind: Kind::Text }
}
