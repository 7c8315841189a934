//! The bar that compares the present version with the pinned one.

use leptos::prelude::*;
use passlab_model::Word;
use passlab_renderer::difference::Figures;

use super::inspect_bar::toggle;
use crate::ui::{IconButton, icons};
use crate::viewer::baseline::CompareMode;
use crate::viewer::inspection::rounded;
use crate::viewer::{Comparison, Viewer};

#[component]
pub fn VersionBar() -> impl IntoView {
    let viewer = Viewer::get();
    let button = move |&mode: &CompareMode| {
        let choose = Callback::new(move |()| viewer.choose_compare_mode(mode));
        toggle(mode.name(), mode.doc(), Signal::derive(move || viewer.compare_mode() == mode), choose)
    };
    let title = move || match viewer.compare_mode() {
        CompareMode::Flicker => Comparison::Versions.labels()[usize::from(!viewer.shows_baseline.get())],
        CompareMode::Wipe | CompareMode::Difference => "Versions",
    };
    let figures = move || match viewer.seen.difference.get() {
        Some(figures) => describe(figures, viewer.shown_size()),
        None if viewer.playing.get() => "Pause for the error".to_owned(),
        None if viewer.seen.busy.get() => String::new(),
        None => "The two have no texels in common".to_owned(),
    };
    view! {
        <Show when=move || viewer.comparison() == Some(Comparison::Versions)>
            <div class="inspect-bar versions floating" role="group" aria-label="Versions">
                <strong>{title}</strong>
                {CompareMode::ALL.iter().map(button).collect_view()}
                <span class="muted">{figures}</span>
                <IconButton icon=icons::CLOSE label="Drop the pinned version" on_click=move || viewer.drop_version() />
            </div>
        </Show>
    }
}

fn describe(Figures { largest, mean, over, nan, .. }: Figures, [width, height]: [u32; 2]) -> String {
    if largest == 0.0 && nan == 0 {
        return "No difference".to_owned();
    }
    let share = rounded(100.0 * over as f32 / (width * height) as f32);
    let nans = if nan > 0 { format!(", {nan} NaN on one side") } else { String::new() };
    format!("max {}, mean {}, {share}% over 1/255{nans}", rounded(largest as f32), rounded(mean as f32))
}
