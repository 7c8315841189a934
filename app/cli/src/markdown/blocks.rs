//! Finds the fenced code blocks of a page.

use std::ops::Range;

use passlab_model::source::Span;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

pub struct Block {
    pub language: String,
    /// The line that opens it.
    pub fence: Span,
    /// The page up to the block's end, with spaces for all but its code. So every line and offset is the page's.
    pub text: String,
}

pub fn read(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, range) in Parser::new(&with_containers_as_lists(page)).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                // MkDocs also takes the language as the first class, as in `{ .dsp }`.
                let info = info.trim_start_matches(['{', ' ', '.']);
                let language = info.split([' ', '\t', ',', '{', '}', ':']).next().unwrap_or_default().to_owned();
                let fence_length = page[range.clone()].lines().next().map_or(0, str::len);
                let fence = Span::new(range.start, range.start + fence_length);
                open = Some(Block { language, fence, text: String::new() });
            }
            Event::Text(_) => open.iter_mut().for_each(|block| block.take_code(page, range.clone())),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

impl Block {
    fn take_code(&mut self, page: &str, code: Range<usize>) {
        if let Some(skipped) = page.get(self.text.len()..code.start) {
            self.text += &blanked(skipped);
            self.text += &page[code];
        }
    }
}

/// Keeps the line ends and the length in bytes.
pub fn blanked(text: &str) -> String {
    text.bytes().map(|byte| if matches!(byte, b'\r' | b'\n') { char::from(byte) } else { ' ' }).collect()
}

/// MkDocs indents the content of admonitions and tabs by four spaces, which CommonMark would take for code. A list item
/// of the same length holds such content.
fn with_containers_as_lists(page: &str) -> String {
    const ITEM: &str = "-   x";
    let convert = |line: &str| {
        let content = line.trim_start_matches(' ');
        let opens = ["!!! ", "??? ", "???+ ", "=== ", "===+ ", "===! "].iter().any(|mark| content.starts_with(mark));
        match content.get(ITEM.len()..) {
            Some(rest) if opens && !rest.trim().is_empty() => {
                [&line[..line.len() - content.len()], ITEM, rest].concat()
            }
            _ => line.to_owned(),
        }
    };
    page.split_inclusive('\n').map(convert).collect()
}
