//! Runs `dsc` as users and their scripts do.

mod accidents;
mod check;
mod compile;
mod examples;
mod limits;
mod links;
mod lsp;
mod markdown;
mod options;
mod pictures;
mod project;
mod reference;
mod registry;
mod render;
mod roots;
mod tools;
mod trace;
mod verify;
