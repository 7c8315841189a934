//! Closed sets of words, and how lists of them are written.

/// A closed set of words of the language. One table drives the checker, completion, hover and the reference.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    /// The spelling in source text.
    fn name(self) -> &'static str;

    /// A sentence that explains the word to users.
    fn doc(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == text)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|word| word.name())
    }
}

/// The spellings of the words in `set`, each once and in the table's order.
pub fn sorted_names<W: Word + PartialEq>(set: &[W]) -> Vec<&'static str> {
    W::ALL.iter().filter(|word| set.contains(word)).map(|word| word.name()).collect()
}

/// Lists alternatives for a message: "`a`, `b` or `c`".
pub fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
