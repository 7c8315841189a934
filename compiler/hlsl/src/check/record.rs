//! Notes taken for an editor, and for a watch.

use passlab_model::editor::SymbolKind;
use passlab_model::source::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::builtins::methods_of;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Ident};
use crate::tree::{ExprId, ExprKind, FunctionId, Storage};
use crate::types::{Shape, Type};
use crate::{Definition, Members, Options, Symbols, TypeInfo, Visibility};

#[derive(Default)]
pub struct Recorder {
    wants_symbols: bool,
    wants_expressions: bool,
    /// Each with its scope and its type.
    definitions: Vec<(Definition, ScopeId, Option<Type>)>,
    /// Indices into `definitions`, by the span of the name.
    defined: FxHashMap<TokenSpan, usize>,
    references: Vec<(TokenSpan, TokenSpan)>,
    expressions: Vec<(TokenSpan, ExprId)>,
}

impl Recorder {
    pub fn new(options: &Options) -> Self {
        let wants_expressions = options.symbols || options.watch.is_some();
        Self { wants_symbols: options.symbols, wants_expressions, ..Self::default() }
    }
}

/// What a watch picked.
pub struct Watched {
    pub location: Location,
    pub ty: Type,
    /// One for each expansion of a macro and each instance of a template.
    pub exprs: FxHashSet<ExprId>,
    /// The name in the declaration of a variable.
    pub variable: Option<TokenSpan>,
    /// Its value before the entry runs.
    pub initial: Option<ExprId>,
}

impl Checker<'_> {
    pub(super) fn record_reference(&mut self, used: TokenSpan, declared: TokenSpan) {
        if self.recorder.wants_symbols {
            self.recorder.references.push((used, declared));
        }
    }

    pub(super) fn record_expression(&mut self, span: TokenSpan, expr: ExprId) {
        if self.recorder.wants_expressions {
            self.recorder.expressions.push((span, expr));
        }
    }

    pub(super) fn record_entity(&mut self, name: Ident, entity: Entity) {
        if !self.recorder.wants_symbols {
            return;
        }
        let (program, spelling) = (&self.program, self.spelling(name));
        let types = &program.types;
        let variable =
            |kind, prefix: &str, ty| (kind, format!("{prefix}{}", types.declaration(ty, spelling)), Some(ty));
        let (kind, declaration, ty) = match entity {
            Entity::Error | Entity::Functions(_) => return,
            Entity::Local(id) => {
                let local = &program.locals[id];
                variable(SymbolKind::Variable, if local.is_const { "const " } else { "" }, local.ty)
            }
            Entity::Global(id) => match (&program.globals[id].storage, program.globals[id].ty) {
                (Storage::Constant(_), ty) if self.cx.function.is_some() => {
                    variable(SymbolKind::Constant, "const ", ty)
                }
                (Storage::Static(_), ty) if !program.globals[id].is_const => {
                    variable(SymbolKind::Variable, "static ", ty)
                }
                (Storage::Constant(_) | Storage::Static(_), ty) => variable(SymbolKind::Constant, "static const ", ty),
                (Storage::GroupShared, ty) => variable(SymbolKind::Variable, "groupshared ", ty),
                (Storage::Resource, ty) => variable(SymbolKind::Variable, "", ty),
            },
            Entity::BufferMember(id, index) => variable(SymbolKind::Variable, "", types.part(self.contents(id), index)),
            Entity::Field(.., Some(bits)) => variable(SymbolKind::Member, "", bits.ty),
            Entity::Field(id, index, None) => variable(SymbolKind::Member, "", types.part(Type::Struct(id), index)),
            Entity::Value(value) => variable(SymbolKind::Constant, "", self.ty(value)),
            Entity::Type(ty, _) if types.name(ty) != spelling => variable(SymbolKind::Type, "typedef ", ty),
            Entity::Type(ty @ Type::Enum(..), _) => (SymbolKind::Type, format!("enum {spelling}"), Some(ty)),
            Entity::Type(ty, _) => (SymbolKind::Type, format!("struct {spelling}"), Some(ty)),
            Entity::StructTemplate(..) => (SymbolKind::Type, format!("template struct {spelling}"), None),
            Entity::Namespace(_) => (SymbolKind::Type, format!("namespace {spelling}"), None),
        };
        self.define(name, kind, declaration, Vec::new(), ty);
    }

    /// `function` is absent for a template.
    pub(super) fn record_function(&mut self, syntax: &ast::Function, function: Option<FunctionId>) {
        if !self.recorder.wants_symbols {
            return;
        }
        let written = |ty: &ast::Type, name| format!("{} {}", self.spelling(ty.path.name), self.spelling(name));
        let parameters = match function {
            Some(function) => self.parameter_declarations(function),
            None => syntax.parameters.iter().map(|it| written(&it.ty, it.declarator.name)).collect(),
        };
        let declaration = format!("{}({})", written(&syntax.result, syntax.path.name), parameters.join(", "));
        let result = function.map(|function| self.program.functions[function].result);
        self.define(syntax.path.name, SymbolKind::Function, declaration, parameters, result);
    }

    fn define(
        &mut self,
        name: Ident,
        kind: SymbolKind,
        declaration: String,
        parameters: Vec<String>,
        ty: Option<Type>,
    ) {
        let scope = self.cx.scope;
        let visibility = match self.scopes.arena[scope].kind {
            ScopeKind::File => Visibility::Global,
            ScopeKind::Namespace(namespace) => Visibility::Member(self.names[namespace].to_owned()),
            ScopeKind::Members(ty) => Visibility::Member(self.type_name(ty)),
            ScopeKind::Block(span) => Visibility::Local(self.map.location(span)),
            ScopeKind::Template => return,
        };
        let (spelling, location) = (self.spelling(name).to_owned(), self.map.location(name.span));
        let definition = Definition { name: spelling, kind, location, declaration, parameters, ty: None, visibility };
        self.recorder.defined.entry(name.span).or_insert(self.recorder.definitions.len());
        self.recorder.definitions.push((definition, scope, ty));
    }

    pub(super) fn symbols(&self) -> Symbols {
        let recorder = &self.recorder;
        if !recorder.wants_symbols {
            return Symbols::default();
        }
        let (mut indices, mut types) = (FxHashMap::default(), Vec::new());
        let mut index = |ty: Type| {
            *indices.entry(ty).or_insert_with(|| {
                types.push(TypeInfo { name: self.type_name(ty), members: self.members_of(ty) });
                types.len() - 1
            })
        };
        let definitions = (recorder.definitions.iter())
            .map(|(definition, _, ty)| Definition { ty: ty.map(&mut index), ..definition.clone() })
            .collect();
        let expressions = (recorder.expressions.iter())
            .filter(|&&(_, expr)| self.ty(expr) != Type::Error)
            .map(|&(span, expr)| (self.map.location(span), index(self.ty(expr))))
            .collect();
        let references = (recorder.references.iter())
            .filter_map(|(used, declared)| Some((self.map.location(*used), *recorder.defined.get(declared)?)))
            .collect();
        Symbols { definitions, references, expressions, types }
    }

    fn members_of(&self, ty: Type) -> Members {
        match (ty, self.members.get(&ty)) {
            (Type::Numeric(numeric), _) => match numeric.shape {
                Shape::Matrix { rows, columns } => Members::Matrix { rows, columns },
                _ => Members::Swizzle(numeric.count()),
            },
            (Type::Object(id), _) => {
                Members::Methods(methods_of(self.program.types.objects[id].class).map(|row| row.builtin).collect())
            }
            (Type::Struct(_), Some(scope)) => {
                let is_member = |at: &ScopeId| at == scope || self.scopes.arena[*scope].imports.contains(at);
                let definitions = self.recorder.definitions.iter().enumerate();
                Members::Struct(definitions.filter(|(_, (_, at, _))| is_member(at)).map(|(index, _)| index).collect())
            }
            _ => Members::None,
        }
    }

    /// Picks the smallest numeric expression or declared name that covers `target`.
    pub(super) fn watched(&mut self, target: &Location) -> Option<Watched> {
        let program = &self.program;
        let covering = |span: TokenSpan, ty: Type| {
            let location = self.map.location(span);
            let covers = location.span.touches(target.span.start) && location.span.touches(target.span.end);
            (covers && location.path == target.path && ty.numeric().is_some()).then_some((location, ty))
        };
        let exprs = self.recorder.expressions.iter().map(|&(span, expr)| (span, program.exprs[expr].ty, Some(expr)));
        let locals = program.locals.iter().filter(|(_, it)| it.name != "this").map(|(_, it)| (it.span, it.ty, None));
        let globals = program.globals.iter().map(|(_, global)| (global.span, global.ty, None));
        let candidates: Vec<_> = (exprs.chain(locals).chain(globals))
            .filter_map(|(span, ty, expr)| Some((covering(span, ty)?, span, expr)))
            .collect();
        // A macro's whole expansion shares one location. Its outermost expression is the one that is meant.
        let size = |location: &Location| location.span.end - location.span.start;
        let rank = |location: &Location, span: TokenSpan| (size(location), std::cmp::Reverse(span.end - span.start));
        let ((location, ty), span, expr) = candidates.iter().min_by_key(|((at, _), span, _)| rank(at, *span))?.clone();
        let peers = candidates.iter().filter(|((at, _), other, _)| rank(at, *other) == rank(&location, span));
        let exprs = peers.filter_map(|&(_, _, expr)| expr).collect();
        let global = program.globals.iter().find(|(_, global)| global.span == span).map(|(id, _)| id);
        let initial = match (expr, global) {
            (Some(expr), _) => program.constant(expr).is_some().then_some(expr),
            (None, global) => global.map(|global| self.add(ExprKind::Global(global), ty, span)),
        };
        Some(Watched { location, ty, exprs, variable: expr.is_none().then_some(span), initial })
    }
}
