//! Shortcuts into a bound pass.

use passlab_model::pipeline::{ComputePass, FilterTerm, HlslBlock, MaterialReference, Pass, PassCode, PassKind};

pub(crate) trait PassParts {
    fn material(&self) -> Option<&MaterialReference>;
    fn code(&self) -> Option<&PassCode>;
    fn code_mut(&mut self) -> Option<&mut PassCode>;

    /// Its own `hlsl` block.
    fn block(&self) -> Option<&HlslBlock> {
        match self.code()? {
            PassCode::Block { block, .. } | PassCode::Body(block) => Some(block),
            PassCode::File { .. } | PassCode::Shared { .. } => None,
        }
    }
}

impl PassParts for Pass {
    fn material(&self) -> Option<&MaterialReference> {
        match &self.kind {
            PassKind::FullscreenMaterial(material) => Some(material),
            PassKind::Mesh(mesh) => mesh.material.as_ref(),
            _ => None,
        }
    }

    fn code(&self) -> Option<&PassCode> {
        match &self.kind {
            PassKind::Fullscreen(code) | PassKind::Compute(ComputePass { code, .. }) => Some(code),
            _ => None,
        }
    }

    fn code_mut(&mut self) -> Option<&mut PassCode> {
        match &mut self.kind {
            PassKind::Fullscreen(code) | PassKind::Compute(ComputePass { code, .. }) => Some(code),
            _ => None,
        }
    }
}

/// `None` for a block of statements, whose entry is generated.
pub(crate) fn entry(code: &PassCode) -> Option<&str> {
    match code {
        PassCode::File { entry, .. } | PassCode::Block { entry, .. } | PassCode::Shared { entry } => Some(entry),
        PassCode::Body(_) => None,
    }
}

pub(crate) fn filter_text(clauses: &[Vec<FilterTerm>], term: &dyn Fn(&FilterTerm) -> String) -> String {
    let clauses = clauses.iter().map(|clause| clause.iter().map(term).collect::<Vec<_>>().join(" & "));
    clauses.collect::<Vec<_>>().join(" | ")
}
