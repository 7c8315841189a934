//! The two layouts: the whole playground, and the inside of an embed.

mod embed;
mod playground;

use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use crate::notices::NoticeStack;
use crate::projects::{Address, has_switch, site_address};
use crate::state::App;
use crate::ui::Prose;
use crate::{bridge, viewport};

#[component]
pub fn Page() -> impl IntoView {
    let app = App::new(has_switch("embed"));
    provide_context(app);
    bridge::watch_visibility(Closure::<dyn Fn(bool)>::new(move |visible| app.visible.set(visible)).into_js_value());
    app.start_editor();
    app.start_session();
    app.compile_on_change();
    app.decode_assets_on_change();
    viewport::provide();
    let layout = match app.embedded {
        true => view! { <embed::Embed /> }.into_any(),
        false => view! { <playground::Playground /> }.into_any(),
    };
    view! { {layout} <NoticeStack /> }
}

/// Stands in for a project that could not be opened.
#[component]
fn Refusal() -> impl IntoView {
    let app = App::get();
    move || {
        let way_on = match app.embedded {
            true => {
                view! { <a class="button" href=site_address() target="_blank">"Go to the playground"</a> }.into_any()
            }
            false => view! { <button on:click=move |_| app.navigate(Address::Home)>"Go to the playground"</button> }
                .into_any(),
        };
        app.session.refusal.get().map(|reason| {
            view! {
                <main class="refusal">
                    <h2>"Nothing was opened"</h2>
                    <p class="sentence" role="alert"><Prose text=reason /> "."</p>
                    {way_on}
                </main>
            }
        })
    }
}
