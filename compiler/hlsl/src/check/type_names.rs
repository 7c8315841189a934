//! Types as they are written.

use super::Checker;
use super::report::Owner;
use super::scopes::Entity;
use super::templates::Argument;
use crate::syntax::ast::{self, Ident, Modifier, Modifiers, Path, TemplateArgument};
use crate::syntax::type_names::{self, ScalarName};
use crate::syntax::{Parsed, TokenSpan};
use crate::types::layout::Packing;
use crate::types::{Class, Numeric, Object, Scalar, Semantic, Shape, Type};
use crate::{codes, limits};

/// DXC takes such code only with `-enable-16bit-types`, which also changes `half` and the `min` types.
pub(super) fn names_16_bit_type(parsed: &Parsed) -> bool {
    let mut types = parsed.names.spellings().filter(|it| it.contains("16_t") && type_names::numeric(it).is_some());
    types.any(|name| parsed.names.find(name).is_some_and(|name| parsed.map.has_word(name)))
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_type(&mut self, ty: &'a ast::Type) -> Type {
        self.type_of_path(&ty.path)
    }

    pub(super) fn type_of_path(&mut self, path: &'a Path) -> Type {
        let found = self.lookup_path(path);
        if let Some(ty) = self.as_type(path, found.map(|(entry, _)| entry)) {
            return ty;
        }
        match found {
            Some((hider, _)) => return self.hidden_type(path, hider),
            None => match self.glsl_type(path) {
                Some(ty) => return ty,
                None => self.unknown_path(path, "type"),
            },
        }
        Type::Error
    }

    /// The type that a path names, given what its lookup found.
    pub(super) fn as_type(&mut self, path: &'a Path, found: Option<super::scopes::Entry>) -> Option<Type> {
        let ty = match found.map(|entry| entry.entity) {
            Some(Entity::Error) => Type::Error,
            Some(Entity::Type(ty, _)) => ty,
            Some(Entity::StructTemplate(_, Some(own))) if path.arguments.is_empty() => own,
            Some(Entity::StructTemplate(template, _)) => self.struct_instance(template, &path.arguments, path.span),
            Some(Entity::Local(_)) if type_names::numeric(self.spelling(path.name)).is_some() => {
                let what = format!("the type `{}` where a variable has that name", self.spelling(path.name));
                self.dxc_refuses_types(path.span, &what, "rename the variable");
                return self.builtin_type(path);
            }
            _ if path.qualifiers.is_empty() => return self.builtin_type(path),
            _ => return None,
        };
        if let Type::Struct(id) = ty {
            self.note_use(Owner::Fields(id), path.span);
        }
        self.record_reference(path.name.span, found?.span);
        Some(ty)
    }

    /// Returns a declaration's modifiers, together with those of its typedef.
    pub(super) fn modifiers(&self, ty: &ast::Type) -> Modifiers {
        let Some(Entity::Type(_, inherited)) = self.lookup(ty.path.name).map(|(entry, _)| entry.entity) else {
            return ty.modifiers;
        };
        let passed_on = [Modifier::Const, Modifier::RowMajor, Modifier::ColumnMajor, Modifier::Unorm];
        passed_on.into_iter().filter(|&modifier| inherited.has(modifier)).fold(ty.modifiers, Modifiers::with)
    }

    pub(super) fn is_row_major(&self, ty: &ast::Type) -> bool {
        let modifiers = self.modifiers(ty);
        modifiers.has(Modifier::RowMajor)
            || (!modifiers.has(Modifier::ColumnMajor) && self.ast.packs_row_major(ty.path.span))
    }

    fn builtin_type(&mut self, path: &'a Path) -> Option<Type> {
        let name = self.spelling(path.name);
        if let Some((scalar, shape)) = type_names::numeric(name) {
            return Some(self.numeric_type(path.name, scalar, shape));
        }
        Some(match name {
            "void" => Type::Void,
            "vector" => self.shaped_type(path, 1),
            "matrix" => self.shaped_type(path, 2),
            _ => self.object_type(path, Class::named(name)?),
        })
    }

    pub(super) fn numeric_type(&mut self, name: Ident, scalar: ScalarName, shape: Shape) -> Type {
        let spelling = self.spelling(name);
        let Some(scalar) = Scalar::spelled(spelling, scalar) else {
            let lack = if scalar == ScalarName::Double { "doubles" } else { "64-bit integers" };
            self.refuse(name.span, &format!("`{spelling}`"), lack);
            return Type::Error;
        };
        Numeric { scalar: self.effective_scalar(scalar), shape }.into()
    }

    pub(super) fn effective_scalar(&self, scalar: Scalar) -> Scalar {
        if self.has_16_bit_types { scalar.with_16_bit_types() } else { scalar }
    }

    /// What `sizeof` gives.
    pub(super) fn byte_size(&mut self, ty: Type, span: TokenSpan) -> Option<u32> {
        if let Some(problem) = self.program.types.layout_problem(ty, Packing::Tight) {
            self.report(self.map.diagnostic(codes::UNSUPPORTED, span, problem));
            return None;
        }
        Some(Packing::Tight.size(&self.program.types, ty, false))
    }

    /// `vector<T, N>` has one dimension, and `matrix<T, R, C>` two.
    fn shaped_type(&mut self, path: &'a Path, dimensions: usize) -> Type {
        let Some(arguments) = self.template_arguments(&path.arguments) else { return Type::Error };
        let size = |index: usize| match arguments.get(index) {
            None => Some(4),
            Some(&Argument::Value(size @ 1..=4)) => Some(size as u8),
            Some(_) => None,
        };
        let scalar = match arguments.first() {
            None => Some(Scalar::Float),
            Some(Argument::Type(Type::Numeric(Numeric { scalar, shape: Shape::Scalar }))) => Some(*scalar),
            Some(_) => None,
        };
        match (scalar, size(1), size(2)) {
            (Some(scalar), Some(rows), Some(columns)) if arguments.len() <= dimensions + 1 => {
                let shape = if dimensions == 1 { Shape::Vector(rows) } else { Shape::Matrix { rows, columns } };
                Numeric { scalar, shape }.into()
            }
            _ => {
                let name = self.spelling(path.name);
                self.error(path.span, format!("`{name}` takes a scalar type and sizes of 1 to 4"));
                Type::Error
            }
        }
    }

    pub(super) fn object_type(&mut self, path: &'a Path, class: Class) -> Type {
        let Some(arguments) = self.template_arguments(&path.arguments) else { return Type::Error };
        let element = match (class, arguments.first()) {
            (Class::Sampler { .. } | Class::Bytes { .. }, None) => Some(Type::Void),
            (Class::Constants, None) | (Class::Sampler { .. } | Class::Bytes { .. }, Some(_)) => None,
            (_, None) => Some(Type::vector(Scalar::Float, 4)),
            (_, Some(Argument::Value(_))) => None,
            (Class::Texture(_), Some(&Argument::Type(ty))) => {
                ty.numeric().filter(|it| !it.is_matrix() && it.scalar != Scalar::Bool).map(|_| ty)
            }
            (Class::Constants, Some(&Argument::Type(ty))) if !matches!(ty, Type::Struct(_)) => None,
            (_, Some(&Argument::Type(ty))) => {
                let census = self.program.types.census(ty);
                (census.objects == 0 && census.numbers > 0).then_some(ty)
            }
        };
        let Some(element) = element else {
            let holds = match class {
                Class::Texture(_) => "a scalar or a vector of numbers in `<>`",
                Class::Constants => "a struct of numbers in `<>`",
                Class::Structured { .. } | Class::Stack { .. } => "a type of numbers in `<>`",
                Class::Sampler { .. } | Class::Bytes { .. } => "no `<>`",
            };
            self.error(path.span, format!("`{}` takes {holds}", class.name()));
            return Type::Error;
        };
        let written = if let Some(TemplateArgument::Type(ty)) = path.arguments.first() { Some(ty) } else { None };
        let row_major =
            element.numeric().is_some_and(Numeric::is_matrix) && written.is_some_and(|it| self.is_row_major(it));
        let normalized = class.is_writable() && written.is_some_and(|ty| self.modifiers(ty).has(Modifier::Unorm));
        self.program.types.object(Object { class, element, row_major, normalized })
    }

    /// Wraps `element` in arrays. The outermost may be `[]` only if `open_length` is known.
    pub(super) fn with_dimensions(
        &mut self,
        element: Type,
        dimensions: &[Option<ast::ExprId>],
        open_length: Option<u32>,
        span: TokenSpan,
    ) -> Type {
        dimensions.iter().enumerate().rev().fold(element, |element, (index, dimension)| {
            let length = match *dimension {
                Some(length) => self.array_length(length),
                None if index == 0 && open_length.is_some() => open_length,
                None => {
                    self.error(span, "this array needs a size");
                    None
                }
            };
            match (element, length) {
                (Type::Error, _) | (_, None) => Type::Error,
                (Type::Void, _) => Type::Void,
                (_, Some(length)) => {
                    let array = self.program.types.array(element, length);
                    if self.is_within_limits(array, span) { array } else { Type::Error }
                }
            }
        })
    }

    fn array_length(&mut self, length: ast::ExprId) -> Option<u32> {
        let value = self.constant_integer(length, "an array's size")?;
        if value == 0 {
            self.refuse(self.ast[length].span, "a size of 0", "empty arrays");
        } else if value < 0 {
            self.error(self.ast[length].span, format!("an array's size must be at least 1, and this is {value}"));
        }
        (value >= 1).then_some(u32::try_from(value).unwrap_or(u32::MAX))
    }

    pub(super) fn is_within_limits(&mut self, ty: Type, span: TokenSpan) -> bool {
        let census = self.program.types.census(ty);
        let (limit, what) = match census {
            _ if census.leaves().max(census.parts / 2) > limits::TYPE_SCALARS => (limits::TYPE_SCALARS, "scalars"),
            _ if census.objects > limits::TYPE_OBJECTS => (limits::TYPE_OBJECTS, "textures, samplers or buffers"),
            _ if census.depth > limits::TYPE_DEPTH => (limits::TYPE_DEPTH, "levels of structs and arrays"),
            _ => return true,
        };
        // A library may declare a large table of resources that the entry never reaches.
        let rule = if census.numbers == 0 && census.objects > 0 { codes::UNSUPPORTED } else { codes::HLSL_ERROR };
        self.report(self.map.diagnostic(rule, span, format!("this type holds more than the limit of {limit} {what}")));
        false
    }

    /// The type of a field, a parameter or a variable without an initialiser list.
    pub(super) fn declared_type(&mut self, element: Type, declarator: &ast::Declarator) -> Type {
        let name = declarator.name;
        if let Some(bits) = declarator.bits {
            self.error(self.ast[bits].span, "only a field of a struct can have a width in bits");
        }
        if element == Type::Void {
            self.error(name.span, format!("`{}` cannot have the type `void`", self.spelling(name)));
            return Type::Error;
        }
        self.with_dimensions(element, &declarator.dimensions, None, name.span)
    }

    pub(super) fn semantic(&self, semantic: Option<Ident>) -> Option<Semantic> {
        let semantic = semantic?;
        let spelling = self.spelling(semantic);
        let name = spelling.trim_end_matches(|character: char| character.is_ascii_digit());
        let digits = &spelling[name.len()..];
        let index = if digits.is_empty() { 0 } else { digits.parse::<u16>().unwrap_or(u16::MAX).into() };
        Some(Semantic { name: name.to_ascii_uppercase(), index, span: semantic.span })
    }
}
