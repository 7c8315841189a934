//! Finds the shaders that a piece of HLSL is part of, since its names mean nothing without them.

use passlab_dsp::syntax::{DeclarationKind, FunctionBody};
use passlab_hlsl::Chunk;
use passlab_model::shader::Stage;
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Sources, Span};

use crate::shader::pass::{PipelineCode, unbound_request};
use crate::shader::{Request, SectionCache};

/// The one shader that best explains the cursor.
pub(super) fn at(sources: &dyn Sources, path: &FilePath, offset: u32, cache: &mut SectionCache) -> Option<Request> {
    let text = sources.read(path)?;
    let cursor = Span { start: offset, end: offset }.in_file(path);
    match FileKind::of(path)? {
        FileKind::Pipeline => of_pipeline(sources, path).into_iter().find(|request| request.holds(&cursor)),
        FileKind::Hlsl => {
            let sections = cache.of(&Chunk::file(path.clone(), text));
            let around = sections.list[sections.index_at(offset)].function.as_ref().map(|name| &*name.text);
            let mut requests = of_all_pipelines(sources);
            requests.sort_by_key(|request| request.entry.as_deref() != around);
            requests.into_iter().find(|request| request.reads(path, sources, cache)).or_else(|| alone(sources, path))
        }
        _ => of_material(path, &text, offset),
    }
}

/// Every shader that has text from this file. A shader file that no pass uses is one by itself.
pub(super) fn reading(sources: &dyn Sources, path: &FilePath) -> Vec<Request> {
    if FileKind::of(path) == Some(FileKind::Pipeline) {
        return of_pipeline(sources, path);
    }
    let (mut requests, mut cache) = (of_all_pipelines(sources), SectionCache::default());
    requests.retain(|request| request.reads(path, sources, &mut cache));
    if requests.is_empty() { Vec::from_iter(alone(sources, path)) } else { requests }
}

fn alone(sources: &dyn Sources, path: &FilePath) -> Option<Request> {
    let mut request = unbound_request(Span::default().in_file(path));
    request.add_shared(&[Chunk::file(path.clone(), sources.read(path)?)]);
    Some(request)
}

fn of_all_pipelines(sources: &dyn Sources) -> Vec<Request> {
    let pipelines = sources.paths().into_iter().filter(|path| FileKind::of(path) == Some(FileKind::Pipeline));
    pipelines.flat_map(|pipeline| of_pipeline(sources, &pipeline)).collect()
}

/// The shared code by itself comes first, as it may use no pass's bindings.
fn of_pipeline(sources: &dyn Sources, path: &FilePath) -> Vec<Request> {
    let Some(text) = sources.read(path) else { return Vec::new() };
    let pipeline = passlab_dsp::bind(path, &text, &[], None).pipeline;
    let code = PipelineCode::new(path, &text, &pipeline);
    let passes = pipeline.passes.iter().filter_map(|pass| code.request(pass, sources).ok());
    code.shared_request().into_iter().chain(passes).collect()
}

/// A `@custom` function is HLSL from its result type on. The file's others go before it, as it may call them.
fn of_material(path: &FilePath, text: &str, offset: u32) -> Option<Request> {
    let file = passlab_dsp::parse(path, text, &[]);
    let body = *file.raw_blocks.iter().find(|block| block.touches(offset))?;
    let mut functions = Vec::new();
    for declaration in &file.declarations {
        if let DeclarationKind::Function(function) = &declaration.kind
            && matches!(function.body, FunctionBody::Custom(_))
        {
            functions.push((function, Span { start: function.return_type.span.start, ..declaration.span }));
        }
    }
    functions.sort_by_key(|(_, span)| span.touches(offset));
    let (current, _) = functions.last()?;
    let textures = current.parameters.iter().filter(|parameter| parameter.ty.text.contains("Texture"));
    let sampler = |name: &str, location: Location| {
        Chunk::generated(format!("// The sampler that goes with {name}.\nSamplerState {name}Sampler;"), location)
    };
    let samplers =
        textures.map(|parameter| &parameter.declarator.name).map(|name| sampler(&name.text, name.span.in_file(path)));
    let lines = LineIndex::new(text);
    let code = functions.iter().map(|(_, span)| Chunk::excerpt(&span.in_file(path), &lines));
    Some(Request::new(Stage::Pixel, "", body.in_file(path), samplers.chain(code).collect()))
}
