//! The Passlab page.

fn main() {}
