//! Finds the entry and the code that it reaches, and turns errors in other code into warnings.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::source::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::report::Owner;
use super::scopes::{Callee, Entity};
use crate::syntax::ast::Modifier;
use crate::syntax::{GrammarError, Parsed, TokenSpan};
use crate::tree::{ExprKind, FunctionId, GlobalId, Storage};
use crate::{Dxc, Options, codes, limits};

impl Checker<'_> {
    pub(super) fn entry(&mut self, options: &Options) -> Option<FunctionId> {
        let name = options.entry.as_deref()?;
        let scopes = [self.scopes.global, self.scopes.library];
        let found = self.names.find(name).and_then(|name| scopes.iter().find_map(|&at| self.scopes.own(at, name)));
        let entry = match found.map(|entry| entry.entity) {
            Some(Entity::Error) => return None,
            Some(Entity::Functions(set)) => self.scopes.overloads[set].iter().rev().find_map(|it| match it.callee {
                Callee::Function(function) => self.bodies.contains_key(&function).then_some(function),
                Callee::Template(_) => None,
            }),
            _ => None,
        };
        match entry {
            Some(function) => self.request(function),
            None if self.is_text_missing => {}
            None => {
                let location =
                    options.entry_location.clone().unwrap_or_else(|| self.map.location(TokenSpan::default()));
                let mut missing = codes::HLSL_ERROR.at(location, format!("there is no function `{name}` to run"));
                if let Some(known) = passlab_model::diagnostic::closest(name, self.names_in(&scopes[..1])) {
                    missing = missing.with_help(format!("did you mean `{known}`?"));
                    let declared = self.names.find(known).and_then(|symbol| self.scopes.own(scopes[0], symbol));
                    let place = declared.and_then(|entry| self.map.spelled_by_user(entry.span));
                    if let Some(place) = place.filter(|place| place.path == missing.location.path) {
                        missing = missing.with_replacement_at(place.span, name);
                    }
                }
                self.report(missing);
            }
        }
        entry
    }

    /// Finds the methods that change their object, directly or through other methods.
    pub(super) fn mark_mutating_methods(&mut self) {
        let program = &self.program;
        let methods = program.functions.iter().filter(|(_, function)| function.is_method);
        let mut changing: Vec<FunctionId> =
            methods.filter(|(_, it)| program.locals[it.parameters[0].local].writes > 0).map(|(id, _)| id).collect();
        while let Some(method) = changing.pop() {
            let this = &mut self.program.functions[method].parameters[0];
            this.modifiers = this.modifiers.with(Modifier::InOut);
            for receiver in self.receivers.remove(&method).unwrap_or_default() {
                self.note_write(receiver);
                if let ExprKind::Local(local) = self.program.exprs[self.program.root(receiver)].kind {
                    let caller = self.program.locals[local].function;
                    let function = &self.program.functions[caller];
                    changing.extend((function.is_method && function.parameters[0].local == local).then_some(caller));
                }
            }
        }
    }

    /// The statics whose initialisers lead to a write of a static.
    pub(super) fn eager_statics(&self) -> Vec<GlobalId> {
        let mut users: FxHashMap<Owner, Vec<Owner>> = FxHashMap::default();
        let mut pending = self.findings.static_writers.clone();
        let uses = if pending.is_empty() { &[][..] } else { &self.findings.uses };
        for found in uses.iter().filter(|found| matches!(found.used, Owner::Function(_))) {
            users.entry(found.used).or_default().push(found.by);
        }
        let mut eager = Vec::new();
        while let Some(owner) = pending.pop() {
            pending.extend(users.remove(&owner).unwrap_or_default());
            if let Owner::Global(global) = owner {
                eager.extend(matches!(self.program.globals[global].storage, Storage::Static(_)).then_some(global));
            }
        }
        eager
    }

    /// Walks the uses from `roots`, reporting recursion and functions that have no body.
    fn reach(&mut self, roots: Vec<Owner>) -> FxHashSet<Owner> {
        let mut uses: FxHashMap<Owner, Vec<(Owner, TokenSpan)>> = FxHashMap::default();
        for found in self.findings.uses.iter().rev() {
            uses.entry(found.by).or_default().push((found.used, found.span));
        }
        let (mut reached, mut active) = (FxHashSet::default(), FxHashSet::default());
        let mut stack =
            vec![(Owner::Unit, roots.into_iter().map(|root| (root, TokenSpan::default())).collect::<Vec<_>>())];
        while let Some((owner, pending)) = stack.last_mut() {
            let Some((used, span)) = pending.pop() else {
                active.remove(owner);
                stack.pop();
                continue;
            };
            let is_new = reached.insert(used);
            if let Owner::Function(id) = used {
                let function = &self.program.functions[id];
                if active.remove(&used) {
                    let recursion = self
                        .diagnostic(
                            function.span,
                            format!("`{}` calls itself, which a shader cannot do", function.name),
                        )
                        .with_label(self.map.location(span), "the call that closes the circle")
                        .with_help("write it as a loop");
                    self.report(recursion);
                } else if is_new && function.body.is_none() && span != TokenSpan::default() {
                    self.error(span, format!("`{}` is declared, but has no body", function.name));
                }
            }
            if is_new {
                active.insert(used);
                stack.push((used, uses.remove(&used).unwrap_or_default()));
            }
        }
        reached
    }

    /// Every diagnostic in the order of the text. For a host, errors that the entry does not reach do not stop
    /// drawing, and those that DXC may not have become warnings.
    pub(super) fn final_diagnostics(
        &mut self,
        entry: Option<FunctionId>,
        eager_statics: &[GlobalId],
        parsed: &Parsed,
        options: &Options,
    ) -> Vec<Diagnostic> {
        let mut roots: Vec<Owner> = match entry {
            Some(entry) => vec![Owner::Function(entry)],
            None if options.unreached => Vec::new(),
            None => self.program.functions.iter().map(|(id, _)| Owner::Function(id)).collect(),
        };
        roots.extend(eager_statics.iter().map(|&global| Owner::Global(global)).chain([Owner::Unit]));
        let reached = self.reach(roots);
        let is_lenient = (options.unreached || (options.host.is_some() && entry.is_some())) && !self.is_text_missing;
        if entry.is_some() {
            let globals = self.program.globals.iter().map(|(id, _)| id);
            let globals: Vec<GlobalId> = globals.filter(|&id| reached.contains(&Owner::Global(id))).collect();
            self.check_group_shared_size(&globals);
            self.check_undefined_members(&globals);
        }
        let mut invalid = std::mem::take(&mut self.findings.invalid);
        invalid.extend(
            parsed.grammar_errors.iter().filter(|it| self.is_surely_malformed(it)).map(|it| it.location.clone()),
        );
        let mut syntax: Vec<(Owner, Diagnostic)> =
            parsed.diagnostics.iter().map(|found| (self.owner_at(&found.location), found.clone())).collect();
        syntax.extend(crate::dxc::syntax::check(parsed).into_iter().map(|found| (Owner::Unit, found)));
        let mut diagnostics: Vec<Diagnostic> = (syntax.into_iter().chain(self.findings.diagnostics.drain(..)))
            .filter(|(owner, it)| it.code != codes::UNSUPPORTED.code || reached.contains(owner))
            .map(|(owner, mut diagnostic)| {
                if is_lenient && diagnostic.stops_drawing() && !reached.contains(&owner) {
                    if invalid.contains(&diagnostic.location) && options.dxc != Dxc::Unused {
                        diagnostic.reclassify(codes::REFUSED_UNREACHED);
                        diagnostic.message += " (DXC refuses this even in code that is not used)";
                    } else {
                        diagnostic.reclassify(codes::UNREACHED);
                    }
                }
                diagnostic
            })
            .collect();
        diagnostics
            .order_by(|a, b| (&a.location.path, a.location.span.start).cmp(&(&b.location.path, b.location.span.start)));
        diagnostics.dedup_by(|a, b| a.location == b.location && a.message == b.message && a.code == b.code);
        let (mut errors, mut others) = (0, 0);
        diagnostics.retain(|diagnostic| {
            let count = if diagnostic.stops_drawing() { &mut errors } else { &mut others };
            *count += 1;
            *count <= limits::DIAGNOSTICS
        });
        diagnostics
    }

    /// A word in capitals that nothing declares may be a macro of the engine's, which could make the code whole.
    fn is_surely_malformed(&self, error: &GrammarError) -> bool {
        let Owner::Function(function) = self.owner_at(&error.location) else { return false };
        let Some(body) = self.bodies[&function].syntax.body.map(|body| self.ast[body].span) else { return false };
        let may_be_macro = |at: u32| {
            let word = self.map.spelling(TokenSpan { start: at, end: at + 1 }, self.names);
            word.starts_with(|letter: char| letter.is_ascii_uppercase())
                && !word.contains(|letter: char| letter.is_ascii_lowercase())
                && self.names.find(word).is_none_or(|symbol| !self.scopes.is_declared(symbol))
        };
        error.is_unclosed_block || (body.start < error.token && !(body.start..=error.token).any(may_be_macro))
    }

    /// The function whose body holds a syntax error.
    fn owner_at(&self, Location { path, span }: &Location) -> Owner {
        let holds = |whole: Location| whole.path == *path && whole.span.start < span.start && span.end < whole.span.end;
        let broken = self.bodies.iter().filter(|(_, body)| body.syntax.has_errors && body.instance.is_none());
        let holders = broken.filter(|(_, body)| holds(self.map.location(body.syntax.span))).map(|(&id, _)| id);
        holders.min().map_or(Owner::Unit, Owner::Function)
    }
}
