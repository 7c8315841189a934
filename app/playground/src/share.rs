//! A link to the project, and the code of an embed.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::export::export;
use crate::projects::site_address;
use crate::state::App;
use crate::ui::{Icon, Menu, Prose, icons};
use crate::{bridge, limits};

pub fn link(app: App) -> Result<String, passlab_link::Error> {
    Ok(site_address() + &app.projects.project().into_link().to_fragment()?)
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
    let link = match link(app) {
        Ok(link) => link,
        Err(error) => {
            return view! {
                <h2 role="alert">"No link was made"</h2>
                <p class="sentence"><Prose text=error.to_string() /> ". Send the project as a zip instead."</p>
                <button on:click=move |_| export(app)><Icon icon=icons::DOWNLOAD /> "Download zip"</button>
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
