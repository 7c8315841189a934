//! The places where a file names another. They are found from tokens, so neither an error nor `#if 0` hides one.

use passlab_dsp::syntax::{self, DocLine, Token, TokenKind};
use passlab_hlsl::syntax::{Lexeme, LexemeKind, lexemes};
use passlab_model::source::{FileKind, FilePath, Span, TextEdit};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// A DreamShader header, or else HLSL.
    Include,
    Shader,
    Material,
    Pipeline,
    Image,
    Model,
    Panorama,
}

/// How the text in a reference's span is spelled.
#[derive(Clone, Copy)]
enum Spelling {
    /// As it is, with no quotes or escapes.
    Verbatim,
    String,
    /// An identifier that stands for a string.
    Word,
    TomlBasic,
    TomlLiteral,
}

pub(super) struct Reference {
    pub target: Target,
    pub written: String,
    span: Span,
    spelling: Spelling,
}

impl Reference {
    fn verbatim(target: Target, text: &str, span: Span) -> Self {
        Self { target, written: text[span.range()].to_owned(), span, spelling: Spelling::Verbatim }
    }

    pub fn edit(&self, new: &str) -> TextEdit {
        let text = match self.spelling {
            Spelling::Verbatim => new.to_owned(),
            Spelling::Word if syntax::is_identifier(new) && !syntax::is_type_name(new) => new.to_owned(),
            Spelling::Word | Spelling::String => syntax::quote(new),
            Spelling::TomlLiteral if !new.contains('\'') => format!("'{new}'"),
            Spelling::TomlLiteral | Spelling::TomlBasic => toml_edit::Value::from(new).to_string(),
        };
        TextEdit { span: self.span, text }
    }
}

pub(super) fn references(path: &FilePath, text: &str) -> Vec<Reference> {
    match FileKind::of(path) {
        Some(FileKind::Scene) => in_scene(text),
        None | Some(FileKind::Hlsl) => includes(text, Target::Shader),
        Some(FileKind::Legacy | FileKind::Model | FileKind::Image | FileKind::Panorama) => Vec::new(),
        Some(kind) => {
            let mut found = includes(text, Target::Include);
            found.extend(in_dream_shader(path, text, kind));
            found
        }
    }
}

fn includes(text: &str, target: Target) -> Vec<Reference> {
    if !text.contains("include") && !text.contains("import") {
        return Vec::new();
    }
    let tokens = lexemes(text);
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let follows_include = |index: usize| (word(index.wrapping_sub(2)), word(index.wrapping_sub(1))) == ("#", "include");
    let included: FxHashSet<&str> = (0..tokens.len()).filter(|index| follows_include(*index)).map(word).collect();
    let is_path = |index: usize| match [3, 2, 1].map(|back| word(index.wrapping_sub(back))) {
        [_, "#", "include"] | [_, "__has_include", "("] | [.., "import"] => true,
        ["#", "define", name] => included.contains(name),
        _ => false,
    };
    let paths = (0..tokens.len()).filter(|index| is_path(*index)).filter_map(|index| path_at(text, &tokens[index]));
    paths.map(|span| Reference::verbatim(target, text, span)).collect()
}

/// What stands between the quotes or the angle brackets that `token` opens.
fn path_at(text: &str, token: &Lexeme<'_>) -> Option<Span> {
    let close = match (token.kind, token.text) {
        (LexemeKind::String, _) if token.text.starts_with('"') => '"',
        (_, "<") => '>',
        _ => return None,
    };
    let start = token.span.start as usize + 1;
    let end = start + text[start..].find([close, '<', '\n', '\r'])?;
    text[end..].starts_with(close).then(|| Span::new(start, end))
}

fn in_dream_shader(path: &FilePath, text: &str, kind: FileKind) -> Vec<Reference> {
    let mut tokens = Vec::new();
    let mut found = Vec::new();
    for token in syntax::tokenize(path, text, Span::new(0, text.len())) {
        match token.kind {
            TokenKind::Doc => found.extend(default_images(text, token.span)),
            TokenKind::Directive if kind == FileKind::Instance => {
                tokens.extend(syntax::tokenize(path, text, Span { start: token.span.start + 1, ..token.span }));
            }
            _ => tokens.push(token),
        }
    }
    let word = |index: usize| tokens.get(index).map_or("", |token: &Token| &text[token.span.range()]);
    // The word before each `(` that is open.
    let mut callees = Vec::new();
    for index in 0..tokens.len() {
        let target = match (word(index), callees.last().copied()) {
            ("(", _) => {
                callees.push(word(index.wrapping_sub(1)));
                continue;
            }
            (")", _) => {
                callees.pop();
                continue;
            }
            _ if word(index + 1) != "=" || word(index.wrapping_sub(1)) == "param" => continue,
            ("Shader", _) if kind == FileKind::Pipeline => Target::Shader,
            ("Material", _) if kind == FileKind::Pipeline => Target::Material,
            ("Parent", Some("instance")) => Target::Material,
            ("Pipeline", Some("DreamPassBuffer" | "Expression")) => Target::Pipeline,
            _ => continue,
        };
        let Some(value) = tokens[index + 2..].iter().find(|token| &text[token.span.range()] != "(") else { continue };
        let written = &text[value.span.range()];
        let (written, spelling) = match value.kind {
            TokenKind::String if !value.malformed => (syntax::unescape(written).trim().to_owned(), Spelling::String),
            TokenKind::Identifier if kind != FileKind::Pipeline => (written.to_owned(), Spelling::Word),
            _ => continue,
        };
        found.push(Reference { target, written, span: value.span, spelling });
    }
    found
}

fn default_images(text: &str, line: Span) -> impl Iterator<Item = Reference> {
    let tags = DocLine::parse(text, line).0.tags.into_iter().filter(|tag| tag.key == "default");
    tags.filter_map(|tag| {
        let asset = tag.value.trim_matches('"');
        let start = tag.span.start as usize + text[tag.span.range()].rfind(asset)?;
        Some(Reference::verbatim(Target::Image, text, Span::new(start, start + asset.len())))
    })
}

fn in_scene(text: &str) -> Vec<Reference> {
    let references = crate::scene::strings(text).into_iter().filter_map(|string| {
        let target = match string.keys.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["object", "material"] => Target::Material,
            ["object", "mesh"] => Target::Model,
            ["sun", "panorama"] => Target::Panorama,
            ["activation", "pipeline"] => Target::Pipeline,
            ["object", "parameters", _] | ["activation", "overrides", _] | ["image", "name"] => Target::Image,
            _ => return None,
        };
        let is_literal = text[string.span.range()].starts_with('\'');
        let spelling = if is_literal { Spelling::TomlLiteral } else { Spelling::TomlBasic };
        Some(Reference { target, written: string.value, span: string.span, spelling })
    });
    references.collect()
}
