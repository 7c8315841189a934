//! Notifies the user when something fails or runs without being seen, and offers a fix.

use leptos::prelude::*;
use passlab_model::diagnostic::Severity;
use passlab_model::pipeline::FilterTerm;
use passlab_model::scene::{MeshSource, Object, Scene, Shape};
use passlab_model::source::{FilePath, Files, stem};
use passlab_renderer::plan::{Note, PipelineRun};

use crate::catalog::numbered;
use crate::documents::{Change, Content};
use crate::edits::{Snapshot, add_missing};
use crate::ui::{Icon, IconButton, icons};
use crate::viewer::Viewer;

#[derive(Clone, PartialEq)]
struct Item {
    severity: Severity,
    text: String,
    action: Option<Action>,
}

#[derive(Clone, PartialEq)]
enum Action {
    RaiseBudget(u32),
    Select { object: String, terms: Vec<FilterTerm> },
    ShowExport { object: String, pipeline: FilePath, buffer: String },
    StopWatching,
}

#[component]
pub fn Advice() -> impl IntoView {
    let viewer = Viewer::get();
    let dismissed = RwSignal::new(Vec::<String>::new());
    Effect::new(move || {
        viewer.app.documents.document();
        dismissed.write().clear();
    });
    let shown = Memo::new(move |_| {
        let all = items(viewer).unwrap_or_default();
        all.into_iter().filter(|item| !dismissed.read().contains(&item.text)).collect::<Vec<_>>()
    });
    let row = move |Item { severity, text, action }| {
        let icon = match severity {
            Severity::Error => icons::ERROR,
            Severity::Warning => icons::WARNING,
            Severity::Info => icons::INFO,
        };
        let button = action.map(|action| {
            let label = action.label();
            view! { <button on:click=move |_| action.clone().apply(viewer)>{label}</button> }
        });
        let key = text.clone();
        let hide = move || dismissed.write().push(key.clone());
        view! {
            <div class="advice floating" class:error=severity == Severity::Error class:warning=severity == Severity::Warning>
                <Icon icon />
                <p>{text}</p>
                {button}
                <IconButton icon=icons::CLOSE label="Hide this note" on_click=hide />
            </div>
        }
    };
    let rows = move || shown.get().into_iter().map(row).collect_view();
    view! { <div class="advice-list" role="status" aria-label="Notes on the frame">{rows}</div> }
}

fn items(viewer: Viewer) -> Option<Vec<Item>> {
    let (project, plan) = (viewer.project()?, viewer.seen.plan.get());
    let item = |severity, text: String, action| Item { severity, text: sentence(&text), action };
    let faults = viewer.seen.faults.get().into_iter().chain(plan.errors());
    let mut items: Vec<Item> = faults.map(|text| item(Severity::Error, text, None)).collect();

    let stall = viewer.seen.stall.get().filter(|_| !viewer.held.get());
    items.extend(stall.map(|why| item(Severity::Warning, format!("the view has paused, because {why}"), None)));

    let budget = project.scene.view.loop_budget;
    for step in viewer.seen.measurements.read().out_of_budget.iter().filter(|step| !viewer.lists_cut_loop(step)) {
        let text = format!("a loop in {} was cut short after {budget} iterations", viewer.step_label(step));
        items.push(item(Severity::Warning, text, viewer.larger_loop_budget().map(Action::RaiseBudget)));
    }
    let run = plan.pipelines.iter().find(|run| Some(&run.path) == viewer.app.workspace.pipeline().as_ref());
    if let Some(PipelineRun { name, off: Some(off), .. }) = run
        && plan.errors().is_empty()
    {
        items.push(item(Severity::Info, format!("{name} is not running: {off}"), None));
    }
    if let Some(path) = viewer.app.workspace.pipeline().filter(|_| viewer.has_only_errors()) {
        items.push(item(Severity::Info, format!("{} will run once its errors are fixed", stem(&path)), None));
    }
    if viewer.app.workspace.watch().is_some()
        && viewer.watched_passes().is_empty()
        && (project.watches.is_empty() || !viewer.seen.busy.get())
        && project.stale.is_empty()
        && !viewer.app.compiler.is_busy()
    {
        let text = "there is no value to watch there: select a number or a vector in code that runs";
        items.push(item(Severity::Info, text.to_owned(), Some(Action::StopWatching)));
    }
    let object = target_object(viewer, &project.scene);
    items.extend(plan.notes.iter().map(|note| {
        let action = object.clone().map(|object| match note.clone() {
            Note::SelectsNothing { terms, .. } => Action::Select { object, terms },
            Note::UnreadExport { pipeline, buffer } => Action::ShowExport { object, pipeline, buffer },
        });
        item(Severity::Info, note.to_string(), action)
    }));
    Some(items)
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// Returns the object that a fix applies to: the selected one, or else a plain one near the camera's target.
fn target_object(viewer: Viewer, scene: &Scene) -> Option<String> {
    let selected = viewer.selected.get().filter(|name| scene.objects.iter().any(|object| object.name == *name));
    let is_special = |object: &Object| {
        object.nanite
            || object.alive.is_some()
            || object.instances.is_some()
            || object.mesh == MeshSource::Shape(Shape::Plane)
    };
    let rank = |object: &&Object| (is_special(object), object.position.distance(scene.camera.target) as u32);
    selected.or_else(|| Some(scene.objects.iter().min_by_key(rank)?.name.clone()))
}

impl Action {
    fn label(&self) -> String {
        match self {
            Self::RaiseBudget(budget) => format!("Allow {budget}"),
            Self::Select { object, .. } => format!("Assign {object}"),
            Self::ShowExport { object, .. } => format!("Show it on {object}"),
            Self::StopWatching => "Stop watching".to_owned(),
        }
    }

    fn apply(self, viewer: Viewer) {
        let edits = viewer.app.edits;
        match self {
            Self::RaiseBudget(budget) => viewer.set_loop_budget(budget),
            Self::Select { object, terms } => {
                viewer.select(Some(object.clone()));
                edits.edit_scene(Box::new(move |scene| edit_object(scene, &object, &|object| satisfy(object, &terms))));
            }
            Self::ShowExport { object, pipeline, buffer } => {
                viewer.select(Some(object.clone()));
                viewer.show_picture();
                edits.submit(async move |snapshot: &Snapshot| {
                    let (name, text) = reading_material(&snapshot.contents.files, stem(&pipeline), &buffer);
                    let assign = |object: &mut Object| {
                        (object.material, object.parameters) = (Some(name.clone()), Default::default())
                    };
                    let mut transaction =
                        snapshot.scene_transaction(&|scene| edit_object(scene, &object, &assign)).await?;
                    transaction
                        .changes
                        .push(Change::Put(format!("{name}.dss").into(), Some(Content::Text(text.into()))));
                    Ok(transaction)
                });
            }
            Self::StopWatching => viewer.app.workspace.stop_watching(),
        }
    }
}

fn edit_object(scene: &mut Scene, name: &str, change: &dyn Fn(&mut Object)) {
    if let Some(object) = scene.objects.iter_mut().find(|object| object.name == name) {
        change(object);
        scene.layers.iter_mut().for_each(|listed| add_missing(listed, &object.layers));
    }
}

/// Makes the smallest change to the object after which a filter's clause selects it.
fn satisfy(object: &mut Object, terms: &[FilterTerm]) {
    for term in terms {
        match term {
            FilterTerm::Stencil { value, mask } => {
                object.stencil = Some(object.stencil.unwrap_or(0) & !mask | value & mask)
            }
            FilterTerm::Layer(layers) if layers.iter().any(|layer| object.layers.contains(layer)) => {}
            FilterTerm::Layer(layers) => object.layers.extend(layers.first().cloned()),
            FilterTerm::List(list) => add_missing(&mut object.lists, std::slice::from_ref(list)),
        }
    }
}

/// The name and the text of a material that shows an export. No file has that name.
fn reading_material(files: &Files, pipeline: &str, buffer: &str) -> (String, String) {
    let is_free = |name: &String| !files.keys().any(|path| stem(path).eq_ignore_ascii_case(name));
    let name = numbered(&format!("M_Show{buffer}"), "").find(is_free).expect("the names are endless");
    let text = format!(
        "export void {name}(inout material Surface)\n{{\n    \
         float2 UV = UE.TexCoord();\n    \
         float4 Exported = UE.DreamPassBuffer(Pipeline = {pipeline:?}, Buffer = {buffer:?}, Coordinates = UV);\n    \
         Surface.BaseColor = 0.0;\n    \
         Surface.EmissiveColor = Exported.rgb;\n}}\n"
    );
    (name, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assignment_meets_every_term_and_keeps_the_rest() {
        let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
        let mut object = Object {
            stencil: Some(0b1001),
            layers: names(&["B"]),
            ..Object::new("Crate", MeshSource::Shape(Shape::Cube))
        };
        let terms = [
            FilterTerm::Stencil { value: 0b0110, mask: 0b0011 },
            FilterTerm::Layer(names(&["A", "B"])),
            FilterTerm::Layer(names(&["C", "D"])),
            FilterTerm::List("Foes".to_owned()),
        ];
        satisfy(&mut object, &terms);
        assert_eq!((object.stencil, object.layers, object.lists), (Some(0b1010), names(&["B", "C"]), names(&["Foes"])));
    }
}
