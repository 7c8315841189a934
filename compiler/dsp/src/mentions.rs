//! Every word of a pipeline that stands for something, found from the syntax alone.

use passlab_model::Word;
use passlab_model::frame::{Format, Injection, Requirement, Resolution, ViewKind};
use passlab_model::pipeline::{Blend, Cull, MeshMode, Usage, ValueType};
use passlab_model::source::Span;

use crate::keys::*;
use crate::syntax::{self, DeclarationKind, Expr, ExprKind, Name, PassStatementKind, SourceFile};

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
    /// For a string, its content.
    pub name: String,
    pub span: Span,
    pub declares: bool,
    /// The index of the declaration that it is in.
    pub within: usize,
}

/// In source order.
pub fn mentions(file: &SourceFile) -> Vec<Mention> {
    let mut finder = Finder { file, found: Vec::new(), within: 0 };
    for (index, declaration) in file.declarations.iter().enumerate() {
        finder.within = index;
        for tag in declaration.doc.tags() {
            finder.word::<DocTag>(&tag.key, Span { end: tag.span.start + 1 + tag.key.len() as u32, ..tag.span });
        }
        match &declaration.kind {
            DeclarationKind::Pragma(pragma) if pragma.name.text == "pipeline" => {
                pragma.arguments.iter().for_each(|argument| finder.pragma_argument(argument));
            }
            DeclarationKind::Variables(variables) => finder.variables(variables),
            DeclarationKind::Buffer(buffer) => finder.buffer(buffer),
            DeclarationKind::Pass(pass) => finder.pass(pass),
            _ => {}
        }
    }
    finder.found.sort_by_key(|mention| mention.span.start);
    finder.found
}

struct Finder<'a> {
    file: &'a SourceFile,
    found: Vec<Mention>,
    within: usize,
}

impl Finder<'_> {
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

    fn key<K: Key>(&mut self, name: &Name) -> Option<K> {
        let key = K::parse(&name.text)?;
        self.add(Role::Key { doc: key.doc(), takes: key.takes(), default: key.default() }, &name.text, name.span);
        Some(key)
    }

    /// Each name in `expr` that is one of `W`.
    fn words<W: Word>(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let ExprKind::Name(name) = &part.kind {
                self.word::<W>(name, part.span);
            }
        });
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
        let (Some(key), span) = (self.key(&argument.key), argument.value_span) else { return };
        let members = crate::hlsl::identifiers(&self.file.text, span).into_iter().map(|member| member.span);
        let file = self.file;
        match key {
            PipelineKey::Order => {}
            PipelineKey::Injection => self.word::<Injection>(&argument.value, span),
            PipelineKey::Views => members.for_each(|member| self.word::<ViewKind>(file.slice(member), member)),
            PipelineKey::Requires => members.for_each(|member| self.word::<Requirement>(file.slice(member), member)),
            PipelineKey::Enabled => members.for_each(|member| self.add(Role::Variable, file.slice(member), member)),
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
            match self.key(&argument.key) {
                Some(BufferKey::Resolution) => self.words::<Resolution>(&argument.value),
                Some(BufferKey::Clear) if argument.value.word() == Some("None") => {}
                _ => self.value(&argument.value),
            }
        }
    }

    fn pass(&mut self, pass: &syntax::Pass) {
        self.declare(Role::Pass, &pass.name);
        self.word::<Kind>(&pass.kind.text, pass.kind.span);
        for statement in &pass.statements {
            match &statement.kind {
                PassStatementKind::Setting(setting) => {
                    self.key(&setting.key).into_iter().for_each(|key| self.setting(key, setting.value.bare()));
                }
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

    fn setting(&mut self, key: PassKey, value: &Expr) {
        match (key, &value.kind) {
            (PassKey::Injection, _) => self.word::<Injection>(self.file.slice(value.span), value.span),
            (PassKey::Material, ExprKind::String(name)) => self.add(Role::Material, name.trim(), value.span),
            (PassKey::Shader, ExprKind::String(path)) => self.add(Role::Shader, path.trim(), value.span),
            (PassKey::Entry, ExprKind::String(name) | ExprKind::Name(name)) => {
                self.add(Role::Entry, name.trim(), value.span)
            }
            (PassKey::Dispatch, ExprKind::Name(name)) => self.add(Role::Buffer, name, value.span),
            (PassKey::Dispatch, ExprKind::Binary { left, right, .. })
                if left.word().is_some_and(|name| !self.is_variable(name)) =>
            {
                self.setting(key, left.bare());
                self.value(right);
            }
            (PassKey::Filter, _) => self.filter(value),
            (PassKey::Mode, _) => self.words::<MeshMode>(value),
            (PassKey::Cull, _) => self.words::<Cull>(value),
            (PassKey::Blend, _) => self.words::<Blend>(value),
            (PassKey::Usage, _) => self.words::<Usage>(value),
            (PassKey::Depth, ExprKind::Call { callee, arguments }) => {
                self.words::<DepthWord>(callee);
                arguments.iter().for_each(|argument| self.setting(PassKey::Dispatch, argument.value.bare()));
            }
            (PassKey::Depth, _) => self.words::<DepthWord>(value),
            (PassKey::Nanite, ExprKind::Call { callee, arguments }) => {
                self.words::<NaniteWord>(callee);
                arguments.iter().for_each(|argument| self.value(&argument.value));
            }
            (PassKey::Nanite, _) => self.words::<NaniteWord>(value),
            _ => self.value(value),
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
