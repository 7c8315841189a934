//! A project as a zip for an Unreal project.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::{VALUES_FILE, write_values_file};
use passlab_model::roots::{PluginPlaces, ROOT_NAMES};
use passlab_protocol::codec;

use crate::documents::{Contents, write_tunings};
use crate::files::TakenNames;
use crate::notices::Notices;
use crate::state::App;
use crate::ui::{Menu, icons};
use crate::{bridge, media};

/// The source root of a project that came from none. Every release of DreamShader reads it.
const USUAL_ROOT: &str = ROOT_NAMES[1];

fn root(app: App) -> String {
    app.projects.root().unwrap_or_else(|| USUAL_ROOT.to_owned())
}

pub fn export(app: App) {
    // Another project may be opened during the wait.
    let (document, root, plugins) = untrack(|| (app.documents.document(), root(app), app.projects.plugins()));
    spawn_local(async move {
        app.edits.catch_up().await;
        if untrack(|| app.edits.has_unapplied()) {
            app.notices.error(
                "The zip lacks your last change, which was still waiting. Export again once the project has it.",
            );
        }
        save_zip(document.contents(), &root, plugins, app.notices).await;
    });
}

async fn save_zip(
    Contents { name, files, blobs, tunings }: Contents,
    root: &str,
    plugins: PluginPlaces,
    notices: Notices,
) {
    let texts = files.iter().map(|(path, text)| (&**path, Arc::<[u8]>::from(text.clone())));
    let mut entries: Vec<_> = texts.chain(blobs.iter().map(|(path, bytes)| (&**path, bytes.clone()))).collect();
    if !tunings.is_empty() {
        entries.push((VALUES_FILE, write_values_file(write_tunings(&tunings)).into_bytes().into()));
    }
    let plugins = plugins.among(entries.iter().map(|(path, _)| *path));
    let place = |path: &str| plugins.path_of(path).unwrap_or_else(|| format!("{root}/{path}"));
    let entries = entries.into_iter().map(|(path, bytes)| (place(path).into(), bytes));
    let marks = plugins.marks().map(|path| (path.into(), Arc::<[u8]>::default()));
    let request = codec::Zip { files: entries.chain(marks).collect() };
    match media::call(request).await {
        Ok(zip) => bridge::download(&format!("{name}.zip"), &zip),
        Err(cause) => return notices.error(format!("The project was not exported: {cause}.")),
    }
    if !tunings.is_empty() {
        notices.info(format!(
            "Your tuned values are in {VALUES_FILE}, which Passlab reads back. Unreal uses the defaults in the \
                 text: Adopt Into Source writes the values there."
        ));
    }
}

/// Lets the user choose the source root of the export.
#[component]
pub fn ExportMenu() -> impl IntoView {
    let app = App::get();
    let choose = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let typed = field.value().trim().replace('\\', "/").trim_end_matches('/').to_owned();
        match TakenNames::default().check_free(&typed) {
            Ok(()) => app.projects.choose_root(typed),
            Err(_) => {
                app.notices
                    .error(format!("“{typed}” is no folder inside a project. Write a path such as Art/Shaders."));
                field.set_value(&untrack(|| root(app)));
            }
        }
    };
    let usual = move |name: &'static str| {
        view! { <button aria-pressed=move || (root(app) == name).to_string() on:click=move |_| app.projects.choose_root(name.to_owned())>{name}</button> }
    };
    view! {
        <Menu id="export-root" label="Choose the source root" icon=icons::CHEVRON_DOWN>
            <p class="hint">"The folder of the Unreal project that Export puts the sources in:"</p>
            <input aria-label="Source root" spellcheck="false" prop:value=move || root(app) on:change=choose />
            <div>{usual(ROOT_NAMES[1])} {usual(ROOT_NAMES[0])}</div>
        </Menu>
    }
}
