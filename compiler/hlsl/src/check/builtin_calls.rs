//! Calls of intrinsics and built-in methods, typed by the signatures in their tables.

use super::Checker;
use super::templates::Argument;
use crate::builtins::{ComponentOp, Op, Row, Sampling, Slot, WholeOp, methods_of};
use crate::constant::Number;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{BinaryOp, Path};
use crate::syntax::type_names;
use crate::tree::{ExprId, ExprKind, Storage};
use crate::types::{Access, Class, Kind, Numeric, Object, Scalar, Shape, Type};

/// What the generic words of a signature stand for in one call.
#[derive(Clone, Copy)]
struct Generics {
    shared: Numeric,
    object: Option<Object>,
}

fn is_generic(word: &str) -> bool {
    matches!(word, "T" | "I") || word.ends_with('N')
}

impl<'a> Checker<'a> {
    pub(super) fn intrinsic(&mut self, row: &'static Row, mut arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        if !row.accepts(arguments.len()) {
            return self.wrong_count(row, &arguments, span);
        }
        if row.op == Op::PerComponent(ComponentOp::Math(naga::MathFunction::CountOneBits))
            && let Some(numeric @ Numeric { scalar: Scalar::Int16, .. }) = self.ty(arguments[0]).numeric()
        {
            // Widening a negative number would set 16 more bits.
            arguments[0] = self.convert(arguments[0], numeric.with(Scalar::Uint16).into());
        }
        let call = match row.op {
            Op::Whole(WholeOp::Mul) => self.mul(arguments[0], arguments[1], span),
            Op::Whole(WholeOp::Transpose | WholeOp::Determinant) => self.matrix_function(row, arguments[0], span),
            Op::Atomic(_) | Op::CompareExchange => self.atomic(row, arguments, span),
            _ => self
                .shared_type(row, &arguments, span)
                .map(|shared| self.apply(row, Generics { shared, object: None }, Vec::new(), &arguments, span)),
        };
        call.unwrap_or_else(|| self.failed(span))
    }

    fn wrong_count(&mut self, row: &Row, arguments: &[ExprId], span: TokenSpan) -> ExprId {
        // A list that lacks its `)` ends in an error, which is no argument.
        if arguments.last().is_some_and(|&last| self.ty(last) == Type::Error) {
            return self.failed(span);
        }
        let (name, signature, count) = (row.builtin.name, row.builtin.signature, arguments.len());
        let help = format!("it is `{signature}`");
        self.fail_with_help(span, format!("`{name}` does not take {}", super::calls::arguments(count)), help)
    }

    /// Finds the common shape of the generic arguments, and the common scalar of those that are `T` or `I`.
    fn shared_type(&mut self, row: &Row, arguments: &[ExprId], span: TokenSpan) -> Option<Numeric> {
        let name = row.builtin.name;
        let (mut shape, mut scalar) = (Numeric::vector(Scalar::Bool, 1), None::<Scalar>);
        for (slot, &argument) in row.slots().zip(arguments).filter(|(slot, _)| is_generic(slot.word) && !slot.is_out) {
            let mut numeric = self.operand(argument, name)?;
            if slot.word == "I" && numeric.kind() == Kind::Float {
                numeric.scalar = Scalar::Int;
            }
            shape = self.common_type(shape, numeric, name, span)?;
            if slot.word.len() == 1 {
                scalar = Some(scalar.map_or(numeric.scalar, |scalar| scalar.common(numeric.scalar)));
            }
        }
        let scalar = self.concrete_scalar(scalar.unwrap_or(Scalar::Float), arguments);
        let shared =
            shape.with(if row.op == Op::PerComponent(ComponentOp::Select) { scalar } else { scalar.promoted() });
        match shared.shape {
            shape if row.op == Op::Whole(WholeOp::AddUint64) && !matches!(shape, Shape::Vector(2 | 4)) => {
                self.error(
                    span,
                    format!("`{name}` needs a `uint2` or a `uint4`, and this has a `{}`", shared.with(Scalar::Uint)),
                );
                None
            }
            _ if shared.is_grid() && matches!(row.op, Op::Whole(WholeOp::Geometry(_))) => {
                self.error(span, format!("`{name}` needs vectors, and this has a `{shared}`"));
                None
            }
            _ if matches!(row.op, Op::Whole(WholeOp::Geometry(_))) => {
                Some(Numeric::vector(shared.scalar, shared.count()))
            }
            _ => Some(shared),
        }
    }

    fn word_type(&mut self, word: &str, Generics { shared, object }: Generics) -> Type {
        let scalar = |name| Scalar::spelled(word, name).unwrap_or(Scalar::Float);
        let element = object.map_or(Type::Error, |object| object.element);
        let texture = object.and_then(|it| if let Class::Texture(texture) = it.class { Some(texture) } else { None });
        match (word, texture) {
            ("void", _) => Type::Void,
            ("T" | "I", _) => shared.into(),
            ("S", _) => Type::scalar(shared.scalar),
            ("Element", _) => element,
            ("Element4", _) => element.numeric().map_or(Type::Error, |element| Type::vector(element.scalar, 4)),
            ("Coordinates", Some(texture)) => Type::vector(Scalar::Float, texture.coordinates()),
            ("Gradient", Some(texture)) => Type::vector(Scalar::Float, texture.axes()),
            ("Offset", Some(texture)) => Type::vector(Scalar::Int, texture.axes()),
            ("Position", Some(texture)) => {
                Type::vector(Scalar::Int, texture.coordinates() + u8::from(texture.access == Access::Sampled))
            }
            _ => match type_names::numeric(word.strip_suffix('N').unwrap_or(word)) {
                Some((name, _)) if is_generic(word) => shared.with(scalar(name)).into(),
                Some((name, shape)) => Numeric { scalar: scalar(name), shape }.into(),
                None => Class::named(word).map_or(Type::Error, |class| {
                    self.program.types.object(Object {
                        class,
                        element: Type::Void,
                        row_major: false,
                        normalized: false,
                    })
                }),
            },
        }
    }

    fn argument(&mut self, slot: Slot, generics: Generics, argument: ExprId) -> ExprId {
        match self.word_type(slot.word, generics) {
            ty if slot.is_out => self.out_argument(argument, ty, false),
            Type::Numeric(numeric) if is_generic(slot.word) && self.ty(argument).numeric().is_some() => {
                self.narrow(argument, numeric)
            }
            ty => self.coerce(argument, ty),
        }
    }

    /// Converts `arguments` to the row's parameters, and puts them after those that are `done`.
    fn apply(
        &mut self,
        row: &Row,
        generics: Generics,
        mut done: Vec<ExprId>,
        arguments: &[ExprId],
        span: TokenSpan,
    ) -> ExprId {
        let skipped = if generics.object.is_some() { 0 } else { done.len() };
        done.reserve_exact(arguments.len());
        for (slot, &argument) in row.slots().skip(skipped).zip(arguments) {
            done.push(self.argument(slot, generics, argument));
        }
        let result = self.word_type(row.result(), generics);
        let kind = match (row.op, &done[..]) {
            _ if done.iter().any(|&argument| self.ty(argument) == Type::Error) => return self.failed(span),
            (Op::Binary(op), &[left, right]) => ExprKind::Binary { op, left, right },
            (Op::Identity, &[operand]) => ExprKind::Convert(operand),
            (op, _) => ExprKind::Builtin { op, arguments: done },
        };
        self.add(kind, result, span)
    }

    fn mul(&mut self, left: ExprId, right: ExprId, span: TokenSpan) -> Option<ExprId> {
        let (a, b) = (self.operand(left, "mul")?, self.operand(right, "mul")?);
        if a.shape == Shape::Scalar || b.shape == Shape::Scalar {
            return Some(self.binary(BinaryOp::Multiply, left, right, span));
        }
        let scalar = a.scalar.common(b.scalar).promoted();
        let ((rows, width), (height, columns)) = (a.extent(), b.extent());
        let inner = width.min(if b.is_matrix() { height } else { columns });
        let vector = |size| Numeric { scalar, shape: Shape::Vector(size) };
        let a_to = if a.is_matrix() { Numeric::matrix(scalar, rows, inner) } else { vector(inner) };
        let b_to = if b.is_matrix() { Numeric::matrix(scalar, inner, columns) } else { vector(inner) };
        let (op, result) = match (a.is_matrix(), b.is_matrix()) {
            (true, true) => (Op::Whole(WholeOp::Mul), Numeric::matrix(scalar, rows, columns)),
            (true, false) => (Op::Whole(WholeOp::Mul), vector(rows)),
            (false, true) => (Op::Whole(WholeOp::Mul), vector(columns)),
            (false, false) => (Op::Whole(WholeOp::Geometry(naga::MathFunction::Dot)), Numeric::vector(scalar, 1)),
        };
        let arguments = vec![self.narrow(left, a_to), self.narrow(right, b_to)];
        Some(self.add(ExprKind::Builtin { op, arguments }, result.into(), span))
    }

    fn matrix_function(&mut self, row: &Row, argument: ExprId, span: TokenSpan) -> Option<ExprId> {
        let name = row.builtin.name;
        let matrix = self.operand(argument, name)?;
        let (argument, result) = match matrix.shape {
            Shape::Matrix { rows, columns } if row.op == Op::Whole(WholeOp::Transpose) => {
                (argument, Numeric::matrix(matrix.scalar, columns, rows).into())
            }
            // DXC cuts a matrix that is not square down to one that is.
            Shape::Matrix { rows, columns } => {
                let side = rows.min(columns);
                (self.narrow(argument, Numeric::matrix(Scalar::Float, side, side)), Type::FLOAT)
            }
            _ => return Some(self.fail(span, format!("`{name}` needs a matrix, and this is a `{matrix}`"))),
        };
        Some(self.add(ExprKind::Builtin { op: row.op, arguments: vec![argument] }, result, span))
    }

    fn atomic(&mut self, row: &Row, arguments: Vec<ExprId>, span: TokenSpan) -> Option<ExprId> {
        let (name, destination) = (row.builtin.name, arguments[0]);
        let shared = self.operand(destination, name)?;
        let problem = match self.program.exprs[self.program.root(destination)].kind {
            _ if shared == Numeric::vector(Scalar::Float, 1) && name == "InterlockedExchange" => {
                return Some(self.refuse(span, "`InterlockedExchange` of a `float`", "atomic floats"));
            }
            _ if shared.count() > 1 || !shared.scalar.is_integer() || shared.scalar.is_16_bit() => {
                Some("one `int` or `uint`")
            }
            _ if matches!(self.program.exprs[destination].kind, ExprKind::Bits { .. }) => {
                Some("a whole `int` or `uint`")
            }
            ExprKind::Global(id) if matches!(self.program.globals[id].storage, Storage::GroupShared) => None,
            ExprKind::Element { object, .. } => match self.program.types.as_object(self.ty(object))?.class {
                Class::Texture(_) => {
                    return Some(self.refuse(span, &format!("`{name}` on a texture"), "atomic texels"));
                }
                _ => None,
            },
            ExprKind::Local(id) if self.program.is_reference(id) => None,
            _ => Some("`groupshared` memory or a writable buffer"),
        };
        if let Some(wanted) = problem {
            return Some(self.fail(self.span(destination), format!("`{name}` needs {wanted}")));
        }
        let generics = Generics { shared: Numeric::vector(shared.scalar, 1), object: None };
        self.write_to(destination).then(|| self.apply(row, generics, vec![destination], &arguments[1..], span))
    }

    pub(super) fn builtin_method(
        &mut self,
        base: ExprId,
        object: Object,
        method: &'a Path,
        mut arguments: Vec<ExprId>,
        span: TokenSpan,
    ) -> ExprId {
        let name = self.spelling(method.name);
        let named = || methods_of(object.class).filter(|row| row.builtin.name == name);
        let Some(first) = named().next() else { return self.no_member(self.ty(base), method.name, "method") };
        if first.op == Op::GetDimensions {
            return self.dimensions(first, base, object.class, arguments, span);
        }
        let Some(row) = named().find(|row| row.accepts(arguments.len())) else {
            let has_status = |row: &Row| {
                let status = arguments.split_last().filter(|(_, rest)| rest.len() == row.slots().len());
                matches!(row.op, Op::Sample(_) | Op::Load)
                    && status.is_some_and(|(&last, _)| {
                        self.ty(last) == Type::UINT && self.why_not_assignable(last).is_none()
                    })
            };
            if named().any(has_status) {
                return self.refuse(span, &format!("the status of `{name}`"), "tiled resources");
            }
            return self.wrong_count(first, &arguments, span);
        };
        let is_integer = object.element.numeric().is_some_and(|element| element.kind() != Kind::Float);
        let offset = row.slots().position(|slot| slot.word == "Offset").filter(|&at| at < arguments.len());
        if let (Class::Texture(texture), Some(at)) = (object.class, offset)
            && texture.is_cube()
        {
            // A cube's methods have no offset parameter, so a placeholder keeps the later arguments in position.
            if !row.accepts(arguments.len() + 1) {
                return self.fail(self.span(arguments[at]), "a cube texture takes no offset");
            }
            arguments.insert(at, self.literal(Number::Integer(0), Type::INT, span));
        }
        let is_positive = |&clamp: &ExprId| self.program.number(clamp).is_none_or(|number| number.real() > 0.0);
        match (object.class, row.op) {
            (Class::Bytes { .. }, _) => self.byte_method(row, base, method, arguments, span),
            (Class::Structured { .. }, Op::Load) => self.element(base, object, arguments[0], None, span),
            (_, Op::Sample(Sampling::Compare)) if arguments.get(4).is_some_and(is_positive) => {
                self.refuse(self.span(arguments[4]), "a clamp above 0", "comparison at a chosen mip level")
            }
            (_, Op::Sample(sampling)) if is_integer && !matches!(sampling, Sampling::Gather(_)) => {
                self.fail_with_help(span, "a texture of integers cannot be filtered", "use `Load` or `Gather`")
            }
            _ => {
                let generics = Generics { shared: Numeric::vector(Scalar::Float, 1), object: Some(object) };
                self.apply(row, generics, vec![base], &arguments, span)
            }
        }
    }

    fn dimensions(&mut self, row: &Row, base: ExprId, class: Class, arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        let count = arguments.len();
        let (fits, has_level) = match class {
            Class::Texture(texture) => match (texture.access, count.checked_sub(texture.sizes().into())) {
                (Access::Sampled, Some(2)) => (true, true),
                (access, extra) => (extra == Some(usize::from(access == Access::Multisampled)), false),
            },
            _ => (row.accepts(count), false),
        };
        if !fits {
            return self.wrong_count(row, &arguments, span);
        }
        let mut converted = vec![base];
        for (index, argument) in arguments.into_iter().enumerate() {
            let is_level = has_level && index == 0;
            converted.push(if is_level {
                self.coerce(argument, Type::UINT)
            } else {
                self.out_argument(argument, Type::UINT, false)
            });
        }
        self.add(ExprKind::Builtin { op: Op::GetDimensions, arguments: converted }, Type::Void, span)
    }

    /// A byte buffer's methods read, assign or update the element at an address.
    fn byte_method(
        &mut self,
        row: &'static Row,
        base: ExprId,
        method: &'a Path,
        mut arguments: Vec<ExprId>,
        span: TokenSpan,
    ) -> ExprId {
        let Some(explicit) = self.template_arguments(&method.arguments) else { return self.failed(span) };
        let generics = Generics { shared: Numeric::vector(Scalar::Uint, 1), object: None };
        let value = arguments.get(1).map(|&value| self.concretize(value)).map(|value| self.ty(value));
        let ty = match (explicit.first(), row.op, value) {
            (Some(&Argument::Type(ty)), ..) => ty,
            (_, Op::Load, _) => self.word_type(row.result(), generics),
            (_, Op::Store, Some(ty)) if row.builtin.name == "Store" => ty,
            (_, Op::Store, _) => row.slots().last().map_or(Type::Error, |slot| self.word_type(slot.word, generics)),
            (.., Some(Type::INT)) if self.program.constant(arguments[1]).is_none() => Type::INT,
            _ => Type::UINT,
        };
        if ty == Type::Void || self.program.types.census(ty).objects > 0 {
            return self.fail(span, format!("a buffer cannot hold a `{}`", self.type_name(ty)));
        }
        let index = self.coerce(arguments[0], Type::UINT);
        arguments[0] = self.add(ExprKind::Element { object: base, index, level: None }, ty, span);
        match row.op {
            Op::Load => self.add(ExprKind::Convert(arguments[0]), ty, span),
            Op::Store => self.assign(None, arguments[0], arguments[1], span),
            _ => self.atomic(row, arguments, span).unwrap_or_else(|| self.failed(span)),
        }
    }
}
