//! What can be written at the cursor.

use passlab_dsp::math::INTRINSICS;
use passlab_dsp::points::{Access, Support, Workload, access, support};
use passlab_dsp::syntax::{self, DIRECTIVES, ExprKind, PassStatementKind};
use passlab_dsp::words::*;
use passlab_dsp::{Domain, MaterialFacts, value_text};
use passlab_model::Word;
use passlab_model::diagnostic::Severity;
use passlab_model::editor::{Completion, Completions, SymbolKind};
use passlab_model::frame::{BuiltIn, Format, Injection, Resolution};
use passlab_model::keys::*;
use passlab_model::order::Order;
use passlab_model::pipeline::{KindWord, MeshMode, ValueType};
use passlab_model::source::{FileKind, FilePath, Span, resolve};

use super::context::{Area, Context};
use super::describe::{KEYWORDS, buffer_detail, key_doc};
use super::{Document, Editor, uses};
use crate::editor::naming::is_new_name;

type Items = Vec<Completion>;

pub(in crate::editor) fn complete(editor: &Editor, path: &FilePath, offset: u32) -> Option<Completions> {
    let file = editor.library.open(path)?;
    let context = Context::new(&file, offset)?;
    // The half-typed statement is blanked out, so that the rest of the file parses as it was meant.
    let mut text = file.text.to_string();
    if matches!(context.area, Area::Pass | Area::TopLevel) {
        text.replace_range(context.statement.range(), &" ".repeat(context.statement.range().len()));
    }
    let document = Document { editor, bound: passlab_dsp::bind(path, &text, &[], None).into() };
    let completer = Completer { document, context: &context };
    let items = match context.area {
        Area::TopLevel => completer.top_level(),
        Area::Pass => completer.in_pass(&EnclosingPass::new(&completer.document, offset)?),
        Area::Directive => completer.directive(),
        Area::Doc if file.text[..context.replace.start as usize].ends_with('@') => words::<DocTag>(SymbolKind::Key),
        Area::Doc => Items::new(),
    };
    // An injection point is one word, dot and all.
    let dotted = file.text[..context.replace.start as usize].strip_suffix("PostProcess.");
    let replace = dotted.map_or(context.replace, |before| Span { start: before.len() as u32, ..context.replace });
    (!items.is_empty()).then_some(Completions { replace, items })
}

fn item(label: &str, kind: SymbolKind, detail: &str, doc: &str) -> Completion {
    Completion { label: label.to_owned(), kind, detail: detail.to_owned(), doc: doc.to_owned() }
}

fn some_words<W: Word>(kind: SymbolKind, is_wanted: impl Fn(W) -> bool) -> Items {
    W::ALL.iter().filter(|word| is_wanted(**word)).map(|word| item(word.name(), kind, "", word.doc())).collect()
}

fn words<W: Word>(kind: SymbolKind) -> Items {
    some_words::<W>(kind, |_| true)
}

fn values<W: Word>() -> Items {
    words::<W>(SymbolKind::Value)
}

fn listed_values(words: &[WordEntry]) -> Items {
    words.iter().map(|word| item(word.name, SymbolKind::Value, "", word.doc)).collect()
}

/// Offers the keys that are not written yet.
fn keys<K: Key>(is_offered: impl Fn(K) -> bool) -> Items {
    let doc = |key: K| key_doc(key.doc(), &key.row().takes, &key.row().default);
    K::ALL.iter().filter(|key| is_offered(**key)).map(|key| item(key.name(), SymbolKind::Key, "", &doc(*key))).collect()
}

fn keywords(wanted: &[&str]) -> Items {
    let doc = |word: &str| KEYWORDS.iter().find(|(known, _)| *known == word).map_or("", |(_, doc)| doc);
    wanted.iter().map(|word| item(word, SymbolKind::Keyword, "", doc(word))).collect()
}

/// The pass that the cursor is in.
struct EnclosingPass<'a> {
    written: &'a syntax::Pass,
    kind: KindWord,
    point: Injection,
}

impl<'a> EnclosingPass<'a> {
    fn new(document: &'a Document, offset: u32) -> Option<Self> {
        let (written, _) = document.pass_at(offset)?;
        let mut pass =
            Self { written, kind: KindWord::parse(&written.kind.text)?, point: document.bound.pipeline.injection };
        let named = pass.value(PassKey::Injection.name()).map(|value| document.bound.file.slice(value.span));
        pass.point = named.and_then(Injection::parse).unwrap_or(pass.point);
        Some(pass)
    }

    fn value(&self, key: &str) -> Option<&'a syntax::Expr> {
        self.written.statements.iter().find_map(|statement| match &statement.kind {
            PassStatementKind::Setting(setting) if setting.key.text == key => Some(setting.value.bare()),
            _ => None,
        })
    }

    fn string(&self, key: PassKey) -> Option<&'a str> {
        if let ExprKind::String(text) = &self.value(key.name())?.kind { Some(text.trim()) } else { None }
    }

    fn workload(&self) -> Option<Workload> {
        match self.kind {
            KindWord::Fullscreen if self.string(PassKey::Material).is_some() => Some(Workload::Material),
            KindWord::Fullscreen | KindWord::Compute => Some(Workload::Hlsl),
            KindWord::Mesh => Some(Workload::Mesh { tests_scene_depth: false }),
            KindWord::Clear | KindWord::Copy => None,
        }
    }
}

struct Completer<'a> {
    document: Document<'a>,
    context: &'a Context<'a>,
}

impl Completer<'_> {
    fn is_in_string(&self) -> bool {
        self.context.cursor.string.is_some()
    }

    fn directive(&self) -> Items {
        let codes = |severity| {
            let rules = crate::rules().into_iter().filter(|rule| rule.severity == severity);
            rules.map(|rule| item(&rule.code.to_string(), SymbolKind::Constant, "", rule.summary)).collect()
        };
        match (self.context.words.as_slice(), self.context.argument()) {
            ([], _) => keywords(&DIRECTIVES[..DIRECTIVES.len() - 1]),
            (["pragma"], _) => keywords(&["pipeline", "disable_warning", "disable_error"]),
            (["pragma", "disable_warning", ..], Some(_)) => codes(Severity::Warning),
            (["pragma", "disable_error", ..], Some(_)) => codes(Severity::Error),
            (["pragma", "pipeline", ..], Some([])) => {
                keys(|key: PipelineKey| !self.context.words.contains(&key.name()))
            }
            (["pragma", "pipeline", ..], Some([key, "=", ..])) => match PipelineKey::parse(key).map(Key::kind) {
                // The pragma's values are not expressions, so constants and functions are not offered.
                Some(KeyKind::Plain(Plain::Flag(_))) => keywords(&["true", "false"]),
                Some(KeyKind::Plain(plain)) => listed_values(plain.words()),
                Some(KeyKind::Special(SpecialPipelineKey::Injection)) => values::<Injection>(),
                Some(KeyKind::Special(SpecialPipelineKey::Enabled)) => self.switches(),
                None => Items::new(),
            },
            (["if" | "elif", ..] | ["ifdef" | "ifndef"], _) => {
                syntax::BUILT_IN_DEFINES.iter().map(|(name, value)| item(name, SymbolKind::Macro, value, "")).collect()
            }
            _ => Items::new(),
        }
    }

    fn top_level(&self) -> Items {
        match (self.context.words.as_slice(), self.context.argument()) {
            _ if self.is_in_string() => Items::new(),
            (["uniform" | "static" | "const", .., ","], _)
                if is_new_name(&self.context.words, &syntax::is_type_name) =>
            {
                Items::new()
            }
            ([], _) => keywords(&["uniform", "static const", "buffer", "pass", "hlsl"]),
            (["uniform"], _) => words::<ValueType>(SymbolKind::Type),
            (["static"], _) => keywords(&["const"]),
            (["const"] | ["static", "const"], _) => {
                some_words(SymbolKind::Type, |ty: ValueType| ty != ValueType::Texture2D)
            }
            (["pass", _, ":"], _) => words::<KindWord>(SymbolKind::Type),
            (["buffer", _, ":"], _) => some_words(SymbolKind::Type, |format: Format| !format.is_integer()),
            (["buffer", ..], Some([])) => keys(|key: BufferKey| !self.context.words.contains(&key.name())),
            (["buffer", ..], Some([key, "=", rest @ ..])) => match BufferKey::parse(key).map(Key::kind) {
                Some(KeyKind::Plain(plain)) => self.plain_value(plain),
                Some(KeyKind::Special(SpecialBufferKey::Resolution)) => values::<Resolution>(),
                Some(KeyKind::Special(SpecialBufferKey::Clear)) if rest.is_empty() => {
                    [keywords(&["None"]), self.numbers()].concat()
                }
                Some(KeyKind::Special(SpecialBufferKey::Clear | SpecialBufferKey::Size | SpecialBufferKey::Mips))
                | None => self.numbers(),
            },
            (["uniform" | "static" | "const", "bool", .., "="], _) => keywords(&["true", "false"]),
            (all @ ["uniform" | "static" | "const", ..], _) if all.contains(&"=") => self.numbers(),
            _ => Items::new(),
        }
    }

    fn in_pass(&self, pass: &EnclosingPass) -> Items {
        match self.context.words.as_slice() {
            [key, "=", ..] if !matches!(*key, "read" | "write") => match PassKey::parse(key).map(Key::kind) {
                Some(KeyKind::Plain(plain)) => self.plain_value(plain),
                Some(KeyKind::Special(key)) => self.special_value(pass, *key),
                None => Items::new(),
            },
            _ if self.is_in_string() => Items::new(),
            [] => self.statements(pass),
            ["read", .., buffer, "."]
                if self.document.bound.pipeline.buffer(buffer).is_some_and(|buffer| buffer.history) =>
            {
                vec![item("Previous", SymbolKind::Member, "", "The buffer's content at the end of last frame.")]
            }
            ["read"] if pass.workload() == Some(Workload::Material) => {
                let inputs = self.material(pass).map(|material| material.user_scene_textures).unwrap_or_default();
                let offered = inputs.iter().map(|input| item(input, SymbolKind::Member, "input of the material", ""));
                if inputs.is_empty() { self.buffers(pass, Access::Read) } else { offered.collect() }
            }
            ["write"] if pass.kind == KindWord::Mesh => {
                MESH_OUTPUTS.map(|output| item(output, SymbolKind::Member, "pin of UE.DreamPassOutput", "")).to_vec()
            }
            ["read"] | ["read", _, "="] => self.buffers(pass, Access::Read),
            ["write"] | ["write", _, "="] => self.buffers(pass, Access::ReadWrite),
            ["param"] => {
                let parameters = self.material(pass).map(|material| material.parameters).unwrap_or_default();
                let settable = parameters.iter().filter(|parameter| parameter.name != WEIGHT);
                settable
                    .map(|each| item(&each.name, SymbolKind::Member, each.default.ty().name(), &each.description))
                    .collect()
            }
            ["param", _, "=", ..] if self.context.words.last() != Some(&".") => {
                [self.uniforms(|_| true), keywords(&[WEIGHT]), self.numbers()].concat()
            }
            _ => Items::new(),
        }
    }

    fn statements(&self, pass: &EnclosingPass) -> Items {
        let has_block =
            pass.written.statements.iter().any(|statement| matches!(statement.kind, PassStatementKind::Hlsl(_)));
        let takes_block =
            pass.workload() == Some(Workload::Hlsl) && !has_block && pass.string(PassKey::Shader).is_none();
        let words: &[&str] = match pass.kind {
            KindWord::Clear => &["write"],
            KindWord::Copy => &["read", "write"],
            KindWord::Mesh => &["write", "param"],
            KindWord::Fullscreen | KindWord::Compute if takes_block => &["read", "write", "param", "hlsl"],
            KindWord::Fullscreen | KindWord::Compute => &["read", "write", "param"],
        };
        [keywords(words), keys(|key| pass.kind.has_key(key) && pass.value(key.name()).is_none())].concat()
    }

    fn plain_value<Owner>(&self, key: &Plain<Owner>) -> Items {
        match key {
            _ if self.is_in_string() => Items::new(),
            Plain::Flag(_) => [keywords(&["true", "false"]), self.constants(|ty| ty == ValueType::Bool)].concat(),
            Plain::Integer(_) | Plain::Number { .. } | Plain::Color(_) => self.numbers(),
            Plain::Word { words, .. } | Plain::WordSet { words, .. } => listed_values(words),
        }
    }

    fn special_value(&self, pass: &EnclosingPass, key: SpecialPassKey) -> Items {
        let call = self.context.open_call().map(|(callee, _)| callee);
        match (key, call) {
            (SpecialPassKey::Material, _) => self.strings(self.materials(pass.kind), SymbolKind::File, true),
            (SpecialPassKey::Shader, _) => self.strings(self.shader_files(), SymbolKind::File, true),
            (SpecialPassKey::Entry, _) => self.strings(self.entries(pass), SymbolKind::Function, false),
            (SpecialPassKey::Filter, Some(term @ ("Layer" | "List"))) => {
                self.strings(self.groups(term == "Layer"), SymbolKind::Value, false)
            }
            _ if self.is_in_string() => Items::new(),
            (SpecialPassKey::Injection, _) => some_words(SymbolKind::Value, |point| {
                !pass.workload().is_some_and(|work| matches!(support(point, work), Support::Refused(_)))
            }),
            (SpecialPassKey::Enabled, _) => self.switches(),
            (SpecialPassKey::Dispatch, _) if self.context.words.len() == 2 => self.buffers(pass, Access::Read),
            (SpecialPassKey::Filter, None) => words::<FilterWord>(SymbolKind::Function),
            (SpecialPassKey::Depth, None) => values::<DepthWord>(),
            (SpecialPassKey::Depth, Some(_)) => self.declared_buffers(|format| format == Format::Depth32),
            (SpecialPassKey::Nanite, None) => values::<NaniteWord>(),
            (SpecialPassKey::Mode, _) => values::<MeshMode>(),
            (SpecialPassKey::Threads | SpecialPassKey::Dispatch, _) => self.numbers(),
            (SpecialPassKey::Filter | SpecialPassKey::Nanite, Some(_)) => self.numbers(),
        }
    }

    /// Offers names, in quotes where they need them and the cursor is not in a string already.
    fn strings(&self, names: Vec<String>, kind: SymbolKind, needs_quotes: bool) -> Items {
        let is_bare = |name: &str| {
            self.is_in_string() || (!needs_quotes && syntax::is_identifier(name) && !syntax::is_type_name(name))
        };
        names
            .iter()
            .map(|name| item(&if is_bare(name) { name.clone() } else { syntax::quote(name) }, kind, "", ""))
            .collect()
    }

    fn material(&self, pass: &EnclosingPass) -> Option<MaterialFacts> {
        self.document.material(pass.string(PassKey::Material)?)
    }

    /// The project's own materials, except those whose domain does not suit the pass.
    fn materials(&self, kind: KindWord) -> Vec<String> {
        let library = &self.document.editor.library;
        let suits = |name: &String| match library.lookup(name) {
            passlab_dsp::MaterialLookup::Found(material) => {
                (material.domain == Domain::Surface) == (kind == KindWord::Mesh)
            }
            _ => true,
        };
        let is_own = |name: &String| library.find(name).map_or(true, |path| !path.starts_with('/'));
        library.names().into_iter().filter(is_own).filter(suits).collect()
    }

    fn shader_files(&self) -> Vec<String> {
        let folder = resolve(&self.document.bound.file.path, "") + "/";
        let files =
            self.document.editor.sources.paths().into_iter().filter(|path| FileKind::of(path) == Some(FileKind::Hlsl));
        let written = |path: FilePath| {
            path.strip_prefix(folder.trim_start_matches('/')).map_or(format!("/Project/{path}"), String::from)
        };
        files
            .filter(|path| path.to_ascii_lowercase().ends_with(".usf") || path.to_ascii_lowercase().ends_with(".ush"))
            .map(written)
            .collect()
    }

    fn entries(&self, pass: &EnclosingPass) -> Vec<String> {
        let functions = uses::functions(&self.document, pass.written, pass.string(PassKey::Shader)).into_iter();
        let mut suited: Vec<_> = functions
            .filter(|(_, function)| pass.kind == KindWord::Compute || function.group_size().is_none())
            .collect();
        suited.order_by_key(|(_, function)| function.group_size().is_none());
        suited.into_iter().map(|(_, function)| function.name).collect()
    }

    /// The scene's layers, or its lists.
    fn groups(&self, layers: bool) -> Vec<String> {
        let scene = self.document.editor.scene();
        let used = scene.objects.iter().flat_map(|object| if layers { &object.layers } else { &object.lists });
        let mut names = match &scene.layers {
            Some(declared) if layers => declared.clone(),
            _ => used.cloned().collect(),
        };
        names.order();
        names.dedup();
        names
    }

    fn declared_buffers(&self, is_wanted: impl Fn(Format) -> bool) -> Items {
        let buffers = self.document.bound.pipeline.buffers.iter().filter(|buffer| is_wanted(buffer.format));
        buffers
            .map(|buffer| item(&buffer.name, SymbolKind::Buffer, &buffer_detail(buffer), &buffer.description))
            .collect()
    }

    /// The buffers that the pass can bind at its injection point.
    fn buffers(&self, pass: &EnclosingPass, needed: Access) -> Items {
        let declared = self.declared_buffers(|format| format != Format::Depth32 || pass.kind == KindWord::Clear);
        [declared, some_words(SymbolKind::Buffer, |buffer: BuiltIn| access(pass.point, buffer) >= needed)].concat()
    }

    fn uniforms(&self, is_wanted: fn(ValueType) -> bool) -> Items {
        let uniforms = self.document.bound.pipeline.parameters.iter().filter(|uniform| is_wanted(uniform.default.ty()));
        uniforms
            .map(|uniform| item(&uniform.name, SymbolKind::Variable, uniform.default.ty().name(), &uniform.description))
            .collect()
    }

    fn constants(&self, is_wanted: fn(ValueType) -> bool) -> Items {
        let constants = self.document.bound.constants.iter().filter(|(_, value)| is_wanted(value.ty()));
        constants.map(|(name, value)| item(name, SymbolKind::Constant, &value_text(value), "")).collect()
    }

    fn switches(&self) -> Items {
        let is_bool = |ty| ty == ValueType::Bool;
        [self.uniforms(is_bool), self.constants(is_bool), keywords(&["true"])].concat()
    }

    /// Offers the constants, constructors and functions that a constant expression can use.
    fn numbers(&self) -> Items {
        if self.context.words.last() == Some(&".") {
            return Items::new();
        }
        let constructors = ["float2", "float3", "float4", "int2", "uint3"].map(|ty| item(ty, SymbolKind::Type, "", ""));
        let functions = INTRINSICS.iter().filter(|intrinsic| intrinsic.folds());
        let functions = functions.map(|each| {
            item(each.name, SymbolKind::Function, &format!("({})", each.pins.join(", ")), &each.pipeline_doc())
        });
        self.constants(|_| true).into_iter().chain(constructors).chain(functions).collect()
    }
}
