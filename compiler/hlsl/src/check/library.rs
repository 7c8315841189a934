//! What a host's library can do that a user's code cannot: keep names to itself, and ask about the code around it.
//!
//! | Form | Value |
//! |---|---|
//! | `__pasted_or(X, X##Suffix, Fallback, "message", "help")` | The pasted name. If it does not exist, DXC would refuse the code: that is reported, and the value is the fallback |
//! | `__is_selected(Member)` | Whether any code outside the library has this name after a `.` |
//! | `template<int __Id = -1> float F(int Id)` | `__Id` is the argument for `Id` if that is constant, else the default |

use super::Checker;
use super::templates::Argument;
use crate::codes;
use crate::syntax::ast::{self, ExprKind, Ident, Path};
use crate::syntax::{Symbol, TokenSpan};
use crate::tree::ExprId;
use crate::types::{Scalar, Type};

impl<'a> Checker<'a> {
    /// Whether the name that is declared at this place is one of the host's own.
    pub(super) fn is_internal(&self, name: &str, declared: TokenSpan) -> bool {
        self.internal.covers(name) && self.map.spelled_by_user(declared).is_none()
    }

    pub(super) fn is_hidden(&self, used: Ident, declared: TokenSpan) -> bool {
        self.is_internal(self.spelling(used), declared) && self.map.spelled_by_user(used.span).is_some()
    }

    /// Returns `None` for any other call.
    pub(super) fn library_form(&mut self, callee: &Path, arguments: &[ast::ExprId], span: TokenSpan) -> Option<ExprId> {
        let name = self.spelling(callee.name);
        if !name.starts_with("__") || self.map.spelled_by_user(callee.name.span).is_some() {
            return None;
        }
        match (name, arguments) {
            ("__pasted_or", &[stem, pasted, fallback, message, help]) => {
                Some(self.pasted(pasted).unwrap_or_else(|| {
                    if !self.is_unknown_name(stem) {
                        let refusal = self.map.diagnostic(codes::NOT_PORTABLE_SYNTAX, span, self.text(message));
                        self.report(refusal.with_help(self.text(help)));
                    }
                    self.expr(fallback)
                }))
            }
            ("__is_selected", &[wanted]) => {
                let ExprKind::Name(wanted) = &self.ast[wanted].kind else { return None };
                let is_selected = self.ast.exprs().any(|(_, expr)| {
                    matches!(expr.kind, ExprKind::Member { member, .. }
                        if member.symbol == wanted.name.symbol && !self.map.is_library(member.span))
                });
                Some(self.literal(is_selected.into(), Type::BOOL, span))
            }
            _ => None,
        }
    }

    /// The value that a call gives to a template parameter such as `__Id`.
    pub(super) fn constant_argument(
        &self,
        syntax: &ast::Function,
        name: Symbol,
        arguments: &[ExprId],
    ) -> Option<Argument> {
        let wanted = self.names[name].strip_prefix("__").filter(|_| self.map.is_library(syntax.span))?;
        let index =
            syntax.parameters.iter().position(|parameter| self.spelling(parameter.declarator.name) == wanted)?;
        Some(Argument::Value(self.program.number(*arguments.get(index)?)?.to(Scalar::Int).integer()))
    }

    fn text(&self, string: ast::ExprId) -> &'a str {
        if let ExprKind::String(text) = self.ast[string].kind { self.names[text].trim_matches('"') } else { "" }
    }

    fn is_unknown_name(&self, expr: ast::ExprId) -> bool {
        matches!(&self.ast[expr].kind, ExprKind::Name(path) if path.qualifiers.is_empty() && self.lookup(path.name).is_none())
    }

    fn pasted(&mut self, expr: ast::ExprId) -> Option<ExprId> {
        // An unknown name is reported once in a function, so it must not use up that report here.
        if self.is_unknown_name(expr) {
            return None;
        }
        let mark = self.mark();
        let value = self.expr(expr);
        if self.ty(value).numeric().is_none() {
            self.retract(mark);
            return None;
        }
        Some(value)
    }
}
