//! Follows `#if` through HLSL without running the preprocessor. Only a condition that is a plain number is decided.

use crate::syntax::lexer::{identifier_length, trim_blanks};

/// Whether the HLSL compiler sees a piece of text. The variants are ordered from the most to the least certainly seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    #[default]
    Live,
    /// It depends on macros.
    Conditional,
    /// It is under `#if 0`, or in a branch after `#if 1`.
    Dead,
}

/// An `#if` whose `#endif` has not been reached.
struct Open {
    /// The liveness of the text around the `#if`.
    outer: Liveness,
    /// The liveness of the current branch, taking `outer` into account.
    branch: Liveness,
    /// Whether the preprocessor goes on to test the next branch.
    rest: Liveness,
}

#[derive(Default)]
pub(super) struct Conditionals(Vec<Open>);

impl Conditionals {
    pub fn current(&self) -> Liveness {
        self.0.last().map_or(Liveness::Live, |open| open.branch)
    }

    /// Takes in one `#` line.
    pub fn directive(&mut self, line: &str) {
        let line = trim_blanks(&line[1..]);
        let (word, condition) = line.split_at(identifier_length(line));
        if matches!(word, "if" | "ifdef" | "ifndef") {
            self.0.push(Open { outer: self.current(), branch: Liveness::Live, rest: Liveness::Live });
        }
        let holds = match word {
            "if" | "elif" => literal(condition),
            "ifdef" | "ifndef" => None,
            "else" => Some(true),
            "endif" => {
                self.0.pop();
                return;
            }
            _ => return,
        };
        let Some(open) = self.0.last_mut() else { return };
        let (taken, passed_over) = match holds {
            Some(true) => (Liveness::Live, Liveness::Dead),
            Some(false) => (Liveness::Dead, Liveness::Live),
            None => (Liveness::Conditional, Liveness::Conditional),
        };
        open.branch = taken.max(open.rest).max(open.outer);
        open.rest = passed_over.max(open.rest);
    }
}

/// The truth of a condition such as `0`, `(1)` or `0 /* off */`.
fn literal(condition: &str) -> Option<bool> {
    let number = match condition.split_once("/*") {
        Some((number, comment)) if comment.split_once("*/").is_none_or(|(_, after)| after.is_empty()) => number,
        _ => condition,
    };
    number.trim_matches([' ', '\t', '(', ')']).parse::<u64>().ok().map(|number| number != 0)
}
