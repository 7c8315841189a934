//! One file as the editor sees it: its namespace, and the locals at a place in it.

use passlab_dsp::syntax::{self, Declarator, FunctionBody, Name, SourceFile, Statement, StatementKind, TokenKind};
use passlab_model::source::Span;

use crate::editor::cursor::{Cursor, word_around};
use crate::material::Library;
use crate::material::eval::{Evaluator, Mode, Type};
use crate::material::graph::Graph;
use crate::material::report::Report;
use crate::material::scope::{Function, Scope};

pub(super) struct Document<'a> {
    pub library: &'a Library<'a>,
    pub file: &'a SourceFile,
    pub scope: &'a Scope<'a>,
}

pub(super) fn with_document<T>(
    library: &Library,
    path: &str,
    answer: impl FnOnce(&Document) -> Option<T>,
) -> Option<T> {
    let unit = library.unit(library.open(path)?);
    let scope = Scope::new(&unit.files, false, &mut Report::default());
    answer(&Document { library, file: unit.root(), scope: &scope })
}

/// A parameter or a local. One whose statement does not parse has only its name.
pub(super) struct Local<'a> {
    pub name: &'a Name,
    pub declared: Option<(&'a Name, &'a Declarator)>,
}

impl<'a> Document<'a> {
    pub fn cursor(&self, offset: u32) -> Cursor<'a> {
        Cursor::in_dream_shader(self.file, offset)
    }

    pub fn function_at(&self, offset: u32) -> Option<&'a Function<'a>> {
        self.scope.functions.iter().find(|function| {
            let end = match &function.syntax.body {
                FunctionBody::Graph(block) => block.span.end,
                FunctionBody::Custom(span) => span.end,
                FunctionBody::None => 0,
            };
            function.file.path == self.file.path && (function.syntax.name.span.end + 1..=end).contains(&offset)
        })
    }

    /// Every identifier of the file, those in `@custom` bodies last.
    pub fn identifiers(&self) -> Vec<Span> {
        let file = self.file;
        let in_bodies = file.raw_blocks.iter().flat_map(|block| syntax::tokenize(&file.path, &file.text, *block));
        let tokens = file.tokens.iter().copied().chain(in_bodies);
        tokens.filter(|token| token.kind == TokenKind::Identifier).map(|token| token.span).collect()
    }

    /// If the word is a part of `A::B`, returns all of that, and the name `A_B` that it stands for.
    pub fn qualified_name(&self, word: Span) -> Option<(Span, String)> {
        let (text, mut whole) = (&*self.file.text, word);
        while text[..whole.start as usize].ends_with("::") {
            whole.start = word_around(text, whole.start - 2).start;
        }
        while text[whole.end as usize..].starts_with("::") {
            whole.end = word_around(text, whole.end + 2).end;
        }
        let is_qualified = whole != word && !self.file.raw_blocks.iter().any(|block| block.touches(word.start));
        is_qualified.then(|| (whole, self.file.slice(whole).replace("::", "_")))
    }

    /// Whether `offset` is in a `@custom` function whose HLSL declares the name for itself.
    pub fn body_declares(&self, offset: u32, name: &str) -> bool {
        let body = self.function_at(offset).and_then(|function| function.custom.as_ref());
        body.is_some_and(|body| body.declared.contains(name))
    }

    /// Lists the parameters and locals that are in scope at `offset`, the outermost first.
    pub fn locals(&self, offset: u32) -> Vec<Local<'a>> {
        let Some(function) = self.function_at(offset) else { return Vec::new() };
        let parameters = function.syntax.parameters.iter();
        let mut locals: Vec<Local> = parameters
            .map(|item| Local { name: &item.declarator.name, declared: Some((&item.ty, &item.declarator)) })
            .collect();
        if let FunctionBody::Graph(block) = &function.syntax.body {
            block.statements.iter().for_each(|statement| collect_locals(statement, offset, &mut locals));
        }
        locals
    }

    /// The type of the expression in `span`.
    pub fn type_of(&self, span: Span) -> Option<Type> {
        let expr = syntax::parse_postfix(self.file, span).ok()?;
        let graph = Graph::new(self.file.locate(span));
        let mut evaluator = Evaluator::new(self.scope, &graph, self.file, Mode::Check);
        let locals = self.locals(span.start).into_iter().map(|local| {
            let ty = local.declared.map_or(Type::Unknown, |(ty, declarator)| {
                match evaluator.declared_type(ty, declarator) {
                    // Its length may be a local constant, which only a check of the whole function knows.
                    Type::Unknown if !declarator.dimensions.is_empty() => {
                        Type::array_of(evaluator.named_type(&ty.text, ty.span))
                    }
                    ty => ty,
                }
            });
            (local.name.text.as_str(), ty)
        });
        let locals: Vec<_> = locals.collect();
        Some(evaluator.type_of(&expr, &locals))
    }
}

fn collect_locals<'a>(statement: &'a Statement, offset: u32, locals: &mut Vec<Local<'a>>) {
    let is_declared = |name: &Name| name.span.start <= offset;
    let mut enter = |inner: &'a Statement| collect_locals(inner, offset, locals);
    match &statement.kind {
        StatementKind::Variables(variables) => {
            let declarators = variables.declarators.iter().filter(|declarator| is_declared(&declarator.name));
            locals.extend(
                declarators
                    .map(|declarator| Local { name: &declarator.name, declared: Some((&variables.ty, declarator)) }),
            );
        }
        StatementKind::Broken(names) => {
            locals
                .extend(names.iter().filter(|name| name.span.end < offset).map(|name| Local { name, declared: None }));
        }
        _ if !statement.span.touches(offset) => {}
        StatementKind::Block(block) => block.statements.iter().for_each(enter),
        StatementKind::If { then, otherwise, .. } => {
            [Some(then), otherwise.as_ref()].into_iter().flatten().for_each(|arm| enter(arm))
        }
        StatementKind::For { init, body, .. } => {
            [init.as_ref(), Some(body)].into_iter().flatten().for_each(|part| enter(part))
        }
        StatementKind::While { body, .. } | StatementKind::DoWhile { body, .. } => enter(body),
        _ => {}
    }
}
