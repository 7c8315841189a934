//! The histogram and extremes of the inspected buffer, and the buttons that save it.

use leptos::prelude::*;
use passlab_renderer::inspect::{HISTOGRAM_BINS, Statistics};

use crate::ui::{Icon, icons};
use crate::viewer::inspection::{Kind, rounded};
use crate::viewer::{Request, Viewer};

const INVITATION: &str =
    "Choose a buffer to see its values. In the viewport, the wheel magnifies it and the pointer reads a texel.";

#[component]
pub fn Summary() -> impl IntoView {
    let viewer = Viewer::get();
    let title = move || viewer.inspected_buffer().map_or("Final".to_owned(), |buffer| viewer.buffer_label(&buffer));
    let save = move |label: &'static str, title: &'static str, request: Request| {
        view! {
            <button aria-label=format!("Save as {label}") title=title on:click=move |_| viewer.request(request)>
                <Icon icon=icons::DOWNLOAD />
                {label}
            </button>
        }
    };
    let facts = move || viewer.seen.shown.get().map(|it| format!("{}, {} × {}", it.format, it.size[0], it.size[1]));
    let figures = move || {
        let (statistics, kind) = (viewer.seen.statistics.get()?, viewer.seen.shown.get()?.kind);
        Some(figures(&statistics, viewer.style().shown_kind(kind), viewer.color_mapping()?.range))
    };
    let figures = move || figures().unwrap_or_else(|| view! { <p class="muted">{INVITATION}</p> }.into_any());
    view! {
        <div class="summary" role="group" aria-label="Statistics">
            <div class="summary-head">
                <strong>{title}</strong>
                {save("PNG", "Save as it is shown, a pixel for each texel", Request::SavePng)}
                {save("EXR", "Save the exact values", Request::SaveExr)}
            </div>
            <p class="muted">{facts}</p>
            {figures}
        </div>
    }
}

fn figures(statistics: &Statistics, kind: Kind, [low, high]: [f32; 2]) -> AnyView {
    let amount = |value: f32| format!("{} {}", rounded(value), kind.unit());
    let name = |channel: usize| match kind {
        Kind::Plain | Kind::LinearColor => ["r", "g", "b", "a"][channel],
        Kind::Depth => "depth",
        Kind::Stencil => "stencil",
        Kind::Motion => "speed",
    };
    let measured = || statistics.extremes.into_iter().enumerate().filter_map(|(channel, span)| Some((channel, span?)));
    let tallest = statistics.histogram.iter().flatten().copied().max().unwrap_or(0);
    let curve = |(channel, _): (usize, _)| {
        view! { <path data-channel=name(channel) d=outline(&statistics.histogram[channel], tallest) /> }
    };
    let extremes = |(channel, [lowest, highest]): (usize, [f32; 2])| {
        let span = format!("{} to {}", rounded(lowest), amount(highest));
        view! { <div data-channel=name(channel)><dt>{name(channel)}</dt><dd>{span}</dd></div> }
    };
    let frame = format!("0 0 {HISTOGRAM_BINS} 100");
    let faults = [("NaN", "nan", statistics.not_a_number), ("Infinite", "infinite", statistics.infinite)].map(
        |(label, class, count)| {
            let texels = format!("{count} texel{}", if count == 1 { "" } else { "s" });
            view! { <div class=class class:found={count > 0}><dt>{label}</dt><dd>{texels}</dd></div> }
        },
    );
    view! {
        <svg class="histogram" role="img" aria-label="Histogram" viewBox=frame preserveAspectRatio="none">
            {measured().map(curve).collect_view()}
        </svg>
        <div class="histogram-ends muted"><span>{rounded(low)}</span><span>{amount(high)}</span></div>
        <dl>{measured().map(extremes).collect_view()} {faults}</dl>
    }
    .into_any()
}

/// Heights are logarithmic, so that a few stray texels show beside a million others.
fn outline(bins: &[u32; HISTOGRAM_BINS], tallest: u32) -> String {
    let height = |count: u32| ((count as f32).ln_1p() / (tallest.max(1) as f32).ln_1p() * 98.0).round();
    let steps: String = bins.iter().map(|&count| format!("V{}h1", 100.0 - height(count))).collect();
    format!("M0 100{steps}V100z")
}
