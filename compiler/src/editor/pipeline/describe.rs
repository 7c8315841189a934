//! Hover, and going to a definition.

use passlab_dsp::mentions::{Mention, Role, mentions};
use passlab_dsp::syntax::{DeclarationKind, TokenKind};
use passlab_dsp::words::WEIGHT;
use passlab_dsp::{Domain, shader_path, value_text};
use passlab_model::Word;
use passlab_model::editor::Hover;
use passlab_model::frame::BuiltIn;
use passlab_model::pipeline::{Binding, Buffer, BufferSize, Pass};
use passlab_model::source::{FilePath, Location, Span};

use super::signature::signature;
use super::{Document, Editor, uses};

pub(super) const KEYWORDS: [(&str, &str); 10] = [
    ("uniform", "Declares a value that an activation can override while the pipeline runs."),
    ("static const", "Declares a value that is fixed when the pipeline is compiled."),
    ("buffer", "Declares a texture for passes to write and read."),
    ("pass", "Declares one step of the pipeline."),
    ("hlsl", "Holds HLSL: a pass's own, or outside the passes, entries and shared code."),
    ("read", "Gives the pass a buffer to read, under its own name or another."),
    ("write", "Gives the pass a buffer to write, under its own name or another."),
    ("param", "Gives the pass a constant, or a uniform times a constant plus a constant."),
    ("pipeline", "Sets the keys of the whole pipeline."),
    (WEIGHT, "The pipeline's blend weight in this view, from 0 to 1."),
];

pub(super) fn key_doc(doc: &str, takes: &str, default: &str) -> String {
    format!("{doc}\nTakes {takes}.\nDefault: {default}.").replace('`', "")
}

pub(super) fn buffer_detail(buffer: &Buffer) -> String {
    match buffer.size {
        BufferSize::Fixed([width, height]) => format!("{}, {width} by {height}", buffer.format),
        BufferSize::Scaled { resolution, scale: 1.0 } => format!("{}, {resolution} resolution", buffer.format),
        BufferSize::Scaled { resolution, scale } => {
            format!("{}, {resolution} resolution times {}", buffer.format, scale as f32)
        }
    }
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn listed<'a>(heading: &str, names: impl Iterator<Item = &'a String>) -> String {
    let names: Vec<&str> = names.map(String::as_str).collect();
    if names.is_empty() { String::new() } else { format!("{heading} {}.", names.join(", ")) }
}

pub(in crate::editor) fn hover(editor: &Editor, path: &FilePath, offset: u32) -> Option<Hover> {
    let document = Document::open(editor, path)?;
    let Some(mention) = document.mention_at(offset) else { return document.keyword(offset) };
    let name = mention.name.as_str();
    let (code, doc) = match mention.role {
        Role::Variable => document.variable(name)?,
        Role::Buffer => document.buffer(name)?,
        Role::Pass => {
            let (written, pass) = document.pass_at(offset)?;
            (
                format!("pass {name} : {}", written.kind.text),
                paragraphs([pass?.description.clone(), format!("Runs at {}.", pass?.injection)]),
            )
        }
        Role::Slot => document.slot(document.pass_at(offset)?.1?, mention.span)?,
        Role::Material => document.describe_material(name)?,
        Role::Entry | Role::Shader => (name.to_owned(), format!("In {}.", document.definition(&mention)?.path)),
        Role::Function => signature(name).map(|found| (found.label, found.doc))?,
        Role::Key { doc, takes, default } => (name.to_owned(), key_doc(doc, takes, default)),
        Role::Word(doc) => {
            let call = if name == "Own" { None } else { signature(name) };
            (call.map_or(name.to_owned(), |found| found.label), doc.to_owned())
        }
    };
    Some(Hover { span: mention.span, code, doc })
}

pub(in crate::editor) fn definition(editor: &Editor, path: &FilePath, offset: u32) -> Option<Location> {
    let document = Document::open(editor, path)?;
    document.definition(&document.mention_at(offset)?)
}

impl Document<'_> {
    fn keyword(&self, offset: u32) -> Option<Hover> {
        let file = &self.bound.file;
        let is_word = |kind| matches!(kind, TokenKind::Identifier | TokenKind::Reserved);
        let span = file.tokens.iter().find(|token| is_word(token.kind) && token.span.touches(offset))?.span;
        let (word, doc) = KEYWORDS.iter().find(|(word, _)| word.split(' ').any(|part| part == file.slice(span)))?;
        let in_hlsl = file.raw_blocks.iter().any(|block| block.touches(offset));
        (!in_hlsl).then(|| Hover { span, code: (*word).to_owned(), doc: (*doc).to_owned() })
    }

    fn variable(&self, name: &str) -> Option<(String, String)> {
        if let Some(uniform) = self.bound.pipeline.parameter(name) {
            let range = uniform.slider.map(|(min, max)| format!("Its slider goes from {min} to {max}."));
            let code = format!("uniform {} {name} = {}", uniform.default.ty(), value_text(&uniform.default));
            return Some((code, paragraphs([uniform.description.clone(), range.unwrap_or_default()])));
        }
        let Some((_, value)) = self.bound.constants.iter().find(|(constant, _)| constant == name) else {
            return KEYWORDS
                .iter()
                .find(|(word, _)| *word == name && name == WEIGHT)
                .map(|(_, doc)| (format!("float {name}"), (*doc).to_owned()));
        };
        self.bound.file.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Variables(group) if group.declarators.iter().any(|each| each.name.text == name) => Some((
                format!("static const {} {name} = {}", group.ty.text, value_text(value)),
                declaration.doc.description(),
            )),
            _ => None,
        })
    }

    fn buffer(&self, name: &str) -> Option<(String, String)> {
        if let Some(built_in) = BuiltIn::parse(name) {
            return Some((name.to_owned(), built_in.doc().to_owned()));
        }
        let (pipeline, buffer) = (&self.bound.pipeline, self.bound.pipeline.buffer(name)?);
        let users = |bindings: fn(&Pass) -> &[Binding]| {
            pipeline
                .passes
                .iter()
                .filter(move |pass| bindings(pass).iter().any(|binding| binding.buffer == name))
                .map(|pass| &pass.name)
        };
        let doc = [
            buffer.description.clone(),
            format!("{}.", buffer_detail(buffer)),
            listed("Written by", users(|pass| &pass.writes)),
            listed("Read by", users(|pass| &pass.reads)),
        ];
        Some((format!("buffer {name} : {}", buffer.format), paragraphs(doc)))
    }

    fn slot(&self, pass: &Pass, span: Span) -> Option<(String, String)> {
        let statement = |whole: Span| self.bound.file.slice(whole).to_owned();
        if let Some(param) = pass.params.iter().find(|param| param.span.touches(span.start)) {
            return Some((format!("{} {}", self.bound.pipeline.type_of(param)?, param.name), statement(param.span)));
        }
        let binding = pass.reads.iter().chain(&pass.writes).find(|binding| binding.span.touches(span.start))?;
        Some((statement(binding.span), self.buffer(&binding.buffer)?.1))
    }

    fn describe_material(&self, name: &str) -> Option<(String, String)> {
        let material = self.material(name)?;
        let domain = if material.domain == Domain::Surface { "surface" } else { "post-process" };
        let doc = [
            format!("A {domain} material in {}.", material.location.path),
            listed("It reads", material.user_scene_textures.iter()),
            listed("Its parameters:", material.parameters.iter().map(|parameter| &parameter.name)),
        ];
        Some((name.to_owned(), paragraphs(doc)))
    }

    pub(super) fn definition(&self, mention: &Mention) -> Option<Location> {
        let (file, name, offset) = (&self.bound.file, mention.name.as_str(), mention.span.start);
        let found = match mention.role {
            Role::Variable | Role::Buffer | Role::Pass => {
                let declared = mentions(file)
                    .into_iter()
                    .find(|other| other.declares && (other.role, other.name.as_str()) == (mention.role, name));
                file.locate(declared?.span)
            }
            Role::Slot => self.in_material(mention).unwrap_or(file.locate(mention.span)),
            Role::Material => self.editor.library.locate(name).ok()?,
            Role::Shader => Span::default().in_file(&shader_path(&file.path, name)?.into()),
            Role::Entry => {
                let (pass, _) = self.pass_at(offset)?;
                let shader = mentions(file)
                    .into_iter()
                    .find(|other| other.role == Role::Shader && other.within == mention.within);
                let mut functions =
                    uses::functions(self, pass, shader.as_ref().map(|shader| shader.name.as_str())).into_iter();
                functions
                    .find(|(_, function)| function.name == name)
                    .map(|(path, function)| function.name_span.in_file(&path))?
            }
            Role::Function | Role::Key { .. } | Role::Word(_) => return None,
        };
        self.editor.sources.read(&found.path).map(|_| found)
    }

    /// The parameter or the input of the pass's material that a slot stands for.
    pub(super) fn in_material(&self, slot: &Mention) -> Option<Location> {
        let pass = self.pass_at(slot.span.start)?.1?;
        let written = &pass.material()?.written;
        match pass.params.iter().any(|param| param.span.touches(slot.span.start)) {
            true => uses::material_parameter(&self.editor.library, written, &slot.name),
            false => uses::material_inputs(&self.editor.library, written, &slot.name).into_iter().next(),
        }
    }
}
