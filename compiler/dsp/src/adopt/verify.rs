//! Checks that an edited file says what was wanted.

use std::collections::BTreeMap;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::pipeline::{HlslBlock, Pipeline};
use passlab_model::source::Span;

use crate::decompile::canonical::{self, KeyText};
use crate::decompile::compare;
use crate::syntax::SourceFile;
use crate::{Bound, codes};

/// `implied` is `wanted` with the injection points and resolutions that follow from its changes.
pub(super) fn check(
    before: &Bound,
    wanted: &Pipeline,
    implied: &Pipeline,
    after: &Bound,
) -> Result<(), Box<Diagnostic>> {
    // An error that appears or disappears changes how other parts bind, so with errors only the changed values are
    // compared.
    let wrong = if before.has_errors() || after.has_errors() {
        unwritten_change(&before.pipeline, wanted, &after.pipeline)
    } else {
        compare::difference(implied, &after.pipeline)
    };
    let parses_differently = !parses_alike(&before.file, &after.file);
    let Some(part) = wrong.or_else(|| parses_differently.then(|| "the file".to_owned())) else { return Ok(()) };
    let cause = new_error(before, after).or(after.diagnostics.iter().find(|diagnostic| diagnostic.is_error()));
    let cause = cause.map(|cause| format!(": {}", cause.message)).unwrap_or_default();
    let message = format!("{part} cannot be written that way{cause}");
    Err(Box::new(codes::ADOPT_INVALID.at(before.file.locate(Span::default()), message)))
}

/// Finds the first error whose message occurs more often in `after` than in `before`.
pub(super) fn new_error<'a>(before: &Bound, after: &'a Bound) -> Option<&'a Diagnostic> {
    let mut known: BTreeMap<&str, isize> = BTreeMap::new();
    for diagnostic in &before.diagnostics {
        *known.entry(&diagnostic.message).or_default() += 1;
    }
    after.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).find(|error| {
        known.get_mut(error.message.as_str()).is_none_or(|count| {
            *count -= 1;
            *count < 0
        })
    })
}

/// Whether the edits left the same text unparsed and added no syntax error.
pub(super) fn parses_alike(before: &SourceFile, after: &SourceFile) -> bool {
    fn broken(file: &SourceFile) -> Vec<&str> {
        let spans = file.broken_spans().into_iter();
        let mut texts: Vec<&str> = spans.filter_map(|span| file.text.get(span.range())).collect();
        texts.order();
        texts
    }
    let errors = |file: &SourceFile| file.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    errors(after) <= errors(before) && broken(before) == broken(after)
}

/// Names a part that should have changed from `old`, and that does not have its `wanted` value in `result`.
fn unwritten_change(old: &Pipeline, wanted: &Pipeline, result: &Pipeline) -> Option<String> {
    let [old, wanted, result] = [old, wanted, result].map(values);
    let is_wrong = |key: &&(String, &str)| wanted.get(*key) != old.get(*key) && wanted.get(*key) != result.get(*key);
    wanted.keys().chain(old.keys()).find(is_wrong).map(|(part, _)| part.clone())
}

/// The canonical text of every value, by its declaration and its key.
fn values(pipeline: &Pipeline) -> BTreeMap<(String, &'static str), String> {
    let mut values = BTreeMap::new();
    let mut add = |part: String, keys: Vec<KeyText>, others: Vec<(&'static str, String)>| {
        let all = keys.into_iter().map(|entry| (entry.key, entry.text)).chain(others);
        values.extend(all.map(|(key, text)| ((part.clone(), key), text)));
    };
    let code = |block: Option<&HlslBlock>| ("hlsl", block.map(|block| canonical::block(block, "")).unwrap_or_default());
    add("`#pragma pipeline`".into(), canonical::pragma_keys(pipeline), Vec::new());
    add("the file's `hlsl` block".into(), Vec::new(), vec![code(pipeline.shared_hlsl.as_ref())]);
    for parameter in &pipeline.parameters {
        add(format!("uniform `{}`", parameter.name), Vec::new(), vec![("uniform", canonical::uniform(parameter))]);
    }
    for buffer in &pipeline.buffers {
        let others = vec![("format", buffer.format.to_string()), ("desc", buffer.description.clone())];
        add(format!("buffer `{}`", buffer.name), canonical::buffer_keys(pipeline, buffer), others);
    }
    for (index, pass) in pipeline.passes.iter().enumerate() {
        let mut others = vec![
            ("index", index.to_string()),
            ("kind", pass.kind.word().to_string()),
            ("desc", pass.description.clone()),
            code(pass.block()),
        ];
        others
            .extend(["read", "write", "param"].into_iter().zip(canonical::bindings(pass).map(|group| group.concat())));
        add(format!("pass `{}`", pass.name), canonical::pass_keys(pipeline, pass), others);
    }
    values
}
