//! `@custom` bodies: what they refer to, and the HLSL function that each becomes.

use passlab_dsp::syntax::{self, Direction, Expr, NumericType, SourceFile, Token, TokenKind, is_type_name};
use passlab_hlsl::Chunk;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{LineIndex, Span, TextEdit, apply_edits};
use rustc_hash::FxHashSet;

use super::nodes::float_type;
use super::report::Report;
use super::scope::Function;
use super::{Library, codes};

/// A `UE.` call in a body is *lifted*: the graph computes it, and passes it in as a hidden parameter. This is the
/// prefix of that parameter's name, which stands in the user's text and so cannot be an internal one.
pub(crate) const LIFTED: &str = "UE__";

const PARAMETERS: &str = "Parameters";

pub(crate) struct Body {
    /// The `#include` lines at the start of the body. They move to file scope, where functions can be defined.
    includes: Vec<Span>,
    /// The rest of the body.
    code: Span,
    /// Its `UE.` calls, each with its output selector.
    pub lifted: Vec<Expr>,
    /// The names that it calls and does not define.
    pub calls: Vec<(String, Span)>,
    /// The names that the body declares, recognised by the type before them.
    pub declared: FxHashSet<String>,
    /// Every name outside the lifted calls.
    pub mentioned: FxHashSet<String>,
    pub returns: bool,
}

impl Body {
    pub fn scan(file: &SourceFile, span: Span, report: &mut Report) -> Self {
        let tokens = syntax::tokenize(&file.path, &file.text, span);
        let tokens: Vec<Token> = tokens.into_iter().filter(|token| token.kind != TokenKind::Doc).collect();
        let text = |index: usize| tokens.get(index).map_or("", |token| file.slice(token.span));
        let is_include =
            |line: &str| line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("include"));
        let includes: Vec<Span> =
            tokens.iter().map(|token| token.span).take_while(|span| is_include(file.slice(*span))).collect();
        let mut body = Self {
            code: Span { start: includes.last().map_or(span.start, |last| last.end), end: span.end },
            includes,
            lifted: Vec::new(),
            calls: Vec::new(),
            declared: FxHashSet::default(),
            mentioned: FxHashSet::default(),
            returns: false,
        };
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let (word, before) = (text(index), text(index.wrapping_sub(1)));
            match word {
                _ if before == "." => {}
                "UE" if text(index + 1) == "." => {
                    index = end_of_node_call(index, &text).min(tokens.len() - 1);
                    match syntax::parse_postfix(file, token.span.to(tokens[index].span)) {
                        Ok(call) => body.lifted.push(call),
                        Err(fault) => report.add(*fault),
                    }
                }
                "return" => body.returns = true,
                "discard" => report.add(discard(file, token.span)),
                _ if token.kind == TokenKind::Identifier => {
                    body.mentioned.insert(word.to_owned());
                    if is_type_name(before) {
                        body.declared.insert(word.to_owned());
                    } else if text(index + 1) == "(" {
                        body.calls.push((word.to_owned(), token.span));
                    }
                }
                _ => {}
            }
            index += 1;
        }
        body.calls.retain(|(name, _)| !body.declared.contains(name));
        body
    }

    /// The code with each lifted call overwritten by its hidden parameter. It stays one text, since an `#if` may
    /// surround a call, and every other token keeps its offset and its line.
    fn without_lifted_calls(&self, file: &SourceFile) -> String {
        let edits = self.lifted.iter().enumerate().map(|(index, call)| {
            let span = Span { start: call.span.start - self.code.start, end: call.span.end - self.code.start };
            TextEdit { span, text: stand_in(index, file.slice(call.span)) }
        });
        apply_edits(file.slice(self.code), &edits.collect::<Vec<_>>())
    }
}

/// Puts the `UE.` calls back into quick fixes. The HLSL front end sees a hidden parameter in place of each call, and a
/// fix may have copied its name.
pub(crate) fn restore_lifted_calls(library: &Library, diagnostics: &mut [Diagnostic]) {
    for Diagnostic { location, fix, .. } in diagnostics {
        for edit in fix.iter_mut().flat_map(|fix| &mut fix.edits).filter(|edit| edit.text.contains(LIFTED)) {
            let Some(file) = library.open(&location.path) else { continue };
            let Some(block) = file.raw_blocks.iter().find(|block| block.touches(edit.span.start)) else { continue };
            // This goes backwards, because the eleventh parameter's name starts with the second's.
            for (index, call) in Body::scan(&file, *block, &mut Report::default()).lifted.iter().enumerate().rev() {
                let written = file.slice(call.span);
                edit.text = edit.text.replace(&stand_in(index, written), written).replace(&lifted_name(index), written);
                if call.span.start < edit.span.end {
                    edit.span.end = edit.span.end.max(call.span.end);
                }
            }
        }
        if let Some(fix) = fix.as_mut().filter(|fix| fix.title.contains(LIFTED)) {
            fix.title = "Write this in HLSL".to_owned();
        }
    }
}

/// Returns the hidden parameter's name, padded to the length and the line count of the call.
fn stand_in(index: usize, call: &str) -> String {
    let name = lifted_name(index) + &call.matches(['\r', '\n']).collect::<String>();
    format!("{name:0$}", call.len())
}

pub(crate) fn discard(file: &SourceFile, span: Span) -> Diagnostic {
    codes::DISCARD
        .at(file.locate(span), "a material cannot `discard`")
        .with_help("set `BlendMode = Masked` and write `OpacityMask`")
}

/// Given the index of the token `UE`, returns that of the last token of `UE.Node(...)`, including one output selector.
fn end_of_node_call<'t>(start: usize, text: &dyn Fn(usize) -> &'t str) -> usize {
    let mut end = start + 2;
    if text(end + 1) != "(" {
        return end;
    }
    let mut depth = 0;
    while !text(end + 1).is_empty() {
        end += 1;
        depth += i32::from(text(end) == "(") - i32::from(text(end) == ")");
        if depth == 0 {
            break;
        }
    }
    match (text(end + 1), text(end + 3)) {
        (".", _) => end + 2,
        ("[", "]") if text(end + 2).starts_with(|c: char| c.is_ascii_digit()) => end + 3,
        _ => end,
    }
}

/// A `@custom` function as HLSL. Each texture is followed by its sampler, and the lifted calls come last.
#[derive(Debug)]
pub(crate) struct HlslFunction {
    pub name: String,
    /// `None` for `void`.
    pub returns: Option<&'static str>,
    pub parameters: Vec<HlslParameter>,
    pub prototypes: String,
    pub includes: Vec<Chunk>,
    pub definition: Vec<Chunk>,
    /// The `@custom` functions that its body calls.
    pub callees: Vec<usize>,
    pub needs: Needs,
    /// Its name and those of its parameters.
    pub chosen_names: Vec<String>,
}

/// Which parts of the engine a body may use. Each costs time or a texture, so it is left out where the text shows that
/// it cannot be needed. An included file may need anything.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    pub parameters: bool,
    pub lookups: bool,
    /// What `Parameters` takes from the scene's depth in a post-process material.
    pub depth: bool,
}

impl Needs {
    fn of(text: &str, has_includes: bool) -> Self {
        // Every name that needs one of them has this in it, such as `GetWorldPosition` and `ClampSceneTextureUV`.
        let has = |part| has_includes || text.contains(part) || text.contains("include");
        Self { parameters: has("Parameters"), lookups: has("SceneTexture"), depth: has("Position") }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum HlslParameter {
    In(&'static str),
    Out(&'static str),
    /// It holds the HLSL type.
    Texture(&'static str),
}

pub(crate) const FLAT_TEXTURE: &str = "Texture2D";

fn numeric_type(name: &str) -> Option<&'static str> {
    use syntax::Scalar::{Bool, Int, Uint};
    let NumericType { scalar, width, .. } = NumericType::parse(name)?;
    Some(match scalar {
        Bool => ["bool", "bool2", "bool3", "bool4"][width - 1],
        Int => ["int", "int2", "int3", "int4"][width - 1],
        Uint => ["uint", "uint2", "uint3", "uint4"][width - 1],
        _ => float_type(width),
    })
}

fn texture_type(name: &str) -> &'static str {
    match name {
        "TextureCube" => "TextureCube",
        "Texture2DArray" => "Texture2DArray",
        "Texture3D" | "VolumeTexture" => "Texture3D",
        _ => FLAT_TEXTURE,
    }
}

impl HlslFunction {
    /// Whether it takes a volume, a cube map or an array, each of which is a flat image here.
    pub fn takes_deep_texture(&self) -> bool {
        self.parameters.iter().any(|parameter| matches!(parameter, HlslParameter::Texture(ty) if *ty != FLAT_TEXTURE))
    }

    pub fn new(
        function: &Function,
        body: &Body,
        lines: &LineIndex,
        lifted_widths: &[usize],
        callees: Vec<usize>,
    ) -> Self {
        let (file, name) = (function.file, function.name());
        let returns = numeric_type(&function.syntax.return_type.text);
        let mut signature = Signature::default();
        for parameter in &function.syntax.parameters {
            signature.add(&parameter.declarator.name.text, &parameter.ty.text, parameter.direction);
        }
        for (index, width) in lifted_widths.iter().enumerate() {
            signature.add(&lifted_name(index), float_type(*width), Direction::In);
        }
        let head = |parameters: &[String]| format!("{} {name}({})", returns.unwrap_or("void"), parameters.join(", "));
        let mut prototypes = format!("{};\n", head(&signature.declared));
        if signature.without_samplers.len() < signature.declared.len() && lifted_widths.is_empty() {
            // Another body may pass a texture alone, as the signature is written.
            let forward = if returns.is_some() { "return " } else { "" };
            let call = format!("{forward}{name}({});", signature.forwarded.join(", "));
            prototypes += &format!("{} {{ {call} }}\n", head(&signature.without_samplers));
        }

        let excerpt = |span: Span| Chunk::excerpt(&file.locate(span), lines);
        let code = body.without_lifted_calls(file);
        let mut needs = Needs::of(&code, !body.includes.is_empty());
        needs.parameters &=
            !body.declared.contains(PARAMETERS) && !signature.names.iter().any(|name| name == PARAMETERS);
        let mut opening = format!("\n{}\n{{\n{}", head(&signature.declared), signature.cleared);
        if needs.parameters {
            opening += &format!("PL_PARAMETERS {PARAMETERS} = PL_Parameters;\n");
        }
        let fallback = match returns {
            Some(ty) if !body.returns => format!("return ({ty})0;"),
            _ => String::new(),
        };
        let definition = vec![
            Chunk::generated(opening, function.location()),
            Chunk { text: code.into(), ..excerpt(body.code) },
            Chunk::generated(format!("\n{fallback}}}\n"), function.location()),
        ];
        let includes = body.includes.iter().map(|span| excerpt(*span)).collect();
        let Signature { kinds: parameters, names: mut chosen_names, .. } = signature;
        chosen_names.push(name.to_owned());
        Self {
            name: name.to_owned(),
            returns,
            parameters,
            prototypes,
            includes,
            definition,
            callees,
            needs,
            chosen_names,
        }
    }
}

/// The name must be no longer than the shortest call, `UE.If()`.
fn lifted_name(index: usize) -> String {
    format!("{LIFTED}{index}")
}

#[derive(Default)]
struct Signature {
    kinds: Vec<HlslParameter>,
    names: Vec<String>,
    declared: Vec<String>,
    without_samplers: Vec<String>,
    /// The arguments with which the overload without samplers calls the full one.
    forwarded: Vec<String>,
    /// Statements that start each `out` parameter at 0, as Unreal does.
    cleared: String,
}

impl Signature {
    fn add(&mut self, name: &str, ty: &str, direction: Direction) {
        let number = numeric_type(ty);
        let (kind, declaration) = match (number, direction) {
            (None, _) => (HlslParameter::Texture(texture_type(ty)), format!("{} {name}", texture_type(ty))),
            (Some(ty), Direction::In) => (HlslParameter::In(ty), format!("{ty} {name}")),
            (Some(ty), _) => {
                self.cleared += &format!("{name} = ({ty})0;\n");
                (HlslParameter::Out(ty), format!("out {ty} {name}"))
            }
        };
        self.kinds.push(kind);
        self.names.push(name.to_owned());
        self.declared.push(declaration.clone());
        self.without_samplers.push(declaration);
        self.forwarded.push(name.to_owned());
        if number.is_none() {
            self.names.push(format!("{name}Sampler"));
            self.declared.push(format!("SamplerState {name}Sampler"));
            self.forwarded.push("PL_LinearWrap".to_owned());
        }
    }
}
