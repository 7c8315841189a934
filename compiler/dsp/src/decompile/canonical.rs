//! Canonical text: the one way to write each part of a bound pipeline. Line ends are LF.

use passlab_model::Word;
use passlab_model::frame::{Injection, Resolution};
use passlab_model::keys::{BufferKey, Key, KeyKind, PipelineKey, SpecialBufferKey, SpecialPassKey, SpecialPipelineKey};
use passlab_model::number::{color_text, float_text};
use passlab_model::pipeline::*;

use crate::bind::{DEFAULT_ENTRY, default_mode, default_nanite};
use crate::syntax::{is_identifier, is_type_name, quote};
use crate::words::{DocTag, WEIGHT};

/// A key with the canonical text of its value.
pub(crate) struct KeyText {
    pub key: &'static str,
    pub text: String,
    /// Leaving the key out would mean the same.
    pub is_default: bool,
    /// Adopt keeps the decimal points of such a value.
    pub holds_floats: bool,
}

impl KeyText {
    pub fn written(&self) -> String {
        format!("{} = {}", self.key, self.text)
    }
}

/// The keys that have a value in `owner`. For a special key, `special` gives the text and whether it is the default.
fn key_texts<K: Key>(
    keys: impl IntoIterator<Item = K>,
    owner: &K::Owner,
    special: impl Fn(K::Special) -> Option<(String, bool)>,
) -> Vec<KeyText> {
    let entry = |key: K| {
        let (text, is_default) = match key.kind() {
            KeyKind::Plain(plain) => text_and_is_default(plain.text(owner)?, plain.default_text().unwrap_or_default())?,
            KeyKind::Special(key) => special(*key)?,
        };
        let holds_floats = key.plain().is_some_and(|plain| plain.holds_floats());
        Some(KeyText { key: key.name(), text, is_default, holds_floats })
    };
    keys.into_iter().filter_map(entry).collect()
}

fn text_and_is_default(text: impl ToString, default: impl ToString) -> Option<(String, bool)> {
    let text = text.to_string();
    let is_default = text == default.to_string();
    Some((text, is_default))
}

fn constructor(scalar: &str, components: impl Iterator<Item = String>) -> String {
    let components: Vec<String> = components.collect();
    format!("{scalar}{}({})", components.len(), components.join(", "))
}

fn counts(scalar: &str, counts: &[u32]) -> String {
    constructor(scalar, counts.iter().map(u32::to_string))
}

fn word_or_string(name: &str) -> String {
    if is_identifier(name) && !is_type_name(name) { name.to_owned() } else { quote(name) }
}

fn enabled(enabled: &Option<String>) -> Option<(String, bool)> {
    text_and_is_default(enabled.as_deref().unwrap_or("true"), true)
}

/// How a value is written in a pipeline. A texture has no spelling of its own, so it is its asset or `None`.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Float(components) if components.len() == 1 => float_text(components[0]),
        Value::Float(components) => constructor("float", components.iter().copied().map(float_text)),
        Value::Int(integer) => integer.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Texture(asset) => asset.clone().unwrap_or("None".into()),
    }
}

pub(crate) fn pragma_keys(pipeline: &Pipeline) -> Vec<KeyText> {
    key_texts(PipelineKey::ALL.iter().copied(), pipeline, |key| match key {
        SpecialPipelineKey::Injection => text_and_is_default(pipeline.injection, Injection::default()),
        SpecialPipelineKey::Enabled => enabled(&pipeline.enabled),
    })
}

/// The resolution that a buffer has if it names none.
pub(crate) fn inferred_resolution(pipeline: &Pipeline, buffer: &str) -> Resolution {
    let is_depth = |pass: &Pass| matches!(&pass.kind, PassKind::Mesh(MeshPass { depth: MeshDepth::Own(own), .. }) if own == buffer);
    let writers =
        pipeline.passes.iter().filter(|pass| is_depth(pass) || pass.writes.iter().any(|write| write.buffer == buffer));
    writers.map(|pass| pass.injection).min().map_or(Resolution::Render, Injection::resolution)
}

pub(crate) fn buffer_keys(pipeline: &Pipeline, buffer: &Buffer) -> Vec<KeyText> {
    let mut keys = key_texts(BufferKey::ALL.iter().copied(), buffer, |key| match key {
        SpecialBufferKey::Size => match buffer.size {
            BufferSize::Fixed(size) => Some((counts("int", &size), false)),
            BufferSize::Scaled { .. } => None,
        },
        SpecialBufferKey::Resolution => match buffer.size {
            BufferSize::Scaled { resolution, .. } => {
                text_and_is_default(resolution, inferred_resolution(pipeline, &buffer.name))
            }
            BufferSize::Fixed(_) => None,
        },
        SpecialBufferKey::Clear => text_and_is_default(buffer.clear.map_or("None".to_owned(), color_text), 0),
        SpecialBufferKey::Mips => text_and_is_default(1, 1),
    });
    // `Clear` is special only because it can also be `None`.
    keys.iter_mut().for_each(|each| each.holds_floats |= each.key == BufferKey::Clear.name());
    keys
}

pub(crate) fn pass_keys(pipeline: &Pipeline, pass: &Pass) -> Vec<KeyText> {
    key_texts(pass.kind.word().keys(), pass, |key| match key {
        SpecialPassKey::Injection => text_and_is_default(pass.injection, pipeline.injection),
        SpecialPassKey::Enabled => enabled(&pass.enabled),
        SpecialPassKey::Filter => Some((filter_text(&pass.mesh()?.filter, &term), false)),
        SpecialPassKey::Material => Some((quote(&pass.material()?.written), false)),
        SpecialPassKey::Shader => match pass.code()? {
            PassCode::File { written, .. } => Some((quote(written), false)),
            PassCode::Block { .. } | PassCode::Body(_) | PassCode::Shared { .. } => None,
        },
        SpecialPassKey::Entry => match pass.code()? {
            PassCode::Block { entry, .. } => text_and_is_default(word_or_string(entry), DEFAULT_ENTRY),
            PassCode::File { entry, .. } | PassCode::Shared { entry } => {
                (!entry.is_empty()).then(|| (word_or_string(entry), false))
            }
            PassCode::Body(_) => None,
        },
        SpecialPassKey::Threads => {
            let compute = pass.compute()?;
            compute.threads_written.then(|| (counts("uint", &compute.threads), false))
        }
        SpecialPassKey::Dispatch => text_and_is_default(
            dispatch(&pass.compute()?.dispatch),
            pass.writes.first().map_or("", |write| &write.buffer),
        ),
        SpecialPassKey::Mode => text_and_is_default(pass.mesh()?.mode, default_mode(pass.material().is_some())),
        SpecialPassKey::Depth => match &pass.mesh()?.depth {
            MeshDepth::Own(buffer) if !buffer.is_empty() => Some((format!("Own({buffer})"), false)),
            MeshDepth::None => Some(("None".into(), false)),
            MeshDepth::TestScene | MeshDepth::Own(_) => Some(("TestScene".into(), true)),
        },
        SpecialPassKey::Nanite => {
            let mesh = pass.mesh()?;
            text_and_is_default(nanite(mesh.nanite), nanite(default_nanite(&mesh.filter)))
        }
    })
}

fn dispatch(dispatch: &Dispatch) -> String {
    match dispatch {
        Dispatch::Buffer { name, scale } => scaled(name, *scale, 0.0),
        Dispatch::Fixed(size) => counts("uint", size),
    }
}

fn nanite(nanite: Nanite) -> String {
    match nanite {
        Nanite::Skip => "Skip".to_owned(),
        Nanite::StencilMask => "StencilMask".to_owned(),
        Nanite::AssignStencil(value) => format!("AssignStencil({value})"),
    }
}

pub(crate) fn filter_text(clauses: &[Vec<FilterTerm>], term: &dyn Fn(&FilterTerm) -> String) -> String {
    let clauses = clauses.iter().map(|clause| clause.iter().map(term).collect::<Vec<_>>().join(" & "));
    clauses.collect::<Vec<_>>().join(" | ")
}

fn term(term: &FilterTerm) -> String {
    match term {
        FilterTerm::Stencil { value, mask: u8::MAX } => format!("Stencil({value})"),
        FilterTerm::Stencil { value, mask } => format!("Stencil({value}, {mask})"),
        FilterTerm::Layer(names) => {
            format!("Layer({})", names.iter().map(|name| word_or_string(name)).collect::<Vec<_>>().join(" | "))
        }
        FilterTerm::List(name) => format!("List({})", word_or_string(name)),
    }
}

fn scaled(source: &str, multiplier: f64, offset: f64) -> String {
    let product =
        if multiplier as f32 == 1.0 { source.to_owned() } else { format!("{source} * {}", float_text(multiplier)) };
    match offset as f32 {
        0.0 => product,
        ..0.0 => format!("{product} - {}", float_text(-offset)),
        _ => format!("{product} + {}", float_text(offset)),
    }
}

pub(crate) fn param_value(param: &Param) -> String {
    match &param.source {
        ParamSource::Parameter { name, multiplier, offset } => scaled(name, *multiplier, *offset),
        ParamSource::Weight { multiplier, offset } => scaled(WEIGHT, *multiplier, *offset),
        // A param has no declared type, so a float needs its decimal point.
        ParamSource::Constant(value) if value.ty() == ValueType::Float => with_point(&value_text(value)),
        ParamSource::Constant(value) => value_text(value),
    }
}

/// Adds `.0` to an integer literal, and returns any other text unchanged.
pub(crate) fn with_point(text: &str) -> String {
    if text.parse::<i64>().is_ok() { format!("{text}.0") } else { text.to_owned() }
}

/// The statements of a pass's reads, of its writes and of its params.
pub(crate) fn bindings(pass: &Pass) -> [Vec<String>; 3] {
    let binding = |word: &str, Binding { slot, buffer, previous, .. }: &Binding| {
        let is_short = slot == buffer && !matches!(pass.kind, PassKind::Mesh(_));
        let slot = if is_short { String::new() } else { format!("{slot} = ") };
        format!("{word} {slot}{buffer}{};", if *previous { ".Previous" } else { "" })
    };
    let params = pass.params.iter().filter(|param| !matches!(param.source, ParamSource::Constant(Value::Texture(_))));
    [
        pass.reads.iter().map(|read| binding("read", read)).collect(),
        pass.writes.iter().map(|write| binding("write", write)).collect(),
        params.map(|param| format!("param {} = {};", param.name, param_value(param))).collect(),
    ]
}

/// The values of a declaration's doc tags. A description of several lines is written as free text, without `@desc`.
pub(crate) type Tags = Vec<(DocTag, String)>;

pub(crate) fn description_tags(description: &str) -> Tags {
    if description.is_empty() { Vec::new() } else { vec![(DocTag::Desc, description.to_owned())] }
}

pub(crate) fn parameter_tags(parameter: &Parameter) -> Tags {
    let asset = if let Value::Texture(asset) = &parameter.default { asset.clone() } else { None };
    let tags = [
        (DocTag::Group, Some(parameter.group.clone())),
        (DocTag::Desc, Some(parameter.description.clone())),
        (DocTag::Slider, parameter.slider.map(|(min, max)| format!("{} {}", min as f32, max as f32))),
        (DocTag::Sort, (parameter.sort != 0).then(|| parameter.sort.to_string())),
        (DocTag::Default, asset),
    ];
    tags.into_iter().filter_map(|(tag, value)| Some((tag, value.filter(|value| !value.is_empty())?))).collect()
}

/// Writes a doc block. Every line ends with a line feed, also the last.
pub(crate) fn doc(tags: &Tags) -> String {
    let (free, tagged): (Vec<_>, Vec<_>) =
        tags.iter().partition(|(tag, value)| *tag == DocTag::Desc && value.contains('\n'));
    let free = free.iter().flat_map(|(_, text)| text.lines()).map(String::from);
    let lines = free.chain(tagged.iter().map(|(tag, value)| format!("@{tag} {value}")));
    lines.map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect()
}

fn arguments(keys: &[KeyText]) -> Option<String> {
    let written: Vec<String> = keys.iter().filter(|entry| !entry.is_default).map(KeyText::written).collect();
    (!written.is_empty()).then(|| format!("({})", written.join(", ")))
}

pub(crate) fn pragma(pipeline: &Pipeline) -> Option<String> {
    Some(format!("#pragma pipeline{}", arguments(&pragma_keys(pipeline))?))
}

/// Returns `None` if a uniform without an initializer has the same value.
pub(crate) fn initializer(value: &Value) -> Option<String> {
    let is_implied = match value {
        Value::Float(components) => components.iter().all(|component| *component as f32 == 0.0),
        Value::Int(integer) => *integer == 0,
        Value::Bool(truth) => !truth,
        Value::Texture(_) => true,
    };
    (!is_implied).then(|| value_text(value))
}

pub(crate) fn uniform(parameter: &Parameter) -> String {
    let value = initializer(&parameter.default).map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{}uniform {} {}{value};", doc(&parameter_tags(parameter)), parameter.default.ty(), parameter.name)
}

pub(crate) fn buffer(pipeline: &Pipeline, buffer: &Buffer) -> String {
    let arguments = arguments(&buffer_keys(pipeline, buffer)).unwrap_or_default();
    format!("{}buffer {} : {}{arguments};", doc(&description_tags(&buffer.description)), buffer.name, buffer.format)
}

pub(crate) fn block(block: &HlslBlock, indent: &str) -> String {
    format!("hlsl\n{indent}{{{}}}", crate::format::with_terminator(&block.text, "\n"))
}

pub(crate) fn pass(pipeline: &Pipeline, pass: &Pass) -> String {
    let keys =
        pass_keys(pipeline, pass).into_iter().filter(|entry| !entry.is_default).map(|entry| entry.written() + ";");
    let statements = keys.chain(bindings(pass).concat()).chain(pass.block().map(|own| block(own, "    ")));
    let body: String = statements.map(|statement| format!("    {statement}\n")).collect();
    format!("{}pass {} : {}\n{{\n{body}}}", doc(&description_tags(&pass.description)), pass.name, pass.kind.word())
}
