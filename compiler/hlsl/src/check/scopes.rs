//! What each name means, and where.

use naga::{Arena, Handle};
use rustc_hash::FxHashMap;

use super::templates::{FunctionTemplate, StructTemplate};
use super::{Checker, append};
use crate::codes;
use crate::syntax::ast::{Ident, Modifiers, Path};
use crate::syntax::{Names, Symbol, TokenSpan, type_names};
use crate::tree::{ExprId, FunctionId, GlobalId, LocalId};
use crate::types::{Bits, Struct, Type};

pub type ScopeId = Handle<Scope>;

pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// Scopes whose names it also has: a base struct's, or those of `using namespace`.
    pub imports: Vec<ScopeId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    File,
    Namespace(Symbol),
    Members(Type),
    Template,
    Block(TokenSpan),
}

#[derive(Clone, Copy)]
pub enum Entity {
    /// A declaration whose error has been reported.
    Error,
    Local(LocalId),
    Global(GlobalId),
    BufferMember(GlobalId, u32),
    /// With its place in that field, if it is a bit field.
    Field(Handle<Struct>, u32, Option<Bits>),
    /// An enumerator or a template's value.
    Value(ExprId),
    /// With the modifiers that a typedef gave it.
    Type(Type, Modifiers),
    /// Within the template's own body, the type is the instance that its bare name means.
    StructTemplate(Handle<StructTemplate>, Option<Type>),
    Functions(Handle<Vec<Overload>>),
    Namespace(ScopeId),
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub entity: Entity,
    pub span: TokenSpan,
}

#[derive(Clone, Copy)]
pub struct Overload {
    pub callee: Callee,
    pub span: TokenSpan,
    pub in_library: bool,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function(FunctionId),
    Template(Handle<FunctionTemplate>),
}

pub struct Scopes {
    pub arena: Arena<Scope>,
    pub entries: FxHashMap<(ScopeId, Symbol), Entry>,
    /// The structs and enums whose name a variable or a function of the same scope has taken.
    pub hidden_types: FxHashMap<(ScopeId, Symbol), Entry>,
    /// What the latest `for` directly inside a block declared under each name.
    pub loop_variables: FxHashMap<(ScopeId, Symbol), Entry>,
    /// By symbol, whether any scope declares it. A built-in type or an intrinsic then needs no search of the scopes.
    is_declared: Vec<bool>,
    pub overloads: Arena<Vec<Overload>>,
    /// The parent of `global`, so that a user's names hide the library's from the user alone.
    pub library: ScopeId,
    pub global: ScopeId,
}

impl Scopes {
    pub fn new(names: &Names) -> Self {
        let mut arena = Arena::new();
        let mut file = |parent| append(&mut arena, Scope { parent, kind: ScopeKind::File, imports: Vec::new() });
        let library = file(None);
        let global = file(Some(library));
        let is_declared = vec![false; names.spellings().len()];
        let entries = FxHashMap::with_capacity_and_hasher(is_declared.len(), Default::default());
        let (hidden_types, loop_variables) = Default::default();
        Self { arena, entries, hidden_types, loop_variables, is_declared, overloads: Arena::new(), library, global }
    }

    pub fn open(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        append(&mut self.arena, Scope { parent: Some(parent), kind, imports: Vec::new() })
    }

    /// The scope and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.arena[scope].parent)
    }

    pub fn insert(&mut self, scope: ScopeId, name: Symbol, entry: Entry) {
        self.is_declared[name.index()] = true;
        self.entries.insert((scope, name), entry);
    }

    pub fn is_declared(&self, name: Symbol) -> bool {
        self.is_declared[name.index()]
    }

    pub fn own(&self, scope: ScopeId, name: Symbol) -> Option<Entry> {
        self.entries.get(&(scope, name)).copied()
    }

    pub fn member(&self, scope: ScopeId, name: Symbol) -> Option<Entry> {
        self.own(scope, name).or_else(|| self.arena[scope].imports.iter().find_map(|&import| self.own(import, name)))
    }

    /// Makes the names of `other`, and those that it imports, visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, other: ScopeId) {
        for import in [vec![other], self.arena[other].imports.clone()].concat() {
            if !self.arena[scope].imports.contains(&import) {
                self.arena[scope].imports.push(import);
            }
        }
    }

    pub fn import_count(&self, scope: ScopeId) -> usize {
        self.arena[scope].imports.len()
    }

    /// The struct whose members the scope holds.
    pub fn struct_of(&self, scope: ScopeId) -> Option<Handle<Struct>> {
        if let ScopeKind::Members(Type::Struct(id)) = self.arena[scope].kind { Some(id) } else { None }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, name: Ident, entity: Entity) {
        let scope = self.cx.scope;
        match self.scopes.own(scope, name.symbol) {
            Some(_) if matches!(entity, Entity::Error) || self.spelling(name).is_empty() => {}
            Some(earlier) if self.share_name_with_type(name, earlier, entity) => {}
            Some(earlier) if !matches!(earlier.entity, Entity::Error) => self.redefinition(name, earlier.span),
            _ => {
                if !matches!(entity, Entity::Functions(_) | Entity::Namespace(_) | Entity::Error)
                    && scope == self.scopes.global
                    && self.scopes.own(self.scopes.library, name.symbol).is_some()
                {
                    self.hides_library(name);
                }
                if scope == self.scopes.global && !matches!(entity, Entity::Type(..) | Entity::Error) {
                    self.check_global_name(name);
                }
                self.scopes.insert(scope, name.symbol, Entry { entity, span: name.span });
                self.record_entity(name, entity);
            }
        }
    }

    /// DXC declares the built-in types in the global scope, so only an inner scope can reuse their names.
    fn check_global_name(&mut self, name: Ident) {
        let word = self.spelling(name);
        if type_names::numeric(word).is_some() || matches!(word, "sampler" | "string") {
            self.dxc_refuses(codes::RESERVED_WORD, name.span, &format!("`{word}` as a global name"), "rename it", None);
        }
    }

    pub(super) fn redefinition(&mut self, name: Ident, earlier: TokenSpan) {
        let diagnostic = self.diagnostic(name.span, format!("`{}` is already defined", self.spelling(name)));
        let diagnostic = diagnostic.with_label(self.map.location(earlier), "the first definition");
        // DXC tells overloads apart by more than we do, such as `out` from `inout`.
        if self.cx.function.is_some() { self.report_invalid(diagnostic) } else { self.report(diagnostic) }
    }

    pub(super) fn hides_library(&mut self, name: Ident) {
        if self.internal.covers(self.spelling(name)) {
            return;
        }
        let message = format!("`{}` takes the place of the engine's own", self.spelling(name));
        self.warn(codes::HIDES_ENGINE_NAME, name.span, message, "rename it: in Unreal the two may collide");
    }

    /// Bodies are checked last, so the order of the text has to be enforced here.
    pub(super) fn is_visible(&self, declared: TokenSpan, used: TokenSpan) -> bool {
        declared.start <= used.start || self.cx.in_library || self.cx.instance.is_some()
    }

    /// The innermost meaning of a name, and the scope that has it.
    pub(super) fn lookup(&self, name: Ident) -> Option<(Entry, ScopeId)> {
        let scopes = &self.scopes;
        if !scopes.is_declared[name.symbol.index()] {
            return None;
        }
        let fallback = self.cx.in_library.then_some(scopes.global);
        scopes.chain(self.cx.scope).chain(fallback).find_map(|scope| {
            let entry = scopes.member(scope, name.symbol).filter(|entry| !self.is_hidden(name, entry.span))?;
            let is_unordered = scope == scopes.library || scopes.struct_of(scope).is_some();
            if is_unordered || self.is_visible(entry.span, name.span) {
                return Some((entry, scope));
            }
            let hidden = scopes.hidden_types.get(&(scope, name.symbol))?;
            self.is_visible(hidden.span, name.span).then_some((*hidden, scope))
        })
    }

    /// Reports a bad qualifier, but leaves an unknown last name to the caller.
    pub(super) fn lookup_path(&mut self, path: &'a Path) -> Option<(Entry, ScopeId)> {
        if path.qualifiers.is_empty() && !path.global {
            return self.lookup(path.name);
        }
        match self.qualified_scope(path) {
            Some(scope) => self.lookup_in(scope, path.name),
            None => Some((Entry { entity: Entity::Error, span: path.span }, self.cx.scope)),
        }
    }

    fn lookup_in(&self, scope: ScopeId, name: Ident) -> Option<(Entry, ScopeId)> {
        let library = (scope == self.scopes.global).then_some(self.scopes.library);
        std::iter::once(scope).chain(library).find_map(|scope| {
            Some((self.scopes.member(scope, name.symbol).filter(|entry| !self.is_hidden(name, entry.span))?, scope))
        })
    }

    /// The scope that stands before a path's last name. `None` after an error.
    pub(super) fn qualified_scope(&mut self, path: &'a Path) -> Option<ScopeId> {
        let mut scope = path.global.then_some(self.scopes.global);
        for qualifier in &path.qualifiers {
            let name = qualifier.name;
            let Some((entry, _)) =
                scope.map_or_else(|| self.lookup_qualifier(name), |scope| self.lookup_in(scope, name))
            else {
                self.unknown(name, "namespace or type", scope);
                return None;
            };
            self.record_reference(name.span, entry.span);
            let inner = match entry.entity {
                Entity::Error | Entity::Type(Type::Error, _) => return None,
                Entity::Namespace(inner) => Some(inner),
                Entity::Type(ty, _) => self.members.get(&ty).copied(),
                Entity::StructTemplate(template, own) => {
                    let own = own.filter(|_| qualifier.arguments.is_empty());
                    let ty = own.unwrap_or_else(|| self.struct_instance(template, &qualifier.arguments, name.span));
                    Some(*self.members.get(&ty)?)
                }
                _ => None,
            };
            if inner.is_none() {
                self.error(name.span, format!("`{}` is not a namespace, a struct or an enum", self.spelling(name)));
            }
            scope = Some(inner?);
        }
        Some(scope.unwrap_or(self.cx.scope))
    }
}
