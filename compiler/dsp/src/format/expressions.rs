use super::printer::Printer;
use crate::syntax::{Argument, Declarator, Expr, ExprKind, Setting, Storage, UnaryOp, Variables, quote};

pub(super) fn listed<T>(items: &[T], print: impl FnMut(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(", ")
}

impl Printer<'_> {
    pub(super) fn expr(&self, expr: &Expr) -> String {
        use ExprKind::*;
        match &expr.kind {
            Integer { .. } | Float { .. } | Bool(_) | Name(_) | Type(_) => self.file.slice(expr.span).to_owned(),
            String(content) => quote(content),
            Paren(inner) => format!("({})", self.expr(inner)),
            Unary { op, operand } => self.unary(*op, operand),
            Binary { op, left, right } => format!("{} {} {}", self.expr(left), op.spelling(), self.expr(right)),
            Assign { op, target, value } => {
                format!("{} {}= {}", self.expr(target), op.map_or("", |op| op.spelling()), self.expr(value))
            }
            Conditional { condition, then, otherwise } => {
                format!("{} ? {} : {}", self.expr(condition), self.expr(then), self.expr(otherwise))
            }
            Cast { ty, operand } => format!("({}){}", ty.text, self.expr(operand)),
            // Without the space, the dot would be lexed as part of the number.
            Member { object, member } if matches!(object.kind, Integer { .. } | Float { .. }) => {
                format!("{} .{}", self.expr(object), member.text)
            }
            Member { object, member } => format!("{}.{}", self.expr(object), member.text),
            Index { object, index } => format!("{}[{}]", self.expr(object), self.expr(index)),
            Call { callee, arguments } => {
                format!("{}({})", self.expr(callee), listed(arguments, |each| self.argument(each)))
            }
            List(items) if items.is_empty() => "{}".to_owned(),
            List(items) => format!("{{ {} }}", listed(items, |item| self.expr(item))),
        }
    }

    fn unary(&self, op: UnaryOp, operand: &Expr) -> String {
        let (sign, operand) = (op.spelling(), self.expr(operand));
        match op {
            UnaryOp::PostIncrement | UnaryOp::PostDecrement => operand + sign,
            UnaryOp::Plus | UnaryOp::Negate if operand.starts_with(sign) => format!("{sign} {operand}"),
            _ => format!("{sign}{operand}"),
        }
    }

    fn argument(&self, argument: &Argument) -> String {
        argument.name.as_ref().map(|name| format!("{} = ", name.text)).unwrap_or_default() + &self.expr(&argument.value)
    }

    pub(super) fn setting(&self, setting: &Setting) -> String {
        format!("{} = {}", setting.key.text, self.expr(&setting.value))
    }

    pub(super) fn declarator(&self, declarator: &Declarator) -> String {
        let mut text = declarator.name.text.clone();
        for length in &declarator.dimensions {
            text += &format!("[{}]", length.as_ref().map(|length| self.expr(length)).unwrap_or_default());
        }
        text + &declarator.initializer.as_ref().map(|value| format!(" = {}", self.expr(value))).unwrap_or_default()
    }

    pub(super) fn variables(&self, variables: &Variables) -> String {
        let storage = match variables.storage {
            Storage::None => "",
            Storage::Uniform => "uniform ",
            Storage::Static => "static ",
            Storage::Const => "const ",
            Storage::StaticConst => "static const ",
        };
        format!("{storage}{} {};", variables.ty.text, listed(&variables.declarators, |each| self.declarator(each)))
    }
}
