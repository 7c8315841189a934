//! Members, components and elements: reading them, and assigning to them.

use std::rc::Rc;

use passlab_dsp::syntax::{BinaryOp, Expr, ExprKind, Name, Scalar, UnaryOp};
use passlab_model::diagnostic::Rule;
use passlab_model::source::Span;

use super::{Access, Evaluator, Mode, Type, Value};
use crate::material::codes;
use crate::material::fields::{self, FIELDS};
use crate::material::graph::Unset;

/// One access into a value: a field, an element or a swizzle.
pub(super) enum Projection {
    Part(usize),
    Components(Vec<u8>),
}

/// Something that can be assigned to.
pub(super) struct Place {
    pub local: usize,
    pub steps: Vec<Projection>,
    pub ty: Type,
    pub span: Span,
}

/// Returns the component indices of a swizzle, without checking them against the value's width.
fn swizzle(text: &str) -> Option<Vec<u8>> {
    let within =
        |letters: &str| text.chars().map(|letter| Some(letters.find(letter)? as u8)).collect::<Option<Vec<u8>>>();
    within("xyzw").or_else(|| within("rgba")).filter(|components| (1..=4).contains(&components.len()))
}

/// Returns whether `text` has only swizzle letters, and so was probably meant as a swizzle.
pub(super) fn is_swizzle_like(text: &str) -> bool {
    text.chars().all(|letter| "xyzwrgba".contains(letter))
}

fn follow<'a>(value: &Value<'a>, step: &Projection) -> Value<'a> {
    match (value, step) {
        (Value::Compound(_, parts), Projection::Part(index)) => parts.get(*index).cloned().unwrap_or(Value::Unknown),
        (Value::Number(number), Projection::Components(components)) => {
            Value::number(number.term.pick(components), number.scalar)
        }
        _ => Value::Unknown,
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn member(&mut self, object: &'a Expr, member: &Name) -> Value<'a> {
        if let Some(value) = self.node_member(object, member) {
            return value;
        }
        let value = self.operand(object);
        self.take_member(&value, member)
    }

    pub(super) fn take_member(&mut self, value: &Value<'a>, member: &Name) -> Value<'a> {
        self.member_step(&value.ty(), member).map_or(Value::Unknown, |(step, _)| follow(value, &step))
    }

    pub(super) fn index(&mut self, object: &'a Expr, index: &'a Expr) -> Value<'a> {
        if let Some(value) = self.node_index(object, index) {
            return value;
        }
        let value = self.operand(object);
        self.index_step(&value.ty(), index).map_or(Value::Unknown, |(step, _)| follow(&value, &step))
    }

    fn member_step(&mut self, ty: &Type, member: &Name) -> Option<(Projection, Type)> {
        let (name, at) = (member.text.as_str(), self.at(member.span));
        let error =
            match *ty {
                Type::Unknown => return None,
                Type::Number(scalar, width) => match swizzle(name) {
                    Some(components) if components.iter().all(|component| usize::from(*component) < width) => {
                        let ty = Type::Number(scalar, components.len());
                        return Some((Projection::Components(components), ty));
                    }
                    _ => codes::BAD_SWIZZLE.at(at, format!("`{}` has no `.{name}`", self.spell(ty))).with_help(
                        format!("a swizzle is up to four of `{}`, or of `{}`", &"xyzw"[..width], &"rgba"[..width]),
                    ),
                },
                Type::Material => match fields::find(name) {
                    Some(row) => {
                        return Some((Projection::Part(row.field as usize), Type::Number(Scalar::Float, row.width())));
                    }
                    None if matches!(name, "FrontMaterial" | "MaterialAttributes") => {
                        codes::UNREAL_ONLY.at(at, format!("the field `{name}` exists only inside Unreal"))
                    }
                    None => codes::UNKNOWN_FIELD
                        .at(at, format!("a material has no field `{name}`"))
                        .with_suggestion(name, FIELDS.iter().flat_map(|row| row.names).copied()),
                },
                Type::Struct(index) => {
                    let fields = self.fields(index);
                    match fields.iter().position(|(field, _)| *field == name) {
                        Some(position) => return Some((Projection::Part(position), fields[position].1.clone())),
                        None => codes::NO_SUCH_MEMBER
                            .at(at, format!("`{}` has no field `{name}`", self.spell(ty)))
                            .with_suggestion(name, fields.iter().map(|(field, _)| *field)),
                    }
                }
                Type::Void => codes::NO_VALUE.at(at, "this call is a statement, and has no value"),
                _ => codes::NO_SUCH_MEMBER.at(at, format!("`{}` has no member `{name}`", self.spell(ty))),
            };
        self.add(error);
        None
    }

    fn index_step(&mut self, ty: &Type, index: &'a Expr) -> Option<(Projection, Type)> {
        match ty {
            Type::Number(scalar, width) => {
                let position = self.constant_index(index, *width, codes::VECTOR_INDEX)?;
                Some((Projection::Components(vec![position as u8]), Type::Number(*scalar, 1)))
            }
            Type::Array(element, length) => {
                Some((Projection::Part(self.constant_index(index, *length, codes::ARRAY_INDEX)?), Type::clone(element)))
            }
            Type::Unknown => None,
            _ => {
                self.fail(codes::OPERAND_MISMATCH, index.span, format!("`{}` cannot be indexed", self.spell(ty)));
                None
            }
        }
    }

    /// Evaluates an index, which must be below `count`. [`Mode::Check`] assumes 0 for an index that only [`Mode::Run`]
    /// can know.
    pub(super) fn constant_index(&mut self, index: &'a Expr, count: usize, rule: Rule) -> Option<usize> {
        let term = self.number(index, rule)?.term;
        let scalar = if term.width == 1 { term.constant() } else { None };
        let message = match scalar.map(|constant| constant.x) {
            Some(position) if position.fract() == 0.0 && (0.0..count as f64).contains(&position) => {
                return Some(position as usize);
            }
            _ if self.mode == Mode::Check && !matches!(index.kind, ExprKind::Integer { .. }) => return Some(0),
            Some(position) => format!("the index is {position}, and must be a whole number from 0 to {}", count - 1),
            None => "an index must be a constant, or the counter of an unrolled loop".to_owned(),
        };
        self.fail(rule, index.span, message);
        None
    }

    pub(super) fn place(&mut self, expr: &'a Expr) -> Option<Place> {
        if !self.enter(expr.span) {
            return None;
        }
        let place = self.inner_place(expr);
        self.leave();
        place
    }

    fn inner_place(&mut self, expr: &'a Expr) -> Option<Place> {
        let span = expr.span;
        let (mut place, next) = match &expr.bare().kind {
            ExprKind::Name(name) => return self.variable_place(name, expr),
            ExprKind::Member { object, member } => {
                let place = self.place(object)?;
                let next = self.member_step(&place.ty, member)?;
                (place, next)
            }
            ExprKind::Index { object, index } => {
                let place = self.place(object)?;
                let next = self.index_step(&place.ty, index)?;
                (place, next)
            }
            _ => {
                self.fail(codes::NOT_ASSIGNABLE, span, "only a variable, or a part of one, can be written");
                return None;
            }
        };
        match &next.0 {
            Projection::Part(field) if place.ty == Type::Material => {
                self.findings.assignments[*field] = Some(self.at(span))
            }
            Projection::Components(all) if (1..all.len()).any(|index| all[..index].contains(&all[index])) => {
                self.fail(codes::NOT_ASSIGNABLE, span, "a swizzle that repeats a component cannot be written");
                return None;
            }
            _ => {}
        }
        place.steps.push(next.0);
        Some(Place { ty: next.1, span, ..place })
    }

    fn variable_place(&mut self, name: &str, expr: &'a Expr) -> Option<Place> {
        let local = self.frame.names.get(name).copied();
        match local.map(|local| (local, self.frame.locals[local].access)) {
            Some((local, Access::Writable)) => {
                self.frame.locals[local].written = true;
                return Some(Place {
                    local,
                    steps: Vec::new(),
                    ty: self.frame.locals[local].ty.clone(),
                    span: expr.span,
                });
            }
            Some((_, Access::Input)) => {
                let write = codes::WRITE_TO_INPUT
                    .at(self.at(expr.span), format!("`{name}` is an `in` parameter, which is read-only"));
                self.add(write.with_help("copy it to a local, or make it `inout`"));
            }
            _ if matches!(self.operand(expr), Value::Unknown) => {}
            _ => drop(self.fail(codes::NOT_ASSIGNABLE, expr.span, format!("`{name}` is a constant or a uniform"))),
        }
        None
    }

    /// Returns the value in the place, which may be uninitialised.
    pub(super) fn load(&self, place: &Place) -> Value<'a> {
        place.steps.iter().fold(self.frame.values[place.local].clone(), |value, step| follow(&value, step))
    }

    pub(super) fn store(&mut self, place: &Place, value: Value<'a>) {
        let whole = std::mem::replace(&mut self.frame.values[place.local], Value::Unknown);
        self.frame.values[place.local] = self.replace(whole, &place.steps, value, place.span);
        self.log_assignment(place);
    }

    fn replace(&mut self, whole: Value<'a>, steps: &[Projection], value: Value<'a>, span: Span) -> Value<'a> {
        let Some((step, rest)) = steps.split_first() else { return value };
        let part = self.replace(follow(&whole, step), rest, value, span);
        match (whole, step, part) {
            (Value::Compound(ty, mut parts), Projection::Part(index), part) if *index < parts.len() => {
                self.steps += if Rc::strong_count(&parts) > 1 { parts.len() / 8 } else { 0 };
                Rc::make_mut(&mut parts)[*index] = part;
                Value::Compound(ty, parts)
            }
            (Value::Number(whole), ..) if self.mode == Mode::Run && whole.term.unset() == Some(Unset::Field) => {
                self.fail(codes::UNSET_FIELD, span, "a field must be set whole before a component of it is written")
            }
            (Value::Number(whole), Projection::Components(components), Value::Number(part)) => {
                Value::number(whole.term.with(components, part.term), whole.scalar)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, target: &'a Expr, source: &'a Expr) -> Value<'a> {
        let (place, mut value) = (self.place(target), self.value(source));
        let Some(place) = place else { return Value::Unknown };
        if let Some(op) = op {
            let current = self.read(self.load(&place), target.span);
            value = self.binary(op, [(current, target.span), (value, source.span)], target.span.to(source.span));
        }
        let value = self.convert(value, &place.ty, source.span, codes::VALUE_MISMATCH);
        self.store(&place, value.clone());
        value
    }

    /// Evaluates `++` or `--`.
    pub(super) fn step(&mut self, unary: UnaryOp, op: BinaryOp, target: &'a Expr) -> Value<'a> {
        let Some(place) = self.place(target) else { return Value::Unknown };
        let before = self.read(self.load(&place), target.span);
        // `bool` is the lowest-ranked scalar type, so the result keeps the variable's type.
        let one = Value::number(self.graph.scalar(1.0), Scalar::Bool);
        let after = self.binary(op, [(before.clone(), target.span), (one, target.span)], target.span);
        self.store(&place, after.clone());
        if matches!(unary, UnaryOp::PreIncrement | UnaryOp::PreDecrement) { after } else { before }
    }
}
