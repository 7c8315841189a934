//! A cursor in HLSL, together with what the checker knows of the shader around it.

use passlab_dsp::syntax::TokenKind;
use passlab_hlsl::{Builtin, Members, TypeInfo};
use passlab_model::source::{FilePath, Location, Span};

use super::analysis::Analysis;
use super::shaders;
use crate::editor::Editor;
use crate::editor::cursor::{Cursor, Token};
use crate::shader::OtherFunctions;

pub(super) struct Context<'a> {
    pub analysis: &'a Analysis,
    pub cursor: Cursor<'a>,
}

/// Returns `None` where the cursor is not in HLSL.
pub(super) fn with_context<T>(
    editor: &Editor,
    path: &FilePath,
    offset: u32,
    others: OtherFunctions,
    answer: &dyn Fn(&Context<'_>) -> Option<T>,
) -> Option<T> {
    let (sources, place) = (editor.sources, Span { start: offset, end: offset }.in_file(path));
    let analysis = Analysis::parsed_by(shaders::at(editor, path, offset)?, &mut |request| {
        editor.with_sections(|cache| request.parse_around(&place, others, sources, cache))
    });
    let (text, region) = (sources.read(path)?, analysis.chunk_at(&place)?.0.extent()?.span);
    let context = Context { analysis: &analysis, cursor: Cursor::in_hlsl(path, &text, offset, region) };
    if context.is_in_node() { None } else { answer(&context) }
}

impl<'a> Context<'a> {
    pub fn locate(&self, token: &Token<'_>) -> Location {
        token.span.in_file(self.cursor.path)
    }

    /// The tokens before the word at the cursor that are on its line. A backslash continues a line.
    pub fn line(&self) -> &[Token<'a>] {
        let (cursor, before) = (&self.cursor, self.cursor.before());
        let gap = before.last().map_or("", |last| &cursor.text[last.span.end as usize..cursor.offset as usize]);
        let joined = gap.replace("\\\r\n", "").replace("\\\n", "");
        if cursor.identifier().map_or(joined.contains(['\n', '\r']), |word| word.starts_line) {
            return &[];
        }
        &before[before.iter().rposition(|token| token.starts_line).unwrap_or(0)..]
    }

    /// In a `@custom` body, `UE.Name(...)` is not HLSL but graph code.
    fn is_in_node(&self) -> bool {
        let cursor = &self.cursor;
        let follows_ue =
            |end: usize| matches!(cursor.tokens[..end], [.., Token { text: "UE", .. }, Token { text: ".", .. }]);
        !self.analysis.request.is_pass
            && (follows_ue(cursor.before().len()) || cursor.calls().any(|call| follows_ue(call.callee)))
    }

    /// The string of the `#include` that the cursor is in.
    pub fn included(&self) -> Option<&Token<'a>> {
        let path = self.cursor.touched().filter(|token| token.kind == TokenKind::String)?;
        let mut earlier = self.cursor.tokens.iter().rev().skip_while(|token| token.span.start >= path.span.start);
        (earlier.next()?.text == "include" && earlier.next()?.text == "#").then_some(path)
    }

    /// The type of the object, if `tokens` end with an object and its dot.
    pub fn object(&self, tokens: &[Token<'_>]) -> Option<&'a TypeInfo> {
        let [.., last, Token { text: ".", .. }] = tokens else { return None };
        self.analysis.type_ending_with(&self.locate(last))
    }

    /// The overloads of the intrinsic, or of the built-in method, that `name` means after the tokens `before`.
    pub fn builtins(&self, name: &str, before: &[Token<'_>]) -> Vec<Builtin> {
        let mut rows = match self.object(before).map(|object| &object.members) {
            Some(Members::Methods(methods)) => methods.clone(),
            _ if before.last().is_some_and(|last| last.text == ".") => Vec::new(),
            _ => passlab_hlsl::intrinsics().collect(),
        };
        rows.retain(|row| row.name == name);
        rows
    }
}
