//! WGSL's uniformity analysis, which browsers run and naga does not.
//!
//! It is run on the module that will be written, so that it sees what the browser will. Each function becomes a graph
//! whose edges say "is uniform only if". What a function needs of its callers is summed up for their graphs.

mod graph;
mod walk;

use naga::{GlobalVariable, Handle, Module, Span};

use self::walk::{Goal, Summary};

/// A value that may differ between threads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub span: Span,
    /// What it is read from, unless it is an input or the result of an atomic operation.
    pub global: Option<Handle<GlobalVariable>>,
}

pub struct Divergence {
    pub barrier: Span,
    /// The branch nearest to the barrier at which threads may part.
    pub branch: Option<Span>,
    pub sources: Vec<Source>,
}

/// A barrier that not all threads of a group are sure to reach together, with the sources of all such.
pub fn divergent_barrier(module: &Module) -> Option<Divergence> {
    analyze(module, Goal::Barriers).into_iter().reduce(|mut first, other| {
        first.sources.extend(other.sources);
        first
    })
}

/// Samples and derivatives in loops that take different numbers of turns for different pixels.
pub fn derivatives_in_divergent_loops(module: &Module) -> Vec<Span> {
    let mut spans: Vec<Span> = analyze(module, Goal::Derivatives).into_iter().map(|found| found.barrier).collect();
    spans.dedup();
    spans
}

fn analyze(module: &Module, goal: Goal) -> Vec<Divergence> {
    let (mut summaries, mut found): (Vec<Summary>, _) = (Vec::new(), Vec::new());
    let functions = module.functions.iter().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter().map(|entry| &entry.function)) {
        let summary = walk::summarize(module, function, &summaries, goal, &mut found);
        summaries.push(summary);
    }
    found
}
