//! Finds every name and keyword of a pipeline and what it refers to, from the syntax alone. Hover, rename and the index
//! use it.

use passlab_model::Word;
use passlab_model::frame::{Format, Injection, Resolution};
use passlab_model::keys::*;
use passlab_model::order::Order;
use passlab_model::pipeline::{KindWord, MeshMode, ValueType};
use passlab_model::source::Span;

use crate::syntax::{self, DeclarationKind, Expr, ExprKind, Name, PassStatementKind, SourceFile};
use crate::words::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Variable,
    Buffer,
    Pass,
    /// The name of a read, a write or a param inside its pass.
    Slot,
    Entry,
    Material,
    Shader,
    Function,
    Key {
        doc: &'static str,
        takes: &'static str,
        default: &'static str,
    },
    /// A word of the language, with its doc.
    Word(&'static str),
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub role: Role,
    /// For a string, this is its content without the quotes.
    pub name: String,
    pub span: Span,
    pub declares: bool,
    /// The index of the declaration that it is in.
    pub within: usize,
}

/// The mentions are in source order.
pub fn mentions(file: &SourceFile) -> Vec<Mention> {
    let mut collector = MentionCollector { file, found: Vec::new(), within: 0 };
    for (index, declaration) in file.declarations.iter().enumerate() {
        collector.within = index;
        for tag in declaration.doc.tags() {
            collector.word::<DocTag>(&tag.key, Span { end: tag.span.start + 1 + tag.key.len() as u32, ..tag.span });
        }
        match &declaration.kind {
            DeclarationKind::Pragma(pragma) if pragma.name.text == "pipeline" => {
                pragma.arguments.iter().for_each(|argument| collector.pragma_argument(argument));
            }
            DeclarationKind::Variables(variables) => collector.variables(variables),
            DeclarationKind::Buffer(buffer) => collector.buffer(buffer),
            DeclarationKind::Pass(pass) => collector.pass(pass),
            _ => {}
        }
    }
    collector.found.order_by_key(|mention| mention.span.start);
    collector.found
}

struct MentionCollector<'a> {
    file: &'a SourceFile,
    found: Vec<Mention>,
    within: usize,
}

impl MentionCollector<'_> {
    fn add(&mut self, role: Role, name: &str, span: Span) {
        self.found.push(Mention { role, name: name.to_owned(), span, declares: false, within: self.within });
    }

    fn declare(&mut self, role: Role, Name { text, span }: &Name) {
        self.found.push(Mention { role, name: text.clone(), span: *span, declares: true, within: self.within });
    }

    fn word<W: Word>(&mut self, name: &str, span: Span) {
        if let Some(word) = W::parse(name) {
            self.add(Role::Word(word.doc()), name, span);
        }
    }

    fn listed_word(&mut self, words: &[WordEntry], name: &str, span: Span) {
        if let Some(word) = WordEntry::find(words, name) {
            self.add(Role::Word(word.doc), name, span);
        }
    }

    fn key<K: Key>(&mut self, name: &Name) -> Option<&'static KeyKind<K>> {
        let key = K::parse(&name.text)?;
        let Row { kind, takes, default, .. } = key.row();
        self.add(Role::Key { doc: key.doc(), takes, default }, &name.text, name.span);
        Some(kind)
    }

    /// Adds each name in `expr` that is one of `words`.
    fn listed_words(&mut self, words: &[WordEntry], expr: &Expr) {
        expr.walk(&mut |part| {
            if let ExprKind::Name(name) = &part.kind {
                self.listed_word(words, name, part.span);
            }
        });
    }

    fn words<W: Word>(&mut self, expr: &Expr) {
        self.listed_words(&WordEntry::all::<W>(), expr);
    }

    fn plain_value<Owner>(&mut self, key: &Plain<Owner>, expr: &Expr) {
        match key.words() {
            [] => self.value(expr),
            words => self.listed_words(words, expr),
        }
    }

    fn value(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.add(Role::Variable, name, expr.span),
            ExprKind::Call { callee, arguments } => {
                callee.word().into_iter().for_each(|name| self.add(Role::Function, name, callee.bare().span));
                arguments.iter().for_each(|argument| self.value(&argument.value));
            }
            _ => expr.children().into_iter().for_each(|child| self.value(child)),
        }
    }

    fn pragma_argument(&mut self, argument: &syntax::PragmaArgument) {
        let (Some(key), span) = (self.key::<PipelineKey>(&argument.key), argument.value_span) else { return };
        let members = crate::hlsl::identifiers(&self.file.text, span).into_iter().map(|member| member.span);
        let file = self.file;
        match key {
            KeyKind::Plain(plain) => {
                members.for_each(|member| self.listed_word(plain.words(), file.slice(member), member))
            }
            KeyKind::Special(SpecialPipelineKey::Injection) => self.word::<Injection>(&argument.value, span),
            KeyKind::Special(SpecialPipelineKey::Enabled) => {
                members.for_each(|member| self.add(Role::Variable, file.slice(member), member));
            }
        }
    }

    fn variables(&mut self, variables: &syntax::Variables) {
        self.word::<ValueType>(&variables.ty.text, variables.ty.span);
        for declarator in &variables.declarators {
            self.declare(Role::Variable, &declarator.name);
            declarator.initializer.iter().for_each(|value| self.value(value));
        }
    }

    fn buffer(&mut self, buffer: &syntax::Buffer) {
        self.declare(Role::Buffer, &buffer.name);
        self.word::<Format>(&buffer.format.text, buffer.format.span);
        for argument in &buffer.arguments {
            match self.key::<BufferKey>(&argument.key) {
                Some(KeyKind::Plain(plain)) => self.plain_value(plain, &argument.value),
                Some(KeyKind::Special(SpecialBufferKey::Resolution)) => self.words::<Resolution>(&argument.value),
                Some(KeyKind::Special(SpecialBufferKey::Clear)) if argument.value.word() == Some("None") => {}
                Some(KeyKind::Special(SpecialBufferKey::Clear | SpecialBufferKey::Size | SpecialBufferKey::Mips))
                | None => {
                    self.value(&argument.value);
                }
            }
        }
    }

    fn pass(&mut self, pass: &syntax::Pass) {
        self.declare(Role::Pass, &pass.name);
        self.word::<KindWord>(&pass.kind.text, pass.kind.span);
        for statement in &pass.statements {
            match &statement.kind {
                PassStatementKind::Setting(setting) => match self.key::<PassKey>(&setting.key) {
                    Some(KeyKind::Plain(plain)) => self.plain_value(plain, setting.value.bare()),
                    Some(KeyKind::Special(key)) => self.setting(*key, setting.value.bare()),
                    None => {}
                },
                PassStatementKind::Read(binding) | PassStatementKind::Write(binding) => {
                    binding.slot.iter().for_each(|slot| self.declare(Role::Slot, slot));
                    self.add(Role::Buffer, &binding.buffer.text, binding.buffer.span);
                }
                PassStatementKind::Param(setting) => {
                    self.declare(Role::Slot, &setting.key);
                    self.value(&setting.value);
                }
                PassStatementKind::Hlsl(_) | PassStatementKind::Broken => {}
            }
        }
    }

    fn setting(&mut self, key: SpecialPassKey, value: &Expr) {
        use SpecialPassKey::{Depth, Dispatch, Enabled, Entry, Filter, Material, Mode, Nanite, Shader, Threads};
        match (key, &value.kind) {
            (SpecialPassKey::Injection, _) => self.word::<Injection>(self.file.slice(value.span), value.span),
            (Material, ExprKind::String(name)) => self.add(Role::Material, name.trim(), value.span),
            (Shader, ExprKind::String(path)) => self.add(Role::Shader, path.trim(), value.span),
            (Entry, ExprKind::String(name) | ExprKind::Name(name)) => self.add(Role::Entry, name.trim(), value.span),
            (Dispatch, ExprKind::Name(name)) => self.add(Role::Buffer, name, value.span),
            (Dispatch, ExprKind::Binary { left, right, .. })
                if left.word().is_some_and(|name| !self.is_variable(name)) =>
            {
                self.setting(key, left.bare());
                self.value(right);
            }
            (Filter, _) => self.filter(value),
            (Mode, _) => self.words::<MeshMode>(value),
            (Depth, ExprKind::Call { callee, arguments }) => {
                self.words::<DepthWord>(callee);
                arguments.iter().for_each(|argument| self.setting(Dispatch, argument.value.bare()));
            }
            (Depth, _) => self.words::<DepthWord>(value),
            (Nanite, ExprKind::Call { callee, arguments }) => {
                self.words::<NaniteWord>(callee);
                arguments.iter().for_each(|argument| self.value(&argument.value));
            }
            (Nanite, _) => self.words::<NaniteWord>(value),
            (Enabled | Material | Shader | Entry | Threads | Dispatch, _) => self.value(value),
        }
    }

    fn filter(&mut self, expr: &Expr) {
        let ExprKind::Call { callee, arguments } = &expr.kind else {
            return expr.children().into_iter().for_each(|child| self.filter(child));
        };
        self.words::<FilterWord>(callee);
        if callee.word() == Some(FilterWord::Stencil.name()) {
            arguments.iter().for_each(|argument| self.value(&argument.value));
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        self.file.declarations.iter().any(|declaration| match &declaration.kind {
            DeclarationKind::Variables(group) => group.declarators.iter().any(|each| each.name.text == name),
            _ => false,
        })
    }
}
