//! Enums for the properties that take one of several words, so that a node's code must handle every word.

/// The variants are spelt as users write them. The first is the default.
pub(super) trait Choice: Copy + 'static {
    const ALL: &'static [Self];
    /// The name of each variant, in the order of `ALL`.
    const WORDS: &'static [&'static str];
}

macro_rules! choices {
    ($($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident),+ $(,)? })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $($variant),+
        }

        impl $crate::material::nodes::choice::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const WORDS: &'static [&'static str] = &[$(stringify!($variant)),+];
        }
    )+};
}

pub(super) use choices;
