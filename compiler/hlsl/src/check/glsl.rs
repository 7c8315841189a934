//! GLSL that was pasted into HLSL. Each use is an error, but it gets the type that it has in GLSL, so that the code
//! around it is checked and its fix can keep its meaning.
//!
//! A matrix keeps the order of its numbers, so GLSL's columns become rows: `m[i]` stays as it is, and `a * b` becomes
//! `mul(b, a)`.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit};
use rustc_hash::FxHashSet;

use super::Checker;
use super::report::Owner;
use crate::builtins::{self, foreign};
use crate::codes;
use crate::constant::Number;
use crate::rewrite::{Binds, Finding, Rewrite};
use crate::syntax::ast::{self, BinaryOp, Ident, Path};
use crate::syntax::{TokenSpan, type_names};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

const MATRIX_HELP: &str = "GLSL's columns become HLSL's rows, so each product `a * b` must first become `mul(b, a)`";

#[derive(Default)]
pub struct GlslUses {
    pub findings: Vec<Finding>,
    /// The shapes of the matrices that were named in GLSL. With one of these, `*` is GLSL's product.
    matrices: Vec<Shape>,
    /// The functions that assign to a global without `static`, which in GLSL is a plain variable.
    pub global_writers: Vec<Owner>,
}

impl<'a> Checker<'a> {
    /// Reports the error, and leaves its fix to be written when all of the shader is known.
    fn report_rewrite(&mut self, diagnostic: Diagnostic, token: TokenSpan, rewrite: Rewrite, names_matrix: bool) {
        if !self.is_text_missing {
            self.note_rewrite(&diagnostic, token, rewrite, names_matrix);
            self.report(diagnostic);
        }
    }

    fn note_rewrite(&mut self, diagnostic: &Diagnostic, token: TokenSpan, rewrite: Rewrite, names_matrix: bool) {
        if !self.is_at_error_limit() || rewrite == Rewrite::Product {
            let (location, message) = (diagnostic.location.clone(), diagnostic.message.clone());
            self.glsl.findings.push(Finding { location, message, token, rewrite, names_matrix });
        }
    }

    /// A fault in a macro's body is reported there, once, and not at each use of the macro.
    fn at_spelling(&self, token: TokenSpan, message: String) -> Diagnostic {
        match self.map.spelled_by_user(token) {
            Some(location) => codes::HLSL_ERROR.at(location, message),
            None => self.diagnostic(token, message),
        }
    }

    fn foreign_name(&mut self, name: Ident, what: &str, help: String, rewrite: Rewrite, names_matrix: bool) {
        let error = self.at_spelling(name.span, format!("there is no {what} called `{}`", self.spelling(name)));
        let help = if names_matrix { format!("{help}; {MATRIX_HELP}") } else { help };
        self.report_rewrite(error.with_help(help), name.span, rewrite, names_matrix);
    }

    /// The name, unless it is qualified or the user declares it further down.
    fn undeclared(&self, path: &Path) -> Option<&'a str> {
        let is_declared = self.scopes.member(self.scopes.global, path.name.symbol).is_some();
        (path.qualifiers.is_empty() && !is_declared).then(|| self.spelling(path.name))
    }

    fn has_name(&self, name: &str, at: TokenSpan) -> bool {
        self.names.find(name).is_some_and(|symbol| self.lookup(Ident { symbol, span: at }).is_some())
    }

    fn equivalent_type(&mut self, path: &Path) -> Option<(String, Numeric)> {
        let equivalent = foreign::twin(self.undeclared(path)?)?;
        let (scalar, shape) = type_names::numeric(&equivalent)?;
        let numeric = self.numeric_type(path.name, scalar, shape).numeric()?;
        if numeric.is_matrix() && !self.glsl.matrices.contains(&shape) {
            self.glsl.matrices.push(shape);
        }
        Some((equivalent, numeric))
    }

    pub(super) fn glsl_type(&mut self, path: &'a Path) -> Option<Type> {
        if self.undeclared(path)? == "sampler2D" {
            let help = "declare a `Texture2D`; a pass gets its textures from its `read` statements".to_owned();
            self.foreign_name(path.name, "type", help, Rewrite::ParameterType("Texture2D"), false);
            return Some(self.object_type(path, crate::types::Class::named("Texture2D")?));
        }
        let (equivalent, numeric) = self.equivalent_type(path)?;
        self.foreign_name(
            path.name,
            "type",
            format!("HLSL calls it `{equivalent}`"),
            Rewrite::Word(equivalent),
            numeric.is_matrix(),
        );
        Some(numeric.into())
    }

    pub(super) fn glsl_variable(&mut self, path: &Path) -> Option<ExprId> {
        let (needed, text, ty) = foreign::shadertoy_input(self.undeclared(path)?)?;
        let (scalar, shape) = type_names::numeric(ty).filter(|_| self.has_name(needed, path.span))?;
        self.foreign_name(path.name, "variable", format!("here it is `{text}`"), Rewrite::Word(text.into()), false);
        let ty = self.numeric_type(path.name, scalar, shape);
        Some(self.add(ExprKind::Error, ty, path.span))
    }

    pub(super) fn glsl_call(&mut self, path: &Path, arguments: &[ExprId], span: TokenSpan) -> Option<ExprId> {
        if let Some((equivalent, numeric)) = self.equivalent_type(path) {
            return Some(self.glsl_constructor(path.name, equivalent, numeric, arguments, span));
        }
        let name = self.undeclared(path)?;
        if let Some(equivalent) = foreign::twin(name) {
            return self.equivalent_call(path.name, equivalent, arguments, span);
        }
        let help = foreign::advice(name)?.to_owned();
        // There is no fix for these, but the products with their results need one.
        if let ("inverse" | "matrixCompMult", Some(&matrix)) = (name, arguments.first()) {
            self.foreign_name(path.name, "function", help, Rewrite::None, false);
            return Some(self.add(ExprKind::Error, self.ty(matrix), span));
        }
        let (template, binds, ty) = match (name, foreign::comparison(name), arguments) {
            (_, Some(operator), [_, _]) => {
                (format!("#0 {operator} #1"), Binds::Loosely, self.widest(arguments, Scalar::Bool))
            }
            ("not", _, [_]) => ("!#0".to_owned(), Binds::AsPrefix, self.widest(arguments, Scalar::Bool)),
            ("mod", _, &[x, y]) => (self.modulo(x, y)?, Binds::Loosely, self.widest(arguments, Scalar::Float)),
            _ => {
                let (template, ty) = self.texture_call(name, arguments, span)?;
                (template, Binds::Tightly, ty)
            }
        };
        self.foreign_name(path.name, "function", help, Rewrite::Call(template, binds), false);
        Some(self.add(ExprKind::Error, ty, span))
    }

    fn equivalent_call(
        &mut self,
        name: Ident,
        equivalent: String,
        arguments: &[ExprId],
        span: TokenSpan,
    ) -> Option<ExprId> {
        let row = builtins::intrinsic(&equivalent)?;
        let is_redefined =
            self.names.find(&equivalent).is_some_and(|it| self.scopes.own(self.scopes.global, it).is_some());
        let help = format!("HLSL calls it `{equivalent}`");
        let rewrite = match equivalent.as_str() {
            _ if is_redefined => Rewrite::None,
            // GLSL's are signed, and -1 where no bit is set.
            "firstbithigh" | "firstbitlow" | "countbits" if self.ty(*arguments.first()?) != Type::Error => {
                let signed = self.widest(arguments, Scalar::Int);
                Rewrite::Call(format!("{}({equivalent}($0))", self.type_name(signed)), Binds::Tightly)
            }
            _ if equivalent.starts_with("Interlocked") => Rewrite::Statement(equivalent),
            _ => Rewrite::Word(equivalent),
        };
        let has_other_result = matches!(rewrite, Rewrite::Statement(_));
        self.foreign_name(name, "function", help, rewrite, false);
        Some(if has_other_result { self.failed(span) } else { self.intrinsic(row, arguments.to_vec(), span) })
    }

    fn glsl_constructor(
        &mut self,
        name: Ident,
        equivalent: String,
        to: Numeric,
        arguments: &[ExprId],
        span: TokenSpan,
    ) -> ExprId {
        let only = if let &[only] = arguments { Some(self.ty(only).numeric()) } else { None };
        let rewrite = match only {
            None => match self.surplus_template(&equivalent, to, arguments) {
                Some(template) => Rewrite::Call(template, Binds::Tightly),
                None => Rewrite::Word(equivalent.clone()),
            },
            Some(Some(from)) if from.count() == to.count() => Rewrite::Word(equivalent.clone()),
            Some(Some(from)) if to.is_matrix() && from.count() == 1 => {
                let (rows, columns) = to.extent();
                let one = |cell: u8| if cell / columns == cell % columns { "1" } else { "0" };
                let identity: Vec<&str> = (0..rows * columns).map(one).collect();
                Rewrite::Call(format!("#0 * {equivalent}({})", identity.join(", ")), Binds::Loosely)
            }
            Some(Some(from)) if from.reshapes_to(to) => Rewrite::Cast(Some(equivalent.clone())),
            Some(None) if !to.is_matrix() => Rewrite::Cast(Some(equivalent.clone())),
            Some(_) => Rewrite::None,
        };
        let is_plain = matches!(rewrite, Rewrite::Word(_));
        self.foreign_name(name, "function", format!("HLSL calls it `{equivalent}`"), rewrite, to.is_matrix());
        let value = is_plain.then(|| self.constructor(to.into(), arguments.to_vec(), span));
        value
            .filter(|value| self.ty(*value) != Type::Error)
            .unwrap_or_else(|| self.add(ExprKind::Error, to.into(), span))
    }

    /// GLSL drops the components of a vector's last argument that it has no room for.
    fn surplus_template(&self, equivalent: &str, to: Numeric, arguments: &[ExprId]) -> Option<String> {
        let (&last, others) = arguments.split_last().filter(|_| !to.is_matrix())?;
        let count = |argument: ExprId| self.ty(argument).numeric().map(|numeric| usize::from(numeric.count()));
        let room = usize::from(to.count()).checked_sub(others.iter().map(|&it| count(it)).sum::<Option<usize>>()?)?;
        let leading: String = (0..others.len()).map(|index| format!("${index}, ")).collect();
        (1..count(last)?)
            .contains(&room)
            .then(|| format!("{equivalent}({leading}#{}.{})", others.len(), &"xyzw"[..room]))
    }

    /// `array.length()`.
    pub(super) fn glsl_length(&mut self, length: u32, span: TokenSpan) -> ExprId {
        let error =
            self.diagnostic(span, "an array has no `length`").with_help(format!("this one has {length} elements"));
        let is_written = self.map.written(span).is_some();
        self.report(if is_written { error.with_replacement(&length.to_string()) } else { error });
        self.literal(Number::Integer(length.into()), Type::INT, span)
    }

    /// The shape of the widest argument, with this scalar.
    fn widest(&self, arguments: &[ExprId], scalar: Scalar) -> Type {
        let numbers: Option<Vec<Numeric>> = arguments.iter().map(|&argument| self.ty(argument).numeric()).collect();
        let widest = numbers.and_then(|numbers| numbers.into_iter().max_by_key(|numeric| numeric.count()));
        widest.map_or(Type::Error, |numeric| numeric.with(scalar).into())
    }

    /// GLSL's `mod` has the sign of `y`. The exact formula names each argument twice.
    fn modulo(&self, x: ExprId, y: ExprId) -> Option<String> {
        let is_whole = |value| self.ty(value).numeric().is_some_and(|numeric| numeric.kind() != Kind::Float);
        let quotient = if is_whole(x) && is_whole(y) { "1.0 * #0 / #1" } else { "#0 / #1" };
        match (self.has_side_effects(x), self.has_side_effects(y)) {
            (false, false) => Some(format!("#0 - #1 * floor({quotient})")),
            (true, false) => Some(format!("#1 * frac({quotient})")),
            (_, true) => None,
        }
    }

    /// `value` must be an argument of the call that is being checked.
    fn has_side_effects(&self, value: ExprId) -> bool {
        // No fix is offered in these cases, so the search of the whole shader can be skipped.
        if self.is_at_error_limit() || self.is_text_missing {
            return false;
        }
        let mut writers: FxHashSet<Owner> =
            self.findings.static_writers.iter().chain(&self.glsl.global_writers).copied().collect();
        // A function is checked before those that call it.
        for found in &self.findings.uses {
            if writers.contains(&found.used) {
                writers.insert(found.by);
            }
        }
        // The parts of an expression are the nodes just before it.
        let (start, exprs) = (self.span(value).start, &self.program.exprs);
        let earlier = exprs.iter().rev().skip(exprs.len() - value.index() - 1).map(|(_, expr)| expr);
        earlier.take_while(|expr| start <= expr.span.start).any(|expr| match expr.kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } => true,
            ExprKind::Call { function, .. } => {
                self.program.functions[function].parameters.iter().any(|parameter| parameter.is_out())
                    || writers.contains(&Owner::Function(function))
            }
            _ => false,
        })
    }

    /// A texture of a `@custom` function comes with a sampler. Those of a pass have one mip level, which `SampleLevel`
    /// reads in a compute pass and in a loop too.
    fn texture_call(&self, name: &str, arguments: &[ExprId], span: TokenSpan) -> Option<(String, Type)> {
        let texture = *arguments.first()?;
        self.program.types.as_object(self.ty(texture))?;
        let beside = |suffix: &str| {
            let name = format!("{}{suffix}", self.map.visible_text(self.span(texture)));
            self.has_name(&name, span).then_some(name)
        };
        let of_pass = self.has_name(foreign::PASS_SAMPLER, span).then(|| foreign::PASS_SAMPLER.to_owned());
        let (has_mips, sampler) = (of_pass.is_none(), beside("Sampler").or(of_pass));
        let template = match (name, arguments.len()) {
            ("texture" | "texture2D", 2) if has_mips => format!("#0.Sample({}, $1)", sampler?),
            ("texture" | "texture2D", 3) if has_mips => format!("#0.SampleBias({}, $1, $2)", sampler?),
            ("texture" | "texture2D", 2 | 3) => format!("#0.SampleLevel({}, $1, 0)", sampler?),
            ("textureLod", 3) => format!("#0.SampleLevel({}, $1, $2)", sampler?),
            ("textureGrad", 4) => format!("#0.SampleGrad({}, $1, $2, $3)", sampler?),
            ("texelFetch", 3) => "#0.Load(int3($1, $2))".to_owned(),
            ("textureSize", 2) => return Some((format!("int2({}.xy)", beside("Size")?), Type::vector(Scalar::Int, 2))),
            _ => return None,
        };
        Some((template, Type::vector(Scalar::Float, 4)))
    }

    /// For an expression where one value is needed. GLSL's `==` and `!=` give one for whole vectors.
    pub(super) fn glsl_equality(&mut self, value: ExprId) -> ExprId {
        let is_vector = |ty: Type| ty.numeric().is_some_and(|numeric| numeric.count() > 1);
        let function = match self.program.exprs[value].kind {
            _ if self.glsl.findings.is_empty() || self.cx.in_library || !is_vector(self.ty(value)) => return value,
            ExprKind::Binary { op: BinaryOp::Equal, .. } => "all",
            ExprKind::Binary { op: BinaryOp::NotEqual, .. } => "any",
            _ => return value,
        };
        let span = self.span(value);
        let error = self.diagnostic(span, "GLSL compares whole vectors, but HLSL each component");
        let error = error.with_help(format!("put it in `{function}(...)`"));
        let Span { start, end } = error.location.span;
        let insertion = |at, text| TextEdit { span: Span { start: at, end: at }, text };
        let edits = vec![insertion(start, format!("{function}(")), insertion(end, ")".to_owned())];
        let is_written = self.map.written(span).is_some();
        self.report(if is_written { error.with_fix(format!("Put it in `{function}`"), edits) } else { error });
        self.add(ExprKind::Error, Type::BOOL, span)
    }

    /// `atan` with two arguments.
    pub(super) fn glsl_atan(&mut self, name: Ident, arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        let error = self.diagnostic(span, "`atan` does not take 2 arguments");
        let error = error.with_help("the angle of a point is `atan2(y, x)`");
        self.note_rewrite(&error, name.span, Rewrite::Word("atan2".to_owned()), false);
        self.report(error);
        match builtins::intrinsic("atan2") {
            Some(row) => self.intrinsic(row, arguments, span),
            None => self.failed(span),
        }
    }

    /// `left * right` or `left *= right`, if that is a product with a matrix of GLSL. `written` is the left operand.
    pub(super) fn glsl_product(&mut self, op: BinaryOp, written: ast::ExprId, operands: [ExprId; 2]) -> Option<ExprId> {
        if op != BinaryOp::Multiply || self.glsl.matrices.is_empty() || self.cx.in_library {
            return None;
        }
        let [left, right] = operands.map(|operand| self.ty(operand).numeric());
        let shapes = || [left, right].into_iter().flatten().map(|numeric| numeric.shape);
        if shapes().any(|shape| shape == Shape::Scalar) || !shapes().any(|shape| self.glsl.matrices.contains(&shape)) {
            return None;
        }
        let end = self.ast[written].span.end;
        let operator = TokenSpan { start: end, end: end + 1 };
        let error = self.at_spelling(operator, "GLSL's `*` multiplies matrices, but HLSL's only their elements".into());
        self.report_rewrite(error.with_help(MATRIX_HELP), operator, Rewrite::Product, false);
        let ty = match left.zip(right).map(|(a, b)| (a.shape, b.shape)) {
            Some((Shape::Matrix { columns, .. }, Shape::Matrix { rows, .. })) => {
                Numeric::matrix(Scalar::Float, rows, columns).into()
            }
            Some((Shape::Matrix { columns: size, .. }, _) | (_, Shape::Matrix { rows: size, .. })) => {
                Type::vector(Scalar::Float, size)
            }
            _ => Type::Error,
        };
        Some(self.add(ExprKind::Error, ty, self.span(operands[0]).to(self.span(operands[1]))))
    }

    /// A constructor of one of HLSL's own types, which may be used as GLSL would allow.
    pub(super) fn named_constructor(
        &mut self,
        name: Ident,
        ty: Type,
        mut arguments: Vec<ExprId>,
        span: TokenSpan,
    ) -> ExprId {
        if let ([only], Some(1)) = (&mut arguments[..], ty.numeric().map(Numeric::count)) {
            *only = self.glsl_equality(*only);
        }
        let only = if let [only] = arguments[..] { self.ty(only).numeric() } else { None };
        let (reported, count) = (self.findings.diagnostics.len(), arguments.len());
        let value = self.constructor(ty, arguments, span);
        let Some((_, error)) = self.findings.diagnostics.get(reported).cloned() else { return value };
        match (ty, only) {
            (Type::Numeric(to), Some(from)) if from.reshapes_to(to) => {
                self.note_rewrite(&error, name.span, Rewrite::Cast(None), false);
            }
            (Type::Struct(_), _) if count > 0 => {
                self.note_rewrite(&error, name.span, Rewrite::Struct, false);
                return self.add(ExprKind::Error, ty, span);
            }
            _ => {}
        }
        value
    }
}
