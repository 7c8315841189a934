//! From a syntax tree to a checked [`Pipeline`]. The steps run in the order in which their diagnostics are listed.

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
use crate::hlsl::Outline;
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
    /// Of every stage, less those that the file suppresses.
    pub diagnostics: Vec<Diagnostic>,
    /// While there are errors, this is only what could be made of the file: fit for an editor, not to be run.
    pub pipeline: Pipeline,
    /// For each pass of `pipeline`, why it can be neither compiled nor run, if so.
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
    /// Filled as the steps go, but for its buffers and passes.
    pipeline: Pipeline,
    variables: Vec<Variable<'a>>,
    buffers: Vec<DeclaredBuffer<'a>>,
    names: FxHashMap<&'a str, Global>,
    /// The file's own `hlsl` block.
    shared: Option<(syntax::HlslBlock, Outline)>,
    gaps: ParseGaps<'a>,
}

/// Uniforms, constants and buffers share their names. Each case holds an index.
#[derive(Clone, Copy)]
enum Global {
    Variable(usize),
    Buffer(usize),
}

/// What syntax errors have hidden. Checks that would need it stay silent.
#[derive(Default)]
struct ParseGaps<'a> {
    /// Some declaration or statement did not parse.
    any: bool,
    pragma: bool,
    /// Something was left open and swallowed the rest of the file.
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

    /// Offers the one of the file's own names that `written` is close to.
    fn with_name_suggestion<'n>(
        &self,
        unknown: Diagnostic,
        written: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Diagnostic {
        if self.diagnostics.len() < limits::GUESSES { unknown.with_suggestion(written, known) } else { unknown }
    }

    /// Reports, and has no value to give.
    fn fail<T>(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> Option<T> {
        self.error(rule, span, message);
        None
    }

    /// Reports with a label on a second place.
    fn error_with_label(&mut self, rule: Rule, span: Span, message: impl Into<String>, (other, label): (Span, &str)) {
        self.report(self.at(rule, span, message).with_label(self.file.locate(other), label));
    }
}
