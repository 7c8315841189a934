//! Ways for a project to leave the page: a link, an embed, a zip.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_protocol::MediaRequest;

use crate::projects::site_address;
use crate::state::App;
use crate::ui::{Icon, Menu, Prose, icons};
use crate::{bridge, limits, media};

/// The folder of an Unreal project that holds the sources.
pub const SOURCE_ROOT: &str = "DShader/";

impl App {
    pub fn link(self) -> Result<String, passlab_link::Error> {
        Ok(site_address() + &self.project().into_link().to_fragment()?)
    }

    pub fn export(self) {
        let project = self.project();
        let texts = project.files.into_iter().map(|(path, text)| (path, Arc::<[u8]>::from(text)));
        let entries = texts.chain(project.blobs).map(|(path, bytes)| (format!("{SOURCE_ROOT}{path}").into(), bytes));
        let request = MediaRequest::Zip(entries.collect());
        spawn_local(async move {
            match media::call::<Vec<u8>>(request).await {
                Ok(zip) => bridge::download(&format!("{}.zip", project.name), &zip),
                Err(cause) => self.notices.error(format!("The project was not exported: {cause}.")),
            }
        });
    }
}

#[component]
pub fn ShareMenu() -> impl IntoView {
    view! {
        <Menu id="share" label="Share" icon=icons::LINK primary=true>
            <Sharing />
        </Menu>
    }
}

#[component]
fn Sharing() -> impl IntoView {
    let app = App::get();
    let link = match app.link() {
        Ok(link) => link,
        Err(error) => {
            return view! {
                <h2 role="alert">"No link was made"</h2>
                <p class="sentence"><Prose text=error.to_string() /> ". Send the project as a zip instead."</p>
                <button on:click=move |_| app.export()><Icon icon=icons::DOWNLOAD /> "Download zip"</button>
            }
            .into_any();
        }
    };
    let heading = ArcRwSignal::new("Share this project");
    let copy = {
        let heading = heading.clone();
        move |text: String, success| {
            let heading = heading.clone();
            spawn_local(async move {
                heading.set(if bridge::copy_text(&text).await.is_ok() { success } else { "Copy the link from here" });
            });
        }
    };
    copy(link.clone(), "Link copied");
    let embed = format!(
        "<script src=\"{}embed.js\"></script>\n<passlab-example src=\"{link}\"></passlab-example>",
        site_address()
    );
    let warning = (link.len() > limits::SAFE_LINK_LENGTH)
        .then(|| format!(" It is {} characters long, and some chat programs cut long links.", link.len()));
    let select = |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <h2 role="status">{move || heading.get()}</h2>
        <input aria-label="Link" readonly value=link on:focus=select />
        <p class="muted">"The link itself holds the files and your view of them. Nothing is uploaded." {warning}</p>
        <button on:click=move |_| copy(embed.clone(), "Embed code copied")>
            <Icon icon=icons::CODE />
            "Copy embed code"
        </button>
    }
    .into_any()
}
