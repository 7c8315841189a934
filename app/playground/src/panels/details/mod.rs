//! The Details panel: the running pipeline's uniforms and keys.

mod keys;
mod materials;
mod plain;
mod references;

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::pipeline::{Parameter, Pipeline, Value};
use passlab_model::source::{FilePath, Files};

use super::form::{Field, Numbers, Section, bare_form, form};
use super::part::Part;
use super::values::{ValueInput, group_of, grouped, images, parameter_field};
use crate::documents::Gesture;
use crate::ui::Action;
use crate::viewer::Viewer;

#[component]
pub fn Details() -> impl IntoView {
    let viewer = Viewer::get();
    let edits = viewer.app.edits;
    let name = Memo::new(move |_| with_written(viewer, |pipeline, _, _| pipeline.name.clone()));
    let is_adopted = Memo::new(move |_| {
        let tuning = viewer.tuning();
        let is_written =
            |parameter: &Parameter| tuning.value_of(parameter).is_none_or(|value| value == parameter.default);
        let running = viewer.with_pipeline(|it| tuning.overrides(&it.description.parameters)).unwrap_or_default();
        let has_all = |pipeline: &Pipeline| running.keys().all(|name| pipeline.parameter(name).is_some());
        with_written(viewer, |pipeline, _, _| has_all(pipeline) && pipeline.parameters.iter().all(is_written))
            .unwrap_or(true)
    });
    let is_untuned = move || viewer.tuning().values.is_empty() && material_reverts(viewer).is_empty();
    let revert_all = move |_| {
        viewer.app.documents.within(Gesture::begin(), || {
            edits.tune("the uniforms", |tuning| tuning.values.clear());
            untrack(|| material_reverts(viewer)).iter().for_each(|action| (action.run)());
        });
    };
    let nothing_runs = || super::empty("No pipeline is running. Open a .dsp file.");
    view! {
        <Show when=move || name.read().is_some() fallback=nothing_runs>
            <div class="panel-head">
                <strong>{name}</strong>
                <span class="spacer"></span>
                <button class="quiet" disabled=is_untuned on:click=revert_all>
                    "Revert all"
                </button>
                <button
                    title="Write the changed values into the text"
                    class:primary=move || !is_adopted.get()
                    disabled=is_adopted
                    on:click=move |_| edits.adopt()
                >
                    "Adopt Into Source"
                </button>
            </div>
            <div class="panel-scroll">
                {form(move || value_sections(viewer))}
                {form(move || material_sections(viewer).unwrap_or_default())}
                {form(move || vec![Section::new("Activation", vec![weight(viewer)])])}
                {form(move || with_written(viewer, |pipeline, path, files| key_sections(viewer, pipeline, path, files)).unwrap_or_default())}
            </div>
        </Show>
    }
}

/// Shows only the uniforms, for an embed.
#[component]
pub fn Sliders() -> impl IntoView {
    let viewer = Viewer::get();
    let fields = move || value_sections(viewer).into_iter().flat_map(|section| section.fields()).collect();
    view! { <div class="sliders">{bare_form(fields)}</div> }
}

/// Reads what the running pipeline's text says, which may be broken, with its path and the project's files.
fn with_written<T>(viewer: Viewer, read: impl FnOnce(&Pipeline, &FilePath, &Arc<Files>) -> T) -> Option<T> {
    let (path, compiled) = (viewer.app.workspace.pipeline()?, viewer.app.compiler.compiled()?);
    Some(read(compiled.written_pipeline(&path)?, &path, &compiled.files))
}

/// Lists the uniforms of the version that runs, because those are the ones that change the picture.
fn value_sections(viewer: Viewer) -> Vec<Section> {
    let section = |group: Vec<&Parameter>| {
        Section::new(group_of(group[0]), group.iter().map(|parameter| uniform(viewer, parameter)).collect())
    };
    let sections = |pipeline: &Pipeline| grouped(&pipeline.parameters).into_iter().map(section).collect();
    let running = viewer.with_pipeline(|pipeline| sections(&pipeline.description));
    running.or_else(|| with_written(viewer, |pipeline, _, _| sections(pipeline))).unwrap_or_default()
}

fn material_sections(viewer: Viewer) -> Option<Vec<Section>> {
    let project = viewer.project()?;
    with_written(viewer, |pipeline, path, _| materials::sections(&project, path, pipeline, &whole(viewer)))
}

fn material_reverts(viewer: Viewer) -> Vec<Action> {
    material_sections(viewer).iter().flatten().flat_map(Section::fields).filter_map(|field| field.revert).collect()
}

fn whole(viewer: Viewer) -> Part<Pipeline> {
    Part::new(move |mutation| viewer.app.edits.edit_pipeline(mutation))
}

/// Reads what the running pipeline was last drawn with.
fn as_drawn<T>(viewer: Viewer, read: impl FnOnce(&passlab_renderer::plan::PipelineRun) -> Option<T>) -> Option<T> {
    let path = viewer.app.workspace.pipeline()?;
    viewer.seen.plan.get().pipelines.iter().find(|run| run.path == path).and_then(read)
}

fn uniform(viewer: Viewer, parameter: &Parameter) -> Field {
    let tried = viewer.tuning().value_of(parameter);
    let value = tried.clone().or_else(|| activated(viewer, parameter)).unwrap_or_else(|| parameter.default.clone());
    let is_default =
        |pipeline: &Pipeline| pipeline.parameter(&parameter.name).is_some_and(|it| it.default == parameter.default);
    let is_plain =
        activated(viewer, parameter).is_none() && with_written(viewer, |it, _, _| is_default(it)) == Some(true);
    // A value that is moved back to its default is no longer tuned, unless something else would override it.
    let untouched = is_plain.then(|| parameter.default.clone());
    let (edits, name) = (viewer.app.edits, parameter.name.clone());
    let set = move |input: Option<ValueInput>| {
        edits.tune(&name, |tuning| {
            let value = input.map(|input| input.over(tuning.values.get(&name)));
            match value.filter(|value| Some(value) != untouched.as_ref()) {
                Some(value) => drop(tuning.values.insert(name.clone(), value)),
                None => drop(tuning.values.remove(&name)),
            }
        });
    };
    let revert = set.clone();
    let field = parameter_field(parameter, &value, &images(viewer), move |input| set(Some(input)));
    Field { revert: tried.map(|_| Action::new("Revert", move || revert(None))), ..field }
}

/// The value that the scene's activations give a parameter, if any of them overrides it.
fn activated(viewer: Viewer, parameter: &Parameter) -> Option<Value> {
    let project = viewer.project()?;
    let overriders = || project.scene.activations.iter().filter(|it| it.overrides.contains_key(&parameter.name));
    overriders().next()?;
    as_drawn(viewer, |run| {
        overriders().find(|activation| activation.pipeline == run.name)?;
        let (_, value) = run.parameters.iter().find(|(name, _)| *name == parameter.name)?;
        Some(value.clone()).filter(|value| value.ty() == parameter.default.ty())
    })
}

fn weight(viewer: Viewer) -> Field {
    let tried = viewer.tuning().weight;
    let weight = tried.or_else(|| as_drawn(viewer, |run| Some(run.weight))).unwrap_or(1.0);
    let tune = move |weight| viewer.app.edits.tune("the weight", |tuning| tuning.weight = weight);
    let set = move |weight: f64| tune(Some(weight.clamp(0.0, 1.0) as f32));
    let field = Field::number("Weight", weight.into(), Numbers::ANY.slider(0.0, 1.0), set);
    let revert = tried.map(|_| Action::new("Revert", move || tune(None)));
    Field { revert, ..field.hint("DP_Weight. At 0 the pipeline does not run.") }
}

fn key_sections(viewer: Viewer, pipeline: &Pipeline, path: &FilePath, files: &Arc<Files>) -> Vec<Section> {
    let whole = move || whole(viewer);
    let shared = Arc::new(pipeline.clone());
    let buffers = pipeline.buffers.iter().enumerate().map(|(index, buffer)| {
        let pipeline = shared.clone();
        let fields = move || {
            let name = pipeline.buffers[index].name.clone();
            let part = whole().inner(move |pipeline| pipeline.buffers.iter_mut().find(|buffer| buffer.name == name));
            keys::of_buffer(&pipeline.buffers[index], part)
        };
        let (note, source) = (note(buffer.format.name(), &buffer.description), Some(buffer.span.in_file(path)));
        Section { note, source, ..Section::lazy(&format!("buffer {}", buffer.name), fields).folded() }
    });
    let passes = pipeline.passes.iter().enumerate().map(|(index, pass)| {
        let (pipeline, own_path, files) = (shared.clone(), path.clone(), files.clone());
        let fields = move || {
            let (pass, choices) = (&pipeline.passes[index], references::Choices::new(&own_path, files.keys()));
            let name = pass.name.clone();
            let part = whole().inner(move |pipeline| pipeline.passes.iter_mut().find(|pass| pass.name == name));
            let mut fields = keys::of_pass(viewer, &pipeline, pass, &choices, &part);
            fields.extend(references::of_bindings(&pipeline, pass, &part));
            fields
        };
        let (note, source) = (note(pass.kind.word().name(), &pass.description), Some(pass.span.in_file(path)));
        Section { note, source, ..Section::lazy(&format!("pass {}", pass.name), fields).folded() }
    });
    let own = Section::new("Pipeline", keys::of_pipeline(pipeline, &whole())).folded();
    std::iter::once(own).chain(buffers).chain(passes).collect()
}

fn note(kind: &str, description: &str) -> String {
    if description.is_empty() { kind.to_owned() } else { format!("{kind} · {description}") }
}
