//! A pass while it is being bound.

use passlab_model::Word;
use passlab_model::frame::Injection;
use passlab_model::pipeline::*;
use passlab_model::source::Span;

use crate::hlsl::Outline;
use crate::keys::{Kind, PassKey};
use crate::syntax::{self, PassStatementKind};

pub(crate) const NANITE_VALUE: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
const THREADS: [u32; 3] = [8, 8, 1];

pub(crate) fn default_mode(has_material: bool) -> MeshMode {
    if has_material { MeshMode::Override } else { MeshMode::Own }
}

pub(crate) fn default_nanite(filter: &[Vec<FilterTerm>]) -> Nanite {
    let tests_stencil = filter.iter().flatten().any(|term| matches!(term, FilterTerm::Stencil { .. }));
    if tests_stencil { Nanite::StencilMask } else { Nanite::Skip }
}

/// A `read` or a `write`, good or bad.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub binding: &'a syntax::Binding,
    pub span: Span,
}

impl<'a> Use<'a> {
    pub fn slot(self) -> &'a str {
        &self.binding.slot_name().text
    }

    pub fn buffer(self) -> &'a str {
        &self.binding.buffer.text
    }

    pub fn is_previous(self) -> bool {
        self.binding.previous.is_some()
    }

    fn finish(&self) -> Binding {
        Binding {
            slot: self.slot().into(),
            buffer: self.buffer().into(),
            previous: self.is_previous(),
            span: self.span,
        }
    }
}

/// The values of a pass's keys. `None` where the key is absent or its value is bad.
#[derive(Default)]
pub(super) struct Values {
    pub injection: Option<Injection>,
    pub enabled: Option<String>,
    pub material: Option<MaterialReference>,
    pub shader: Option<String>,
    pub entry: Option<String>,
    pub threads: Option<[u32; 3]>,
    pub dispatch: Option<Dispatch>,
    pub filter: Option<Vec<Vec<FilterTerm>>>,
    pub mode: Option<MeshMode>,
    pub depth: Option<MeshDepth>,
    pub cull: Option<Cull>,
    pub blend: Option<Blend>,
    pub usage: Option<Vec<Usage>>,
    pub nanite: Option<Nanite>,
    pub nanite_value: Option<[f64; 4]>,
    pub value: Option<[f64; 4]>,
}

pub(super) struct Draft<'a> {
    pub syntax: &'a syntax::Pass,
    /// Of the whole declaration.
    pub span: Span,
    description: String,
    pub kind: Option<Kind>,
    /// A statement did not parse, so nothing can be said of what the pass lacks.
    pub is_broken: bool,
    /// The statement of each key that is written.
    pub written: Vec<(PassKey, Span)>,
    pub values: Values,
    pub point: Injection,
    pub reads: Vec<Use<'a>>,
    pub writes: Vec<Use<'a>>,
    pub params: Vec<Param>,
    pub block: Option<syntax::HlslBlock>,
    /// Of `block`, if the pass runs it.
    pub outline: Outline,
    pub code: Option<PassCode>,
    /// The entry's `[numthreads]`.
    pub group_size: Option<[u32; 3]>,
    /// Why it cannot run, where no error inside it says so.
    pub fault: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(syntax: &'a syntax::Pass, span: Span, description: String) -> Self {
        Self {
            syntax,
            span,
            description,
            kind: Kind::parse(&syntax.kind.text),
            is_broken: syntax.statements.iter().any(|statement| matches!(statement.kind, PassStatementKind::Broken)),
            written: Vec::new(),
            values: Values::default(),
            point: Injection::default(),
            reads: Vec::new(),
            writes: Vec::new(),
            params: Vec::new(),
            block: None,
            outline: Outline::default(),
            code: None,
            group_size: None,
            fault: None,
        }
    }

    pub fn name(&self) -> &'a str {
        &self.syntax.name.text
    }

    pub fn name_span(&self) -> Span {
        self.syntax.name.span
    }

    pub fn statement(&self, key: PassKey) -> Option<Span> {
        self.written.iter().find(|(written, _)| *written == key).map(|(_, span)| *span)
    }

    /// The statement of `key`, else the pass's name.
    pub fn place(&self, key: PassKey) -> Span {
        self.statement(key).unwrap_or(self.name_span())
    }

    pub fn is_compute(&self) -> bool {
        self.kind == Some(Kind::Compute)
    }

    pub fn runs_hlsl(&self) -> bool {
        self.is_compute() || (self.kind == Some(Kind::Fullscreen) && self.statement(PassKey::Material).is_none())
    }

    pub fn runs_material(&self) -> bool {
        self.kind == Some(Kind::Fullscreen)
            && self.values.material.is_some()
            && self.statement(PassKey::Shader).is_none()
    }

    pub fn mode(&self) -> MeshMode {
        self.values.mode.unwrap_or(default_mode(self.statement(PassKey::Material).is_some()))
    }

    pub fn usage(&self) -> &[Usage] {
        self.values.usage.as_deref().unwrap_or(&Usage::DEFAULT)
    }

    pub fn own_depth(&self) -> Option<&str> {
        match &self.values.depth {
            Some(MeshDepth::Own(buffer)) => Some(buffer),
            _ => None,
        }
    }

    /// `None` if the pass has no kind, or nothing to run.
    pub fn finish(mut self) -> Option<Pass> {
        Some(Pass {
            name: self.name().to_owned(),
            injection: self.point,
            injection_written: self.values.injection.is_some(),
            reads: self.reads.iter().map(Use::finish).collect(),
            writes: self.writes.iter().map(Use::finish).collect(),
            span: self.name_span(),
            kind: self.finish_kind()?,
            enabled: self.values.enabled,
            params: self.params,
            description: self.description,
        })
    }

    fn finish_kind(&mut self) -> Option<PassKind> {
        let (mode, usage) = (self.mode(), self.usage().to_vec());
        let values = &mut self.values;
        Some(match self.kind? {
            Kind::Fullscreen => match values.material.take() {
                Some(material) => PassKind::FullscreenMaterial(material),
                None => PassKind::Fullscreen(self.code.take()?),
            },
            Kind::Compute => {
                let first_write = self.writes.first().map_or("", |write| write.buffer()).to_owned();
                PassKind::Compute(ComputePass {
                    code: self.code.take()?,
                    threads: values.threads.or(self.group_size).unwrap_or(THREADS),
                    threads_written: values.threads.is_some(),
                    dispatch: values.dispatch.take().unwrap_or(Dispatch::Buffer { name: first_write, scale: 1.0 }),
                })
            }
            Kind::Mesh => {
                let filter = values.filter.take()?;
                PassKind::Mesh(MeshPass {
                    nanite: values.nanite.unwrap_or(default_nanite(&filter)),
                    filter,
                    material: values.material.take(),
                    mode,
                    depth: values.depth.take().unwrap_or(MeshDepth::TestScene),
                    cull: values.cull.unwrap_or(Cull::Auto),
                    blend: values.blend.unwrap_or(Blend::Replace),
                    usage,
                    nanite_value: values.nanite_value.unwrap_or(NANITE_VALUE),
                })
            }
            Kind::Clear => PassKind::Clear(values.value.unwrap_or_default()),
            Kind::Copy => PassKind::Copy,
        })
    }
}
