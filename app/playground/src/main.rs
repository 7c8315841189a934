//! The Passlab page.

mod assets;
mod bridge;
mod catalog;
mod compiler;
mod documents;
mod editor;
mod edits;
mod embedding;
mod export;
mod files;
mod folder;
mod late;
mod late_class;
mod limits;
mod media;
mod notices;
mod panels;
mod problems;
mod projects;
mod saving;
mod share;
mod shell;
mod state;
mod tracer;
mod ui;
mod viewer;
mod viewport;
mod workspace;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        bridge::report_panic(&panic.to_string());
    }));
    leptos::mount::mount_to_body(shell::Page);
}
