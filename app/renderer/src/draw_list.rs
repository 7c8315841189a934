//! The world's primitives with their materials, in an order that lets draws merge. Built once for each edit.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use passlab_model::compiled::{CompiledMaterial, CompiledProject, DEFAULT_MATERIAL};
use passlab_model::mesh::Mesh;
use passlab_model::scene::Object;
use passlab_model::shader::Source;
use rustc_hash::FxHashMap;

use crate::DeviceLimits;
use crate::material_instance::{ImageLibrary, MaterialInstance};
use crate::plan::fit;
use crate::world::{Primitive, World};

#[derive(Default)]
pub(crate) struct DrawList {
    pub world: Rc<World>,
    /// Items with the same material instance and mesh are adjacent, and so are their records.
    pub items: Vec<DrawItem>,
    pub record_count: u32,
    /// The pipeline and buffer of each export that a material of the scene reads.
    pub exports_read: BTreeSet<(String, String)>,
    pub warnings: BTreeSet<String>,
    /// Errors for the materials and meshes that exceed the device's limits.
    pub errors: BTreeSet<String>,
}

pub(crate) struct DrawItem {
    /// An index into the world's primitives.
    pub primitive: usize,
    pub material: Rc<MaterialInstance>,
    /// The indices of its records, of which each instance has one.
    pub records: Range<u32>,
}

impl DrawList {
    pub fn new(world: Rc<World>, project: &CompiledProject, images: &ImageLibrary, limits: &DeviceLimits) -> Self {
        let mut draw_list = Self { world: world.clone(), ..Self::default() };
        draw_list.warnings.extend(world.warnings().iter().cloned());
        let mut usable = FxHashMap::default();
        let mut instances = FxHashMap::default();
        let mut batches = FxHashMap::default();
        let mut entries = Vec::new();
        for (index, primitive) in world.primitives().iter().enumerate() {
            let material = *usable.entry(primitive.material.as_str()).or_insert_with_key(|name| {
                [name, DEFAULT_MATERIAL].into_iter().find_map(|name| {
                    project
                        .materials
                        .get(name)
                        .filter(|material| draw_list.check_material(name, material, project, limits))
                })
            });
            let Some(material) = material else { continue };
            if !draw_list.check_mesh(&world.object(primitive).name, &primitive.mesh, limits) {
                continue;
            }
            let mut material = MaterialInstance::new(material, images);
            primitive
                .textures
                .iter()
                .for_each(|(name, (image, sampling))| material.set_image(name, image, *sampling, images));
            primitive.parameters.iter().for_each(|(name, value)| material.set(name, value, images));
            draw_list.warnings.extend(material.warnings());
            let material: &Rc<MaterialInstance> =
                instances.entry(material.identity()).or_insert_with(|| Rc::new(material));
            let batch = *batches.entry((Rc::as_ptr(material), primitive.mesh.id)).or_insert(index);
            entries.push((batch, index, material.clone()));
        }
        entries.sort_unstable_by_key(|&(batch, index, _)| (batch, index));
        for (_, primitive, material) in entries {
            let first = draw_list.record_count;
            draw_list.record_count += world.primitives()[primitive].instances.len() as u32;
            draw_list.items.push(DrawItem { primitive, material, records: first..draw_list.record_count });
        }
        draw_list
    }

    fn check_material(
        &mut self,
        name: &str,
        material: &CompiledMaterial,
        project: &CompiledProject,
        limits: &DeviceLimits,
    ) -> bool {
        if let Err(why) = fit::material(material, project, limits) {
            self.errors.insert(format!("material {name} is drawn grey: {why}"));
            return false;
        }
        for resource in fit::shaders_of(material, project).flat_map(|shader| &shader.resources) {
            if let Source::Export { pipeline, buffer, .. } = &resource.source {
                self.exports_read.insert((pipeline.clone(), buffer.clone()));
            }
        }
        true
    }

    fn check_mesh(&mut self, name: &str, mesh: &Mesh, limits: &DeviceLimits) -> bool {
        let bytes = size_of_val(&*mesh.vertices).max(size_of_val(&*mesh.indices)) as u64;
        let limit = limits.limits.max_buffer_size;
        if bytes > limit {
            self.errors.insert(format!("`{name}` has a mesh of {bytes} bytes, but this device holds at most {limit}"));
        }
        bytes <= limit && !mesh.indices.is_empty()
    }

    pub fn primitive(&self, item: &DrawItem) -> &Primitive {
        &self.world.primitives()[item.primitive]
    }

    pub fn object(&self, item: &DrawItem) -> &Object {
        self.world.object(self.primitive(item))
    }
}
