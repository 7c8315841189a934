//! The file and the line of each step.

use std::collections::{BTreeMap, BTreeSet};

use passlab_model::source::{LineIndex, Location, Sources};
use passlab_model::trace::Trace;

use crate::workspace::Workspace;

/// A long trace has many steps but few places, so each is looked up once.
pub struct Lines<'a>(BTreeMap<&'a Location, Line>);

pub struct Line {
    /// As diagnostics show it.
    pub file: String,
    pub number: u32,
    pub column: u32,
}

impl<'a> Lines<'a> {
    pub fn of(trace: &'a Trace, workspace: &Workspace) -> Self {
        let places: BTreeSet<&Location> = trace.steps.iter().map(|step| &step.location).collect();
        let places: Vec<_> = places.into_iter().collect();
        let mut lines = BTreeMap::new();
        for in_file in places.chunk_by(|a, b| a.path == b.path) {
            let path = &in_file[0].path;
            let text = workspace.read(path).unwrap_or_default();
            let index = LineIndex::new(&text);
            for &place in in_file {
                let position = index.position(place.span.start);
                lines.insert(
                    place,
                    Line { file: workspace.shown(path), number: position.line, column: position.column },
                );
            }
        }
        Self(lines)
    }

    /// `location` is that of one of the trace's steps.
    pub fn at(&self, location: &Location) -> &Line {
        &self.0[location]
    }

    pub fn all(&self) -> impl Iterator<Item = &Line> {
        self.0.values()
    }
}
