//! What the editor shows for a file that is not text.

use leptos::html::Img;
use leptos::prelude::*;
use passlab_model::scene::SAMPLE_SCENE_FILE;
use passlab_model::source::{FileKind, FilePath, Span, TextEdit, stem};

use crate::bridge;
use crate::catalog::numbered;
use crate::state::App;
use crate::viewport::SCENE_FILE;

#[component]
pub fn Preview(path: FilePath) -> impl IntoView {
    let app = App::get();
    let bytes = app.blobs.read_untracked().get(&path).cloned().unwrap_or_default();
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
            view! { <button disabled=is_unread on:click=move |_| app.add_to_scene(&model)>"Add to the scene"</button> }
                .into_any()
        }
        _ => view! { <p>"This is data for a model."</p> }.into_any(),
    };
    view! { <div class="placeholder"><p class="muted">{size}</p> {usage}</div> }
}

impl App {
    /// Appends an object to the scene file, and shows it there.
    fn add_to_scene(self, model: &str) {
        let scene = self.compiled.get_untracked().map(|project| project.scene.clone()).unwrap_or_default();
        let is_free = |name: &String| scene.objects.iter().all(|object| object.name != *name);
        let name = numbered(stem(model), "").find(is_free).expect("the names are endless");
        // A JSON string is a TOML string too.
        let [name, mesh] = [&name, model].map(serde_json::Value::from);
        let (path, written) = (FilePath::from(SCENE_FILE), self.text(SCENE_FILE));
        let (start, end) = written.map_or((SAMPLE_SCENE_FILE, 0), |text| ("", text.len()));
        let text = format!("{start}\n[[object]]\nname = {name}\nmesh = {mesh}\nposition = [0, 0, 0]\n");
        self.apply_edits(&path, &[TextEdit { span: Span::new(end, end), text }]);
        let end = self.text(&path).map_or(0, |text| text.len());
        self.reveal(&Span::new(end, end).in_file(&path));
    }
}
