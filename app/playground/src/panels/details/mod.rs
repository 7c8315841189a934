//! The Details panel: the running pipeline's uniforms and keys.

mod keys;
mod references;

use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::pipeline::{Parameter, Pipeline, Value};

pub use keys::kind_name;

use super::form::{Action, Field, Numbers, Section, bare_form, form};
use super::part::Part;
use super::values::{group_of, grouped, images, parameter_field};
use crate::viewport::Viewer;

#[component]
pub fn Details() -> impl IntoView {
    let viewer = Viewer::get();
    let name = Memo::new(move |_| viewer.with_pipeline(|pipeline| pipeline.description.name.clone()));
    let changed = Memo::new(move |_| {
        viewer.with_pipeline(|pipeline| viewer.tuning().overrides(&pipeline.description.parameters)).unwrap_or_default()
    });
    let adopt = move |_| {
        let values = changed.get_untracked();
        viewer.edit_pipeline(Box::new(move |pipeline| {
            for parameter in &mut pipeline.parameters {
                parameter.default = values.get(&parameter.name).unwrap_or(&parameter.default).clone();
            }
        }));
    };
    let unchanged = move || changed.read().is_empty();
    let nothing_runs = || super::empty("No pipeline is running. Open a .dsp file that has no errors.");
    view! {
        <Show when=move || name.read().is_some() fallback=nothing_runs>
            <div class="panel-head">
                <strong>{name}</strong>
                <span class="spacer"></span>
                <button class="quiet" disabled=unchanged on:click=move |_| viewer.tune(|tuning| tuning.values.clear())>
                    "Revert all"
                </button>
                <button
                    title="Write the changed values into the text"
                    class:primary=move || !unchanged()
                    disabled=unchanged
                    on:click=adopt
                >
                    "Adopt Into Source"
                </button>
            </div>
            <div class="panel-scroll">
                {form(move || viewer.with_pipeline(|pipeline| value_sections(viewer, pipeline)).unwrap_or_default())}
                {form(move || vec![Section::new("Activation", vec![weight(viewer)])])}
                {form(move || viewer.with_pipeline(|pipeline| key_sections(viewer, pipeline)).unwrap_or_default())}
            </div>
        </Show>
    }
}

/// The uniforms alone, for an embed.
#[component]
pub fn Sliders() -> impl IntoView {
    let viewer = Viewer::get();
    let fields = move |pipeline: &CompiledPipeline| {
        let parameters = grouped(&pipeline.description.parameters).concat();
        parameters.into_iter().map(|parameter| uniform(viewer, parameter)).collect()
    };
    view! { <div class="sliders">{bare_form(move || viewer.with_pipeline(fields).unwrap_or_default())}</div> }
}

fn value_sections(viewer: Viewer, pipeline: &CompiledPipeline) -> Vec<Section> {
    let section = |group: Vec<&Parameter>| {
        Section::new(group_of(group[0]), group.iter().map(|parameter| uniform(viewer, parameter)).collect())
    };
    grouped(&pipeline.description.parameters).into_iter().map(section).collect()
}

/// Reads what the running pipeline was last drawn with.
fn as_drawn<T>(viewer: Viewer, read: impl FnOnce(&passlab_renderer::plan::PipelineRun) -> Option<T>) -> Option<T> {
    let path = viewer.app.pipeline.get()?;
    viewer.seen.plan.get().pipelines.iter().find(|run| run.path == path).and_then(read)
}

fn uniform(viewer: Viewer, parameter: &Parameter) -> Field {
    let tried = viewer.tuning().value_of(parameter);
    let value = tried.clone().or_else(|| activated(viewer, parameter)).unwrap_or_else(|| parameter.default.clone());
    let untouched = activated(viewer, parameter).is_none().then(|| parameter.default.clone());
    let name = parameter.name.clone();
    let set = move |value: Option<Value>| {
        viewer.tune(|tuning| match value.filter(|value| Some(value) != untouched.as_ref()) {
            Some(value) => drop(tuning.values.insert(name.clone(), value)),
            None => drop(tuning.values.remove(&name)),
        });
    };
    let revert = set.clone();
    let field = parameter_field(parameter, &value, &images(viewer), true, move |value| set(Some(value)));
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
    let style = Numbers { live: true, ..Numbers::of(1).slider(0.0, 1.0) };
    let set = move |weight: Vec<f64>| viewer.tune(|tuning| tuning.weight = Some(weight[0].clamp(0.0, 1.0) as f32));
    let field =
        Field::numbers("Weight", &[weight.into()], style, set).hint("DP_Weight. At 0 the pipeline does not run.");
    Field { revert: tried.map(|_| Action::new("Revert", move || viewer.tune(|tuning| tuning.weight = None))), ..field }
}

fn key_sections(
    viewer: Viewer,
    CompiledPipeline { path, description: pipeline, .. }: &CompiledPipeline,
) -> Vec<Section> {
    let whole: Part<Pipeline> = Part::new(move |change| viewer.edit_pipeline(change));
    let section = |kind: &str, name: &str, note: &str, span: passlab_model::source::Span, fields| Section {
        note: note.to_owned(),
        source: Some(span.in_file(path)),
        ..Section::new(&format!("{kind} {name}"), fields).folded()
    };
    let buffers = pipeline.buffers.iter().map(|buffer| {
        let name = buffer.name.clone();
        let part = whole.inner(move |pipeline| pipeline.buffers.iter_mut().find(|buffer| buffer.name == name));
        let note = note(buffer.format.name(), &buffer.description);
        section("buffer", &buffer.name, &note, buffer.span, keys::of_buffer(buffer, part))
    });
    let choices = references::Choices::new(path, viewer.app.compiled_files.read().keys());
    let passes = pipeline.passes.iter().map(|pass| {
        let name = pass.name.clone();
        let part = whole.inner(move |pipeline| pipeline.passes.iter_mut().find(|pass| pass.name == name));
        let note = note(kind_name(pass), &pass.description);
        let mut fields = keys::of_pass(pipeline, pass, references::of_source(viewer, pass, &choices, &part), &part);
        fields.extend(references::of_bindings(pipeline, pass, &part));
        section("pass", &pass.name, &note, pass.span, fields)
    });
    let own = Section::new("Pipeline", keys::of_pipeline(pipeline, &whole)).folded();
    std::iter::once(own).chain(buffers).chain(passes).collect()
}

fn note(kind: &str, description: &str) -> String {
    if description.is_empty() { kind.to_owned() } else { format!("{kind} · {description}") }
}
