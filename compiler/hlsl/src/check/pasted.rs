//! `__pasted_or(Name, Fallback)`, with which a library's macro still compiles where `##` made a name that does not exist.

use super::Checker;
use crate::syntax::ast::{self, Path};
use crate::tree::ExprId;

const PASTED_OR: &str = "__pasted_or";

impl<'a> Checker<'a> {
    /// Returns `None` for any other call.
    pub(super) fn pasted_or(&mut self, callee: &'a Path, arguments: &[ast::ExprId]) -> Option<ExprId> {
        let &[pasted, fallback] = arguments else { return None };
        if self.spelling(callee.name) != PASTED_OR || self.map.spelled_by_user(callee.name.span).is_some() {
            return None;
        }
        // An unknown name is reported once in a function, so it must not use up that report here.
        let is_unknown = matches!(&self.ast[pasted].kind,
            ast::ExprKind::Name(path) if path.qualifiers.is_empty() && self.lookup(path.name).is_none());
        if !is_unknown {
            let mark = self.mark();
            let value = self.expr(pasted);
            if self.ty(value).numeric().is_some() {
                return Some(value);
            }
            self.retract(mark);
        }
        Some(self.expr(fallback))
    }
}
