//! Compares what two pipelines do. It ignores where and how values are written, and rounds numbers to `f32`.

use passlab_model::keys::{BufferKey, Key, PassKey, PipelineKey};
use passlab_model::order::Order;
use passlab_model::pipeline::*;
use passlab_model::source::Span;

use crate::format::with_terminator;

/// Names the first part in which they differ. Uniforms and buffers match by name, in any order.
pub(crate) fn difference(a: &Pipeline, b: &Pipeline) -> Option<String> {
    fn first<'a, T: PartialEq>(a: &'a [T], b: &'a [T]) -> Option<&'a T> {
        (0..a.len().max(b.len()))
            .find(|&index| a.get(index) != b.get(index))
            .and_then(|index| a.get(index).or(b.get(index)))
    }
    let (a, b) = (effective(a), effective(b));
    first(&a.parameters, &b.parameters)
        .map(|parameter| format!("uniform `{}`", parameter.name))
        .or_else(|| first(&a.buffers, &b.buffers).map(|buffer| format!("buffer `{}`", buffer.name)))
        .or_else(|| first(&a.passes, &b.passes).map(|pass| format!("pass `{}`", pass.name)))
        .or_else(|| (a.shared_hlsl != b.shared_hlsl).then(|| "the file's `hlsl` block".into()))
        .or_else(|| (a != b).then(|| "`#pragma pipeline`".into()))
}

fn round<'a>(numbers: impl IntoIterator<Item = &'a mut f64>) {
    numbers.into_iter().for_each(|number| *number = f64::from(*number as f32));
}

fn round_value(value: &mut Value) {
    if let Value::Float(components) = value {
        round(components);
    }
}

fn normalize_plain_keys<K: Key>(owner: &mut K::Owner) {
    K::ALL.iter().filter_map(|key| key.plain()).for_each(|plain| plain.normalize(owner));
}

fn strip_block(block: &mut HlslBlock) {
    *block = HlslBlock { text: with_terminator(&block.text, "\n"), span: Span::default() };
}

fn effective(pipeline: &Pipeline) -> Pipeline {
    let mut pipeline = Pipeline { name: String::new(), ..pipeline.clone() };
    normalize_plain_keys::<PipelineKey>(&mut pipeline);
    pipeline.parameters.order_by(|a, b| a.name.cmp(&b.name));
    pipeline.buffers.order_by(|a, b| a.name.cmp(&b.name));
    for parameter in &mut pipeline.parameters {
        parameter.span = Span::default();
        round_value(&mut parameter.default);
        round(parameter.slider.iter_mut().flat_map(|(min, max)| [min, max]));
    }
    for buffer in &mut pipeline.buffers {
        (buffer.span, buffer.resolution_inferred) = (Span::default(), false);
        round(buffer.clear.iter_mut().flatten());
        normalize_plain_keys::<BufferKey>(buffer);
    }
    pipeline.shared_hlsl.iter_mut().for_each(strip_block);
    pipeline.passes.iter_mut().for_each(strip_pass);
    pipeline
}

fn strip_pass(pass: &mut Pass) {
    (pass.span, pass.injection_written) = (Span::default(), false);
    pass.reads.iter_mut().chain(&mut pass.writes).for_each(|binding| binding.span = Span::default());
    for param in &mut pass.params {
        param.span = Span::default();
        match &mut param.source {
            ParamSource::Constant(value) => round_value(value),
            ParamSource::Parameter { multiplier, offset, .. } | ParamSource::Weight { multiplier, offset } => {
                round([multiplier, offset])
            }
        }
    }
    match pass.code_mut() {
        Some(PassCode::File { virtual_path, .. }) => virtual_path.clear(),
        Some(PassCode::Block { block, .. } | PassCode::Body(block)) => strip_block(block),
        Some(PassCode::Shared { .. }) | None => {}
    }
    strip_kind(&mut pass.kind);
    normalize_plain_keys::<PassKey>(pass);
}

fn strip_kind(kind: &mut PassKind) {
    let strip_material = |material: &mut MaterialReference| (material.object, material.span) = Default::default();
    match kind {
        PassKind::FullscreenMaterial(material) => strip_material(material),
        PassKind::Compute(compute) => {
            // Unless it is written, the group size follows from code that may lie in a file that was not read.
            if !compute.threads_written {
                compute.threads = [0; 3];
            }
            if let Dispatch::Buffer { scale, .. } = &mut compute.dispatch {
                round([scale]);
            }
        }
        PassKind::Mesh(mesh) => mesh.material.iter_mut().for_each(strip_material),
        PassKind::Fullscreen(_) | PassKind::Clear(_) | PassKind::Copy => {}
    }
}
