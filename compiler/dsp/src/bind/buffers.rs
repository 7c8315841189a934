//! A buffer's format and keys.

use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::keys::{BufferKey, Key, KeyKind, SpecialBufferKey};
use passlab_model::pipeline::{Buffer, BufferSize};
use passlab_model::source::Span;
use rustc_hash::FxHashMap;

use super::values::KeyContext;
use super::{Binder, Global};
use crate::codes;
use crate::syntax::{self, Setting};

const LARGEST_SIZE: u32 = 16384;

#[derive(Clone)]
pub(super) struct DeclaredBuffer<'a> {
    pub syntax: &'a syntax::Buffer,
    /// Its format is a placeholder unless `has_format` is set.
    pub buffer: Buffer,
    pub has_format: bool,
}

impl<'a> DeclaredBuffer<'a> {
    pub fn new(syntax: &'a syntax::Buffer, description: String) -> Self {
        let format = Format::parse(&syntax.format.text);
        let buffer = BufferKey::with_defaults(Buffer {
            name: syntax.name.text.clone(),
            format: format.unwrap_or_default(),
            resolution_inferred: true,
            clear: Some([0.0; 4]),
            description,
            span: syntax.name.span,
            ..Buffer::default()
        });
        Self { syntax, buffer, has_format: format.is_some() }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn buffer_index(&self, name: &str) -> Option<usize> {
        match self.names.get(name)? {
            Global::Buffer(index) => Some(*index),
            Global::Variable(_) => None,
        }
    }

    pub(super) fn buffer(&self, name: &str) -> Option<&DeclaredBuffer<'a>> {
        Some(&self.buffers[self.buffer_index(name)?])
    }

    pub(super) fn is_buffer(&self, name: &str) -> bool {
        self.buffer(name).is_some() || BuiltIn::parse(name).is_some()
    }

    /// Whether `name` is a declared or built-in buffer. If not, that is reported at `span`.
    pub(super) fn find_buffer(&mut self, name: &str, span: Span) -> bool {
        let exists = self.is_buffer(name);
        if !exists && !self.gaps.may_hide(name) {
            let mut unknown = self.at(codes::UNKNOWN_BUFFER, span, format!("there is no buffer called `{name}`"));
            unknown = unknown.with_help(format!("declare it: `buffer {name} : RGBA16F;`"));
            if name.to_ascii_lowercase().contains("shadowmap") || name.starts_with("ShadowDepth") {
                unknown = self.at(
                    codes::UNKNOWN_BUFFER,
                    span,
                    format!("there is no buffer called `{name}` that a pass can use"),
                );
                unknown = unknown.with_help(format!("as in Unreal, the renderer's shadow maps can be viewed but not read. March `SceneDepth` toward `View.DirectionalLightDirection`, or declare a buffer of your own and draw depth into it with a mesh pass: `buffer {name} : R32F;`"));
            } else if self.file.slice(span) == name {
                let declared = self.buffers.iter().map(|declared| declared.buffer.name.as_str());
                unknown = self.with_name_suggestion(
                    unknown,
                    name,
                    declared.chain(BuiltIn::ALL.iter().map(|known| known.name())),
                );
            }
            self.report(unknown);
        }
        exists
    }

    pub(super) fn buffer_keys(&mut self) {
        for index in 0..self.buffers.len() {
            let DeclaredBuffer { syntax, mut buffer, has_format } = self.buffers[index].clone();
            let format = &syntax.format;
            if !has_format {
                let known: Vec<&str> =
                    Format::ALL.iter().filter(|known| !known.is_integer()).map(|known| known.name()).collect();
                self.unknown_word(
                    codes::UNKNOWN_FORMAT,
                    format.span,
                    format!("there is no format `{}`", format.text),
                    &known,
                );
            } else if buffer.format.is_integer() {
                let refused = self.at(
                    codes::INTEGER_FORMAT,
                    format.span,
                    format!("no pass can read or write `{}` yet", format.text),
                );
                self.report(refused.with_help("a 32-bit float format holds whole numbers exactly up to 16,777,216"));
            }
            self.buffer_arguments(&mut buffer, &syntax.arguments);
            self.buffers[index].buffer = buffer;
        }
    }

    fn buffer_arguments(&mut self, buffer: &mut Buffer, arguments: &[Setting]) {
        let mut written = FxHashMap::default();
        for argument in arguments {
            let (name, span) = (argument.key.text.as_str(), argument.span());
            let first = *written.entry(name).or_insert(span);
            match BufferKey::parse(name) {
                _ if first != span => {
                    self.error_with_label(
                        codes::REPEATED_BUFFER_KEY,
                        span,
                        format!("`{name}` is set twice"),
                        (first, "first set here"),
                    );
                }
                Some(key) => drop(self.buffer_key(buffer, key, argument)),
                None => {
                    let known: Vec<&str> = BufferKey::names().collect();
                    self.unknown_word(
                        codes::UNKNOWN_BUFFER_KEY,
                        argument.key.span,
                        format!("a buffer has no key `{name}`"),
                        &known,
                    );
                }
            }
        }
        let place = |key: BufferKey| written.get(key.name()).copied();
        buffer.resolution_inferred = place(BufferKey::Size).or(place(BufferKey::Resolution)).is_none();
        if let (Some(size), Some(other)) =
            (place(BufferKey::Size), place(BufferKey::Scale).or(place(BufferKey::Resolution)))
        {
            let message = "a buffer of fixed `Size` does not follow the view, so it has no `Scale` or `Resolution`";
            self.error_with_label(codes::SIZE_CONFLICT, other, message, (size, "the fixed size"));
        }
    }

    fn buffer_key(&mut self, buffer: &mut Buffer, key: BufferKey, argument: &Setting) -> Option<()> {
        let (context, value) = (KeyContext::new(codes::BAD_BUFFER_VALUE, key, argument.span()), &argument.value);
        let special = match key.kind() {
            KeyKind::Plain(plain) => return self.plain_key(buffer, plain, context, value),
            KeyKind::Special(special) => special,
        };
        match special {
            SpecialBufferKey::Size => {
                let [width, height, _] = self.extent(context, value, 2)?;
                buffer.size = self.require(
                    context,
                    (width.max(height) <= LARGEST_SIZE).then_some(BufferSize::Fixed([width, height])),
                )?;
            }
            SpecialBufferKey::Resolution if value.word() == Some("Fixed") => {
                self.report(self.mismatch(context, context.setting).with_help("for a fixed size, write `Size` alone"));
            }
            SpecialBufferKey::Resolution => {
                if let (word, BufferSize::Scaled { resolution, .. }) = (self.word(context, value)?, &mut buffer.size) {
                    *resolution = word;
                }
            }
            SpecialBufferKey::Clear if value.word() == Some("None") => buffer.clear = None,
            SpecialBufferKey::Clear => buffer.clear = Some(self.color(context, value)?),
            SpecialBufferKey::Mips => {
                let levels = self.integer(context, value)?;
                self.require(context, (levels == 1).then_some(()))?;
            }
        }
        Some(())
    }
}
