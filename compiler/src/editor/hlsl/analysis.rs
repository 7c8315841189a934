//! What the checker knows of one shader.

use passlab_hlsl::syntax::{MacroDefinition, Parsed};
use passlab_hlsl::{Chunk, Definition, Options, Origin, Symbols, TypeInfo, Visibility};
use passlab_model::editor::SymbolKind;
use passlab_model::source::{FilePath, Location, Sources, Span};
use rustc_hash::FxHashMap;

use crate::editor::comments::{description_above, description_after};
use crate::shader::engine::INTERNAL_PREFIX;
use crate::shader::{Request, is_engine};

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
    /// The user's text that follows this chunk. Any block that the chunk leaves open encloses it.
    encloses: Option<Location>,
}

impl Analysis {
    pub fn new(request: Request, sources: &dyn Sources) -> Self {
        Self::parsed_by(request, &mut |request| request.parse(sources))
    }

    pub fn parsed_by(mut request: Request, parse: &mut dyn FnMut(&Request) -> Parsed) -> Self {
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
    pub fn chunk_at(&self, place: &Location) -> Option<(&Chunk, Span)> {
        self.parsed.map.chunks().iter().filter(|chunk| *chunk.path() == place.path).find_map(|chunk| {
            let extent = chunk.extent().map_or(Span::new(0, chunk.text.len()), |extent| extent.span);
            let relative = || Span { start: place.span.start - extent.start, end: place.span.end - extent.start };
            (extent.to(place.span) == extent).then(|| (chunk, relative()))
        })
    }

    pub fn text_at(&self, place: &Location) -> Option<&str> {
        self.chunk_at(place).and_then(|(chunk, span)| chunk.text.get(span.range()))
    }

    /// Maps generated code to the statement that it came from, and the user's code to itself. Returns `None` for the
    /// engine's code.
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
        let above = description_above(lines.skip_while(|line| line.starts_with('[')), &name.path);
        match after.split(['\n', '\r']).next().and_then(|line| Some(&line[line.find("//")?..])) {
            Some(trailing) if above.is_empty() => description_after(trailing).to_owned(),
            _ => above,
        }
    }

    /// Overloads share the comment of whichever has one.
    pub fn doc(&self, definition: &Definition) -> String {
        let own = self.comment_at(&definition.location);
        let shared = || self.function_comments.get(&(definition.location.path.clone(), definition.name.clone()));
        if own.is_empty() && definition.kind == SymbolKind::Function { shared().cloned().unwrap_or(own) } else { own }
    }

    /// Returns the name and the declaration as the user would write them, or `None` if the name is internal to the
    /// compiler.
    pub fn public(&self, definition: &Definition) -> Option<(String, String)> {
        let Definition { name, declaration, location, .. } = definition;
        if let Some(binding) = self.request.reserved.iter().find(|binding| binding.declared == *name)
            && self.is_generated(location)
        {
            let declaration = declaration.trim_start_matches("static const ").replace(name, &binding.name);
            return Some((binding.name.clone(), declaration));
        }
        let is_internal = is_engine(&location.path)
            && (name.starts_with(INTERNAL_PREFIX) || self.request.entry.as_ref() == Some(name));
        (!name.is_empty() && !is_internal).then(|| (name.clone(), declaration.clone()))
    }

    /// The macros that a user or the engine has defined, the latest first. An engine's macro that is also declared as
    /// a function is left to that declaration, which has the types.
    pub fn macros(&self) -> Vec<MacroDefinition<'_>> {
        let is_hidden = |found: &MacroDefinition<'_>| {
            let name = &self.parsed.names[found.symbol];
            self.is_generated(&found.location)
                || is_engine(&found.location.path)
                    && (name.starts_with(INTERNAL_PREFIX) || self.engine_function(name).is_some())
        };
        let mut macros: Vec<_> = self.parsed.map.macros().filter(|found| !is_hidden(found)).collect();
        macros.reverse();
        macros
    }

    pub fn macro_named(&self, name: &str) -> Option<MacroDefinition<'_>> {
        let symbol = self.parsed.names.find(name)?;
        self.macros().into_iter().find(|found| found.symbol == symbol)
    }

    pub fn engine_function(&self, name: &str) -> Option<&Definition> {
        let mut functions = self.symbols.definitions.iter().filter(|found| found.kind == SymbolKind::Function);
        functions.find(|found| found.name == name && is_engine(&found.location.path))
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
