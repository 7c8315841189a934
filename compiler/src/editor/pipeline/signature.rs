//! The parameters of the call that the cursor is in.

use passlab_dsp::math::intrinsic;
use passlab_dsp::syntax::NumericType;
use passlab_dsp::words::{DepthWord, FilterWord, NaniteWord};
use passlab_model::Word;
use passlab_model::editor::{Signature, SignatureHelp};
use passlab_model::source::{FilePath, Span};

use super::context::Context;
use crate::editor::Editor;

pub(in crate::editor) fn signature_help(editor: &Editor, path: &FilePath, offset: u32) -> Option<SignatureHelp> {
    let file = editor.library.open(path)?;
    let (callee, active_parameter) = Context::new(&file, offset)?.open_call()?;
    Some(SignatureHelp { signatures: vec![signature(callee)?], active_signature: 0, active_parameter })
}

pub(super) fn signature(callee: &str) -> Option<Signature> {
    let function = intrinsic(callee).map(|math| (math.pins, math.pipeline_doc()));
    let (names, doc): (&[&str], &str) = match (callee, &function) {
        (_, Some((pins, doc))) => (pins, doc),
        ("Stencil", _) => (&["value", "mask = 255"], FilterWord::Stencil.doc()),
        ("Layer", _) => (&["name | ..."], FilterWord::Layer.doc()),
        ("List", _) => (&["name"], FilterWord::List.doc()),
        ("Own", _) => (&["buffer"], DepthWord::Own.doc()),
        ("AssignStencil", _) => (&["value"], NaniteWord::AssignStencil.doc()),
        _ => {
            let width = NumericType::parse(callee).filter(|ty| !ty.is_matrix)?.width;
            (&["x", "y", "z", "w"][..width], "A vector can stand for several components, and one number for all.")
        }
    };
    let mut start = callee.len() + 1;
    let parameters = names.iter().map(|name| {
        start += name.len() + 2;
        Span::new(start - name.len() - 2, start - 2)
    });
    Some(Signature {
        parameters: parameters.collect(),
        label: format!("{callee}({})", names.join(", ")),
        doc: doc.to_owned(),
    })
}
