//! Sets and removes the values of a TOML file by their paths, however the file spells its tables.

use std::ops::Range;

use passlab_model::order::Order;
use passlab_model::source::{LineIndex, Span, TextEdit};
use toml_edit::{Key, Value};

use super::layout::{Layout, Splice};
use super::recovery::is_header;
use super::tree::{Kind, Node, Step};

/// Each step costs a parse of the whole file. A change in a panel takes a few.
const MAX_STEPS: usize = 300;

pub(super) struct TomlEditor {
    layout: Layout,
    /// Each changed span of the original text, and of the present text, in order.
    changes: Vec<(Range<usize>, Range<usize>)>,
    steps: usize,
}

impl TomlEditor {
    pub fn new(text: &str, broken: Vec<Range<usize>>) -> Self {
        Self { layout: Layout::new(text.to_owned(), broken), changes: Vec::new(), steps: 0 }
    }

    pub fn text(&self) -> &str {
        &self.layout.text
    }

    pub fn broken(&self) -> &[Range<usize>] {
        &self.layout.broken
    }

    /// Returns all changes so far, as edits of the original text.
    pub fn edits(&self) -> Vec<TextEdit> {
        let edit = |(old, new): &(Range<usize>, Range<usize>)| TextEdit {
            span: Span::new(old.start, old.end),
            text: self.text()[new.clone()].to_owned(),
        };
        self.changes.iter().map(edit).collect()
    }

    pub fn has(&self, path: &[Step]) -> bool {
        !self.layout.tree.find(path).items.is_empty()
    }

    pub fn has_table(&self, path: &[Step]) -> bool {
        let found = self.layout.tree.find(path);
        found.value.map_or(!found.items.is_empty(), |value| value.kind == Kind::InlineTable)
    }

    /// Sets a value. If it is an array that the file already has, only the elements that differ are rewritten.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Result<(), String> {
        let found = self.layout.tree.find(path);
        match (found.value, value) {
            (Some(old), Value::Array(new)) if old.kind == Kind::Array => {
                self.set_elements(path, &new.iter().collect::<Vec<_>>())
            }
            (Some(old), _) => self.apply(self.layout.replace(old, value.to_string())),
            (None, _) if !found.items.is_empty() => Err(format!("`{}` is written as a table", dotted(path))),
            (None, _) => self.apply(self.add(path, value)?),
        }
    }

    /// Removes a value, and keeps every comment.
    pub fn remove(&mut self, path: &[Step]) -> Result<(), String> {
        while let Some(&(parent, index)) = self.layout.tree.find(path).items.last() {
            // A section's keys are removed before its header.
            let inner = &parent.items[index].value;
            let splices = match inner.items.len().checked_sub(1) {
                Some(last) if inner.kind == Kind::Section => self.layout.remove(inner, last),
                None if inner.kind == Kind::Section => {
                    self.check_section_is_not_broken(index)?;
                    self.layout.remove(parent, index)
                }
                _ => self.layout.remove(parent, index),
            };
            self.apply(splices)?;
        }
        Ok(())
    }

    /// Removes one of a top-level list of tables, with its sub-tables and its own comments.
    pub fn remove_table(&mut self, list: &str, index: usize) -> Result<(), String> {
        let path = [list.into(), Step::Index(index)];
        // Once its header is gone, the same path leads to the next table. So the header goes last.
        for remaining in (0..self.layout.tree.find(&path).items.len()).rev() {
            let found = self.layout.tree.find(&path);
            let &(parent, index) = found.items.get(remaining).ok_or("the table could not be removed")?;
            let splices = if parent.kind == Kind::File {
                self.check_section_is_not_broken(index)?;
                vec![self.layout.remove_section(&parent.items[index].value)]
            } else {
                self.layout.remove(parent, index)
            };
            self.apply(splices)?;
        }
        Ok(())
    }

    /// Appends to a top-level list of tables, and returns the new table's index.
    pub fn push_table(&mut self, list: &str, entries: Vec<(&str, Value)>) -> Result<usize, String> {
        let found = self.layout.tree.find(&[list.into()]);
        let (index, splices) = match (found.value, found.items.last()) {
            (Some(array), _) if array.kind == Kind::Array => {
                let table = Value::from_iter(entries).to_string();
                (array.items.len(), self.layout.insert(array, array.items.len(), &table))
            }
            (_, last) => {
                let index = match last.map(|&(parent, index)| parent.items[index].path.get(1)) {
                    Some(Some(Step::Index(last))) => last + 1,
                    Some(_) => return Err(format!("`{list}` is not a list of tables")),
                    None => self.check_key_is_not_broken(0..self.text().len(), list).map(|()| 0)?,
                };
                let lines = entries.iter().map(|(key, value)| format!("{key} = {value}"));
                (index, vec![self.layout.append(&[vec![format!("[[{list}]]")], lines.collect()].concat())])
            }
        };
        self.apply(splices).map(|()| index)
    }

    /// Refuses if a line with a syntax error has this text.
    pub fn check_text_is_not_broken(&self, text: &str) -> Result<(), String> {
        self.refuse_broken(|span| self.text()[span.clone()].contains(text))
    }

    /// Whether a scalar of the text has this value. Numbers are compared as `f32`.
    fn has_value(&self, scalar: &Node, value: &Value) -> bool {
        let number =
            |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64)).map(|it| it as f32);
        self.layout.toml[scalar.span.clone()].parse::<Value>().is_ok_and(|written| match value.as_str() {
            Some(text) => written.as_str() == Some(text),
            None => number(&written).is_some() && number(&written) == number(value),
        })
    }

    fn set_elements(&mut self, path: &[Step], wanted: &[&Value]) -> Result<(), String> {
        let mut index = 0;
        while let Some(array) = self.layout.tree.find(path).value {
            let is_vector = array.items.len() == wanted.len() && !wanted.iter().any(|value| value.is_str());
            let splices = match (array.items.get(index).map(|item| &item.value), wanted.get(index)) {
                (None, None) => break,
                (Some(old), Some(new)) if self.has_value(old, new) => {
                    index += 1;
                    continue;
                }
                (Some(old), Some(new)) if is_vector => {
                    index += 1;
                    self.layout.replace(old, new.to_string())
                }
                (Some(old), _) if !wanted[index..].iter().any(|later| self.has_value(old, later)) => {
                    self.layout.remove(array, index)
                }
                _ => {
                    index += 1;
                    self.layout.insert(array, index - 1, &wanted[index - 1].to_string())
                }
            };
            self.apply(splices)?;
        }
        Ok(())
    }

    /// Adds a key that the file lacks. Its table is created too, if necessary.
    fn add(&self, path: &[Step], value: &Value) -> Result<Vec<Splice>, String> {
        let (parent, steps) = self.layout.tree.find(path).parent;
        let (outer, rest) = path.split_at(path.len() - steps);
        let (Kind::Section | Kind::InlineTable, [Step::Key(first), inner @ ..]) = (parent.kind, rest) else {
            return Err(format!("`{}` is not a table", dotted(outer)));
        };
        self.check_key_is_not_broken(if outer.is_empty() { 0..self.text().len() } else { self.extent(parent) }, first)?;
        let sibling = parent.items.iter().rposition(|item| item.path.first() == rest.first());
        let (index, text) = match sibling {
            Some(sibling) => (sibling + 1, format!("{} = {value}", dotted(rest))),
            None if inner.is_empty() => (parent.items.len(), format!("{} = {value}", dotted(rest))),
            None if outer.is_empty() => {
                return Ok(vec![self.layout.append(&[format!("[{first}]"), format!("{} = {value}", dotted(inner))])]);
            }
            None => (parent.items.len(), format!("{first} = {{ {} = {value} }}", dotted(inner))),
        };
        Ok(self.layout.insert(parent, index, &text))
    }

    /// Returns a node's span. For a section, that reaches from its header to the next header.
    fn extent(&self, parent: &Node) -> Range<usize> {
        if parent.kind != Kind::Section {
            return parent.span.clone();
        }
        let next = self.layout.tree.file.items.iter().find(|section| section.start > parent.span.start);
        parent.span.start..next.map_or(self.text().len(), |next| next.start)
    }

    /// Refuses to add a key that a line with a syntax error may have, since fixing that line would make it a duplicate.
    fn check_key_is_not_broken(&self, within: Range<usize>, key: &str) -> Result<(), String> {
        self.refuse_broken(|span| {
            let keys = self.text()[span.clone()].split(['=', '\r', '\n']).next().unwrap_or_default();
            let mut words = keys.split(|character: char| !character.is_alphanumeric() && character != '_');
            within.contains(&span.start) && words.any(|word| word == key)
        })
    }

    /// Refuses to remove a section that has a line with a syntax error, since that line would join the previous
    /// section.
    fn check_section_is_not_broken(&self, index: usize) -> Result<(), String> {
        let extent = self.extent(&self.layout.tree.file.items[index].value);
        self.refuse_broken(|span| extent.contains(&span.start) && !is_header(&self.text()[span.clone()]))
    }

    fn refuse_broken(&self, is_in_the_way: impl Fn(&Range<usize>) -> bool) -> Result<(), String> {
        let Some(span) = self.broken().iter().find(|span| is_in_the_way(span)) else { return Ok(()) };
        let line = LineIndex::new(self.text()).position(span.start as u32).line;
        Err(format!("line {line} has a syntax error; fix that first"))
    }

    fn apply(&mut self, mut splices: Vec<Splice>) -> Result<(), String> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(format!("more than {MAX_STEPS} values would change at once"));
        }
        splices.retain(|(span, text)| self.text()[span.clone()] != *text);
        splices.order_by_key(|(span, _)| (span.start, span.end));
        self.refuse_broken(|broken| {
            splices.iter().any(|(span, _)| span.start < broken.end && broken.start < span.end)
        })?;
        let (mut text, mut broken) = (std::mem::take(&mut self.layout.text), std::mem::take(&mut self.layout.broken));
        for (span, new) in splices.iter().rev() {
            text.replace_range(span.clone(), new);
            self.record(span, new.len());
            broken.iter_mut().filter(|line| line.start >= span.end).for_each(|line| shift(line, span, new.len()));
        }
        self.layout = Layout::new(text, broken);
        Ok(())
    }

    /// Notes that `span` of the present text became `length` bytes long, merging it with the changes that it touches.
    fn record(&mut self, span: &Range<usize>, length: usize) {
        let first = self.changes.partition_point(|(_, new)| new.end < span.start);
        let end = self.changes.partition_point(|(_, new)| new.start <= span.end);
        let cover = |all: Range<usize>, (_, new): &(_, Range<usize>)| all.start.min(new.start)..all.end.max(new.end);
        let merged = self.changes[first..end].iter().fold(span.clone(), cover);
        let original = |changes_before: usize, offset: usize| match self.changes[..changes_before].last() {
            Some((old, new)) => old.end + offset - new.end,
            None => offset,
        };
        let change =
            (original(first, merged.start)..original(end, merged.end), merged.start..merged.end + length - span.len());
        self.changes[end..].iter_mut().for_each(|(_, new)| shift(new, span, length));
        self.changes.splice(first..end, [change]);
    }
}

/// Moves a span that follows `replaced`, which became `length` bytes long.
fn shift(span: &mut Range<usize>, replaced: &Range<usize>, length: usize) {
    *span = span.start + length - replaced.len()..span.end + length - replaced.len();
}

fn dotted(path: &[Step]) -> String {
    let keys =
        path.iter().filter_map(|step| if let Step::Key(key) = step { Some(Key::new(key).to_string()) } else { None });
    keys.collect::<Vec<_>>().join(".")
}
