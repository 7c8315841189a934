//! Before HLSL 2021, a variable that a `for` declares lives on in the block around the loop.
//!
//! That meaning is used only where HLSL 2021 gives the name none, so code that is valid in both keeps the newer one.

use super::Checker;
use super::scopes::{Entry, ScopeId};
use crate::codes;
use crate::syntax::ast::{Item, Path, StmtId, StmtKind};

impl Checker<'_> {
    /// Notes the variables that `init` has declared in the current scope, which is that of its `for`.
    pub(super) fn note_loop_variables(&mut self, init: StmtId, around: ScopeId) {
        let StmtKind::Declaration(items) = &self.ast[init].kind else { return };
        for item in items {
            let Item::Variables(variables) = item else { continue };
            for name in variables.declarators.iter().map(|declarator| declarator.name.symbol) {
                if let Some(entry) = self.scopes.own(self.cx.scope, name) {
                    self.scopes.loop_variables.insert((around, name), entry);
                }
            }
        }
    }

    pub(super) fn earlier_loop_variable(&mut self, path: &Path) -> Option<(Entry, ScopeId)> {
        if path.global || !path.qualifiers.is_empty() {
            return None;
        }
        let find = |scope| Some((*self.scopes.loop_variables.get(&(scope, path.name.symbol))?, scope));
        let (entry, scope) = self.scopes.chain(self.cx.scope).find_map(find)?;
        let name = self.spelling(path.name);
        let message = format!("`{name}` is used after the `for` that declares it, which DXC refuses since HLSL 2021");
        let older = self.map.diagnostic(codes::LOOP_SCOPE, path.span, message);
        let older = older.with_label(self.map.location(entry.span), "declared here");
        self.report(older.with_help(format!("declare `{name}` before the loop")));
        Some((entry, scope))
    }
}
