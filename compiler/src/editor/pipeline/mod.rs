//! Completion, hover, signature help, go to definition, references and rename for `.dsp` files.

mod complete;
mod context;
mod describe;
mod references;
mod rename;
mod signature;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::Arc;

use passlab_dsp::mentions::{Mention, Role, mentions};
use passlab_dsp::syntax::{self, DeclarationKind, TokenKind};
use passlab_dsp::{Bound, MaterialFacts, MaterialLookup};
use passlab_model::pipeline::Pass;
use passlab_model::source::FilePath;

pub(super) use self::complete::complete;
pub(super) use self::describe::{definition, hover};
pub(super) use self::references::references;
pub(super) use self::rename::rename;
pub(super) use self::signature::signature_help;
pub(super) use self::uses::{HlslSource, code_of, with_includes};
use super::Editor;

/// A pipeline file, bound as far as its errors allow.
struct Document<'a> {
    editor: &'a Editor<'a>,
    bound: Arc<Bound>,
}

impl<'a> Document<'a> {
    fn open(editor: &'a Editor<'a>, path: &FilePath) -> Option<Self> {
        Some(Self { editor, bound: editor.pipeline(path)? })
    }

    /// What the word at the cursor stands for. In code that does not parse, a declared name is known by its spelling.
    fn mention_at(&self, offset: u32) -> Option<Mention> {
        let file = &self.bound.file;
        let all = mentions(file);
        if let Some(found) = all.iter().find(|mention| mention.span.touches(offset)) {
            return Some(found.clone());
        }
        let word =
            file.tokens.iter().find(|token| token.kind == TokenKind::Identifier && token.span.touches(offset))?;
        let is_global = |mention: &Mention| mention.declares && matches!(mention.role, Role::Variable | Role::Buffer);
        let declared = all.into_iter().find(|mention| is_global(mention) && mention.name == file.slice(word.span))?;
        let is_broken = file.broken_spans().iter().any(|broken| broken.touches(offset));
        is_broken.then_some(Mention { span: word.span, declares: false, ..declared })
    }

    /// The syntax of the pass around `offset`, and the bound pass if it is complete enough to have one.
    fn pass_at(&self, offset: u32) -> Option<(&syntax::Pass, Option<&Pass>)> {
        let declaration = self.bound.file.declarations.iter().rfind(|declaration| declaration.span.start <= offset)?;
        let DeclarationKind::Pass(written) = &declaration.kind else { return None };
        Some((written, self.bound.pipeline.passes.iter().find(|pass| pass.span == written.name.span)))
    }

    fn material(&self, written: &str) -> Option<MaterialFacts> {
        match self.editor.library.lookup(written) {
            MaterialLookup::Found(material) => Some(material),
            _ => None,
        }
    }
}
