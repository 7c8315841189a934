//! Which primitives a mesh pass draws, and with what.

use std::rc::Rc;

use glam::DVec4;
use passlab_model::compiled::{BlendMode, MeshPurpose};
use passlab_model::frame::{BuiltIn, Format, Injection};
use passlab_model::pipeline::{Blend, Cull, FilterTerm, MeshDepth, MeshMode, MeshPass, Nanite, PassKind, Usage};
use passlab_model::scene::Object;
use rustc_hash::FxHashMap;

use super::build::{ActivePass, Planner, Task};
use super::work::{Blending, BufferSpec, DepthUse, MeshDraw, MeshJob, MeshJobKind, NANITE_MASK, Op};
use super::{Note, Request};
use crate::draw_list::DrawItem;
use crate::material_instance::{MaterialInstance, WEIGHT_PARAMETER};
use crate::world::PrimitiveKind;

fn matches_term(term: &FilterTerm, object: &Object, stencil: Option<u8>) -> bool {
    match term {
        FilterTerm::Stencil { value, mask } => stencil.is_some_and(|stencil| stencil & mask == value & mask),
        FilterTerm::Layer(layers) => layers.iter().any(|layer| object.layers.contains(layer)),
        FilterTerm::List(list) => object.lists.contains(list),
    }
}

fn selects(mesh: &MeshPass, object: &Object, stencil: Option<u8>) -> bool {
    mesh.filter.iter().any(|clause| clause.iter().all(|term| matches_term(term, object, stencil)))
}

/// Whether the pass's `Nanite` policy writes its value where this Nanite primitive is. The policy can test only the
/// primitive's stencil value.
fn masks(mesh: &MeshPass, object: &Object, stencil: Option<u8>) -> bool {
    let mut stencil_terms = mesh.filter.iter().flatten().filter(|term| matches!(term, FilterTerm::Stencil { .. }));
    match mesh.nanite {
        Nanite::Skip => false,
        Nanite::AssignStencil(value) if stencil == Some(value) => true,
        _ => stencil_terms.any(|term| matches_term(term, object, stencil)),
    }
}

/// The stencil value of each item, once the passes that run have assigned theirs.
pub(super) fn stencils(request: &Request, active_passes: &[ActivePass]) -> Vec<Option<u8>> {
    let objects = || request.draw_list.items.iter().map(|item| request.draw_list.object(item));
    let mut stencils: Vec<_> = objects().map(|object| object.stencil).collect();
    for active in active_passes {
        if let PassKind::Mesh(mesh @ MeshPass { nanite: Nanite::AssignStencil(value), .. }) = &active.pass.kind
            && active.skip(request).is_none()
        {
            for (object, stencil) in objects().zip(&mut stencils) {
                if object.nanite && selects(mesh, object, object.stencil) {
                    *stencil = Some(*value);
                }
            }
        }
    }
    stencils
}

/// A reason why a selected primitive is not drawn as the pass's author may expect.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SelectionWarning {
    Nanite,
    Opaque,
    Usage,
    NoOutput,
}

impl SelectionWarning {
    fn explain(self) -> &'static str {
        match self {
            Self::Nanite => {
                "left out, because a mesh pass cannot draw Nanite primitives; Nanite = StencilMask with a Stencil \
                 filter, or AssignStencil(n), covers them with NaniteValue"
            }
            Self::Opaque => {
                "drawn with no holes and no vertex offset, because the override replaces a masked or vertex-moving \
                 material that has no UE.DreamPassOutput"
            }
            Self::Usage => "left out, because the pass's Usage does not list that kind of mesh",
            Self::NoOutput => "left out, because Mode = Own needs a material with a UE.DreamPassOutput",
        }
    }
}

/// Keeps the first object and a count for each kind, so that a pass gives one warning for many objects.
#[derive(Default)]
struct SelectionWarnings<'a>(std::collections::BTreeMap<SelectionWarning, (&'a str, usize)>);

impl<'a> SelectionWarnings<'a> {
    fn note(&mut self, warning: SelectionWarning, object: &'a Object) {
        self.0.entry(warning).or_insert((&object.name, 0)).1 += 1;
    }

    fn report(self, task: &mut Task) {
        for (warning, (first, count)) in self.0 {
            let subject = if count == 1 { "is".to_owned() } else { format!("and {} more are", count - 1) };
            task.warn(format!("`{first}` {subject} {}", warning.explain()));
        }
    }
}

impl<'a> Planner<'a, '_> {
    pub(super) fn mesh_pass(
        &self,
        active: ActivePass,
        mesh: &MeshPass,
        material: Option<Rc<MaterialInstance>>,
        task: &mut Task,
    ) {
        let mut job = MeshJob::new(self.selected_draws(active, mesh, material.as_ref(), task), &[], DepthUse::None);
        job.blending = Blending::Pass(mesh.blend);
        job.depth = match &mesh.depth {
            MeshDepth::None => DepthUse::None,
            MeshDepth::TestScene => DepthUse::TestScene,
            MeshDepth::Own(buffer) => DepthUse::Write(active.buffer(buffer)),
        };
        for write in &active.pass.writes {
            if let Some(location) = write.mesh_output() {
                job.targets[location] = Some(active.buffer(&write.buffer));
            }
            let format = active.activated.pipeline.description.format_of(&write.buffer);
            let blendable = format.is_some_and(Format::is_filterable) || self.request.limits.blends_float32;
            if mesh.blend != Blend::Replace && !blendable {
                task.warn(format!("this device cannot blend 32-bit floats, so {} is blended in 16 bits", write.buffer));
            }
        }
        task.ops.push(Op::Meshes(job));
        self.nanite_mask(active, mesh, task);

        let objects = &self.request.context.scene.objects;
        if task.step.selected == Some(0) && !objects.iter().any(|object| selects(mesh, object, object.stencil)) {
            let terms = mesh.filter.first().cloned().unwrap_or_default();
            task.notes.push(Note::SelectsNothing { step: task.step.id.clone(), terms });
        }
    }

    fn selected_draws(
        &self,
        active: ActivePass,
        mesh: &MeshPass,
        replacement: Option<&Rc<MaterialInstance>>,
        task: &mut Task,
    ) -> Vec<MeshDraw> {
        let replacement = if mesh.mode == MeshMode::Own { None } else { replacement };
        let (mut draws, mut selected) = (Vec::new(), 0);
        let mut warnings = SelectionWarnings::default();
        let mut weighted = FxHashMap::default();
        for (item, stencil) in self.present() {
            let object = self.request.draw_list.object(item);
            if ![object.stencil, stencil].into_iter().any(|stencil| selects(mesh, object, stencil)) {
                continue;
            }
            selected += 1;
            let own = &item.material.compiled;
            let special = own.blend_mode == BlendMode::Masked || own.moves_vertices;
            let material = match replacement {
                _ if object.nanite && masks(mesh, object, stencil) => continue,
                _ if object.nanite => Err(SelectionWarning::Nanite),
                _ if own.has_pass_output && (special || mesh.mode != MeshMode::Override) => Ok(&*weighted
                    .entry(Rc::as_ptr(&item.material))
                    .or_insert_with(|| self.with_weight(&item.material, active))),
                None => Err(SelectionWarning::NoOutput),
                Some(_) if !mesh.usage.contains(&self.usage(item)) => Err(SelectionWarning::Usage),
                Some(replacement) => {
                    if special {
                        warnings.note(SelectionWarning::Opaque, object);
                    }
                    Ok(replacement)
                }
            };
            match material {
                Ok(material) => draws.extend(self.draw(task, item, material, MeshPurpose::PassOutput)),
                Err(warning) => warnings.note(warning, object),
            }
        }
        for draw in &mut draws {
            draw.cull = match mesh.cull {
                Cull::Auto => draw.cull,
                Cull::Back => Some(wgpu::Face::Back),
                Cull::Front => Some(wgpu::Face::Front),
                Cull::None => None,
            };
        }
        warnings.report(task);
        task.step.selected = Some(selected);
        draws
    }

    fn usage(&self, item: &DrawItem) -> Usage {
        match self.request.draw_list.primitive(item).kind {
            PrimitiveKind::Static => Usage::StaticMesh,
            PrimitiveKind::Instanced => Usage::InstancedStaticMeshes,
            PrimitiveKind::Skinned => Usage::SkeletalMesh,
        }
    }

    /// A primitive's own material takes none of the pass's params, only its weight.
    fn with_weight(&self, own: &Rc<MaterialInstance>, active: ActivePass) -> Rc<MaterialInstance> {
        let mut material = own.clone();
        if own.index_of(WEIGHT_PARAMETER).is_some() {
            Rc::make_mut(&mut material).set(WEIGHT_PARAMETER, &active.activated.weight(), self.request.images);
        }
        material
    }

    fn nanite_mask(&self, active: ActivePass, mesh: &MeshPass, task: &mut Task) {
        let flagged = self.present().filter(|&(item, stencil)| {
            let object = self.request.draw_list.object(item);
            object.nanite && masks(mesh, object, stencil)
        });
        let draws = self.own_draws(task, flagged.map(|(item, _)| item), MeshPurpose::CustomDepth);
        if draws.is_empty() {
            return;
        }
        if active.pass.injection < Injection::AfterBasePass {
            return task
                .warn("Nanite primitives are left out: CustomStencil is not drawn yet at this point".to_owned());
        }
        if !self.request.context.scene.view.custom_stencil {
            return task.warn("Nanite primitives are left out: the view has no custom stencil".to_owned());
        }
        let job = MeshJob::new(draws, &[NANITE_MASK], DepthUse::Match(BuiltIn::CustomDepth.into()));
        task.ops.push(Op::Define(NANITE_MASK, BufferSpec::new(Format::R8, self.request.context.render_size)));
        task.ops.push(Op::Meshes(MeshJob { kind: MeshJobKind::Silhouette, ..job }));
        let (blending, value) = (Blending::Pass(mesh.blend), DVec4::from(mesh.nanite_value).as_vec4());
        let test_scene = mesh.depth == MeshDepth::TestScene;
        task.ops.extend(active.writes().into_iter().map(|target| Op::Stamp { target, blending, value, test_scene }));
    }
}
