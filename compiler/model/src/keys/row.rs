//! What a row of a key table holds, and the functions and macros that the tables are written with.

use std::ops::RangeInclusive;

use super::plain::{Plain, Property, WordEntry};
use crate::Word;
use crate::pipeline::KindWord;
use crate::word::sorted_names;

/// A word that stands to the left of `=`.
pub trait Key: Word {
    /// The struct that stores the key's value: a pipeline, a buffer or a pass.
    type Owner: 'static;
    /// The keys of this table that need code of their own.
    type Special: Copy + 'static;

    fn row(self) -> &'static Row<Self>;

    fn kind(self) -> &'static KeyKind<Self> {
        &self.row().kind
    }

    fn plain(self) -> Option<&'static Plain<Self::Owner>> {
        match self.kind() {
            KeyKind::Plain(plain) => Some(plain),
            KeyKind::Special(_) => None,
        }
    }

    /// Gives every plain key of `owner` its default.
    fn with_defaults(mut owner: Self::Owner) -> Self::Owner {
        Self::ALL.iter().filter_map(|key| key.plain()).for_each(|plain| plain.reset(&mut owner));
        owner
    }
}

pub struct Row<K: Key> {
    pub kind: KeyKind<K>,
    /// Describes the values that the key takes, for users.
    pub takes: String,
    /// Describes what holds when the key is not written, for users.
    pub default: String,
    /// The kinds of pass that the key is limited to. It is empty if there is no limit.
    pub(super) pass_kinds: &'static [KindWord],
}

pub enum KeyKind<K: Key> {
    Plain(Plain<K::Owner>),
    Special(K::Special),
}

/// Finds a field in its owner. Both functions return `None` if the field is in another variant of an enum.
pub(super) struct Accessor<Owner, T> {
    pub get: fn(&Owner) -> Option<&T>,
    pub get_mut: fn(&mut Owner) -> Option<&mut T>,
}

impl<Owner: 'static, T: 'static> Accessor<Owner, T> {
    /// Presents the field as a `V`, which lets tools handle any enum of words through its spellings.
    fn convert<V: 'static>(self, default: V, read: fn(&T) -> V, write: fn(&mut T, V)) -> Property<Owner, V> {
        let Self { get, get_mut } = self;
        Property {
            default,
            get: Box::new(move |owner| get(owner).map(read)),
            set: Box::new(move |owner, value| {
                if let Some(field) = get_mut(owner) {
                    write(field, value);
                }
            }),
        }
    }

    fn property(self, default: T) -> Property<Owner, T>
    where
        T: Copy,
    {
        self.convert(default, |field| *field, |field, value| *field = value)
    }
}

/// Makes an [`Accessor`]: `field!(history)`, or `field!(kind: PassKind::Mesh(mesh) => mesh.cull)` inside an enum.
macro_rules! field {
    ($name:ident) => {
        row::Accessor::<Owner, _> { get: |owner| Some(&owner.$name), get_mut: |owner| Some(&mut owner.$name) }
    };
    ($name:ident: $variant:pat => $place:expr) => {
        row::Accessor::<Owner, _> {
            get: |owner| if let $variant = &owner.$name { Some(&$place) } else { None },
            get_mut: |owner| if let $variant = &mut owner.$name { Some(&mut $place) } else { None },
        }
    };
}

/// Declares an enum that implements [`Key`]. Inside a row, `Special` names the table's enum of special keys.
macro_rules! keys {
    ($(#[$meta:meta])* $name:ident of $owner:ty, $special:ty {
        $($key:ident $(for $($kind:ident)|+)?: $row:expr, $doc:literal;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = $doc] $key,)+
        }

        impl Word for $name {
            const ALL: &'static [Self] = &[$(Self::$key),+];

            fn name(self) -> &'static str {
                match self { $(Self::$key => stringify!($key),)+ }
            }

            fn doc(self) -> &'static str {
                match self { $(Self::$key => $doc,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl Key for $name {
            type Owner = $owner;
            type Special = $special;

            fn row(self) -> &'static Row<Self> {
                type Owner = $owner;
                type Special = $special;
                static ROWS: std::sync::LazyLock<Vec<Row<$name>>> =
                    std::sync::LazyLock::new(|| vec![$(Row { pass_kinds: &[$($(KindWord::$kind),+)?], ..$row }),+]);
                &ROWS[self as usize]
            }
        }
    };
}

pub(super) fn special<K: Key>(key: K::Special, takes: &str, default: &str) -> Row<K> {
    Row { kind: KeyKind::Special(key), takes: takes.to_owned(), default: default.to_owned(), pass_kinds: &[] }
}

fn plain<K: Key>(plain: Plain<K::Owner>) -> Row<K> {
    let default = plain.default_text().map_or("nothing".to_owned(), |text| format!("`{text}`"));
    Row { takes: plain.takes(), default, kind: KeyKind::Plain(plain), pass_kinds: &[] }
}

pub(super) fn flag<K: Key>(field: Accessor<K::Owner, bool>, default: bool) -> Row<K> {
    plain(Plain::Flag(field.property(default)))
}

pub(super) fn integer<K: Key>(field: Accessor<K::Owner, i32>, default: i32) -> Row<K> {
    plain(Plain::Integer(field.property(default)))
}

pub(super) fn number<K: Key>(field: Accessor<K::Owner, f64>, default: f64, range: RangeInclusive<f64>) -> Row<K> {
    plain(Plain::Number { property: field.property(default), range })
}

pub(super) fn color<K: Key>(field: Accessor<K::Owner, [f64; 4]>, default: [f64; 4]) -> Row<K> {
    plain(Plain::Color(field.property(default)))
}

pub(super) fn word<K: Key, W: Word>(field: Accessor<K::Owner, W>, default: W) -> Row<K> {
    let write = |field: &mut W, name: &'static str| *field = W::parse(name).unwrap_or(*field);
    let property = field.convert(default.name(), |field| field.name(), write);
    plain(Plain::Word { property, words: WordEntry::all::<W>() })
}

/// `singular` and `plural` say what the words stand for, in messages and in the manual.
pub(super) fn word_set<K: Key, W: Word + PartialEq>(
    field: Accessor<K::Owner, Vec<W>>,
    default: &[W],
    [singular, plural]: [&'static str; 2],
) -> Row<K> {
    let write = |field: &mut Vec<W>, names: Vec<&'static str>| {
        *field = W::ALL.iter().copied().filter(|word| names.contains(&word.name())).collect();
    };
    let property = field.convert(sorted_names(default), |field| sorted_names(field), write);
    plain(Plain::WordSet { property, words: WordEntry::all::<W>(), singular, plural })
}
