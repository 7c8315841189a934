//! Logs each value of the smallest expression or declared name that covers a watched place.

use passlab_model::source::{Location, Span};
use passlab_model::trace::Event;
use passlab_model::watch::{WatchChoice, WatchedValue};

use super::{Evaluator, Value};
use crate::material::graph::NodeId;
use crate::material::nodes::float_type;

pub(crate) struct WatchLog {
    target: Location,
    pub choice: WatchChoice,
    /// The smallest place so far that covers the target, and the width of its value.
    picked: Option<(Span, usize)>,
    pub values: Vec<WatchedNode>,
    /// For each enclosing loop, how many turns have started.
    turns: Vec<u32>,
}

pub(crate) struct WatchedNode {
    pub condition: NodeId,
    pub value: NodeId,
    /// Of the innermost loop, counted from 0.
    pub turn: Option<u32>,
}

impl WatchLog {
    pub fn new(target: Location, choice: WatchChoice) -> Self {
        Self { target, choice, picked: None, values: Vec::new(), turns: Vec::new() }
    }

    pub(super) fn follow_loops(&mut self, event: &Event) {
        match (event, self.turns.last_mut()) {
            (Event::LoopStart, _) => self.turns.push(0),
            (Event::Turn, Some(started)) => *started += 1,
            (Event::LoopEnd, _) => _ = self.turns.pop(),
            _ => {}
        }
    }

    pub fn describe(&self) -> Option<WatchedValue> {
        let (span, width) = self.picked?;
        Some(WatchedValue {
            location: span.in_file(&self.target.path),
            ty: float_type(width).to_string(),
            channels: width as u8,
            rows: 1,
            is_in_loop: self.values.iter().any(|it| it.turn.is_some()),
        })
    }

    fn is_candidate(&self, path: &str, span: Span) -> bool {
        let length = |span: Span| span.end - span.start;
        let covers =
            *self.target.path == *path && span.touches(self.target.span.start) && span.touches(self.target.span.end);
        covers && self.picked.is_none_or(|(picked, _)| picked == span || length(span) < length(picked))
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn log_watched(&mut self, span: Span, value: &Value<'a>) {
        let (Some(watch), Value::Number(number)) = (self.trace.as_ref().and_then(|log| log.watch.as_ref()), value)
        else {
            return;
        };
        let Some(condition) = watch.is_candidate(&self.frame.file.path, span).then(|| self.reached_if()).flatten()
        else {
            return;
        };
        let Some(watch) = self.trace.as_mut().and_then(|log| log.watch.as_mut()) else { return };
        if watch.picked.replace((span, number.term.width)).is_some_and(|(before, _)| before != span) {
            watch.values.clear();
        }
        let turn = watch.turns.last().and_then(|started| started.checked_sub(1));
        watch.values.push(WatchedNode { condition: condition.id, value: number.term.id, turn });
    }
}
