//! Finds every place that names something of HLSL. A name is identified by the location of its declaration.
//!
//! Many shaders may share a large file. Only the first of them is checked with all of that file's functions. Each of the
//! others is checked with those that its own code names.

use passlab_hlsl::syntax::ast::ExprKind;
use passlab_hlsl::syntax::lexemes;
use passlab_hlsl::{Definition, Visibility};
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span};

use super::analysis::Analysis;
use super::context::with_context;
use super::shaders;
use crate::editor::{Editor, Places};
use crate::shader::{OtherFunctions, Request, is_engine};

/// The name that is looked for.
pub(super) struct Target {
    pub name: String,
    pub declared: Location,
    pub is_macro: bool,
    /// It is declared in text that was generated for one shader.
    is_generated: bool,
}

pub(in crate::editor) fn references(editor: &Editor, path: &FilePath, offset: u32) -> Option<Places> {
    let (target, sources) = (target(editor, path, offset)?, editor.sources);
    let (mut places, mut searched) = (Places::new(), Places::new());
    for request in shaders_seeing(editor, path, offset, &target) {
        let mut analysis = Analysis::parsed_by(request.clone(), &mut |request| {
            editor
                .with_sections(|cache| request.parse_around(&target.declared, OtherFunctions::Omitted, sources, cache))
        });
        let (mut has_new_text, mut omits_new_text) = (false, false);
        for chunk in analysis.parsed.map.chunks() {
            if chunk.extent().is_some_and(|extent| searched.insert(extent)) && chunk.text.contains(&target.name) {
                has_new_text = true;
                omits_new_text |= chunk.parts.is_some();
            }
        }
        if !target.is_macro {
            if omits_new_text {
                analysis = Analysis::new(request, sources);
            }
            places.extend(uses(&analysis, &target));
            if is_entry(&analysis, &target) {
                places.extend(entry_key(sources, &analysis.request.blame, &target.name));
            }
        } else if has_new_text {
            places.extend(spellings(&analysis, &target.name));
        }
    }
    places.retain(|place| !is_engine(&place.path));
    Some(places)
}

fn shaders_seeing(editor: &Editor, path: &FilePath, offset: u32, target: &Target) -> Vec<Request> {
    let declared = &target.declared;
    let mut requests = match FileKind::of(&declared.path) {
        _ if target.is_generated => Vec::new(),
        _ if is_engine(&declared.path) => shaders::of_all_pipelines(editor),
        Some(FileKind::Hlsl) => shaders::reading(editor, &declared.path),
        Some(FileKind::Pipeline) => {
            shaders::reading(editor, &declared.path).into_iter().filter(|request| request.holds(declared)).collect()
        }
        // Only one shader sees a local of a `@custom` body.
        _ => Vec::new(),
    };
    requests.extend(shaders::at(editor, path, offset));
    requests
}

pub(super) fn target(editor: &Editor, path: &FilePath, offset: u32) -> Option<Target> {
    with_context(editor, path, offset, OtherFunctions::Omitted, &|context| {
        let word = context.cursor.identifier()?;
        let of_macro = context.analysis.macro_named(word.text).map(|found| found.location);
        let is_macro = of_macro.is_some();
        let declared =
            of_macro.or_else(|| Some(context.analysis.definition_at(&context.locate(word))?.location.clone()))?;
        let is_generated = context.analysis.is_generated(&declared);
        Some(Target { name: word.text.to_owned(), declared, is_macro, is_generated })
    })
}

/// A macro replaces every word that is spelled like it.
pub(super) fn spellings(analysis: &Analysis, name: &str) -> Vec<Location> {
    let mut places = Vec::new();
    for chunk in analysis.parsed.map.chunks().iter().filter(|chunk| chunk.text.contains(name)) {
        let Some(Location { path, span }) = chunk.extent().filter(|extent| !is_engine(&extent.path)) else { continue };
        let words = lexemes(&chunk.text).into_iter().filter(|token| token.text == name);
        places.extend(
            words.map(|word| {
                Span { start: span.start + word.span.start, end: span.start + word.span.end }.in_file(&path)
            }),
        );
    }
    places
}

/// Where a macro puts the name together, the place does not spell it.
pub(super) fn uses(analysis: &Analysis, target: &Target) -> Vec<Location> {
    let definitions = &analysis.symbols.definitions;
    let references =
        analysis.symbols.references.iter().filter(|(_, index)| definitions[*index].location == target.declared);
    let declared = definitions.iter().map(|found| &found.location).find(|place| **place == target.declared);
    let mut places = Vec::new();
    for place in references.map(|(place, _)| place).chain(declared) {
        let is_spelled = analysis.text_at(place) == Some(&target.name);
        let in_macro = if is_spelled { Vec::new() } else { inside_macro(analysis, place, &target.name) };
        places.extend(if in_macro.is_empty() { vec![place.clone()] } else { in_macro });
    }
    places
}

/// Where the macro that is called at `call` spells the name.
fn inside_macro(analysis: &Analysis, call: &Location, name: &str) -> Vec<Location> {
    let parsed = &analysis.parsed;
    let names = parsed.ast.exprs().filter_map(|(_, expression)| match &expression.kind {
        ExprKind::Name(path) | ExprKind::Call { callee: path, .. } | ExprKind::MethodCall { method: path, .. } => {
            Some(path.name)
        }
        ExprKind::Member { member, .. } => Some(*member),
        _ => None,
    });
    let there = names.filter(|found| parsed.names[found.symbol] == *name && parsed.map.location(found.span) == *call);
    there.map(|found| parsed.map.spelled(found.span)).collect()
}

pub(super) fn is_entry(analysis: &Analysis, target: &Target) -> bool {
    let is_target = |found: &Definition| found.location == target.declared && found.visibility == Visibility::Global;
    analysis.request.entry.as_ref() == Some(&target.name) && analysis.symbols.definitions.iter().any(is_target)
}

/// The name in the `Entry` statement of the pass that is declared at `pass`.
pub(super) fn entry_key(sources: &dyn Sources, pass: &Location, name: &str) -> Result<Location, String> {
    let file = passlab_dsp::parse(&pass.path, &sources.read(&pass.path).unwrap_or_default(), &[]);
    let whole = file.declarations.iter().map(|declaration| declaration.span).find(|span| span.touches(pass.span.start));
    let value = file.tokens.array_windows().find_map(|[key, _, value]| {
        if !whole?.touches(key.span.start) || file.slice(key.span) != "Entry" {
            return None;
        }
        let start = value.span.start as usize + file.slice(value.span).find(name)?;
        Some(Span::new(start, start + name.len()).in_file(&pass.path))
    });
    value.ok_or_else(|| format!("the pass runs `{name}` by default: give it an `Entry = {name};` first"))
}
