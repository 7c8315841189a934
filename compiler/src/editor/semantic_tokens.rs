//! Says what each word of a file is, for an editor to colour it by.
//!
//! An editor asks at every pause in typing, and for the whole file, so no shader is checked. A word is looked up among
//! the locals before it, the outlines of the file and its includes, the slots of the passes that run it, and the words
//! of the language. A word that is none of these gets no token.

use passlab_dsp::mentions::{Role, mentions};
use passlab_dsp::syntax::{self, SourceFile, TokenKind};
use passlab_dsp::{READ_SUFFIXES, WRITE_SUFFIXES};
use passlab_hlsl::syntax::{Lexeme, LexemeKind, lexemes, type_names};
use passlab_model::Word;
use passlab_model::editor::{DocumentSymbol, SemanticToken, SymbolKind};
use passlab_model::frame::BuiltIn;
use passlab_model::order::Order;
use passlab_model::pipeline::Pass;
use passlab_model::source::{FileKind, FilePath, Span, oversized};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pipeline::{HlslSource, code_of, with_includes};
use super::{Editor, hlsl, outline};
use crate::material::graph::math;
use crate::shader::pass::is_taken;

type Names = FxHashMap<String, SymbolKind>;

impl Editor<'_> {
    /// The tokens are in the order of the text. None overlaps another, or has more than one line.
    pub fn semantic_tokens(&self, path: &str) -> Vec<SemanticToken> {
        let Some(text) = self.sources.read(path).filter(|text| oversized(text).is_none()) else { return Vec::new() };
        let symbols = self.document_symbols(path);
        let mut classifier = Classifier::new(&text, &symbols);
        match FileKind::of(path) {
            Some(FileKind::Hlsl) => {
                let names = self.hlsl_names(HlslSource::file(self.sources, path), &mut FxHashMap::default());
                classifier.code(Span::new(0, text.len()), &[&names, &self.slots_seen_by(path, &text)]);
            }
            Some(FileKind::Pipeline) => drop(self.classify_pipeline(&path.into(), &mut classifier)),
            Some(FileKind::Material | FileKind::Instance | FileKind::Header) => {
                let files = self.library.open(path).map(|file| self.library.unit(file).files).unwrap_or_default();
                let names = files.iter().flat_map(|file| global_names(outline::outline(file))).collect();
                classifier.keywords.extend(syntax::RESERVED);
                classifier.is_material = true;
                classifier.code(Span::new(0, text.len()), &[&names]);
            }
            _ => {}
        }
        let mut tokens = classifier.tokens;
        tokens.order_by_key(|token| token.span.start);
        tokens.dedup_by(|token, earlier| token.span.start < earlier.span.end);
        tokens
    }

    fn classify_pipeline(&self, path: &FilePath, classifier: &mut Classifier) -> Option<()> {
        let bound = self.pipeline(path)?;
        let (file, mut outlines) = (&bound.file, FxHashMap::default());
        let mut names_of = |span: Span| self.hlsl_names(Some(HlslSource::block(file, span)), &mut outlines);
        let shared = bound.pipeline.shared_hlsl.as_ref().map(|block| block.span);
        let shared_names = shared.map(&mut names_of).unwrap_or_default();
        let passes = &bound.pipeline.passes;
        for &block in &file.raw_blocks {
            if Some(block) == shared {
                classifier.code(block, &[&shared_names, &passes.iter().flat_map(slots).collect()]);
            } else {
                let pass = passes.iter().rfind(|pass| pass.span.start < block.start);
                classifier.code(block, &[&pass.into_iter().flat_map(slots).collect(), &names_of(block), &shared_names]);
            }
        }
        classifier.pipeline(file, &bound.constants.iter().map(|(name, _)| name.as_str()).collect());
        Some(())
    }

    /// What the code and its includes declare. `outlines` keeps that of each include for the next call.
    fn hlsl_names(&self, code: Option<HlslSource>, outlines: &mut FxHashMap<(FilePath, Span), Names>) -> Names {
        let mut names = Names::default();
        let used: FxHashSet<String> =
            code.iter().flat_map(HlslSource::words).map(|(word, _)| word.to_owned()).collect();
        for HlslSource { path, text, span } in with_includes(self.sources, code).into_iter().rev() {
            let declared =
                outlines.entry((path, span)).or_insert_with(|| global_names(hlsl::outline(&text, span)).collect());
            names.extend(used.iter().filter_map(|word| Some((word.clone(), *declared.get(word)?))));
        }
        names
    }

    /// The slots that a shader file uses, of the passes that run or include it.
    fn slots_seen_by(&self, path: &str, text: &str) -> Names {
        let words: FxHashSet<&str> = lexemes(text).iter().map(|token| token.text).collect();
        let mut names = Names::default();
        for bound in self.pipeline_paths().filter_map(|pipeline| self.pipeline(pipeline)) {
            for pass in &bound.pipeline.passes {
                if slots(pass).any(|(name, _)| words.contains(&*name) && !names.contains_key(&name))
                    && code_of(self.sources, &bound, pass).iter().any(|code| *code.path == *path)
                {
                    names.extend(slots(pass));
                }
            }
        }
        names
    }
}

fn global_names(symbols: Vec<DocumentSymbol>) -> impl Iterator<Item = (String, SymbolKind)> {
    symbols.into_iter().filter(|symbol| symbol.kind != SymbolKind::Member).map(|symbol| (symbol.name, symbol.kind))
}

/// The names that a pass gives its code.
fn slots(pass: &Pass) -> impl Iterator<Item = (String, SymbolKind)> {
    let reads = pass.reads.iter().map(|read| (&read.slot, READ_SUFFIXES));
    let bindings = reads.chain(pass.writes.iter().map(|write| (&write.slot, WRITE_SUFFIXES)));
    let names = bindings.flat_map(|(slot, suffixes)| {
        let derived = suffixes.iter().map(move |suffix| (format!("{slot}{suffix}"), SymbolKind::Parameter));
        derived.chain([(slot.clone(), SymbolKind::Buffer)])
    });
    names.chain(pass.params.iter().map(|param| (param.name.clone(), SymbolKind::Parameter)))
}

/// The parameters and locals that are in scope, as the tokens go by.
#[derive(Default)]
struct Locals<'a> {
    kinds: FxHashMap<&'a str, SymbolKind>,
    /// Each local, with the depth of the braces that it lasts for, and the kind of the local that it hides.
    stack: Vec<(&'a str, usize, Option<SymbolKind>)>,
    depth: usize,
    is_in_signature: bool,
}

impl<'a> Locals<'a> {
    fn declare(&mut self, name: &'a str) -> SymbolKind {
        let kind = if self.is_in_signature { SymbolKind::Parameter } else { SymbolKind::Variable };
        self.stack.push((name, self.depth + usize::from(self.is_in_signature), self.kinds.insert(name, kind)));
        kind
    }

    fn pass(&mut self, token: &str) {
        match token {
            "{" => self.depth += 1,
            "}" => self.depth = self.depth.saturating_sub(1),
            ";" => {}
            _ => return,
        }
        self.is_in_signature = false;
        while let Some((name, _, hidden)) = self.stack.pop_if(|(_, depth, _)| *depth > self.depth) {
            match hidden {
                Some(kind) => self.kinds.insert(name, kind),
                None => self.kinds.remove(name),
            };
        }
    }
}

struct Classifier<'a> {
    text: &'a str,
    /// The file's outline, by where each name starts.
    declared: FxHashMap<u32, &'a DocumentSymbol>,
    keywords: FxHashSet<&'static str>,
    types: FxHashSet<String>,
    is_material: bool,
    tokens: Vec<SemanticToken>,
}

impl<'a> Classifier<'a> {
    fn new(text: &'a str, symbols: &'a [DocumentSymbol]) -> Self {
        Self {
            text,
            declared: symbols.iter().map(|symbol| (symbol.name_span.start, symbol)).collect(),
            keywords: hlsl::keywords().collect(),
            types: hlsl::types().collect(),
            is_material: false,
            tokens: Vec::new(),
        }
    }

    /// Classifies the words of a `.dsp` outside its HLSL.
    fn pipeline(&mut self, file: &SourceFile, constants: &FxHashSet<&str>) {
        for mention in mentions(file).into_iter().filter(|mention| file.slice(mention.span) == mention.name) {
            let name = mention.name.as_str();
            let (kind, is_built_in) = match mention.role {
                Role::Variable if constants.contains(name) => (SymbolKind::Constant, false),
                Role::Variable => (SymbolKind::Variable, name == passlab_dsp::words::WEIGHT),
                Role::Buffer => (SymbolKind::Buffer, BuiltIn::parse(name).is_some()),
                Role::Pass => (SymbolKind::Pass, false),
                Role::Slot => {
                    (self.declared.get(&mention.span.start).map_or(SymbolKind::Buffer, |slot| slot.kind), false)
                }
                Role::Entry => (SymbolKind::Function, false),
                Role::Function | Role::Word(_) if syntax::is_type_name(name) => (SymbolKind::Type, true),
                Role::Function => (SymbolKind::Function, true),
                Role::Key { .. } => (SymbolKind::Key, true),
                Role::Word(_) => (SymbolKind::Value, true),
                Role::Material | Role::Shader => continue,
            };
            if !name.contains(['\n', '\r']) {
                self.tokens.push(SemanticToken { span: mention.span, kind, is_built_in });
            }
        }
        for token in &file.tokens {
            let is_keyword = token.kind == TokenKind::Reserved || syntax::CONTEXTUAL.contains(&file.slice(token.span));
            if is_keyword && !file.raw_blocks.iter().any(|block| block.range().contains(&token.span.range().start)) {
                self.tokens.push(SemanticToken { span: token.span, kind: SymbolKind::Keyword, is_built_in: true });
            }
        }
    }

    /// Classifies the words of HLSL or of a material. The first of `scopes` that has a name says what it is.
    fn code(&mut self, region: Span, scopes: &[&Names]) {
        let tokens = lexemes(&self.text[region.range()]);
        let (mut locals, mut follows_type, mut is_skipped_line) = (Locals::default(), false, false);
        for (index, token) in tokens.iter().enumerate() {
            let neighbour = |by: isize| tokens.get(index.wrapping_add_signed(by)).map_or("", |token| token.text);
            let span = Span { start: region.start + token.span.start, end: region.start + token.span.end };
            if token.starts_line {
                is_skipped_line = token.text == "#" && ["include", "pragma", "error", "region"].contains(&neighbour(1));
            }
            locals.pass(token.text);
            let is_declaration = std::mem::take(&mut follows_type);
            if token.kind != LexemeKind::Word || is_skipped_line || neighbour(-1) == "#" {
                follows_type = is_declaration && token.text == ">";
                continue;
            }
            let found = if let Some(symbol) = self.declared.get(&span.start).filter(|it| it.name_span == span) {
                locals.is_in_signature = symbol.kind == SymbolKind::Function;
                Some((symbol.kind, false))
            } else if neighbour(-1) == "." {
                let kind = if neighbour(1) == "(" { SymbolKind::Function } else { SymbolKind::Member };
                Some((kind, self.is_material && neighbour(-2) == "UE"))
            } else if self.is_material && ["(", ","].contains(&neighbour(-1)) && neighbour(1) == "=" {
                Some((SymbolKind::Key, false))
            } else if let Some(kind) = self.reserved(token.text) {
                Some((kind, true))
            } else if is_declaration && neighbour(1) != "(" {
                Some((locals.declare(token.text), false))
            } else {
                let own =
                    locals.kinds.get(token.text).or_else(|| scopes.iter().find_map(|names| names.get(token.text)));
                own.map(|kind| (*kind, false)).or_else(|| self.undeclared(token, tokens.get(index + 1)))
            };
            if let Some((kind, is_built_in)) = found {
                follows_type = kind == SymbolKind::Type;
                self.tokens.push(SemanticToken { span, kind, is_built_in });
            }
        }
    }

    fn reserved(&self, word: &str) -> Option<SymbolKind> {
        if self.types.contains(word)
            || type_names::numeric(word).is_some()
            || (self.is_material && syntax::is_type_name(word))
        {
            Some(SymbolKind::Type)
        } else {
            self.keywords.contains(word).then_some(SymbolKind::Keyword)
        }
    }

    /// Classifies a name of the language or of the engine by the token after it.
    fn undeclared(&self, word: &Lexeme, next: Option<&Lexeme>) -> Option<(SymbolKind, bool)> {
        if self.is_material && word.text == "UE" {
            return Some((SymbolKind::Type, true));
        }
        let kind = match next {
            Some(Lexeme { text: "(", .. }) => SymbolKind::Function,
            Some(Lexeme { kind: LexemeKind::Word, starts_line: false, .. }) => SymbolKind::Type,
            _ => SymbolKind::Variable,
        };
        (is_taken(word.text) || (self.is_material && math::intrinsic(word.text).is_some())).then_some((kind, true))
    }
}
