//! The keys of the pragma, of a buffer and of a pass.

use passlab_model::Word;
use passlab_model::source::Span;

use super::editor::Editor;
use crate::decompile::canonical::Keyed;
use crate::keys::{BufferKey, PassKey};
use crate::syntax::{Expr, PragmaArgument, Setting};

/// A key as it stands in the text.
pub(super) struct Written<'a> {
    key: &'a str,
    /// With a statement's `;`.
    pub span: Span,
    value_span: Span,
    /// The pragma's values are not expressions.
    value: Option<&'a Expr>,
}

impl<'a> Written<'a> {
    pub fn of_pragma(argument: &'a PragmaArgument) -> Self {
        Self { key: &argument.key.text, span: argument.span(), value_span: argument.value_span, value: None }
    }

    pub fn of_setting(setting: &'a Setting, span: Span) -> Self {
        Self { key: &setting.key.text, span, value_span: setting.value.span, value: Some(&setting.value) }
    }

    fn value_in<'k>(&self, keys: &'k [Keyed]) -> Option<&'k str> {
        keys.iter().find(|keyed| keyed.key == self.key).map(|keyed| keyed.text.as_str())
    }

    /// It had a value, and can have none now.
    pub fn is_dropped(&self, old: &[Keyed], new: &[Keyed]) -> bool {
        self.value_in(old).is_some() && self.value_in(new).is_none()
    }
}

/// The keys that must be written and are not.
pub(super) fn missing(written: &[Written], new: &[Keyed]) -> Vec<String> {
    let needed = new.iter().filter(|keyed| !keyed.is_default && !written.iter().any(|each| each.key == keyed.key));
    needed.map(Keyed::written).collect()
}

impl Editor<'_> {
    pub(super) fn change_key(&mut self, written: &Written, old: &[Keyed], new: &[Keyed]) {
        let (Some(old), Some(new)) = (written.value_in(old), written.value_in(new)) else { return };
        let floats =
            [BufferKey::Scale.name(), BufferKey::Clear.name(), PassKey::NaniteValue.name(), PassKey::Value.name()];
        match written.value {
            Some(expr) if floats.contains(&written.key) => self.change_floats(expr, old, new),
            Some(expr) => self.change_value(expr, old, new),
            None if old != new => self.replace(written.value_span, new),
            None => {}
        }
    }

    /// `inside` is what lies between the parentheses, if there are any; else they would go at `end`.
    pub(super) fn arguments(
        &mut self,
        written: &[Written],
        (inside, end): (Option<Span>, u32),
        old: &[Keyed],
        new: &[Keyed],
    ) {
        let added = missing(written, new).join(", ");
        let mut has_kept = false;
        for (index, argument) in written.iter().enumerate() {
            if !argument.is_dropped(old, new) {
                self.change_key(argument, old, new);
                has_kept = true;
                continue;
            }
            // Each takes one comma with it: the one before it, unless it is the first that is left.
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
