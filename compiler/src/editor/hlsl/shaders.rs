//! Finds the shaders that a piece of HLSL is part of, since its names mean nothing without them.

use passlab_dsp::syntax::{DeclarationKind, FunctionBody, SourceFile};
use passlab_hlsl::Chunk;
use passlab_model::order::Order;
use passlab_model::shader::Stage;
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Sources, Span};

use crate::editor::Editor;
use crate::shader::pass::{PipelineCode, unbound_request};
use crate::shader::{Request, engine};

/// Chooses the shader in whose context the code at the cursor is analysed.
pub(super) fn at(editor: &Editor, path: &FilePath, offset: u32) -> Option<Request> {
    let text = editor.sources.read(path)?;
    let cursor = Span { start: offset, end: offset }.in_file(path);
    match FileKind::of(path)? {
        FileKind::Pipeline => of_pipeline(editor, path).into_iter().find(|request| request.holds(&cursor)),
        FileKind::Hlsl => {
            let sections = editor.with_sections(|cache| cache.of(&Chunk::file(path.clone(), text)));
            let around = sections.list[sections.index_at(offset)].function.as_ref().map(|name| &*name.text);
            let mut requests = of_all_pipelines(editor);
            requests.order_by_key(|request| request.entry.as_deref() != around);
            requests.into_iter().find(|request| reads(editor, request, path)).or_else(|| alone(editor.sources, path))
        }
        _ => of_material(&*editor.library.open(path)?, offset),
    }
}

/// The `@custom` functions of a material's own file, if it has any.
pub(in crate::editor) fn custom_functions(editor: &Editor, path: &FilePath) -> Option<Request> {
    let file = editor.library.open(path)?;
    of_material(&file, file.raw_blocks.last()?.start)
}

/// Lists every shader that has text from this file. A file that no pass uses counts as a shader of its own.
pub(super) fn reading(editor: &Editor, path: &FilePath) -> Vec<Request> {
    if FileKind::of(path) == Some(FileKind::Pipeline) {
        return of_pipeline(editor, path);
    }
    let mut requests = of_all_pipelines(editor);
    requests.retain(|request| reads(editor, request, path));
    if requests.is_empty() { Vec::from_iter(alone(editor.sources, path)) } else { requests }
}

fn reads(editor: &Editor, request: &Request, path: &FilePath) -> bool {
    editor.with_sections(|cache| request.reads(path, editor.sources, cache))
}

fn alone(sources: &dyn Sources, path: &FilePath) -> Option<Request> {
    let mut request = unbound_request(Span::default().in_file(path));
    request.add_shared(&[Chunk::file(path.clone(), sources.read(path)?)]);
    Some(request)
}

pub(super) fn of_all_pipelines(editor: &Editor) -> Vec<Request> {
    editor.pipeline_paths().flat_map(|pipeline| of_pipeline(editor, pipeline)).collect()
}

/// The shared code by itself comes first, as it may use no pass's bindings.
fn of_pipeline(editor: &Editor, path: &FilePath) -> Vec<Request> {
    let Some(bound) = editor.pipeline(path) else { return Vec::new() };
    let code = PipelineCode::new(path, &bound.file.text, &bound.pipeline);
    let passes = bound.pipeline.passes.iter().filter_map(|pass| code.request(pass, editor.sources).ok());
    code.shared_request().into_iter().chain(passes).collect()
}

/// A `@custom` function is valid HLSL from its return type on. The file's other `@custom` functions go before it,
/// because it may call them.
fn of_material(file: &SourceFile, offset: u32) -> Option<Request> {
    let (path, text) = (&file.path, &*file.text);
    let body = *file.raw_blocks.iter().find(|block| block.touches(offset))?;
    let mut functions = Vec::new();
    for declaration in &file.declarations {
        if let DeclarationKind::Function(function) = &declaration.kind
            && matches!(function.body, FunctionBody::Custom(_))
        {
            functions.push((function, Span { start: function.return_type.span.start, ..declaration.span }));
        }
    }
    functions.order_by_key(|(_, span)| span.touches(offset));
    let (current, _) = functions.last()?;
    let textures = current.parameters.iter().filter(|parameter| parameter.ty.text.contains("Texture"));
    let sampler = |name: &str, location: Location| {
        Chunk::generated(format!("// The sampler that goes with {name}.\nSamplerState {name}Sampler;"), location)
    };
    let samplers =
        textures.map(|parameter| &parameter.declarator.name).map(|name| sampler(&name.text, name.span.in_file(path)));
    let lines = LineIndex::new(text);
    let code = functions.iter().map(|(_, span)| Chunk::excerpt(&span.in_file(path), &lines));
    let parameters = "// The pixel that is being shaded. At the vertices it is an FMaterialVertexParameters.\n\
        static FMaterialPixelParameters Parameters;";
    let engine = engine::CUSTOM.iter().cloned().chain([Chunk::library("/Engine/Generated/Parameters.ush", parameters)]);
    Some(Request::new(Stage::Pixel, "", body.in_file(path), engine.chain(samplers).chain(code).collect()))
}
