//! Reports diagnostics, and records the declaration that each belongs to.

use naga::Handle;
use passlab_model::diagnostic::{Diagnostic, Rule, closest};
use passlab_model::source::{Location, TextEdit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scopes::ScopeId;
use crate::builtins::{INTRINSICS, foreign};
use crate::syntax::ast::{Ident, Path};
use crate::syntax::{Origin, Symbol, TokenSpan};
use crate::tree::{ExprId, ExprKind, FunctionId, GlobalId};
use crate::types::{Class, Struct, Type};
use crate::{codes, limits};

/// A node of the graph of uses. Its errors count only if the entry reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// Declarations that every entry depends on.
    Unit,
    Function(FunctionId),
    Global(GlobalId),
    /// The types of its fields, of which WebGPU may lack one.
    Fields(Handle<Struct>),
}

pub struct Use {
    pub by: Owner,
    pub used: Owner,
    pub span: TokenSpan,
}

#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<(Owner, Diagnostic)>,
    pub uses: Vec<Use>,
    /// The functions that assign to a static.
    pub static_writers: Vec<Owner>,
    /// The `static` members that have no value and no definition.
    pub undefined_members: Vec<GlobalId>,
    /// The places of the errors that are surely DXC's too.
    pub invalid: FxHashSet<Location>,
    /// The names that have been reported as unknown, each with the index and the span that its diagnostic got.
    unknown: FxHashMap<(Owner, Symbol), (usize, TokenSpan)>,
}

/// A position in the findings. Those after it can be reassigned to a declaration once that has an id.
#[derive(Clone, Copy)]
pub struct Mark {
    diagnostics: usize,
    uses: usize,
}

const COMMON_TYPES: &[&str] = &[
    "float", "float2", "float3", "float4", "float2x2", "float3x3", "float4x4", "int", "int2", "int3", "int4", "uint",
    "uint2", "uint3", "uint4", "bool", "half", "void",
];

impl<'a> Checker<'a> {
    pub(super) fn mark(&self) -> Mark {
        Mark { diagnostics: self.findings.diagnostics.len(), uses: self.findings.uses.len() }
    }

    pub(super) fn reassign_owner(&mut self, mark: Mark, new_owner: Owner) {
        let diagnostics = self.findings.diagnostics[mark.diagnostics..].iter_mut().map(|(owner, _)| owner);
        let uses = self.findings.uses[mark.uses..].iter_mut().map(|found| &mut found.by);
        diagnostics.chain(uses).filter(|owner| **owner == self.cx.owner).for_each(|owner| *owner = new_owner);
    }

    /// Makes a field's type that WebGPU lacks count only where its struct is used.
    pub(super) fn defer_to_struct(&mut self, mark: Mark, id: Handle<Struct>) {
        let diagnostics = self.findings.diagnostics[mark.diagnostics..].iter_mut();
        let refusals = diagnostics.filter(|(_, it)| it.code == codes::UNSUPPORTED.code).map(|(owner, _)| owner);
        let uses = self.findings.uses[mark.uses..].iter_mut().filter(|it| matches!(it.used, Owner::Fields(_)));
        refusals.chain(uses.map(|it| &mut it.by)).for_each(|owner| *owner = Owner::Fields(id));
    }

    pub(super) fn has_failed_since(&self, mark: Mark) -> bool {
        self.findings.diagnostics[mark.diagnostics..].iter().any(|(_, diagnostic)| diagnostic.stops_drawing())
    }

    /// Drops what has been reported since the mark, and says whether there was an error in it.
    pub(super) fn retract(&mut self, mark: Mark) -> bool {
        self.findings.diagnostics.drain(mark.diagnostics..).any(|(_, diagnostic)| diagnostic.stops_drawing())
    }

    pub(super) fn note_use(&mut self, used: Owner, span: TokenSpan) {
        self.findings.uses.push(Use { by: self.cx.owner, used, span });
    }

    pub(super) fn diagnostic(&self, span: TokenSpan, message: impl Into<String>) -> Diagnostic {
        self.map.diagnostic(codes::HLSL_ERROR, span, message)
    }

    pub(super) fn is_at_error_limit(&self) -> bool {
        self.findings.diagnostics.len() >= limits::DIAGNOSTICS
    }

    pub(super) fn report(&mut self, mut diagnostic: Diagnostic) {
        // Past the limit each declaration still keeps one error, so that it is never lowered.
        let has_failed = |(owner, last): &(Owner, Diagnostic)| *owner == self.cx.owner && last.stops_drawing();
        if self.is_at_error_limit()
            && (!diagnostic.stops_drawing() || self.findings.diagnostics.last().is_some_and(has_failed))
        {
            return;
        }
        if let Some(instance) = self.cx.instance {
            diagnostic = diagnostic.with_label(self.map.location(instance), "the template is used here");
        }
        self.findings.diagnostics.push((self.cx.owner, diagnostic));
    }

    /// Reports an error that DXC surely has too. Others may come from a name or a feature that only we lack.
    pub(super) fn report_invalid(&mut self, diagnostic: Diagnostic) {
        self.findings.invalid.insert(diagnostic.location.clone());
        self.report(diagnostic);
    }

    pub(super) fn error(&mut self, span: TokenSpan, message: impl Into<String>) {
        self.report(self.diagnostic(span, message));
    }

    /// Reports valid HLSL that cannot run here, which matters only if the entry reaches it.
    pub(super) fn refuse(&mut self, span: TokenSpan, what: &str, lack: &str) -> ExprId {
        self.refuse_because(span, what, &format!("WebGPU has no {lack}"))
    }

    pub(super) fn refuse_because(&mut self, span: TokenSpan, what: &str, reason: &str) -> ExprId {
        self.report(self.map.diagnostic(codes::UNSUPPORTED, span, format!("{what} is not supported: {reason}")));
        self.failed(span)
    }

    /// Reports an error, and gives an expression to stand for what was wrong.
    pub(super) fn fail(&mut self, span: TokenSpan, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.failed(span)
    }

    /// Reports an error when a count first passes its limit.
    pub(super) fn check_limit(&mut self, limit: usize, count: usize, what: &str, span: TokenSpan) {
        if count == limit + 1 {
            self.error(span, format!("this passes the limit of {limit} {what}"));
        }
    }

    pub(super) fn fail_with_help(
        &mut self,
        span: TokenSpan,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> ExprId {
        self.report(self.diagnostic(span, message).with_help(help));
        self.failed(span)
    }

    pub(super) fn failed(&mut self, span: TokenSpan) -> ExprId {
        self.add(ExprKind::Error, Type::Error, span)
    }

    /// Only what the user wrote gets warnings.
    pub(super) fn warn(&mut self, rule: Rule, span: TokenSpan, message: String, help: impl Into<String>) {
        if matches!(self.map.origin(span), Origin::User { .. }) {
            self.report(self.map.diagnostic(rule, span, message).with_help(help));
        }
    }

    /// Offers `replacement` for the name, as a fix too if the name is spelled in the diagnostic's file.
    pub(super) fn suggest(&self, diagnostic: Diagnostic, name: Ident, help: String, replacement: &str) -> Diagnostic {
        let diagnostic = diagnostic.with_help(help);
        match self.map.spelled_by_user(name.span).filter(|place| place.path == diagnostic.location.path) {
            Some(place) => diagnostic.with_replacement_at(place.span, replacement),
            None => diagnostic,
        }
    }

    /// Extends the fix of the error at `index` to another use of the same unknown name, which gets no error.
    fn extend_fix(&mut self, (index, first): (usize, TokenSpan), name: Ident) {
        let Some(place) = self.map.spelled_by_user(name.span) else { return };
        let Some((_, error)) = self.findings.diagnostics.get_mut(index) else { return };
        let is_same = error.location.path == place.path && error.location == self.map.location(first);
        if let Some(fix) = error.fix.as_mut().filter(|fix| is_same && fix.edits.len() < limits::DIAGNOSTICS)
            && fix.edits.iter().all(|edit| edit.span != place.span)
        {
            fix.edits.push(TextEdit { span: place.span, text: fix.edits[0].text.clone() });
        }
    }

    pub(super) fn did_you_mean(&self, diagnostic: Diagnostic, name: Ident, known: Vec<&str>) -> Diagnostic {
        match closest(self.spelling(name), known) {
            Some(known) => self.suggest(diagnostic, name, format!("did you mean `{known}`?"), known),
            None => diagnostic,
        }
    }

    pub(super) fn names_in(&self, scopes: &[ScopeId]) -> Vec<&'a str> {
        if self.is_at_error_limit() {
            return Vec::new();
        }
        let imports = scopes.iter().flat_map(|&scope| &self.scopes.arena[scope].imports);
        let scopes: FxHashSet<ScopeId> = scopes.iter().chain(imports).copied().collect();
        let names = self.names;
        let declared = (self.scopes.entries.iter())
            .filter(|((scope, name), entry)| scopes.contains(scope) && !self.is_internal(&names[*name], entry.span));
        let omitted = if scopes.contains(&self.scopes.global) { self.omitted_functions } else { &[] };
        let mut known: Vec<_> =
            declared.map(|(&(_, name), _)| &names[name]).chain(omitted.iter().map(|name| &**name)).collect();
        if scopes.contains(&self.scopes.library) {
            known.extend(self.optional.names().map(|name| &names[name]).filter(|name| !self.internal.covers(name)));
        }
        known
    }

    pub(super) fn unknown_path(&mut self, path: &'a Path, what: &str) {
        let scope = if path.qualifiers.is_empty() { None } else { self.qualified_scope(path) };
        self.unknown(path.name, what, scope);
    }

    /// Reports a name that means nothing in `scope`, or here, once in each function.
    pub(super) fn unknown(&mut self, name: Ident, what: &str, scope: Option<ScopeId>) {
        let written = self.spelling(name);
        if self.cx.function.is_some() {
            let key = (self.cx.owner, name.symbol);
            if let Some(&first) = self.findings.unknown.get(&key) {
                return self.extend_fix(first, name);
            }
            self.findings.unknown.insert(key, (self.findings.diagnostics.len(), name.span));
        }
        if self.is_text_missing || written.is_empty() {
            return;
        }
        if let Some(reason) = foreign::refused(written, what == "function") {
            self.refuse_because(name.span, &format!("`{written}`"), reason);
            return;
        }
        let mut diagnostic = self.diagnostic(name.span, format!("there is no {what} called `{written}`"));
        if what == "variable" && scope.is_none() {
            diagnostic.unknown_variable = Some(written.into());
        }
        let scopes: Vec<ScopeId> =
            scope.map_or_else(|| self.scopes.chain(self.cx.scope).collect(), |scope| vec![scope]);
        let later = scopes.iter().find_map(|&scope| self.scopes.member(scope, name.symbol));
        let diagnostic = if let Some(later) = later.filter(|later| !self.is_hidden(name, later.span)) {
            self.diagnostic(name.span, format!("`{written}` is used before it is declared"))
                .with_label(self.map.location(later.span), "declared here")
                .with_help("move the declaration above this line")
        } else if let Some(equivalent) = foreign::twin(written) {
            diagnostic.with_help(format!("HLSL calls it `{equivalent}`"))
        } else if let Some(advice) = foreign::advice(written) {
            diagnostic.with_help(advice)
        } else {
            let mut known = self.names_in(&scopes);
            if scope.is_none() && what != "variable" {
                known.extend(COMMON_TYPES.iter().copied().chain(Class::names()));
                known.extend(INTRINSICS.iter().map(|row| row.builtin.name).filter(|_| what == "function"));
            }
            self.did_you_mean(diagnostic, name, known)
        };
        self.report(diagnostic);
    }
}
