//! WGSL's uniformity analysis, which browsers run and naga does not.
//!
//! A value is *uniform* if all threads of a group compute the same one, and control flow is uniform if they all reach
//! it together. A barrier needs uniform control flow. The analysis yields each barrier that may lack it, with the
//! branch and the values that are to blame. It runs on the module that will be written, so it sees what the browser
//! will.
//!
//! Each function becomes a graph of values and of points in its control flow. An edge from A to B says "A is uniform
//! only if B is". A *source* is a value that may differ between threads. A barrier diverges if its control flow has a
//! path to a source:
//!
//! ```text
//! uint Row = Id.y + 1;                    // Row -> Id, which is a source
//! if (Row < 8)                            // the control flow inside -> the condition -> Row
//!     GroupMemoryBarrierWithGroupSync();  // reaches Id, so it diverges at the `if`
//! ```
//!
//! A path may also end at an argument, or at the start of the function. That goes into the function's summary as a
//! requirement, and each caller adds it to its own graph. Callees come first in a module, so one pass is enough.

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
    /// The branch nearest to the barrier at which threads may diverge.
    pub branch: Option<Span>,
    pub sources: Vec<Source>,
}

/// Returns the first barrier that the threads of a group might not reach together, with the sources of every such
/// barrier.
pub fn divergent_barrier(module: &Module) -> Option<Divergence> {
    analyze(module, Goal::Barriers).into_iter().reduce(|mut first, other| {
        first.sources.extend(other.sources);
        first
    })
}

/// Returns the samples and derivatives in loops whose number of iterations may differ between pixels.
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
