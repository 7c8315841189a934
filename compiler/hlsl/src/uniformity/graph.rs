//! The graph of one function.

use naga::Span;

use super::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(usize);

#[derive(Clone, Copy)]
pub enum Label {
    None,
    Source(Source),
    /// Control flow after a condition.
    Branch(Span),
    /// Control flow where the function is called.
    Start,
    /// An argument, or what it points at.
    Argument(usize),
}

/// The values that must all be uniform for a node to be uniform.
#[derive(Clone, Default)]
pub struct Dependencies {
    pub sources: Vec<Source>,
    pub arguments: Vec<usize>,
    pub start: bool,
    /// The first branch on the way to a source or, failing that, to an argument.
    pub branch: Option<Span>,
}

#[derive(Default)]
pub struct Graph {
    labels: Vec<Label>,
    edges: Vec<Vec<Node>>,
}

impl Graph {
    pub fn add(&mut self, label: Label, edges: Vec<Node>) -> Node {
        self.labels.push(label);
        self.edges.push(edges);
        Node(self.labels.len() - 1)
    }

    pub fn link(&mut self, from: Node, to: Node) {
        if from != to {
            self.edges[from.0].push(to);
        }
    }

    /// A node that is uniform if both are.
    pub fn join(&mut self, a: Node, b: Node) -> Node {
        if a == b { a } else { self.add(Label::None, vec![a, b]) }
    }

    pub fn unvisited(&self) -> Vec<bool> {
        vec![false; self.labels.len()]
    }

    /// Skips the nodes that earlier searches with the same `visited` have accounted for.
    pub fn dependencies(&self, from: Node, visited: &mut [bool]) -> Dependencies {
        let mut dependencies = Dependencies::default();
        let mut pending = std::collections::VecDeque::from([(from, None)]);
        while let Some((node, mut branch)) = pending.pop_front() {
            if std::mem::replace(&mut visited[node.0], true) {
                continue;
            }
            match self.labels[node.0] {
                Label::Source(source) => {
                    dependencies.branch = if dependencies.sources.is_empty() { branch } else { dependencies.branch };
                    dependencies.sources.push(source);
                }
                Label::Argument(index) => {
                    dependencies.branch = dependencies.branch.or(branch);
                    dependencies.arguments.push(index);
                }
                Label::Start => dependencies.start = true,
                // The last branch on the way is the one whose own condition leads there.
                Label::Branch(span) => branch = Some(span),
                Label::None => {}
            }
            pending.extend(self.edges[node.0].iter().map(|&next| (next, branch)));
        }
        dependencies
    }
}
