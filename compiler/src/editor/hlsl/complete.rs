//! Completion.

use passlab_dsp::shader_path;
use passlab_dsp::syntax::TokenKind;
use passlab_hlsl::syntax::{DIRECTIVES, MacroDefinition, type_names};
use passlab_hlsl::{Builtin, Definition, Members, TypeInfo, Visibility};
use passlab_model::editor::{Completion, Completions, SymbolKind};
use passlab_model::source::{FileKind, FilePath, Sources, Span};
use rustc_hash::FxHashSet;

use super::analysis::Analysis;
use super::context::{Context, with_context};
use crate::editor::Editor;
use crate::editor::cursor::{Token, texts};
use crate::editor::naming::is_new_name;
use crate::shader::{OtherFunctions, engine};

const SEMANTICS: [(&str, &str); 9] = [
    ("SV_Position", "The pixel's centre."),
    ("SV_Target0", "The first write."),
    ("SV_Target1", "The second write."),
    ("SV_Target2", "The third write."),
    ("SV_Target3", "The fourth write."),
    ("SV_DispatchThreadID", "The thread's place in the dispatch."),
    ("SV_GroupID", "The group's place in the dispatch."),
    ("SV_GroupThreadID", "The thread's place in its group."),
    ("SV_GroupIndex", "The thread's number in its group."),
];

const PRAGMAS: [&str; 4] = ["once", "pack_matrix", "push_macro", "pop_macro"];

const ATTRIBUTES: [&str; 5] = ["numthreads", "unroll", "loop", "branch", "flatten"];

pub(in crate::editor) fn complete(editor: &Editor, path: &FilePath, offset: u32) -> Option<Completions> {
    with_context(editor, path, offset, OtherFunctions::Declared, &|context| {
        if let Some(replace) = context.included().and(context.cursor.string) {
            return Some(Completions { replace, items: files(editor.sources, path) });
        }
        let replace = context.cursor.identifier().map_or(Span { start: offset, end: offset }, |word| word.span);
        let mut items = words(context, replace)?;
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.label.clone()));
        Some(Completions { replace, items })
    })
}

/// `None` leaves the question to the language around the HLSL.
fn words(context: &Context<'_>, replace: Span) -> Option<Vec<Completion>> {
    let (analysis, before) = (context.analysis, context.cursor.before());
    let is_literal = |token: &Token<'_>| matches!(token.kind, TokenKind::Number | TokenKind::String);
    if context.cursor.is_in_comment || context.cursor.touched().is_some_and(is_literal) {
        return Some(Vec::new());
    }
    let line = context.line();
    if let Some(items) =
        line.split_first().filter(|(hash, _)| hash.text == "#").and_then(|(_, rest)| directive(analysis, rest))
    {
        return Some(items);
    }
    Some(match before {
        _ if declares_name(analysis, before, line) => Vec::new(),
        [.., Token { text: ".", .. }] => members(analysis, context.object(before)?),
        [.., owner, Token { text: "::", .. }] => {
            let inside = Visibility::Member(owner.text.to_owned());
            declared(analysis, &mut analysis.symbols.definitions.iter().filter(|found| found.visibility == inside))
        }
        [.., Token { text: "[", starts_line: true, .. }] => ATTRIBUTES.map(keyword).into(),
        [.., Token { text: ":", .. }] => {
            let semantics = SEMANTICS.map(|(name, doc)| item(name, SymbolKind::Value, "", doc));
            semantics.into_iter().chain(in_scope(context, replace)).collect()
        }
        _ => in_scope(context, replace),
    })
}

/// What fits after the `#` and `tokens`. `None` in the body of a macro, which is code.
fn directive(analysis: &Analysis, tokens: &[Token<'_>]) -> Option<Vec<Completion>> {
    let words = texts(tokens);
    Some(match words[..] {
        [] => DIRECTIVES.map(keyword).into(),
        ["pragma"] => PRAGMAS.map(keyword).into(),
        ["pragma", "pack_matrix", "("] => ["row_major", "column_major"].map(keyword).into(),
        ["ifdef" | "ifndef" | "undef"] => macros(analysis),
        ["if" | "elif", ..] => [macros(analysis), vec![keyword("defined")]].concat(),
        ["define", _, "(", ..] if tokens[1].span.end == tokens[2].span.start && !words.contains(&")") => Vec::new(),
        ["define", _, ..] => return None,
        _ => Vec::new(),
    })
}

fn declares_name(analysis: &Analysis, before: &[Token<'_>], line: &[Token<'_>]) -> bool {
    let is_declared = |word: &str| {
        let mut definitions = analysis.symbols.definitions.iter();
        definitions.any(|found| found.kind == SymbolKind::Type && found.name == word)
    };
    let is_type = |word: &str| {
        type_names::numeric(word).is_some()
            || [type_names::PLAIN, type_names::TEMPLATES].iter().any(|names| names.contains(&word))
            || passlab_dsp::glsl::hlsl_type(word).is_some()
            || is_declared(word)
    };
    // A directive that ends in a type, such as `#define Real float`, says nothing of the next line.
    let (earlier, _) = before.split_at(before.len() - line.len());
    let last_line = earlier.iter().rposition(|token| token.starts_line).map_or(earlier, |start| &earlier[start..]);
    let code = if last_line.first().is_some_and(|first| first.text == "#") { line } else { before };
    is_new_name(&texts(code), &is_type)
}

fn macros(analysis: &Analysis) -> Vec<Completion> {
    let offer = |found: &MacroDefinition<'_>| {
        let (name, first_line) = (&analysis.parsed.names[found.symbol], found.text.lines().next().unwrap_or_default());
        item(name, SymbolKind::Macro, first_line, &analysis.comment_at(&found.location))
    };
    analysis.macros().iter().filter(|found| !found.text.starts_with("__")).map(offer).collect()
}

fn item(label: &str, kind: SymbolKind, detail: &str, doc: &str) -> Completion {
    Completion { label: label.to_owned(), kind, detail: detail.to_owned(), doc: doc.to_owned() }
}

fn keyword(word: &str) -> Completion {
    item(word, SymbolKind::Keyword, "", "")
}

fn builtin(row: Builtin) -> Completion {
    item(row.name, SymbolKind::Function, row.signature, row.doc)
}

fn declared(analysis: &Analysis, definitions: &mut dyn Iterator<Item = &Definition>) -> Vec<Completion> {
    let offer = |definition: &Definition| {
        let (label, detail) = analysis.public(definition)?;
        Some(Completion { label, kind: definition.kind, detail, doc: analysis.doc(definition) })
    };
    definitions.filter_map(offer).collect()
}

/// The nearest names come first.
fn in_scope(context: &Context<'_>, word: Span) -> Vec<Completion> {
    let (analysis, place) = (context.analysis, word.in_file(context.cursor.path));
    let visible = analysis.symbols.definitions.iter().filter(|definition| analysis.is_visible(definition, &place));
    let (locals, globals): (Vec<_>, Vec<_>) = visible.partition(|found| found.visibility != Visibility::Global);
    let (engine, own): (Vec<_>, Vec<_>) =
        globals.into_iter().partition(|found| analysis.source_of(&found.location).is_none());
    let mut items = declared(analysis, &mut locals.into_iter().rev().chain(own).chain(engine));
    items.extend(macros(analysis));
    items.extend(passlab_hlsl::intrinsics().map(builtin));
    items.extend(super::types().map(|name| item(&name, SymbolKind::Type, "", "")));
    items.extend(super::keywords().map(keyword));
    items
}

fn members(analysis: &Analysis, object: &TypeInfo) -> Vec<Completion> {
    let scalar = object.name.trim_end_matches(['1', '2', '3', '4', 'x']);
    let part = |name: &str, count: usize| {
        let ty = if count == 1 { scalar.to_owned() } else { format!("{scalar}{count}") };
        item(name, SymbolKind::Member, &ty, "")
    };
    match &object.members {
        Members::None => Vec::new(),
        Members::Swizzle(count) => swizzles(usize::from(*count)).iter().map(|name| part(name, name.len())).collect(),
        &Members::Matrix { rows, columns } => {
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| format!("_m{row}{column}")));
            cells.map(|name| part(&name, 1)).collect()
        }
        Members::Struct(members) => {
            declared(analysis, &mut members.iter().map(|&at| &analysis.symbols.definitions[at]))
        }
        Members::Methods(methods) => methods.iter().copied().map(builtin).collect(),
    }
}

/// Each run of neighbouring components, or a scalar's repeats.
fn swizzles(count: usize) -> Vec<String> {
    if count == 1 {
        return (1..=4).map(|length| "x".repeat(length)).collect();
    }
    let runs = |letters: &'static str| {
        (1..=count)
            .flat_map(move |length| (0..=count - length).map(move |start| letters[start..start + length].to_owned()))
    };
    runs("xyzw").chain(runs("rgba")).collect()
}

fn files(sources: &dyn Sources, from: &FilePath) -> Vec<Completion> {
    let mut paths = sources.paths();
    paths.retain(|path| FileKind::of(path) == Some(FileKind::Hlsl) && path != from);
    let relative = |path: &FilePath| {
        let tails = || path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).rev().chain([&**path]);
        let mut ways =
            (0..=from.matches('/').count()).flat_map(|ups| tails().map(move |tail| "../".repeat(ups) + tail));
        ways.find(|written| shader_path(from, written).as_deref() == Some(path))
    };
    let written = paths.iter().filter_map(relative).chain(engine::includes().map(str::to_owned));
    written.map(|path| item(&path, SymbolKind::File, "", "")).collect()
}
