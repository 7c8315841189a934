use passlab_model::pipeline::*;
use passlab_model::source::LineIndex;
use passlab_model::word::sorted_names;

use super::{depth_parts, extent, form, nanite_parts, number, quoted, value, vector};
use crate::Bound;
use crate::decompile::canonical::filter_text;

/// The pipeline as text, one line for each part.
pub fn dump_ir(bound: &Bound) -> String {
    let (pipeline, lines) = (&bound.pipeline, &LineIndex::new(&bound.file.text));
    let file_name = bound.file.path.rsplit('/').next().unwrap_or_default();
    let requires =
        if pipeline.requires.is_empty() { "-".to_owned() } else { sorted_names(&pipeline.requires).join("|") };
    let mut text = format!(
        "module {}\n\nproduct 0 PassPipeline {}\n  pipeline order={} injection={} views={} requires={requires} enabled={}\n",
        quoted(file_name),
        quoted(&pipeline.name),
        pipeline.order,
        pipeline.injection,
        sorted_names(&pipeline.views).join("|"),
        pipeline.enabled.as_deref().unwrap_or("-"),
    );
    let shared = pipeline.shared_hlsl.iter().map(|block| format!("hlsl {}", place(block, lines)));
    for line in shared.chain(pipeline.parameters.iter().map(parameter)).chain(pipeline.buffers.iter().map(buffer)) {
        text += &format!("  {line}\n");
    }
    for each in &pipeline.passes {
        text += &format!("  {}\n", pass(each, lines).join("\n    "));
    }
    text
}

fn place(block: &HlslBlock, lines: &LineIndex) -> String {
    let (line, count) = extent(block, lines);
    format!("line={line} lines={count}")
}

fn when(is_set: bool, text: impl Into<String>) -> String {
    if is_set { format!(" {}", text.into()) } else { String::new() }
}

fn described(key: &str, text: &str) -> String {
    when(!text.is_empty(), format!("{key}={}", quoted(text)))
}

fn parameter(parameter: &Parameter) -> String {
    let Parameter { name, default, sort, .. } = parameter;
    [
        format!("parameter {} {} default={}", quoted(name), default.ty(), value(default)),
        described("group", &parameter.group),
        parameter.slider.map(|(min, max)| format!(" slider={}", vector(&[min, max]))).unwrap_or_default(),
        when(*sort != 0, format!("sort={sort}")),
        described("desc", &parameter.description),
    ]
    .concat()
}

fn buffer(buffer: &Buffer) -> String {
    let size = match buffer.size {
        BufferSize::Scaled { resolution, scale } => format!("{resolution} scale={}", number(scale)),
        BufferSize::Fixed([width, height]) => format!("Fixed size={width}x{height}"),
    };
    [
        format!("buffer {} {} resolution={size}", quoted(&buffer.name), buffer.format),
        when(buffer.resolution_inferred, "(inferred)"),
        format!(" clear={} mips=1", buffer.clear.map_or("None".to_owned(), |color| vector(&color))),
        when(buffer.history, "history"),
        when(buffer.export, "export"),
        described("desc", &buffer.description),
    ]
    .concat()
}

fn pass(pass: &Pass, lines: &LineIndex) -> Vec<String> {
    let mut text = vec![format!(
        "pass {} {} injection={}{}{}",
        quoted(&pass.name),
        pass.kind.word(),
        pass.injection,
        pass.enabled.as_ref().map(|uniform| format!(" enabled={uniform}")).unwrap_or_default(),
        described("desc", &pass.description),
    )];
    text.extend(
        pass.material()
            .map(|material| format!("material {} object={}", quoted(&material.written), quoted(&material.object))),
    );
    text.extend(pass.code().map(|source| code(source, lines)));
    match &pass.kind {
        PassKind::Compute(each) => text.push(compute(each)),
        PassKind::Mesh(each) => text.extend([filter(&each.filter), mesh(each)]),
        PassKind::Clear(color) => text.push(format!("value={}", vector(color))),
        PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) | PassKind::Copy => {}
    }
    let binding = |word: &str, Binding { slot, buffer, previous, .. }: &Binding| {
        format!("{word} {slot} = {buffer}{}", if *previous { ".Previous" } else { "" })
    };
    text.extend(pass.reads.iter().map(|read| binding("read", read)));
    text.extend(pass.writes.iter().map(|write| binding("write", write)));
    text.extend(pass.params.iter().map(param));
    text
}

fn code(code: &PassCode, lines: &LineIndex) -> String {
    let entry = code.entry().unwrap_or("-");
    match code {
        PassCode::File { written, virtual_path, .. } => {
            format!("shader {} virtual={} entry={entry}", quoted(written), quoted(virtual_path))
        }
        PassCode::Shared { .. } => format!("hlsl Shared entry={entry}"),
        PassCode::Block { block, .. } | PassCode::Body(block) => {
            format!("hlsl {} {} entry={entry}", form(code), place(block, lines))
        }
    }
}

fn compute(compute: &ComputePass) -> String {
    let dispatch = match &compute.dispatch {
        Dispatch::Buffer { name, scale } => format!("{name} * {}", number(*scale)),
        Dispatch::Fixed(size) => vector(&size.map(f64::from)),
    };
    let threads = vector(&compute.threads.map(f64::from));
    format!("threads={threads}{} dispatch={dispatch}", when(!compute.threads_written, "(from the shader)"))
}

fn filter(clauses: &[Vec<FilterTerm>]) -> String {
    let term = |term: &FilterTerm| match term {
        FilterTerm::Stencil { value, mask } => format!("Stencil({value}, {mask})"),
        FilterTerm::Layer(names) => format!("Layer({})", names.join(" | ")),
        FilterTerm::List(name) => format!("List({name})"),
    };
    format!("filter {}", filter_text(clauses, &term))
}

fn mesh(mesh: &MeshPass) -> String {
    let (MeshPass { mode, cull, blend, .. }, (nanite, assigned)) = (mesh, nanite_parts(mesh.nanite));
    let depth = match depth_parts(&mesh.depth) {
        (word, "") => word.to_string(),
        (word, buffer) => format!("{word}({buffer})"),
    };
    let usage = if mesh.usage == Usage::DEFAULT { "default".to_owned() } else { sorted_names(&mesh.usage).join("|") };
    format!(
        "mesh mode={mode} depth={depth} cull={cull} blend={blend} usage={usage} nanite={nanite}{}{}",
        when(assigned != 0, format!("assign={assigned}")),
        when(mesh.nanite != Nanite::Skip, format!("naniteValue={}", vector(&mesh.nanite_value))),
    )
}

fn param(param: &Param) -> String {
    let linear = |source: &str, multiplier: &f64, offset: &f64| {
        format!("{source} * {} + {}", number(*multiplier), number(*offset))
    };
    let source = match &param.source {
        ParamSource::Constant(constant) => format!("{} {}", constant.ty(), value(constant)),
        ParamSource::Parameter { name, multiplier, offset } => linear(name, multiplier, offset),
        ParamSource::Weight { multiplier, offset } => linear("Weight", multiplier, offset),
    };
    format!("param {} = {source}", param.name)
}
