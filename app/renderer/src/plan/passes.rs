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
use passlab_model::shader::{Shader, ShaderId};

use super::build::{ActivePass, Planner, Task};
use super::work::{Op, Read, ShaderJob};
use super::{BufferId, Skip, fit, scaled};
use crate::camera::size_and_inverse;
use crate::material_instance::{self, MaterialInstance, WEIGHT_PARAMETER};

impl ActivePass<'_, '_> {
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
    pub(super) fn pass(&self, active: ActivePass, task: &mut Task) -> Result<(), Skip> {
        task.bound = active.pass.reads.iter().map(|read| active.read(read)).collect();
        task.step.writes = active.writes().into_iter().map(super::flow::written).collect();
        if let Some(why) = active.skip(self.request) {
            return Err(why);
        }
        self.check_targets(active)?;
        match (&active.pass.kind, active.program) {
            (PassKind::Clear(value), _) => task.ops.extend(active.writes().into_iter().map(|id| Op::Clear(id, *value))),
            (PassKind::Copy, _) => {
                task.ops.extend(task.bound.iter().zip(active.writes()).map(|(from, to)| Op::Copy(from.clone(), to)));
            }
            (PassKind::Mesh(mesh), PassProgram::Mesh { override_material }) => {
                let material =
                    override_material.as_deref().map(|name| self.material(active, name, task)).transpose()?;
                self.mesh_pass(active, mesh, material, task);
            }
            (PassKind::Fullscreen(_) | PassKind::Compute(_), PassProgram::Hlsl(shader)) => {
                self.shader_pass(active, *shader, None, task)?
            }
            (PassKind::FullscreenMaterial(_), PassProgram::PostProcess { material, shader }) => {
                let material = self.material(active, material, task)?;
                self.shader_pass(active, *shader, Some(material), task)?;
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

    /// The compiler reports each of these cases, but a file can suppress those errors.
    fn check_targets(&self, active: ActivePass) -> Result<(), Skip> {
        let is_depth =
            |name: &str| self.buffers.specs.get(&active.buffer(name)).map(|spec| spec.format == Format::Depth32);
        let own_depth = match &active.pass.kind {
            PassKind::Mesh(MeshPass { depth: MeshDepth::Own(name), .. }) => Some(name),
            _ => None,
        };
        let clears = matches!(active.pass.kind, PassKind::Clear(_));
        let mut writes = active.pass.writes.iter().map(|write| &write.buffer);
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
    fn material(&self, active: ActivePass, name: &str, task: &mut Task) -> Result<Rc<MaterialInstance>, Skip> {
        let request = self.request;
        let material = request.project.materials.get(name);
        let material = material.ok_or_else(|| Skip::Unavailable(format!("its material {name} was not compiled")))?;
        fit::material(material, request.project, request.limits).map_err(Skip::BeyondDevice)?;
        let mut material = MaterialInstance::new(material, request.images);
        material.set(WEIGHT_PARAMETER, &active.activated.weight(), request.images);
        for param in &active.pass.params {
            material.set(&param.name, &active.activated.evaluate(&param.source), request.images);
        }
        material.warnings().for_each(|warning| task.warn(warning));
        Ok(Rc::new(material))
    }

    pub(super) fn shader(&self, id: ShaderId) -> Result<Arc<Shader>, Skip> {
        let shader = self.request.project.shaders.get(&id).cloned();
        shader.ok_or_else(|| Skip::Unavailable("its shader was not compiled".to_owned()))
    }

    fn shader_pass(
        &self,
        active: ActivePass,
        id: ShaderId,
        material: Option<Rc<MaterialInstance>>,
        task: &mut Task,
    ) -> Result<(), Skip> {
        let (reads, writes) = (task.bound.clone(), active.writes());
        let mut uniforms = self.uniforms(active, &reads, &writes);
        if material.is_none() {
            pack(active, bytemuck::cast_slice_mut(&mut uniforms.params));
        }
        let threads = match &active.pass.kind {
            PassKind::Compute(compute) => {
                let asked = self.threads_asked(active, compute);
                uniforms.dispatch_size = UVec3::from(asked).extend(0);
                let whole_groups = |axis: usize| asked[axis].checked_next_multiple_of(compute.threads[axis]);
                Some([0, 1, 2].map(|axis| whole_groups(axis).unwrap_or(u32::MAX)))
            }
            _ => None,
        };
        let writes_built_in = std::array::from_fn(|index| matches!(writes.get(index), Some(BufferId::BuiltIn(_))));
        let (shader, color_size) =
            (self.shader(id)?, self.buffers.size_at(&BufferId::SCENE_COLOR, active.pass.injection));
        let job = ShaderJob { id, shader, reads, writes, writes_built_in, color_size, uniforms, material, threads };
        fit::job(&job, self.request).map_err(Skip::BeyondDevice)?;
        if let Err(why) = self.watch_shader(active, &job, task) {
            task.warn(format!("the watch cannot run: {why}"));
        }
        task.ops.push(Op::Shader(Box::new(job)));
        Ok(())
    }

    fn threads_asked(&self, active: ActivePass, compute: &ComputePass) -> [u32; 3] {
        match &compute.dispatch {
            Dispatch::Fixed(threads) => *threads,
            Dispatch::Buffer { name, scale } => {
                let [x, y] = scaled(self.buffers.size_at(&active.buffer(name), active.pass.injection), *scale);
                [x, y, 1]
            }
        }
    }

    fn uniforms(&self, active: ActivePass, reads: &[Read], writes: &[BufferId]) -> PassUniforms {
        let size = |id: Option<&BufferId>| id.map_or([1, 1], |id| self.buffers.size_at(id, active.pass.injection));
        let [width, height] = size(writes.first());
        PassUniforms {
            input_size: std::array::from_fn(|index| size_and_inverse(size(reads.get(index).map(|read| &read.buffer)))),
            input_uv_rect: [Vec4::new(0.0, 0.0, 1.0, 1.0); _],
            output_size: std::array::from_fn(|index| size_and_inverse(size(writes.get(index)))),
            view_rect: IVec4::new(0, 0, width as i32, height as i32),
            dispatch_size: UVec3::new(width, height, 1).extend(0),
            pixel_scale: Vec2::ONE,
            color_uv_rect: Vec4::new(0.0, 0.0, 1.0, 1.0),
            weight: active.activated.run.weight,
            ..PassUniforms::default()
        }
    }
}

/// Fills `DP_Params`.
fn pack(active: ActivePass, lanes: &mut [f32]) {
    let values: Vec<Value> = active.pass.params.iter().map(|param| active.activated.evaluate(&param.source)).collect();
    for (value, start) in values.iter().zip(pack_params(values.iter().map(Value::ty)).unwrap_or_default()) {
        let value = material_instance::lanes(value);
        lanes[start..][..value.len()].copy_from_slice(&value);
    }
}
