//! The WGSL panel: what the compiler made of each pass and material.

use leptos::prelude::*;
use passlab_model::compiled::{CompiledProject, PassProgram, VertexKind};
use passlab_model::shader::ShaderId;
use passlab_model::source::{FilePath, stem};

use crate::ui::{IconButton, dropdown, icons};
use crate::viewer::Viewer;

const KEYWORDS: &str = "alias break case const continue continuing default diagnostic discard else enable fn for if \
                        let loop override return struct switch var while";

#[component]
pub fn Wgsl() -> impl IntoView {
    let viewer = Viewer::get();
    let shaders = Memo::new(move |_| {
        let running = viewer.app.workspace.pipeline();
        viewer.project().map(|project| list(&project, running.as_ref())).unwrap_or_default()
    });
    let wanted = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| {
        let shaders = shaders.read();
        shaders.iter().find(|(name, _)| *name == *wanted.read()).or(shaders.first()).cloned()
    });
    let name = move || chosen.get().map(|(name, _)| name).unwrap_or_default();
    let text = Memo::new(move |_| Some(viewer.project()?.shaders.get(&chosen.get()?.1)?.wgsl.clone()));
    let options = move || shaders.read().iter().map(|(name, _)| (name.clone(), name.clone())).collect();
    let length = move || text.read().as_ref().map(|text| format!("{} lines", text.lines().count()));
    let html = move || text.read().as_deref().map(highlighted);
    let save = move || {
        let file = format!("{}.wgsl", untrack(name).replace([':', ','], "").replace(' ', "-"));
        crate::bridge::download(&file, text.get_untracked().unwrap_or_default().as_bytes());
    };
    view! {
        <Show when=move || text.read().is_some() fallback=|| super::empty("No shader has been compiled yet.")>
            <div class="panel-head">
                {dropdown("Shader", options, name, move |name| wanted.set(name))}
                <span class="muted">{length}</span>
                <span class="spacer"></span>
                <IconButton icon=icons::DOWNLOAD label="Save this shader" on_click=save />
            </div>
            <pre class="panel-scroll wgsl" role="region" aria-label="Generated WGSL" tabindex="0" inner_html=html></pre>
        </Show>
    }
}

/// The running pipeline's passes, then the other pipelines', then the materials' programs.
fn list(project: &CompiledProject, running: Option<&FilePath>) -> Vec<(String, ShaderId)> {
    let mut pipelines: Vec<_> = project.pipelines.iter().collect();
    pipelines.sort_by_key(|pipeline| Some(&pipeline.path) != running);
    let mut shaders = Vec::new();
    for pipeline in pipelines {
        for (pass, program) in pipeline.description.passes.iter().zip(&pipeline.programs) {
            if let PassProgram::Hlsl(shader) | PassProgram::PostProcess { shader, .. } = program {
                shaders.push((format!("{}.{}", stem(&pipeline.path), pass.name), *shader));
            }
        }
    }
    for (name, material) in &project.materials {
        for program in &material.programs {
            let skinned = if program.vertices == VertexKind::Skinned { ", skinned" } else { "" };
            let title = |stage: &str| format!("{}: {:?}{skinned}, {stage}", stem(name), program.purpose);
            shaders.extend(program.pixel.map(|pixel| (title("pixel"), pixel)));
            shaders.push((title("vertex"), program.vertex));
        }
    }
    shaders
}

/// HTML with a span round keywords, attributes and numbers. All else is escaped.
fn highlighted(wgsl: &str) -> String {
    let is_word = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '@');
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
        assert_eq!(highlighted("var<b> é = a && 1u;"), expected);
    }
}
