//! What the editor shows for a file that is not text.

use leptos::html::Img;
use leptos::prelude::*;
use passlab_model::scene::{MeshSource, Object, Scene};
use passlab_model::source::{FileKind, FilePath, relative, stem};

use crate::bridge;
use crate::catalog::numbered;
use crate::documents::Transaction;
use crate::edits::Snapshot;
use crate::state::App;
use crate::viewer::Viewer;

#[component]
pub fn Preview(path: FilePath) -> impl IntoView {
    let (app, viewer) = (App::get(), Viewer::get());
    let bytes = app.documents.contents().blobs.get(&path).cloned().unwrap_or_default();
    let size = format!("{path}, {} kB", bytes.len().div_ceil(1000));
    let usage = match FileKind::of(&path) {
        Some(FileKind::Image) => {
            // The browser would take gigabytes for an image that is past our limit.
            let (key, name) = (path.clone(), path.clone());
            let is_read = Memo::new(move |_| app.assets.read().images.contains_key(&*key));
            let picture = move || {
                let (image, bytes) = (NodeRef::<Img>::new(), bytes.clone());
                image.on_load(move |image| bridge::show_image(&image, &bytes));
                is_read.get().then(|| view! { <img node_ref=image alt=name.to_string() /> })
            };
            view! {
                {picture}
                <p>"A texture's asset path means this image if it ends in its name:"</p>
                <pre>{format!("/Game/{}", stem(&path))}</pre>
            }
            .into_any()
        }
        Some(FileKind::Model) => {
            let model = path.clone();
            let is_unread = move || !app.assets.read().models.contains_key(&*path);
            view! { <button disabled=is_unread on:click=move |_| add_to_scene(viewer, model.clone())>"Add to the scene"</button> }
                .into_any()
        }
        Some(FileKind::Panorama) => {
            let panorama = path.clone();
            let is_unread = move || !app.assets.read().panoramas.contains_key(&*path);
            view! { <button disabled=is_unread on:click=move |_| use_as_sky(app, panorama.clone())>"Use as the sky"</button> }
                .into_any()
        }
        _ => view! { <p>"This is data for a model."</p> }.into_any(),
    };
    view! { <div class="placeholder"><p class="muted">{size}</p> {usage}</div> }
}

/// Appends an object to the scene file, shows that file, and frames the object.
fn add_to_scene(viewer: Viewer, model: FilePath) {
    viewer.app.edits.submit(async move |snapshot: &Snapshot| {
        let file = snapshot.scene_file();
        let add = |scene: &mut Scene| {
            let is_free = |name: &String| scene.objects.iter().all(|object| object.name != *name);
            let name = numbered(stem(&model), "").find(is_free).expect("the names are endless");
            viewer.arriving.set_value(Some(name.clone()));
            scene.objects.push(Object::new(name, MeshSource::Model(relative(&file, &model))));
        };
        Ok(Transaction { shows: Some(file.clone()), ..snapshot.scene_transaction(&add).await? })
    });
}

/// Names the panorama in the scene file, and shows that file.
fn use_as_sky(app: App, panorama: FilePath) {
    app.edits.submit(async move |snapshot: &Snapshot| {
        let file = snapshot.scene_file();
        let set = |scene: &mut Scene| scene.sun.panorama = Some(relative(&file, &panorama));
        Ok(Transaction { shows: Some(file.clone()), ..snapshot.scene_transaction(&set).await? })
    });
}
