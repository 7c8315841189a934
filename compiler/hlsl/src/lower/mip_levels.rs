//! Computes the mip level that fits a pixel, which WGSL uses for sampling but has no function for.

use naga::{DerivativeAxis, DerivativeControl, ImageQuery, MathFunction as Math};

use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::{Kind, Type};

impl Lowerer<'_> {
    pub(super) fn level_of_detail(&mut self, is_clamped: bool, arguments: &[ExprId]) -> Option<Value> {
        let texture = self.resource(arguments[0])?;
        let uv = self.value(arguments[2]);
        let uv = self.in_plane(uv, 0.5);
        let gradients = self.gradients(uv);
        let level = self.fitting_level(texture, uv, gradients);
        Some(if is_clamped { self.existing_level(texture, level) } else { level })
    }

    pub(super) fn gradients(&mut self, uv: Value) -> [Value; 2] {
        [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| self.derivative(axis, DerivativeControl::None, uv))
    }

    pub(super) fn fitting_level(&mut self, texture: ResourceId, uv: Value, gradients: [Value; 2]) -> Value {
        let size = self.size(texture, None);
        let size = self.cast(size, Kind::Float);
        let lengths = gradients.map(|gradient| {
            let (change, size) = match self.texture(texture).is_cube() {
                true => (self.across_face(uv, gradient), self.component(size, 0)),
                false => (gradient, size),
            };
            let texels = self.binary(BinaryOp::Multiply, change, size);
            self.math(Math::Length, &[texels], Type::FLOAT)
        });
        let longest = self.map(Math::Max, &lengths);
        self.map(Math::Log2, &[longest])
    }

    /// How far a change of the direction moves the point on a cube's face, in widths of the face.
    fn across_face(&mut self, direction: Value, change: Value) -> Value {
        let (mut depth, mut deepening) = (self.component(direction, 0), self.component(change, 0));
        for axis in 1..3 {
            let (along, growth) = (self.component(direction, axis), self.component(change, axis));
            let (own, best) = (self.map(Math::Abs, &[along]), self.map(Math::Abs, &[depth]));
            let is_major = self.binary(BinaryOp::GreaterEqual, own, best);
            (depth, deepening) = (self.select(is_major, along, depth), self.select(is_major, growth, deepening));
        }
        let rate = self.binary(BinaryOp::Divide, deepening, depth);
        let outward = self.binary(BinaryOp::Multiply, direction, rate);
        let (sideways, width) =
            (self.binary(BinaryOp::Subtract, change, outward), self.with_number(BinaryOp::Multiply, depth, 2.0));
        self.binary(BinaryOp::Divide, sideways, width)
    }

    pub(super) fn existing_level(&mut self, texture: ResourceId, level: Value) -> Value {
        if self.is_filled_with(level, 0.0) {
            return level;
        }
        let count = self.query(texture, ImageQuery::NumLevels);
        let last = self.with_number(BinaryOp::Subtract, count, 1.0);
        let (first, last) = (self.float(0.0), self.cast(last, Kind::Float));
        self.clamp(level, first, last)
    }
}
