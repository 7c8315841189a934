//! Reads the kinds of value that keys take. Each function reports a value that does not fit, and then returns `None`.

use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Rule, closest};
use passlab_model::frame::Injection;
use passlab_model::keys::{Key, WordEntry};
use passlab_model::source::{Span, TextEdit};
use passlab_model::word::choices;

use super::Binder;
use super::fold::{Folded, Number};
use super::variables::Type;
use crate::codes;
use crate::syntax::{BinaryOp, Expr, ExprKind, Scalar};

/// Describes the key whose value is being read, for error messages.
#[derive(Clone, Copy)]
pub(super) struct KeyContext {
    pub rule: Rule,
    key: &'static str,
    takes: &'static str,
    /// The whole argument or statement.
    pub setting: Span,
}

impl KeyContext {
    pub fn new(rule: Rule, key: impl Key, setting: Span) -> Self {
        Self { rule, key: key.name(), takes: &key.row().takes, setting }
    }

    /// The context for one part of the value, such as an argument.
    pub fn part(self, key: &'static str, takes: &'static str) -> Self {
        Self { key, takes, ..self }
    }
}

/// The operands of `a | b | c`, without their parentheses.
pub(super) fn alternatives(expr: &Expr) -> Vec<&Expr> {
    match &expr.bare().kind {
        ExprKind::Binary { op: BinaryOp::BitOr, left, right } => [alternatives(left), alternatives(right)].concat(),
        _ => vec![expr.bare()],
    }
}

/// A string's content, trimmed, if that is not empty.
pub(super) fn text(expr: &Expr) -> Option<&str> {
    match &expr.bare().kind {
        ExprKind::String(content) => Some(content.trim()).filter(|content| !content.is_empty()),
        _ => None,
    }
}

/// Adds a quick fix that puts `guess` at `span`. Without a guess, the help lists all that is `known`.
pub(super) fn with_suggestion_or_list<'a>(
    unknown: Diagnostic,
    guess: Option<&str>,
    span: Span,
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    match guess {
        Some(guess) => unknown
            .with_help(format!("did you mean `{guess}`?"))
            .with_fix(format!("Change to `{guess}`"), vec![TextEdit { span, text: guess.into() }]),
        None => unknown.with_help(format!("use {}", choices(known))),
    }
}

impl Binder<'_> {
    pub(super) fn mismatch(&self, context: KeyContext, span: Span) -> Diagnostic {
        self.at(context.rule, span, format!("`{}` takes {}", context.key, context.takes))
    }

    pub(super) fn refuse<T>(&mut self, context: KeyContext, span: Span) -> Option<T> {
        self.report(self.mismatch(context, span));
        None
    }

    /// Reports the whole setting if `value` is `None`, as when a number is out of range.
    pub(super) fn require<T>(&mut self, context: KeyContext, value: Option<T>) -> Option<T> {
        self.require_spelling(context, value, None)
    }

    /// Like `require`, with a quick fix. `corrected` adds the value's missing quotes or removes its extra ones.
    pub(super) fn require_spelling<T>(
        &mut self,
        context: KeyContext,
        value: Option<T>,
        corrected: Option<TextEdit>,
    ) -> Option<T> {
        if value.is_none() {
            let mismatch = self.mismatch(context, context.setting);
            self.report(match corrected {
                Some(edit) => mismatch.with_fix(format!("Change to `{}`", edit.text), vec![edit]),
                None => mismatch,
            });
        }
        value
    }

    fn constant_as<T>(
        &mut self,
        context: KeyContext,
        expr: &Expr,
        read: impl FnOnce(Number) -> Option<T>,
    ) -> Option<T> {
        let help = match self.fold(expr)? {
            Folded::Known(number) => match read(number) {
                Some(value) => return Some(value),
                None => format!("this is of type `{}`", number.type_name()),
            },
            Folded::Unknown(why) => format!("this is not constant: {why}"),
        };
        self.report(self.mismatch(context, expr.span).with_help(help));
        None
    }

    pub(super) fn number(&mut self, context: KeyContext, expr: &Expr) -> Option<f64> {
        self.constant_as(context, expr, |number| {
            (number.scalar != Scalar::Bool && number.width == 1).then_some(number.lanes[0])
        })
    }

    pub(super) fn integer(&mut self, context: KeyContext, expr: &Expr) -> Option<i64> {
        self.constant_as(context, expr, |number| {
            (number.scalar.is_integer() && number.width == 1).then_some(number.lanes[0] as i64)
        })
    }

    pub(super) fn boolean(&mut self, context: KeyContext, expr: &Expr) -> Option<bool> {
        self.constant_as(context, expr, |number| {
            (number.scalar == Scalar::Bool && number.width == 1).then_some(number.lanes[0] != 0.0)
        })
    }

    pub(super) fn color(&mut self, context: KeyContext, expr: &Expr) -> Option<[f64; 4]> {
        self.constant_as(context, expr, |number| {
            (number.scalar != Scalar::Bool).then(|| std::array::from_fn(|lane| number.lane(lane)))
        })
    }

    /// Reads two to `widest` whole numbers, each at least 1. A missing third one is 1.
    pub(super) fn extent(&mut self, context: KeyContext, expr: &Expr, widest: usize) -> Option<[u32; 3]> {
        let lanes = self.constant_as(context, expr, |Number { scalar, width, lanes }| {
            let fits =
                scalar != Scalar::Bool && (2..=widest).contains(&width) && lanes.iter().all(|lane| lane.fract() == 0.0);
            fits.then_some([lanes[0], lanes[1], if width == 2 { 1.0 } else { lanes[2] }])
        })?;
        if lanes.iter().any(|lane| *lane < 1.0) {
            return self.fail(
                context.rule,
                context.setting,
                format!("each number of `{}` must be at least 1", context.key),
            );
        }
        self.require(
            context,
            lanes.iter().all(|lane| *lane <= f64::from(i32::MAX)).then(|| lanes.map(|lane| lane as u32)),
        )
    }

    pub(super) fn word<W: Word>(&mut self, context: KeyContext, expr: &Expr) -> Option<W> {
        self.one_of(context, expr, &WordEntry::all::<W>()).and_then(W::parse)
    }

    pub(super) fn one_of(&mut self, context: KeyContext, expr: &Expr, words: &[WordEntry]) -> Option<&'static str> {
        let find = |name| Some(WordEntry::find(words, name)?.name);
        let word = expr.word().and_then(find);
        if word.is_none() {
            let (diagnostic, written) = (self.mismatch(context, expr.span), self.file.slice(expr.span));
            self.report(match text(expr).and_then(find) {
                Some(quoted) => diagnostic.with_help("write it without quotes").with_replacement(quoted),
                None => diagnostic.with_suggestion(written, words.iter().map(|word| word.name)),
            });
        }
        word
    }

    /// The error for an unknown point underlines `blamed`, and its quick fix replaces `value`.
    pub(super) fn injection(&mut self, written: &str, blamed: Span, value: Span) -> Option<Injection> {
        let point = Injection::parse(written);
        if point.is_none() {
            let unknown = self.at(codes::UNKNOWN_INJECTION, blamed, format!("there is no injection point `{written}`"));
            let prefixed = format!("PostProcess.{written}");
            let guess = Injection::names()
                .find(|name| name.eq_ignore_ascii_case(&prefixed))
                .or_else(|| closest(written, Injection::names()));
            self.report(with_suggestion_or_list(unknown, guess, value, Injection::names()));
        }
        point
    }

    /// Returns the uniform that `Enabled = word` names. `None` means always enabled, which is also the result of an
    /// error.
    pub(super) fn enabled_by(&mut self, word: &str, span: Span) -> Option<String> {
        let is_on = match (word, self.variable(word)) {
            ("true" | "false", _) => word == "true",
            (_, None) if self.gaps.may_hide(word) => true,
            (_, None) => {
                return self.fail(
                    codes::UNKNOWN_PARAMETER,
                    span,
                    format!("there is no uniform or constant called `{word}`"),
                );
            }
            (_, Some(variable)) if variable.ty? != Type::Numeric(Scalar::Bool, 1) => {
                let declared = (variable.declarator.name.span, "declared here");
                self.error_with_label(
                    codes::ENABLED_NOT_BOOL,
                    span,
                    format!("`Enabled` needs a `bool`, and `{word}` is not one"),
                    declared,
                );
                true
            }
            (_, Some(variable)) if variable.is_uniform => return Some(word.to_owned()),
            (_, Some(variable)) => variable.value?.lanes[0] != 0.0,
        };
        if !is_on {
            let never = self.at(codes::NEVER_ENABLED, span, "`Enabled` is always false, so this could never run");
            self.report(never.with_help("use a `uniform bool` that starts as `false`, or `#if 0`"));
        }
        None
    }

    /// Reports a word that is not in `known`. The help suggests the closest one, or lists them all.
    pub(super) fn unknown_word(&mut self, rule: Rule, span: Span, message: String, known: &[&str]) {
        let guess = closest(self.file.slice(span), known.iter().copied());
        self.report(with_suggestion_or_list(self.at(rule, span, message), guess, span, known.iter().copied()));
    }
}
