//! From the syntax tree to the typed tree.
//!
//! Declarations are checked in order. Function bodies wait in a queue until all are known, so that a library function
//! or a template is checked only if something calls it, and one body never leads the checker into another.

mod access;
mod bit_fields;
mod builtin_calls;
mod calls;
mod constant_buffers;
mod conversions;
mod deduction;
mod dxc;
mod expressions;
mod flow;
mod fold;
mod functions;
mod glsl;
mod hidden_types;
mod initializers;
mod items;
mod library;
mod loop_variables;
mod operators;
mod reach;
mod record;
mod report;
mod scopes;
mod statements;
mod switches;
mod templates;
mod type_names;
mod variables;

use std::collections::VecDeque;
use std::sync::Arc;

use naga::Handle;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, TextEdit};
use rustc_hash::{FxHashMap, FxHashSet};

pub use record::Watched;

use self::functions::Body;
use self::record::Recorder;
use self::report::{Findings, Owner};
use self::scopes::{ScopeId, Scopes};
use self::templates::{Argument, Templates};
use crate::syntax::ast::{Ast, Ident};
use crate::syntax::{Names, OptionalItems, Parsed, SourceMap, TokenSpan};
use crate::tree::{ExprId, FunctionId, GlobalId, Program};
use crate::types::{Struct, Type};
use crate::{InternalNames, Options, Symbols};

pub struct Checked {
    pub program: Program,
    pub entry: Option<FunctionId>,
    /// The statics whose initialisers must run even if nothing reads them.
    pub eager_statics: Vec<GlobalId>,
    pub symbols: Symbols,
    pub watched: Option<Watched>,
    pub work: usize,
    pub has_glsl: bool,
}

/// The diagnostics include the parser's.
pub fn check(parsed: &Parsed, options: &Options) -> (Checked, Vec<Diagnostic>) {
    let mut checker = Checker::new(parsed, options);
    // An editor lists every name, needed or not.
    let needed = if options.symbols { Vec::new() } else { parsed.optional.needed(parsed) };
    let items = parsed.ast.items.iter().enumerate().filter(|(index, _)| needed.get(*index) != Some(&false));
    checker.top_level(items.map(|(_, item)| item));
    let entry = checker.entry(options);
    while let Some(function) = checker.queue.pop_front() {
        checker.body(function);
    }
    if let Some(entry) = entry {
        checker.is_too_large(checker.program.functions[entry].span);
    }
    checker.mark_mutating_methods();
    let eager_statics = checker.eager_statics();
    let mut diagnostics = checker.final_diagnostics(entry, &eager_statics, parsed, options);
    checker.offer_renames(&mut diagnostics);
    crate::rewrite::add_fixes(parsed, &checker.glsl.findings, &mut diagnostics);
    let watched = options.watch.as_ref().and_then(|watch| checker.watched(&watch.location));
    let symbols = checker.symbols();
    let (work, has_glsl) = (checker.work, !checker.glsl.findings.is_empty());
    (Checked { program: checker.program, entry, eager_statics, symbols, watched, work, has_glsl }, diagnostics)
}

struct Checker<'a> {
    ast: &'a Ast,
    names: &'a Names,
    map: &'a SourceMap,
    /// Some of the text is missing, so a name that seems unknown may well be declared.
    is_text_missing: bool,
    omitted_functions: &'a [Arc<str>],
    optional: &'a OptionalItems,
    internal: InternalNames,
    program: Program,
    scopes: Scopes,
    cx: Context,
    findings: Findings,
    glsl: glsl::GlslUses,
    recorder: Recorder,
    templates: Templates<'a>,
    bodies: FxHashMap<FunctionId, Body<'a>>,
    queue: VecDeque<FunctionId>,
    /// The scope of each struct and enum.
    members: FxHashMap<Type, ScopeId>,
    /// What each instance of a struct template was made with.
    arguments: FxHashMap<Handle<Struct>, Vec<Argument>>,
    /// The structs whose closing brace has not been reached, outermost first.
    incomplete: Vec<Handle<Struct>>,
    /// The objects that each method is called on. They are written if it turns out to change `this`.
    receivers: FxHashMap<FunctionId, Vec<ExprId>>,
    /// The constant buffer of loose globals.
    loose: Option<GlobalId>,
    /// For each member of that buffer, the edit that would make it `static`.
    loose_fixes: Vec<Option<(FilePath, TextEdit)>>,
    has_bit_fields: bool,
    is_traced: bool,
    /// Whether `half` and the `min` types are the 16-bit types.
    has_16_bit_types: bool,
    /// The variable whose first value is being checked. To DXC it is in scope already.
    initializing: Option<Ident>,
    /// The scalar constants that DXC folds only in its optimiser, and the declared names that stand for such.
    late_constants: FxHashSet<ExprId>,
    late_names: FxHashSet<TokenSpan>,
    /// The declared names of the globals that share a name with an intrinsic which was called before them.
    ambiguous_names: FxHashSet<TokenSpan>,
    /// Expressions and constant numbers made so far.
    work: usize,
}

/// The scope and the declaration that are being checked.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    owner: Owner,
    function: Option<FunctionId>,
    in_loop: bool,
    in_switch: bool,
    /// In a `switch`, with no loop in between.
    takes_labels: bool,
    in_library: bool,
    /// A constant condition skips this code, so DXC does not check its indices or look for the bodies of its calls.
    is_skipped: bool,
    /// Inside a template: the use that asked for this instance.
    instance: Option<TokenSpan>,
}

impl Context {
    fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            owner: Owner::Unit,
            function: None,
            in_loop: false,
            in_switch: false,
            takes_labels: false,
            in_library: false,
            is_skipped: false,
            instance: None,
        }
    }
}

impl<'a> Checker<'a> {
    fn new(parsed: &'a Parsed, options: &Options) -> Self {
        let scopes = Scopes::new(&parsed.names);
        Self {
            ast: &parsed.ast,
            names: &parsed.names,
            map: &parsed.map,
            is_text_missing: parsed.incomplete,
            omitted_functions: &parsed.omitted_functions,
            optional: &parsed.optional,
            internal: options.internal.clone(),
            program: Program::default(),
            cx: Context::new(scopes.global),
            scopes,
            findings: Findings::default(),
            glsl: glsl::GlslUses::default(),
            recorder: Recorder::new(options),
            templates: Templates::default(),
            bodies: FxHashMap::default(),
            queue: VecDeque::new(),
            members: FxHashMap::default(),
            arguments: FxHashMap::default(),
            incomplete: Vec::new(),
            receivers: FxHashMap::default(),
            loose: None,
            loose_fixes: Vec::new(),
            has_bit_fields: false,
            is_traced: options.trace.is_some(),
            has_16_bit_types: options.host.is_none() && type_names::names_16_bit_type(parsed),
            initializing: None,
            late_constants: FxHashSet::default(),
            late_names: FxHashSet::default(),
            ambiguous_names: FxHashSet::default(),
            work: 0,
        }
    }

    fn within<T>(&mut self, cx: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cx, cx);
        let result = check(self);
        self.cx = outer;
        result
    }

    fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { scope, ..self.cx }, check)
    }

    fn skipped_if<T>(&mut self, is_skipped: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cx.is_skipped;
        self.cx.is_skipped |= is_skipped;
        let result = check(self);
        self.cx.is_skipped = outer;
        result
    }

    fn spelling(&self, name: Ident) -> &'a str {
        &self.names[name.symbol]
    }

    fn ty(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    fn span(&self, expr: ExprId) -> TokenSpan {
        self.program.exprs[expr].span
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }
}

/// Adds to one of the typed tree's arenas, whose nodes carry their own spans.
fn append<T>(arena: &mut naga::Arena<T>, node: T) -> Handle<T> {
    arena.append(node, naga::Span::UNDEFINED)
}
