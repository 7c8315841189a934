//! Batching turns a mesh job's draws into few draw calls. The result is reused for as long as the schedule is.
//!
//! Each instance of a primitive has a record, which holds its world matrix. The draw list puts primitives with the same
//! material instance and mesh next to each other, and numbers their records in that order. A run of such draws is one
//! batch, with one pipeline and one set of bind groups. Within a batch, draws whose records are consecutive merge into
//! one instanced call.
//!
//! For example, take four crates with the records 0 to 3 and a ball with the record 4, and a pass that leaves out the
//! third crate:
//!
//! ```text
//! draws     crate 0..1, crate 1..2, crate 3..4, ball 4..5
//! batches   crate: calls 0..2 and 3..4;  ball: call 4..5
//! ```
//!
//! The velocity pass pushes two matrices with each draw, so its draws do not merge. It would make four calls.

use std::rc::{Rc, Weak};

use passlab_model::shader::Source;
use rustc_hash::FxHashMap;
use wgpu::ShaderStages;

use super::Executor;
use crate::features::PushRange;
use crate::gpu::{Batch, Module, RenderState, Resources, UNIFORM_ALIGNMENT};
use crate::plan::work::{MeshDraw, MeshJob, MeshJobKind, Schedule};
use crate::world::PrimitiveId;

/// The batches of one render pass, and what each frame must supply them with.
pub(super) struct Batching {
    pub batches: Rc<Vec<Batch>>,
    /// For each bind group: its module and, if that reads a material, the index of a draw that has the material.
    pub groups: Vec<(Rc<Module>, Option<usize>)>,
    /// For each call with a push range: its primitive, and the range filled with zeros.
    pub ranges: Vec<(PrimitiveId, PushRange)>,
}

/// The batches of a view's last schedule, in the order of its render passes.
#[derive(Default)]
pub(super) struct Batchings {
    schedule: Weak<Schedule>,
    all: Vec<Rc<Batching>>,
    next: usize,
}

impl Batchings {
    /// Without a schedule, the draw neither reuses batches nor leaves any to reuse.
    pub fn begin_draw(&mut self, schedule: Option<&Rc<Schedule>>) {
        if schedule.map(Rc::as_ptr) != Some(self.schedule.as_ptr()) {
            *self = Self { schedule: schedule.map(Rc::downgrade).unwrap_or_default(), ..Self::default() };
        }
        self.next = 0;
    }
}

impl Executor<'_> {
    /// Returns the batches of the frame's next mesh render pass, and builds them on first use.
    pub(super) fn batching(&mut self, job: &MeshJob, state: RenderState) -> Rc<Batching> {
        let index = self.memory.batchings.next;
        if index == self.memory.batchings.all.len() {
            let batching = self.batch(job, state);
            self.memory.batchings.all.push(Rc::new(batching));
        }
        self.memory.batchings.next += 1;
        self.memory.batchings.all[index].clone()
    }

    fn batch(&mut self, job: &MeshJob, state: RenderState) -> Batching {
        let (project, primitives) = (self.inputs.project, self.inputs.draw_list.world.primitives());
        let mesh = |draw: &MeshDraw| &primitives[draw.primitive].mesh;
        let same = |a: &MeshDraw, b: &MeshDraw| {
            Rc::ptr_eq(&a.material, &b.material) && (a.program, a.cull, mesh(a).id) == (b.program, b.cull, mesh(b).id)
        };
        let conditions = self.conditions;
        let silhouette = (job.kind == MeshJobKind::Silhouette).then(|| self.recorder.silhouette());
        let Resources { device, programs, content, .. } = &mut *self.recorder.resources;
        let (mut batches, mut groups, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        let mut group_indices = FxHashMap::default();
        let mut end = 0;
        for run in job.draws.chunk_by(same) {
            let first = end;
            end += run.len();
            let MeshDraw { program, cull, material, .. } = &run[0];
            let Some(vertex) = programs.compiled(device, project, program.vertex, conditions) else { continue };
            let pixel = silhouette.clone().or_else(|| programs.compiled(device, project, program.pixel?, conditions));
            let state = RenderState { cull: *cull, vertices: Some(program.vertices), ..state };
            let pipeline = programs.render(device, &vertex, pixel.as_deref(), state);
            let modules = [Some(vertex), pixel];

            // Draws with neighbouring records merge, unless a feature has something to push for each.
            let blank = blank_range(&modules);
            let merging = !self.memory.motion.is_recording(&blank);
            let calls = run.chunk_by(|a, b| merging && a.records.end == b.records.start).map(|merged| {
                let offset = (ranges.len() * UNIFORM_ALIGNMENT) as u32;
                if !blank.bytes().is_empty() {
                    ranges.push((primitives[merged[0].primitive].id, blank.clone()));
                }
                (merged[0].records.start..merged[merged.len() - 1].records.end, offset)
            });
            let calls = calls.collect();

            let mut group_of = |module: Rc<Module>| {
                let (has_material, has_range) = (uses_material(&module), module.range_size().is_some());
                let index = group_indices
                    .entry((module.id(), has_material.then_some(Rc::as_ptr(material))))
                    .or_insert_with(|| {
                        groups.push((module, has_material.then_some(first)));
                        groups.len() - 1
                    });
                (*index, has_range)
            };
            let groups = modules.map(|module| module.map(&mut group_of));
            batches.push(Batch { pipeline, groups, mesh: content.mesh(device, mesh(&run[0])), calls });
        }
        Batching { batches: Rc::new(batches), groups, ranges }
    }
}

fn blank_range(modules: &[Option<Rc<Module>>]) -> PushRange {
    let declared = modules.iter().flatten().filter_map(|module| Some((module.stage, module.range_size()?)));
    let (stages, size) = declared.fold((ShaderStages::NONE, 0), |all, one| (all.0 | one.0, all.1.max(one.1)));
    PushRange::new(stages, size)
}

fn uses_material(module: &Module) -> bool {
    let mut sources = module.resources.iter().map(|resource| &resource.source);
    sources.any(|source| {
        matches!(source, Source::MaterialParameters | Source::MaterialTexture { .. } | Source::MaterialSampler { .. })
    })
}
