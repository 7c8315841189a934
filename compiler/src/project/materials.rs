//! Which materials a compile takes in, and which of their programs it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passlab_model::compiled::{
    CompiledMaterial, CompiledProject, DEFAULT_MATERIAL, MeshPurpose, PassProgram, VertexKind,
};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Gather;
use passlab_model::pipeline::{Pass, PassKind, Usage};
use passlab_model::scene::Scene;
use passlab_model::source::{FileKind, FilePath, Sources};

use super::Options;
use super::binding::BoundFile;
use super::build::Build;
use super::report::Report;
use crate::material::{Checked, Library};
use crate::scene::materials_of;

/// The material files of a compile, each with whether its warnings are wanted as well as its errors.
pub(super) struct Materials(Vec<(Arc<Checked>, bool)>);

impl Materials {
    pub fn gather(
        library: &Library<'_>,
        asked: &[FilePath],
        pipelines: &[Arc<BoundFile>],
        scene: Option<&Scene>,
        options: &Options,
        sources: &dyn Sources,
        report: &mut Report,
    ) -> Self {
        let passes = pipelines.iter().filter(|_| options.references).flat_map(|file| &file.bound.pipeline.passes);
        let assigned = scene.into_iter().flat_map(|scene| &scene.objects).flat_map(materials_of).map(|(name, _)| name);
        let names: BTreeSet<&str> = passes.filter_map(|pass| Some(&*pass.material()?.written)).chain(assigned).gather();
        let used: Vec<_> =
            names.into_iter().filter_map(|name| Some((library.find(name).ok()?, scene.is_some()))).collect();
        let is_material = |path: &&FilePath| {
            matches!(
                FileKind::of(path),
                Some(FileKind::Material | FileKind::Instance | FileKind::Header | FileKind::Legacy)
            )
        };
        let readable = asked.iter().filter(is_material).filter(|path| report.read(sources, path).is_some());
        let mut paths: BTreeMap<FilePath, bool> = readable.map(|path| (path.clone(), true)).gather();
        for (path, is_drawn) in used {
            paths.entry(path).or_insert(is_drawn);
        }
        Self(paths.into_iter().map(|(path, is_asked)| (library.check(&path), is_asked)).collect())
    }

    pub fn pipelines_read(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|(checked, _)| checked.material.as_ref())
            .flat_map(|material| material.pipelines_read())
    }

    pub fn check(&self, build: &mut Build<'_>) {
        for (checked, is_asked) in &self.0 {
            let mut diagnostics = checked.diagnostics.clone();
            if let Some(material) = &checked.material
                && build.options.references
            {
                diagnostics.extend(build.library.check_exports(material, build.pipelines));
            }
            diagnostics.retain(|found| *is_asked || found.is_error());
            // A material's HLSL is a part of the pass that draws with it, so its warnings are always wanted.
            if let Some(material) = &checked.material
                && build.options.shaders
                && !diagnostics.iter().any(Diagnostic::is_error)
            {
                diagnostics.extend(material.check_shaders(build.pipelines, &mut build.builder));
            }
            build.report.add_new(diagnostics);
        }
    }
}

/// How a material is put to use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Assigned(VertexKind),
    Stencilled(VertexKind),
    Override(VertexKind),
    /// Its shader belongs to the pass, so only its description is needed.
    PostProcess,
}

type Roles = BTreeMap<String, BTreeSet<Role>>;

/// Adds the materials of the scene and of the passes to the project, and returns those that do not compile.
pub(super) fn compile(
    scene: Option<&Scene>,
    build: &mut Build<'_>,
    project: &mut CompiledProject,
) -> Vec<(String, FilePath)> {
    if !build.options.shaders {
        return Vec::new();
    }
    let roles = roles(scene, project);
    let has_mesh_pass = passes(project).any(|(pass, _)| matches!(pass.kind, PassKind::Mesh(_)));
    let mut failed = Vec::new();
    // Objects whose material does not compile are drawn with the default material.
    let mut default_roles = roles.get(DEFAULT_MATERIAL).cloned().unwrap_or_default();
    for (name, roles) in roles.iter().filter(|(name, _)| *name != DEFAULT_MATERIAL) {
        let path = build.library.find(name).ok();
        match path.as_ref().and_then(|path| compile_material(path, roles, has_mesh_pass, build)) {
            Some(material) => _ = project.materials.insert(name.clone(), material),
            None => {
                default_roles
                    .extend(roles.iter().filter(|role| matches!(role, Role::Assigned(_) | Role::Stencilled(_))));
                failed.extend(path.map(|path| (name.clone(), path)));
            }
        }
    }
    let default = build.library.find(DEFAULT_MATERIAL).ok().filter(|_| !default_roles.is_empty());
    let default = default.and_then(|path| compile_material(&path, &default_roles, has_mesh_pass, build));
    project.materials.extend(default.map(|material| (DEFAULT_MATERIAL.to_owned(), material)));
    failed
}

fn passes(project: &CompiledProject) -> impl Iterator<Item = (&Pass, &PassProgram)> {
    project.pipelines.iter().flat_map(|pipeline| pipeline.description.passes.iter().zip(&pipeline.programs))
}

fn roles(scene: Option<&Scene>, project: &CompiledProject) -> Roles {
    let mut roles = Roles::new();
    let mut add = |name: &str, role| _ = roles.entry(name.to_owned()).or_default().insert(role);
    let mut has_skins = scene.is_none();
    for object in scene.into_iter().flat_map(|scene| &scene.objects) {
        for (name, vertices) in materials_of(object) {
            has_skins |= vertices == VertexKind::Skinned;
            add(name, Role::Assigned(vertices));
            if object.stencil.is_some() || object.nanite {
                add(name, Role::Stencilled(vertices));
            }
        }
    }
    for (pass, program) in passes(project) {
        match (&pass.kind, program) {
            (_, PassProgram::PostProcess { material, .. }) => add(material, Role::PostProcess),
            (PassKind::Mesh(mesh), PassProgram::Mesh { override_material: Some(material) }) => {
                add(material, Role::Override(VertexKind::Rigid));
                if has_skins && mesh.usage.contains(&Usage::SkeletalMesh) {
                    add(material, Role::Override(VertexKind::Skinned));
                }
            }
            _ => {}
        }
    }
    roles
}

fn compile_material(
    path: &FilePath,
    roles: &BTreeSet<Role>,
    has_mesh_pass: bool,
    build: &mut Build<'_>,
) -> Option<Arc<CompiledMaterial>> {
    let material = build.library.check(path).material.clone()?;
    let mut compiled = material.description();
    let needed: BTreeSet<_> = roles.iter().flat_map(|role| purposes(*role, &compiled, has_mesh_pass)).gather();
    if !material.is_surface() {
        return roles.contains(&Role::PostProcess).then(|| Arc::new(compiled));
    }
    for (purpose, vertices) in needed {
        let program = material.mesh_program(purpose, vertices, build.pipelines, &mut build.builder);
        compiled.programs.push(program.map_err(|diagnostics| build.report.add_new(diagnostics)).ok()?);
    }
    Some(Arc::new(compiled))
}

fn purposes(role: Role, material: &CompiledMaterial, has_mesh_pass: bool) -> Vec<(MeshPurpose, VertexKind)> {
    use MeshPurpose::*;
    let is_opaque = !material.blend_mode.is_blended();
    match role {
        Role::Assigned(vertices) => {
            let purposes = [
                (Depth, is_opaque),
                (GBuffer, is_opaque),
                (Velocity, is_opaque),
                (Tangent, is_opaque),
                (Translucent, !is_opaque),
                (PassOutput, material.has_pass_output && has_mesh_pass),
            ];
            purposes.into_iter().filter(|(_, is_needed)| *is_needed).map(|(purpose, _)| (purpose, vertices)).collect()
        }
        Role::Stencilled(vertices) => vec![(CustomDepth, vertices)],
        Role::Override(vertices) => vec![(PassOutput, vertices)],
        Role::PostProcess => Vec::new(),
    }
}
