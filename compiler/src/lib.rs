//! Project files in; diagnostics, editor answers and compiled pipelines out.

pub mod editor;
mod listing;
mod material;
mod project;
mod reads;
pub mod scene;
mod shader;
mod shading;
mod versions;

use passlab_model::diagnostic::Rule;
use passlab_model::order::Order;

pub use project::{Batch, Compiler, Options, SceneChoice};

/// Every diagnostic that the compiler can give, in the order of the codes.
pub fn rules() -> Vec<Rule> {
    let tables = [
        passlab_dsp::codes::ALL,
        material::codes::ALL,
        passlab_hlsl::codes::ALL,
        shader::codes::ALL,
        project::codes::ALL,
        scene::codes::ALL,
        editor::findings::codes::ALL,
    ];
    let mut rules = tables.concat();
    rules.order_by_key(|rule| rule.code);
    rules
}
