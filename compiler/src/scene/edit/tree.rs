//! Where each header, key and element of valid TOML is written. A document merges the many spellings of a table; this
//! keeps them apart.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::scene::limits;

/// One step of the path to a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its items are the sections. The first has no header, and holds the top-level keys.
    File,
    /// A header and the keys under it. Its span is that of the header.
    Section,
    InlineTable,
    Array,
    Scalar,
}

pub(super) struct Node {
    pub kind: Kind,
    pub span: Range<usize>,
    pub items: Vec<Item>,
}

pub(super) struct Item {
    /// The path from its parent node: a dotted key, an element's index, or a header's keys with their indices.
    pub path: Vec<Step>,
    /// The offset of the key, or of the value if there is no key.
    pub start: usize,
    pub value: Node,
}

impl Item {
    pub fn span(&self) -> Range<usize> {
        self.start..self.value.span.end
    }
}

pub(super) struct TomlTree {
    pub file: Node,
    pub comments: Vec<Range<usize>>,
}

/// What the text has at a path.
pub(super) struct Found<'a> {
    /// The value, if it is written in one piece.
    pub value: Option<&'a Node>,
    /// Each item that writes the value or a part of it, given as its parent node and its index there.
    pub items: Vec<(&'a Node, usize)>,
    /// The innermost node on the way, and the number of steps that are left from there.
    pub parent: (&'a Node, usize),
}

impl TomlTree {
    pub fn new(toml: &str) -> Self {
        let source = Source::new(toml);
        let tokens: Vec<_> = source.lex().collect();
        let mut builder = Builder::new(source);
        let mut receiver = |event| builder.event(event);
        parse_document(&tokens, &mut RecursionGuard::new(&mut receiver, limits::NESTING as u32), &mut ());
        builder.sections.push(builder.section);
        Self {
            file: Node { kind: Kind::File, span: 0..toml.len(), items: builder.sections },
            comments: builder.comments,
        }
    }

    pub fn find(&self, path: &[Step]) -> Found<'_> {
        let mut found = Found { value: None, items: Vec::new(), parent: (&self.file.items[0].value, path.len()) };
        search(&self.file, path, &mut found);
        found
    }

    pub fn comments_in(&self, span: &Range<usize>) -> &[Range<usize>] {
        let before = |offset| self.comments.partition_point(|comment| comment.start < offset);
        &self.comments[before(span.start)..before(span.end)]
    }
}

fn search<'a>(node: &'a Node, path: &[Step], found: &mut Found<'a>) {
    for (index, item) in node.items.iter().enumerate() {
        if item.path.starts_with(path) {
            found.items.push((node, index));
            if item.path.len() == path.len() && item.value.kind != Kind::Section {
                found.value = Some(&item.value);
            }
        } else if let Some(rest) = path.strip_prefix(&item.path[..]) {
            if rest.len() < found.parent.1 {
                found.parent = (&item.value, rest.len());
            }
            search(&item.value, rest, found);
        }
    }
}

struct Builder<'a> {
    source: Source<'a>,
    sections: Vec<Item>,
    section: Item,
    /// The arrays and inline tables that are not closed yet, outermost first.
    open: Vec<Item>,
    /// The parts of the key or the header that is being read, and where it starts.
    keys: Vec<Step>,
    start: Option<usize>,
    /// The index of the last table in each array of tables.
    last_tables: FxHashMap<Vec<Step>, usize>,
    comments: Vec<Range<usize>>,
}

impl<'a> Builder<'a> {
    fn new(source: Source<'a>) -> Self {
        let top = Node { kind: Kind::Section, span: 0..0, items: Vec::new() };
        Self {
            source,
            sections: Vec::new(),
            section: Item { path: Vec::new(), start: 0, value: top },
            open: Vec::new(),
            keys: Vec::new(),
            start: None,
            last_tables: FxHashMap::default(),
            comments: Vec::new(),
        }
    }

    fn event(&mut self, event: Event) {
        let span = event.span().start()..event.span().end();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.start = Some(span.start),
            EventKind::StdTableClose => self.header(span.end, false),
            EventKind::ArrayTableClose => self.header(span.end, true),
            EventKind::SimpleKey => {
                let mut key = Cow::Borrowed("");
                self.source.get(event).inspect(|raw| raw.decode_key(&mut key, &mut ()));
                self.keys.push(Step::Key(key.into_owned()));
                self.start.get_or_insert(span.start);
            }
            EventKind::Scalar => {
                self.open_value(Kind::Scalar, span.clone());
                self.close_value(span.end);
            }
            EventKind::ArrayOpen => self.open_value(Kind::Array, span),
            EventKind::InlineTableOpen => self.open_value(Kind::InlineTable, span),
            EventKind::ArrayClose | EventKind::InlineTableClose => self.close_value(span.end),
            EventKind::Comment => self.comments.push(span),
            _ => {}
        }
    }

    fn header(&mut self, end: usize, is_array: bool) {
        let (mut path, count) = (Vec::new(), self.keys.len());
        for (index, key) in self.keys.drain(..).enumerate() {
            path.push(key);
            if is_array && index + 1 == count {
                self.last_tables.entry(path.clone()).and_modify(|last| *last += 1).or_insert(0);
            }
            if let Some(&last) = self.last_tables.get(&path) {
                path.push(Step::Index(last));
            }
        }
        let start = self.start.take().unwrap_or(end);
        let section = Item { path, start, value: Node { kind: Kind::Section, span: start..end, items: Vec::new() } };
        self.sections.push(std::mem::replace(&mut self.section, section));
    }

    fn open_value(&mut self, kind: Kind, span: Range<usize>) {
        let path = match self.open.last() {
            Some(array) if array.value.kind == Kind::Array => vec![Step::Index(array.value.items.len())],
            _ => std::mem::take(&mut self.keys),
        };
        let start = self.start.take().unwrap_or(span.start);
        self.open.push(Item { path, start, value: Node { kind, span, items: Vec::new() } });
    }

    fn close_value(&mut self, end: usize) {
        if let Some(mut item) = self.open.pop() {
            item.value.span.end = end;
            self.open.last_mut().unwrap_or(&mut self.section).value.items.push(item);
        }
    }
}
