//! The kinds of value that a plain key can have, and their canonical text.

use std::ops::RangeInclusive;

use crate::Word;
use crate::number::{color_text, float_text};
use crate::word::choices;

/// Any number of this many digits fits an `i32`.
pub const MAX_INTEGER_DIGITS: usize = 9;

pub enum Plain<Owner> {
    Flag(Property<Owner, bool>),
    Integer(Property<Owner, i32>),
    Number {
        property: Property<Owner, f64>,
        range: RangeInclusive<f64>,
    },
    Color(Property<Owner, [f64; 4]>),
    /// One of `words`, by its spelling.
    Word {
        property: Property<Owner, &'static str>,
        words: Vec<WordEntry>,
    },
    /// Any number of `words`. The property reads and stores each word once, in the order of `words`.
    WordSet {
        property: Property<Owner, Vec<&'static str>>,
        words: Vec<WordEntry>,
        singular: &'static str,
        plural: &'static str,
    },
}

/// A [`Word`] without its Rust type.
#[derive(Clone, Copy, Debug)]
pub struct WordEntry {
    pub name: &'static str,
    pub doc: &'static str,
}

impl WordEntry {
    pub fn all<W: Word>() -> Vec<Self> {
        W::ALL.iter().map(|word| Self { name: word.name(), doc: word.doc() }).collect()
    }

    pub fn find(words: &[Self], name: &str) -> Option<Self> {
        words.iter().copied().find(|word| word.name == name)
    }
}

type Getter<Owner, T> = Box<dyn Fn(&Owner) -> Option<T> + Send + Sync>;
type Setter<Owner, T> = Box<dyn Fn(&mut Owner, T) + Send + Sync>;

/// The field that stores a key's value, with the key's default.
pub struct Property<Owner, T> {
    pub default: T,
    pub(super) get: Getter<Owner, T>,
    pub(super) set: Setter<Owner, T>,
}

impl<Owner, T: Clone> Property<Owner, T> {
    /// Returns `None` if this owner has no such field. For example, a buffer of fixed size has no scale.
    pub fn get(&self, owner: &Owner) -> Option<T> {
        (self.get)(owner)
    }

    /// Does nothing if this owner has no such field.
    pub fn set(&self, owner: &mut Owner, value: T) {
        (self.set)(owner, value);
    }

    /// Changes a part of the value, such as one channel, and keeps the rest.
    pub fn update(&self, owner: &mut Owner, change: impl FnOnce(&mut T)) {
        if let Some(mut value) = self.get(owner) {
            change(&mut value);
            self.set(owner, value);
        }
    }

    fn reset(&self, owner: &mut Owner) {
        self.set(owner, self.default.clone());
    }
}

/// An empty set has no spelling.
fn set_text(names: &[&str]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(" | "))
}

impl<Owner> Plain<Owner> {
    /// The canonical text of the key's value. It is `None` if `owner` has no such field, or the value no spelling.
    pub fn text(&self, owner: &Owner) -> Option<String> {
        Some(match self {
            Self::Flag(property) => property.get(owner)?.to_string(),
            Self::Integer(property) => property.get(owner)?.to_string(),
            Self::Number { property, .. } => float_text(property.get(owner)?),
            Self::Color(property) => color_text(property.get(owner)?),
            Self::Word { property, .. } => property.get(owner)?.to_owned(),
            Self::WordSet { property, .. } => set_text(&property.get(owner)?)?,
        })
    }

    /// The canonical text of the default, if it has a spelling.
    pub fn default_text(&self) -> Option<String> {
        Some(match self {
            Self::Flag(property) => property.default.to_string(),
            Self::Integer(property) => property.default.to_string(),
            Self::Number { property, .. } => float_text(property.default),
            Self::Color(property) => color_text(property.default),
            Self::Word { property, .. } => property.default.to_owned(),
            Self::WordSet { property, .. } => set_text(&property.default)?,
        })
    }

    /// The words that the value is made of. There are none unless it is a word or a set of words.
    pub fn words(&self) -> &[WordEntry] {
        match self {
            Self::Word { words, .. } | Self::WordSet { words, .. } => words,
            Self::Flag(_) | Self::Integer(_) | Self::Number { .. } | Self::Color(_) => &[],
        }
    }

    pub fn holds_floats(&self) -> bool {
        match self {
            Self::Number { .. } | Self::Color(_) => true,
            Self::Flag(_) | Self::Integer(_) | Self::Word { .. } | Self::WordSet { .. } => false,
        }
    }

    /// Rounds numbers to `f32` and sorts sets, so that values with the same effect compare equal.
    pub fn normalize(&self, owner: &mut Owner) {
        let round = |number: &mut f64| *number = f64::from(*number as f32);
        match self {
            Self::Number { property, .. } => property.update(owner, round),
            Self::Color(property) => property.update(owner, |color| color.iter_mut().for_each(round)),
            // Storing a set sorts it.
            Self::WordSet { property, .. } => property.update(owner, |_| {}),
            Self::Flag(_) | Self::Integer(_) | Self::Word { .. } => {}
        }
    }

    pub(super) fn reset(&self, owner: &mut Owner) {
        match self {
            Self::Flag(property) => property.reset(owner),
            Self::Integer(property) => property.reset(owner),
            Self::Number { property, .. } => property.reset(owner),
            Self::Color(property) => property.reset(owner),
            Self::Word { property, .. } => property.reset(owner),
            Self::WordSet { property, .. } => property.reset(owner),
        }
    }

    /// Completes the sentence "`Key` takes ...".
    pub(super) fn takes(&self) -> String {
        match self {
            Self::Flag(_) => choices(["true", "false"]),
            Self::Integer(_) => format!("a whole number of up to {MAX_INTEGER_DIGITS} digits"),
            Self::Number { range, .. } => format!("a number from {} to {}", range.start(), range.end()),
            Self::Color(_) => "one to four numbers".to_owned(),
            Self::Word { words, .. } => choices(words.iter().map(|word| word.name)),
            Self::WordSet { plural, .. } => format!("{plural}, joined by `|`"),
        }
    }
}
