//! The splices that add, replace or remove one item so that it fits the text around it, and every comment stays.

use std::ops::Range;

use super::lines::{
    BLANKS, indent, line_end, line_start, next_line, previous_line, rest_of_line, starts_line, with_blanks,
};
use super::recovery::masked;
use super::tree::{Kind, Node, TomlTree};

/// Text to put in the place of a span.
pub(super) type Splice = (Range<usize>, String);

fn insertion(offset: usize, text: String) -> Splice {
    (offset..offset, text)
}

pub(super) struct Layout {
    /// The text as the user wrote it.
    pub text: String,
    /// The lines that have syntax errors.
    pub broken: Vec<Range<usize>>,
    /// The text with its broken lines masked for the parser. The offsets are the same.
    pub toml: String,
    pub tree: TomlTree,
}

impl Layout {
    pub fn new(text: String, broken: Vec<Range<usize>>) -> Self {
        let toml = masked(&text, &broken);
        Self { tree: TomlTree::new(&toml), text, broken, toml }
    }

    /// Returns this line's ending, or the previous line's if it has none.
    fn newline(&self, offset: usize) -> &str {
        let ending = |offset| &self.text[line_end(&self.toml, offset)..next_line(&self.toml, offset)];
        match ending(offset) {
            "" => previous_line(&self.toml, offset).map_or("\n", |line| ending(line.start)),
            own => own,
        }
    }

    /// A new line after the one that `item` ends on, indented as the one that it starts on.
    fn line_after(&self, item: &Range<usize>, text: &str) -> Splice {
        let text = format!("{}{}{text}", self.newline(item.end), indent(&self.toml, item.start));
        insertion(line_end(&self.toml, item.end), text)
    }

    /// Copies the comments inside `span`, which is about to go, to lines of their own above it.
    fn move_comments_above(&self, span: &Range<usize>) -> Splice {
        let (lead, newline) = (indent(&self.toml, span.start), self.newline(span.start));
        let line = |comment: &Range<usize>| format!("{lead}{}{newline}", &self.text[comment.clone()]);
        insertion(line_start(&self.toml, span.start), self.tree.comments_in(span).iter().map(line).collect())
    }

    /// The offset of the comma that follows an item.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = self.toml[end..].trim_start();
        while rest.starts_with('#') {
            rest = rest[next_line(rest, 0)..].trim_start();
        }
        rest.starts_with(',').then(|| self.toml.len() - rest.len())
    }

    pub fn replace(&self, value: &Node, text: String) -> Vec<Splice> {
        vec![self.move_comments_above(&value.span), (value.span.clone(), text)]
    }

    /// Adds an item that will have this index in its parent.
    pub fn insert(&self, parent: &Node, index: usize, text: &str) -> Vec<Splice> {
        let previous = index.checked_sub(1).map(|index| parent.items[index].span());
        match (parent.kind, previous) {
            (Kind::Section, Some(previous)) => vec![self.line_after(&previous, text)],
            (Kind::Section, None) if parent.span.is_empty() => vec![self.first_top_level_key(text)],
            (Kind::Section, None) => vec![self.line_after(&parent.span, text)],
            (_, Some(previous)) => self.insert_after(&previous, text),
            (_, None) => vec![self.insert_first(parent, text)],
        }
    }

    fn insert_after(&self, previous: &Range<usize>, text: &str) -> Vec<Splice> {
        let rest = rest_of_line(&self.toml, previous.end);
        let after_comma = rest.strip_prefix(',').map(|rest| rest.trim_start_matches(BLANKS));
        let is_free = |rest: &str| rest.is_empty() || rest.starts_with('#');
        let has_own_line = starts_line(&self.toml, previous.start);
        if has_own_line && after_comma.is_some_and(is_free) {
            vec![self.line_after(previous, &format!("{text},"))]
        } else if has_own_line && is_free(rest) && self.comma_after(previous.end).is_none() {
            vec![insertion(previous.end, ",".to_owned()), self.line_after(previous, text)]
        } else {
            vec![insertion(previous.end, format!(", {text}"))]
        }
    }

    fn insert_first(&self, parent: &Node, text: &str) -> Splice {
        let inside = parent.span.start + 1..parent.span.end - 1;
        let newline = self.newline(inside.start);
        match parent.items.first().map(|first| first.start) {
            Some(first) if starts_line(&self.toml, first) => {
                insertion(line_end(&self.toml, inside.start), format!("{newline}{}{text},", indent(&self.toml, first)))
            }
            Some(first) => insertion(first, format!("{text}, ")),
            None if self.toml[inside.clone()].contains('\n') => {
                let line = format!("{}    {text},{newline}", indent(&self.toml, inside.end));
                insertion(line_start(&self.toml, inside.end), line)
            }
            None if parent.kind == Kind::InlineTable => (inside, format!(" {text} ")),
            None => (inside, text.to_owned()),
        }
    }

    /// Inserts the first top-level key, below the file's opening comment and above the first header.
    fn first_top_level_key(&self, text: &str) -> Splice {
        let header = self.tree.file.items.get(1).map(|section| section.start);
        let Some(first) = header.into_iter().chain(self.broken.first().map(|span| span.start)).min() else {
            return self.append(&[text.to_owned()]);
        };
        insertion(self.with_own_comments(first), format!("{text}{0}{0}", self.newline(first)))
    }

    /// Adds the lines as a paragraph at the end of the file.
    pub fn append(&self, lines: &[String]) -> Splice {
        let end = self.toml.len();
        let (newline, is_open_line) = (self.newline(end), line_start(&self.toml, end) < end);
        let paragraph = lines.join(newline);
        let follows_text = previous_line(&self.toml, end).is_some_and(|line| !self.toml[line].trim().is_empty());
        let text = match (is_open_line, follows_text) {
            (true, _) => format!("{newline}{newline}{paragraph}"),
            (false, true) => format!("{newline}{paragraph}{newline}"),
            (false, false) => format!("{paragraph}{newline}"),
        };
        insertion(end, text)
    }

    /// Removes an item, but none of the comments in it or around it.
    pub fn remove(&self, parent: &Node, index: usize) -> Vec<Splice> {
        let item = &parent.items[index];
        let erase = |span| (with_blanks(&self.toml, span), String::new());
        let mut span = item.span();
        let mut splices = vec![self.move_comments_above(&span)];
        if matches!(parent.kind, Kind::Array | Kind::InlineTable) {
            let previous = index.checked_sub(1).map(|index| parent.items[index].value.span.end);
            let is_one_line = |from: usize, to: usize| !self.toml[from..to].contains('\n');
            match (self.comma_after(span.end), previous) {
                (Some(comma), _) if is_one_line(span.end, comma) => span.end = comma + 1,
                (Some(comma), _) => splices.push((comma..comma + 1, String::new())),
                (None, Some(previous)) if is_one_line(previous, span.start) => {
                    splices.push((previous..span.end, String::new()));
                    return splices;
                }
                (None, Some(previous)) => {
                    splices.extend(self.comma_after(previous).map(|comma| (comma..comma + 1, String::new())));
                }
                (None, None) => {}
            }
        }
        if !splices[0].1.is_empty() && starts_line(&self.toml, span.start) {
            // The rescued comments take the place of the item's line, so the line before keeps its end.
            let end = with_blanks(&self.toml, span.clone());
            splices.push((end.start.max(line_start(&self.toml, span.start))..end.end, String::new()));
        } else {
            splices.push(erase(span));
        }
        splices
    }

    /// Removes a header and its keys, with the comments among them and those that lead into it.
    pub fn remove_section(&self, section: &Node) -> Splice {
        let toml = &self.toml;
        let mut start = self.with_own_comments(section.span.start);
        let end = line_end(toml, section.items.last().map_or(section.span.end, |last| last.value.span.end));
        // One of the two blank lines around it goes too.
        let blank_before = previous_line(toml, start).filter(|line| line.is_empty());
        if let Some(blank) = blank_before
            && rest_of_line(toml, next_line(toml, end)).is_empty()
        {
            start = blank.start;
        }
        (with_blanks(toml, start..end), String::new())
    }

    /// The start of the comment lines right above a header, if a blank line sets them apart from the text before.
    /// Others may be the file's heading, or be about the table above; then this is the start of the header's line.
    fn with_own_comments(&self, header: usize) -> usize {
        let own_line = line_start(&self.toml, header);
        let mut start = own_line;
        while let Some(line) = previous_line(&self.toml, start) {
            let content = self.text[line.clone()].trim();
            if content.is_empty() && !self.toml[..line.start].trim_matches(|it: char| !it.is_ascii_graphic()).is_empty()
            {
                return start;
            }
            if !content.starts_with('#') {
                break;
            }
            start = line.start;
        }
        own_line
    }
}
