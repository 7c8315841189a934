//! Doc blocks: the `///` lines above a declaration, and their `@tags`.

use passlab_model::source::Span;

use super::lexer::{identifier_length, is_blank};

#[derive(Clone, Debug, Default)]
pub struct Doc {
    pub lines: Vec<DocLine>,
}

#[derive(Clone, Debug)]
pub struct DocLine {
    /// The text before the first tag.
    pub free_text: String,
    pub tags: Vec<Tag>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Tag {
    /// The tag's name, in lower case and without the `@`.
    pub key: String,
    /// The text after the name, trimmed.
    pub value: String,
    /// Runs from the `@` to the next tag or the end of the line.
    pub span: Span,
}

impl Doc {
    pub fn tags(&self) -> impl DoubleEndedIterator<Item = &Tag> {
        self.lines.iter().flat_map(|line| &line.tags)
    }

    /// If a tag is repeated, the last one counts.
    pub fn tag(&self, key: &str) -> Option<&Tag> {
        self.tags().rfind(|tag| tag.key == key)
    }

    /// The value of `@desc` if there is one, and otherwise the free text.
    pub fn description(&self) -> String {
        if let Some(tag) = self.tag("desc").filter(|tag| !tag.value.is_empty()) {
            return tag.value.clone();
        }
        let lines = self.lines.iter().filter(|line| line.tags.is_empty() || !line.free_text.is_empty());
        lines.map(|line| line.free_text.as_str()).collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    pub fn span(&self) -> Option<Span> {
        Some(self.lines.first()?.span.to(self.lines.last()?.span))
    }
}

impl Tag {
    /// The value of a `@slider`: two plain decimals, the first below the second.
    pub fn range(&self) -> Option<(f64, f64)> {
        let decimal = |word: &str| {
            let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            word.parse::<f64>().ok().filter(|number| plain && number.is_finite())
        };
        let mut words = self.value.split_whitespace();
        let (min, max) = (decimal(words.next()?)?, decimal(words.next()?)?);
        (words.next().is_none() && min < max).then_some((min, max))
    }
}

impl DocLine {
    /// The flag is set if an `@` stands where a tag could start, with no identifier after it.
    pub fn parse(source: &str, span: Span) -> (Self, bool) {
        let written = &source[span.range()][3..];
        let text = written.strip_prefix(' ').unwrap_or(written);
        let base = span.end as usize - text.len();
        let (starts, strays): (Vec<usize>, Vec<usize>) = text
            .match_indices('@')
            .map(|(at, _)| at)
            .filter(|&at| at == 0 || is_blank(text.as_bytes()[at - 1]))
            .partition(|&at| identifier_length(&text[at + 1..]) > 0);
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        let tags = starts.iter().zip(ends).map(|(&start, end)| {
            let (key, value) = text[start + 1..end].split_at(identifier_length(&text[start + 1..]));
            Tag {
                key: key.to_ascii_lowercase(),
                value: value.trim().to_owned(),
                span: Span::new(base + start, base + end),
            }
        });
        let free_text = match starts.first() {
            Some(&first) => text[..first].trim(),
            None => text.trim_end(),
        };
        (Self { free_text: free_text.to_owned(), tags: tags.collect(), span }, !strays.is_empty())
    }
}
