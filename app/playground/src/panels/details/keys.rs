//! The keys of a pipeline, its buffers and its passes. A change is written into the source at once.

use passlab_model::Word;
use passlab_model::frame::{Format, Resolution};
use passlab_model::keys::{
    BufferKey, Key, KeyKind, PassKey, PipelineKey, SpecialBufferKey, SpecialPassKey, SpecialPipelineKey,
};
use passlab_model::pipeline::{
    Buffer, BufferSize, ComputePass, Dispatch, MeshDepth, MeshPass, Nanite, Pass, PassKind, Pipeline, ValueType,
};

use super::plain;
use super::references::{self, Choices};
use crate::panels::form::{Field, Lanes, Numbers};
use crate::panels::part::Part;
use crate::viewer::Viewer;

const ALWAYS: &str = "true";
const FIXED: &str = "Fixed";

/// The fields of `keys`, in order. `special` makes those of a special key, of which there may be none or several.
fn fields<K: Key>(
    keys: impl IntoIterator<Item = K>,
    owner: &K::Owner,
    part: &Part<K::Owner>,
    special: impl Fn(K::Special) -> Vec<Field>,
) -> Vec<Field> {
    let of_key = |key: K| match key.kind() {
        KeyKind::Plain(kind) => Vec::from_iter(plain::field(key, kind, owner, part)),
        KeyKind::Special(key) => special(*key),
    };
    keys.into_iter().flat_map(of_key).collect()
}

pub fn of_pipeline(pipeline: &Pipeline, part: &Part<Pipeline>) -> Vec<Field> {
    fields(PipelineKey::ALL.iter().copied(), pipeline, part, |key| {
        vec![match key {
            SpecialPipelineKey::Injection => {
                Field::word("Injection", pipeline.injection, part.setter(|pipeline, point| pipeline.injection = point))
            }
            SpecialPipelineKey::Enabled => {
                enabled(pipeline, &pipeline.enabled, part.setter(|pipeline, name| pipeline.enabled = name))
            }
        }]
    })
}

fn enabled(pipeline: &Pipeline, now: &Option<String>, set: impl Fn(Option<String>) + Send + Sync + 'static) -> Field {
    let switches = pipeline.parameters.iter().filter(|parameter| parameter.default.ty() == ValueType::Bool);
    let options = std::iter::once(ALWAYS.to_owned()).chain(switches.map(|switch| switch.name.clone())).collect();
    Field::choice("Enabled", now.as_deref().unwrap_or(ALWAYS), options, move |name| {
        set((name != ALWAYS).then_some(name))
    })
}

pub fn of_buffer(buffer: &Buffer, part: Part<Buffer>) -> Vec<Field> {
    let formats = Format::ALL.iter().filter(|format| !format.is_integer()).map(Format::to_string).collect();
    let format = part.setter(|buffer, name: String| buffer.format = Format::parse(&name).unwrap_or(buffer.format));
    let mut all = vec![Field::choice("Format", buffer.format.name(), formats, format).hint(buffer.format.doc())];
    // `Resolution` comes first, because it decides whether `Scale` or `Size` is shown.
    let mut keys = BufferKey::ALL.to_vec();
    keys.sort_by_key(|key| *key != BufferKey::Resolution);
    all.extend(fields(keys, buffer, &part, |key| match key {
        SpecialBufferKey::Resolution => vec![resolution(buffer, &part)],
        SpecialBufferKey::Size => Vec::from_iter(fixed_size(buffer, &part)),
        SpecialBufferKey::Clear => clear(buffer, &part),
        // It can only be 1.
        SpecialBufferKey::Mips => Vec::new(),
    }));
    all
}

fn resolution(buffer: &Buffer, part: &Part<Buffer>) -> Field {
    let options = Resolution::ALL.iter().map(Resolution::to_string).chain([FIXED.to_owned()]).collect();
    let choose = part.setter(|buffer, name: String| {
        let scale = if let BufferSize::Scaled { scale, .. } = buffer.size { scale } else { 1.0 };
        let scaled = |resolution| BufferSize::Scaled { resolution, scale };
        buffer.size = Resolution::parse(&name).map_or(BufferSize::Fixed([256; 2]), scaled);
        buffer.resolution_inferred = false;
    });
    let chosen = match buffer.size {
        BufferSize::Scaled { resolution, .. } => resolution.name(),
        BufferSize::Fixed(_) => FIXED,
    };
    Field::choice("Resolution", chosen, options, choose)
}

fn fixed_size(buffer: &Buffer, part: &Part<Buffer>) -> Option<Field> {
    let BufferSize::Fixed(size) = buffer.size else { return None };
    let part = part.inner(|buffer| if let BufferSize::Fixed(size) = &mut buffer.size { Some(size) } else { None });
    Some(counts("Size", size, part.setter(write_counts)))
}

fn clear(buffer: &Buffer, part: &Part<Buffer>) -> Vec<Field> {
    let cleared = part.setter(|buffer, on: bool| buffer.clear = on.then_some([0.0; 4]));
    let mut fields = vec![Field::toggle("Cleared", buffer.clear.is_some(), cleared).hint("Off is Clear = None.")];
    if let Some(color) = buffer.clear {
        let set = part.inner(|buffer| buffer.clear.as_mut()).setter(|color, lanes: Lanes| lanes.write(color));
        fields.push(Field::numbers("Clear", &color, Numbers::ANY, set));
    }
    fields
}

fn counts<const N: usize>(label: &str, value: [u32; N], set: impl Fn(Lanes) + Send + Sync + 'static) -> Field {
    Field::numbers(label, &value.map(f64::from), Numbers::WHOLE, set)
}

fn write_counts<const N: usize>(counts: &mut [u32; N], lanes: Lanes) {
    let mut numbers = counts.map(f64::from);
    lanes.write(&mut numbers);
    *counts = numbers.map(|number| number as u32);
}

pub fn of_pass(viewer: Viewer, pipeline: &Pipeline, pass: &Pass, choices: &Choices, part: &Part<Pass>) -> Vec<Field> {
    let compute = part.inner(|pass| if let PassKind::Compute(compute) = &mut pass.kind { Some(compute) } else { None });
    let mesh = part.inner(|pass| if let PassKind::Mesh(mesh) = &mut pass.kind { Some(mesh) } else { None });
    let special = |key| match key {
        SpecialPassKey::Injection => {
            let set = part.setter(|pass, point| (pass.injection, pass.injection_written) = (point, true));
            Some(Field::word("Injection", pass.injection, set))
        }
        SpecialPassKey::Enabled => {
            Some(enabled(pipeline, &pass.enabled, part.setter(|pass, name| pass.enabled = name)))
        }
        SpecialPassKey::Filter => references::filter(viewer, pass),
        SpecialPassKey::Material => references::material(pass, choices, part),
        SpecialPassKey::Shader => references::shader(pass, choices, part),
        SpecialPassKey::Entry => references::entry(pass, part),
        SpecialPassKey::Threads => Some(threads(pass.compute()?, &compute)),
        SpecialPassKey::Dispatch => Some(dispatch(pass.compute()?, &compute)),
        SpecialPassKey::Mode => {
            Some(Field::word("Mode", pass.mesh()?.mode, mesh.setter(|mesh, mode| mesh.mode = mode)))
        }
        SpecialPassKey::Depth => Some(depth(pipeline, pass.mesh()?, &mesh)),
        SpecialPassKey::Nanite => Some(nanite(pass.mesh()?, &mesh)),
    };
    // `NaniteValue` has no effect while Nanite primitives are skipped.
    let skips_nanite = pass.mesh().is_some_and(|mesh| mesh.nanite == Nanite::Skip);
    let keys = pass.kind.word().keys().filter(|key| !(*key == PassKey::NaniteValue && skips_nanite));
    fields(keys, pass, part, |key| Vec::from_iter(special(key)))
}

fn threads(compute: &ComputePass, part: &Part<ComputePass>) -> Field {
    let set = part.setter(|compute, lanes| {
        write_counts(&mut compute.threads, lanes);
        compute.threads_written = true;
    });
    counts("Threads", compute.threads, set)
}

fn dispatch(compute: &ComputePass, part: &Part<ComputePass>) -> Field {
    match &compute.dispatch {
        Dispatch::Fixed(size) => {
            let part =
                part.inner(|compute| if let Dispatch::Fixed(size) = &mut compute.dispatch { Some(size) } else { None });
            counts("Dispatch", *size, part.setter(write_counts))
        }
        Dispatch::Buffer { name, scale } => {
            let set = part.setter(|compute, factor: f64| {
                if let Dispatch::Buffer { scale, .. } = &mut compute.dispatch {
                    *scale = factor;
                }
            });
            Field::number(&format!("Dispatch: {name} ×"), *scale, Numbers::ANY, set)
        }
    }
}

fn depth(pipeline: &Pipeline, mesh: &MeshPass, part: &Part<MeshPass>) -> Field {
    let own = pipeline.buffers.iter().filter(|buffer| buffer.format == Format::Depth32);
    let depths = [MeshDepth::TestScene, MeshDepth::None]
        .into_iter()
        .chain(own.map(|buffer| MeshDepth::Own(buffer.name.clone())));
    one_of("Depth", &mesh.depth, depths.collect(), depth_text, part.setter(|mesh, depth| mesh.depth = depth))
}

fn nanite(mesh: &MeshPass, part: &Part<MeshPass>) -> Field {
    let assigned = if let Nanite::AssignStencil(value) = mesh.nanite { value } else { 1 };
    let policies = vec![Nanite::Skip, Nanite::StencilMask, Nanite::AssignStencil(assigned)];
    let set = part.setter(|mesh, policy| mesh.nanite = policy);
    one_of("Nanite", &mesh.nanite, policies, |policy| format!("{policy:?}"), set)
}

fn one_of<T: Clone + Send + Sync + 'static>(
    label: &str,
    now: &T,
    options: Vec<T>,
    text: fn(&T) -> String,
    set: impl Fn(T) + Send + Sync + 'static,
) -> Field {
    let names = options.iter().map(text).collect();
    Field::choice(label, &text(now), names, move |name| {
        options.iter().filter(|option| text(option) == name).cloned().for_each(&set)
    })
}

fn depth_text(depth: &MeshDepth) -> String {
    match depth {
        MeshDepth::TestScene => "TestScene".to_owned(),
        MeshDepth::None => "None".to_owned(),
        MeshDepth::Own(buffer) => format!("Own({buffer})"),
    }
}
