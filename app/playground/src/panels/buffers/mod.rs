//! The Buffers panel: a live thumbnail of each buffer, and the statistics of the one in the viewport.

mod summary;

use leptos::prelude::*;
use passlab_model::Word;
use passlab_renderer::plan::BufferId;

use crate::bridge::put_pixels;
use crate::viewer::{THUMBNAIL_SIZE, Viewer};

#[component]
pub fn Buffers() -> impl IntoView {
    let viewer = Viewer::get();
    view! {
        <div class="buffers">
            <ul class="thumbnails" aria-label="Buffers">
                <For each=move || viewer.buffers() key=BufferId::clone children=thumbnail />
            </ul>
            <summary::Summary />
        </div>
    }
}

fn thumbnail(buffer: BufferId) -> AnyView {
    let viewer = Viewer::get();
    let doc = if let BufferId::BuiltIn(built_in) = buffer { built_in.doc() } else { "" };
    let declared = matches!(buffer, BufferId::Declared { .. });
    let buffer = StoredValue::new(buffer);
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    let thumbnails = viewer.seen.thumbnails;
    Effect::new(move || {
        if let (Some(canvas), Some(rgba)) = (canvas.get(), thumbnails.read().get(&buffer.read_value())) {
            put_pixels(&canvas, rgba);
        }
    });
    let is_shown = move || viewer.inspected_buffer().as_ref() == Some(&buffer.read_value());
    let choose =
        move |_| if untrack(is_shown) { viewer.show_picture() } else { viewer.inspect(buffer.get_value(), None) };
    let pressed = move || is_shown().to_string();
    let facts = move || {
        let plan = viewer.seen.plan.read();
        let planned = plan.buffers.iter().find(|planned| planned.id == *buffer.read_value())?;
        let [width, height] = planned.size;
        let size = if planned.size == plan.output_size { String::new() } else { format!("{width}×{height}") };
        Some(format!("{} {size}", planned.format))
    };
    view! {
        <li>
            <button class="thumbnail" class:declared=declared title=doc aria-pressed=pressed on:click=choose>
                <canvas
                    node_ref=canvas
                    width=THUMBNAIL_SIZE[0]
                    height=THUMBNAIL_SIZE[1]
                    aria-hidden="true"
                    class:absent=move || !thumbnails.read().contains_key(&buffer.read_value())
                ></canvas>
                <span>{move || viewer.buffer_label(&buffer.read_value())}</span>
                <small>{facts}</small>
            </button>
        </li>
    }
    .into_any()
}
