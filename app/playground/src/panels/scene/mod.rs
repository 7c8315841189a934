//! The Scene panel: the selected object, the view's settings, the lights and the activations. All are kept in the scene file.

mod activations;
mod lights;
mod object;

use glam::DVec3;
use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::scene::{Base, Camera, Effect, Object, Scene, ViewSettings, is_scene_file, scene_file};
use passlab_model::source::FileKind;
use passlab_renderer::world::model_cameras;

use super::form::{Field, Numbers, Section, form, tick};
use super::part::Part;
use crate::files::file_name;
use crate::ui::{Action, dropdown};
use crate::viewer::Viewer;

#[component]
pub fn ScenePanel() -> impl IntoView {
    let viewer = Viewer::get();
    let app = viewer.app;
    let objects = move || {
        let compiled = app.compiler.compiled();
        let objects =
            compiled.iter().flat_map(|it| names(it.written_scene())).map(|name| (Some(name.clone()), name.clone()));
        std::iter::once((None, "Click an object, or choose one".to_owned())).chain(objects).collect()
    };
    let scenes = Memo::new(move |_| {
        let paths = app.documents.paths();
        let usual = Some(scene_file(&paths)).filter(|path| paths.contains(path));
        let mut scenes = vec![(None, usual.as_deref().unwrap_or("The sample scene").to_owned())];
        let others = paths.iter().filter(|path| FileKind::of(path) == Some(FileKind::Scene) && !is_scene_file(path));
        scenes.extend(others.map(|path| (Some(path.clone()), path.to_string())));
        scenes
    });
    let base = Memo::new(move |_| app.compiler.compiled().and_then(|compiled| compiled.written_scene().base));
    let bases = || {
        let bases = Base::ALL.iter().map(|&base| (Some(base), base.to_string()));
        bases.chain([(None, "No base".to_owned())]).collect()
    };
    let choose_base = move |base| app.edits.edit_scene(Box::new(move |scene: &mut Scene| scene.base = base));
    let file = Memo::new(move |_| Some(app.workspace.scene_file()).filter(|path| app.documents.has_text(path)));
    let open = move |_| file.get_untracked().iter().for_each(|path| app.workspace.open_file(path));
    // The selection's sections are at the top, and a light is added from far below.
    let list = NodeRef::<leptos::html::Div>::new();
    leptos::prelude::Effect::new(move || {
        viewer.selected.track();
        list.get().iter().for_each(|list| list.set_scroll_top(0));
    });
    view! {
        <div class="panel-head">
            {dropdown("Object", objects, move || viewer.selected.get(), move |name| viewer.select(name))}
            <span class="spacer"></span>
            {dropdown("Base scene", bases, move || base.get(), choose_base)}
            <Show when=move || { scenes.read().len() > 1 }>
                {dropdown("Scene file", move || scenes.get(), move || app.workspace.scene(), move |path| app.workspace.choose_scene(path))}
            </Show>
            <Show when=move || file.read().is_some()>
                <button class="quiet" on:click=open>{move || format!("Open {}", file_name(&file.get().unwrap_or_default()))}</button>
            </Show>
        </div>
        <div class="panel-scroll" node_ref=list>{form(move || sections(viewer))}</div>
    }
}

/// What can be selected: the objects, and then the lights.
fn names(scene: &Scene) -> impl Iterator<Item = &String> {
    scene.objects.iter().map(|object| &object.name).chain(scene.lights.iter().map(|light| &light.name))
}

fn sections(viewer: Viewer) -> Vec<Section> {
    let Some(compiled) = viewer.app.compiler.compiled() else { return Vec::new() };
    let scene = compiled.written_scene();
    let whole = Part::<Scene>::new(move |mutation| viewer.app.edits.edit_scene(mutation));
    let selected = scene.objects.iter().find(|object| viewer.selected.read().as_ref() == Some(&object.name));
    let mut sections = selected.map(|object| object::sections(viewer, &compiled, object, &whole)).unwrap_or_default();
    sections.extend(lights::selected(viewer, scene).map(|light| lights::section("Light", light, &whole)));
    sections.push(Section::new("View", view_fields(&scene.view, whole.inner(|scene| Some(&mut scene.view)))));
    sections.push(camera_section(viewer, scene.camera, whole.inner(|scene| Some(&mut scene.camera))));
    sections.extend(lights::sections(viewer, scene, &whole));
    sections.extend(activations::sections(viewer, &compiled.project, scene, &whole));
    sections
}

fn view_fields(view: &ViewSettings, part: Part<ViewSettings>) -> Vec<Field> {
    let percentage = part.setter(|view, percent: f64| view.screen_percentage = percent.clamp(25.0, 100.0) as f32);
    let effects = part.setter(|view, effect| {
        // Jitter follows temporal AA, unless the two were set apart.
        let follows = view.jitter == view.effects.contains(&Effect::Taa);
        tick(&mut view.effects, effect);
        if follows {
            view.jitter = view.effects.contains(&Effect::Taa);
        }
    });
    let exposure = part.setter(|view, exposure: f64| view.exposure = exposure.clamp(1e-6, 1e6) as f32);
    let budget = part.setter(|view, budget: f64| view.loop_budget = budget.max(1.0) as u32);
    let flag = |label, on: bool, member: fn(&mut ViewSettings) -> &mut bool| {
        Field::toggle(label, on, part.setter(move |view, on| *member(view) = on))
    };
    vec![
        Field::word("Kind", view.kind, part.setter(|view, kind| view.kind = kind)),
        Field::number(
            "Screen percentage",
            view.screen_percentage.into(),
            Numbers::WHOLE.slider(25.0, 100.0),
            percentage,
        ),
        Field::words("Effects", &view.effects, effects),
        flag("Jitter", view.jitter, |view| &mut view.jitter).hint("Keep it on without taa to write your own."),
        Field::number("Exposure", view.exposure.into(), Numbers::ANY.slider(0.1, 8.0), exposure),
        Field::word("Motion vectors", view.velocity, part.setter(|view, mode| view.velocity = mode)),
        Field::words("Conditions", &view.conditions, part.setter(|view, one| tick(&mut view.conditions, one))),
        flag("Post processing", view.post_process, |view| &mut view.post_process),
        flag("Scene resolve", view.scene_resolve, |view| &mut view.scene_resolve),
        flag("Custom stencil", view.custom_stencil, |view| &mut view.custom_stencil),
        flag("Separate translucency", view.separate_translucency, |view| &mut view.separate_translucency),
        flag("Path traced", view.path_traced, |view| &mut view.path_traced).hint("It only skips AfterBasePass."),
        Field::number("Loop budget", view.loop_budget.into(), Numbers::WHOLE, budget)
            .hint("How many iterations the loops of one thread may run."),
    ]
}

fn camera_section(viewer: Viewer, camera: Camera, part: Part<Camera>) -> Section {
    let fov = part.setter(|camera, degrees: f64| camera.fov = degrees as f32);
    let fields = vec![
        Field::number("Field of view", camera.fov.into(), Numbers::ANY.slider(20.0, 120.0), fov),
        Field::vector("Velocity", camera.velocity, 1.0, part.inner(|camera| Some(&mut camera.velocity))),
    ];
    let keep = part.setter(|camera, moved: Camera| {
        (camera.position, camera.target) = (moved.position.round(), moved.target.round())
    });
    let keep = Action::new("Start from the present view", move || {
        untrack(|| viewer.present_camera()).into_iter().for_each(&keep)
    });
    let actions = std::iter::once(keep).chain(model_camera_actions(viewer, &part)).collect();
    Section { actions, ..Section::new("Camera", fields).folded() }
}

/// A button for each camera of the scene's models. It puts the scene's camera where that one is at the present time.
fn model_camera_actions(viewer: Viewer, part: &Part<Camera>) -> Vec<Action> {
    const MOST: usize = 16;
    let Some(project) = viewer.project() else { return Vec::new() };
    let assets = viewer.app.assets.read();
    let cameras = project.scene.objects.iter().flat_map(|object| {
        model_cameras(object, &assets, 0.0).into_iter().enumerate().map(move |(index, (name, _))| (object, index, name))
    });
    let action = |(object, index, name): (&Object, usize, String)| {
        let (object, set) = (object.clone(), part.setter(|camera, chosen: Camera| *camera = chosen));
        Action::new(format!("Look through {name} of {}", object.name), move || {
            let cameras = untrack(|| model_cameras(&object, &viewer.app.assets.read(), viewer.seen.time.get()));
            if let Some(&(_, camera)) = cameras.get(index) {
                let tidy = |point: DVec3| (point * 100.0).round() / 100.0;
                set(Camera { position: tidy(camera.position), target: tidy(camera.target), ..camera });
                viewer.reset_camera();
            }
        })
    };
    cameras.take(MOST).map(action).collect()
}
