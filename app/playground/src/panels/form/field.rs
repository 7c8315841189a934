//! Editable properties as plain data. Details, Scene and an embed's sliders all describe themselves this way.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use passlab_model::Word;
use passlab_model::source::Location;

use crate::panels::part::Part;
use crate::ui::Action;

#[derive(Clone, Default)]
pub struct Section {
    /// Unique in its form.
    pub title: String,
    /// Shown beside the title.
    pub note: String,
    pub source: Option<Location>,
    /// It starts closed.
    pub folded: bool,
    /// Called only while the section is open, since a pipeline may have a thousand of them.
    pub fields: Option<Arc<dyn Fn() -> Vec<Field> + Send + Sync>>,
    pub actions: Vec<Action>,
}

impl Section {
    pub fn new(title: &str, fields: Vec<Field>) -> Self {
        Self::lazy(title, move || fields.clone())
    }

    pub fn lazy(title: &str, fields: impl Fn() -> Vec<Field> + Send + Sync + 'static) -> Self {
        Self { title: title.to_owned(), fields: Some(Arc::new(fields)), ..Self::default() }
    }

    pub fn fields(&self) -> Vec<Field> {
        self.fields.as_ref().map(|fields| fields()).unwrap_or_default()
    }

    pub fn folded(self) -> Self {
        Self { folded: true, ..self }
    }
}

#[derive(Clone)]
pub struct Field {
    /// Unique in its section.
    pub label: String,
    pub hint: String,
    pub control: Control,
    pub value: Entry,
    pub set: Arc<dyn Fn(Input) + Send + Sync>,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers {
    pub count: usize,
    pub whole: bool,
    pub slider: Option<(f64, f64)>,
    /// The first three are a linear colour.
    pub color: bool,
    /// How much a drag of one pixel adds. Without it, the size of the value decides.
    pub step: Option<f64>,
}

impl Numbers {
    pub const ANY: Self = Self { count: 1, whole: false, slider: None, color: false, step: None };
    pub const WHOLE: Self = Self { whole: true, ..Self::ANY };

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

/// The one thing that the user did to a control. All else of its value stays as the source has it by then.
#[derive(Clone, Debug)]
pub enum Input {
    Flag(bool),
    Lanes(Lanes),
    Text(String),
    /// A word was ticked, or unticked.
    Word(String, bool),
}

/// New numbers for some of a vector's lanes.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub first: usize,
    pub numbers: Vec<f64>,
}

impl Lanes {
    pub fn write(&self, vector: &mut [f64]) {
        vector.iter_mut().skip(self.first).zip(&self.numbers).for_each(|(lane, number)| *lane = *number);
    }
}

pub fn tick<T: PartialEq>(list: &mut Vec<T>, (item, on): (T, bool)) {
    if !on {
        list.retain(|other| *other != item);
    } else if !list.contains(&item) {
        list.push(item);
    }
}

impl Entry {
    pub fn after(mut self, input: &Input) -> Self {
        match input.clone() {
            Input::Flag(flag) => self.flag = flag,
            Input::Lanes(lanes) => lanes.write(&mut self.numbers),
            Input::Text(text) => self.text = text,
            Input::Word(word, on) => tick(&mut self.words, (word, on)),
        }
        self
    }
}

impl Field {
    fn new(label: &str, control: Control, value: Entry, set: Arc<dyn Fn(Input) + Send + Sync>) -> Self {
        Self { label: label.to_owned(), hint: String::new(), control, value, set, revert: None }
    }

    pub fn toggle(label: &str, flag: bool, set: impl Fn(bool) + Send + Sync + 'static) -> Self {
        let set = move |input| {
            if let Input::Flag(flag) = input {
                set(flag)
            }
        };
        Self::new(label, Control::Toggle, Entry { flag, ..Entry::default() }, Arc::new(set))
    }

    pub fn number(label: &str, number: f64, style: Numbers, set: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self::numbers(label, &[number], style, move |lanes| set(lanes.numbers[0]))
    }

    pub fn numbers(label: &str, numbers: &[f64], style: Numbers, set: impl Fn(Lanes) + Send + Sync + 'static) -> Self {
        let value = Entry { numbers: numbers.to_vec(), ..Entry::default() };
        let set = move |input| {
            if let Input::Lanes(lanes) = input {
                set(lanes)
            }
        };
        Self::new(label, Control::Numbers(Numbers { count: numbers.len(), ..style }), value, Arc::new(set))
    }

    /// A drag of one pixel adds `step`.
    pub fn vector(label: &str, vector: Vec3, step: f64, part: Part<Vec3>) -> Self {
        let set = part.setter(|vector, lanes: Lanes| {
            let mut numbers = vector.as_dvec3().to_array();
            lanes.write(&mut numbers);
            *vector = DVec3::from(numbers).as_vec3();
        });
        Self::numbers(label, &vector.as_dvec3().to_array(), Numbers { step: Some(step), ..Numbers::ANY }, set)
    }

    /// A place in the world, in centimetres.
    pub fn point(label: &str, point: DVec3, part: Part<DVec3>) -> Self {
        let set = part.setter(|point, lanes: Lanes| {
            let mut numbers = point.to_array();
            lanes.write(&mut numbers);
            *point = numbers.into();
        });
        Self::numbers(label, &point.to_array(), Numbers { step: Some(1.0), ..Numbers::ANY }, set)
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
        set: impl Fn((String, bool)) + Send + Sync + 'static,
    ) -> Self {
        let value = Entry { words: words.to_vec(), ..Entry::default() };
        let set = move |input| {
            if let Input::Word(word, on) = input {
                set((word, on))
            }
        };
        Self::new(label, Control::Several { known, open: true }, value, Arc::new(set))
    }

    pub fn words<W: Word>(label: &str, chosen: &[W], set: impl Fn((W, bool)) + Send + Sync + 'static) -> Self {
        let set = move |(word, on): (String, bool)| W::parse(&word).into_iter().for_each(|word| set((word, on)));
        Self::subset(label, &names(chosen), names(W::ALL), set)
    }

    /// Any of the `known` names, and no others.
    pub fn subset(
        label: &str,
        chosen: &[String],
        known: Vec<String>,
        set: impl Fn((String, bool)) + Send + Sync + 'static,
    ) -> Self {
        Self { control: Control::Several { known, open: false }, ..Self::tags(label, chosen, Vec::new(), set) }
    }

    pub fn text(label: &str, text: &str, set: impl Fn(String) + Send + Sync + 'static) -> Self {
        let value = Entry { text: text.to_owned(), ..Entry::default() };
        let set = move |input| {
            if let Input::Text(text) = input {
                set(text)
            }
        };
        Self::new(label, Control::Text, value, Arc::new(set))
    }

    pub fn hint(self, hint: &str) -> Self {
        Self { hint: hint.to_owned(), ..self }
    }
}

fn names<W: Word>(words: &[W]) -> Vec<String> {
    words.iter().map(|word| word.name().to_owned()).collect()
}
