//! Binds the plain keys of buffers and passes, from their rows in [`passlab_model::keys`].

use passlab_model::keys::{MAX_INTEGER_DIGITS, Plain, WordEntry};
use passlab_model::source::Span;

use super::Binder;
use super::values::{KeyContext, alternatives};
use crate::syntax::Expr;

impl Binder<'_> {
    /// Stores the value in `owner`. A bad value is reported, and the key then keeps its default.
    pub(super) fn plain_key<Owner>(
        &mut self,
        owner: &mut Owner,
        key: &Plain<Owner>,
        context: KeyContext,
        value: &Expr,
    ) -> Option<()> {
        match key {
            Plain::Flag(property) => property.set(owner, self.boolean(context, value)?),
            Plain::Integer(property) => {
                let integer = self.integer(context, value)?;
                let fits = integer.unsigned_abs().to_string().len() <= MAX_INTEGER_DIGITS;
                property.set(owner, self.require(context, fits.then_some(integer as i32))?);
            }
            Plain::Number { property, range } => {
                let number = self.number(context, value)?;
                property.set(owner, self.require(context, range.contains(&number).then_some(number))?);
            }
            Plain::Color(property) => property.set(owner, self.color(context, value)?),
            Plain::Word { property, words } => property.set(owner, self.one_of(context, value, words)?),
            Plain::WordSet { property, words, singular, .. } => {
                property.set(owner, self.word_set(context, value, words, singular)?);
            }
        }
        Some(())
    }

    fn word_set(
        &mut self,
        context: KeyContext,
        value: &Expr,
        words: &[WordEntry],
        noun: &str,
    ) -> Option<Vec<&'static str>> {
        let written = alternatives(value).into_iter().map(|member| Some((member.word()?, member.span))).collect();
        let written: Vec<(&str, Span)> = self.require(context, written)?;
        let known: Vec<&str> = words.iter().map(|word| word.name).collect();
        for (name, span) in written.iter().filter(|(name, _)| !known.contains(name)) {
            self.unknown_word(context.rule, *span, format!("there is no {noun} `{name}`"), &known);
        }
        written.iter().map(|(name, _)| Some(WordEntry::find(words, name)?.name)).collect()
    }
}
