//! Help with the parameters of the call that the cursor is in.

use passlab_hlsl::syntax::type_names::{self, Shape};
use passlab_hlsl::{Definition, Members};
use passlab_model::editor::{Signature, SignatureHelp, SymbolKind};
use passlab_model::source::{FilePath, Span};

use super::context::{Context, with_context};
use crate::editor::Editor;
use crate::editor::cursor::Token;
use crate::shader::OtherFunctions;

pub(in crate::editor) fn signature_help(editor: &Editor, path: &FilePath, offset: u32) -> Option<SignatureHelp> {
    with_context(editor, path, offset, OtherFunctions::Omitted, &|context| {
        let (call, tokens) = (context.cursor.call()?, &context.cursor.tokens);
        let (name, before, active_parameter) = (&tokens[call.callee], &tokens[..call.callee], call.argument);
        let signatures = signatures(context, name, before);
        let chosen = context.analysis.definition_at(&context.locate(name)).map(|found| &found.declaration);
        let rank =
            |signature: &Signature| (signature.parameters.len() <= active_parameter, Some(&signature.label) != chosen);
        let active_signature = (0..signatures.len()).min_by_key(|&index| rank(&signatures[index]))?;
        Some(SignatureHelp { signatures, active_signature, active_parameter })
    })
}

fn signatures(context: &Context<'_>, name: &Token<'_>, before: &[Token<'_>]) -> Vec<Signature> {
    let analysis = context.analysis;
    if let Some(found) = analysis.macro_named(name.text)
        && found.text[name.text.len()..].starts_with('(')
        && let Some((head, _)) = found.text.split_once(')')
    {
        return vec![signature(&format!("{head})"), analysis.comment_at(&found.location))];
    }
    if let Some((_, Shape::Vector(count))) = type_names::numeric(name.text) {
        let components = ["x", "y", "z", "w"][..usize::from(count)].join(", ");
        return vec![signature(&format!("{}({components})", name.text), "A vector may stand for several.".to_owned())];
    }
    let all = &analysis.symbols.definitions;
    let candidates: Vec<&Definition> = match context.object(before).map(|object| &object.members) {
        Some(Members::Struct(members)) => members.iter().map(|&index| &all[index]).collect(),
        _ if before.last().is_some_and(|last| last.text == ".") => Vec::new(),
        _ => all.iter().collect(),
    };
    let functions =
        candidates.into_iter().filter(|found| found.kind == SymbolKind::Function && found.name == name.text);
    let builtins =
        context.builtins(name.text, before).into_iter().map(|row| signature(row.signature, row.doc.to_owned()));
    let mut signatures: Vec<_> =
        functions.map(|found| signature(&found.declaration, analysis.doc(found))).chain(builtins).collect();
    signatures.dedup_by(|a, b| a.label == b.label);
    signatures
}

/// Finds the parameters between the label's parentheses.
fn signature(label: &str, doc: String) -> Signature {
    let mut parameters = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, character) in label.char_indices().skip_while(|(_, character)| *character != '(') {
        depth += i32::from(matches!(character, '(' | '<')) - i32::from(matches!(character, ')' | '>'));
        match (character, depth) {
            ('(', 1) => start = at + 1,
            (',', 1) | (')', 0) => {
                let text = label[start..at].trim_start();
                if !text.is_empty() {
                    parameters.push(Span::new(at - text.len(), at));
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    Signature { label: label.to_owned(), parameters, doc }
}
