//! The last step applies the file's suppressions, and decides which passes can still run.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::pipeline::Pipeline;

use super::Binder;
use super::pass_builder::PassBuilder;
use crate::codes::*;

/// These errors leave the pipeline incomplete. One is shown even if it is suppressed, when no other error explains why
/// nothing is built.
const BLOCKING: [Rule; 6] =
    [UNKNOWN_BUFFER, UNKNOWN_PASS_KIND, UNKNOWN_FORMAT, BAD_FILTER, MISSING_KEY, INTEGER_FORMAT];

/// Errors after which a pass still has a clear meaning, and can be compiled and run.
const RECOVERABLE: [Rule; 16] = [
    UNKNOWN_PASS_KEY,
    KEY_OF_OTHER_KIND,
    REPEATED_PASS_KEY,
    BAD_PASS_VALUE,
    UNKNOWN_INJECTION,
    UNKNOWN_PARAMETER,
    ENABLED_NOT_BOOL,
    NEVER_ENABLED,
    UNKNOWN_LAYER,
    READ_OF_GARBAGE,
    UNKNOWN_MATERIAL_INPUT,
    PRE_EXPOSED_DATA,
    MISSING_USAGE_FLAG,
    SCENE_COLOR_SIZE,
    REPEATED_PASS_BLOCK,
    USELESS_BLOCK,
];

fn is_among(rules: &[Rule], diagnostic: &Diagnostic) -> bool {
    rules.iter().any(|rule| rule.code == diagnostic.code)
}

impl Binder<'_> {
    pub(super) fn finish(mut self, mut passes: Vec<PassBuilder>) -> (Vec<Diagnostic>, Pipeline, Vec<Option<String>>) {
        let file = self.file;
        let mut all = file.diagnostics.clone();
        if !file.uncertain {
            all.append(&mut self.diagnostics);
        }
        // An error inside a pass stops that pass. Going backwards leaves the first such error as the reason.
        for error in all.iter().filter(|diagnostic| diagnostic.is_error() && !is_among(&RECOVERABLE, diagnostic)).rev()
        {
            let start = error.location.span.start;
            let index = passes.partition_point(|pass| pass.span.end <= start);
            if let Some(pass) = passes.get_mut(index).filter(|pass| pass.span.start <= start) {
                pass.fault = Some(error.message.clone());
            }
        }

        let declared = passes.len();
        let finish = |mut pass: PassBuilder| {
            let syntax_error = (pass.is_broken || file.uncertain).then(|| "it has a syntax error".to_owned());
            let fault = pass.fault.take().or(syntax_error);
            Some((pass.finish()?, fault))
        };
        let faults: Vec<Option<String>>;
        (self.pipeline.passes, faults) = passes.into_iter().filter_map(finish).unzip();
        self.pipeline.buffers = self.buffers.into_iter().map(|declared| declared.buffer).collect();

        // If suppression would hide every error of a pipeline that cannot be built, the errors that explain it stay.
        let all_errors_suppressed =
            all.iter().all(|diagnostic| !diagnostic.is_error() || file.suppressions.covers(diagnostic));
        let has_gaps = self.gaps.any || file.uncertain;
        let lacks_pass = faults.len() < declared && !all.iter().any(|diagnostic| is_among(&BLOCKING, diagnostic));
        let is_needed = |error: &Diagnostic| {
            all_errors_suppressed && error.is_error() && (has_gaps || lacks_pass || is_among(&BLOCKING, error))
        };
        all.retain(|diagnostic| !file.suppressions.covers(diagnostic) || is_needed(diagnostic));
        (all, self.pipeline, faults)
    }
}
