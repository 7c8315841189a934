//! Turns a syntax tree into a checked [`Pipeline`].
//!
//! The steps run in the order in which their diagnostics are listed: declarations, constants, the pragma, buffers, each
//! pass by itself, and then the passes together in frame order. No error stops a later step.

mod buffers;
mod calls;
mod code;
mod declarations;
mod filter;
mod finish;
mod fold;
mod frame;
mod lifetime;
mod params;
mod pass_builder;
mod plain;
mod pragma;
mod references;
mod requirements;
mod settings;
mod slots;
mod statements;
mod values;
mod variables;

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::keys::{Key, PipelineKey};
use passlab_model::pipeline::{Pipeline, Value};
use passlab_model::source::{FilePath, Span, stem};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::ProjectFacts;
use crate::hlsl::TopLevel;
use crate::syntax::{self, Defines, SourceFile};
use crate::{codes, limits};
use buffers::DeclaredBuffer;
pub(crate) use code::DEFAULT_ENTRY;
pub(crate) use pass_builder::{default_mode, default_nanite};
pub use slots::{READ_SUFFIXES, WRITE_SUFFIXES};
use variables::Variable;

/// A checked `.dsp` file.
#[derive(Clone, Debug)]
pub struct Bound {
    pub file: SourceFile,
    /// The diagnostics of every stage, except those that the file suppresses.
    pub diagnostics: Vec<Diagnostic>,
    /// While there are errors, this holds only what the binder understood. An editor can use it, but it must not run.
    pub pipeline: Pipeline,
    /// For each pass of `pipeline`, the reason why it can be neither compiled nor run, if there is one.
    pub pass_faults: Vec<Option<String>>,
    /// The names and values of the constants, which `pipeline` has folded away.
    pub constants: Vec<(String, Value)>,
}

impl Bound {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Parses and checks a `.dsp` file. Without `facts`, references to materials, shader files and layers are not checked.
pub fn bind(path: &FilePath, text: &str, defines: &Defines, facts: Option<&dyn ProjectFacts>) -> Bound {
    let file = syntax::parse(path, text, defines);
    let mut binder = Binder::new(&file, facts);
    let (pragma, mut passes) = binder.declarations();
    binder.initializers();
    binder.parameters();
    if let Some((pragma, _)) = pragma {
        binder.pragma(pragma);
    }
    binder.buffer_keys();
    passes.iter_mut().for_each(|pass| binder.pass(pass));
    binder.shared_code(&passes);
    binder.check_frame(&passes);
    if facts.is_none() && !file.has_errors() {
        let message = "materials, shader files and layers were not checked, as there is no project to look in";
        binder.error(codes::REFERENCES_UNCHECKED, pragma.map(|(_, line)| line).unwrap_or_default(), message);
    }
    let constants = binder.constants();
    let (diagnostics, pipeline, pass_faults) = binder.finish(passes);
    Bound { file, diagnostics, pipeline, pass_faults, constants }
}

struct Binder<'a> {
    file: &'a SourceFile,
    facts: Option<&'a dyn ProjectFacts>,
    diagnostics: Vec<Diagnostic>,
    /// Each step fills in its part. The buffers and the passes are added last.
    pipeline: Pipeline,
    variables: Vec<Variable<'a>>,
    buffers: Vec<DeclaredBuffer<'a>>,
    names: FxHashMap<&'a str, Global>,
    /// The file's own `hlsl` block.
    shared: Option<(syntax::HlslBlock, TopLevel)>,
    gaps: ParseGaps<'a>,
}

/// Uniforms, constants and buffers share one namespace. Each variant holds an index into the binder's list.
#[derive(Clone, Copy)]
enum Global {
    Variable(usize),
    Buffer(usize),
}

/// Records what syntax errors kept the parser from reading. A check that depends on such text reports nothing.
#[derive(Default)]
struct ParseGaps<'a> {
    /// Some declaration or statement did not parse.
    any: bool,
    pragma: bool,
    /// A comment or a bracket was never closed, so the rest of the file was not parsed.
    rest: bool,
    names: FxHashSet<&'a str>,
}

impl ParseGaps<'_> {
    fn may_hide(&self, name: &str) -> bool {
        self.rest || self.names.contains(name)
    }
}

impl<'a> Binder<'a> {
    fn new(file: &'a SourceFile, facts: Option<&'a dyn ProjectFacts>) -> Self {
        let swallows = [codes::UNCLOSED_COMMENT.code, codes::UNEXPECTED_END.code];
        let rest = file.diagnostics.iter().any(|diagnostic| swallows.contains(&diagnostic.code));
        let pipeline =
            PipelineKey::with_defaults(Pipeline { name: stem(&file.path).to_owned(), ..Pipeline::default() });
        Self {
            file,
            facts,
            diagnostics: Vec::new(),
            pipeline,
            variables: Vec::new(),
            buffers: Vec::new(),
            names: FxHashMap::default(),
            shared: None,
            gaps: ParseGaps { any: rest, rest, ..ParseGaps::default() },
        }
    }

    fn at(&self, rule: Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        rule.at(self.file.locate(span), message)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, rule: Rule, span: Span, message: impl Into<String>) {
        self.report(self.at(rule, span, message));
    }

    /// Suggests the declared name that is closest to `written`, until the file has too many diagnostics for that to be
    /// cheap.
    fn with_name_suggestion<'n>(
        &self,
        unknown: Diagnostic,
        written: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Diagnostic {
        if self.diagnostics.len() < limits::GUESSES { unknown.with_suggestion(written, known) } else { unknown }
    }

    /// Reports a diagnostic and returns `None`.
    fn fail<T>(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> Option<T> {
        self.error(rule, span, message);
        None
    }

    /// Reports a diagnostic that also points at a second place.
    fn error_with_label(&mut self, rule: Rule, span: Span, message: impl Into<String>, (other, label): (Span, &str)) {
        self.report(self.at(rule, span, message).with_label(self.file.locate(other), label));
    }
}
