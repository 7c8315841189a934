//! What lies over the canvas: marks, readings, and the reason when there is no picture.

use glam::{UVec2, Vec2};
use leptos::prelude::*;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::pipeline::{HlslBlock, Pass};
use passlab_model::source::{FileKind, FilePath, Location};
use passlab_model::watch::UNREACHED;
use passlab_renderer::inspect::{Rect, Texel};
use passlab_renderer::plan::BufferId;

use super::debug_marks::{NonFiniteBadge, SettleBadge};
use crate::ui::{Icon, icons};
use crate::viewer::baseline::CompareMode;
use crate::viewer::inspection::{Kind, Shown, exact};
use crate::viewer::{Lens, Request, Status, Tab, Viewer};

/// The line between the two sides of a comparison. A slider with no track, so that keys and fingers move it too.
#[component]
pub fn Divider() -> impl IntoView {
    let viewer = Viewer::get();
    let comparison = Memo::new(move |_| viewer.comparison().filter(|_| viewer.compare_mode() == CompareMode::Wipe));
    let slide = move |event| viewer.move_divider(event_target_value(&event).parse().unwrap_or(0.5));
    move || {
        let [left, right] = comparison.get()?.labels();
        Some(view! {
            <div class="divider" style:left=move || format!("{}%", viewer.divider.get() * 100.0)>
                <span>{left}</span>
                <span>{right}</span>
            </div>
            <input
                type="range"
                class="divider-grip"
                aria-label="Divider"
                min="0"
                max="1"
                step="0.005"
                prop:value=*viewer.divider
                on:input=slide
            />
        })
    }
}

/// A frame round the texel that is being read.
#[component]
pub fn TexelMark() -> impl IntoView {
    let viewer = Viewer::get();
    move || {
        let (reading, shown) = (viewer.seen.reading.get()?, viewer.seen.shown.get()?);
        Some(view! { <div class="texel-mark" style=texel_place(viewer, reading.position, shown.size)></div> })
    }
}

/// The corners of the selected object, while the Scene panel is about it.
#[component]
pub fn SelectionMark() -> impl IntoView {
    let viewer = Viewer::get();
    move || {
        let is_wanted = viewer.tab.get() == Tab::Scene && viewer.inspection.read().is_none();
        let [low, high] = viewer.seen.selection.get().filter(|_| is_wanted)?;
        let area = Lens::default().area(Rect { origin: Vec2::ZERO, size: viewer.size.get() }, viewer.shown_size());
        let place = box_place(area.origin + low * area.size, (high - low) * area.size);
        Some(view! { <div class="selection-mark" style=place></div> })
    }
}

fn box_place(corner: Vec2, size: Vec2) -> String {
    format!("left:{}px;top:{}px;width:{}px;height:{}px", corner.x, corner.y, size.x, size.y)
}

/// The style that lays an element over a texel of a shown buffer of this size.
pub fn texel_place(viewer: Viewer, texel: [u32; 2], size: [u32; 2]) -> String {
    let area = viewer.style().lens.area(Rect { origin: Vec2::ZERO, size: viewer.size.get() }, size);
    let size = area.size / UVec2::from(size).as_vec2();
    box_place(area.origin + UVec2::from(texel).as_vec2() * size, size)
}

#[component]
pub fn Readout() -> impl IntoView {
    let viewer = Viewer::get();
    let content = move || {
        let (reading, shown) = (viewer.seen.reading.get()?, viewer.seen.shown.get()?);
        let [x, y] = reading.position;
        let lines = match reading.compared.zip(viewer.comparison().map(|comparison| comparison.labels())) {
            Some((other, [left, right])) => {
                vec![line(Some(right), reading.texel, shown), line(Some(left), other, shown)]
            }
            None => vec![line(None, reading.texel, shown)],
        };
        Some(view! {
            <div class="readout floating">
                <span class="muted">{format!("{x}, {y}")}</span>
                <div>{lines}</div>
            </div>
        })
    };
    view! { <div role="group" aria-label="Texel">{content}</div> }
}

fn line(side: Option<&'static str>, texel: Texel, shown: Shown) -> AnyView {
    let channel =
        |(name, value): (&'static str, f32)| view! { <span data-channel=name><i>{name}</i>" "{exact(value)}</span>" " };
    // The camera's share of the motion is computed, so a comparison shows no stored values.
    let count = if (shown.kind == Kind::Motion && side.is_some()) || texel.stored[0] == UNREACHED {
        0
    } else {
        shown.channels.into()
    };
    let stored = ["r", "g", "b", "a"].into_iter().zip(texel.stored).take(count);
    view! {
        <div>
            {side.map(|side| view! { <span class="muted">{side}</span>" " })}
            {meaning(texel, shown.kind).map(|text| view! { <strong>{text}</strong>" " })}
            {stored.map(channel).collect_view()}
        </div>
    }
    .into_any()
}

fn meaning(Texel { stored, decoded }: Texel, kind: Kind) -> Option<String> {
    // Adding 0 turns -0 into 0.
    let pixels = |value: f32| (value * 1000.0).round() / 1000.0 + 0.0;
    Some(match kind {
        Kind::Plain if stored[0] == UNREACHED => "not reached".to_owned(),
        Kind::Plain | Kind::LinearColor => return None,
        Kind::Depth if stored[0] <= 0.0 => "infinitely far".to_owned(),
        Kind::Depth => format!("{:.2} cm", decoded[0]),
        Kind::Stencil => format!("stencil {}", decoded[0]),
        Kind::Motion => {
            let source = if stored[0] == 0.0 { " (not written: the camera's)" } else { "" };
            format!("{:+.3} px right, {:+.3} px down{source}", pixels(decoded[0]), pixels(decoded[1]))
        }
    })
}

/// Why the canvas shows nothing.
#[component]
pub fn EmptyState() -> impl IntoView {
    let viewer = Viewer::get();
    let seen = viewer.seen;
    let missing = Memo::new(move |_| {
        let buffer = viewer.inspected_buffer()?;
        (seen.shown.read().is_none() && !seen.busy.get()).then_some(buffer)
    });
    move || match seen.status.get() {
        Status::NoWebGpu(reason) => view! {
            <div class="absence no-webgpu" role="status">
                <h2>"The picture needs WebGPU"</h2>
                <p>
                    "This browser does not offer it. Try a current Chrome, Edge, Firefox or Safari, "
                    "with hardware acceleration on, at an https address or localhost."
                </p>
                <p>"Editing, checking and sharing all work without it."</p>
                <p class="muted">{reason}</p>
            </div>
        }
        .into_any(),
        Status::GaveUp => view! {
            <div class="absence" role="alert">
                <h2>"The graphics device keeps being lost"</h2>
                <p>
                    "A pass may take longer than the driver allows. "
                    "Your text is safe: make the pass cheaper, or switch it off under Frame."
                </p>
                <button class="primary" on:click=move |_| viewer.request(Request::Retry)>"Try again"</button>
            </div>
        }
        .into_any(),
        _ if viewer.held.get() => view! {
            <div class="absence" role="status">
                <h2>"Paused, to be safe"</h2>
                <p>{why_held(seen.stall.get())}</p>
                <div>
                    <button on:click=move |_| viewer.move_time(Request::Draw)>"Draw it paused"</button>
                    " "
                    <button class="primary" on:click=move |_| viewer.play(true)>"Run it"</button>
                </div>
            </div>
        }
        .into_any(),
        Status::Starting if viewer.app.compiler.backdrop().is_some() => ().into_any(),
        Status::Starting => view! { <div class="absence muted">"Starting…"</div> }.into_any(),
        Status::Running => {
            let text = |buffer: BufferId| match buffer {
                BufferId::WATCH => "The watched expression is not computed in this frame.".to_owned(),
                _ => format!("{} does not exist at this moment of the frame.", viewer.buffer_label(&buffer)),
            };
            missing.get().map(|buffer| view! { <div class="absence" role="status">{text(buffer)}</div> }).into_any()
        }
    }
}

fn why_held(stall: Option<String>) -> String {
    let why = stall.map_or("This project was running when the tab stopped responding".to_owned(), |why| {
        format!("When this project last ran, {why}")
    });
    format!("{why}. You can edit it, and nothing is drawn until you ask.")
}

/// The marks of a stale file, a NaN and history, and the offer to watch the editor's selection.
#[component]
pub fn Badges() -> impl IntoView {
    let viewer = Viewer::get();
    let app = viewer.app;
    let stale = Memo::new(move |_| viewer.project().map(|project| project.stale.clone()).unwrap_or_default());
    let mark = move |path: FilePath| {
        let text = format!("Stale: running the last good {}", path.rsplit('/').next().unwrap_or_default());
        let show_error = move |_| {
            let project = untrack(|| viewer.project()).unwrap_or_default();
            let errors = || project.diagnostics.iter().filter(|diagnostic| diagnostic.stops_drawing());
            let error = errors().find(|error| error.location.path == path).or_else(|| errors().next());
            error.into_iter().for_each(|error| app.workspace.reveal(&error.location));
        };
        view! {
            <button class="badge stale" title="Go to the error" on:click=show_error>
                <Icon icon=icons::WARNING />
                {text}
            </button>
        }
    };
    let watchable = Memo::new(move |_| {
        let selection = app.workspace.selection().filter(|selection| selection.span.start < selection.span.end)?;
        (app.workspace.watch().as_ref() != Some(&selection) && is_code(viewer, &selection)).then_some(selection)
    });
    let offer = move || {
        if watchable.read().is_none() || *viewer.seen.status.read() != Status::Running {
            return None;
        }
        let watch = move |_| app.workspace.toggle_watch();
        Some(view! {
            <button class="badge" title="Show the selected expression's value (Alt+W)" on:click=watch>
                <Icon icon=icons::EYE />
                "Watch selection"
            </button>
        })
    };
    view! {
        <div class="badges" role="status">
            {move || stale.get().into_iter().map(mark).collect_view()} <NonFiniteBadge /> <SettleBadge /> {offer}
        </div>
    }
}

fn is_code(viewer: Viewer, selection: &Location) -> bool {
    let inside = |block: &HlslBlock| block.span.touches(selection.span.start) && block.span.touches(selection.span.end);
    let in_block = |pipeline: &CompiledPipeline| {
        let own = pipeline.description.passes.iter().filter_map(Pass::block);
        pipeline.path == selection.path && own.chain(&pipeline.description.shared_hlsl).any(inside)
    };
    matches!(FileKind::of(&selection.path), Some(FileKind::Hlsl | FileKind::Material | FileKind::Header))
        || viewer.with_pipeline(in_block) == Some(true)
}
