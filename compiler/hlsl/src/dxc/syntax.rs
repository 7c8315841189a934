//! Declarations and statements that our grammar allows and DXC's does not.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::{Span, TextEdit};

use super::{attribute, is_users};
use crate::syntax::ast::{Case, ExprKind, Function, Item, Modifier, Stmt, StmtId, StmtKind, Type, UnaryOp, Variables};
use crate::syntax::type_names::{self, ScalarName, Shape};
use crate::syntax::{Parsed, TokenSpan};
use crate::types::Class;
use crate::{codes, limits};

/// What a declaration declares.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Declared {
    Global,
    Local,
    Field,
    Parameter,
    Function,
}

impl Declared {
    fn name(self) -> &'static str {
        match self {
            Self::Global => "a global variable",
            Self::Local => "a local variable",
            Self::Field => "a field",
            Self::Parameter => "a parameter",
            Self::Function => "a function",
        }
    }

    fn refuses(self, modifier: Modifier, is_static: bool) -> bool {
        use Modifier::*;
        match modifier {
            In | Out | InOut => self != Self::Parameter,
            Inline => self != Self::Function,
            Extern => self != Self::Global || is_static,
            Uniform => is_static || !matches!(self, Self::Global | Self::Parameter),
            Static => self == Self::Parameter,
            Const | Volatile => self == Self::Field && !is_static,
            NoInterpolation | NoPerspective | Linear | Centroid | Sample => matches!(self, Self::Global | Self::Local),
            Shared => self == Self::Local,
            GroupShared => matches!(self, Self::Function | Self::Parameter) || (self == Self::Field && !is_static),
            Export | RowMajor | ColumnMajor | Unorm | Snorm | Precise | GloballyCoherent => false,
        }
    }
}

const CONFLICTING_ATTRIBUTES: [[&str; 2]; 2] = [["branch", "flatten"], ["loop", "unroll"]];

pub fn check(parsed: &Parsed) -> Vec<Diagnostic> {
    let mut lints = Lints { parsed, found: Vec::new() };
    lints.items(&parsed.ast.items, Declared::Global);
    parsed.ast.stmts().for_each(|statement| lints.statement(statement));
    lints.found
}

struct Lints<'a> {
    parsed: &'a Parsed,
    found: Vec<Diagnostic>,
}

fn token(index: u32) -> TokenSpan {
    TokenSpan { start: index, end: index + 1 }
}

impl<'a> Lints<'a> {
    fn report(&mut self, rule: Rule, span: TokenSpan, what: &str, help: &str, fix: Option<(&str, Vec<TextEdit>)>) {
        if self.found.len() < limits::DIAGNOSTICS && is_users(self.parsed, span) {
            let error = self.parsed.map.diagnostic(rule, span, format!("DXC refuses {what}")).with_help(help);
            self.found.push(match fix {
                Some((title, edits)) => error.with_fix(title, edits),
                None => error,
            });
        }
    }

    fn refuse(&mut self, span: TokenSpan, what: &str, help: &str) {
        self.report(codes::NOT_PORTABLE_SYNTAX, span, what, help, None);
    }

    fn spelling(&self, index: u32) -> &'a str {
        self.parsed.map.spelling(token(index), &self.parsed.names)
    }

    /// Where the token stands, unless a macro gave it.
    fn place(&self, index: u32) -> Option<Span> {
        self.parsed.map.written(token(index)).map(|_| self.parsed.map.location(token(index)).span)
    }

    fn items(&mut self, items: &[Item], declared: Declared) {
        for item in items {
            match item {
                Item::Variables(variables) if is_users(self.parsed, variables.span) => {
                    self.variables(variables, declared);
                }
                Item::Function(function) if is_users(self.parsed, function.span) => self.function(function),
                Item::Struct(record) if is_users(self.parsed, record.span) => {
                    self.items(&record.members, Declared::Field);
                    if declared == Declared::Local {
                        self.local_members(&record.members);
                    }
                }
                Item::Namespace(namespace) => self.group(namespace.span, &namespace.items, declared),
                Item::ConstantBuffer(buffer) => self.group(buffer.span, &buffer.members, declared),
                _ => {}
            }
        }
    }

    fn local_members(&mut self, members: &[Item]) {
        for member in members {
            let (span, what) = match member {
                Item::Variables(it) if it.ty.modifiers.has(Modifier::Static) => (it.span, "a `static` variable"),
                Item::Function(it) if it.template.is_some() => (it.path.name.span, "a template"),
                _ => continue,
            };
            self.refuse(
                span,
                &format!("{what} in a struct that is inside a function"),
                "declare it outside the struct",
            );
        }
    }

    fn group(&mut self, span: TokenSpan, members: &[Item], declared: Declared) {
        if declared != Declared::Global {
            self.refuse(token(span.start), "this inside a function or a struct", "move it to the top of the file");
        } else if is_users(self.parsed, span) {
            self.items(members, declared);
        }
    }

    fn variables(&mut self, variables: &Variables, declared: Declared) {
        self.declared_type(&variables.ty, declared);
        let [is_static, is_const] = [Modifier::Static, Modifier::Const].map(|it| variables.ty.modifiers.has(it));
        let shape = self.numeric(&variables.ty).map(|(_, shape)| shape);
        for declarator in &variables.declarators {
            if let Some(semantic) = declarator.semantic.filter(|_| declared == Declared::Local) {
                self.refuse(semantic.span, "a semantic on a local variable", "remove it");
            }
            let is_scalar = declarator.dimensions.is_empty() && shape.is_none_or(|shape| shape == Shape::Scalar);
            let value = declarator.initializer.map(|value| self.parsed.ast[value].span);
            let is_inside = value.is_some_and(|value| value.end <= variables.span.end);
            if declared == Declared::Field && is_static && is_inside && !(is_const && is_scalar) {
                let what = "a value inside the struct for a `static` member that is not a constant scalar";
                self.refuse(declarator.name.span, what, "give the value after the struct, or declare a global");
            }
        }
    }

    fn numeric(&self, ty: &Type) -> Option<(ScalarName, Shape)> {
        type_names::numeric(&self.parsed.names[ty.path.name.symbol])
    }

    fn declared_type(&mut self, ty: &Type, declared: Declared) {
        let name = &self.parsed.names[ty.path.name.symbol];
        if ty.path.arguments.is_empty() && name.starts_with("RWTexture") && type_names::TEMPLATES.contains(&name) {
            let fix =
                self.place(ty.path.span.end - 1).map(|name| ("Add `<float4>`", vec![insertion(name.end, "<float4>")]));
            let what = format!("a `{name}` without the type of its texels");
            self.report(codes::NOT_PORTABLE_SYNTAX, ty.path.span, &what, "add `<float4>`", fix);
        }
        let is_static = ty.modifiers.has(Modifier::Static);
        for &(modifier, word) in Modifier::ALL.iter().filter(|(modifier, _)| ty.modifiers.has(*modifier)) {
            let target = match (modifier, self.numeric(ty)) {
                (Modifier::RowMajor | Modifier::ColumnMajor, Some((_, Shape::Scalar | Shape::Vector(_)))) => {
                    "anything but a matrix"
                }
                (Modifier::Unorm | Modifier::Snorm, Some((ScalarName::Int | ScalarName::Uint, _))) => "integers",
                _ if !declared.refuses(modifier, is_static) => continue,
                _ if declared.refuses(modifier, false) => declared.name(),
                _ => "a `static` variable",
            };
            // The tree does not keep where a modifier stands, and `inout` counts as `in` and `out` too.
            let TokenSpan { start, end } = ty.path.span;
            let is_modifier = |at: &u32| Modifier::ALL.iter().any(|(_, word)| *word == self.spelling(*at));
            let mut around = (0..start).rev().take_while(is_modifier).chain((end..).take_while(is_modifier));
            let Some(at) = around.find(|&at| self.spelling(at) == word) else { continue };
            let removal = self.place(at).zip(self.place(at + 1)).filter(|(own, next)| own.end + 1 == next.start);
            let edit =
                removal.map(|(own, next)| TextEdit { span: Span { end: next.start, ..own }, text: String::new() });
            let fix = edit.map(|edit| ("Remove it", vec![edit]));
            self.report(codes::NOT_PORTABLE_SYNTAX, token(at), &format!("`{word}` on {target}"), "remove it", fix);
        }
    }

    fn function(&mut self, function: &Function) {
        self.declared_type(&function.result, Declared::Function);
        for parameter in &function.parameters {
            self.declared_type(&parameter.ty, Declared::Parameter);
            let is_object = Class::named(&self.parsed.names[parameter.ty.path.name.symbol]).is_some();
            if parameter.is_unsized() && !is_object && self.found.len() < limits::DIAGNOSTICS {
                let message = "DXC does not pass the values of an array without a size, and may refuse their use";
                let warning =
                    self.parsed.map.diagnostic(codes::MAY_BE_REFUSED, parameter.declarator.name.span, message);
                self.found.push(warning.with_help("give it a size, which may be a template's parameter"));
            }
            let default = parameter.declarator.initializer.map(|default| &self.parsed.ast[default]);
            if let Some(list) = default.filter(|default| matches!(default.kind, ExprKind::List(_))) {
                self.refuse(list.span, "a list in braces as a default", "use a constructor, or a named constant");
            }
        }
        let name = function.path.name;
        if let Some(operator) = self.parsed.names[name.symbol].strip_prefix("operator")
            && (matches!(operator, "++" | "--")
                || (operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=")))
        {
            self.refuse(name.span, &format!("an overload of `{operator}`"), "make it a method with a name");
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let ast = &self.parsed.ast;
        if !statement.attributes.is_empty() {
            self.attributes(statement);
        }
        match &statement.kind {
            // After a missing `}`, what seems to be local may not be.
            StmtKind::Declaration(items) if !self.parsed.diagnostics.iter().any(Diagnostic::stops_drawing) => {
                self.items(items, Declared::Local);
            }
            &StmtKind::For { init: Some(init), body, .. } => {
                let StmtKind::Block(body) = &ast[body].kind else { return };
                let counters = || self.declared_by(init).flat_map(|it| &it.declarators).map(|it| it.name.symbol);
                let inner = body.iter().flat_map(|&id| self.declared_by(id)).flat_map(|it| &it.declarators);
                let repeated = inner.map(|it| it.name).find(|name| counters().any(|counter| counter == name.symbol));
                if let Some(name) = repeated {
                    let what = "a variable with the name of its loop's own in HLSL 2021";
                    self.report(codes::REDECLARED_COUNTER, name.span, what, "rename it", None);
                }
            }
            StmtKind::Switch { cases, .. } => self.cases(cases, statement.span),
            _ => {}
        }
    }

    fn attributes(&mut self, statement: &Stmt) {
        let find = |name| attribute(self.parsed, &statement.attributes, name);
        for [one, other] in CONFLICTING_ATTRIBUTES {
            if let Some(found) = find(one).and(find(other)) {
                self.refuse(found.span, &format!("`[{one}]` together with `[{other}]`"), "keep one of them");
            }
        }
        let Some(&count) = find("unroll").and_then(|unroll| unroll.arguments.first()) else { return };
        let count = &self.parsed.ast[count];
        let first = self.spelling(count.span.start);
        let is_name =
            first.starts_with(char::is_alphabetic) && first != "sizeof" && type_names::numeric(first).is_none();
        match count.kind {
            ExprKind::Binary { .. } | ExprKind::Call { .. } if is_name => {
                self.refuse(count.span, "a count that starts with a name and goes on", "put it in parentheses");
            }
            ExprKind::Unary { op: UnaryOp::Negate, operand }
                if matches!(self.parsed.ast[operand].kind, ExprKind::Int { value: 1.., .. }) =>
            {
                self.refuse(count.span, "a negative count", "give the most iterations");
            }
            _ => {}
        }
    }

    fn declared_by(&self, statement: StmtId) -> impl Iterator<Item = &'a Variables> + use<'a> {
        let items = if let StmtKind::Declaration(items) = &self.parsed.ast[statement].kind { &items[..] } else { &[] };
        items.iter().filter_map(|item| if let Item::Variables(variables) = item { Some(variables) } else { None })
    }

    fn cases(&mut self, cases: &[Case], switch: TokenSpan) {
        let Some((last, others)) = cases.split_last() else { return };
        if let Some(label) = last.labels.last().filter(|_| last.body.is_empty()) {
            let colon = self.place(label.span.start).and(self.place(label.span.end));
            let fix = colon.map(|colon| ("Add `break;`", vec![insertion(colon.end, " break;")]));
            self.report(codes::NOT_PORTABLE_SYNTAX, label.span, "a label with no statement", "add `break;`", fix);
        }
        for case in others {
            let variables = case.body.iter().flat_map(|&id| self.declared_by(id));
            let mut locals =
                variables.filter(|it| !it.ty.modifiers.has(Modifier::Static)).flat_map(|it| &it.declarators);
            if let Some(local) = locals.find(|it| it.initializer.is_some())
                && self.found.len() < limits::DIAGNOSTICS
            {
                let fix = self.braces(case, switch).map(|edits| ("Put the case in braces", edits));
                let what = "a `case` that jumps past a variable's first value";
                self.report(codes::NOT_PORTABLE_SYNTAX, local.name.span, what, "put this case in braces", fix);
            }
        }
    }

    /// `None` if a later case may use a variable of this one.
    fn braces(&self, case: &Case, switch: TokenSpan) -> Option<Vec<TextEdit>> {
        let (ast, names) = (&self.parsed.ast, &self.parsed.names);
        let body = ast[*case.body.first()?].span.to(ast[*case.body.last()?].span);
        let mut declared = case.body.iter().flat_map(|&id| self.declared_by(id)).flat_map(|it| &it.declarators);
        if declared.any(|it| (body.end..switch.end).any(|at| self.spelling(at) == &names[it.name.symbol])) {
            return None;
        }
        let (colon, end) = (self.place(body.start - 1)?, self.place(body.end - 1)?);
        Some(vec![insertion(colon.end, " {"), insertion(end.end, " }")])
    }
}

fn insertion(at: u32, text: &str) -> TextEdit {
    TextEdit { span: Span { start: at, end: at }, text: text.to_owned() }
}
