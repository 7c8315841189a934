//! From the words of a record to the steps that a user reads.

use std::sync::Arc;

use super::record::Slot;
use super::{DataType, Event, Operator, RECORDED_INDEX, Role, Scope, Texture, Tracepoint, Value};
use crate::source::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In the order that they ran.
    pub steps: Vec<Step>,
    /// In the order that they ran.
    pub visits: Vec<Visit>,
    /// The index of the first step that made, read or stored a NaN or an infinity.
    pub first_non_finite: Option<usize>,
    /// Whether the invocation went on after the last step.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub location: Location,
    /// The index of the innermost call or turn that it is a part of.
    pub parent: Option<usize>,
    pub action: Action,
}

/// Code that ran, and has no value to show: an `if`, a `break`, a barrier.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub location: Location,
    /// As a step's.
    pub parent: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// `value` is all of what `name` names: a variable, or a part of a large or a shared one.
    Variable {
        role: Role,
        scope: Scope,
        name: String,
        value: Value,
    },
    Call {
        function: String,
    },
    Return(Value),
    Leave {
        function: String,
    },
    /// Counts from 0 each time that the loop starts.
    Turn(u32),
    /// A sample has a `uv`, and lands on a texel of the largest mip level. A load may be outside the texture.
    Read {
        texture: Texture,
        uv: Option<[f32; 2]>,
        texel: [i32; 2],
        size: [u32; 2],
        value: Value,
    },
    Write {
        texture: Texture,
        texel: [i32; 2],
        value: Value,
    },
    /// An operation that has no finite result. `value` is what the GPU returned, which may still be finite.
    NonFinite {
        operator: Operator,
        operands: Vec<Value>,
        value: Value,
    },
    Discard,
}

impl Action {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Variable { value, .. }
            | Self::Return(value)
            | Self::Read { value, .. }
            | Self::Write { value, .. }
            | Self::NonFinite { value, .. } => Some(value),
            Self::Call { .. } | Self::Leave { .. } | Self::Turn(_) | Self::Discard => None,
        }
    }

    fn is_non_finite(&self) -> bool {
        match self {
            Self::NonFinite { .. } => true,
            Self::Variable { role: Role::Unset, .. } => false,
            _ => self.value().is_some_and(|value| !value.is_finite()),
        }
    }
}

impl Trace {
    pub fn replay(tracepoints: &[Tracepoint], slot: Slot) -> Self {
        let mut replay = Replay { words: Words(slot.events), ..Replay::default() };
        replay.trace.is_cut = slot.is_cut;
        while replay.advance(tracepoints).is_some() {}
        replay.trace
    }

    /// The calls and the turns that a step is inside, from the innermost out.
    pub fn enclosing(&self, step: &Step) -> impl Iterator<Item = &Step> + use<'_> {
        let parent = |step: &Step| self.steps.get(step.parent?);
        std::iter::successors(parent(step), move |step| parent(step))
    }
}

/// The words that are yet to be read.
#[derive(Default)]
struct Words<'a>(&'a [u32]);

impl Words<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn texel(&mut self) -> Option<[i32; 2]> {
        Some(self.take()?.map(u32::cast_signed))
    }

    fn value(&mut self, ty: &Arc<DataType>) -> Option<Value> {
        Some(Value::from_words(ty, self.0.split_off(..ty.components())?))
    }

    /// Puts the recorded indices into a name such as `Tile[][]`.
    fn indexed(&mut self, name: &str) -> Option<String> {
        let mut pieces = name.split(RECORDED_INDEX);
        let first = pieces.next()?.to_owned();
        pieces.try_fold(first, |name, piece| Some(format!("{name}[{}]{piece}", self.take::<1>()?[0].cast_signed())))
    }
}

/// A call or a loop that has not ended.
struct Frame {
    /// The step of the call, or of the loop's current turn.
    step: Option<usize>,
    /// For a loop, how many turns have started.
    turns: Option<u32>,
}

#[derive(Default)]
struct Replay<'a> {
    words: Words<'a>,
    trace: Trace,
    frames: Vec<Frame>,
    library_call: Option<&'a Location>,
    is_paused: bool,
}

impl<'a> Replay<'a> {
    /// Reads one event. Returns `None` at the end of the record.
    fn advance(&mut self, tracepoints: &'a [Tracepoint]) -> Option<()> {
        let [number] = self.words.take()?;
        let Tracepoint { location, event } = tracepoints.get(number.checked_sub(1)? as usize)?;
        let (action, location) = (self.decode(event)?, location.as_ref().or(self.library_call));
        match event {
            Event::Pause => self.is_paused = true,
            Event::Resume => self.is_paused = false,
            Event::Cut => self.trace.is_cut = true,
            _ if self.is_paused => {}
            Event::LibraryCall => self.library_call = location,
            Event::Call { function } => {
                let step = self.push(location, Action::Call { function: function.clone() });
                self.frames.push(Frame { step, turns: None });
            }
            Event::Leave => self.leave(),
            Event::LoopStart => self.frames.push(Frame { step: None, turns: Some(0) }),
            Event::Turn => {
                let turn = self.end_loop()?;
                let step = self.push(location, Action::Turn(turn));
                self.frames.push(Frame { step, turns: Some(turn + 1) });
            }
            Event::LoopEnd => _ = self.end_loop(),
            Event::Visit => {
                let parent = self.parent();
                self.trace.visits.extend(location.map(|location| Visit { location: location.clone(), parent }));
            }
            _ => _ = action.map(|action| self.push(location, action)),
        }
        Some(())
    }

    /// Reads the event's values. The inner `None` is for an event that makes no step from them.
    fn decode(&mut self, event: &Event) -> Option<Option<Action>> {
        let words = &mut self.words;
        Some(Some(match event {
            Event::Variable { role, scope, name, ty } => {
                Action::Variable { role: *role, scope: *scope, name: words.indexed(name)?, value: words.value(ty)? }
            }
            Event::Return(ty) => Action::Return(words.value(ty)?),
            Event::Sample { texture, wraps, ty } => {
                let (uv, offset, size) = (words.take::<2>()?.map(f32::from_bits), words.texel()?, words.take()?);
                let texel = [0, 1].map(|axis| sampled_texel(uv[axis], offset[axis], size[axis], *wraps));
                Action::Read { texture: texture.clone(), uv: Some(uv), texel, size, value: words.value(ty)? }
            }
            Event::Load { texture, ty } => {
                let (texel, size) = (words.texel()?, words.take()?);
                Action::Read { texture: texture.clone(), uv: None, texel, size, value: words.value(ty)? }
            }
            Event::Store { texture, ty } => {
                Action::Write { texture: texture.clone(), texel: words.texel()?, value: words.value(ty)? }
            }
            Event::Operation { operator, operands, result } => {
                let operands: Vec<Value> = operands.iter().map(|ty| words.value(ty)).collect::<Option<_>>()?;
                let value = words.value(result)?;
                // One that only hands on what an earlier step made is not to blame.
                let is_new = operands.iter().all(Value::is_finite) || self.trace.first_non_finite.is_none();
                if !is_new || (value.is_finite() && !operator.is_undefined_for(&operands)) {
                    return Some(None);
                }
                Action::NonFinite { operator: *operator, operands, value }
            }
            Event::Discard => Action::Discard,
            Event::Call { .. }
            | Event::Leave
            | Event::LibraryCall
            | Event::LoopStart
            | Event::Turn
            | Event::LoopEnd
            | Event::Visit
            | Event::Pause
            | Event::Resume
            | Event::Cut => return Some(None),
        }))
    }

    /// Returns the step's index. What happens before any of the user's code has no place, and so makes no step.
    fn push(&mut self, location: Option<&Location>, action: Action) -> Option<usize> {
        let (location, index) = (location?.clone(), self.trace.steps.len());
        if self.trace.first_non_finite.is_none() && action.is_non_finite() {
            self.trace.first_non_finite = Some(index);
        }
        let parent = self.parent();
        self.trace.steps.push(Step { location, parent, action });
        Some(index)
    }

    fn parent(&self) -> Option<usize> {
        self.frames.iter().rev().find_map(|frame| frame.step)
    }

    /// Returns how many turns the innermost loop has taken.
    fn end_loop(&mut self) -> Option<u32> {
        self.frames.pop_if(|frame| frame.turns.is_some())?.turns
    }

    fn leave(&mut self) {
        while self.end_loop().is_some() {}
        let call = self.frames.pop().and_then(|frame| self.trace.steps.get(frame.step?)).cloned();
        if let Some(Step { location, action: Action::Call { function }, .. }) = call {
            self.push(Some(&location), Action::Leave { function });
        }
    }
}

fn sampled_texel(uv: f32, offset: i32, size: u32, wraps: bool) -> i32 {
    let size = i64::from(size.max(1));
    let texel = ((uv * size as f32).floor() as i64).saturating_add(offset.into());
    (if wraps { texel.rem_euclid(size) } else { texel.clamp(0, size - 1) }) as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;
    use crate::trace::record::{Record, Request};
    use crate::trace::{Scalar, Shape};

    /// Replays one square root, with the bits that a driver is said to have returned.
    fn square_root(operand: f32, result: f32, words_kept: usize) -> Trace {
        let shape = Shape::Numeric { scalar: Scalar::Float, rows: 1, columns: 1 };
        let ty = Arc::new(DataType { name: "float".to_owned(), shape });
        let event = Event::Operation { operator: Operator::Sqrt, operands: vec![ty.clone()], result: ty };
        let tracepoint = Tracepoint { location: Some(Span::default().in_file(&"A.usf".into())), event };
        let slot = &[0, 5, 1, operand.to_bits(), result.to_bits()][..words_kept];
        let mut header = Request { slots: 1, slot_words: slot.len() as u32, ..Request::default() }.header();
        header[0] = 1;
        Trace::replay(&[tracepoint], Record(&[&header, slot].concat()).slot(0).unwrap())
    }

    #[test]
    fn operands_give_away_a_nan_that_the_driver_hid() {
        assert_eq!(square_root(-4.0, 0.0, 5).first_non_finite, Some(0));
        assert_eq!(square_root(4.0, 2.0, 5), Trace::default());
    }

    #[test]
    fn half_an_event_makes_no_step() {
        assert_eq!(square_root(-4.0, f32::NAN, 4), Trace { is_cut: true, ..Trace::default() });
    }
}
