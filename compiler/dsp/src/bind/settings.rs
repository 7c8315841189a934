//! The values of a pass's keys.

use passlab_model::Word;
use passlab_model::frame::{Format, Injection};
use passlab_model::keys::{Key, KeyKind, PassKey, SpecialPassKey};
use passlab_model::pipeline::{Dispatch, MaterialReference, MeshDepth, Nanite};
use passlab_model::source::{Span, TextEdit};

use super::Binder;
use super::fold::fits_float;
use super::pass_builder::{PassBuilder, SpecialValues};
use super::values::{KeyContext, text};
use crate::codes;
use crate::syntax::lexer::is_word;
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind, quote};
use crate::words::{DepthWord, NaniteWord};

const LARGEST_GROUP: u64 = 1024;
const DEEPEST_GROUP: u32 = 64;

/// The text of a dotted name such as `A.B.C`, without blanks.
fn dotted(expr: &Expr) -> Option<String> {
    match &expr.bare().kind {
        ExprKind::Member { object, member } => Some(format!("{}.{}", dotted(object)?, member.text)),
        _ => expr.word().map(String::from),
    }
}

/// Returns the arguments if `expr` is a call of `name`.
fn call_of<'e>(expr: &'e Expr, name: &str) -> Option<&'e [Argument]> {
    match &expr.bare().kind {
        ExprKind::Call { callee, arguments } if callee.word() == Some(name) => Some(arguments),
        _ => None,
    }
}

fn only(arguments: &[Argument]) -> Option<&Expr> {
    match arguments {
        [Argument { name: None, value }] => Some(value),
        _ => None,
    }
}

impl Binder<'_> {
    pub(super) fn setting(&mut self, pass: &mut PassBuilder, key: PassKey, value: &Expr, span: Span) {
        let context = KeyContext::new(codes::BAD_PASS_VALUE, key, span);
        match key.kind() {
            KeyKind::Plain(plain) => _ = self.plain_key(&mut pass.output, plain, context, value),
            KeyKind::Special(special) => self.special_setting(&mut pass.values, *special, context, value),
        }
    }

    fn special_setting(&mut self, values: &mut SpecialValues, key: SpecialPassKey, context: KeyContext, value: &Expr) {
        let span = context.setting;
        let respell = |text| TextEdit { span: value.span, text };
        match key {
            SpecialPassKey::Injection => {
                let unquoted = text(value).and_then(Injection::parse).map(|point| respell(point.to_string()));
                let written = self.require_spelling(context, dotted(value), unquoted);
                values.injection = written.and_then(|written| self.injection(&written, value.span, value.span));
            }
            SpecialPassKey::Enabled => {
                let is_literal = matches!(value.bare().kind, ExprKind::Bool(_));
                let word = if is_literal { Some(self.file.slice(value.bare().span)) } else { value.word() };
                values.enabled = self.require(context, word).and_then(|word| self.enabled_by(word, value.span));
            }
            SpecialPassKey::Material => {
                let quoted = value.word().map(|name| respell(quote(name)));
                let written = self.require_spelling(context, text(value), quoted).map(String::from);
                values.material = written.map(|written| MaterialReference { written, object: String::new(), span });
            }
            SpecialPassKey::Shader => values.shader = self.shader(context, value),
            SpecialPassKey::Entry => {
                values.entry =
                    self.require(context, value.word().or(text(value).filter(|name| is_word(name)))).map(String::from);
            }
            SpecialPassKey::Threads => values.threads = self.threads(context, value),
            SpecialPassKey::Dispatch => values.dispatch = self.dispatch(context, value),
            SpecialPassKey::Filter => values.filter = self.filter(context, value),
            SpecialPassKey::Mode => values.mode = self.word(context, value),
            SpecialPassKey::Depth => values.depth = self.depth(context, value),
            SpecialPassKey::Nanite => values.nanite = self.nanite(context, value),
        }
    }

    fn shader(&mut self, context: KeyContext, value: &Expr) -> Option<String> {
        let path = self.require(context, text(value))?;
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
        if !matches!(extension.as_str(), "usf" | "ush") {
            return self.fail(
                codes::BAD_SHADER_EXTENSION,
                value.span,
                "Unreal compiles only shader files that end in `.usf` or `.ush`",
            );
        }
        Some(path.to_owned())
    }

    fn threads(&mut self, context: KeyContext, value: &Expr) -> Option<[u32; 3]> {
        let size = self.extent(context, value, 3)?;
        if size[2] > DEEPEST_GROUP || size.into_iter().map(u64::from).fold(1, u64::saturating_mul) > LARGEST_GROUP {
            let message = format!("a group has at most {LARGEST_GROUP} threads, and at most {DEEPEST_GROUP} along z");
            return self.fail(codes::BAD_PASS_VALUE, context.setting, message);
        }
        Some(size)
    }

    fn dispatch(&mut self, context: KeyContext, value: &Expr) -> Option<Dispatch> {
        let (name, factor) = match &value.bare().kind {
            ExprKind::Name(name) => (name.as_str(), None),
            ExprKind::Binary { op: op @ (BinaryOp::Multiply | BinaryOp::Divide), left, right }
                if left.word().is_some_and(|name| self.is_buffer(name) || self.variable(name).is_none()) =>
            {
                (left.word()?, Some((*op, right)))
            }
            _ => return self.extent(context, value, 3).map(Dispatch::Fixed),
        };
        self.find_buffer(name, value.span).then_some(())?;
        let Some((op, factor)) = factor else { return Some(Dispatch::Buffer { name: name.to_owned(), scale: 1.0 }) };
        let context = context.part("Dispatch", "a factor above 0");
        let factor = self.number(context, factor)?;
        let scale = if op == BinaryOp::Divide { factor.recip() } else { factor };
        let is_usable = scale as f32 > 0.0 && fits_float(scale);
        self.require(context, is_usable.then(|| Dispatch::Buffer { name: name.to_owned(), scale }))
    }

    fn depth(&mut self, context: KeyContext, value: &Expr) -> Option<MeshDepth> {
        let Some(arguments) = call_of(value, DepthWord::Own.name()) else {
            return match self.word(context, value)? {
                DepthWord::TestScene => Some(MeshDepth::TestScene),
                DepthWord::None => Some(MeshDepth::None),
                DepthWord::Own => self.refuse(context, value.span),
            };
        };
        let named = only(arguments).and_then(|argument| Some((argument.word()?, argument.bare().span)));
        let (name, span) = self.require(context.part("Own", "the name of one `Depth32` buffer"), named)?;
        self.find_buffer(name, span).then_some(())?;
        if !self.buffer(name).is_some_and(|declared| declared.buffer.format == Format::Depth32 || !declared.has_format)
        {
            return self.fail(
                codes::DEPTH_MISUSED,
                span,
                format!("`Own` needs a buffer that is declared `Depth32`, and `{name}` is not"),
            );
        }
        Some(MeshDepth::Own(name.to_owned()))
    }

    fn nanite(&mut self, context: KeyContext, value: &Expr) -> Option<Nanite> {
        let Some(arguments) = call_of(value, NaniteWord::AssignStencil.name()) else {
            return match self.word(context, value)? {
                NaniteWord::Skip => Some(Nanite::Skip),
                NaniteWord::StencilMask => Some(Nanite::StencilMask),
                NaniteWord::AssignStencil => self.refuse(context, value.span),
            };
        };
        let context = context.part("AssignStencil", "one integer from 1 to 255");
        let argument = self.require(context, only(arguments))?;
        let stencil = self.integer(context, argument)?;
        self.require(context, u8::try_from(stencil).ok().filter(|stencil| *stencil > 0)).map(Nanite::AssignStencil)
    }
}
