//! Expressions: the dispatch, literals and names.

use super::Checker;
use super::report::Owner;
use super::scopes::Entity;
use super::templates::Argument;
use crate::codes;
use crate::constant::Number;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, BinaryOp, FloatSuffix, Path, TemplateArgument};
use crate::tree::{ExprId, ExprKind, GlobalId, Storage};
use crate::types::{Kind, Scalar, Type};

impl<'a> Checker<'a> {
    /// Long chains of operators recurse through here alone, so its frame is kept small.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let span = self.ast[id].span;
        let expr = match self.ast[id].kind {
            ast::ExprKind::Binary { op, left, right } => {
                let first = self.expr(left);
                let is_decided =
                    matches!(op, BinaryOp::And | BinaryOp::Or) && self.known_truth(first) == Some(op == BinaryOp::Or);
                let operands = [first, self.operand_unless(is_decided, right)];
                self.glsl_product(op, left, operands).unwrap_or_else(|| self.binary(op, operands[0], operands[1], span))
            }
            ast::ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.expr(condition);
                let truth = self.known_truth(condition);
                let then = self.operand_unless(truth == Some(false), then);
                let otherwise = self.operand_unless(truth == Some(true), otherwise);
                self.conditional([condition, then, otherwise], span)
            }
            _ => self.other_expr(id, span),
        };
        self.record_expression(span, expr);
        expr
    }

    fn operand_unless(&mut self, is_skipped: bool, id: ast::ExprId) -> ExprId {
        self.skipped_if(is_skipped, |this| this.expr(id))
    }

    fn other_expr(&mut self, id: ast::ExprId, span: TokenSpan) -> ExprId {
        match &self.ast[id].kind {
            ast::ExprKind::Name(path) => self.name(path),
            &ast::ExprKind::Unary { op, operand } => {
                let operand = self.expr(operand);
                self.unary(op, operand, span)
            }
            &ast::ExprKind::Assign { op, target, value } => {
                let operands = [self.expr(target), self.expr(value)];
                let product = op.and_then(|op| self.glsl_product(op, target, operands));
                product.unwrap_or_else(|| self.assign(op, operands[0], operands[1], span))
            }
            &ast::ExprKind::Comma { left, right } => {
                let (left, right) = (self.expr(left), self.expr(right));
                let right = self.concretize(right);
                self.add(ExprKind::Comma { left, right }, self.ty(right), span)
            }
            ast::ExprKind::Call { callee, arguments } => {
                self.library_form(callee, arguments, span).unwrap_or_else(|| {
                    let arguments = self.exprs(arguments);
                    self.call(callee, arguments, span)
                })
            }
            ast::ExprKind::MethodCall { object, method, arguments } => {
                let (object, arguments) = (self.expr(*object), self.exprs(arguments));
                self.method_call(object, method, arguments, span)
            }
            ast::ExprKind::Invoke { object, arguments } => {
                let (object, arguments) = (self.expr(*object), self.exprs(arguments));
                self.invoke(object, arguments, span)
            }
            &ast::ExprKind::Member { object, member } => {
                let object = self.expr(object);
                self.member(object, member, span)
            }
            &ast::ExprKind::Index { object, index } => self.index(object, index, span),
            ast::ExprKind::Cast { ty, dimensions, operand } => {
                let (element, operand) = (self.resolve_type(ty), self.expr(*operand));
                let ty = self.with_dimensions(element, dimensions, None, span);
                self.cast(operand, ty, span)
            }
            kind => self.atom(kind, span),
        }
    }

    fn exprs(&mut self, ids: &[ast::ExprId]) -> Vec<ExprId> {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    fn atom(&mut self, kind: &'a ast::ExprKind, span: TokenSpan) -> ExprId {
        let (number, scalar) = match *kind {
            ast::ExprKind::Bool(value) => (value.into(), Scalar::Bool),
            ast::ExprKind::Int { value, unsigned, long, .. } if value > u32::MAX.into() && (unsigned || long) => {
                return self.refuse(span, "this number", "64-bit integers");
            }
            ast::ExprKind::Int { value, unsigned, .. } => {
                (Number::Integer(value as i64), if unsigned { Scalar::Uint } else { Scalar::LiteralInt })
            }
            ast::ExprKind::Float { value, suffix } => match suffix {
                FloatSuffix::None => (Number::Real(value), Scalar::LiteralFloat),
                FloatSuffix::Float => (Number::Real(value), Scalar::Float),
                FloatSuffix::Half => (Number::Real(value), self.effective_scalar(Scalar::Half)),
                FloatSuffix::Double => {
                    let message = "WebGPU has no doubles, so this number is used as a `float` here".to_owned();
                    self.warn(crate::codes::APPROXIMATED, span, message, "remove the suffix `L`");
                    (Number::Real(value), Scalar::LiteralFloat)
                }
            },
            ast::ExprKind::SizeOf(ref operand) => match self.size_of(operand, span) {
                Some(bytes) => (Number::Integer(bytes.into()), Scalar::Uint),
                None => return self.failed(span),
            },
            ast::ExprKind::This => {
                return self.this(span).unwrap_or_else(|| self.fail(span, "only a method has `this`"));
            }
            ast::ExprKind::String(_) => return self.fail(span, "a shader cannot compute with text"),
            ast::ExprKind::List(_) => {
                return self.fail(span, "a list in braces can only give a variable its first value");
            }
            _ => return self.failed(span),
        };
        self.literal(number.to(scalar), Type::scalar(scalar), span)
    }

    fn size_of(&mut self, operand: &'a TemplateArgument, span: TokenSpan) -> Option<u32> {
        let ty = match operand {
            TemplateArgument::Value(value) => {
                let value = self.expr(*value);
                self.ty(value)
            }
            TemplateArgument::Type(_) => match self.template_argument(operand)? {
                Argument::Type(ty) => ty,
                Argument::Value(_) => Type::INT,
            },
        };
        self.byte_size(ty, span)
    }

    pub(super) fn this(&mut self, span: TokenSpan) -> Option<ExprId> {
        let function = Some(&self.program.functions[self.cx.function?]).filter(|function| function.is_method)?;
        let (local, ty) = (function.parameters[0].local, function.parameters[0].ty);
        Some(self.add(ExprKind::Local(local), ty, span))
    }

    pub(super) fn name(&mut self, path: &'a Path) -> ExprId {
        let (span, name) = (path.span, self.spelling(path.name));
        let Some((entry, _)) = self.lookup_path(path).or_else(|| self.earlier_loop_variable(path)) else {
            match self.as_type(path, None) {
                Some(_) => self.error(span, format!("`{name}` is a type, and a value is needed here")),
                None => match self.glsl_variable(path) {
                    Some(value) => return value,
                    None => self.unknown_path(path, "variable"),
                },
            }
            return self.failed(span);
        };
        if self.being_declared(path).is_some() {
            let message = format!("to DXC this is the `{name}` that is being declared, which has no value yet");
            self.warn(codes::MAY_READ_UNSET, span, message, "give the new variable another name");
        }
        if self.ambiguous_names.contains(&entry.span) {
            let what = format!("a global named `{name}` after a call of that intrinsic");
            self.dxc_refuses(codes::HIDDEN_FUNCTION, span, &what, "rename the global", None);
        }
        self.record_reference(path.name.span, entry.span);
        self.entity_value(entry.entity, name, span)
    }

    /// The declaration of the name, if this is inside its first value.
    pub(super) fn being_declared(&self, path: &Path) -> Option<TokenSpan> {
        let is_plain = path.qualifiers.is_empty() && !path.global;
        self.initializing.filter(|name| is_plain && name.symbol == path.name.symbol).map(|name| name.span)
    }

    pub(super) fn entity_value(&mut self, entity: Entity, name: &str, span: TokenSpan) -> ExprId {
        match entity {
            Entity::Error => self.failed(span),
            Entity::Local(id) if Some(self.program.locals[id].function) == self.cx.function => {
                self.add(ExprKind::Local(id), self.program.locals[id].ty, span)
            }
            Entity::Local(_) => self.fail_with_help(
                span,
                format!("`{name}` belongs to the function around this one"),
                "pass it as a parameter",
            ),
            Entity::Global(id) => self.global(id, span),
            Entity::BufferMember(buffer, index) => {
                let base = self.global(buffer, span);
                self.part(base, index, span)
            }
            Entity::Field(owner, index, bits) => match self.this(span) {
                Some(this) if self.conversion_cost(self.ty(this), Type::Struct(owner)).is_some() => {
                    let base = self.convert(this, Type::Struct(owner));
                    self.field_of(base, index, bits, span)
                }
                _ => self.fail(span, format!("the field `{name}` needs an object")),
            },
            Entity::Value(value) => self.add(self.program.exprs[value].kind.clone(), self.ty(value), span),
            Entity::Functions(_) => {
                self.fail_with_help(span, format!("`{name}` is a function"), format!("call it: `{name}(...)`"))
            }
            Entity::Type(..) | Entity::StructTemplate(..) | Entity::Namespace(_) => {
                self.fail(span, format!("`{name}` is a type or a namespace, and a value is needed here"))
            }
        }
    }

    fn global(&mut self, id: GlobalId, span: TokenSpan) -> ExprId {
        self.note_use(Owner::Global(id), span);
        let global = self.add(ExprKind::Global(id), self.program.globals[id].ty, span);
        self.buffer_contents(global)
    }

    /// Evaluates an integer constant. `what` names its purpose in the error.
    pub(super) fn constant_integer(&mut self, id: ast::ExprId, what: &str) -> Option<i64> {
        let value = self.expr(id);
        self.integer_value(value, what)
    }

    pub(super) fn integer_value(&mut self, value: ExprId, what: &str) -> Option<i64> {
        let is_integer = self.ty(value).numeric().is_some_and(|numeric| numeric.kind() != Kind::Float);
        let number = self.program.number(value).filter(|_| is_integer);
        if number.is_none() && self.ty(value) != Type::Error && !self.is_too_large(self.span(value)) {
            let mut diagnostic = self.diagnostic(self.span(value), format!("{what} must be a constant integer"));
            let is_changeable = match self.program.exprs[self.program.root(value)].kind {
                ExprKind::Global(id) => matches!(self.program.globals[id].storage, Storage::Static(_)),
                ExprKind::Local(_) | ExprKind::Contents(_) => true,
                _ => false,
            };
            if is_changeable {
                diagnostic = diagnostic.with_help("use a `static const` or a `#define`");
            }
            self.report(diagnostic);
        }
        if let Some(number) = number.filter(|_| self.late_constants.contains(&value)) {
            let help = format!("compute it from integer scalars, with no intrinsic; it is {}", number.integer());
            let what = format!("{what} that comes from a float, a component, a member or an intrinsic");
            self.dxc_refuses(codes::NOT_CONSTANT_FOR_DXC, self.span(value), &what, &help, None);
        }
        number.map(Number::integer)
    }
}
