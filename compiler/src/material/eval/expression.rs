//! Names, literals, operators and casts.

use passlab_dsp::syntax::{BinaryOp, Expr, ExprKind, Name, Scalar, UnaryOp};
use passlab_model::diagnostic::Rule;
use passlab_model::source::Span;

use super::statement::Flow;
use super::value::Number;
use super::{Access, Evaluator, Mode, Type, Value};
use crate::material::graph::math::{self, Math};
use crate::material::graph::{Op, Term, Unset};
use crate::material::scope::Item;
use crate::material::{codes, limits};

impl<'a> Evaluator<'a> {
    /// Evaluates an expression whose value is read, so it must be initialised.
    pub(super) fn value(&mut self, expr: &'a Expr) -> Value<'a> {
        let value = self.operand(expr);
        self.read(value, expr.span)
    }

    pub(super) fn read(&mut self, value: Value<'a>, span: Span) -> Value<'a> {
        let unset = match (&value, self.mode) {
            (Value::Void, _) => return self.fail(codes::NO_VALUE, span, "this call is a statement, and has no value"),
            (Value::Number(number), Mode::Run) => number.term.unset(),
            (Value::Texture(_, None), Mode::Run) => Some(Unset::Local),
            _ => None,
        };
        let Some(unset) = unset else { return value };
        self.report_unset(unset, self.frame.file.slice(span), span);
        Value::Unknown
    }

    pub(super) fn report_unset(&mut self, unset: Unset, what: &str, span: Span) {
        let message = format!("`{what}` is read before it is set");
        self.add(match unset {
            Unset::Local => codes::UNSET_LOCAL.at(self.at(span), message),
            Unset::Field => codes::UNSET_FIELD.at(self.at(span), message).with_help("assign the whole field first"),
            Unset::OneArm(branch) => codes::SET_IN_ONE_ARM
                .at(branch, format!("only one arm of this branch sets `{what}`"))
                .with_label(self.at(span), "its value is needed here")
                .with_help("give it a value before the branch"),
        });
    }

    /// Evaluates an expression that may be uninitialised or have no value, such as a statement or the object before a
    /// `.`.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Value<'a> {
        if !self.enter(expr.span) {
            return Value::Unknown;
        }
        let span = expr.span;
        let value = match &expr.kind {
            &ExprKind::Integer { value, unsigned } => {
                self.literal(value as f64, if unsigned { Scalar::Uint } else { Scalar::Int })
            }
            &ExprKind::Float { value, half } => self.literal(value, if half { Scalar::Half } else { Scalar::Float }),
            &ExprKind::Bool(value) => self.literal(f64::from(u8::from(value)), Scalar::Bool),
            ExprKind::String(_) => self.fail(codes::STRING_AS_NUMBER, span, "a string can only be a node's property"),
            ExprKind::Type(_) => self.fail(codes::TYPE_AS_VALUE, span, "this is a type, not a value"),
            ExprKind::List(_) => self.fail(codes::VALUE_MISMATCH, span, "a `{ }` list cannot stand for one number"),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Paren(inner) => self.operand(inner),
            ExprKind::Unary { op, operand } => self.unary(*op, operand, span),
            ExprKind::Binary { op, left, right } => {
                let operands = [(self.value(left), left.span), (self.value(right), right.span)];
                self.binary(*op, operands, span)
            }
            ExprKind::Assign { op, target, value } => self.assign(*op, target, value),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], span)
            }
            ExprKind::Cast { ty, operand } => self.cast(ty, operand, span),
            ExprKind::Member { object, member } => self.member(object, member),
            ExprKind::Index { object, index } => self.index(object, index),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, span),
        };
        self.leave();
        self.log_watched(span, &value);
        value
    }

    fn literal(&self, value: f64, scalar: Scalar) -> Value<'a> {
        Value::number(self.graph.scalar(value.min(f32::MAX.into())), scalar)
    }

    fn name(&mut self, name: &str, span: Span) -> Value<'a> {
        if let Some(&local) = self.frame.names.get(name) {
            if self.frame.locals[local].access == Access::InBody {
                let message =
                    format!("`{name}` belongs to the body, and a `UE.` call is evaluated before the body runs");
                return self.fail(codes::LIFTED_READS_LOCAL, span, message);
            }
            return self.frame.values[local].clone();
        }
        match self.item(name) {
            Some(Item::Global(index)) => {
                self.findings.named.insert(index);
                self.global(index)
            }
            Some(Item::Struct(_)) => self.fail(codes::TYPE_AS_VALUE, span, format!("`{name}` is a type, not a value")),
            Some(Item::Function(_)) => {
                self.fail(codes::UNKNOWN_VARIABLE, span, format!("`{name}` is a function: call it"))
            }
            None if name == "UE" => {
                self.fail(codes::NODE_NOT_CALLED, span, "`UE` only starts a node call, such as `UE.Time()`")
            }
            None if !self.scope.incomplete => {
                let locals = self.frame.locals.iter().map(|local| local.name);
                let known = locals.chain(self.scope.globals.iter().map(|global| global.declarator.name.text.as_str()));
                let mut unknown = codes::UNKNOWN_VARIABLE.at(self.at(span), format!("`{name}` is not declared"));
                if name == "DreamPassWeight" {
                    unknown = unknown.with_help("declare `uniform float DreamPassWeight;`, and every pass will set it");
                } else if self.report.errors() < limits::SUGGESTIONS {
                    unknown = unknown.with_suggestion(name, known);
                }
                self.add(unknown);
                Value::Unknown
            }
            None | Some(Item::Broken) => Value::Unknown,
        }
    }

    /// Returns the value as a number, or reports an error under `rule`.
    pub(super) fn as_number(&mut self, value: Value<'a>, span: Span, rule: Rule) -> Option<Number<'a>> {
        match value {
            Value::Number(number) => return Some(number),
            Value::Unknown => {}
            _ => {
                let rule = if matches!(value.ty(), Type::Struct(_)) { codes::STRUCT_AS_VALUE } else { rule };
                self.fail(rule, span, format!("expected a number, but this is `{}`", self.spell(&value.ty())));
            }
        }
        None
    }

    pub(super) fn number(&mut self, expr: &'a Expr, rule: Rule) -> Option<Number<'a>> {
        let value = self.value(expr);
        self.as_number(value, expr.span, rule)
    }

    /// Broadcasts the scalars among `numbers` to the width of the vectors. The vectors must all have the same width.
    pub(super) fn unify(&mut self, numbers: &[Number<'a>], span: Span, rule: Rule) -> Option<Vec<Term<'a>>> {
        let widths = || numbers.iter().map(|number| number.term.width).filter(|width| *width > 1);
        let width = widths().min().unwrap_or(1);
        let terms: Option<Vec<Term>> = numbers.iter().map(|number| number.fit(width)).collect();
        if terms.is_none() {
            let message = format!("vectors of {width} and {} components do not combine", widths().max().unwrap_or(1));
            self.add(
                rule.at(self.at(span), message).with_help("only a scalar spreads: use a swizzle or a constructor"),
            );
        }
        terms
    }

    fn unary(&mut self, op: UnaryOp, operand: &'a Expr, span: Span) -> Value<'a> {
        let math = match op {
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => return self.step(op, BinaryOp::Add, operand),
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => return self.step(op, BinaryOp::Subtract, operand),
            UnaryOp::BitNot => return self.refuse_bits("~", span),
            UnaryOp::Plus => None,
            UnaryOp::Negate => Some(&math::NEGATE),
            UnaryOp::Not => Some(&math::NOT),
        };
        let Some(Number { term, scalar, .. }) = self.number(operand, codes::OPERAND_MISMATCH) else {
            return Value::Unknown;
        };
        Value::number(math.map_or(term, |math| term.map(math)), if op == UnaryOp::Not { Scalar::Bool } else { scalar })
    }

    fn refuse_bits(&mut self, spelling: &str, span: Span) -> Value<'a> {
        self.fail(
            codes::BIT_OPERATOR,
            span,
            format!("graph code has only floats, so `{spelling}` needs a `@custom` function"),
        )
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: [(Value<'a>, Span); 2], span: Span) -> Value<'a> {
        let Some((math, is_test)) = operator(op) else { return self.refuse_bits(op.spelling(), span) };
        let [Some(a), Some(b)] = operands.map(|(value, span)| self.as_number(value, span, codes::OPERAND_MISMATCH))
        else {
            return Value::Unknown;
        };
        if op == BinaryOp::Divide && a.scalar.is_integer() && b.scalar.is_integer() {
            let division =
                codes::INTEGER_DIVISION.at(self.at(span), "graph code cannot divide an integer by an integer");
            self.add(division.with_help("make one side a float, and use `floor` if the fraction is not wanted"));
            return Value::Unknown;
        }
        match self.unify(&[a, b], span, codes::OPERAND_MISMATCH) {
            Some(terms) => Value::number(
                self.graph.apply(math, &terms),
                if is_test { Scalar::Bool } else { a.scalar.max(b.scalar) },
            ),
            None => Value::Unknown,
        }
    }

    pub(super) fn condition(&mut self, expr: &'a Expr) -> Option<Term<'a>> {
        let term = self.number(expr, codes::CONDITION_NOT_SCALAR)?.term;
        if term.width > 1 {
            self.fail(
                codes::CONDITION_NOT_SCALAR,
                expr.span,
                format!("a condition is one number, and this is {}", term.width),
            );
            return None;
        }
        Some(term)
    }

    fn conditional(&mut self, condition: &'a Expr, arms: [&'a Expr; 2], span: Span) -> Value<'a> {
        let test = self.condition(condition).unwrap_or_else(|| self.graph.node(Op::Opaque, 1, &[]));
        let mut values = [Value::Unknown, Value::Unknown];
        if self.mode == Mode::Check {
            values = arms.map(|arm| self.value(arm));
        } else if let Some(constant) = test.constant() {
            // The other arm may index past an array's end, so it is not run. It still decides the type.
            let (taken, other) = if constant.x != 0.0 { (0, 1) } else { (1, 0) };
            values[taken] = self.value(arms[taken]);
            values[other] = self.typed_without_effects(arms[other]);
        } else {
            self.branch(test, span, &mut |this, arm| {
                values[arm] = this.value(arms[arm]);
                this.log_computed(arms[arm].span, &values[arm..=arm]);
                Flow::Next
            });
        }
        self.choose(test, values, span)
    }

    /// Returns a value of the expression's type, without the expression's side effects.
    fn typed_without_effects(&mut self, expr: &'a Expr) -> Value<'a> {
        let values = self.frame.values.clone();
        self.steps += values.len() / 8;
        self.mode = Mode::Check;
        let value = self.value(expr);
        self.mode = Mode::Run;
        self.frame.values = values;
        value
    }

    fn choose(&mut self, test: Term<'a>, values: [Value<'a>; 2], span: Span) -> Value<'a> {
        match (&values, test.constant()) {
            ([Value::Number(a), Value::Number(b)], _) => match self.unify(&[*a, *b], span, codes::OPERAND_MISMATCH) {
                Some(terms) => Value::number(test.select(terms[0], terms[1]), a.scalar.max(b.scalar)),
                None => Value::Unknown,
            },
            ([a, b], _) if a.ty() != b.ty() && a.ty() != Type::Unknown && b.ty() != Type::Unknown => {
                let message = format!("the arms of `?:` are `{}` and `{}`", self.spell(&a.ty()), self.spell(&b.ty()));
                self.fail(codes::OPERAND_MISMATCH, span, message)
            }
            (_, Some(constant)) => values[usize::from(constant.x == 0.0)].clone(),
            ([a, b], None) => self.merge(test, a, b, &self.at(span)),
        }
    }

    fn cast(&mut self, ty: &Name, operand: &'a Expr, span: Span) -> Value<'a> {
        let (ty, value) = (self.named_type(&ty.text, ty.span), self.value(operand));
        self.convert(value, &ty, span, codes::BAD_CAST)
    }
}

/// Returns the operator's graph operation, and whether its result is a `bool`. Bitwise operators have no operation.
fn operator(op: BinaryOp) -> Option<(&'static Math, bool)> {
    Some(match op {
        BinaryOp::Add => (&math::ADD, false),
        BinaryOp::Subtract => (&math::SUBTRACT, false),
        BinaryOp::Multiply => (&math::MULTIPLY, false),
        BinaryOp::Divide => (&math::DIVIDE, false),
        BinaryOp::Remainder => (&math::FMOD, false),
        BinaryOp::Or => (&math::OR, true),
        BinaryOp::And => (&math::AND, true),
        BinaryOp::Equal => (&math::EQUAL, true),
        BinaryOp::NotEqual => (&math::NOT_EQUAL, true),
        BinaryOp::Less => (&math::LESS, true),
        BinaryOp::LessEqual => (&math::LESS_EQUAL, true),
        BinaryOp::Greater => (&math::GREATER, true),
        BinaryOp::GreaterEqual => (&math::GREATER_EQUAL, true),
        BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::BitAnd | BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            return None;
        }
    })
}
