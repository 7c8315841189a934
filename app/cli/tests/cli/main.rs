//! Runs `dsc` as users and their scripts do.

mod check;
mod compile;
mod examples;
mod limits;
mod links;
mod lsp;
mod options;
mod project;
mod reference;
mod registry;
mod render;
mod tools;
mod verify;
