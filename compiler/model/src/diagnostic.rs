//! Errors, warnings and notes about a project.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::source::{Location, Span, TextEdit};

/// `DSH` codes are DreamShader's and mean what they mean there. `PL` codes are ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Code {
    Dsh(u16),
    Pl(u16),
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dsh(number) => write!(f, "DSH{number:04}"),
            Self::Pl(number) => write!(f, "PL{number:04}"),
        }
    }
}

words! {
    pub enum Severity {
        Error = "error", "The file cannot be used.";
        Warning = "warning", "The file can be used, but probably does not do what was meant.";
        Info = "info", "Something worth knowing.";
    }
}

/// A row of a table made by [`codes!`](crate::codes).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub code: Code,
    pub severity: Severity,
    pub is_still_drawn: bool,
    pub summary: &'static str,
}

impl Rule {
    /// Marks the errors of code that Unreal refuses and Passlab can run. They fail a check, but do not stop drawing.
    pub const fn still_drawn(self) -> Self {
        Self { is_still_drawn: true, ..self }
    }

    pub fn at(self, location: Location, message: impl Into<String>) -> Diagnostic {
        let Self { code, severity, is_still_drawn, .. } = self;
        Diagnostic {
            code,
            severity,
            is_still_drawn,
            location,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            fix: None,
            unknown_variable: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// Unreal refuses the code, but Passlab can run it.
    pub is_still_drawn: bool,
    pub location: Location,
    /// States the problem, on one line.
    pub message: String,
    /// Other places that are involved.
    pub labels: Vec<Label>,
    /// Suggests how to fix the problem.
    pub help: Option<String>,
    /// A quick fix is offered only where the correction is certain.
    pub fix: Option<Fix>,
    /// The undeclared HLSL variable that it reports, for a caller that knows other things by that name.
    pub unknown_variable: Option<Box<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub location: Location,
    pub message: String,
}

/// Edits to the file that the diagnostic is in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

impl Diagnostic {
    /// Whether it fails a check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is an error that leaves nothing to run.
    pub fn stops_drawing(&self) -> bool {
        self.is_error() && !self.is_still_drawn
    }

    /// Turns an error that does not stop drawing into a warning, for a caller that only runs the code.
    pub fn tolerate(&mut self) {
        if self.is_still_drawn {
            self.severity = Severity::Warning;
        }
    }

    /// Reports the same problem under another rule.
    pub fn reclassify(&mut self, rule: Rule) {
        (self.code, self.severity, self.is_still_drawn) = (rule.code, rule.severity, rule.is_still_drawn);
    }

    pub fn with_label(mut self, location: Location, message: impl Into<String>) -> Self {
        self.labels.push(Label { location, message: message.into() });
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn with_fix(mut self, title: impl Into<String>, edits: Vec<TextEdit>) -> Self {
        self.fix = Some(Fix { title: title.into(), edits });
        self
    }

    /// Offers to replace the underlined text.
    pub fn with_replacement(self, text: &str) -> Self {
        let span = self.location.span;
        self.with_replacement_at(span, text)
    }

    /// Offers to replace other text of the same file.
    pub fn with_replacement_at(self, span: Span, text: &str) -> Self {
        self.with_fix(format!("Change to `{text}`"), vec![TextEdit { span, text: text.to_owned() }])
    }

    /// Adds "did you mean" and its fix if one of `known` is close to `written`, the underlined text.
    pub fn with_suggestion<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, known) {
            Some(name) => self.with_help(format!("did you mean `{name}`?")).with_replacement(name),
            None => self,
        }
    }
}

/// Finds the known name that `written` is most likely a typo for.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// A comparison takes quadratic time in the length, and nobody types a longer name.
    const LONGEST_NAME: usize = 128;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let lower = written.to_ascii_lowercase();
    let tolerance = (written.len() / 3).min(3);
    known
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&lower, &name.to_ascii_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// The ASCII character that an input method or a word processor most likely replaced with `character`.
pub fn ascii_lookalike(character: char) -> Option<char> {
    match character {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(character as u32 - 0xFEE0),
        '“' | '”' | '„' | '「' | '」' => Some('"'),
        '‘' | '’' => Some('\''),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '《' => Some('<'),
        '》' => Some('>'),
        '–' | '—' | '−' => Some('-'),
        '×' => Some('*'),
        '\u{3000}' | '\u{A0}' => Some(' '),
        _ => None,
    }
}
