//! What the simulation finds, and how it is reported.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit};

use crate::codes;
use crate::syntax::{Parsed, TokenSpan};
use crate::tree::{LocalId, Program};
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The fault's span is that of the attribute's name.
    UnknownLength,
    EndlessLoop,
    OffsetOutOfRange,
    RunTimeOffset,
    IndexOutOfRange,
    Unset(LocalId),
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub problem: Problem,
    pub span: TokenSpan,
    /// The innermost call in the user's text that led there.
    pub call: Option<TokenSpan>,
}

impl Fault {
    pub fn diagnostic(self, is_sure: bool, program: &Program, parsed: &Parsed) -> Diagnostic {
        let map = &parsed.map;
        let (rule, what, help) = match self.problem {
            Problem::UnknownLength => (
                codes::CANNOT_UNROLL,
                "`[unroll]` on a loop whose length is not a constant".to_owned(),
                "write `[loop]`, or give the most iterations, as in `[unroll(8)]`",
            ),
            Problem::EndlessLoop => {
                (codes::ENDLESS_LOOP, "a loop that never ends".to_owned(), "check its condition and its step")
            }
            Problem::OffsetOutOfRange => {
                (codes::TEXEL_OFFSET, "a texel offset outside -8 to 7".to_owned(), "add it to the coordinates")
            }
            Problem::RunTimeOffset => {
                (codes::TEXEL_OFFSET, "a texel offset that is not a constant".to_owned(), "add it to the coordinates")
            }
            Problem::IndexOutOfRange => {
                (codes::MAY_BE_REFUSED, "an index outside its array or vector".to_owned(), "check the loop's bounds")
            }
            Problem::Unset(local) => (
                codes::READS_UNSET,
                format!("a use of `{}` before it is set", program.locals[local].name),
                "give it a first value: it is 0 here, but undefined in Unreal",
            ),
        };
        let (rule, verb) = match self.problem {
            _ if is_sure => (rule, "refuses"),
            Problem::Unset(_) => (codes::MAY_READ_UNSET, "may refuse"),
            _ => (codes::MAY_BE_REFUSED, "may refuse"),
        };
        let mut found = map.diagnostic(rule, self.span, format!("DXC {verb} {what}")).with_help(help);
        if let Some(call) = self.call.filter(|&call| call != self.span) {
            found = found.with_label(map.location(call), "in this call");
        }
        let next = TokenSpan { start: self.span.end, end: self.span.end + 1 };
        let has_fix = is_sure && map.spelling(next, &parsed.names) == "]";
        match (self.problem, map.visible_text(self.span)) {
            (Problem::UnknownLength, "unroll") if has_fix => found.with_replacement("loop"),
            (Problem::UnknownLength, "UNROLL") if has_fix => found.with_replacement("LOOP"),
            (Problem::Unset(local), _) => with_first_value(found, local, program, parsed),
            _ => found,
        }
    }
}

fn with_first_value(found: Diagnostic, id: LocalId, program: &Program, parsed: &Parsed) -> Diagnostic {
    let local = &program.locals[id];
    let name = parsed.map.location(local.span);
    let is_editable = parsed.map.written(local.span).is_some() && name.path == found.location.path;
    let found = found.with_label(name.clone(), "declared without a value");
    let text = match local.ty {
        _ if !is_editable || program.is_reference(id) => return found,
        Type::Numeric(_) => " = 0".to_owned(),
        Type::Struct(_) => format!(" = ({})0", program.types.name(local.ty)),
        _ => return found,
    };
    let span = Span { start: name.span.end, ..name.span };
    found.with_fix(format!("Start `{}` at 0", local.name), vec![TextEdit { span, text }])
}
