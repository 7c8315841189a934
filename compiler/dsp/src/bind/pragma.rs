//! The keys of `#pragma pipeline`.

use passlab_model::Word;
use passlab_model::diagnostic::closest;
use passlab_model::keys::{Key, KeyKind, MAX_INTEGER_DIGITS, PipelineKey, Plain, SpecialPipelineKey, WordEntry};
use passlab_model::pipeline::Pipeline;
use passlab_model::word::choices;
use rustc_hash::FxHashMap;

use super::Binder;
use super::values::{KeyContext, with_suggestion_or_list};
use crate::codes;
use crate::syntax::lexer::is_word;
use crate::syntax::{Pragma, PragmaArgument};

impl Binder<'_> {
    pub(super) fn pragma(&mut self, pragma: &Pragma) {
        let mut seen = FxHashMap::default();
        for argument in &pragma.arguments {
            let (name, span) = (argument.key.text.as_str(), argument.span());
            let first = *seen.entry(name).or_insert(span);
            match PipelineKey::parse(name) {
                _ if first != span => {
                    self.error_with_label(
                        codes::REPEATED_PRAGMA_KEY,
                        span,
                        format!("`{name}` is set twice"),
                        (first, "first set here"),
                    );
                }
                Some(key) => drop(self.pragma_key(key, argument)),
                None => {
                    let unknown =
                        self.at(codes::UNKNOWN_PRAGMA_KEY, span, format!("`#pragma pipeline` has no key `{name}`"));
                    self.report(with_suggestion_or_list(
                        unknown,
                        closest(name, PipelineKey::names()),
                        argument.key.span,
                        PipelineKey::names(),
                    ));
                }
            }
        }
    }

    fn pragma_key(&mut self, key: PipelineKey, argument: &PragmaArgument) -> Option<()> {
        let (value, span) = (argument.value.as_str(), argument.span());
        let context = KeyContext::new(codes::BAD_PRAGMA_VALUE, key, span);
        match key.kind() {
            KeyKind::Special(SpecialPipelineKey::Injection) => {
                self.pipeline.injection = self.injection(value, span, argument.value_span)?;
            }
            // Only an injection point may stand in quotes.
            KeyKind::Plain(_) | KeyKind::Special(SpecialPipelineKey::Enabled) if argument.quoted => {
                self.report(self.mismatch(context, span).with_help("write it without quotes"));
            }
            KeyKind::Special(SpecialPipelineKey::Enabled) => {
                self.require(context, is_word(value).then_some(()))?;
                self.pipeline.enabled = self.enabled_by(value, span);
            }
            KeyKind::Plain(plain) => self.plain_pragma_key(key, plain, context, value)?,
        }
        Some(())
    }

    /// The pragma's values are text and not expressions, so they are parsed here and never folded.
    fn plain_pragma_key(
        &mut self,
        key: PipelineKey,
        plain: &Plain<Pipeline>,
        context: KeyContext,
        text: &str,
    ) -> Option<()> {
        match plain {
            Plain::Flag(property) => {
                let flag = self.require(context, text.parse().ok())?;
                property.set(&mut self.pipeline, flag);
            }
            Plain::Integer(property) => {
                let digits = text.trim_start_matches(['+', '-']).len();
                let integer = self.require(context, text.parse().ok().filter(|_| digits <= MAX_INTEGER_DIGITS))?;
                property.set(&mut self.pipeline, integer);
            }
            Plain::Number { property, range } => {
                let number = self.require(context, text.parse().ok().filter(|number| range.contains(number)))?;
                property.set(&mut self.pipeline, number);
            }
            Plain::Color(_) => self.refuse(context, context.setting)?,
            Plain::Word { property, words } => {
                let word = self.pragma_word(key, context, words, text)?;
                property.set(&mut self.pipeline, word);
            }
            Plain::WordSet { property, words, .. } => {
                // Every unknown word is reported before the first one stops the binding.
                let members: Vec<_> =
                    text.split(" | ").map(|name| self.pragma_word(key, context, words, name)).collect();
                property.set(&mut self.pipeline, members.into_iter().collect::<Option<_>>()?);
            }
        }
        Some(())
    }

    fn pragma_word(
        &mut self,
        key: PipelineKey,
        context: KeyContext,
        words: &[WordEntry],
        name: &str,
    ) -> Option<&'static str> {
        WordEntry::find(words, name).map(|word| word.name).or_else(|| {
            let message = format!("`{key}` takes {}, not `{name}`", choices(words.iter().map(|word| word.name)));
            self.fail(context.rule, context.setting, message)
        })
    }
}
