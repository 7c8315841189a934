//! The types and values of graph code.

use std::rc::Rc;

use passlab_dsp::syntax::Scalar;
use passlab_model::diagnostic::Rule;
use passlab_model::source::{Location, Span};

use super::Evaluator;
use crate::material::fields::FIELDS;
use crate::material::graph::{Op, Term, Unset};
use crate::material::nodes::texture::{Dimension, Image};
use crate::material::nodes::{Node, Outputs};
use crate::material::{codes, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    /// A scalar or a vector. Its components are computed as floats, whatever its declared scalar type.
    Number(Scalar, usize),
    Texture(Dimension),
    Sampler,
    Material,
    Struct(usize),
    Array(Rc<Type>, usize),
    Void,
    /// The type of an expression whose error has been reported.
    Unknown,
}

impl Type {
    /// Returns the longest possible array type, for when the real length is not known.
    pub fn array_of(element: Self) -> Self {
        Self::Array(Rc::new(element), limits::ARRAY_LENGTH)
    }
}

#[derive(Clone)]
pub(crate) enum Value<'a> {
    Number(Number<'a>),
    /// A texture. The image is `None` while the variable is uninitialised.
    Texture(Dimension, Option<Image>),
    Sampler,
    /// A material, a struct or an array.
    Compound(Type, Rc<Vec<Value<'a>>>),
    Void,
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) struct Number<'a> {
    pub term: Term<'a>,
    pub scalar: Scalar,
    /// The node that was called, if it has several outputs and none of them has been selected.
    pub bare: Option<&'static Node>,
}

impl<'a> Number<'a> {
    /// Converts the number to `width` components. That works if it has that width already, if it is a scalar, or if it
    /// is a node's whole colour and only `RGB` is wanted.
    pub fn fit(self, width: usize) -> Option<Term<'a>> {
        match (self.term.width, self.bare.map(|node| &node.outputs)) {
            (own, _) if own == width || own == 1 => Some(self.term.widen(width)),
            (_, Some(Outputs::Channels(..))) if width == 3 => Some(self.term.xyz()),
            _ => None,
        }
    }
}

impl<'a> Value<'a> {
    pub fn number(term: Term<'a>, scalar: Scalar) -> Self {
        Self::Number(Number { term, scalar, bare: None })
    }

    pub fn float(term: Term<'a>) -> Self {
        Self::number(term, Scalar::Float)
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Number(number) => Type::Number(number.scalar, number.term.width),
            Self::Texture(dimension, _) => Type::Texture(*dimension),
            Self::Sampler => Type::Sampler,
            Self::Compound(ty, _) => ty.clone(),
            Self::Void => Type::Void,
            Self::Unknown => Type::Unknown,
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(number) => number.term.constant().is_some(),
            Self::Compound(_, parts) => parts.iter().all(Self::is_constant),
            _ => true,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Number(scalar, 1) => scalar.name().to_owned(),
            Type::Number(scalar, width) => format!("{}{width}", scalar.name()),
            Type::Texture(Dimension::Flat) => "Texture2D".to_owned(),
            Type::Texture(Dimension::Cube) => "TextureCube".to_owned(),
            Type::Texture(Dimension::Layered) => "Texture3D".to_owned(),
            Type::Sampler => "SamplerState".to_owned(),
            Type::Material => "material".to_owned(),
            Type::Struct(index) => self.scope.structs[*index].syntax.name.text.clone(),
            Type::Array(element, length) => format!("{}[{length}]", self.spell(element)),
            Type::Void | Type::Unknown => "void".to_owned(),
        }
    }

    /// Returns the types of the fields or elements of a compound type.
    pub(super) fn parts(&mut self, ty: &Type) -> Vec<Type> {
        match ty {
            Type::Material => FIELDS.iter().map(|row| Type::Number(Scalar::Float, row.width())).collect(),
            Type::Struct(index) => self.fields(*index).iter().map(|(_, ty)| ty.clone()).collect(),
            Type::Array(element, length) => vec![Type::clone(element); *length],
            _ => Vec::new(),
        }
    }

    pub(super) fn unset(&mut self, ty: &Type) -> Value<'a> {
        self.filled(ty, &Op::Unset(Unset::Local))
    }

    pub(super) fn opaque(&mut self, ty: &Type) -> Value<'a> {
        self.filled(ty, &Op::Opaque)
    }

    fn filled(&mut self, ty: &Type, leaf: &Op) -> Value<'a> {
        self.steps += 1;
        match *ty {
            Type::Number(scalar, width) => Value::number(self.graph.node(leaf.clone(), width, &[]), scalar),
            Type::Texture(dimension) => {
                let any = Image { parameter: usize::MAX, dimension, decoding: Default::default() };
                Value::Texture(dimension, (*leaf == Op::Opaque).then_some(any))
            }
            Type::Sampler => Value::Sampler,
            Type::Array(ref element, length) => {
                self.steps += length;
                Value::Compound(ty.clone(), Rc::new(vec![self.filled(element, leaf); length]))
            }
            Type::Material | Type::Struct(_) => {
                let field = Op::Unset(Unset::Field);
                let leaf = if *ty == Type::Material && *leaf != Op::Opaque { &field } else { leaf };
                let parts = self.parts(ty).iter().map(|part| self.filled(part, leaf)).collect();
                Value::Compound(ty.clone(), Rc::new(parts))
            }
            Type::Void => Value::Void,
            Type::Unknown => Value::Unknown,
        }
    }

    /// Converts the value to `ty`, or reports an error under `rule`.
    pub(super) fn convert(&mut self, value: Value<'a>, ty: &Type, span: Span, rule: Rule) -> Value<'a> {
        match (&value, ty) {
            (Value::Unknown, _) | (_, Type::Unknown) => Value::Unknown,
            (Value::Number(number), &Type::Number(scalar, width)) => match (number.fit(width), number.bare) {
                (Some(term), _) => Value::number(term, scalar),
                (None, Some(node)) => {
                    let message = format!("choose an output of `UE.{}`: {}", node.name(), node.result());
                    self.fail(codes::UNKNOWN_OUTPUT, span, message)
                }
                (None, None) => self.mismatch(&value, ty, span, rule),
            },
            // A texture brings its own sampler, so it can stand for one.
            (Value::Texture(..), Type::Sampler) => Value::Sampler,
            _ if value.ty() == *ty => value,
            _ => self.mismatch(&value, ty, span, rule),
        }
    }

    fn mismatch(&mut self, value: &Value, ty: &Type, span: Span, rule: Rule) -> Value<'a> {
        let message = format!("expected `{}`, but this is `{}`", self.spell(ty), self.spell(&value.ty()));
        let diagnostic = rule.at(self.at(span), message);
        self.add(match (value.ty(), ty) {
            (Type::Number(_, given), &Type::Number(_, wanted)) if given > wanted => diagnostic
                .with_help(format!("graph code never drops components: pick them with `.{}`", &"xyzw"[..wanted])),
            (Type::Number(..), Type::Number(..)) => {
                diagnostic.with_help("add the missing components with a constructor")
            }
            _ => diagnostic,
        });
        Value::Unknown
    }

    /// Returns a variable's value after the branch `at`, by selecting between the values that its two arms left.
    pub(super) fn merge(
        &mut self,
        condition: Term<'a>,
        then: &Value<'a>,
        otherwise: &Value<'a>,
        at: &Location,
    ) -> Value<'a> {
        self.steps += 1;
        match (then, otherwise) {
            _ if self.steps > limits::STEPS => {
                let message = format!(
                    "with the values that this branch chooses between, there are more than {} steps",
                    limits::STEPS
                );
                self.halt(codes::TOO_LARGE.at(at.clone(), message));
                Value::Unknown
            }
            (Value::Number(a), Value::Number(b)) => Value::number(select(condition, a.term, b.term, at), a.scalar),
            (Value::Compound(ty, a), Value::Compound(_, b)) if !Rc::ptr_eq(a, b) => {
                let parts = a.iter().zip(b.iter()).map(|(a, b)| self.merge(condition, a, b, at)).collect();
                Value::Compound(ty.clone(), Rc::new(parts))
            }
            (Value::Texture(_, a), Value::Texture(_, b)) if a != b => {
                let diagnostic = codes::TEXTURE_SELECTED.at(at.clone(), "a run-time condition cannot choose a texture");
                self.add_if_running(diagnostic.with_help("sample both, and choose between the colours"));
                Value::Unknown
            }
            (_, Value::Unknown) => Value::Unknown,
            _ => then.clone(),
        }
    }
}

fn select<'a>(condition: Term<'a>, then: Term<'a>, otherwise: Term<'a>, at: &Location) -> Term<'a> {
    if then.id == otherwise.id || (then.unset().is_none() && otherwise.unset().is_none()) {
        return condition.select(then, otherwise);
    }
    let components = (0..then.width as u8).map(|index| {
        let (a, b) = (then.component(index), otherwise.component(index));
        match (a.unset(), b.unset()) {
            (None, None) => condition.select(a, b),
            (Some(Unset::OneArm(_)), _) => a,
            (_, Some(Unset::OneArm(_))) | (Some(_), Some(_)) => b,
            _ => condition.graph.node(Op::Unset(Unset::OneArm(at.clone())), 1, &[]),
        }
    });
    condition.graph.join(&components.collect::<Vec<_>>())
}
