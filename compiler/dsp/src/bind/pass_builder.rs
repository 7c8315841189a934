//! A pass while it is being bound.

use passlab_model::Word;
use passlab_model::frame::Injection;
use passlab_model::keys::{Key, PassKey};
use passlab_model::pipeline::*;
use passlab_model::source::Span;

use crate::hlsl::TopLevel;
use crate::syntax::{self, PassStatementKind};

const THREADS: [u32; 3] = [8, 8, 1];

pub(crate) fn default_mode(has_material: bool) -> MeshMode {
    if has_material { MeshMode::Override } else { MeshMode::Own }
}

pub(crate) fn default_nanite(filter: &[Vec<FilterTerm>]) -> Nanite {
    let tests_stencil = filter.iter().flatten().any(|term| matches!(term, FilterTerm::Stencil { .. }));
    if tests_stencil { Nanite::StencilMask } else { Nanite::Skip }
}

/// A `read` or a `write` statement, which may be invalid.
#[derive(Clone, Copy)]
pub(super) struct BufferUse<'a> {
    pub binding: &'a syntax::Binding,
    pub span: Span,
}

impl<'a> BufferUse<'a> {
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

/// The values of a pass's special keys. Each is `None` if the key is absent or its value is bad.
#[derive(Default)]
pub(super) struct SpecialValues {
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
    pub nanite: Option<Nanite>,
}

pub(super) struct PassBuilder<'a> {
    pub syntax: &'a syntax::Pass,
    /// Covers the whole declaration.
    pub span: Span,
    /// The pass that is being built. Plain keys are stored in it as they are bound, and `finish` adds the rest.
    pub output: Pass,
    pub kind: Option<KindWord>,
    /// A statement did not parse, so the checks for missing parts are skipped.
    pub is_broken: bool,
    /// The statement of each key that is written.
    pub written: Vec<(PassKey, Span)>,
    pub values: SpecialValues,
    pub point: Injection,
    pub reads: Vec<BufferUse<'a>>,
    pub writes: Vec<BufferUse<'a>>,
    pub params: Vec<Param>,
    pub block: Option<syntax::HlslBlock>,
    /// The top level of `block`. It is empty unless the pass runs that block.
    pub top_level: TopLevel,
    pub code: Option<PassCode>,
    /// The entry's `[numthreads]`.
    pub group_size: Option<[u32; 3]>,
    /// The reason why the pass cannot run, for cases in which no error inside it gives one.
    pub fault: Option<String>,
}

impl<'a> PassBuilder<'a> {
    pub fn new(syntax: &'a syntax::Pass, span: Span, description: String) -> Self {
        let kind = KindWord::parse(&syntax.kind.text);
        let blank = match kind {
            Some(KindWord::Fullscreen) => PassKind::Fullscreen(PassCode::default()),
            Some(KindWord::Compute) => PassKind::Compute(ComputePass::default()),
            Some(KindWord::Mesh) => PassKind::Mesh(MeshPass::default()),
            Some(KindWord::Clear) => PassKind::Clear(Default::default()),
            Some(KindWord::Copy) | None => PassKind::Copy,
        };
        let (name, name_span) = (syntax.name.text.clone(), syntax.name.span);
        Self {
            syntax,
            span,
            output: PassKey::with_defaults(Pass { name, kind: blank, description, span: name_span, ..Pass::default() }),
            kind,
            is_broken: syntax.statements.iter().any(|statement| matches!(statement.kind, PassStatementKind::Broken)),
            written: Vec::new(),
            values: SpecialValues::default(),
            point: Injection::default(),
            reads: Vec::new(),
            writes: Vec::new(),
            params: Vec::new(),
            block: None,
            top_level: TopLevel::default(),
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

    /// Where to report a problem with `key`: at its statement if it is written, and otherwise at the pass's name.
    pub fn place(&self, key: PassKey) -> Span {
        self.statement(key).unwrap_or(self.name_span())
    }

    pub fn is_compute(&self) -> bool {
        self.kind == Some(KindWord::Compute)
    }

    pub fn runs_hlsl(&self) -> bool {
        self.is_compute() || (self.kind == Some(KindWord::Fullscreen) && self.statement(PassKey::Material).is_none())
    }

    pub fn runs_material(&self) -> bool {
        self.kind == Some(KindWord::Fullscreen)
            && self.values.material.is_some()
            && self.statement(PassKey::Shader).is_none()
    }

    pub fn mode(&self) -> MeshMode {
        self.values.mode.unwrap_or(default_mode(self.statement(PassKey::Material).is_some()))
    }

    pub fn usage(&self) -> &[Usage] {
        self.output.mesh().map_or(&[], |mesh| &mesh.usage)
    }

    pub fn own_depth(&self) -> Option<&str> {
        match &self.values.depth {
            Some(MeshDepth::Own(buffer)) => Some(buffer),
            _ => None,
        }
    }

    /// Returns `None` if the pass has no valid kind, or lacks the code or the filter that it needs.
    pub fn finish(self) -> Option<Pass> {
        self.kind?;
        let default_mode = default_mode(self.statement(PassKey::Material).is_some());
        // Every field is named, so that a new special key cannot be bound and then left out.
        let SpecialValues {
            injection,
            enabled,
            material,
            shader: _,
            entry: _,
            threads,
            dispatch,
            filter,
            mode,
            depth,
            nanite,
        } = self.values;
        let mut pass = Pass {
            injection: self.point,
            injection_written: injection.is_some(),
            enabled,
            reads: self.reads.iter().map(BufferUse::finish).collect(),
            writes: self.writes.iter().map(BufferUse::finish).collect(),
            params: self.params,
            ..self.output
        };
        match &mut pass.kind {
            PassKind::Fullscreen(_) | PassKind::FullscreenMaterial(_) => {
                pass.kind = match material {
                    Some(material) => PassKind::FullscreenMaterial(material),
                    None => PassKind::Fullscreen(self.code?),
                };
            }
            PassKind::Compute(compute) => {
                let first_write = self.writes.first().map_or("", |write| write.buffer()).to_owned();
                compute.code = self.code?;
                compute.threads = threads.or(self.group_size).unwrap_or(THREADS);
                compute.threads_written = threads.is_some();
                compute.dispatch = dispatch.unwrap_or(Dispatch::Buffer { name: first_write, scale: 1.0 });
            }
            PassKind::Mesh(mesh) => {
                mesh.filter = filter?;
                mesh.material = material;
                mesh.mode = mode.unwrap_or(default_mode);
                mesh.depth = depth.unwrap_or(MeshDepth::TestScene);
                mesh.nanite = nanite.unwrap_or(default_nanite(&mesh.filter));
            }
            PassKind::Clear(_) | PassKind::Copy => {}
        }
        Some(pass)
    }
}
