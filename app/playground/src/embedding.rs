//! What an embed's address says about how to present its project. docs/embedding.md lists the switches.

use passlab_link::Link;
use passlab_model::source::FilePath;
use serde_json::json;

use crate::documents::is_pipeline;
use crate::projects::{has_switch, switch_value};

const HIDDEN: &str = "hidden-files";
const READ_ONLY: &str = "readonly-files";
const EVERY_FILE: &str = "*";

fn switch(name: &str) -> Option<String> {
    switch_value(name).filter(|_| has_switch("embed"))
}

fn listed(name: &str) -> Vec<String> {
    let list = switch(name).unwrap_or_default();
    list.split(',').map(str::trim).filter(|path| !path.is_empty()).map(str::to_owned).collect()
}

fn lists(name: &str, path: &str) -> bool {
    listed(name).iter().any(|entry| entry == path || entry == EVERY_FILE)
}

pub fn is_hidden(path: &str) -> bool {
    lists(HIDDEN, path)
}

pub fn is_read_only(path: &str) -> bool {
    lists(READ_ONLY, path)
}

/// A path that the address lists, and the project does not have.
pub fn unknown_file(paths: &[FilePath]) -> Option<String> {
    let is_known = |entry: &String| entry == EVERY_FILE || paths.iter().any(|path| **path == **entry);
    [HIDDEN, READ_ONLY].into_iter().flat_map(listed).find(|entry| !is_known(entry))
}

/// Names the layout, if it is one without the code.
pub fn layout(paths: &[FilePath]) -> Option<String> {
    let has_no_tab = !paths.is_empty() && paths.iter().all(|path| is_hidden(path));
    asked_layout().or_else(|| has_no_tab.then(|| "sliders".to_owned()))
}

fn asked_layout() -> Option<String> {
    switch("layout").filter(|name| name == "picture" || name == "sliders")
}

/// Whether the page needs an editor, whatever the project.
pub fn may_show_code() -> bool {
    asked_layout().is_none() && !is_hidden(EVERY_FILE)
}

/// Lets the address win over what the link's author saw.
pub fn present(link: &mut Link) {
    // Without this, which pipeline runs and owns the tuned values would follow from the open file.
    link.pipeline = link.running().map(str::to_owned);
    let asked = switch("open").filter(|path| link.files.contains_key(path));
    if let Some(path) = asked.clone().filter(|path| is_pipeline(path)) {
        let tuned = link.take_tuned_values();
        link.pipeline = Some(path);
        link.set_tuned_values(tuned);
    }
    let candidates = asked.into_iter().chain([link.open.clone()]).chain(link.pipeline.clone());
    // A link may have a model or an image open.
    let has_file = |path: &String| link.files.contains_key(path) || link.assets.contains_key(path);
    let can_open = |path: &String| has_file(path) && !is_hidden(path);
    link.open = candidates.chain(link.files.keys().cloned()).find(can_open).unwrap_or_else(|| link.open.clone());
    if let Some(buffer) = switch("buffer").filter(|name| !name.is_empty()) {
        link.view.insert("inspect".to_owned(), json!({ "buffer": buffer }));
    }
    if switch("wipe").is_some() {
        link.view.insert("wipe".to_owned(), true.into());
    }
}
