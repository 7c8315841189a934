//! The Passlab page.

mod bridge;
mod catalog;
mod compiler;
mod editor;
mod files;
mod limits;
mod media;
mod notices;
mod panels;
mod problems;
mod projects;
mod share;
mod shell;
mod state;
mod ui;
mod viewport;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        bridge::report_panic(&panic.to_string());
    }));
    leptos::mount::mount_to_body(shell::Page);
}
