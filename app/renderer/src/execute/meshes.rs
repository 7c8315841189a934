//! Draws of meshes: the renderer's own stages, and mesh passes.

use std::ops::Range;
use std::rc::Rc;

use glam::UVec2;
use passlab_model::abi::MeshUniforms;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::shader::Source;
use rustc_hash::FxHashMap;
use wgpu::{BufferUsages, CompareFunction, ShaderStages};

use super::attachments::Group;
use super::bindings::Bindings;
use super::{Executor, Memory, Subject};
use crate::features::{Placement, PushRange};
use crate::gpu::{
    Attachment, Batch, Buffer, DepthState, DrawList, Module, RenderState, Resources, Slice, Targets, TextureKind,
};
use crate::look::Look;
use crate::plan::work::{DepthUse, MeshDraw, MeshJob, MeshJobKind};

/// What all mesh draws of a frame share.
pub(super) struct Geometry {
    pub records: Slice,
    pub palette: Slice,
    pub previous_palette: Slice,
    record_indices: Rc<Buffer>,
}

/// Extracts this frame's matrices, lets the motion vector feature record them, and uploads what changed.
pub(super) fn prepare(
    resources: &mut Resources,
    memory: &mut Memory,
    subject: Subject,
    stencils: &[Option<u8>],
) -> Geometry {
    let Subject { roster, pose, take, .. } = subject;
    let placements = roster.items.iter().filter_map(|item| {
        let primitive = roster.primitive(item);
        Some(Placement { id: primitive.id, world: pose.worlds[item.primitive]?, joints: primitive.palette.clone() })
    });
    memory.transform.extract(placements, pose.palette.clone());
    memory.motion.transforms = Some(memory.transform.transforms().clone());
    memory.motion.prepare(memory.frame, take.still);

    let device = &resources.device;
    let changed = memory.transform.update_records(roster, stencils, &memory.motion);
    let all = memory.transform.records();
    let (records, _) = device.reserve(&mut memory.records, "Records", size_of_val(all), BufferUsages::STORAGE);
    changed.into_iter().for_each(|range| device.write(&records, range.start, &all[range]));

    let mut upload = |index: usize, joints: &[glam::Mat4]| {
        let (buffer, _) =
            device.reserve(&mut memory.palettes[index], "Palette", size_of_val(joints), BufferUsages::STORAGE);
        device.write(&buffer, 0, joints);
        Slice::whole(&buffer)
    };
    Geometry {
        records: Slice::whole(&records),
        palette: upload(0, &pose.palette),
        previous_palette: upload(1, memory.motion.previous_palette()),
        record_indices: resources.content.record_indices(device, roster.record_count),
    }
}

struct Call {
    records: Range<u32>,
    range: Option<Slice>,
}

/// Bind groups of one render pass, by module, by look if the module uses it, and by the range's page.
type Memo = FxHashMap<(u64, *const Look, *const Buffer), wgpu::BindGroup>;

impl Executor<'_> {
    pub(super) fn meshes(&mut self, job: &MeshJob) {
        if job.draws.is_empty() {
            return;
        }
        job.targets.iter().flatten().for_each(|id| self.protect(id, false));
        let mut groups = self.group(&job.targets);
        if let (true, DepthUse::Write(depth)) = (groups.is_empty(), &job.depth) {
            groups.push(Group::empty(self.specs[depth].size));
        }
        for (index, group) in groups.iter().enumerate() {
            self.mesh_group(job, group, index + 1 == groups.len());
        }
    }

    /// Every group must meet the depth that the pass began with, so only the `last` one writes the real buffer.
    fn mesh_group(&mut self, job: &MeshJob, group: &Group, last: bool) {
        let state = |compare, write| DepthState { compare, write };
        let mut stand_in = None;
        let depth = match &job.depth {
            DepthUse::None => None,
            DepthUse::Match(id) => Some((Attachment::kept(&self.content(id)), state(CompareFunction::Equal, false))),
            DepthUse::TestScene => Some(self.content(&BuiltIn::SceneDepth.into()))
                .filter(|depth| depth.kind.size == group.size)
                .map(|depth| (Attachment::kept(&depth), state(CompareFunction::GreaterEqual, false))),
            DepthUse::Write(id) if last && self.specs[id].size == group.size => {
                Some((self.attach(id), state(CompareFunction::GreaterEqual, true)))
            }
            DepthUse::Write(id) => {
                let (real, copy) = (self.content(id), self.borrow(TextureKind::new(Format::Depth32, group.size)));
                self.recorder.copy_depth(&real, Attachment::cleared(&copy, [0.0; 4]));
                stand_in = Some((copy.clone(), real));
                Some((Attachment::kept(&copy), state(CompareFunction::GreaterEqual, true)))
            }
        };
        let test_in_shader = job.depth == DepthUse::TestScene && depth.is_none();
        let block = self.mesh_uniforms(job.kind, group.size, test_in_shader);
        self.draw_on(group, job.mix, |this, targets| {
            let targets = Targets { depth, ..targets };
            let batches = this.batches(job, targets.state(), &block);
            let list = DrawList { record_indices: this.geometry.record_indices.clone(), batches };
            this.recorder.draw_list(list, &targets, &mut this.memory.bundles);
        });
        if let Some((copy, real)) = stand_in {
            if last {
                self.recorder.copy_depth(&copy, Attachment::kept(&real));
            }
            self.give_back(copy);
        }
    }

    fn mesh_uniforms(&mut self, kind: MeshJobKind, size: [u32; 2], test_in_shader: bool) -> Slice {
        let (Subject { take, view, .. }, sun) = (self.subject, self.sunlight);
        self.recorder.resources.uniform(&MeshUniforms {
            translated_world_to_clip: if kind == MeshJobKind::Sun {
                sun.to_clip
            } else {
                view.translated_world_to_clip
            },
            unjittered_to_clip: take.now.unjittered_clip_from_translated(),
            prev_unjittered_to_clip: take.previous.unjittered_clip_from_translated(),
            sky_color: sun.sky_color.extend(1.0),
            ground_color: sun.ground_color.extend(1.0),
            target_inv_size: UVec2::from(size).as_vec2().recip(),
            test_scene_depth: test_in_shader.into(),
            padding: 0,
        })
    }

    fn batches(&mut self, job: &MeshJob, state: RenderState, block: &Slice) -> Vec<Batch> {
        let Subject { project, roster, .. } = self.subject;
        let mesh = |draw: &MeshDraw| &roster.primitive(draw.item).mesh;
        let alike = |a: &MeshDraw, b: &MeshDraw| {
            Rc::ptr_eq(&a.look, &b.look) && (a.program, a.cull, mesh(a).id) == (b.program, b.cull, mesh(b).id)
        };
        let silhouette = (job.kind == MeshJobKind::Silhouette).then(|| self.recorder.silhouette());
        let (mut batches, mut memo) = (Vec::new(), Memo::default());
        for run in job.draws.chunk_by(alike) {
            let MeshDraw { program, cull, look, .. } = &run[0];
            let Resources { device, programs, content, .. } = &mut *self.recorder.resources;
            let Some(vertex) = programs.compiled(device, project, program.vertex) else { continue };
            let pixel = silhouette.clone().or_else(|| programs.compiled(device, project, program.pixel?));
            let state = RenderState { cull: *cull, vertices: Some(program.vertices), ..state };
            let pipeline = programs.render(device, &vertex, pixel.as_deref(), state);
            let mesh = content.mesh(device, mesh(&run[0]));

            let modules = [Some(&*vertex), pixel.as_deref()];
            for calls in self.calls(run, modules) {
                let bindings = Bindings { block: Some(block), range: calls[0].range.as_ref(), ..Bindings::default() };
                let groups = modules.map(|module| Some(self.mesh_bind_group(module?, look, bindings, &mut memo)));
                let offset = |range: Option<Slice>| range.map_or(0, |range| range.offset as u32);
                let calls = calls.into_iter().map(|call| (call.records, offset(call.range))).collect();
                batches.push(Batch { pipeline: pipeline.clone(), groups, mesh: mesh.clone(), calls });
            }
        }
        batches
    }

    /// Draws with neighbouring records merge, unless a feature has something to push for each. One list for each page
    /// that their ranges lie in.
    fn calls(&mut self, draws: &[MeshDraw], modules: [Option<&Module>; 2]) -> Vec<Vec<Call>> {
        let declared = modules.into_iter().flatten().filter_map(|module| Some((module.stage, module.range_size()?)));
        let (stages, size) = declared.fold((ShaderStages::NONE, 0), |all, one| (all.0 | one.0, all.1.max(one.1)));
        let blank = PushRange::new(stages, size);
        let Memory { transform, motion, .. } = &*self.memory;
        let Resources { device, ranges, .. } = &mut *self.recorder.resources;
        let merging = !motion.is_recording(&blank);

        let mut pages: Vec<Vec<Call>> = Vec::new();
        for run in draws.chunk_by(|a, b| merging && a.item.records.end == b.item.records.start) {
            let (first, last) = (run[0].item, run[run.len() - 1].item);
            let range = (size > 0).then(|| {
                let mut range = blank.clone();
                if let Some(slot) = transform.slot(self.subject.roster.primitive(first).id) {
                    motion.draw(slot, &mut range);
                }
                ranges.push(device, range.bytes(), size)
            });
            let starts_page = range.as_ref().is_some_and(|range| range.offset == 0);
            let call = Call { records: first.records.start..last.records.end, range };
            match pages.last_mut() {
                Some(page) if !starts_page => page.push(call),
                _ => pages.push(vec![call]),
            }
        }
        pages
    }

    fn mesh_bind_group(
        &mut self,
        module: &Module,
        look: &Look,
        with: Bindings,
        memo: &mut Memo,
    ) -> (wgpu::BindGroup, bool) {
        let of_material =
            |source: &Source| matches!(source, Source::MaterialParameters | Source::MaterialTexture { .. });
        let look = Some(look).filter(|_| module.resources.iter().any(|resource| of_material(&resource.source)));
        let range = with.range.filter(|_| module.range_size().is_some());
        let key = (
            module.id(),
            look.map_or(std::ptr::null(), std::ptr::from_ref),
            range.map_or(std::ptr::null(), |range| Rc::as_ptr(&range.buffer)),
        );
        let group = memo.entry(key).or_insert_with(|| {
            let bound = self.bind(module, Bindings { look, ..with });
            self.recorder.resources.group(module, &bound)
        });
        (group.clone(), range.is_some())
    }
}
