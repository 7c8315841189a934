//! Lays a plan out as a graph: a row for each step, and a lane for each buffer, running down the frame.

use passlab_renderer::plan::{Access, BufferId, Step};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// In the order of first use.
    pub lanes: Vec<BufferId>,
    /// For each step, a cell for each lane.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub reads: bool,
    pub reads_previous: bool,
    pub writes: bool,
    /// The buffer's line comes from an earlier step that ran, and goes on to a later one.
    pub from_above: bool,
    pub goes_below: bool,
    /// The edge from the step's name passes here, on its way to the last buffer that it uses.
    pub crossed: bool,
}

impl Cell {
    pub fn is_used(self) -> bool {
        self.reads || self.reads_previous || self.writes
    }
}

/// The renderer's own buffers get no lane.
pub fn lay_out(steps: &[&Step]) -> Graph {
    let mut lanes: Vec<BufferId> = Vec::new();
    for access in steps.iter().flat_map(|step| step.reads.iter().chain(&step.writes)) {
        if !matches!(access.buffer, BufferId::Internal(_)) && !lanes.contains(&access.buffer) {
            lanes.push(access.buffer.clone());
        }
    }
    let mut rows: Vec<Vec<Cell>> = steps.iter().map(|step| row(step, &lanes)).collect();
    (0..lanes.len()).for_each(|lane| join(steps, &mut rows, lane));
    Graph { lanes, rows }
}

/// Draws a lane's line from the first step that runs and uses it to the last.
fn join(steps: &[&Step], rows: &mut [Vec<Cell>], lane: usize) {
    let mut users = (0..steps.len()).filter(|&row| steps[row].skipped.is_none() && rows[row][lane].is_used());
    let Some(first) = users.next() else { return };
    for row in first..users.next_back().unwrap_or(first) {
        rows[row][lane].goes_below = true;
        rows[row + 1][lane].from_above = true;
    }
}

fn row(step: &Step, lanes: &[BufferId]) -> Vec<Cell> {
    let has = |accesses: &[Access], lane: &BufferId, previous: bool| {
        accesses.iter().any(|access| access.buffer == *lane && access.previous == previous)
    };
    let cell = |lane| Cell {
        reads: has(&step.reads, lane, false),
        reads_previous: has(&step.reads, lane, true),
        writes: has(&step.writes, lane, false),
        ..Cell::default()
    };
    let mut cells: Vec<Cell> = lanes.iter().map(cell).collect();
    let last = cells.iter().rposition(|cell| cell.is_used()).unwrap_or(0);
    cells[..last].iter_mut().for_each(|cell| cell.crossed = true);
    cells
}

#[cfg(test)]
mod tests {
    use passlab_renderer::plan::{Skip, StepId};

    use super::*;

    /// A read of last frame's content ends in `'`.
    fn step(reads: &[&str], writes: &[&str]) -> Step {
        let path = "A.dsp".into();
        let access = |name: &&str| Access {
            buffer: BufferId::named(&path, name.trim_end_matches('\'')),
            previous: name.ends_with('\''),
            version: 0,
        };
        Step {
            id: StepId::pass(&path, "Pass"),
            point: Default::default(),
            reads: reads.iter().map(access).collect(),
            writes: writes.iter().map(access).collect(),
            skipped: None,
            warnings: Vec::new(),
            selected: None,
            draws_watched_material: false,
        }
    }

    fn drawing(steps: &[Step]) -> Vec<String> {
        let mark = |cell: &Cell| match cell {
            Cell { writes: true, .. } => 'W',
            Cell { reads: true, .. } => 'r',
            Cell { reads_previous: true, .. } => 'p',
            Cell { from_above: true, goes_below: true, .. } => '|',
            Cell { crossed: true, .. } => '-',
            _ => ' ',
        };
        lay_out(&steps.iter().collect::<Vec<_>>()).rows.iter().map(|row| row.iter().map(mark).collect()).collect()
    }

    #[test]
    fn a_line_runs_from_a_buffers_first_use_to_its_last() {
        let steps = [step(&[], &["A"]), step(&["B'"], &["C"]), step(&["A"], &["B"]), step(&["C"], &["SceneColor"])];
        assert_eq!(drawing(&steps), ["W   ", "|pW ", "rW| ", "--rW"]);
    }

    #[test]
    fn a_skipped_step_keeps_no_buffer_alive() {
        let skipped = Step { skipped: Some(Skip::SwitchedOff), ..step(&["A"], &[]) };
        assert_eq!(drawing(&[step(&[], &["A"]), step(&[], &[]), skipped]), ["W", " ", "r"]);
    }
}
