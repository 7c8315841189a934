//! Improves the diagnostics of a pass's HLSL with what is known of its pipeline.

use passlab_model::Word;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::BuiltIn;
use passlab_model::pipeline::{ParamSource, Pass, PassCode, PassKind, Pipeline};
use passlab_model::shader::Stage;
use passlab_model::source::{FilePath, Location, Sources, Span, TextEdit};

use super::headers::Header;
use super::{Built, codes};

/// A pass, in its file.
pub(crate) struct PassContext<'a> {
    pub path: &'a FilePath,
    pub text: &'a str,
    pub pipeline: &'a Pipeline,
    pub pass: &'a Pass,
}

impl PassContext<'_> {
    pub fn advise(&self, built: &mut Built, sources: &dyn Sources) {
        for diagnostic in &mut built.diagnostics {
            match diagnostic.unknown_variable.clone() {
                Some(name) if diagnostic.code == codes::NEEDS_INCLUDE.code => {
                    self.offer_include(&name, diagnostic, sources)
                }
                Some(name) => self.explain_unknown(&name, diagnostic),
                None => {}
            }
        }
        if let Some((_, shader)) = built.shader.as_ref().filter(|(_, shader)| shader.stage == Stage::Pixel) {
            built.diagnostics.extend(self.check_targets(shader.targets));
        }
    }

    /// Adds help for an unknown variable that is a name in the pipeline, or in another kind of pass.
    fn explain_unknown(&self, name: &str, diagnostic: &mut Diagnostic) {
        let (pass, pipeline) = (self.pass, self.pipeline);
        let is_compute = matches!(pass.kind, PassKind::Compute(_));
        let is_body = matches!(pass.code(), Some(PassCode::Body(_)));
        let writes = if is_compute || is_body { &pass.writes[..] } else { &[] };
        let slot = pass.reads.iter().chain(writes).find(|binding| binding.buffer == name).map(|binding| &binding.slot);
        let param = pass
            .params
            .iter()
            .find(|param| matches!(&param.source, ParamSource::Parameter { name: source, .. } if source == name));
        let help = match (slot.or(param.map(|param| &param.name)), name) {
            (Some(bound), _) if bound == name => return,
            (Some(bound), _) => return self.offer_name("the pass binds it as", name, bound, diagnostic),
            _ if !is_compute && pass.writes.iter().any(|write| write.slot == name) => {
                "an entry of your own gives its writes through `SV_Target0` to `SV_Target3`".to_owned()
            }
            _ if pipeline.parameter(name).is_some() => return self.offer_param(name, diagnostic),
            _ if BuiltIn::parse(name) == Some(BuiltIn::CustomStencil) => "use `CalcSceneCustomStencil`".to_owned(),
            _ if pipeline.format_of(name).is_some() => format!("to read that buffer, add `read {name};` to the pass"),
            (_, "DreamPassWeight") => return self.offer_name("HLSL calls it", name, "DP_Weight", diagnostic),
            (_, "UV") if is_compute && is_body => {
                "a compute pass has `Id`: use `(Id.xy + 0.5) / DP_DispatchSize.xy`".to_owned()
            }
            (_, "Pixel" | "SvPosition") if is_compute && is_body => {
                "a compute pass has `Id`: use `Id.xy + 0.5`".to_owned()
            }
            (_, "Id") if is_body => "a fullscreen pass has `Pixel` and `UV`".to_owned(),
            (_, "UV" | "Pixel" | "Id") if !is_body && diagnostic.help.is_none() => {
                "only a block of plain statements has that name: a function takes it as a parameter".to_owned()
            }
            _ => return,
        };
        (diagnostic.help, diagnostic.fix) = (Some(help), None);
    }

    fn offer_include(&self, name: &str, diagnostic: &mut Diagnostic, sources: &dyn Sources) {
        let (Some(header), Location { path, span }) = (Header::declaring(name), &diagnostic.location) else { return };
        let edit = match (self.pass.code(), &self.pipeline.shared_hlsl) {
            _ if path != self.path => header.edit_of_file(&sources.read(path).unwrap_or_default()),
            (Some(PassCode::Block { block, .. }), _) if block.span.touches(span.start) => {
                header.edit_of_block(self.text, block.span)
            }
            (_, Some(shared)) => header.edit_of_block(self.text, shared.span),
            (_, None) => header.edit_of_pipeline(self.text),
        };
        if matches!(self.pass.code(), Some(PassCode::Body(block)) if path == self.path && block.span.touches(span.start))
        {
            diagnostic.help =
                Some("a block of statements cannot include, so the line goes in the file's `hlsl` block".to_owned());
        }
        *diagnostic = diagnostic.clone().with_fix(format!("Add `{}`", header.directive()), vec![edit]);
    }

    fn offer_name(&self, help: &str, written: &str, meant: &str, diagnostic: &mut Diagnostic) {
        (diagnostic.help, diagnostic.fix) = (Some(format!("{help} `{meant}`")), None);
        // Other passes may run the same text with other bindings, unless it is this pass's own block.
        let Location { path, span } = &diagnostic.location;
        let is_own = path == self.path && self.pass.block().is_some_and(|block| block.span.touches(span.start));
        if is_own && self.text.get(span.range()) == Some(written) {
            *diagnostic = diagnostic.clone().with_replacement(meant);
        }
    }

    fn offer_param(&self, name: &str, diagnostic: &mut Diagnostic) {
        let statement = format!("param {name} = {name};");
        (diagnostic.help, diagnostic.fix) =
            (Some(format!("a uniform reaches HLSL through `{statement}` in the pass")), None);
        let (Some(PassCode::Body(block) | PassCode::Block { block, .. }), Some(write)) =
            (self.pass.code(), self.pass.writes.last())
        else {
            return;
        };
        if diagnostic.location.path == *self.path && block.span.touches(diagnostic.location.span.start) {
            // The statement goes after the other params, so that they keep their places in `DP_Params`.
            let last = self.pass.params.last().map_or(write.span, |param| param.span);
            let before = &self.text[..last.start as usize];
            let blanks = &before[before.trim_end().len()..];
            let separator = blanks.rfind("\r\n").or(blanks.rfind(['\r', '\n'])).map_or(" ", |at| &blanks[at..]);
            let edit =
                TextEdit { span: Span { start: last.end, end: last.end }, text: format!("{separator}{statement}") };
            *diagnostic = diagnostic.clone().with_fix(format!("Add `{statement}`"), vec![edit]);
        }
    }

    fn check_targets(&self, targets: u8) -> Vec<Diagnostic> {
        let writes = &self.pass.writes;
        let check = |index: usize| match (writes.get(index), targets >> index & 1 == 1) {
            (Some(write), false) => {
                Some((write.span, format!("the entry has no `SV_Target{index}`, so this writes nothing")))
            }
            (None, true) => {
                Some((self.pass.span, format!("the pass has no `write` for the entry's `SV_Target{index}`")))
            }
            _ => None,
        };
        let faults = (0..u8::BITS as usize).filter_map(check);
        faults.map(|(span, message)| codes::TARGET_MISMATCH.at(span.in_file(self.path), message)).collect()
    }
}
