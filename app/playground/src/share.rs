//! A link to the project, and the code of an embed.

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::{Error, Link};
use passlab_model::source::FileKind;

use crate::export::export;
use crate::projects::site_address;
use crate::state::App;
use crate::ui::{Icon, Menu, Prose, icons};
use crate::{bridge, limits};

/// In pixels, the first and the last limit on the images of a link that is too long.
const LARGEST_SIDE: u32 = 2048;
const SMALLEST_SIDE: u32 = 16;

pub fn link(app: App) -> Result<String, Error> {
    Ok(site_address() + &app.projects.project().into_link().to_fragment()?)
}

#[component]
pub fn ShareMenu() -> impl IntoView {
    view! {
        <Menu id="share" label="Share" icon=icons::LINK primary=true>
            <SharingInTurn />
        </Menu>
    }
}

/// The link is made once the project has every change that the user has asked for.
#[component]
fn SharingInTurn() -> impl IntoView {
    let (app, is_impatient) = (App::get(), RwSignal::new(false));
    let is_due =
        Memo::new(move |was: Option<&bool>| was == Some(&true) || is_impatient.get() || !app.edits.has_unapplied());
    let waiting = move || {
        view! {
            <h2 role="status">"Waiting for your last change"</h2>
            <p class="muted">"The link is made as soon as the project has it."</p>
            <button on:click=move |_| is_impatient.set(true)>"Share without it"</button>
        }
    };
    view! { <Show when=move || is_due.get() fallback=waiting><Sharing /></Show> }
}

#[component]
fn Sharing() -> impl IntoView {
    let app = App::get();
    // A copy of the project, so that shrinking its images leaves the user's own alone.
    let shared = RwSignal::new(app.projects.project().into_link());
    let (side, has_shrunk, is_shrinking) =
        (RwSignal::new(2 * LARGEST_SIDE), RwSignal::new(false), RwSignal::new(false));
    let shrink = move |_| {
        is_shrinking.set(true);
        let (mut link, from) = (shared.get_untracked(), side.get_untracked());
        spawn_local(async move {
            let reached = shrink_images(&mut link, from).await;
            // The menu may have closed meanwhile.
            side.try_set(reached.unwrap_or(SMALLEST_SIDE));
            has_shrunk.try_set(reached.is_some());
            shared.try_set(link);
            is_shrinking.try_set(false);
        });
    };
    move || {
        let (link, side) = (shared.read(), side.get());
        let fragment = link.to_fragment();
        let note = (side <= LARGEST_SIDE).then(|| match has_shrunk.get() && fragment.is_ok() {
            true => {
                format!("The link's images were shrunk to {side} pixels a side at most. Your project keeps its own.")
            }
            false => "The images could not be shrunk any further.".to_owned(),
        });
        let label = move || if is_shrinking.get() { "Shrinking…" } else { "Shrink the images for this link" };
        let offer = (side > SMALLEST_SIDE && images_are_the_trouble(&link, &fragment))
            .then(|| view! { <button prop:disabled=is_shrinking on:click=shrink>{label}</button> });
        let outcome = match fragment {
            Ok(fragment) => made_link(site_address() + &fragment),
            Err(error) => view! {
                <h2 role="alert">"No link was made"</h2>
                <p class="sentence"><Prose text=error.to_string() /> ". Send the project as a zip instead."</p>
                <button on:click=move |_| export(app)><Icon icon=icons::DOWNLOAD /> "Download zip"</button>
            }
            .into_any(),
        };
        view! { {outcome} {note.map(|note| view! { <p>{note}</p> })} {offer} }
    }
}

fn is_image(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Image)
}

/// Whether the link could be made without its images, or they are most of a long one.
fn images_are_the_trouble(link: &Link, fragment: &Result<String, Error>) -> bool {
    let mut bare = link.clone();
    bare.assets.retain(|path, _| !is_image(path));
    bare.assets.len() < link.assets.len()
        && bare.to_fragment().is_ok_and(|bare| match fragment {
            Ok(whole) => whole.len() > limits::SAFE_LINK_LENGTH.max(2 * bare.len()),
            Err(_) => true,
        })
}

/// Halves the longest side that an image may have, until the link is shorter and can be made. So the largest
/// images go first, and a small lookup table stays exact. Returns that side, unless there is none.
async fn shrink_images(link: &mut Link, mut side: u32) -> Option<u32> {
    let originals = link.assets.clone();
    while side > SMALLEST_SIDE {
        side /= 2;
        let mut has_shrunk = false;
        for (path, bytes) in originals.iter().filter(|(path, _)| is_image(path)) {
            let smaller = bridge::shrink_image(bytes.as_slice().into(), side).await;
            if !smaller.is_undefined() {
                link.assets.insert(path.clone(), bridge::bytes_of(smaller));
                has_shrunk = true;
            }
        }
        if has_shrunk && link.to_fragment().is_ok() {
            return Some(side);
        }
    }
    None
}

fn made_link(link: String) -> AnyView {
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
