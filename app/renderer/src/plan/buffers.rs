//! The size, format and first content of every buffer of a frame.

use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Injection, Resolution};
use passlab_model::pipeline::{Buffer, BufferSize, PassKind};

use super::activation::ActivatedPipeline;
use super::effect::Context;
use super::work::{BufferSpec, BufferSpecs, Export};
use super::{BufferId, Off, PlannedBuffer, Request, fit};

/// Scales a size and rounds it up, to at least 1. A product that exceeds a whole number only by a rounding error counts
/// as that number.
pub(crate) fn scaled(size: [u32; 2], scale: f64) -> [u32; 2] {
    size.map(|side| ((f64::from(side) * scale * (1.0 - f64::from(f32::EPSILON))).ceil() as u32).max(1))
}

#[derive(Default)]
pub(super) struct Buffers {
    pub specs: BufferSpecs,
    pub listed: Vec<PlannedBuffer>,
    pub exports: Vec<Export>,
    output_size: [u32; 2],
    bytes: u64,
}

impl Buffers {
    /// Also turns off each pipeline whose buffers exceed the device's limits.
    pub fn new(request: &Request, pipelines: &mut [ActivatedPipeline]) -> Self {
        let mut buffers = Self { output_size: request.context.output_size, ..Self::default() };
        for &built_in in BuiltIn::ALL {
            let clear = match built_in {
                BuiltIn::GBufferE => [1.0; 4],
                BuiltIn::Translucency => [0.0, 0.0, 0.0, 1.0],
                _ => [0.0; 4],
            };
            let spec = BufferSpec {
                clear,
                srgb: built_in.is_srgb(),
                ..BufferSpec::new(built_in.format(), request.context.render_size)
            };
            buffers.specs.insert(built_in.into(), spec);
            let size = buffers.size_at(&built_in.into(), Injection::EndOfView);
            buffers.list(built_in.into(), &BufferSpec { size, ..spec }, false);
        }
        pipelines.iter_mut().for_each(|pipeline| buffers.declare(request, pipeline));
        buffers
    }

    /// A pipeline that is off has its buffers too, so that a capture of one gives its `Clear` value.
    fn declare(&mut self, request: &Request, activated: &mut ActivatedPipeline) {
        let pipeline = activated.pipeline;
        let description = &pipeline.description;
        let stored: Vec<&str> = (description.passes.iter().filter(|pass| matches!(pass.kind, PassKind::Compute(_))))
            .flat_map(|pass| pass.writes.iter().map(|write| write.buffer.as_str()))
            .collect();
        let declared: Vec<(&Buffer, BufferSpec)> = (description.buffers.iter())
            .map(|buffer| (buffer, spec_of(buffer, stored.contains(&buffer.name.as_str()), &request.context)))
            .collect();

        let fits = fit::buffers(&declared, self.bytes, request.limits);
        match &fits {
            Ok(total) if activated.is_running() => self.bytes = *total,
            Err(why) if activated.is_running() => activated.run.off = Some(Off::BeyondDevice(why.clone())),
            _ => {}
        }
        let running = activated.is_running();
        for (buffer, spec) in declared {
            let id = BufferId::named(&pipeline.path, &buffer.name);
            if buffer.export {
                let BufferSpec { format, clear, .. } = spec;
                self.exports.push(Export {
                    pipeline: description.name.clone(),
                    id: id.clone(),
                    format,
                    clear,
                    running,
                });
            }
            if running {
                self.list(id.clone(), &spec, buffer.export);
            }
            if fits.is_ok() {
                self.specs.insert(id, BufferSpec { history: spec.history && running, ..spec });
            }
        }
        if running {
            for built_in in stored.into_iter().filter_map(BuiltIn::parse) {
                self.specs.entry(built_in.into()).and_modify(|spec| spec.storage = true);
            }
        }
    }

    pub fn list(
        &mut self,
        id: BufferId,
        &BufferSpec { format, size, history, is_uncleared, .. }: &BufferSpec,
        export: bool,
    ) {
        self.listed.push(PlannedBuffer { id, format, size, history, export, is_uncleared });
    }

    pub fn spec_at(&self, id: &BufferId, point: Injection) -> Option<BufferSpec> {
        let spec = *self.specs.get(id)?;
        let upscaled = *id == BufferId::SCENE_COLOR && point.resolution() == Resolution::Output;
        Some(BufferSpec { size: if upscaled { self.output_size } else { spec.size }, ..spec })
    }

    pub fn size_at(&self, id: &BufferId, point: Injection) -> [u32; 2] {
        self.spec_at(id, point).map_or([1, 1], |spec| spec.size)
    }
}

fn spec_of(buffer: &Buffer, storage: bool, context: &Context) -> BufferSpec {
    let size = match buffer.size {
        BufferSize::Fixed(size) => size,
        BufferSize::Scaled { resolution: Resolution::Render, scale } => scaled(context.render_size, scale),
        BufferSize::Scaled { resolution: Resolution::Output, scale } => scaled(context.output_size, scale),
    };
    // `Clear = None` promises nothing; zeros keep a frame the same each time that it is drawn.
    BufferSpec {
        format: buffer.format,
        size,
        clear: buffer.clear.unwrap_or_default(),
        is_uncleared: buffer.clear.is_none(),
        storage,
        history: buffer.history,
        srgb: false,
    }
}
