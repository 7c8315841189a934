//! Evaluates a material's code symbolically. The result is one graph node for each field that the material sets.
//!
//! The evaluator is an interpreter whose numbers are graph nodes. Helpers are inlined, loops are unrolled, and
//! operations on constants are folded. For a branch on a run-time condition, it runs both arms from the same state, and
//! each variable that they leave different becomes a select. Early `return`s are merged in the same way.
//!
//! ```text
//! uniform float Gain;                         the value of X afterwards
//! float X = 1;                                1
//! for (int I = 0; I < 2; ++I) X *= 2;         4
//! if (Gain > 0) X = Gain;                     select(Gain > 0, Gain, 4)
//! m.Roughness = X;
//! ```
//!
//! `Roughness` is that select, and neither the loop nor `X` is left in the graph. The same code serves two passes:
//! [`Mode::Check`] type-checks every function, and then [`Mode::Run`] builds the graph from the entry.

mod call;
mod custom;
mod declaration;
mod expression;
mod externs;
mod function;
mod intrinsic;
mod node;
mod place;
mod statement;
mod trace;
mod value;
mod watch;

use std::rc::Rc;

use passlab_dsp::syntax::{Expr, SourceFile};
use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::{Location, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use intrinsic::SAMPLING_FUNCTIONS;
pub(crate) use node::{as_node_call, class_of};
pub(crate) use trace::{Instrumentation, LogEntry, TraceLog};
pub(crate) use value::{Type, Value};
pub(crate) use watch::WatchLog;

use super::collections::Collections;
use super::fields::FIELDS;
use super::graph::{Graph, Term};
use super::report::Report;
use super::scope::{Item, Scope};
use super::{codes, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Visits each statement once and inlines nothing. It finds the errors that do not depend on values, even in
    /// code that never runs.
    Check,
    /// Builds the graph, and finds the errors that depend on values.
    Run,
}

pub(crate) struct Evaluator<'a> {
    scope: &'a Scope<'a>,
    graph: &'a Graph,
    mode: Mode,
    pub post_process: bool,
    pub collections: Option<&'a Collections>,
    /// The values of `@static` uniforms, by their public names.
    pub switches: FxHashMap<&'a str, bool>,
    pub report: Report,
    pub findings: Findings<'a>,
    pub trace: Option<TraceLog>,
    frame: Frame<'a>,
    globals: Vec<declaration::Memo<'a>>,
    struct_fields: Vec<Option<Fields<'a>>>,
    nesting: usize,
    steps: usize,
    /// A fatal error, such as a limit, sets this. Nothing more is then evaluated or reported.
    halted: bool,
}

pub(crate) type Fields<'a> = Rc<[(&'a str, Type)]>;

/// The facts that evaluation collects as it goes.
pub(crate) struct Findings<'a> {
    /// For each function, the functions that it calls, and where.
    pub calls: Vec<Vec<(usize, Location)>>,
    /// For each `@custom` function, the widths of its lifted calls.
    pub lifted_widths: Vec<Vec<usize>>,
    /// The globals that the code refers to.
    pub named: FxHashSet<usize>,
    /// For each field of the material, where it was last assigned.
    pub assignments: Vec<Option<Location>>,
    pub pass_output: Option<(Location, Vec<Option<Term<'a>>>)>,
}

/// One activation of a function.
struct Frame<'a> {
    file: &'a SourceFile,
    function: Option<usize>,
    returns: Type,
    /// The parameters come first.
    locals: Vec<Local<'a>>,
    /// The value of each of `locals`. They are stored separately because a branch copies them.
    values: Vec<Value<'a>>,
    names: FxHashMap<&'a str, usize>,
    /// Where the innermost scope ends, unless that is the function's own.
    block_end: Option<u32>,
    /// The run-time conditions that hold here.
    conditions: Vec<Term<'a>>,
    /// For each enclosing loop, how many conditions held outside it.
    loops: Vec<usize>,
    exits: Vec<function::Exit<'a>>,
    called_conditionally: bool,
    called_in_loop: bool,
    /// The condition under which the function is called. Only code that is logged for a trace has one.
    called_if: Option<Term<'a>>,
}

struct Local<'a> {
    name: &'a str,
    span: Span,
    ty: Type,
    access: Access,
    written: bool,
    /// The outer local that this one shadows. Shadowing is an error.
    hides: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Writable,
    Constant,
    Input,
    /// The variable belongs to a `@custom` body. The body's lifted calls run before it, so they cannot use it.
    InBody,
}

impl<'a> Frame<'a> {
    fn new(file: &'a SourceFile) -> Self {
        Self {
            file,
            function: None,
            returns: Type::Void,
            locals: Vec::new(),
            values: Vec::new(),
            names: FxHashMap::default(),
            block_end: None,
            conditions: Vec::new(),
            loops: Vec::new(),
            exits: Vec::new(),
            called_conditionally: false,
            called_in_loop: false,
            called_if: None,
        }
    }

    fn push(&mut self, name: &'a str, span: Span, ty: Type, access: Access, value: Value<'a>) {
        let hides = self.names.insert(name, self.locals.len());
        self.locals.push(Local { name, span, ty, access, written: false, hides });
        self.values.push(value);
    }

    fn is_conditional(&self) -> bool {
        self.called_conditionally || !self.conditions.is_empty() || !self.exits.is_empty()
    }

    fn is_in_loop(&self) -> bool {
        self.called_in_loop || !self.loops.is_empty()
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a Scope<'a>, graph: &'a Graph, root: &'a SourceFile, mode: Mode) -> Self {
        Self {
            scope,
            graph,
            mode,
            post_process: false,
            collections: None,
            switches: FxHashMap::default(),
            report: Report::default(),
            findings: Findings {
                calls: vec![Vec::new(); scope.functions.len()],
                lifted_widths: vec![Vec::new(); scope.functions.len()],
                named: FxHashSet::default(),
                assignments: vec![None; FIELDS.len()],
                pass_output: None,
            },
            trace: None,
            frame: Frame::new(root),
            globals: vec![declaration::Memo::Pending; scope.globals.len()],
            struct_fields: vec![None; scope.structs.len()],
            nesting: 0,
            steps: 0,
            halted: false,
        }
    }

    /// Returns the type that an expression has when these locals are in scope. Editor queries use it.
    pub fn type_of(&mut self, expr: &'a Expr, locals: &[(&'a str, Type)]) -> Type {
        for (name, ty) in locals {
            let value = self.opaque(ty);
            self.frame.push(name, Span::default(), ty.clone(), Access::Writable, value);
        }
        self.operand(expr).ty()
    }

    fn at(&self, span: Span) -> Location {
        self.frame.file.locate(span)
    }

    fn item(&self, name: &str) -> Option<Item> {
        self.scope.item_in(self.frame.file, name)
    }

    /// What exists only inside Unreal counts only in code that runs, and there it ends the run.
    fn add(&mut self, diagnostic: Diagnostic) {
        let is_unreal_only = diagnostic.code == codes::UNREAL_ONLY.code;
        if self.halted || (is_unreal_only && self.mode == Mode::Check) {
            return;
        }
        self.report.add(diagnostic);
        self.halted = is_unreal_only;
    }

    /// Reports an error, and returns [`Value::Unknown`], which causes no follow-up errors.
    fn fail(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> Value<'a> {
        self.add(rule.at(self.at(span), message));
        Value::Unknown
    }

    /// Reports an error that depends on values. Those are known only in [`Mode::Run`].
    fn add_if_running(&mut self, diagnostic: Diagnostic) {
        if self.mode == Mode::Run {
            self.add(diagnostic);
        }
    }

    fn halt(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic);
        self.halted = true;
    }

    /// Counts one step and one level against the limits. Unless it returns false, the caller must `leave`.
    fn enter(&mut self, span: Span) -> bool {
        self.steps += 1;
        let excess = if self.nesting >= limits::NESTING {
            Some(("levels of nesting", limits::NESTING))
        } else if self.steps > limits::STEPS {
            Some(("steps", limits::STEPS))
        } else {
            (self.graph.len() > limits::NODES).then_some(("nodes", limits::NODES))
        };
        if let Some((what, limit)) = excess {
            let message = format!("with helpers inlined and loops unrolled, this has more than {limit} {what}");
            self.halt(
                codes::TOO_LARGE.at(self.at(span), message).with_help("a `@custom` function has real loops and calls"),
            );
        }
        self.nesting += usize::from(!self.halted);
        !self.halted
    }

    fn leave(&mut self) {
        self.nesting -= 1;
    }

    /// Calls `evaluate` with `frame` as the current frame, and returns the result together with that frame.
    fn within<T>(&mut self, frame: Frame<'a>, evaluate: impl FnOnce(&mut Self) -> T) -> (T, Frame<'a>) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = evaluate(self);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// Calls `evaluate` with no locals in scope.
    fn at_file_scope<T>(&mut self, file: &'a SourceFile, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Frame::new(file), evaluate).0
    }
}
