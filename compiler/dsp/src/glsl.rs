//! Rewrites GLSL's types and calls for constants and graph code, as quick fixes.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit, apply_edits};
use rustc_hash::FxHashMap;

use crate::syntax::{Argument, Expr, ExprKind, NumericType, SourceFile, UnaryOp};

/// Each nested `mod` doubles the text, so a replacement needs a limit.
const LONGEST_REPLACEMENT: usize = 1 << 14;
const LONGEST_TITLE: usize = 48;

/// The HLSL for a GLSL type, or for a function that differs only in its name.
fn hlsl_name(name: &str) -> Option<String> {
    let functions = [("mix", "lerp"), ("fract", "frac"), ("inversesqrt", "rsqrt")];
    let function = functions.iter().find(|(glsl, _)| *glsl == name).map(|(_, hlsl)| hlsl.to_string());
    function.or_else(|| hlsl_type(name))
}

/// The HLSL for one of GLSL's vector types.
pub fn hlsl_type(name: &str) -> Option<String> {
    let vectors = [("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("bvec", "bool"), ("dvec", "double")];
    let (prefix, width) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let (_, scalar) = vectors.iter().find(|(glsl, _)| *glsl == prefix && matches!(width, "2" | "3" | "4"))?;
    Some(format!("{scalar}{width}"))
}

/// The message for a name that DreamShader knows to be GLSL's.
pub fn message(name: &str) -> Option<String> {
    let hlsl = if name == "mod" { "x - y * floor(x / y)".to_owned() } else { hlsl_name(name)? };
    Some(format!("`{name}` is GLSL; here it is `{hlsl}`"))
}

/// Finds the argument of each GLSL constructor that has just one, in this call and those inside it. Its width decides
/// whether the constructor truncates.
pub fn sole_arguments<'e>(callee: &Expr, arguments: &'e [Argument]) -> Vec<&'e Expr> {
    let sole = |callee: &Expr, arguments: &'e [Argument]| match arguments {
        [only] if callee.word().and_then(hlsl_type).is_some() && !calls_glsl(&only.value) => Some(&only.value),
        _ => None,
    };
    let mut found = Vec::from_iter(sole(callee, arguments));
    for argument in arguments {
        argument.value.walk(&mut |part| {
            if let ExprKind::Call { callee, arguments } = &part.kind {
                found.extend(sole(callee, arguments));
            }
        });
    }
    found
}

fn calls_glsl(expr: &Expr) -> bool {
    let is_glsl = matches!(&expr.kind, ExprKind::Call { callee, .. } if callee.word().and_then(message).is_some());
    is_glsl || expr.children().into_iter().any(calls_glsl)
}

/// Adds a quick fix to the error of a constructor whose only argument is too wide: a swizzle that keeps `wanted`
/// components.
pub fn with_truncation(error: Diagnostic, file: &SourceFile, vector: &Expr, wanted: usize) -> Diagnostic {
    let text = enclosed(vector, file.slice(vector.span).to_owned());
    error.with_replacement_at(vector.span, &format!("{text}.{}", &"xyzw"[..wanted]))
}

/// The text of an expression, in parentheses if an operator beside it could pull it apart.
fn enclosed(expr: &Expr, text: String) -> String {
    use ExprKind::*;
    let is_loose = matches!(expr.kind, Unary { .. } | Binary { .. } | Assign { .. } | Conditional { .. } | Cast { .. });
    if is_loose { format!("({text})") } else { text }
}

/// Rewrites a call together with the GLSL calls in its arguments, because the new text may repeat those arguments.
pub struct Translator<'a> {
    pub file: &'a SourceFile,
    /// Whether the user has a function of this name.
    pub is_declared: &'a dyn Fn(&str) -> bool,
    /// Textures and derivatives exist only in materials.
    pub is_material: bool,
    /// The widths of the [`sole_arguments`], by their spans, as far as they are known.
    pub widths: FxHashMap<Span, usize>,
}

/// How one call is rewritten.
enum Rewrite {
    Renamed(String),
    /// A swizzle that keeps this many components.
    Truncated(usize),
    Operator(&'static str),
    Modulo,
    /// A method of the first argument.
    Method(&'static str),
}

impl Translator<'_> {
    /// Adds a quick fix to the error if the call is GLSL and can be rewritten with the same meaning.
    pub fn fix(&self, error: Diagnostic, callee: &Expr, arguments: &[Argument], span: Span) -> Diagnostic {
        match self.rewrite(callee, arguments).and_then(|rewrite| self.call(rewrite, callee, arguments, span)) {
            Some(text) if text.len() <= LONGEST_TITLE && !text.contains(['\n', '\r']) => {
                error.with_replacement_at(span, &text)
            }
            Some(text) => error.with_fix("Write this in HLSL", vec![TextEdit { span, text }]),
            None => error,
        }
    }

    fn rewrite(&self, callee: &Expr, arguments: &[Argument]) -> Option<Rewrite> {
        let name = callee.word().filter(|name| !(self.is_declared)(name))?;
        if let ([only], Some(ty)) = (arguments, hlsl_type(name).and_then(|ty| NumericType::parse(&ty)))
            && self.widths.get(&only.value.span).is_some_and(|width| *width > ty.width)
        {
            return Some(Rewrite::Truncated(ty.width));
        }
        Some(match (name, arguments.len()) {
            ("atan", 2) => Rewrite::Renamed("atan2".to_owned()),
            ("mod", 2) => Rewrite::Modulo,
            ("lessThan", 2) => Rewrite::Operator("<"),
            ("lessThanEqual", 2) => Rewrite::Operator("<="),
            ("greaterThan", 2) => Rewrite::Operator(">"),
            ("greaterThanEqual", 2) => Rewrite::Operator(">="),
            ("equal", 2) => Rewrite::Operator("=="),
            ("notEqual", 2) => Rewrite::Operator("!="),
            ("dFdx", _) if self.is_material => Rewrite::Renamed("ddx".to_owned()),
            ("dFdy", _) if self.is_material => Rewrite::Renamed("ddy".to_owned()),
            ("texture" | "texture2D", 2) if self.is_material => Rewrite::Method("Sample"),
            ("textureLod", 3) if self.is_material => Rewrite::Method("SampleLevel"),
            _ => Rewrite::Renamed(hlsl_name(name)?),
        })
    }

    fn call(&self, rewrite: Rewrite, callee: &Expr, arguments: &[Argument], span: Span) -> Option<String> {
        let values: Vec<&Expr> = arguments.iter().map(|argument| &argument.value).collect();
        Some(match rewrite {
            Rewrite::Renamed(text) => self.copy(span, &values, Some(TextEdit { span: callee.span, text }))?,
            Rewrite::Truncated(width) => format!("{}.{}", self.operand(values[0])?, &"xyzw"[..width]),
            Rewrite::Operator(sign) => format!("({} {sign} {})", self.operand(values[0])?, self.operand(values[1])?),
            Rewrite::Modulo => self.modulo(values[0], values[1])?,
            Rewrite::Method(method) => {
                let rest: Option<Vec<String>> = values[1..].iter().map(|value| self.text(value)).collect();
                format!("{}.{method}({})", self.operand(values[0])?, rest?.join(", "))
            }
        })
    }

    /// GLSL's `mod` has the sign of `y`, where `fmod` has that of `x`.
    fn modulo(&self, x: &Expr, y: &Expr) -> Option<String> {
        use UnaryOp::*;
        let (mut has_effects, mut has_float) = (false, false);
        for operand in [x, y] {
            has_float |= matches!(operand.bare().kind, ExprKind::Float { .. });
            operand.walk(&mut |part| {
                has_effects |= matches!(
                    part.kind,
                    ExprKind::Assign { .. }
                        | ExprKind::Unary { op: PreIncrement | PreDecrement | PostIncrement | PostDecrement, .. }
                );
            });
        }
        // An integer cannot be divided by an integer here.
        let (x, y, one) = (self.operand(x)?, self.operand(y)?, if has_float { "" } else { "1.0 * " });
        let text = format!("({x} - {y} * floor({one}{x} / {y}))");
        (!has_effects && text.len() <= LONGEST_REPLACEMENT).then_some(text)
    }

    fn operand(&self, expr: &Expr) -> Option<String> {
        self.text(expr).map(|text| enclosed(expr, text))
    }

    /// Returns `None` if the expression holds a `mod` that cannot be rewritten.
    fn text(&self, expr: &Expr) -> Option<String> {
        if let ExprKind::Call { callee, arguments } = &expr.kind
            && let Some(rewrite) = self.rewrite(callee, arguments)
        {
            return self.call(rewrite, callee, arguments, expr.span);
        }
        self.copy(expr.span, &expr.children(), None)
    }

    /// The text in `span`, with its `parts` rewritten and one more edit made.
    fn copy(&self, span: Span, parts: &[&Expr], edit: Option<TextEdit>) -> Option<String> {
        let parts = parts.iter().map(|part| Some(TextEdit { span: part.span, text: self.text(part)? }));
        let mut edits: Vec<TextEdit> = parts.chain(edit.map(Some)).collect::<Option<_>>()?;
        for TextEdit { span: inner, .. } in &mut edits {
            *inner = Span { start: inner.start - span.start, end: inner.end - span.start };
        }
        Some(apply_edits(self.file.slice(span), &edits))
    }
}
