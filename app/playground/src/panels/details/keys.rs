//! The keys of a pipeline, its buffers and its passes. A change is written into the source at once.

use passlab_model::Word;
use passlab_model::frame::{Format, Resolution};
use passlab_model::pipeline::{
    Buffer, BufferSize, ComputePass, Dispatch, MeshDepth, MeshPass, Nanite, Pass, PassKind, Pipeline, ValueType,
};

use crate::panels::form::{Field, Lanes, Numbers, tick};
use crate::panels::part::Part;

const ALWAYS: &str = "true";
const FIXED: &str = "Fixed";

pub fn of_pipeline(pipeline: &Pipeline, part: &Part<Pipeline>) -> Vec<Field> {
    let order = part.setter(|pipeline, order: f64| pipeline.order = order as i32);
    vec![
        Field::number("Order", pipeline.order.into(), Numbers::WHOLE, order)
            .hint("At one injection point, pipelines with a lower Order run first."),
        Field::word("Injection", pipeline.injection, part.setter(|pipeline, point| pipeline.injection = point)),
        Field::words("Views", &pipeline.views, part.setter(|pipeline, view| tick(&mut pipeline.views, view))),
        Field::words("Requires", &pipeline.requires, part.setter(|pipeline, need| tick(&mut pipeline.requires, need))),
        enabled(pipeline, &pipeline.enabled, part.setter(|pipeline, name| pipeline.enabled = name)),
    ]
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
    let mut fields = vec![Field::choice("Format", buffer.format.name(), formats, format).hint(buffer.format.doc())];
    fields.extend(size(buffer, &part));
    let cleared = part.setter(|buffer, on: bool| buffer.clear = on.then_some([0.0; 4]));
    fields.push(Field::toggle("Cleared", buffer.clear.is_some(), cleared).hint("Off is Clear = None."));
    fields.extend(buffer.clear.map(|value| color("Clear", value, part.inner(|buffer| buffer.clear.as_mut()))));
    fields.push(Field::toggle("History", buffer.history, part.setter(|buffer, on| buffer.history = on)));
    fields.push(Field::toggle("Export", buffer.export, part.setter(|buffer, on| buffer.export = on)));
    fields
}

fn size(buffer: &Buffer, part: &Part<Buffer>) -> [Field; 2] {
    let options = Resolution::ALL.iter().map(Resolution::to_string).chain([FIXED.to_owned()]).collect();
    let choose = part.setter(|buffer, name: String| {
        let scale = if let BufferSize::Scaled { scale, .. } = buffer.size { scale } else { 1.0 };
        let scaled = |resolution| BufferSize::Scaled { resolution, scale };
        buffer.size = Resolution::parse(&name).map_or(BufferSize::Fixed([256; 2]), scaled);
        buffer.resolution_inferred = false;
    });
    match buffer.size {
        BufferSize::Scaled { resolution, scale } => {
            let set = move |buffer: &mut Buffer, scale: f64| {
                if let BufferSize::Scaled { scale: old, .. } = &mut buffer.size {
                    *old = scale;
                }
            };
            let scale = Field::number("Scale", scale, Numbers::ANY, part.setter(set));
            [Field::choice("Resolution", resolution.name(), options, choose), scale]
        }
        BufferSize::Fixed(size) => {
            let set =
                part.inner(|buffer| if let BufferSize::Fixed(size) = &mut buffer.size { Some(size) } else { None });
            let set = set.setter(write_counts);
            [Field::choice("Resolution", FIXED, options, choose), counts("Size", size, set)]
        }
    }
}

fn color(label: &str, value: [f64; 4], part: Part<[f64; 4]>) -> Field {
    Field::numbers(label, &value, Numbers::ANY, part.setter(|color, lanes: Lanes| lanes.write(color)))
}

fn counts<const N: usize>(label: &str, value: [u32; N], set: impl Fn(Lanes) + Send + Sync + 'static) -> Field {
    Field::numbers(label, &value.map(f64::from), Numbers::WHOLE, set)
}

fn write_counts<const N: usize>(counts: &mut [u32; N], lanes: Lanes) {
    let mut numbers = counts.map(f64::from);
    lanes.write(&mut numbers);
    *counts = numbers.map(|number| number as u32);
}

pub fn kind_name(pass: &Pass) -> &'static str {
    match pass.kind {
        PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) => "fullscreen",
        PassKind::Compute(_) => "compute",
        PassKind::Mesh(_) => "mesh",
        PassKind::Clear(_) => "clear",
        PassKind::Copy => "copy",
    }
}

/// `source` has the keys that say what it runs.
pub fn of_pass(pipeline: &Pipeline, pass: &Pass, source: Vec<Field>, part: &Part<Pass>) -> Vec<Field> {
    let point = part.setter(|pass, point| (pass.injection, pass.injection_written) = (point, true));
    let mut fields = vec![
        Field::word("Injection", pass.injection, point),
        enabled(pipeline, &pass.enabled, part.setter(|pass, name| pass.enabled = name)),
    ];
    fields.extend(source);
    match &pass.kind {
        PassKind::Compute(compute) => {
            let part =
                part.inner(|pass| if let PassKind::Compute(compute) = &mut pass.kind { Some(compute) } else { None });
            fields.extend(of_compute(compute, part));
        }
        PassKind::Mesh(mesh) => {
            let part = part.inner(|pass| if let PassKind::Mesh(mesh) = &mut pass.kind { Some(mesh) } else { None });
            fields.extend(of_mesh(pipeline, mesh, part));
        }
        PassKind::Clear(value) => {
            let part = part.inner(|pass| if let PassKind::Clear(value) = &mut pass.kind { Some(value) } else { None });
            fields.push(color("Value", *value, part));
        }
        PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) | PassKind::Copy => {}
    }
    fields
}

fn of_compute(compute: &ComputePass, part: Part<ComputePass>) -> [Field; 2] {
    let threads = part.setter(|compute, lanes| {
        write_counts(&mut compute.threads, lanes);
        compute.threads_written = true;
    });
    let dispatch = match &compute.dispatch {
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
    };
    [counts("Threads", compute.threads, threads), dispatch]
}

fn of_mesh(pipeline: &Pipeline, mesh: &MeshPass, part: Part<MeshPass>) -> Vec<Field> {
    let own = pipeline.buffers.iter().filter(|buffer| buffer.format == Format::Depth32);
    let depths = [MeshDepth::TestScene, MeshDepth::None]
        .into_iter()
        .chain(own.map(|buffer| MeshDepth::Own(buffer.name.clone())));
    let assigned = if let Nanite::AssignStencil(value) = mesh.nanite { value } else { 1 };
    let policies = vec![Nanite::Skip, Nanite::StencilMask, Nanite::AssignStencil(assigned)];

    let mut fields = vec![
        Field::word("Mode", mesh.mode, part.setter(|mesh, mode| mesh.mode = mode)),
        one_of("Depth", &mesh.depth, depths.collect(), depth_text, part.setter(|mesh, depth| mesh.depth = depth)),
        Field::word("Cull", mesh.cull, part.setter(|mesh, cull| mesh.cull = cull)),
        Field::word("Blend", mesh.blend, part.setter(|mesh, blend| mesh.blend = blend)),
        Field::words("Usage", &mesh.usage, part.setter(|mesh, usage| tick(&mut mesh.usage, usage))),
        one_of(
            "Nanite",
            &mesh.nanite,
            policies,
            |policy| format!("{policy:?}"),
            part.setter(|mesh, policy| mesh.nanite = policy),
        ),
    ];
    let value = || color("NaniteValue", mesh.nanite_value, part.inner(|mesh| Some(&mut mesh.nanite_value)));
    fields.extend((mesh.nanite != Nanite::Skip).then(value));
    fields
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
