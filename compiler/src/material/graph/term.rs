//! A node together with its graph, so that nodes can be combined with Rust's operators.

use glam::DVec4;

use super::math::{self, Math};
use super::{Addressing, Graph, Lane, Mip, NodeId, Op, Texture, Unset};

#[derive(Clone, Copy)]
pub(crate) struct Term<'g> {
    pub graph: &'g Graph,
    pub id: NodeId,
    pub width: usize,
}

impl<'g> Term<'g> {
    pub(super) fn lanes(self) -> Vec<Lane> {
        self.graph.lanes(self.id)
    }

    /// The value, if the node is a constant. Components past its width are 0.
    pub fn constant(self) -> Option<DVec4> {
        match self.graph.nodes.borrow()[self.id].op {
            Op::Constant(bits) => Some(DVec4::from_array(bits.map(f64::from_bits))),
            _ => None,
        }
    }

    /// The reason why one of its components has no value, if there is such a component.
    pub fn unset(self) -> Option<Unset> {
        let nodes = self.graph.nodes.borrow();
        let why = |id: NodeId| match &nodes[id].op {
            Op::Unset(why) => Some(why.clone()),
            _ => None,
        };
        match nodes[self.id].op {
            Op::Swizzle(_) | Op::Join => self.lanes().into_iter().find_map(|lane| why(lane.source()?)),
            _ => why(self.id),
        }
    }

    /// The components with these indices, which are below its width.
    pub fn pick(self, components: &[u8]) -> Self {
        let lanes = self.lanes();
        self.graph.assemble(&components.iter().map(|&component| lanes[usize::from(component)]).collect::<Vec<_>>())
    }

    pub fn component(self, index: u8) -> Self {
        self.pick(&[index])
    }

    pub fn xy(self) -> Self {
        self.pick(&[0, 1])
    }

    pub fn xyz(self) -> Self {
        self.pick(&[0, 1, 2])
    }

    /// A copy in which `components` come from `value`, in order.
    pub fn with(self, components: &[u8], value: Self) -> Self {
        let mut lanes = self.lanes();
        components.iter().zip(value.lanes()).for_each(|(&component, lane)| lanes[usize::from(component)] = lane);
        self.graph.assemble(&lanes)
    }

    /// Repeats a scalar, and pads a vector with zeros.
    pub fn widen(self, width: usize) -> Self {
        if self.width == width {
            return self;
        }
        let mut lanes = self.lanes();
        lanes.resize(width, if self.width == 1 { lanes[0] } else { Lane::Constant(0.0) });
        self.graph.assemble(&lanes)
    }

    /// `then` where this scalar is not zero, else `otherwise`.
    pub fn select(self, then: Self, otherwise: Self) -> Self {
        let width = then.width.max(otherwise.width);
        match self.constant() {
            Some(condition) => if condition.x != 0.0 { then } else { otherwise }.widen(width),
            None if then.id == otherwise.id => then,
            None => self.graph.apply(&math::SELECT, &[self, then, otherwise]),
        }
    }

    pub fn map(self, math: &'static Math) -> Self {
        self.graph.apply(math, &[self])
    }

    pub fn zip(self, math: &'static Math, other: Self) -> Self {
        self.graph.apply(math, &[self, other])
    }

    pub fn dot(self, other: Self) -> Self {
        self.zip(&math::DOT, other)
    }

    pub fn cross(self, other: Self) -> Self {
        self.zip(&math::CROSS, other)
    }

    pub fn normalize(self) -> Self {
        self.map(&math::NORMALIZE)
    }

    pub fn saturate(self) -> Self {
        self.map(&math::SATURATE)
    }

    pub fn at_least(self, floor: f64) -> Self {
        self.zip(&math::MAX, self.graph.scalar(floor))
    }

    pub fn lerp(self, to: Self, alpha: Self) -> Self {
        self.graph.apply(&math::LERP, &[self, to, alpha])
    }

    /// Moves the computation to the vertex shader, whichever stage reads the result.
    pub fn interpolated(self) -> Self {
        if self.constant().is_some() { self } else { self.graph.node(Op::Interpolate, self.width, &[self]) }
    }

    /// The texel of a screen-sized texture at this UV of the view.
    pub fn look_up(self, texture: Texture, linear: bool) -> Self {
        self.graph.node(Op::Sample { texture, linear, addressing: Addressing::View, mip: Mip::First }, 4, &[self])
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $math:ident;)+) => {$(
        impl std::ops::$name for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip(&math::$math, other)
            }
        }

        impl std::ops::$name<f64> for Term<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.zip(&math::$math, self.graph.scalar(other))
            }
        }

        impl<'g> std::ops::$name<Term<'g>> for f64 {
            type Output = Term<'g>;

            fn $method(self, other: Term<'g>) -> Term<'g> {
                other.graph.scalar(self).zip(&math::$math, other)
            }
        }
    )+};
}

operators! {
    Add add ADD;
    Sub sub SUBTRACT;
    Mul mul MULTIPLY;
    Div div DIVIDE;
}

impl std::ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(&math::NEGATE)
    }
}
