//! Materials: `.dss`, `.dsi` and `.dsh` files, from source text to shaders.
//!
//! A file and its headers (`unit`) share one namespace (`scope`). `eval` runs the entry with the nodes of a `graph`
//! for values, and finds every error of the user's on the way. `emit` then writes HLSL for the roots that one draw
//! needs.

mod build;
pub mod codes;
pub(crate) mod collections;
mod custom;
mod emit;
pub(crate) mod eval;
mod exports;
pub(crate) mod externs;
pub(crate) mod fields;
pub(crate) mod graph;
mod headers;
mod index;
mod instance;
mod library;
mod limits;
pub(crate) mod nodes;
pub(crate) mod report;
mod roots;
pub(crate) mod scope;
pub(crate) mod settings;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod uniforms;
pub(crate) mod unit;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use custom::{LIFTED, restore_lifted_calls};
pub(crate) use eval::Instrumentation;
use passlab_dsp::MaterialFacts;
use passlab_model::compiled::CompiledMaterial;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Parameter;
use passlab_model::roots::asset_path;
use passlab_model::source::{FilePath, Location, Span, resolve};

pub(crate) use exports::PipelineSource;
pub(crate) use instance::parent_argument;
pub(crate) use library::{Cache, Library, Unresolved};

use graph::{NodeId, Nodes, Texture};

/// The outcome of checking one file.
#[derive(Default)]
pub(crate) struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// Absent if the file has errors, or declares no material.
    pub material: Option<Arc<Material>>,
    /// Present if the file has no errors, but only Unreal can build it.
    pub unchecked: Option<Unchecked>,
}

/// Why only Unreal can check a source.
#[derive(Clone)]
pub(crate) struct Unchecked {
    /// It is a whole clause, such as "`Domain = UI` exists only inside Unreal".
    pub cause: String,
    pub place: Location,
}

impl Unchecked {
    /// The one note that a source gets. It is always in that source, so that counting notes counts sources.
    fn note(&self, source: &FilePath) -> Diagnostic {
        let note = |at| codes::UNREAL_ONLY.at(at, format!("not checked: {}", self.cause));
        match self.place.path == *source {
            true => note(self.place.clone()),
            false => note(Span::default().in_file(source)).with_label(self.place.clone(), "the cause"),
        }
    }
}

/// A material or an instance that has no errors.
pub(crate) struct Material {
    name: String,
    /// The location of its name, or of an instance's pragma.
    location: Location,
    /// Its own `.dss`, or for an instance, that of its base material.
    unit: Arc<unit::Unit>,
    headers: Arc<headers::Headers>,
    settings: settings::Settings,
    uniforms: Vec<uniforms::Uniform>,
    /// The indices of the uniforms that a root reads, in the order of the parameter block.
    block: Vec<usize>,
    nodes: Nodes,
    roots: roots::Roots,
    /// Each texture that a root reads, with the first node that does.
    textures: Vec<(Texture, NodeId)>,
    /// The `@custom` functions that a root calls, directly or not.
    functions: BTreeMap<usize, custom::HlslFunction>,
    emitted: emit::RequestCache,
    /// Present in the material that [`Self::instrumented`] returns.
    trace: Option<eval::TraceLog>,
}

impl Material {
    /// Describes the material. The list of programs is left empty.
    pub fn description(&self) -> CompiledMaterial {
        CompiledMaterial {
            path: self.location.path.clone(),
            blend_mode: self.settings.blend_mode,
            two_sided: self.settings.two_sided,
            moves_vertices: self.roots.offset.is_some(),
            has_pass_output: self.roots.pass_output.is_some(),
            parameters: self.block.iter().map(|index| self.uniforms[*index].as_declared()).collect(),
            programs: Vec::new(),
        }
    }

    /// Evaluates the material again, with a log of its code. Its pixel shaders then record or show what was logged.
    pub fn instrumented(&self, instrumentation: Instrumentation) -> Option<Arc<Self>> {
        let identity = build::Identity {
            name: self.name.clone(),
            location: self.location.clone(),
            settings: self.settings.clone(),
            uniforms: self.uniforms.clone(),
            instrumentation: Some(instrumentation),
        };
        build::check(&self.unit, &self.headers, Some(identity)).material
    }

    /// What the watch picked in graph code, if this material was instrumented for one.
    pub fn watched_value(&self) -> Option<passlab_model::watch::WatchedValue> {
        self.trace.as_ref()?.watch.as_ref()?.describe()
    }

    pub fn is_surface(&self) -> bool {
        !self.settings.is_post_process()
    }

    /// The names of the pipelines whose exports it reads.
    pub fn pipelines_read(&self) -> Vec<&str> {
        self.exports().map(|export| export.pipeline).collect()
    }

    /// A `@custom` function, and those that it calls, directly or not.
    fn callees(&self, function: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![function]);
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                pending.extend(&self.functions[&index].callees);
            }
        }
        reached
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.block.iter().map(|index| self.uniforms[*index].parameter.clone()).collect()
    }

    fn facts(&self) -> MaterialFacts {
        let textures = || self.textures.iter().map(|(texture, _)| texture);
        let user_name = |texture: &Texture| match texture {
            Texture::User(name) => Some(name.to_string()),
            _ => None,
        };
        MaterialFacts {
            object: format!("{}.{}", package(&self.location.path, &self.name), self.name),
            location: self.location.clone(),
            domain: self.settings.domain,
            user_scene_textures: textures().filter_map(user_name).collect(),
            post_process_inputs: textures()
                .filter(|texture| matches!(texture, Texture::PostProcessInput(0..=4)))
                .count(),
            disables_pre_exposure_scale: self.settings.disables_pre_exposure_scale,
            expects_tonemapped: self.settings.expects_tonemapped,
            pass_outputs: self.roots.pass_output.map(|pins| pins.map(|pin| pin.is_some())),
            usage: self.settings.usage.clone(),
            uses_new_hlsl_generator: self.settings.new_hlsl_generator,
            parameters: self.parameters(),
        }
    }
}

/// Returns Unreal's package path for the material `name` that `file` declares. Its folder mirrors the source's.
pub(crate) fn package(file: &str, name: &str) -> String {
    asset_path(&resolve(file, name))
}
