//! The keys of `#pragma pipeline`.

use passlab_model::Word;
use passlab_model::diagnostic::closest;
use passlab_model::frame::ViewKind;
use rustc_hash::FxHashMap;

use super::Binder;
use super::values::{Wanted, as_set, with_guess};
use crate::codes;
use crate::keys::{self, PipelineKey};
use crate::syntax::lexer::is_word;
use crate::syntax::{Pragma, PragmaArgument};

pub(crate) const DEFAULT_VIEWS: [ViewKind; 2] = [ViewKind::Game, ViewKind::Editor];

impl Binder<'_> {
    pub(super) fn pragma(&mut self, pragma: &Pragma) {
        let mut seen = FxHashMap::default();
        for argument in &pragma.arguments {
            let (name, span) = (argument.key.text.as_str(), argument.span());
            let first = *seen.entry(name).or_insert(span);
            match PipelineKey::parse(name) {
                _ if first != span => {
                    self.clash(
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
                    self.report(with_guess(
                        unknown,
                        closest(name, keys::names::<PipelineKey>()),
                        argument.key.span,
                        keys::names::<PipelineKey>(),
                    ));
                }
            }
        }
    }

    fn pragma_key(&mut self, key: PipelineKey, argument: &PragmaArgument) -> Option<()> {
        let (value, span) = (argument.value.as_str(), argument.span());
        let wanted = Wanted::new(codes::BAD_PRAGMA_VALUE, key, span);
        match key {
            PipelineKey::Injection => self.pipeline.injection = self.injection(value, span, argument.value_span)?,
            _ if argument.quoted => self.report(self.mismatch(wanted, span).with_help("write it without quotes")),
            PipelineKey::Order => {
                let digits = value.trim_start_matches(['+', '-']).len();
                self.pipeline.order = self.require(wanted, value.parse().ok().filter(|_| digits <= 9))?;
            }
            PipelineKey::Views => self.pipeline.views = self.pragma_set(key, argument)?,
            PipelineKey::Requires => self.pipeline.requires = self.pragma_set(key, argument)?,
            PipelineKey::Enabled if is_word(value) => self.pipeline.enabled = self.switch(value, span),
            PipelineKey::Enabled => self.refuse(wanted, span)?,
        }
        Some(())
    }

    fn pragma_set<W: Word + Ord>(&mut self, key: PipelineKey, argument: &PragmaArgument) -> Option<Vec<W>> {
        let mut member = |word: &str| {
            W::parse(word).or_else(|| {
                let message = format!("`{key}` takes {}, not `{word}`", keys::choices(keys::names::<W>()));
                self.fail(codes::BAD_PRAGMA_VALUE, argument.span(), message)
            })
        };
        let members: Vec<Option<W>> = argument.value.split(" | ").map(&mut member).collect();
        members.into_iter().collect::<Option<_>>().map(as_set)
    }
}
