//! The Passlab page.

mod bridge;
mod compiler;
mod editor;
mod limits;
mod media;
mod notices;
mod panels;
mod projects;
mod state;
mod ui;
mod viewport;

fn main() {}
