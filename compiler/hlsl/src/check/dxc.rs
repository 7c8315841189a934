//! Expressions that have a meaning here, and that DXC refuses for their types or their names.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::order::Order;
use passlab_model::source::{Location, TextEdit};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::builtins::{ComponentOp, Op, Row, WholeOp};
use crate::codes;
use crate::syntax::ast::{self, BinaryOp, Ident, StmtKind};
use crate::syntax::{Origin, TokenSpan};
use crate::tree::{ExprId, ExprKind, FunctionId, GlobalId, Local, LocalId, Storage};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

/// Direct3D's limit.
const GROUP_SHARED_BYTES: usize = 32 << 10;

impl<'a> Checker<'a> {
    /// Reports code that still runs here. `replacement` is for the whole span.
    pub(super) fn dxc_refuses(
        &mut self,
        rule: Rule,
        span: TokenSpan,
        what: &str,
        help: &str,
        replacement: Option<String>,
    ) {
        if matches!(self.map.origin(span), Origin::User { .. }) {
            let error = self.map.diagnostic(rule, span, format!("DXC refuses {what}")).with_help(help);
            self.report(match replacement.filter(|_| self.plain_text(span).is_some()) {
                Some(text) => error.with_replacement(&text),
                None => error,
            });
        }
    }

    pub(super) fn dxc_refuses_types(&mut self, span: TokenSpan, what: &str, help: &str) {
        self.dxc_refuses(codes::REFUSED_TYPES, span, what, help, None);
    }

    /// The text of the span, if a fix may take it apart: it has no comment or directive to lose, and it neither begins
    /// nor ends inside a macro's expansion.
    fn plain_text(&self, span: TokenSpan) -> Option<&'a str> {
        let is_whole = self.map.gap_after((span.start as usize).wrapping_sub(1)).is_some()
            || self.map.written(TokenSpan { end: span.start + 1, ..span }).is_some();
        let ends_whole = self.map.gap_after(span.end as usize - 1).is_some();
        let text = self.map.written(span).or_else(|| (is_whole && ends_whole).then(|| self.map.visible_text(span)))?;
        (!text.contains("//") && !text.contains("/*") && !text.contains('#')).then_some(text)
    }

    /// Spells a call with the operands' own text.
    pub(super) fn spelled_call(&self, function: &str, operands: &[ExprId]) -> Option<String> {
        let text = |&operand: &ExprId| match self.program.exprs[operand].kind {
            ExprKind::Comma { .. } => None,
            _ => self.plain_text(self.span(operand)),
        };
        Some(format!("{function}({})", operands.iter().map(text).collect::<Option<Vec<_>>>()?.join(", ")))
    }

    pub(super) fn check_choice(&mut self, operands: [ExprId; 3], ty: Type, span: TokenSpan) {
        let what = match ty {
            Type::Struct(_) => "`?:` on structs",
            Type::Array(_) => "`?:` on arrays",
            Type::Void => "`?:` on calls that give no value",
            _ => return,
        };
        if self.is_at_error_limit() || !matches!(self.map.origin(span), Origin::User { .. }) {
            return;
        }
        let error = self.map.diagnostic(codes::COMPOSITE_CHOICE, span, format!("DXC refuses {what}"));
        let error = error.with_help("use `if` and `else`");
        self.report(match self.as_if_statement(operands, span) {
            Some(edit) => error.with_fix("Use `if` and `else`", vec![edit]),
            None => error,
        });
    }

    /// Rewrites a statement that only returns the choice, or assigns it to a name.
    fn as_if_statement(&self, operands: [ExprId; 3], choice: TokenSpan) -> Option<TextEdit> {
        let statement = self.ast.stmts().find(|it| it.span.end == choice.end + 1 && it.span.start <= choice.start)?;
        let is_choice = |value: ast::ExprId| self.ast[value].span == choice;
        let head = match statement.kind {
            StmtKind::Return(Some(value)) if is_choice(value) => "return ".to_owned(),
            StmtKind::Expr(expr) => match self.ast[expr].kind {
                ast::ExprKind::Assign { op: None, target, value } if is_choice(value) => {
                    let is_name = matches!(self.ast[target].kind, ast::ExprKind::Name(_));
                    format!("{} = ", self.plain_text(self.ast[target].span).filter(|_| is_name)?)
                }
                _ => return None,
            },
            _ => return None,
        };
        let before = TokenSpan { start: statement.span.start - 1, end: statement.span.start };
        self.plain_text(statement.span).filter(|_| self.map.spelling(before, self.names) != "(")?;
        let [condition, then, otherwise] = operands.map(|operand| self.plain_text(self.span(operand)));
        let text = format!("if ({}) {head}{}; else {head}{};", condition?, then?, otherwise?);
        Some(TextEdit { span: self.map.location(statement.span).span, text })
    }

    /// `declared` is the name of the variable or the method that hides the function.
    pub(super) fn hidden_function(&mut self, name: Ident, declared: TokenSpan) {
        if matches!(self.map.origin(name.span), Origin::User { .. }) {
            let message =
                format!("DXC refuses this call, because another `{}` hides the function", self.spelling(name));
            let mut error = self.map.diagnostic(codes::HIDDEN_FUNCTION, name.span, message);
            error.labels.clear();
            self.report(
                error.with_label(self.map.location(declared), "this hides it").with_help("rename the other one"),
            );
        }
    }

    /// DXC neither fills nor cuts an index. Returns one of the right size.
    pub(super) fn check_index(&mut self, index: ExprId, size: u8) -> ExprId {
        let Type::Numeric(numeric) = self.ty(index) else { return index };
        let wanted = Numeric::vector(numeric.scalar.concrete(), size);
        if numeric.count() == size || !numeric.reshapes_to(wanted) {
            return index;
        }
        let span = self.span(index);
        let is_name = span.end == span.start + 1 && numeric.count() > size;
        let swizzled =
            self.plain_text(span).filter(|_| is_name).map(|name| format!("{name}.{}", &"xyz"[..size.into()]));
        let (what, help) = (format!("a `{numeric}` as this index"), format!("write a `{wanted}`"));
        self.dxc_refuses(codes::REFUSED_TYPES, span, &what, &help, swizzled);
        self.convert(index, wanted.into())
    }

    /// DXC cuts a vector down for an intrinsic's vector parameter, but not for a scalar one.
    pub(super) fn check_builtin_arguments(&mut self, row: &Row, arguments: &mut [ExprId]) {
        let is_matrix = |&argument: &ExprId| self.ty(argument).numeric().is_some_and(Numeric::is_matrix);
        let is_shared_shape = matches!(row.op, Op::PerComponent(_) | Op::Whole(WholeOp::Geometry(_)));
        let wants_matrices = is_shared_shape && arguments.iter().any(is_matrix);
        for (slot, argument) in row.slots().zip(arguments) {
            let Type::Numeric(numeric) = self.ty(*argument) else { continue };
            if matches!(row.op, Op::Binary(BinaryOp::And | BinaryOp::Or)) && numeric.kind() == Kind::Float {
                let message = format!("some versions of DXC fail on `{}` of floats", row.builtin.name);
                self.warn(codes::MAY_BE_REFUSED, self.span(*argument), message, "compare it with 0");
            }
            let is_scalar_slot = matches!(slot.word, "float" | "int" | "uint") && row.op != Op::Store;
            let is_cast = row.op == Op::PerComponent(ComponentOp::Bitcast);
            let help = match numeric.scalar {
                Scalar::Bool | Scalar::MinFloat if is_cast => "cast it to a type of 32 bits first",
                _ if numeric.shape != Shape::Scalar && slot.word == "float" => "pick one component",
                _ if numeric.count() == 1 => continue,
                _ if is_scalar_slot || (matches!(row.op, Op::Atomic(_)) && slot.word == "I") => "pick one component",
                _ if wants_matrices && !numeric.is_matrix() => "cast it to the type of the matrix",
                _ => continue,
            };
            let what = format!("a `{numeric}` as this argument of `{}`", row.builtin.name);
            self.dxc_refuses_types(self.span(*argument), &what, help);
            if is_scalar_slot && !slot.is_out {
                *argument = self.convert(*argument, Type::scalar(numeric.scalar));
            }
        }
    }

    pub(super) fn check_out_argument(&mut self, argument: ExprId, parameter: Type) {
        if let (Type::Numeric(own), Type::Numeric(wanted)) = (self.ty(argument), parameter)
            && own.count() > 1
            && own.count() != wanted.count()
            && (wanted.count() > 1 || own.scalar == wanted.scalar)
        {
            let what = format!("a `{own}` for an `out` parameter that is a `{wanted}`");
            self.dxc_refuses_types(self.span(argument), &what, "pass a variable of the parameter's size");
        } else if matches!((self.ty(argument), parameter), (Type::Struct(own), Type::Struct(base)) if self.program.types.distance_to_base(own, base) > Some(0))
        {
            let message = "some versions of DXC refuse a struct for an `out` parameter that is its base".to_owned();
            self.warn(codes::MAY_BE_REFUSED, self.span(argument), message, "copy it to a variable of the base");
        }
    }

    /// To DXC a literal has a type of its own, which is as near to `int` as to `uint`, and is no other argument's.
    pub(super) fn check_literal_arguments(&mut self, chosen: FunctionId, others: &[FunctionId], arguments: &[ExprId]) {
        let scalar = |ty: Type| if let Type::Numeric(numeric) = ty { Some(numeric.scalar) } else { None };
        let is_literal = |argument: ExprId| scalar(self.ty(argument)).is_some_and(Scalar::is_literal);
        let Some(&literal) = arguments.iter().find(|&&argument| is_literal(argument)) else { return };
        // Whether an overload differs from the chosen one only in having `rival` for `own`, where literals are passed.
        let is_tied = |own_scalar: Scalar, rival: Scalar| {
            others.iter().any(|&other| {
                let pairs = self.parameter_types(chosen).zip(self.parameter_types(other)).zip(arguments);
                let mut differences = pairs.filter(|((own, other), _)| own != other).peekable();
                differences.peek().is_some()
                    && differences.all(|((own, other), &argument)| {
                        let given = scalar(self.ty(argument));
                        (given == Some(Scalar::LiteralInt) || (own_scalar == Scalar::Float && is_literal(argument)))
                            && scalar(own) == Some(own_scalar)
                            && own.numeric().map(|own| own.with(rival).into()) == Some(other)
                    })
            })
        };
        let help = "cast the number to the type that you mean";
        if is_tied(Scalar::Int, Scalar::Uint) {
            self.dxc_refuses_types(
                self.span(literal),
                "this call: a plain number fits `int` and `uint` equally well",
                help,
            );
        } else if is_tied(Scalar::Float, Scalar::Half) {
            // Unreal may define `half` as another type, which breaks the tie.
            let message = "DXC may refuse this call: a plain number fits `float` and `half` equally well".to_owned();
            self.warn(codes::MAY_BE_REFUSED, self.span(literal), message, help);
        }
    }

    /// To DXC a `bool` is equally far from every other scalar.
    pub(super) fn check_bool_arguments(&mut self, chosen: FunctionId, others: &[FunctionId], arguments: &[ExprId]) {
        let is_bool = |ty: Type| ty.numeric().map(|numeric| numeric.scalar == Scalar::Bool);
        let shape = |ty: Type| ty.numeric().map(|numeric| numeric.shape);
        let tied_argument = |&other: &FunctionId| {
            let pairs = self.parameter_types(chosen).zip(self.parameter_types(other)).zip(arguments);
            let mut tied = None;
            for ((own, other), &argument) in pairs.filter(|((own, other), _)| own != other) {
                let kinds = [self.ty(argument), own, other].map(is_bool);
                let is_tied = kinds == [Some(true), Some(false), Some(false)] && shape(own) == shape(other);
                tied = Some(is_tied.then_some(argument)?);
            }
            tied
        };
        if let Some(argument) = others.iter().find_map(tied_argument) {
            let what = "this call: a `bool` fits two overloads equally well";
            self.dxc_refuses_types(self.span(argument), what, "cast it to the type that you mean");
        }
    }

    /// The path means an intrinsic here.
    pub(super) fn check_intrinsic_name(&mut self, path: &ast::Path) {
        if !path.arguments.is_empty() {
            self.dxc_refuses_types(path.span, "template arguments on an intrinsic", "remove them");
        }
        if path.global {
            let message = "some versions of DXC do not find an intrinsic after `::`".to_owned();
            self.warn(codes::MAY_BE_REFUSED, path.span, message, "remove the `::`");
        }
        if self.scopes.is_declared(path.name.symbol)
            && !self.map.is_library(path.span)
            && let Some(later) = self.scopes.own(self.scopes.global, path.name.symbol)
            && later.span.start > path.span.start
        {
            self.ambiguous_names.insert(later.span);
        }
    }

    /// For a call of a template without explicit arguments.
    pub(super) fn check_deduced_literals(&mut self, function: FunctionId, arguments: &[ExprId]) {
        let Some(syntax) = self.bodies.get(&function).map(|body| body.syntax) else { return };
        let is_literal = |it: ExprId| self.ty(it).numeric().is_some_and(|numeric| numeric.scalar.is_literal());
        let conflict = syntax.template.iter().flatten().find_map(|parameter| {
            let name = super::templates::parameter_name(parameter).symbol;
            let typed = syntax.parameters.iter().zip(arguments).filter(|(it, _)| it.ty.path.name.symbol == name);
            let mut typed = typed.map(|(_, &argument)| argument);
            typed.clone().find(|&it| is_literal(it)).filter(|_| typed.any(|it| !is_literal(it)))
        });
        if let Some(literal) = conflict {
            let what = "a plain number where another argument decides the template's type";
            self.dxc_refuses_types(self.span(literal), what, "cast the number to that type");
        }
    }

    /// Whether DXC's front end cannot fold a constant that we can. It knows little more than C's integer arithmetic.
    pub(super) fn is_folded_late(&self, kind: &ExprKind, ty: Type) -> bool {
        let is_unsigned = ty.numeric().is_some_and(|numeric| numeric.kind() == Kind::Uint);
        let any = |operands: &[ExprId]| operands.iter().any(|operand| self.late_constants.contains(operand));
        match *kind {
            ExprKind::Global(id) => {
                let global = &self.program.globals[id];
                let is_float = global.ty.numeric().is_some_and(|numeric| numeric.kind() == Kind::Float);
                matches!(global.storage, Storage::Constant(_)) && (is_float || self.late_names.contains(&global.span))
            }
            // Of all intrinsics, it knows `asuint`, and `max` of signed numbers.
            ExprKind::Builtin { op: Op::PerComponent(op), ref arguments }
                if op
                    == if is_unsigned { ComponentOp::Bitcast } else { ComponentOp::Math(naga::MathFunction::Max) } =>
            {
                any(arguments)
            }
            ExprKind::Construct(ref arguments) => any(arguments),
            ExprKind::Part { .. } | ExprKind::Swizzle { .. } | ExprKind::Bits { .. } | ExprKind::Builtin { .. } => true,
            ExprKind::Convert(operand) | ExprKind::Unary { operand, .. } => any(&[operand]),
            ExprKind::Binary { left, right, .. } => any(&[left, right]),
            _ => false,
        }
    }

    /// A `static` member needs a value or a definition, once the entry uses it.
    pub(super) fn check_undefined_members(&mut self, reached: &[GlobalId]) {
        for id in std::mem::take(&mut self.findings.undefined_members).into_iter().filter(|id| reached.contains(id)) {
            let (what, help) = ("a `static` member that is never defined", "define it after the struct");
            self.dxc_refuses(codes::NOT_PORTABLE_SYNTAX, self.program.globals[id].span, what, help, None);
        }
    }

    /// `reached` is in the order of declaration.
    pub(super) fn check_group_shared_size(&mut self, reached: &[GlobalId]) {
        let mut leaves = Vec::new();
        for &id in reached.iter().filter(|&&id| matches!(self.program.globals[id].storage, Storage::GroupShared)) {
            self.program.types.leaves(self.program.globals[id].ty, &mut leaves);
        }
        let is_wide = |leaf: &Type| [Type::FLOAT, Type::INT, Type::UINT, Type::BOOL].contains(leaf);
        let bytes: usize = leaves.iter().map(|leaf| if is_wide(leaf) { 4 } else { 2 }).sum();
        let last = reached.iter().rfind(|&&id| matches!(self.program.globals[id].storage, Storage::GroupShared));
        if let Some(&last) = last.filter(|_| bytes > GROUP_SHARED_BYTES) {
            let what = format!("{bytes} bytes of `groupshared` memory");
            let help = format!("Direct3D has {GROUP_SHARED_BYTES} for a group");
            self.dxc_refuses(codes::TOO_MUCH_GROUP_SHARED, self.program.globals[last].span, &what, &help, None);
        }
    }

    /// Code that an `#if` or an error leaves out may use the variable too, and so may a template's other instances.
    fn sees_all_uses(&self, local: &Local) -> bool {
        let syntax = self.bodies.get(&local.function).map(|body| body.syntax);
        let Some(syntax) = syntax.filter(|it| it.template.is_none() && !it.has_errors) else { return false };
        let Some((chunk, start)) = self.map.user_sites(local.span).next() else { return false };
        let text = &self.map.chunks()[chunk].text;
        let closing_brace = self.map.user_sites(TokenSpan { start: syntax.span.end - 1, ..syntax.span }).next();
        let end = closing_brace.filter(|&(last, _)| last == chunk).map_or(text.len(), |(_, end)| end as usize);
        text.get(start as usize..end).is_some_and(|rest| !rest.contains('#'))
    }

    /// Offers to rename each local variable whose name DXC refuses. All uses of a local are in one function, so the
    /// fix is whole even if other functions were left out.
    pub(super) fn offer_renames(&self, diagnostics: &mut [Diagnostic]) {
        let declaration = |found: &Diagnostic| match found.code {
            code if code == codes::HIDDEN_FUNCTION.code => Some(found.labels.first()?.location.clone()),
            code if code == codes::RESERVED_WORD.code || code == codes::HALF_AS_NAME.code => {
                Some(found.location.clone())
            }
            _ => None,
        };
        if diagnostics.iter().all(|found| declaration(found).is_none()) {
            return;
        }
        let mut uses: FxHashMap<LocalId, Vec<TokenSpan>> = FxHashMap::default();
        for (_, expr) in self.program.exprs.iter() {
            if let ExprKind::Local(local) = expr.kind {
                uses.entry(local).or_default().push(expr.span);
            }
        }
        let locals: FxHashMap<Location, LocalId> =
            self.program.locals.iter().map(|(id, local)| (self.map.location(local.span), id)).collect();
        for found in diagnostics {
            let Some(&id) = declaration(found).and_then(|place| locals.get(&place)) else { continue };
            let local = &self.program.locals[id];
            let name = format!("{}Value", local.name);
            let edit = |&span: &TokenSpan| {
                let place = self.map.location(span);
                let is_plain = self.map.written(span) == Some(&local.name) && place.path == found.location.path;
                is_plain.then(|| TextEdit { span: place.span, text: name.clone() })
            };
            let edits: Option<Vec<_>> = uses.get(&id).into_iter().flatten().chain([&local.span]).map(edit).collect();
            if let Some(mut edits) = edits.filter(|_| self.sees_all_uses(local) && self.names.find(&name).is_none()) {
                edits.order_by_key(|edit| edit.span);
                edits.dedup();
                *found = found.clone().with_fix(format!("Rename it to `{name}`"), edits);
            }
        }
    }
}
