//! The work of a pipeline's passes.

use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec4, UVec3, Vec2, Vec4};
use passlab_model::abi::PassUniforms;
use passlab_model::compiled::PassProgram;
use passlab_model::frame::Format;
use passlab_model::pipeline::{
    Binding, ComputePass, Dispatch, MAX_WRITES, MeshDepth, MeshPass, PassKind, Value, pack_params,
};
use passlab_model::shader::{Shader, ShaderId, Source};

use super::build::{Planner, Site, Task};
use super::work::{Op, Read, ShaderJob, Spec};
use super::{BufferId, Skip, fit, scaled};
use crate::camera::size_and_inverse;
use crate::look::{self, Look, WEIGHT_PARAMETER};

/// What a watch writes in place of its pass's outputs.
const WATCH_OUTPUTS: [BufferId; MAX_WRITES] = [
    BufferId::WATCH,
    BufferId::Internal("WatchOutput1"),
    BufferId::Internal("WatchOutput2"),
    BufferId::Internal("WatchOutput3"),
];

impl Site<'_, '_> {
    pub fn buffer(&self, name: &str) -> BufferId {
        BufferId::named(&self.activated.pipeline.path, name)
    }

    fn read(&self, binding: &Binding) -> Read {
        Read { buffer: self.buffer(&binding.buffer), previous: binding.previous }
    }

    pub fn writes(&self) -> Vec<BufferId> {
        self.pass.writes.iter().map(|write| self.buffer(&write.buffer)).collect()
    }
}

impl Planner<'_, '_> {
    pub(super) fn pass(&self, site: Site, task: &mut Task) -> Result<(), Skip> {
        task.bound = site.pass.reads.iter().map(|read| site.read(read)).collect();
        task.step.writes = site.writes().into_iter().map(super::flow::written).collect();
        if let Some(why) = site.skip(self.request) {
            return Err(why);
        }
        self.check_targets(site)?;
        match (&site.pass.kind, site.program) {
            (PassKind::Clear(value), _) => task.ops.extend(site.writes().into_iter().map(|id| Op::Clear(id, *value))),
            (PassKind::Copy, _) => {
                task.ops.extend(task.bound.iter().zip(site.writes()).map(|(from, to)| Op::Copy(from.clone(), to)));
            }
            (PassKind::Mesh(mesh), PassProgram::Mesh { override_material }) => {
                let look = override_material.as_deref().map(|name| self.look(site, name, task)).transpose()?;
                self.mesh_pass(site, mesh, look, task);
            }
            (PassKind::Fullscreen(_) | PassKind::Compute(_), PassProgram::Hlsl(shader)) => {
                self.shader_pass(site, *shader, None, task)?
            }
            (PassKind::FullscreenMaterial(_), PassProgram::PostProcess { material, shader }) => {
                let look = self.look(site, material, task)?;
                self.shader_pass(site, *shader, Some(look), task)?;
            }
            (
                PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) | PassKind::Compute(_) | PassKind::Mesh(_),
                _,
            ) => {
                return Err(Skip::Unavailable("it was not compiled".to_owned()));
            }
        }
        Ok(())
    }

    /// The compiler refuses all of this, but a file can suppress its errors.
    fn check_targets(&self, site: Site) -> Result<(), Skip> {
        let is_depth =
            |name: &str| self.buffers.specs.get(&site.buffer(name)).map(|spec| spec.format == Format::Depth32);
        let own_depth = match &site.pass.kind {
            PassKind::Mesh(MeshPass { depth: MeshDepth::Own(name), .. }) => Some(name),
            _ => None,
        };
        let clears = matches!(site.pass.kind, PassKind::Clear(_));
        let mut writes = site.pass.writes.iter().map(|write| &write.buffer);
        let why = if writes.len() > MAX_WRITES {
            format!("it has more than {MAX_WRITES} writes")
        } else if let Some(name) = writes.find(|name| is_depth(name).is_none_or(|depth| depth && !clears)) {
            format!("it cannot write {name}")
        } else if let Some(name) = own_depth.filter(|name| is_depth(name) != Some(true)) {
            format!("{name} cannot be its depth buffer")
        } else {
            return Ok(());
        };
        Err(Skip::Unavailable(why))
    }

    /// The pass's material, with the pass's params.
    fn look(&self, site: Site, name: &str, task: &mut Task) -> Result<Rc<Look>, Skip> {
        let request = self.request;
        let material = request.project.materials.get(name);
        let material = material.ok_or_else(|| Skip::Unavailable(format!("its material {name} was not compiled")))?;
        fit::material(material, request.project, request.limits).map_err(Skip::BeyondDevice)?;
        let mut look = Look::new(material, request.album);
        look.set(WEIGHT_PARAMETER, &site.activated.weight(), request.album);
        for param in &site.pass.params {
            look.set(&param.name, &site.activated.evaluate(&param.source), request.album);
        }
        look.warnings().for_each(|warning| task.warn(warning));
        Ok(Rc::new(look))
    }

    fn shader(&self, id: ShaderId) -> Result<Arc<Shader>, Skip> {
        let shader = self.request.project.shaders.get(&id).cloned();
        shader.ok_or_else(|| Skip::Unavailable("its shader was not compiled".to_owned()))
    }

    fn shader_pass(&self, site: Site, id: ShaderId, look: Option<Rc<Look>>, task: &mut Task) -> Result<(), Skip> {
        let (reads, writes) = (task.bound.clone(), site.writes());
        let mut uniforms = self.uniforms(site, &reads, &writes);
        if look.is_none() {
            pack(site, bytemuck::cast_slice_mut(&mut uniforms.params));
        }
        let threads = match &site.pass.kind {
            PassKind::Compute(compute) => {
                let asked = self.threads_asked(site, compute);
                uniforms.dispatch_size = UVec3::from(asked).extend(0);
                let whole_groups = |axis: usize| asked[axis].checked_next_multiple_of(compute.threads[axis]);
                Some([0, 1, 2].map(|axis| whole_groups(axis).unwrap_or(u32::MAX)))
            }
            _ => None,
        };
        let job = ShaderJob { id, shader: self.shader(id)?, reads, writes, uniforms, look, threads };
        fit::job(&job, self.request.limits).map_err(Skip::BeyondDevice)?;
        if let Err(why) = self.watch(site, &job, task) {
            task.warn(format!("the watch cannot run: {why}"));
        }
        task.ops.push(Op::Shader(Box::new(job)));
        Ok(())
    }

    fn threads_asked(&self, site: Site, compute: &ComputePass) -> [u32; 3] {
        match &compute.dispatch {
            Dispatch::Fixed(threads) => *threads,
            Dispatch::Buffer { name, scale } => {
                let [x, y] = scaled(self.buffers.size_at(&site.buffer(name), site.pass.injection), *scale);
                [x, y, 1]
            }
        }
    }

    fn uniforms(&self, site: Site, reads: &[Read], writes: &[BufferId]) -> PassUniforms {
        let size = |id: Option<&BufferId>| id.map_or([1, 1], |id| self.buffers.size_at(id, site.pass.injection));
        let [width, height] = size(writes.first());
        PassUniforms {
            input_size: std::array::from_fn(|index| size_and_inverse(size(reads.get(index).map(|read| &read.buffer)))),
            input_uv_rect: [Vec4::new(0.0, 0.0, 1.0, 1.0); _],
            output_size: std::array::from_fn(|index| size_and_inverse(size(writes.get(index)))),
            view_rect: IVec4::new(0, 0, width as i32, height as i32),
            dispatch_size: UVec3::new(width, height, 1).extend(0),
            pixel_scale: Vec2::ONE,
            weight: site.activated.run.weight,
            ..PassUniforms::default()
        }
    }

    /// Runs the pass's twin on copies of its outputs, if the pass is watched and the result is captured.
    fn watch(&self, site: Site, job: &ShaderJob, task: &mut Task) -> Result<(), Skip> {
        let request = self.request;
        let path = &site.activated.pipeline.path;
        let watch = request.project.watches.iter().find(|watch| watch.pipeline == *path && watch.pass == site.index);
        let wanted = request.settings.captures.iter().any(|capture| capture.buffer == BufferId::WATCH);
        let Some(watch) = watch.filter(|_| wanted) else { return Ok(()) };

        let writes = WATCH_OUTPUTS.into_iter().take(job.writes.len()).collect();
        let twin = ShaderJob { id: watch.shader, shader: self.shader(watch.shader)?, writes, ..job.clone() };
        fit::job(&twin, request.limits).map_err(Skip::BeyondDevice)?;
        for (index, (real, copy)) in (0..).zip(job.writes.iter().zip(&twin.writes)) {
            let Some(spec) = self.buffers.spec_at(real, site.pass.injection) else { continue };
            let format = if index == 0 { Format::Rgba32F } else { spec.format };
            task.ops.push(Op::Define(copy.clone(), Spec { storage: spec.storage, ..Spec::new(format, spec.size) }));
            if twin.shader.resources.iter().any(|resource| resource.source == Source::OutputBuffer(index)) {
                task.ops.push(Op::Copy(Read::now(real.clone()), copy.clone()));
            }
        }
        task.ops.push(Op::Shader(Box::new(twin)));
        Ok(())
    }
}

/// Fills `DP_Params`.
fn pack(site: Site, lanes: &mut [f32]) {
    let values: Vec<Value> = site.pass.params.iter().map(|param| site.activated.evaluate(&param.source)).collect();
    for (value, start) in values.iter().zip(pack_params(values.iter().map(Value::ty)).unwrap_or_default()) {
        let value = look::lanes(value);
        lanes[start..][..value.len()].copy_from_slice(&value);
    }
}
