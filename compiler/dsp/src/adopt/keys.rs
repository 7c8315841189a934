//! Edits the keys of the pragma, of a buffer and of a pass.

use passlab_model::source::Span;

use super::edit_builder::EditBuilder;
use crate::decompile::canonical::KeyText;
use crate::syntax::{Expr, PragmaArgument, Setting};

/// A key as it stands in the text.
pub(super) struct WrittenKey<'a> {
    key: &'a str,
    /// In a pass, this includes the statement's `;`.
    pub span: Span,
    value_span: Span,
    /// It is `None` in the pragma, whose values are not expressions.
    value: Option<&'a Expr>,
}

impl<'a> WrittenKey<'a> {
    pub fn of_pragma(argument: &'a PragmaArgument) -> Self {
        Self { key: &argument.key.text, span: argument.span(), value_span: argument.value_span, value: None }
    }

    pub fn of_setting(setting: &'a Setting, span: Span) -> Self {
        Self { key: &setting.key.text, span, value_span: setting.value.span, value: Some(&setting.value) }
    }

    fn value_in<'k>(&self, keys: &'k [KeyText]) -> Option<&'k str> {
        keys.iter().find(|entry| entry.key == self.key).map(|entry| entry.text.as_str())
    }

    /// Whether the key had a value and no longer applies, as `Scale` when a buffer gets a fixed size.
    pub fn is_dropped(&self, old: &[KeyText], new: &[KeyText]) -> bool {
        self.value_in(old).is_some() && self.value_in(new).is_none()
    }
}

/// Whether this is the first use of its key. The binder ignores later ones, so they are not edited.
pub(super) fn is_first(written: &[WrittenKey], index: usize) -> bool {
    written[..index].iter().all(|earlier| earlier.key != written[index].key)
}

/// The keys that the change needs and that are not written.
pub(super) fn missing<'k>(written: &[WrittenKey], old: &[KeyText], new: &'k [KeyText]) -> Vec<&'k KeyText> {
    // In a file with errors, a key can differ from its default without being written. It is added only if it changed.
    let is_unchanged =
        |entry: &KeyText| old.iter().any(|old| old.key == entry.key && old.text == entry.text && !old.is_default);
    let is_written = |entry: &KeyText| written.iter().any(|each| each.key == entry.key);
    new.iter().filter(|entry| !entry.is_default && !is_written(entry) && !is_unchanged(entry)).collect()
}

impl EditBuilder<'_> {
    pub(super) fn change_key(&mut self, written: &WrittenKey, old: &[KeyText], new: &[KeyText]) {
        let Some(KeyText { text: new, holds_floats, .. }) = new.iter().find(|entry| entry.key == written.key) else {
            return;
        };
        let old = old.iter().find(|entry| entry.key == written.key);
        let old = &old.map(|old| self.comparable_text(old.text.clone(), old.is_default, new)).unwrap_or_default();
        match written.value {
            Some(expr) if *holds_floats => self.change_floats(expr, old, new),
            Some(expr) => self.change_value(expr, old, new),
            None if old != new => self.replace(written.value_span, new),
            None => {}
        }
    }

    /// Edits a list of keys. `inside` is the text between its parentheses; if there are none, they are added at `end`.
    pub(super) fn arguments(
        &mut self,
        written: &[WrittenKey],
        (inside, end): (Option<Span>, u32),
        old: &[KeyText],
        new: &[KeyText],
    ) {
        let added = missing(written, old, new).into_iter().map(KeyText::written).collect::<Vec<_>>().join(", ");
        let mut has_kept = false;
        for (index, argument) in written.iter().enumerate() {
            if !is_first(written, index) {
                has_kept = true;
                continue;
            }
            if !argument.is_dropped(old, new) {
                self.change_key(argument, old, new);
                has_kept = true;
                continue;
            }
            // A removed key takes the comma before it along, or the comma after it if no key is kept before it.
            let with_comma = match (has_kept, written.get(index + 1)) {
                (true, _) => Span { start: written[index - 1].span.end, ..argument.span },
                (false, Some(next)) => Span { end: next.span.start, ..argument.span },
                (false, None) => argument.span,
            };
            self.replace(with_comma, "");
        }
        match (written.last(), inside) {
            _ if added.is_empty() => {}
            (Some(last), _) => self.insert(last.span.end, &if has_kept { format!(", {added}") } else { added }),
            (None, Some(inside)) => self.insert(inside.end, &added),
            (None, None) => self.insert(end, &format!("({added})")),
        }
    }
}
