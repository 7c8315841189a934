//! The plain data that the compiler, the renderer and the tools exchange.
//!
//! Everything here crosses the worker boundary in a format that does not describe itself, so these types use no
//! serde attribute that skips, flattens or leaves out a tag.

#[macro_use]
mod macros;

pub mod abi;
pub mod assets;
pub mod compiled;
pub mod diagnostic;
pub mod editor;
pub mod frame;
pub mod mesh;
pub mod number;
pub mod pipeline;
pub mod scene;
pub mod shader;
pub mod source;

/// A closed set of words of the language. One table drives the checker, completion, hover and the reference.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    /// The spelling in source text.
    fn name(self) -> &'static str;

    /// A sentence for users.
    fn doc(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == text)
    }
}
