//! Resolves type names, and evaluates the declarations of variables.

use std::rc::Rc;

use passlab_dsp::glsl;
use passlab_dsp::syntax::{Declarator, Expr, ExprKind, Name, NumericType, Storage, TEXTURE_TYPES, Variables};
use passlab_model::Word;
use passlab_model::diagnostic::Rule;
use passlab_model::source::{FileKind, Span};
use passlab_model::trace::Role;
use rustc_hash::FxHashSet;

use super::{Access, Evaluator, Fields, Mode, Type, Value};
use crate::material::graph::Op;
use crate::material::nodes::texture::{Decoding, Dimension, Image};
use crate::material::scope::{Global, Item};
use crate::material::{codes, limits};

/// A global's value, which is worked out when it is first needed.
#[derive(Clone)]
pub(super) enum Memo<'a> {
    Pending,
    Started,
    Done(Value<'a>),
}

impl<'a> Evaluator<'a> {
    pub fn named_type(&mut self, name: &str, span: Span) -> Type {
        match (NumericType::parse(name), self.item(name), name) {
            (Some(NumericType { is_matrix: true, .. }), ..) => self.refuse_matrix(span),
            (Some(NumericType { scalar, width, .. }), ..) => return Type::Number(scalar, width),
            (_, Some(Item::Struct(index)), _) => return Type::Struct(index),
            (_, Some(Item::Broken), _) => {}
            (.., "SamplerState") => return Type::Sampler,
            (.., "material") => return Type::Material,
            (.., "Substrate") => drop(self.fail(codes::UNREAL_ONLY, span, "Substrate exists only inside Unreal")),
            _ if TEXTURE_TYPES.contains(&name) => return Type::Texture(Dimension::of(name)),
            _ => match glsl::message(name).zip(glsl::hlsl_type(name)) {
                Some((message, hlsl)) => self.add(codes::GLSL_NAME.at(self.at(span), message).with_replacement(&hlsl)),
                None if self.scope.incomplete => {}
                None => {
                    let structs = self.scope.structs.iter().map(|item| item.syntax.name.text.as_str());
                    let known = structs.chain(["float", "float2", "float3", "float4", "material", "Texture2D"]);
                    let unknown =
                        codes::UNKNOWN_TYPE.at(self.at(span), format!("a value cannot have the type `{name}`"));
                    self.add(unknown.with_suggestion(name, known));
                }
            },
        }
        Type::Unknown
    }

    pub(super) fn refuse_matrix(&mut self, span: Span) {
        let matrix = codes::MATRIX.at(self.at(span), "graph code has no matrices");
        self.add(matrix.with_help("use `UE.Transform`, or write this in a `@custom` function"));
    }

    pub fn declared_type(&mut self, ty: &Name, declarator: &'a Declarator) -> Type {
        let element = self.named_type(&ty.text, ty.span);
        let length = match (&declarator.dimensions[..], &declarator.initializer) {
            ([], _) => return element,
            _ if element == Type::Unknown => return element,
            ([None], Some(Expr { kind: ExprKind::List(items), .. })) => Some(items.len() as f64),
            ([Some(length)], _) => match self.value(length) {
                Value::Number(number) if number.term.width == 1 => number.term.constant().map(|length| length.x),
                Value::Unknown => return Type::Unknown,
                _ => None,
            },
            _ => None,
        };
        match length.filter(|length| length.fract() == 0.0 && (1.0..=limits::ARRAY_LENGTH as f64).contains(length)) {
            Some(length) => Type::Array(Rc::new(element), length as usize),
            None => {
                let message =
                    format!("an array has one dimension, of a constant length from 1 to {}", limits::ARRAY_LENGTH);
                self.fail(codes::BAD_AGGREGATE, declarator.name.span, message).ty()
            }
        }
    }

    pub fn fields(&mut self, index: usize) -> Fields<'a> {
        if let Some(fields) = &self.struct_fields[index] {
            return fields.clone();
        }
        let item = &self.scope.structs[index];
        let mut fields: Vec<(&'a str, Type)> = Vec::new();
        let mut names = FxHashSet::default();
        self.at_file_scope(item.file, |this| {
            for Variables { ty, declarators, .. } in item.syntax.fields.iter().map(|field| &field.variables) {
                for declarator in declarators {
                    let Name { text, span } = &declarator.name;
                    if !names.insert(text) {
                        this.fail(codes::DUPLICATE_NAME, *span, format!("the struct has two fields named `{text}`"));
                    }
                    let ty = match this.item(&ty.text) {
                        Some(Item::Struct(_)) => {
                            this.fail(codes::BAD_AGGREGATE, ty.span, "a struct cannot hold a struct").ty()
                        }
                        _ => this.declared_type(ty, declarator),
                    };
                    fields.push((text, ty));
                }
            }
        });
        self.struct_fields[index].insert(fields.into()).clone()
    }

    /// Returns the value that an expression or a `{ }` list gives a variable of type `ty`.
    pub(super) fn initializer(&mut self, expr: &'a Expr, ty: &Type, rule: Rule) -> Value<'a> {
        match &expr.kind {
            ExprKind::List(items) => self.construct(ty, &items.iter().collect::<Vec<_>>(), expr.span),
            _ => {
                let value = self.value(expr);
                self.convert(value, ty, expr.span, rule)
            }
        }
    }

    pub(super) fn declare_locals(&mut self, variables: &'a Variables) {
        for declarator in &variables.declarators {
            let name = &declarator.name;
            let ty = self.declared_type(&variables.ty, declarator);
            let is_constant = variables.storage.is_constant();
            let value = match &declarator.initializer {
                Some(expr) => self.initializer(expr, &ty, codes::VALUE_MISMATCH),
                None if is_constant => self.lacks_value(name),
                None => self.unset(&ty),
            };
            if let (Some(Item::Global(index)), Mode::Check) = (self.item(&name.text), self.mode) {
                let hides =
                    codes::HIDDEN_GLOBAL.at(self.at(name.span), format!("this local hides the global `{}`", name.text));
                self.add(hides.with_label(self.scope.globals[index].location(), "the global is declared here"));
            }
            let role = if declarator.initializer.is_some() { Role::Declaration } else { Role::Unset };
            self.log_variable(name.span, role, &name.text, &value);
            self.declare(name, ty, if is_constant { Access::Constant } else { Access::Writable }, value);
        }
    }

    fn lacks_value(&mut self, name: &Name) -> Value<'a> {
        self.fail(codes::CONSTANT_WITHOUT_VALUE, name.span, format!("the constant `{}` has no value", name.text))
    }

    pub(super) fn declare(&mut self, name: &'a Name, ty: Type, access: Access, value: Value<'a>) {
        let Name { text, span } = name;
        if let Some(&earlier) = self.frame.names.get(text.as_str()) {
            let again =
                codes::REDECLARED_LOCAL.at(self.at(*span), format!("`{text}` is already declared in this function"));
            self.add(again.with_label(self.at(self.frame.locals[earlier].span), "it is declared here"));
        }
        self.frame.push(text, *span, ty, access, value);
    }

    pub fn global(&mut self, index: usize) -> Value<'a> {
        let global = &self.scope.globals[index];
        match &self.globals[index] {
            Memo::Done(value) => return value.clone(),
            Memo::Started => {
                let message = format!("the value of `{}` depends on itself", global.declarator.name.text);
                self.add(codes::CONSTANT_NOT_CONSTANT.at(global.location(), message));
                return Value::Unknown;
            }
            Memo::Pending => self.globals[index] = Memo::Started,
        }
        let value = self.at_file_scope(global.file, |this| this.define_global(index, global));
        self.globals[index] = Memo::Done(value.clone());
        value
    }

    fn define_global(&mut self, index: usize, global: &'a Global<'a>) -> Value<'a> {
        let Declarator { name, initializer, .. } = global.declarator;
        let ty = self.declared_type(&global.variables.ty, global.declarator);
        if matches!(global.variables.storage, Storage::None | Storage::Static) {
            let message = format!("the global `{}` must be `uniform` or `static const`", name.text);
            return self.fail(codes::GLOBAL_WITHOUT_STORAGE, name.span, message);
        }
        match (ty, initializer) {
            (Type::Unknown, _) => Value::Unknown,
            (Type::Texture(_) | Type::Sampler, Some(expr)) => self.fail(
                codes::TEXTURE_INITIALIZER,
                expr.span,
                "a texture takes `/// @default <asset>`, not an initializer",
            ),
            (Type::Texture(dimension), None) => {
                let decoding =
                    global.doc.tag("sampler").and_then(|tag| Decoding::parse(&tag.value)).unwrap_or_default();
                Value::Texture(dimension, Some(Image { parameter: index, dimension, decoding }))
            }
            (Type::Sampler, None) => Value::Sampler,
            (Type::Number(scalar, _), _) if global.is_switch() => {
                let on = self.switches.get(global.public_name()).copied();
                let on = on.unwrap_or_else(|| self.default_of(index).is_some_and(|default| default[0] != 0.0));
                Value::number(self.graph.scalar(f64::from(u8::from(on))), scalar)
            }
            (Type::Number(scalar, width), _) if global.is_uniform() => {
                Value::number(self.graph.node(Op::Parameter(index), width, &[]), scalar)
            }
            _ if global.is_uniform() => {
                self.fail(codes::UNIFORM_AGGREGATE, name.span, "a uniform is one number, one vector or one texture")
            }
            (_, None) => self.lacks_value(name),
            (ty, Some(expr)) => {
                let value = self.initializer(expr, &ty, codes::VALUE_MISMATCH);
                self.constant(value, expr.span)
            }
        }
    }

    fn constant(&mut self, value: Value<'a>, span: Span) -> Value<'a> {
        let in_instance = FileKind::of(&self.frame.file.path) == Some(FileKind::Instance);
        let rule = if in_instance { codes::OVERRIDE_NOT_CONSTANT } else { codes::CONSTANT_NOT_CONSTANT };
        if value.is_constant() { value } else { self.fail(rule, span, "this cannot be worked out while compiling") }
    }

    /// Returns the components of a numeric uniform's initializer, if it has a valid one.
    pub fn default_of(&mut self, index: usize) -> Option<Vec<f64>> {
        let global = &self.scope.globals[index];
        let expr = global.declarator.initializer.as_ref()?;
        self.at_file_scope(global.file, |this| {
            let ty = this.declared_type(&global.variables.ty, global.declarator);
            let Type::Number(scalar, width) = ty else { return None };
            let value = match expr.kind {
                ExprKind::List(_) => this.initializer(expr, &ty, codes::VALUE_MISMATCH),
                _ => match this.value(expr) {
                    Value::Number(short) if (2..width).contains(&short.term.width) => {
                        let message = "this default is padded with z = 0 and w = 1; write every component";
                        this.add(codes::SHORT_DEFAULT.at(this.at(expr.span), message));
                        let padded = this.graph.join(&[short.term.widen(3), this.graph.scalar(1.0)]);
                        Value::number(padded.widen(width), scalar)
                    }
                    value => this.convert(value, &ty, expr.span, codes::VALUE_MISMATCH),
                },
            };
            let Value::Number(number) = this.constant(value, expr.span) else { return None };
            Some(number.term.constant()?.to_array()[..width].to_vec())
        })
    }
}
