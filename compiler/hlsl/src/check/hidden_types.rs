//! As in C++, a variable or a function may have the name of a struct or an enum, as in `static Fog Fog;`.
//!
//! From there on the name means the variable. The type is still found after `struct` or `enum`, and before `::`.

use super::Checker;
use super::scopes::{Entity, Entry, ScopeId};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{Ident, Path};
use crate::types::Type;

fn is_value(entity: Entity) -> bool {
    use Entity::{BufferMember, Field, Functions, Global, Local, Value};
    matches!(entity, Local(_) | Global(_) | BufferMember(..) | Field(..) | Functions(_) | Value(_))
}

impl Checker<'_> {
    /// Whether the entity is a struct or an enum under its own name, and not that of a typedef.
    fn is_tag(&self, name: Ident, entity: Entity) -> bool {
        matches!(entity, Entity::Type(ty @ (Type::Struct(_) | Type::Enum(..)), _) if self.type_name(ty) == self.spelling(name))
    }

    /// Declares `entity` beside the `earlier` meaning of its name, if just one of the two is a type.
    pub(super) fn share_name_with_type(&mut self, name: Ident, earlier: Entry, entity: Entity) -> bool {
        let (key, later) = ((self.cx.scope, name.symbol), Entry { entity, span: name.span });
        let (ty, value) = if is_value(entity) { (earlier, later) } else { (later, earlier) };
        if !self.is_tag(name, ty.entity) || !is_value(value.entity) || self.scopes.hidden_types.contains_key(&key) {
            return false;
        }
        self.scopes.hidden_types.insert(key, ty);
        self.scopes.insert(self.cx.scope, name.symbol, value);
        self.record_entity(name, entity);
        true
    }

    /// Looks for a type past the variables and functions of its name.
    fn lookup_tag(&self, name: Ident) -> Option<(Entry, ScopeId)> {
        self.scopes.chain(self.cx.scope).find_map(|scope| {
            let hidden = self.scopes.hidden_types.get(&(scope, name.symbol)).copied();
            let entry = hidden.or_else(|| self.scopes.member(scope, name.symbol))?;
            self.is_tag(name, entry.entity).then_some((entry, scope))
        })
    }

    pub(super) fn lookup_qualifier(&self, name: Ident) -> Option<(Entry, ScopeId)> {
        let found = self.lookup(name)?;
        if is_value(found.0.entity) { self.lookup_tag(name).or(Some(found)) } else { Some(found) }
    }

    /// Returns the type that `path` means although its lookup found `hider`, or reports that it means none.
    pub(super) fn hidden_type(&mut self, path: &Path, hider: Entry) -> Type {
        let name = self.spelling(path.name);
        let tag = if path.qualifiers.is_empty() { self.lookup_tag(path.name) } else { None };
        let Some((Entry { entity: Entity::Type(ty, _), span }, _)) = tag else {
            self.error(path.span, format!("`{name}` is not a type"));
            return Type::Error;
        };
        self.record_reference(path.name.span, span);
        let keyword = if matches!(ty, Type::Enum(..)) { "enum" } else { "struct" };
        let before = TokenSpan { start: path.span.start.saturating_sub(1), end: path.span.start };
        // In `struct Fog { .. } Fog;`, and in a template from before the variable, the name is still the type's.
        if hider.span.start < path.span.start && self.map.spelling(before, self.names) != keyword {
            let error = self.diagnostic(path.span, format!("`{name}` is not a type here"));
            let error = error.with_label(self.map.location(hider.span), "this has taken its name");
            self.report(error.with_help(format!("write `{keyword} {name}`")));
        }
        ty
    }
}
