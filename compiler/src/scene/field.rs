//! Reads typed values out of TOML. A reader that returns `None` has reported why.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use glam::{DVec3, Vec3};
use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::pipeline::Value;
use passlab_model::source::{FilePath, Location, Span};
use toml_edit::{Item, TableLike};

use super::{codes, limits};

pub(super) struct File<'a> {
    pub path: &'a FilePath,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    pub errors: Cell<usize>,
}

impl File<'_> {
    pub fn locate(&self, range: Option<Range<usize>>) -> Location {
        range.map(|range| Span::new(range.start, range.end)).unwrap_or_default().in_file(self.path)
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        let (mut diagnostics, errors) = (self.diagnostics.borrow_mut(), self.errors.get());
        let alike = if diagnostic.is_error() { errors } else { diagnostics.len() - errors };
        if alike < limits::DIAGNOSTICS {
            self.errors.set(errors + usize::from(diagnostic.is_error()));
            diagnostics.push(diagnostic);
        }
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Item(&'a Item),
    Value(&'a toml_edit::Value),
    Table(&'a toml_edit::Table),
}

/// A key's value, or an element of it.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub file: &'a File<'a>,
    pub name: &'a str,
    key: Option<&'a toml_edit::Key>,
    node: Node<'a>,
}

impl<'a> Field<'a> {
    pub fn root(file: &'a File<'a>, table: &'a toml_edit::Table) -> Self {
        Self { file, name: "scene.toml", key: None, node: Node::Table(table) }
    }

    pub fn location(self) -> Location {
        let span = match self.node {
            Node::Item(item) => item.span(),
            Node::Value(value) => value.span(),
            Node::Table(table) => table.span(),
        };
        span.map_or_else(|| self.key_location(), |span| self.file.locate(Some(span)))
    }

    pub fn key_location(self) -> Location {
        self.file.locate(self.key.and_then(toml_edit::Key::span))
    }

    pub fn fail<T>(self, rule: Rule, message: String) -> Option<T> {
        self.file.report(rule.at(self.location(), message));
        None
    }

    fn expect<T>(self, found: Option<T>, what: &str) -> Option<T> {
        found.or_else(|| self.fail(codes::WRONG_TYPE, format!("`{}` takes {what}", self.name)))
    }

    fn value(self) -> Option<&'a toml_edit::Value> {
        match self.node {
            Node::Item(item) => item.as_value(),
            Node::Value(value) => Some(value),
            Node::Table(_) => None,
        }
    }

    fn as_table(self) -> Option<&'a dyn TableLike> {
        match self.node {
            Node::Item(item) => item.as_table_like(),
            Node::Value(value) => Some(value.as_inline_table()?),
            Node::Table(table) => Some(table),
        }
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let (key, item) = self.as_table()?.get_key_value(name)?;
        Some(Self { name: key.get(), key: Some(key), node: Node::Item(item), ..self })
    }

    pub fn require(self, name: &str) -> Option<Self> {
        self.get(name).or_else(|| self.fail(codes::MISSING_KEY, format!("`{}` needs a `{name}`", self.name)))
    }

    pub fn entries(self) -> Option<Vec<Self>> {
        self.expect(self.as_table(), "one table of keys").map(|_| self.quiet_entries())
    }

    /// Like [`Self::entries`], but it returns an empty list and reports nothing if this is not a table.
    pub fn quiet_entries(self) -> Vec<Self> {
        self.as_table().into_iter().flat_map(TableLike::iter).filter_map(|(name, _)| self.get(name)).collect()
    }

    /// Reports each key that is not in `known`, and returns this table.
    pub fn table(self, known: &[&str]) -> Option<Self> {
        for entry in self.entries()?.into_iter().filter(|entry| !known.contains(&entry.name)) {
            let message = format!("`{}` has no key `{}`", self.name, entry.name);
            let diagnostic = codes::UNKNOWN_KEY.at(entry.key_location(), message);
            let diagnostic = diagnostic.with_help(format!("its keys are {}", known.join(", ")));
            let unwritten = known.iter().copied().filter(|key| self.get(key).is_none());
            self.file.report(diagnostic.with_suggestion(entry.name, unwritten));
        }
        Some(self)
    }

    pub fn elements(self) -> Option<Vec<Self>> {
        if let Node::Item(Item::ArrayOfTables(tables)) = self.node {
            return Some(tables.iter().map(|table| Self { node: Node::Table(table), ..self }).collect());
        }
        Some(self.value()?.as_array()?.iter().map(|value| Self { node: Node::Value(value), ..self }).collect())
    }

    pub fn tables(self) -> Vec<Self> {
        let tables = self.elements().filter(|elements| elements.iter().all(|element| element.as_table().is_some()));
        self.expect(tables, &format!("a list of tables, each headed `[[{}]]`", self.name)).unwrap_or_default()
    }

    pub fn list<T>(self, read: fn(Self) -> Option<T>) -> Option<Vec<T>> {
        self.expect(self.elements(), "a list in brackets")?.into_iter().map(read).collect()
    }

    pub fn is_array(self) -> bool {
        self.value().is_some_and(toml_edit::Value::is_array)
    }

    pub fn is_false(self) -> bool {
        self.value().and_then(toml_edit::Value::as_bool) == Some(false)
    }

    /// Reads an optional value, for which `false` removes the base scene's value.
    pub fn unless_false<T>(self, read: impl FnOnce(Self) -> Option<T>) -> Option<Option<T>> {
        if self.is_false() { Some(None) } else { read(self).map(Some) }
    }

    /// A key of this table, or `default` if it is not written.
    pub fn get_or<T>(self, name: &str, default: T, read: impl FnOnce(Self) -> Option<T>) -> Option<T> {
        self.get(name).map_or(Some(default), read)
    }

    pub fn boolean(self) -> Option<bool> {
        self.expect(self.value().and_then(toml_edit::Value::as_bool), "true or false")
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    pub fn string(self) -> Option<String> {
        self.expect(self.as_str(), "text in quotes").map(str::to_owned)
    }

    pub fn word<W: Word>(self) -> Option<W> {
        let known: Vec<_> = W::ALL.iter().map(|word| word.name()).collect();
        W::parse(&self.string()?).or_else(|| self.unknown_word(&known, ""))
    }

    pub fn unknown_word<T>(self, known: &[&str], otherwise: &str) -> Option<T> {
        let (written, location) = (self.as_str().unwrap_or_default(), self.location());
        let message = format!("`{}` cannot be `{written}`: it takes {}{otherwise}", self.name, known.join(", "));
        self.file.report(
            codes::UNKNOWN_WORD
                .at(inside_quotes(location, written), message)
                .with_suggestion(written, known.iter().copied()),
        );
        None
    }

    fn as_number(self) -> Option<f64> {
        let value = self.value()?;
        value.as_float().or(value.as_integer().map(|integer| integer as f64))
    }

    pub fn within(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.expect(self.as_number(), "a number")?;
        if range.contains(&number) {
            return Some(number);
        }
        self.fail(codes::OUT_OF_RANGE, format!("`{}` must be from {} to {}", self.name, range.start(), range.end()))
    }

    pub fn whole(self, range: RangeInclusive<f64>) -> Option<f64> {
        self.expect(self.as_number().filter(|number| number.fract() == 0.0), "a whole number")?;
        self.within(range)
    }

    pub fn number(self) -> Option<f64> {
        self.within(-limits::MAGNITUDE..=limits::MAGNITUDE)
    }

    pub fn float(self) -> Option<f32> {
        self.number().map(|number| number as f32)
    }

    pub fn size(self) -> Option<f32> {
        self.within(0.0..=limits::MAGNITUDE).map(|number| number as f32)
    }

    pub fn array<T, const N: usize>(self, read: impl Fn(Self) -> Option<T>) -> Option<[T; N]> {
        let elements = self.elements().filter(|elements| elements.len() == N);
        let elements = self.expect(elements, &format!("{N} numbers in brackets"))?;
        elements.into_iter().map(read).collect::<Option<Vec<T>>>()?.try_into().ok()
    }

    pub fn vector(self) -> Option<Vec3> {
        self.array(Self::float).map(Vec3::from)
    }

    /// A place in the world.
    pub fn point(self) -> Option<DVec3> {
        self.array(Self::number).map(DVec3::from)
    }

    pub fn sizes(self) -> Option<Vec3> {
        self.array(Self::size).map(Vec3::from)
    }

    pub fn vector_or_number(self) -> Option<Vec3> {
        if self.as_number().is_some() { self.float().map(Vec3::splat) } else { self.vector() }
    }

    /// Adds this table's entries to `values`.
    pub fn parameters(self, values: &mut BTreeMap<String, Value>) -> Option<()> {
        values
            .extend(self.entries()?.into_iter().filter_map(|entry| Some((entry.name.to_owned(), entry.parameter()?))));
        Some(())
    }

    fn parameter(self) -> Option<Value> {
        use toml_edit::Value as Toml;
        match self.value() {
            Some(Toml::Boolean(value)) => Some(Value::Bool(*value.value())),
            Some(Toml::Integer(value)) => Some(Value::Int(*value.value())),
            Some(Toml::Float(_)) => Some(Value::Float(vec![self.component()?])),
            Some(Toml::String(path)) => {
                Some(Value::Texture(Some(path.value().clone()).filter(|path| !path.is_empty())))
            }
            Some(Toml::Array(array)) if (1..=4).contains(&array.len()) => self.list(Self::component).map(Value::Float),
            _ => self.expect(None, "a number, up to four numbers in brackets, true or false, or an image's name"),
        }
    }

    /// Reads a number, or two to four in brackets.
    pub fn components(self) -> Option<Vec<f64>> {
        match self.elements().map(|elements| elements.len()) {
            None if self.as_number().is_some() => Some(vec![self.component()?]),
            Some(2..=4) => self.list(Self::component),
            _ => self.expect(None, "a number, or two to four numbers in brackets"),
        }
    }

    fn component(self) -> Option<f64> {
        self.expect(self.as_number().filter(|&number| (number as f32).is_finite()), "finite numbers")
    }
}

/// Narrows the place of a plain string to its text, so that a fix keeps the quotes.
pub(super) fn inside_quotes(location: Location, text: &str) -> Location {
    let Span { start, end } = location.span;
    let quotes = if (end - start) as usize == text.len() + 6 { 3 } else { 1 };
    Location { span: Span { start: start + quotes, end: end - quotes }, ..location }
}
