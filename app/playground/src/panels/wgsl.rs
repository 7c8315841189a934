//! The WGSL panel: what the compiler made of each pass and material.

use leptos::prelude::*;
use passlab_model::compiled::{CompiledProject, MeshProgram, MeshPurpose, PassProgram, VertexKind};
use passlab_model::pipeline::PassCode;
use passlab_model::shader::ShaderId;
use passlab_model::source::{FilePath, Files, Location, Span, stem};
use wasm_bindgen::JsCast;

use super::wgsl_place::{Place, is_word, stands_for};
use crate::ui::{IconButton, dropdown, icons};
use crate::viewer::Viewer;

const KEYWORDS: &str = "alias break case const continue continuing default diagnostic discard else enable fn for if \
                        let loop override return struct switch var while";

#[derive(Clone, PartialEq)]
struct Listed {
    name: String,
    id: ShaderId,
    /// The text that it is made from: a pass's declaration and its shader file, or a material's file.
    sources: Vec<Location>,
    /// Whether it is of one of the materials that come with a scene.
    is_scenes: bool,
}

#[component]
pub fn Wgsl() -> impl IntoView {
    let viewer = Viewer::get();
    let all = Memo::new(move |_| {
        let running = viewer.app.workspace.pipeline();
        viewer.app.compiler.compiled().map(|it| list(&it.project, &it.files, running.as_ref())).unwrap_or_default()
    });
    let (wanted, shows_scenes) = (RwSignal::new(String::new()), RwSignal::new(false));
    let shaders =
        Memo::new(move |_| Vec::from_iter(all.get().into_iter().filter(|it| it.is_scenes == shows_scenes.get())));
    let chosen = Memo::new(move |_| {
        let shaders = shaders.read();
        shaders.iter().find(|it| it.name == *wanted.read()).or(shaders.first()).cloned()
    });
    let place = Memo::new(move |_| {
        let cursor = viewer.app.workspace.selection()?;
        Place::at(&viewer.app.documents.contents().text(&cursor.path)?, cursor.span.start as usize)
    });
    Effect::new(move || {
        let Some(cursor) = viewer.app.workspace.selection() else { return };
        let has_cursor =
            |it: &Listed| it.sources.iter().any(|at| at.path == cursor.path && at.span.touches(cursor.span.start));
        // Shared code belongs to every shader that calls it.
        let (place, project) = (place.get(), untrack(|| viewer.project()).unwrap_or_default());
        let has_function = |it: &Listed| {
            place.as_ref().zip(project.shaders.get(&it.id)).is_some_and(|(place, it)| place.has_function_in(&it.wgsl))
        };
        let candidates = || chosen.get_untracked().into_iter().chain(all.get_untracked());
        if let Some(found) = candidates().find(has_cursor).or_else(|| candidates().find(has_function)) {
            shows_scenes.set(found.is_scenes);
            wanted.set(found.name);
        }
    });
    let word = Memo::new(move |_| {
        let cursor = viewer.app.workspace.selection()?;
        Some(word_at(&viewer.app.documents.contents().text(&cursor.path)?, cursor.span.start as usize)?.to_owned())
    });
    let name = move || chosen.get().map(|it| it.name).unwrap_or_default();
    let text = Memo::new(move |_| Some(viewer.project()?.shaders.get(&chosen.get()?.id)?.wgsl.clone()));
    let options = move || shaders.read().iter().map(|it| (it.name.clone(), it.name.clone())).collect();
    let owners = || vec![(false, "Yours".to_owned()), (true, "The scene's".to_owned())];
    let length = move || text.read().as_ref().map(|text| format!("{} lines", text.lines().count()));
    let listing = NodeRef::<leptos::html::Pre>::new();
    Effect::new(move || {
        let Some(listing) = listing.get() else { return };
        let wgsl = text.get().unwrap_or_default();
        let entry = untrack(|| Some(viewer.project()?.shaders.get(&chosen.get()?.id)?.entry.clone()));
        let here = place.get().zip(entry).and_then(|(place, entry)| place.line_in(&wgsl, &entry));
        let mut html = String::new();
        for (index, line) in wgsl.lines().enumerate() {
            let [open, close] = if Some(index) == here { ["<span class=\"here\">", "</span>\n"] } else { ["", "\n"] };
            html.extend([open, &highlighted(line, word.read().as_deref()), close]);
        }
        listing.set_inner_html(&html);
        if let Ok(Some(mark)) = listing.query_selector(".here") {
            listing.set_scroll_top(
                mark.unchecked_into::<web_sys::HtmlElement>().offset_top() - listing.client_height() / 3,
            );
        }
    });
    let save = move || {
        let file = format!("{}.wgsl", untrack(name).replace([':', ','], "").replace(' ', "-"));
        crate::bridge::download(&file, text.get_untracked().unwrap_or_default().as_bytes());
    };
    view! {
        <Show when=move || !all.read().is_empty() fallback=|| super::empty("No shader has been compiled yet.")>
            <div class="panel-head">
                {dropdown("Whose shaders", owners, move || shows_scenes.get(), move |it| shows_scenes.set(it))}
                {dropdown("Shader", options, name, move |name| wanted.set(name))}
                <span class="muted">{length}</span>
                <span class="spacer"></span>
                <IconButton icon=icons::DOWNLOAD label="Save this shader" on_click=save />
            </div>
            <pre class="panel-scroll wgsl" role="region" aria-label="Generated WGSL" tabindex="0" node_ref=listing></pre>
        </Show>
    }
}

/// The running pipeline's passes, then the other pipelines', then the materials' programs.
fn list(project: &CompiledProject, files: &Files, running: Option<&FilePath>) -> Vec<Listed> {
    let whole = |path: &FilePath| Span { start: 0, end: u32::MAX }.in_file(path);
    let mut pipelines: Vec<_> = project.pipelines.iter().collect();
    pipelines.sort_by_key(|pipeline| Some(&pipeline.path) != running);
    let mut shaders = Vec::new();
    for pipeline in pipelines {
        for (pass, program) in pipeline.description.passes.iter().zip(&pipeline.programs) {
            if let PassProgram::Hlsl(shader) | PassProgram::PostProcess { shader, .. } = program {
                let mut sources = vec![pass.span.in_file(&pipeline.path)];
                sources.extend(pass.block().map(|block| block.span.in_file(&pipeline.path)));
                if let Some(PassCode::File { written, .. }) = pass.code() {
                    let name = written.rsplit('/').next();
                    sources.extend(files.keys().filter(|path| path.rsplit('/').next() == name).map(whole));
                }
                if let PassProgram::PostProcess { material, .. } = program {
                    sources.extend(project.materials.get(material).map(|material| whole(&material.path)));
                }
                let name = format!("{}.{}", stem(&pipeline.path), pass.name);
                shaders.push(Listed { name, id: *shader, sources, is_scenes: false });
            }
        }
    }
    for (name, material) in &project.materials {
        // Those that compute its colours come first.
        let is_main = |it: &&MeshProgram| {
            matches!(it.purpose, MeshPurpose::GBuffer | MeshPurpose::Translucent | MeshPurpose::PassOutput)
        };
        let programs = || material.programs.iter();
        for program in programs().filter(is_main).chain(programs().filter(|it| !is_main(it))) {
            let skinned = if program.vertices == VertexKind::Skinned { ", skinned" } else { "" };
            let listed = |stage: &str, id| Listed {
                name: format!("{}: {:?}{skinned}, {stage}", stem(name), program.purpose),
                id,
                sources: vec![whole(&material.path)],
                is_scenes: !files.contains_key(&material.path),
            };
            shaders.extend(program.pixel.map(|pixel| listed("pixel", pixel)));
            shaders.push(listed("vertex", program.vertex));
        }
    }
    shaders
}

fn word_at(text: &str, offset: usize) -> Option<&str> {
    let (before, after) = text.split_at_checked(offset)?;
    let (start, rest) = (before.trim_end_matches(is_word).len(), after.trim_start_matches(is_word).len());
    Some(&text[start..text.len() - rest]).filter(|word| word.starts_with(char::is_alphabetic))
}

/// HTML with a span round keywords, attributes and numbers, and a mark round `name`. All else is escaped.
fn highlighted(wgsl: &str, name: Option<&str>) -> String {
    let mut html = String::with_capacity(wgsl.len() * 2);
    for piece in wgsl.split_inclusive(|character| !is_word(character)) {
        let (word, end) = piece.split_at(piece.trim_end_matches(|character| !is_word(character)).len());
        let class = match word.bytes().next() {
            Some(b'@') => Some("attribute"),
            Some(b'0'..=b'9') => Some("number"),
            _ => KEYWORDS.split(' ').any(|keyword| keyword == word).then_some("keyword"),
        };
        match class {
            Some(class) => html.extend(["<span class=\"", class, "\">", word, "</span>"]),
            None if name.is_some_and(|name| stands_for(word, name)) => html.extend(["<mark>", word, "</mark>"]),
            None => html.push_str(word),
        }
        html.push_str(match end {
            "<" => "&lt;",
            "&" => "&amp;",
            other => other,
        });
    }
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let expected = "<span class=\"keyword\">var</span>&lt;b> é = a &amp;&amp; <span class=\"number\">1u</span>;";
        assert_eq!(highlighted("var<b> é = a && 1u;", None), expected);
    }

    #[test]
    fn the_name_at_the_cursor_is_marked_with_its_suffixes() {
        let marked = highlighted("Sum Sum_1 Summer", word_at("é = Sum;", 6));
        assert_eq!(marked, "<mark>Sum</mark> <mark>Sum_1</mark> Summer");
    }
}
