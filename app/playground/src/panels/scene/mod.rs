//! The Scene panel: the selected object, the view's settings and the activations. All are kept in `scene.toml`.

mod activations;
mod object;

use leptos::prelude::*;
use passlab_model::scene::{Camera, Effect, Scene, ViewSettings};

use super::dropdown;
use super::form::{Action, Field, Numbers, Section, form};
use super::part::Part;
use crate::viewport::{SCENE_FILE, Viewer};

#[component]
pub fn ScenePanel() -> impl IntoView {
    let viewer = Viewer::get();
    let app = viewer.app;
    let objects = move || {
        let project = viewer.project().unwrap_or_default();
        let objects = project.scene.objects.iter().map(|object| (Some(object.name.clone()), object.name.clone()));
        std::iter::once((None, "Click an object, or choose one".to_owned())).chain(objects).collect()
    };
    view! {
        <div class="panel-head">
            {dropdown("Object", objects, move || viewer.selected.get(), move |name| viewer.selected.set(name))}
            <span class="spacer"></span>
            <Show when=move || app.files.read().contains_key(SCENE_FILE)>
                <button class="quiet" on:click=move |_| app.open_file(&SCENE_FILE.into())>"Open scene.toml"</button>
            </Show>
        </div>
        <div class="panel-scroll">{form(move || sections(viewer))}</div>
    }
}

fn sections(viewer: Viewer) -> Vec<Section> {
    let Some(project) = viewer.project() else { return Vec::new() };
    let (scene, whole) = (&project.scene, Part::<Scene>::new(move |change| viewer.edit_scene(change)));
    let selected = scene.objects.iter().find(|object| viewer.selected.read().as_ref() == Some(&object.name));
    let mut sections = selected.map(|object| object::sections(viewer, &project, object, &whole)).unwrap_or_default();
    sections.push(Section::new("View", view_fields(&scene.view, whole.inner(|scene| Some(&mut scene.view)))));
    sections.push(camera_section(viewer, scene.camera, whole.inner(|scene| Some(&mut scene.camera))));
    sections.extend(activations::sections(viewer, &project, &whole));
    sections
}

fn view_fields(view: &ViewSettings, part: Part<ViewSettings>) -> Vec<Field> {
    let percentage =
        part.setter(|view, percent: Vec<f64>| view.screen_percentage = percent[0].clamp(25.0, 100.0) as f32);
    let effects = part.setter(|view, effects: Vec<Effect>| {
        // Jitter follows temporal AA, unless the two were set apart.
        if view.jitter == view.effects.contains(&Effect::Taa) {
            view.jitter = effects.contains(&Effect::Taa);
        }
        view.effects = effects;
    });
    let budget = part.setter(|view, budget: Vec<f64>| view.loop_budget = budget[0].max(1.0) as u32);
    let flag = |label, on: bool, member: fn(&mut ViewSettings) -> &mut bool| {
        Field::toggle(label, on, part.setter(move |view, on| *member(view) = on))
    };
    vec![
        Field::word("Kind", view.kind, part.setter(|view, kind| view.kind = kind)),
        Field::numbers(
            "Screen percentage",
            &[view.screen_percentage.into()],
            Numbers::of(1).whole().slider(25.0, 100.0),
            percentage,
        ),
        Field::words("Effects", &view.effects, effects),
        flag("Jitter", view.jitter, |view| &mut view.jitter).hint("Keep it on without taa to write your own."),
        flag("Post processing", view.post_process, |view| &mut view.post_process),
        flag("Scene resolve", view.scene_resolve, |view| &mut view.scene_resolve),
        flag("Custom stencil", view.custom_stencil, |view| &mut view.custom_stencil),
        flag("Separate translucency", view.separate_translucency, |view| &mut view.separate_translucency),
        flag("Path traced", view.path_traced, |view| &mut view.path_traced).hint("It only skips AfterBasePass."),
        Field::numbers("Loop budget", &[view.loop_budget.into()], Numbers::of(1).whole(), budget)
            .hint("How many iterations the loops of one thread may run."),
    ]
}

fn camera_section(viewer: Viewer, camera: Camera, part: Part<Camera>) -> Section {
    let fov = part.setter(|camera, degrees: Vec<f64>| camera.fov = degrees[0] as f32);
    let fields = vec![
        Field::numbers("Field of view", &[camera.fov.into()], Numbers::of(1).slider(20.0, 120.0), fov),
        Field::vector("Velocity", camera.velocity, part.setter(|camera, velocity| camera.velocity = velocity)),
    ];
    let keep = part.setter(|camera, moved: Camera| {
        (camera.position, camera.target) = (moved.position.round(), moved.target.round())
    });
    let keep = Action::new("Start from the present view", move || {
        untrack(|| viewer.present_camera()).into_iter().for_each(&keep)
    });
    Section { actions: vec![keep], ..Section::new("Camera", fields).folded() }
}
