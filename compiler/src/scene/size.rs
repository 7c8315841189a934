//! Checks a scene file's size before its TOML document is built, because two bytes of text can take a kilobyte there.

use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use super::limits;

/// Names the limit that the text is past, if there is one.
pub(super) fn excess(text: &str) -> Option<String> {
    if text.len() > limits::FILE_BYTES {
        return Some(format!("the scene file is larger than {} MB", limits::FILE_BYTES >> 20));
    }
    let tokens: Vec<_> = Source::new(text).lex().take(limits::TOKENS + 1).collect();
    let (mut tables, mut values, mut depth, mut deepest) = (0, 0, 0_usize, 0);
    let mut count = |event: Event| {
        use EventKind::*;
        let kind = event.kind();
        tables += usize::from(matches!(kind, StdTableOpen | ArrayTableOpen | InlineTableOpen | KeySep));
        values += usize::from(matches!(kind, Scalar | ArrayOpen));
        depth += usize::from(matches!(kind, ArrayOpen | InlineTableOpen));
        depth = depth.saturating_sub(usize::from(matches!(kind, ArrayClose | InlineTableClose)));
        deepest = deepest.max(depth);
    };
    parse_document(&tokens, &mut RecursionGuard::new(&mut count, limits::NESTING as u32), &mut ());
    let counts = [
        (deepest, limits::NESTING, "levels of arrays and tables"),
        (tables, limits::TABLES, "tables"),
        (values, limits::VALUES, "values"),
        (tokens.len(), limits::TOKENS, "tokens"),
    ];
    let (_, limit, what) = counts.into_iter().find(|(count, limit, _)| count > limit)?;
    Some(format!("the scene file has more than {limit} {what}"))
}
