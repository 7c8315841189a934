//! From a compiled pipeline back to a `.dsp` file.

pub(crate) mod canonical;
pub(crate) mod compare;

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::pipeline::*;
use passlab_model::source::{FilePath, Span, TextEdit, apply_edits, resolve};

use crate::hlsl::TopLevel;
use crate::{bind, codes};

#[derive(Clone, Debug)]
pub struct DecompileOptions {
    /// The asset's name, for a comment on the first line.
    pub origin: Option<String>,
    /// The file that the pipeline was compiled from.
    pub source_path: FilePath,
    /// Where the text will be saved. Relative paths are rewritten to start there.
    pub output_path: FilePath,
}

#[derive(Clone, Debug)]
pub struct Decompiled {
    pub text: String,
    /// They name each value that text cannot express, and any difference that binding the text again shows.
    pub warnings: Vec<Diagnostic>,
}

pub fn decompile(pipeline: &Pipeline, options: &DecompileOptions) -> Decompiled {
    let pipeline = &rebased(pipeline, options);
    let mut warnings = inexpressible(pipeline);
    let origin = options.origin.iter().map(|origin| format!("Decompiled from {origin}"));
    let notes = origin.chain(warnings.iter().map(|(rule, message)| format!("{}: {message}", rule.code)));
    let mut text: String = notes.map(|note| format!("// {}\n", note.replace(char::is_control, " "))).collect();

    let declarations = canonical::pragma(pipeline)
        .into_iter()
        .chain(pipeline.parameters.iter().map(canonical::uniform))
        .chain(pipeline.buffers.iter().map(|buffer| canonical::buffer(pipeline, buffer)))
        .chain(pipeline.shared_hlsl.iter().map(|block| canonical::block(block, "")))
        .chain(pipeline.passes.iter().map(|pass| canonical::pass(pipeline, pass)));
    text += &declarations.map(|declaration| declaration + "\n").collect::<Vec<_>>().join("\n");

    warnings.extend(round_trip(pipeline, &options.output_path, &text));
    let place = Span::default().in_file(&options.output_path);
    Decompiled { text, warnings: warnings.into_iter().map(|(rule, message)| rule.at(place.clone(), message)).collect() }
}

fn round_trip(pipeline: &Pipeline, path: &FilePath, text: &str) -> Option<(Rule, String)> {
    let bound = bind(path, text, &[], None);
    if let Some(error) = bound.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let rule = if bound.file.has_errors() { codes::ROUND_TRIP_SYNTAX } else { codes::ROUND_TRIP_ERRORS };
        return Some((rule, format!("the decompiled text does not compile: {}: {}", error.code, error.message)));
    }
    let part = compare::difference(pipeline, &bound.pipeline)?;
    Some((codes::ROUND_TRIP_DIFFERS, format!("the decompiled text differs from the compiled pipeline in {part}")))
}

/// Finds the values that an edited pipeline can hold and that no `.dsp` text can express.
pub(crate) fn inexpressible(pipeline: &Pipeline) -> Vec<(Rule, String)> {
    let mut found = Vec::new();
    if pipeline.views.is_empty() {
        found.push((
            codes::INEXPRESSIBLE_VIEWS,
            "the pipeline runs in no kind of view, which `Views` cannot say".into(),
        ));
    }
    for pass in &pipeline.passes {
        let mesh = pass.mesh();
        let is_unnamed = |term: &FilterTerm| matches!(term, FilterTerm::Layer(names) if names.is_empty() || names.contains(&String::new()));
        let is_texture = |param: &Param| matches!(param.source, ParamSource::Constant(Value::Texture(_)));
        let cases = [
            (
                pass.code().and_then(PassCode::entry) == Some("")
                    || pass.material().is_some_and(|material| material.written.is_empty()),
                codes::INEXPRESSIBLE_CODE,
                "names no material or entry to run",
            ),
            (
                mesh.is_some_and(|mesh| mesh.filter.iter().flatten().any(is_unnamed)),
                codes::INEXPRESSIBLE_LAYER,
                "selects a layer that has no name",
            ),
            (mesh.is_some_and(|mesh| mesh.usage.is_empty()), codes::INEXPRESSIBLE_USAGE, "draws no kind of primitive"),
            (pass.params.iter().any(is_texture), codes::INEXPRESSIBLE_TEXTURE, "has a fixed texture as a param"),
            (
                mesh.is_some_and(|mesh| mesh.depth == MeshDepth::Own(String::new())),
                codes::INEXPRESSIBLE_DEPTH,
                "has its own depth but no buffer for it",
            ),
        ];
        let faults = cases.into_iter().filter(|(applies, ..)| *applies);
        found.extend(
            faults.map(|(_, rule, fault)| (rule, format!("pass `{}` {fault}, which a `.dsp` cannot say", pass.name))),
        );
    }
    found
}

/// Returns the pipeline with its relative shader paths and includes rewritten to start at the output's folder.
fn rebased(pipeline: &Pipeline, options: &DecompileOptions) -> Pipeline {
    let rebase_includes = |block: &mut HlslBlock| {
        let includes = TopLevel::new(&block.text, Span::new(0, block.text.len())).includes;
        let edits = includes.iter().filter(|include| !include.path.is_empty()).map(|include| {
            let (from, to) = (format!("\"{}\"", include.path), format!("\"{}\"", rebase(&include.path, options)));
            TextEdit { span: include.line, text: block.text[include.line.range()].replacen(&from, &to, 1) }
        });
        block.text = apply_edits(&block.text, &edits.collect::<Vec<_>>());
    };
    let mut pipeline = pipeline.clone();
    pipeline.shared_hlsl.iter_mut().for_each(rebase_includes);
    for code in pipeline.passes.iter_mut().filter_map(Pass::code_mut) {
        match code {
            PassCode::File { written, .. } => *written = rebase(written, options),
            PassCode::Block { block, .. } | PassCode::Body(block) => rebase_includes(block),
            PassCode::Shared { .. } => {}
        }
    }
    pipeline
}

fn rebase(written: &str, DecompileOptions { source_path, output_path, .. }: &DecompileOptions) -> String {
    let target = resolve(source_path, written);
    if written.starts_with(['/', '\\']) || target == resolve(output_path, written) {
        return written.to_owned();
    }
    let mut folder: Vec<&str> = output_path.split('/').collect();
    folder.pop();
    let parts: Vec<&str> = target.split('/').collect();
    let shared = folder.iter().zip(&parts).take_while(|(a, b)| a == b).count();
    match folder[shared..].contains(&"..") {
        // A relative path would lead through folders above the source root, whose names are not known here.
        true => format!("/Project/{target}"),
        false => "../".repeat(folder.len() - shared) + &parts[shared..].join("/"),
    }
}
