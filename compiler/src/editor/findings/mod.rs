//! Puts a finding of the check under Unreal's conditions into words: where it is, when it happens, and what to write.

pub mod codes;
mod flow;
mod suspects;

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::pipeline::{Pass, PassKind};
use passlab_model::scene::Condition;
use passlab_model::source::{Location, Span};
use passlab_model::verify::{Fault, Finding};

use self::suspects::{Suspect, Suspects};
use super::{Editor, hlsl};
use crate::shader::Request;
use crate::shader::pass::PipelineCode;

const FIND_THE_VIEW: &str = "read with `DreamPassSample` and `DreamPassLoad`, give the scene's helpers \
    `DreamPassSceneUV(UV)`, and take the view's size from `DP_ViewRect` or `View.ViewSizeAndInvSize`";
const FIND_THE_VIEW_IN_MATERIAL: &str = "in a `@custom` body, give `SceneTextureLookup` \
    `ViewportUVToSceneTextureUV(UV, Id)`; give nodes a UV of the view, and step it by `1 / UE.ViewSize()`";
const FIND_THE_VIEW_ON_MESH: &str = "in a `@custom` body, take the place in the view from `GetViewportUV(Parameters)` \
    or `GetPixelPosition(Parameters)`, and the view's size from `View.ViewSizeAndInvSize`";
const CLAMP: &str =
    "clamp the view's UV: `clamp(UV, 0.5 * View.ViewSizeAndInvSize.zw, 1 - 0.5 * View.ViewSizeAndInvSize.zw)`";

impl Editor<'_> {
    /// `defines` are those that the pipeline was compiled with.
    pub fn explain(&self, finding: &Finding, defines: &[(String, String)]) -> Diagnostic {
        let Finding { pipeline: path, pass: name, fault, .. } = finding;
        let text = self.sources.read(path).unwrap_or_default();
        let pipeline = passlab_dsp::bind(path, &text, defines, None).pipeline;
        let pass = pipeline.passes.iter().find(|pass| pass.name == *name);
        let at_pass = pass.map_or(Span::default(), |pass| pass.span).in_file(path);

        let suspect = pass.and_then(|pass| match fault {
            Fault::UnclearedBuffer { buffer } => {
                Some(Suspect { location: pipeline.buffer(buffer)?.span.in_file(path), help: None })
            }
            _ => {
                let request = PipelineCode::new(path, &text, &pipeline).request(pass, self.sources).ok();
                let request = request.or_else(|| hlsl::custom_functions(self, finding.material.as_ref()?));
                let in_code = request.and_then(|request| self.suspect(&request, pass, fault));
                in_code.or_else(|| self.suspect_node(finding))
            }
        });
        let (rule, problem, help) = describe(finding, pass);
        let diagnostic = |location: Location| rule.at(location, format!("pass `{name}` {problem}"));
        match suspect {
            Some(Suspect { location, help: own_help }) => {
                diagnostic(location).with_label(at_pass, "in this pass").with_help(own_help.unwrap_or(help))
            }
            None => diagnostic(at_pass).with_help(help),
        }
    }

    /// A node of the material that gives the size of the whole texture.
    fn suspect_node(&self, finding: &Finding) -> Option<Suspect> {
        let Fault::Misplaced { condition: Condition::Padded, .. } = finding.fault else { return None };
        let file = self.library.open(finding.material.as_ref()?)?;
        file.tokens.iter().find_map(|token| {
            let help = match &file.text[token.span.range()] {
                "SceneTexelSize" => "this is a texel of the whole texture, and nodes take a UV of the view: step it by `1 / UE.ViewSize()`",
                "BufferSize" => "this is the size of the whole texture; the view's size is `UE.ViewSize()`",
                _ => return None,
            };
            Some(Suspect { location: token.span.in_file(&file.path), help: Some(help.to_owned()) })
        })
    }

    fn suspect(&self, request: &Request, pass: &Pass, fault: &Fault) -> Option<Suspect> {
        let parsed = request.parse(self.sources);
        let suspects = Suspects::new(&parsed, request.entry.as_deref(), pass);
        match fault {
            Fault::Misplaced { condition, .. } => suspects.misplaced(*condition),
            Fault::ReadsOutside { condition, far: true, .. } => {
                let found = suspects.unconverted(*condition).or_else(|| suspects.other_resolution());
                found.or_else(|| suspects.unclamped())
            }
            Fault::ReadsOutside { far: false, .. } => suspects.other_resolution().or_else(|| suspects.unclamped()),
            Fault::UnsetVariable { name, .. } => suspects.unset(name.as_deref()?),
            Fault::NotANumber { .. } => suspects.not_a_number(),
            Fault::LoopCutShort => suspects.long_loop(),
            Fault::UnclearedBuffer { .. } | Fault::Unstable { .. } => None,
        }
    }
}

fn occasion(condition: Condition) -> &'static str {
    match condition {
        Condition::Padded => {
            "under `padded`, when the scene's textures are larger than the view, as they usually are in Unreal's editor"
        }
        Condition::Offset => "under `offset`, when the view does not start at texel 0, as in Unreal's split screen",
        Condition::Garbage => "under `garbage`, when undefined memory is not 0, as on Direct3D",
    }
}

/// Returns the rule, what the pass does wrong, and the advice for when no line can be told.
fn describe(Finding { fault, material, .. }: &Finding, pass: Option<&Pass>) -> (Rule, String, String) {
    let garbage = occasion(Condition::Garbage);
    let (rule, problem, help) = match fault {
        Fault::Misplaced { condition, buffer, percent } => (
            codes::MISPLACED,
            format!("writes other values to {percent}% of {buffer} {}", occasion(*condition)),
            match pass.map(|pass| &pass.kind) {
                Some(PassKind::Mesh(_)) => FIND_THE_VIEW_ON_MESH,
                _ if material.is_some() => FIND_THE_VIEW_IN_MATERIAL,
                _ => FIND_THE_VIEW,
            },
        ),
        Fault::ReadsOutside { condition, buffer, percent, far } => (
            if *far { codes::READS_FAR_OUTSIDE } else { codes::READS_JUST_OUTSIDE },
            format!("reads outside the view for {percent}% of {buffer}, which shows {}", occasion(*condition)),
            CLAMP,
        ),
        Fault::UnsetVariable { name, buffer } => {
            let variable = name.as_ref().map_or("a variable".to_owned(), |name| format!("`{name}`"));
            let problem = format!("reads {variable} before it is set, so {buffer} differs {garbage}");
            (codes::UNSET_VARIABLE, problem, "give every variable a value before it is read")
        }
        Fault::UnclearedBuffer { buffer } => (
            codes::UNCLEARED_BUFFER,
            format!("does not overwrite all of {buffer}, which has `Clear = None`, so the result differs {garbage}"),
            "give the buffer a `Clear` value, or write every texel before any is read",
        ),
        Fault::NotANumber { buffer, frame } => (
            codes::NOT_A_NUMBER,
            format!("writes NaN to {buffer} in frame {frame}"),
            "look for 0 / 0, infinity over infinity, `normalize` of a zero vector, and `pow`, `sqrt` or `log` of a negative number",
        ),
        Fault::LoopCutShort => (
            codes::LOOP_CUT_SHORT,
            "has loops that ran out of their budget and were cut short, which Unreal does not do".to_owned(),
            "make sure that they end; if they do, raise `loop_budget` under [view] in scene.toml",
        ),
        Fault::Unstable { buffer } => (
            codes::UNSTABLE,
            format!("writes other values to {buffer} each time that it runs, so it could not be checked"),
            "let only one thread write each texel, and put a barrier between writing and reading `groupshared` memory",
        ),
    };
    (rule, problem, help.to_owned())
}
