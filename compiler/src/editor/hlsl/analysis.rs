//! What the checker knows of one shader, and where a cursor stands in it.

use passlab_hlsl::syntax::{Lexeme, LexemeKind, MacroDefinition, Parsed, lexemes};
use passlab_hlsl::{Builtin, Chunk, Definition, Members, Options, Origin, Symbols, TypeInfo, Visibility};
use passlab_model::editor::SymbolKind;
use passlab_model::source::{FilePath, Location, Sources, Span};
use rustc_hash::FxHashMap;

use super::signature::open_call;
use super::units;
use crate::shader::{Request, SectionCache, is_engine};

pub(super) struct Analysis {
    pub request: Request,
    pub parsed: Parsed,
    pub symbols: Symbols,
    /// Each generated chunk, by the made-up path that it has here.
    generated: Vec<Generated>,
    /// The first comment that a function of each file and name has.
    function_comments: FxHashMap<(FilePath, String), String>,
}

struct Generated {
    path: FilePath,
    blame: Location,
    /// The user's text that comes next, which is what its open blocks enclose.
    encloses: Option<Location>,
}

impl Analysis {
    pub fn new(request: Request, sources: &dyn Sources) -> Self {
        Self::parsed_by(request, &mut |request| request.parse(sources))
    }

    fn parsed_by(mut request: Request, parse: &mut dyn FnMut(&Request) -> Parsed) -> Self {
        // With paths of their own, the names in generated text can be told apart, and their comments found.
        let mut generated = Vec::new();
        let mut encloses = None;
        for (index, chunk) in request.chunks.iter_mut().enumerate().rev() {
            if let Origin::Generated { blame } = chunk.origin.clone() {
                *chunk = Chunk::file(format!("<generated {index}>"), chunk.text.clone());
                generated.push(Generated { path: chunk.path().clone(), blame, encloses: encloses.clone() });
            } else {
                encloses = chunk.extent();
            }
        }
        let parsed = parse(&request);
        let options = Options { entry: None, symbols: true, ..Options::default() };
        let symbols = passlab_hlsl::compile_parsed(&parsed, &options).symbols;
        let mut analysis = Self { request, parsed, symbols, generated, function_comments: FxHashMap::default() };
        let functions = analysis.symbols.definitions.iter().rev().filter(|found| found.kind == SymbolKind::Function);
        let comments = functions
            .map(|found| ((found.location.path.clone(), found.name.clone()), analysis.comment_at(&found.location)));
        analysis.function_comments = comments.filter(|(_, comment)| !comment.is_empty()).collect();
        analysis
    }

    /// The chunk that a place is in, and the place's range in that chunk's text.
    fn chunk_at(&self, place: &Location) -> Option<(&Chunk, Span)> {
        self.parsed.map.chunks().iter().filter(|chunk| *chunk.path() == place.path).find_map(|chunk| {
            let extent = chunk.extent().map_or(Span::new(0, chunk.text.len()), |extent| extent.span);
            let relative = || Span { start: place.span.start - extent.start, end: place.span.end - extent.start };
            (extent.to(place.span) == extent).then(|| (chunk, relative()))
        })
    }

    pub fn text_at(&self, place: &Location) -> Option<&str> {
        self.chunk_at(place).and_then(|(chunk, span)| chunk.text.get(span.range()))
    }

    /// Where the user can see what stands at `place`: there, or at the statement that it was generated from.
    pub fn source_of(&self, place: &Location) -> Option<Location> {
        let generated = self.generated.iter().find(|generated| generated.path == place.path);
        Some(generated.map_or(place, |generated| &generated.blame).clone()).filter(|found| !is_engine(&found.path))
    }

    pub fn is_generated(&self, place: &Location) -> bool {
        self.generated.iter().any(|generated| generated.path == place.path)
    }

    /// The comment lines just above a declaration, or else the comment after it.
    pub fn comment_at(&self, name: &Location) -> String {
        let Some((chunk, span)) = self.chunk_at(name) else { return String::new() };
        let (before, after) = chunk.text.split_at(span.start as usize);
        let mut lines = before.rsplit('\n').flat_map(|line| line.trim_end_matches('\r').rsplit('\r')).map(str::trim);
        if lines.next().is_some_and(|own| own.contains(['(', '{', ';'])) {
            return String::new();
        }
        let lines = lines.skip_while(|line| line.starts_with('['));
        let mut comment: Vec<&str> = lines.map_while(|line| line.strip_prefix("//")).collect();
        if comment.is_empty() {
            comment.extend(after.split(['\n', '\r']).next().and_then(|line| Some(line.split_once("//")?.1)));
        }
        comment.iter().rev().map(|line| line.trim_start_matches('/').trim()).collect::<Vec<_>>().join(" ")
    }

    /// Overloads share the comment of whichever has one.
    pub fn doc(&self, definition: &Definition) -> String {
        let own = self.comment_at(&definition.location);
        let shared = || self.function_comments.get(&(definition.location.path.clone(), definition.name.clone()));
        if own.is_empty() && definition.kind == SymbolKind::Function { shared().cloned().unwrap_or(own) } else { own }
    }

    /// The name and the declaration as the user would write them, or `None` for one of the compiler's own.
    pub fn public(&self, definition: &Definition) -> Option<(String, String)> {
        let Definition { name, declaration, location, .. } = definition;
        if let Some(binding) = self.request.reserved.iter().find(|binding| binding.declared == *name)
            && self.is_generated(location)
        {
            let declaration = declaration.trim_start_matches("static const ").replace(name, &binding.name);
            return Some((binding.name.clone(), declaration));
        }
        let is_internal =
            is_engine(&location.path) && (name.starts_with("PL_") || self.request.entry.as_ref() == Some(name));
        (!name.is_empty() && !is_internal).then(|| (name.clone(), declaration.clone()))
    }

    /// The macros that a user or the engine has defined, the latest first.
    pub fn macros(&self) -> Vec<MacroDefinition<'_>> {
        let mut macros: Vec<_> = self.parsed.map.macros().filter(|found| !self.is_generated(&found.location)).collect();
        macros.reverse();
        macros
    }

    pub fn macro_named(&self, name: &str) -> Option<MacroDefinition<'_>> {
        let symbol = self.parsed.names.find(name)?;
        self.macros().into_iter().find(|found| found.symbol == symbol)
    }

    /// What the name at `place` declares or refers to.
    pub fn definition_at(&self, place: &Location) -> Option<&Definition> {
        let definitions = &self.symbols.definitions;
        let used = self.symbols.references.iter().find(|(used, _)| used == place);
        used.map(|(_, index)| &definitions[*index])
            .or_else(|| definitions.iter().find(|found| found.location == *place))
    }

    /// The type of the smallest expression that ends with `last`.
    pub fn type_ending_with(&self, last: &Location) -> Option<&TypeInfo> {
        let ends_there = |(place, _): &&(Location, usize)| place.path == last.path && place.span.end == last.span.end;
        let (_, index) =
            self.symbols.expressions.iter().filter(ends_there).max_by_key(|(place, _)| place.span.start)?;
        Some(&self.symbols.types[*index])
    }

    pub fn is_visible(&self, definition: &Definition, cursor: &Location) -> bool {
        let covers = |block: &Location| block.path == cursor.path && block.span.touches(cursor.span.start);
        let place = &definition.location;
        let is_later = place.path == cursor.path && place.span.end >= cursor.span.start;
        match &definition.visibility {
            Visibility::Global => *place != *cursor,
            Visibility::Local(block) => {
                let opened = self.generated.iter().find(|generated| generated.path == block.path);
                !is_later && opened.map_or(Some(block), |generated| generated.encloses.as_ref()).is_some_and(covers)
            }
            Visibility::Member(_) => false,
        }
    }
}

/// A question's place: the shader, and the written tokens around the offset.
pub(super) struct Cursor<'a> {
    pub analysis: &'a Analysis,
    pub path: &'a FilePath,
    /// Those that start before the cursor, then the word that starts at it. Their spans count from the file's start.
    pub tokens: Vec<Lexeme<'a>>,
    pub offset: u32,
    /// The blanks and comments between the last token and the cursor.
    gap: &'a str,
}

/// Which of a shader's shared functions a question needs to know.
#[derive(Clone, Copy)]
pub(super) enum Functions {
    All,
    /// Those that the code at the cursor names, which in a large include is far less to check.
    Named,
}

pub(super) fn with_cursor<T>(
    sources: &dyn Sources,
    path: &FilePath,
    offset: u32,
    functions: Functions,
    answer: &dyn Fn(&Cursor<'_>) -> Option<T>,
) -> Option<T> {
    let (place, cache) = (Span { start: offset, end: offset }.in_file(path), &mut SectionCache::default());
    let request = units::at(sources, path, offset, cache)?;
    let analysis = match functions {
        Functions::All => Analysis::new(request, sources),
        Functions::Named => Analysis::parsed_by(request, &mut |request| request.parse_around(&place, sources, cache)),
    };
    let (chunk, within) = analysis.chunk_at(&place)?;
    let mut tokens = lexemes(&chunk.text);
    let at = within.start;
    tokens.retain(|token| token.span.start < at || (token.span.start == at && token.kind == LexemeKind::Word));
    let gap = chunk.text.get(tokens.last().map_or(0, |last| last.span.end as usize)..at as usize).unwrap_or_default();
    for Lexeme { span, .. } in &mut tokens {
        *span = Span { start: span.start + (offset - at), end: span.end + (offset - at) };
    }
    let cursor = Cursor { analysis: &analysis, path, tokens, offset, gap };
    if cursor.is_in_node() { None } else { answer(&cursor) }
}

impl<'a> Cursor<'a> {
    pub fn locate(&self, token: &Lexeme<'_>) -> Location {
        token.span.in_file(self.path)
    }

    /// The word under the cursor, if any, and the tokens before it.
    pub fn word(&self) -> (Option<&Lexeme<'a>>, &[Lexeme<'a>]) {
        match self.tokens.split_last() {
            Some((last, before)) if last.kind == LexemeKind::Word && last.span.touches(self.offset) => {
                (Some(last), before)
            }
            _ => (None, &self.tokens),
        }
    }

    /// The tokens before the word under the cursor that are on its line. A backslash continues a line.
    pub fn line(&self) -> &[Lexeme<'a>] {
        let (word, before) = self.word();
        let joined = self.gap.replace("\\\r\n", "").replace("\\\n", "");
        if word.map_or(joined.contains(['\n', '\r']), |word| word.starts_line) {
            return &[];
        }
        &before[before.iter().rposition(|token| token.starts_line).unwrap_or(0)..]
    }

    /// In a `@custom` body, `UE.Name(...)` is not HLSL but graph code.
    fn is_in_node(&self) -> bool {
        let before = self.word().1;
        let calls = std::iter::successors(Some(before), |tokens| open_call(tokens).map(|(_, before, _)| before));
        let is_node =
            |tokens: &[Lexeme<'_>]| matches!(tokens, [.., Lexeme { text: "UE", .. }, Lexeme { text: ".", .. }]);
        !self.analysis.request.is_pass && calls.into_iter().any(is_node)
    }

    pub fn is_in_comment(&self) -> bool {
        let last_line = self.gap.rsplit(['\n', '\r']).next().unwrap_or_default();
        last_line.contains("//") || self.gap.rfind("/*") > self.gap.rfind("*/")
    }

    /// The string of the `#include` that the cursor is in.
    pub fn included(&self) -> Option<&Lexeme<'a>> {
        let [.., hash, word, path] = &self.tokens[..] else { return None };
        let is_include = (hash.text, word.text, path.kind) == ("#", "include", LexemeKind::String);
        (is_include && path.span.touches(self.offset)).then_some(path)
    }

    /// The type of the object, if `tokens` end with an object and its dot.
    pub fn object(&self, tokens: &[Lexeme<'_>]) -> Option<&'a TypeInfo> {
        let [.., last, Lexeme { text: ".", .. }] = tokens else { return None };
        self.analysis.type_ending_with(&self.locate(last))
    }

    /// The rows of the intrinsic, or of the built-in method, that `name` is after the tokens `before`.
    pub fn builtins(&self, name: &str, before: &[Lexeme<'_>]) -> Vec<Builtin> {
        let mut rows = match self.object(before).map(|object| &object.members) {
            Some(Members::Methods(methods)) => methods.clone(),
            _ if before.last().is_some_and(|last| last.text == ".") => Vec::new(),
            _ => passlab_hlsl::intrinsics().collect(),
        };
        rows.retain(|row| row.name == name);
        rows
    }
}
