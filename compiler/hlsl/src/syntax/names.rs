//! Interned names.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A name, or the text of a literal. `&names[symbol]` is its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    /// The name of what has none, or whose name has not been typed yet.
    pub const EMPTY: Self = Self(0);

    /// Symbols count up from 0, so they can index a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Names {
    symbols: FxHashMap<Arc<str>, Symbol>,
    spellings: Vec<Arc<str>>,
}

impl Default for Names {
    fn default() -> Self {
        const USUAL: usize = 896;
        let symbols = FxHashMap::with_capacity_and_hasher(USUAL, Default::default());
        let mut names = Self { symbols, spellings: Vec::with_capacity(USUAL) };
        names.intern("");
        names
    }
}

impl Names {
    pub fn intern(&mut self, spelling: &str) -> Symbol {
        self.find(spelling).unwrap_or_else(|| {
            let symbol = Symbol(self.spellings.len() as u32);
            let spelling: Arc<str> = spelling.into();
            self.spellings.push(spelling.clone());
            self.symbols.insert(spelling, symbol);
            symbol
        })
    }

    /// In the order of their symbols.
    pub fn spellings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spellings.iter().map(|spelling| &**spelling)
    }

    /// `None` if the shader never spells it.
    pub fn find(&self, spelling: &str) -> Option<Symbol> {
        self.symbols.get(spelling).copied()
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.spellings[symbol.index()]
    }
}
