//! Interned names.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A name, or the text of a literal. `&names[symbol]` is its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    /// Symbols count up from 0, so they can index a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    symbols: FxHashMap<Arc<str>, Symbol>,
    spellings: Vec<Arc<str>>,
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
