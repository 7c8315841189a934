//! Deduces template arguments by matching parameter types against the types of a call's arguments.

use passlab_model::order::Order;

use super::Checker;
use super::templates::{Argument, parameter_name};
use crate::syntax::Symbol;
use crate::syntax::ast::{self, Path, TemplateArgument, TemplateParameter};
use crate::tree::ExprId;
use crate::types::{Numeric, Shape, Type};

/// What is known of each template parameter.
type Bindings = Vec<(Symbol, Option<Argument>)>;

impl<'a> Checker<'a> {
    /// The first argument that mentions a parameter decides it. The others must agree, but a literal follows them.
    pub(super) fn deduce(
        &self,
        syntax: &'a ast::Function,
        explicit: &[Argument],
        arguments: &[ExprId],
    ) -> Option<Vec<Option<Argument>>> {
        let parameters =
            Some(syntax.template.as_deref().unwrap_or_default()).filter(|it| explicit.len() <= it.len())?;
        let names = parameters.iter().map(|parameter| parameter_name(parameter).symbol);
        let mut bindings: Bindings =
            names.enumerate().map(|(index, name)| (name, explicit.get(index).copied())).collect();
        let mut pairs: Vec<(&'a ast::Parameter, Type)> =
            syntax.parameters.iter().zip(arguments.iter().map(|&it| self.ty(it))).collect();
        let is_literal = |ty: Type| ty.numeric().is_some_and(|numeric| numeric.scalar.is_literal());
        pairs.order_by_key(|&(_, ty)| is_literal(ty));
        for (parameter, mut ty) in pairs {
            for dimension in &parameter.declarator.dimensions {
                let Type::Array(array) = ty else { return None };
                let array = self.program.types.arrays[array];
                if let Some(ast::ExprKind::Name(path)) = dimension.map(|length| &self.ast[length].kind) {
                    self.unify(path, Argument::Value(array.length.into()), &mut bindings);
                }
                ty = array.element;
            }
            let mut deduced = bindings.iter().skip(explicit.len());
            let earlier = deduced.find(|(name, _)| *name == parameter.ty.path.name.symbol).and_then(|(_, it)| *it);
            if !is_literal(ty) && ty != Type::Error && earlier.is_some_and(|it| it != Argument::Type(ty)) {
                return None;
            }
            if let Type::Numeric(numeric) = &mut ty {
                numeric.scalar = numeric.scalar.concrete();
            }
            self.unify(&parameter.ty.path, Argument::Type(ty), &mut bindings);
        }
        let known = |(name, argument): (Symbol, Option<Argument>)| {
            argument.or_else(|| self.constant_argument(syntax, name, arguments))
        };
        Some(bindings.into_iter().map(known).collect())
    }

    fn unify(&self, pattern: &'a Path, actual: Argument, bindings: &mut Bindings) {
        if let Some((_, binding)) = bindings.iter_mut().find(|(name, _)| *name == pattern.name.symbol) {
            binding.get_or_insert(actual);
        }
        let Argument::Type(ty) = actual else { return };
        self.unify_all(&pattern.arguments, &self.arguments_of(ty), bindings);
    }

    fn unify_all(&self, patterns: &'a [TemplateArgument], actual: &[Argument], bindings: &mut Bindings) {
        for (pattern, &actual) in patterns.iter().zip(actual) {
            if let Some(path) = self.pattern_path(pattern) {
                self.unify(path, actual, bindings);
            }
        }
    }

    fn pattern_path(&self, pattern: &'a TemplateArgument) -> Option<&'a Path> {
        match pattern {
            TemplateArgument::Type(ty) => Some(&ty.path),
            TemplateArgument::Value(value) => match &self.ast[*value].kind {
                ast::ExprKind::Name(path) => Some(path),
                _ => None,
            },
        }
    }

    pub(super) fn deduce_from_arguments(
        &self,
        parameters: &[TemplateParameter],
        patterns: &'a [TemplateArgument],
        actual: &[Argument],
    ) -> Vec<Option<Argument>> {
        let mut bindings = parameters.iter().map(|parameter| (parameter_name(parameter).symbol, None)).collect();
        self.unify_all(patterns, actual, &mut bindings);
        bindings.into_iter().map(|(_, argument)| argument).collect()
    }

    /// Returns whether `narrow` is more specialised than `wide`. Both must match the same arguments.
    pub(super) fn is_narrower(&self, narrow: &'a ast::Struct, wide: &'a ast::Struct) -> bool {
        let covers = |outer: &'a ast::Struct, inner: &'a ast::Struct| {
            self.covers([outer, inner], &outer.specialization, &inner.specialization, &mut Vec::new())
        };
        covers(wide, narrow) && !covers(narrow, wide)
    }

    /// Returns whether `outer` matches all that `inner` does. `taken` records which parameter of `inner`, if any, each
    /// parameter of `outer` has matched.
    fn covers(
        &self,
        owners @ [outer, inner]: [&'a ast::Struct; 2],
        patterns: &'a [TemplateArgument],
        instances: &'a [TemplateArgument],
        taken: &mut Vec<(Symbol, Option<Symbol>)>,
    ) -> bool {
        let parameter = |owner: &ast::Struct, path: Option<&Path>| {
            let name = path?.name.symbol;
            owner.template.iter().flatten().any(|it| parameter_name(it).symbol == name).then_some(name)
        };
        let arguments = |path: Option<&'a Path>| path.map_or(&[][..], |path| &path.arguments);
        patterns.iter().zip(instances).all(|(pattern, instance)| {
            let (pattern, instance) = (self.pattern_path(pattern), self.pattern_path(instance));
            match (parameter(outer, pattern), parameter(inner, instance)) {
                (Some(name), meaning) => {
                    taken.push((name, meaning));
                    taken.iter().all(|&(other, earlier)| other != name || earlier == meaning)
                }
                (None, Some(_)) => false,
                // Both fit, so they agree, but `float3` spells out what `vector<T, 3>` leaves open.
                (None, None) if arguments(pattern).is_empty() => arguments(instance).is_empty(),
                (None, None) => self.covers(owners, arguments(pattern), arguments(instance), taken),
            }
        })
    }

    /// Lists the template arguments that would spell the type.
    fn arguments_of(&self, ty: Type) -> Vec<Argument> {
        let size = |size: u8| Argument::Value(size.into());
        match ty {
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
                vec![Argument::Type(Type::scalar(scalar)), size(rows), size(columns)]
            }
            Type::Numeric(numeric) => vec![Argument::Type(Type::scalar(numeric.scalar)), size(numeric.count())],
            Type::Object(id) => vec![Argument::Type(self.program.types.objects[id].element)],
            Type::Struct(id) => self.arguments.get(&id).cloned().unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}
