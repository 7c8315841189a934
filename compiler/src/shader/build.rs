//! Runs the HLSL front end on a request, and says what the renderer must bind.

use std::sync::Arc;

use passlab_hlsl::syntax::{self, Parsed};
use passlab_hlsl::{Binding, Bound, Chunk, Dxc, Host, InternalNames, Module, Options, Watch};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::Format;
use passlab_model::order::Gather;
use passlab_model::shader::{Layout, Resource, Shader, ShadingSource, Source, Stage};
use passlab_model::source::{Location, Sources};

use super::includes::ProjectIncludes;
use super::{Built, Request, Slot, codes, collisions, engine, headers, limits, spellings};

impl Request {
    pub fn parse(&self, sources: &dyn Sources) -> Parsed {
        engine::parse(self.stage, &self.chunks, &ProjectIncludes(sources))
    }

    /// Whether the place is in the user's text of one of the chunks.
    pub fn holds(&self, place: &Location) -> bool {
        self.chunks
            .iter()
            .filter_map(Chunk::extent)
            .any(|text| text.path == place.path && text.span.touches(place.span.start))
    }

    pub(super) fn all_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().chain(&*engine::SLOTS)
    }

    pub fn internal_names(&self) -> InternalNames {
        let chosen = self.chosen_names.iter().chain(self.reserved.iter().map(|reserved| &reserved.name));
        let except = chosen.filter(|name| name.starts_with(engine::INTERNAL_PREFIX)).cloned().gather();
        InternalNames { prefix: Some(engine::INTERNAL_PREFIX), except }
    }

    pub(super) fn options(&self, loop_budget: u32) -> Options {
        let mut resources: std::collections::BTreeMap<_, _> =
            self.all_slots().filter_map(|slot| Some((slot.name.clone(), bound(slot)?))).gather();
        let watch = self.watch.clone().map(|(location, choice)| {
            let output = self.slots.iter().find(|slot| slot.source == Source::Output(0)).map(|slot| slot.name.clone());
            resources.extend(output.clone().map(|name| (name, Bound::Output(Format::Rgba32F))));
            Watch { location, choice, output }
        });
        Options {
            entry: self.entry.clone(),
            entry_location: Some(self.blame.clone()),
            stage: Some(self.stage),
            group: self.group,
            threads: self.threads,
            loop_budget: Some(loop_budget),
            // A watch shows its value in a first target of 32-bit floats.
            host: Some(Host {
                resources,
                half_targets: self.half_targets & !u8::from(watch.is_some()),
                loads_inside: self.loads_inside,
            }),
            internal: self.internal_names(),
            watch,
            unreached: self.is_unreached,
            dxc: if self.is_pass { Dxc::Hlsl2021 } else { Dxc::Hlsl2018Or2021 },
            ..Options::default()
        }
    }
}

fn bound(slot: &Slot) -> Option<Bound> {
    match (&slot.source, slot.format) {
        (&Source::Sampler { linear, wrap }, _) => Some(Bound::Sampler { linear, wrap }),
        (Source::MaterialSampler { .. }, _) => Some(Bound::Sampler { linear: true, wrap: true }),
        (Source::Output(_), Some(format)) => Some(Bound::Output(format)),
        _ if slot.name == engine::STENCIL_TEXTURE => Some(Bound::Stencil),
        (Source::Scene(buffer), _) => Some(Bound::Texture { filterable: buffer.format().is_filterable() }),
        (_, format) => format.map(|format| Bound::Texture { filterable: format.is_filterable() }),
    }
}

pub(super) fn build(request: &Request, parsed: &Parsed, loop_budget: u32) -> Built {
    let output = passlab_hlsl::compile_parsed(parsed, &request.options(loop_budget));
    let mut diagnostics = with_causes(collisions::check(parsed, &request.reserved), output.diagnostics);
    spellings::explain(parsed, &mut diagnostics);
    match (request.is_pass, request.stage) {
        (true, _) => diagnostics.extend(headers::check(parsed)),
        (false, Stage::Vertex) => diagnostics.extend(spellings::check_vertex_members(parsed)),
        (false, _) => {}
    }
    let watched = output.module.as_ref().and_then(|module| module.watched.clone());
    let shader = output.module.and_then(|module| link(module, request, parsed, &mut diagnostics));
    diagnostics.extend(shader.iter().flat_map(|shader| limits::check_shader(shader, &request.blame)));
    for diagnostic in &mut diagnostics {
        keep_out_of_engine(diagnostic, &request.blame);
    }
    let files = parsed.map.chunks().iter().map(|chunk| chunk.path().clone()).filter(|path| !is_engine(path)).gather();
    Built {
        shader: shader.map(|shader| (shader.id(), Arc::new(shader))),
        diagnostics,
        watched,
        files,
        work: output.work,
        shared_work: None,
        has_glsl: output.has_glsl,
    }
}

/// Joins two lists of diagnostics, and drops each of `others` that overlaps an error in `causes`.
pub(super) fn with_causes(mut causes: Vec<Diagnostic>, mut others: Vec<Diagnostic>) -> Vec<Diagnostic> {
    others
        .retain(|found| !causes.iter().any(|cause| cause.stops_drawing() && overlap(&cause.location, &found.location)));
    causes.append(&mut others);
    causes
}

pub(super) fn overlap(a: &Location, b: &Location) -> bool {
    a.path == b.path && a.span.start < b.span.end && b.span.start < a.span.end
}

/// Whether the path is that of text which the user cannot open. A project's own paths are relative.
pub(crate) fn is_engine(path: &str) -> bool {
    path.starts_with(['/', '<'])
}

fn keep_out_of_engine(diagnostic: &mut Diagnostic, blame: &Location) {
    diagnostic.labels.retain(|label| !is_engine(&label.location.path));
    if is_engine(&diagnostic.location.path) {
        diagnostic.location = diagnostic.labels.pop().map_or_else(|| blame.clone(), |label| label.location);
        diagnostic.fix = None;
    }
}

pub(super) fn link(
    module: Module,
    request: &Request,
    parsed: &Parsed,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Shader> {
    let mut resources = Vec::new();
    for binding in &module.bindings {
        // A resource of the user's own gets nothing by having the name of one of ours.
        let is_users = binding.location.as_ref().is_some_and(|location| !is_engine(&location.path));
        let engine_slots =
            if is_users && binding.name.starts_with(engine::INTERNAL_PREFIX) { &[][..] } else { &engine::SLOTS };
        let slot = request.slots.iter().chain(engine_slots).find(|slot| slot.name == binding.name);
        let source = match (slot, binding.layout) {
            (Some(Slot { source: Source::Output(index), .. }), Layout::Storage { .. }) => Source::OutputBuffer(*index),
            (Some(slot), _) => slot.source.clone(),
            (None, _) if binding.name == passlab_hlsl::TABLES => Source::Tables(module.tables[..].into()),
            (None, _) if binding.name == passlab_hlsl::TRACE => Source::Trace,
            (None, _) => {
                diagnostics.push(unbound(binding, request, parsed));
                continue;
            }
        };
        // A slot with a depth format would gather by four loads. The shadow maps have none, and so use the device's
        // gather, which a point sampler allows on a texture that cannot be filtered.
        let is_depth = matches!(source, Source::Shading(ShadingSource::SunShadowMap | ShadingSource::LightShadowMap));
        let layout = if is_depth { Layout::Texture { filterable: false } } else { binding.layout };
        resources.push(Resource { binding: binding.binding, source, layout });
    }
    let varyings = if request.is_pass { &module.varyings[..] } else { &[] };
    diagnostics.extend(varyings.iter().map(|location| {
        let error = codes::UNBOUND_RESOURCE.at(location.clone(), "a fullscreen pass has no input but `SV_Position`");
        error.with_help("the view's UV is `(Position.xy - DP_ViewRect.xy) / (DP_ViewRect.zw - DP_ViewRect.xy)`")
    }));
    let is_linked = resources.len() == module.bindings.len() && varyings.is_empty();
    let Module { stage, wgsl, entry, workgroup_size, workgroup_bytes, targets, discards, unset_variables, .. } = module;
    let group = request.group;
    is_linked.then_some(Shader {
        stage,
        wgsl,
        entry,
        group,
        resources,
        workgroup_size,
        workgroup_bytes,
        variable_bytes: module.variable_bytes,
        targets,
        discards,
        unset_variables,
    })
}

fn unbound(binding: &Binding, request: &Request, parsed: &Parsed) -> Diagnostic {
    let name = &binding.name;
    let declared = binding.location.clone().filter(|location| !is_engine(&location.path));
    let location = declared.or_else(|| first_use(name, parsed)).unwrap_or_else(|| request.blame.clone());
    if name == passlab_hlsl::GLOBALS {
        let error = codes::UNBOUND_RESOURCE.at(location, "a global without `static` is a uniform, and nothing sets it");
        return error.with_help("declare it `static const`, or make it a parameter");
    }
    codes::UNBOUND_RESOURCE.at(location, format!("nothing is bound to `{name}`")).with_help(match binding.layout {
        _ if !request.is_pass => "pass it to the function as an argument",
        Layout::Texture { .. } => "a `read` statement declares its own texture",
        Layout::StorageTexture(_) => "a `write` statement of a compute pass declares its own texture",
        Layout::Sampler { .. } => "use `DP_PointClamp` or `DP_LinearClamp`",
        Layout::Uniform { .. } => "a `param` statement declares its own value",
        Layout::Storage { .. } => "a pass has only the textures that it reads and writes",
    })
}

fn first_use(name: &str, parsed: &Parsed) -> Option<Location> {
    let symbol = parsed.names.find(name)?;
    let (_, found) = parsed.ast.exprs().find(
        |(_, expression)| matches!(&expression.kind, syntax::ast::ExprKind::Name(path) if path.name.symbol == symbol),
    )?;
    Some(parsed.map.location(found.span))
}
