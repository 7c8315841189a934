//! The Passlab page.

mod bridge;
mod compiler;
mod editor;
mod limits;
mod media;
mod notices;
mod projects;
mod state;
mod ui;

fn main() {}
