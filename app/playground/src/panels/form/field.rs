//! Editable properties as plain data. Details, Scene and an embed's sliders all describe themselves this way.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use passlab_model::Word;
use passlab_model::source::Location;

#[derive(Clone, Default)]
pub struct Section {
    /// Unique in its form.
    pub title: String,
    /// Shown beside the title.
    pub note: String,
    pub source: Option<Location>,
    /// It starts closed.
    pub folded: bool,
    pub fields: Vec<Field>,
    pub actions: Vec<Action>,
}

impl Section {
    pub fn new(title: &str, fields: Vec<Field>) -> Self {
        Self { title: title.to_owned(), fields, ..Self::default() }
    }

    pub fn folded(self) -> Self {
        Self { folded: true, ..self }
    }
}

#[derive(Clone)]
pub struct Action {
    pub label: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl Action {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { label: label.into(), run: Arc::new(run) }
    }
}

#[derive(Clone)]
pub struct Field {
    /// Unique in its section.
    pub label: String,
    pub hint: String,
    pub control: Control,
    pub value: Entry,
    pub set: Arc<dyn Fn(Entry) + Send + Sync>,
    /// Offered while the value differs from its source.
    pub revert: Option<Action>,
}

/// The kind of input. While it stays the same, so do the page's elements, and with them the focus.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Toggle,
    Numbers(Numbers),
    Choice(Vec<String>),
    /// Any number of these words. `open` lets the user add others.
    Several {
        known: Vec<String>,
        open: bool,
    },
    /// One line of code.
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbers {
    pub count: usize,
    pub whole: bool,
    pub slider: Option<(f64, f64)>,
    /// The first three are a linear colour.
    pub color: bool,
    /// A slider reports while it is dragged, and not only when it is let go.
    pub live: bool,
}

impl Numbers {
    pub fn of(count: usize) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    pub fn slider(self, min: f64, max: f64) -> Self {
        Self { slider: Some((min, max)), ..self }
    }
}

/// The value of any control. Each uses one member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub flag: bool,
    pub numbers: Vec<f64>,
    pub text: String,
    pub words: Vec<String>,
}

impl Field {
    fn new(label: &str, control: Control, value: Entry, set: Arc<dyn Fn(Entry) + Send + Sync>) -> Self {
        Self { label: label.to_owned(), hint: String::new(), control, value, set, revert: None }
    }

    pub fn toggle(label: &str, flag: bool, set: impl Fn(bool) + Send + Sync + 'static) -> Self {
        Self::new(label, Control::Toggle, Entry { flag, ..Entry::default() }, Arc::new(move |entry| set(entry.flag)))
    }

    pub fn numbers(
        label: &str,
        numbers: &[f64],
        style: Numbers,
        set: impl Fn(Vec<f64>) + Send + Sync + 'static,
    ) -> Self {
        let value = Entry { numbers: numbers.to_vec(), ..Entry::default() };
        Self::new(label, Control::Numbers(style), value, Arc::new(move |entry| set(entry.numbers)))
    }

    pub fn vector(label: &str, vector: Vec3, set: impl Fn(Vec3) + Send + Sync + 'static) -> Self {
        let set = move |numbers: Vec<f64>| set(DVec3::from_slice(&numbers).as_vec3());
        Self::numbers(label, &vector.as_dvec3().to_array(), Numbers::of(3), set)
    }

    /// `chosen` is offered too, if it is not among the options.
    pub fn choice(
        label: &str,
        chosen: &str,
        mut options: Vec<String>,
        set: impl Fn(String) + Send + Sync + 'static,
    ) -> Self {
        if !options.iter().any(|option| option == chosen) {
            options.push(chosen.to_owned());
        }
        Self { control: Control::Choice(options), ..Self::text(label, chosen, set) }
    }

    pub fn word<W: Word>(label: &str, chosen: W, set: impl Fn(W) + Send + Sync + 'static) -> Self {
        let set = move |text: String| W::parse(&text).into_iter().for_each(&set);
        Self::choice(label, chosen.name(), names(W::ALL), set).hint(chosen.doc())
    }

    /// Any of the `known` names, or new ones.
    pub fn tags(
        label: &str,
        words: &[String],
        known: Vec<String>,
        set: impl Fn(Vec<String>) + Send + Sync + 'static,
    ) -> Self {
        let value = Entry { words: words.to_vec(), ..Entry::default() };
        Self::new(label, Control::Several { known, open: true }, value, Arc::new(move |entry| set(entry.words)))
    }

    pub fn words<W: Word>(label: &str, chosen: &[W], set: impl Fn(Vec<W>) + Send + Sync + 'static) -> Self {
        let set = move |words: Vec<String>| set(words.iter().filter_map(|word| W::parse(word)).collect());
        let control = Control::Several { known: names(W::ALL), open: false };
        Self { control, ..Self::tags(label, &names(chosen), Vec::new(), set) }
    }

    pub fn text(label: &str, text: &str, set: impl Fn(String) + Send + Sync + 'static) -> Self {
        let value = Entry { text: text.to_owned(), ..Entry::default() };
        Self::new(label, Control::Text, value, Arc::new(move |entry| set(entry.text)))
    }

    pub fn hint(self, hint: &str) -> Self {
        Self { hint: hint.to_owned(), ..self }
    }
}

fn names<W: Word>(words: &[W]) -> Vec<String> {
    words.iter().map(|word| word.name().to_owned()).collect()
}
