//! The checks that look at the rest of the project: materials, shader files and layers.

use passlab_model::diagnostic::{Diagnostic, Rule, closest};
use passlab_model::keys::PassKey;
use passlab_model::pipeline::{FilterTerm, KindWord, MeshMode, PassCode, Usage};
use passlab_model::roots;
use passlab_model::source::{Span, oversized};
use passlab_model::word::choices;
use rustc_hash::FxHashSet;

use super::Binder;
use super::code::EntryLookup;
use super::pass_builder::PassBuilder;
use super::requirements::MATERIAL_INPUTS;
use crate::codes;
use crate::facts::{Domain, MaterialFacts, MaterialLookup, ProjectFacts, shader_path};
use crate::hlsl::TopLevel;
use crate::includes::IncludeWalk;
use crate::syntax::is_identifier;
use crate::words::MESH_OUTPUTS;

/// Unreal's layer mask has this many bits, so later layers cannot be selected.
const LAYERS: usize = 32;

fn is_engine_path(written: &str) -> bool {
    ["/Engine/", "/Plugin/", "/ThirdParty/"].iter().any(|root| written.replace('\\', "/").starts_with(root))
}

/// Searches a shader file and all that it includes. The engine's own files hold no entries.
fn find_entry(facts: &dyn ProjectFacts, root: String, name: &str) -> EntryLookup {
    let mut walk = IncludeWalk::from_file(root);
    let (mut known, mut all_read) = (Vec::new(), true);
    while let Some(path) = walk.next() {
        let Some(text) = facts.read(&path).filter(|text| oversized(text).is_none()) else {
            all_read = false;
            continue;
        };
        let top_level = TopLevel::new(&text, Span::new(0, text.len()));
        match EntryLookup::find(&top_level, &path.as_str().into(), name) {
            EntryLookup::Missing(functions) => known.splice(0..0, functions).for_each(drop),
            found => return found,
        }
        let is_unknown = |written: &str| written.is_empty() || shader_path(&path, written).is_none();
        all_read &= !top_level.included().any(|written| is_unknown(written) && !is_engine_path(written));
        let is_foreign = |written: &str| {
            is_engine_path(written) && shader_path(&path, written).is_none_or(|path| facts.read(&path).is_none())
        };
        walk.follow(&path, top_level.included().filter(|written| !is_foreign(written)));
    }
    if all_read { EntryLookup::Missing(known) } else { EntryLookup::Hidden }
}

impl Binder<'_> {
    /// Suggests one of `known` for the name `written`, which follows the token `key`.
    fn with_closest_name<'k>(
        &self,
        diagnostic: Diagnostic,
        (key, written): (&str, &str),
        known: impl IntoIterator<Item = &'k String>,
    ) -> Diagnostic {
        let Some(near) = closest(written, known.into_iter().map(String::as_str)) else { return diagnostic };
        self.file.with_respelling(diagnostic.with_help(format!("did you mean `{near}`?")), key, written, near)
    }

    pub(super) fn references(&mut self, pass: &mut PassBuilder) {
        let Some(facts) = self.facts else { return };
        if let Some(material) = self.material(facts, pass) {
            if pass.runs_material() {
                self.post_process_material(pass, &material);
            } else if pass.kind == Some(KindWord::Mesh) && pass.mode() != MeshMode::Own {
                self.mesh_material(pass, &material);
            }
        }
        self.shader_file(facts, pass);
        self.layers(facts, pass);
    }

    fn skip_external_reference(&mut self, pass: &mut PassBuilder, key: PassKey, written: &str) {
        let reason = format!("`{written}` has no source in this project");
        self.error(codes::EXTERNAL_REFERENCE, pass.place(key), format!("{reason}, so Passlab skips this pass"));
        pass.fault = Some(reason);
    }

    fn material(&mut self, facts: &dyn ProjectFacts, pass: &mut PassBuilder) -> Option<MaterialFacts> {
        let reference = pass.values.material.as_mut()?;
        let (written, span) = (reference.written.clone(), reference.span);
        let diagnostic = match facts.material(&written) {
            MaterialLookup::Found(material) => {
                reference.object.clone_from(&material.object);
                return Some(material);
            }
            MaterialLookup::Missing { .. } if written.starts_with('/') || written.ends_with([')', '\'']) => {
                if pass.mode() != MeshMode::Own {
                    self.skip_external_reference(pass, PassKey::Material, &written);
                }
                return None;
            }
            MaterialLookup::Missing { known } => {
                let missing =
                    self.at(codes::MATERIAL_NOT_FOUND, span, format!("the project has no material called `{written}`"));
                self.with_closest_name(
                    missing
                        .with_help("a material is named after its `export` function, and an instance after its file"),
                    ("Material", &written),
                    &known,
                )
            }
            MaterialLookup::Ambiguous(places) => {
                let ambiguous = self.at(
                    codes::AMBIGUOUS_MATERIAL,
                    span,
                    format!("{} materials are called `{written}`", places.len()),
                );
                places.into_iter().fold(ambiguous, |diagnostic, place| diagnostic.with_label(place, "one of them"))
            }
            MaterialLookup::Broken(place) => self
                .at(codes::BROKEN_MATERIAL, span, format!("material `{written}` has errors"))
                .with_label(place, "the first of them"),
            MaterialLookup::UnrealOnly { cause, place } => self
                .at(
                    codes::UNREAL_ONLY_MATERIAL,
                    span,
                    format!("this pass needs `{written}`, which only Unreal can build: {cause}"),
                )
                .with_label(place, "the cause"),
        };
        self.report(diagnostic);
        None
    }

    /// Makes a diagnostic that also points at the material. `fault` completes the sentence "material `M` ...".
    fn material_diagnostic(
        &self,
        rule: Rule,
        span: Span,
        pass: &PassBuilder,
        material: &MaterialFacts,
        fault: &str,
    ) -> Diagnostic {
        let name = pass.values.material.as_ref().map_or("", |reference| &reference.written);
        self.at(rule, span, format!("material `{name}` {fault}")).with_label(material.location.clone(), "the material")
    }

    fn needs_setting(
        &mut self,
        rule: Rule,
        span: Span,
        (pass, material): (&PassBuilder, &MaterialFacts),
        fault: &str,
        setting: &str,
    ) {
        self.report(
            self.material_diagnostic(rule, span, pass, material, fault)
                .with_help(format!("put `{setting}` in its `#pragma material`")),
        );
    }

    fn post_process_material(&mut self, pass: &PassBuilder, material: &MaterialFacts) {
        let (place, subject) = (pass.place(PassKey::Material), (pass, material));
        if material.domain != Domain::PostProcess {
            return self.needs_setting(
                codes::NOT_POST_PROCESS,
                place,
                subject,
                "is not for post processing",
                "Domain = PostProcess",
            );
        }
        self.material_inputs(pass, material);
        if let Some(write) =
            pass.writes.iter().find(|write| write.buffer() != "SceneColor" && !material.disables_pre_exposure_scale)
        {
            let fault = format!("would scale what it writes to `{}` by the exposure", write.buffer());
            self.needs_setting(codes::PRE_EXPOSED_DATA, place, subject, &fault, "bDisablePreExposureScale = true");
        }
        if material.expects_tonemapped != pass.point.is_tonemapped() {
            let (made_for, runs, setting) = match material.expects_tonemapped {
                true => ("after", "before", "BlendableLocation = SceneColorAfterDOF"),
                false => ("before", "after", "BlendableLocation = SceneColorAfterTonemapping"),
            };
            let fault = format!("is made to run {made_for} the tonemapper, but `{}` is {runs} it", pass.point);
            self.needs_setting(codes::BLENDABLE_LOCATION_MISMATCH, place, subject, &fault, setting);
        }
        self.material_params(pass, material);
    }

    fn material_inputs(&mut self, pass: &PassBuilder, material: &MaterialFacts) {
        let inputs = &material.user_scene_textures;
        for read in pass.reads.iter().filter(|read| !inputs.iter().any(|input| input == read.slot())) {
            let fault = format!("has no `UE.UserSceneTexture` called `{}`", read.slot());
            let mut unknown =
                self.material_diagnostic(codes::UNKNOWN_MATERIAL_INPUT, read.span, pass, material, &fault);
            if !inputs.is_empty() {
                unknown = unknown.with_help(format!("it reads {}", choices(inputs.iter().map(String::as_str))));
            }
            self.report(unknown);
        }
        for input in
            inputs.iter().filter(|input| *input != "SceneColor" && !pass.reads.iter().any(|read| read.slot() == *input))
        {
            let fault = format!("reads `{input}`, which stays black as no `read` binds it");
            self.report(self.material_diagnostic(
                codes::UNBOUND_MATERIAL_INPUT,
                pass.name_span(),
                pass,
                material,
                &fault,
            ));
        }
        let free = MATERIAL_INPUTS.saturating_sub(material.post_process_inputs);
        if inputs.len() > free && pass.reads.len() <= MATERIAL_INPUTS {
            let span = pass.reads.last().map_or(pass.place(PassKey::Material), |read| read.span);
            let fault =
                format!("reads {} buffers, but its `PostProcessInput` reads leave room for {free}", inputs.len());
            self.report(self.material_diagnostic(codes::TOO_MANY_MATERIAL_INPUTS, span, pass, material, &fault));
        }
    }

    fn material_params(&mut self, pass: &PassBuilder, material: &MaterialFacts) {
        let known = || material.parameters.iter().map(|parameter| &parameter.name);
        for param in pass.params.iter().filter(|param| !known().any(|name| *name == param.name)) {
            let fault = format!("uses no parameter called `{}`, so this has no effect", param.name);
            let unknown =
                self.material_diagnostic(codes::UNKNOWN_MATERIAL_PARAMETER, param.span, pass, material, &fault);
            let is_free = |name: &&String| is_identifier(name) && pass.params.iter().all(|other| other.name != **name);
            self.report(self.with_closest_name(unknown, ("param", &param.name), known().filter(is_free)));
        }
    }

    fn mesh_material(&mut self, pass: &PassBuilder, material: &MaterialFacts) {
        let (place, subject) = (pass.place(PassKey::Material), (pass, material));
        if material.domain != Domain::Surface {
            return self.needs_setting(codes::NOT_SURFACE, place, subject, "is not for surfaces", "Domain = Surface");
        }
        if material.uses_new_hlsl_generator {
            let fault = "uses the new HLSL generator, which cannot write a pass's outputs";
            self.needs_setting(codes::NEW_HLSL_GENERATOR, place, subject, fault, "bEnableNewHLSLGenerator = false");
        }
        if material.pass_outputs.is_none() {
            self.report(self.material_diagnostic(
                codes::NO_PASS_OUTPUT,
                place,
                pass,
                material,
                "never calls `UE.DreamPassOutput`, so it writes nothing",
            ));
        }
        for write in &pass.writes {
            let output = MESH_OUTPUTS.iter().position(|output| *output == write.slot());
            if output.zip(material.pass_outputs).is_some_and(|(output, connected)| !connected[output]) {
                let fault = format!("gives `UE.DreamPassOutput` no `{}`", write.slot());
                self.report(self.material_diagnostic(codes::UNCONNECTED_OUTPUT, write.span, pass, material, &fault));
            }
        }
        for usage in pass.usage().iter().filter(|usage| !material.usage.contains(usage)) {
            let flag = match usage {
                Usage::StaticMesh | Usage::Landscape => continue,
                Usage::SplineMesh => "bUsedWithSplineMeshes = true".to_owned(),
                _ => format!("bUsedWith{usage} = true"),
            };
            let (span, fault) =
                (pass.statement(PassKey::Usage).unwrap_or(place), format!("is not set up for the usage `{usage}`"));
            self.needs_setting(codes::MISSING_USAGE_FLAG, span, subject, &fault, &flag);
        }
        self.material_params(pass, material);
    }

    fn shader_file(&mut self, facts: &dyn ProjectFacts, pass: &mut PassBuilder) {
        let Some(written) = pass.values.shader.clone().filter(|_| pass.runs_hlsl()) else { return };
        let Some(path) = shader_path(&self.file.path, &written).filter(|path| facts.read(path).is_some()) else {
            if let Some(message) = shader_path(&self.file.path, &written).and_then(|path| facts.read_error(&path)) {
                return self.report(self.at(codes::SHADER_NOT_FOUND, pass.place(PassKey::Shader), message));
            }
            // A plugin that the project lacks may be one of the engine's.
            let path = shader_path(&self.file.path, &written).filter(|_| is_engine_path(&written)).unwrap_or_default();
            let folder = roots::Rooted::of(&path).root;
            let help = if !folder.is_empty() && facts.has_folder(folder) {
                "the project has this plugin, and the path starts at its `Shaders` folder"
            } else if is_engine_path(&written) {
                return self.skip_external_reference(pass, PassKey::Shader, &written);
            } else {
                "a path starts at this file's folder, or with `/Project/` at the source root"
            };
            let missing =
                self.at(codes::SHADER_NOT_FOUND, pass.place(PassKey::Shader), format!("there is no file `{written}`"));
            return self.report(missing.with_help(help));
        };
        if let Some(PassCode::File { virtual_path, entry, .. }) = &mut pass.code {
            if !path.starts_with("../") {
                *virtual_path = roots::virtual_path(&path);
            }
            let found = find_entry(facts, path, entry);
            self.entry(pass, found, &format!("`{written}`"));
        }
    }

    fn layers(&mut self, facts: &dyn ProjectFacts, pass: &PassBuilder) {
        let Some(filter) = &pass.values.filter else { return };
        let mut layers = facts.layers();
        if layers.declared {
            layers.names.truncate(LAYERS);
        }
        let named =
            filter.iter().flatten().flat_map(|term| if let FilterTerm::Layer(names) = term { &names[..] } else { &[] });
        let (place, mut warned) = (pass.place(PassKey::Filter), FxHashSet::default());
        for name in named.filter(|name| !layers.names.contains(name) && (layers.declared || warned.insert(*name))) {
            let unknown = match layers.declared {
                true => self.at(
                    codes::UNKNOWN_LAYER,
                    place,
                    format!("`{name}` is not among the project's first {LAYERS} layers"),
                ),
                false => {
                    self.at(codes::UNUSED_LAYER, place, format!("no object of the scene is in a layer called `{name}`"))
                }
            };
            self.report(self.with_closest_name(unknown, ("Layer", name), &layers.names));
        }
    }
}
