//! Keeping the chosen value of what is watched, to show it in place of the first output.

use naga::{Expression, GlobalVariable, Handle, RelationalFunction};
use passlab_model::watch::{Turn, UNREACHED, WatchChoice, WatchedValue};

use super::places::Place;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{ExprId, ExprKind, LocalId};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

const SHOWN: Type = Type::Numeric(Numeric { scalar: Scalar::Float, shape: Shape::Vector(4) });
/// A float with all of these bits set is a NaN or an infinity.
const EXPONENT_BITS: f64 = 0x7f80_0000 as f64;

#[derive(Default)]
pub struct Watcher {
    variables: Option<Variables>,
    is_reached: bool,
    is_in_loop: bool,
}

#[derive(Clone, Copy)]
struct Variables {
    choice: WatchChoice,
    value: Handle<GlobalVariable>,
    /// Whether the value is the one that was asked for, so that no later one replaces it.
    is_final: Handle<GlobalVariable>,
    /// The turn of the loop that the present function was called from, counted from 1.
    callers_turn: Handle<GlobalVariable>,
}

impl Lowerer<'_> {
    /// Call this at the start of the entry.
    pub(super) fn begin_watch(&mut self) {
        let (Some(_), Some(watch)) = (self.watched, &self.options.watch) else { return };
        let variables = Variables {
            choice: watch.choice,
            value: self.new_private("watched", SHOWN),
            is_final: self.new_private("watch_is_final", Type::BOOL),
            callers_turn: self.new_private("watch_turn", Type::UINT),
        };
        self.watcher.variables = Some(variables);
        let bits = self.uint(UNREACHED.to_bits());
        let unreached = self.bitcast(bits, Kind::Float);
        let unreached = self.splat(unreached, 4);
        self.set_global(variables.value, unreached);
    }

    /// Call this before a loop. Returns the counter of the loop around it.
    pub(super) fn start_counting_turns(&mut self) -> Option<Handle<Expression>> {
        self.watcher.variables?;
        let (counter, one) = (self.variable("turn", Type::UINT), self.uint(1));
        self.write(counter, one);
        self.current.turn.replace(counter)
    }

    pub(super) fn count_turn(&mut self) {
        if let Some(counter) = self.current.turn {
            let turn = self.read(counter, Type::UINT);
            let next = self.with_number(BinaryOp::Add, turn, 1.0);
            self.write(counter, next);
        }
    }

    /// Builds a call, and tells the function which turn it is called in.
    pub(super) fn in_present_turn(&mut self, reaches_watch: bool, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(variables) = self.watcher.variables.filter(|_| reaches_watch) else { return call(self) };
        self.note_reach();
        let Some(counter) = self.current.turn else { return call(self) };
        let (outer, own) = (self.get_global(variables.callers_turn, Type::UINT), self.read(counter, Type::UINT));
        self.set_global(variables.callers_turn, own);
        let result = call(self);
        self.set_global(variables.callers_turn, outer);
        result
    }

    fn note_reach(&mut self) {
        self.current.reaches_watch = true;
        self.watcher.is_in_loop |= self.current.turn.is_some();
    }

    fn store_watched(&mut self, value: Value) {
        let Some(variables) = self.watcher.variables else { return };
        self.watcher.is_reached = true;
        self.note_reach();
        let (numeric, WatchChoice { turn, row }) = (value.numeric(), variables.choice);
        let line = if numeric.is_grid() { self.part(value, row.min(numeric.extent().0 - 1).into()) } else { value };
        let line = self.cast(line, Kind::Float);
        let color = self.splat(line, 3);
        let shown = self.widened(color);
        let is_wanted = if let Turn::Nth(wanted) = turn {
            let present = match self.current.turn {
                Some(counter) => self.read(counter, Type::UINT),
                None => self.get_global(variables.callers_turn, Type::UINT),
            };
            self.with_number(BinaryOp::Equal, present, wanted.saturating_add(1).into())
        } else {
            let is_final = self.get_global(variables.is_final, Type::BOOL);
            self.unary(UnaryOp::Not, is_final)
        };
        self.when(is_wanted, |this| {
            this.set_global(variables.value, shown);
            let is_final = match turn {
                Turn::FirstNonFinite => {
                    let stored = this.get_global(variables.value, SHOWN);
                    let bits = this.bitcast(stored, Kind::Uint);
                    let exponent = this.with_number(BinaryOp::BitAnd, bits, EXPONENT_BITS);
                    let is_non_finite = this.with_number(BinaryOp::Equal, exponent, EXPONENT_BITS);
                    this.reduce(RelationalFunction::Any, is_non_finite)
                }
                Turn::First => this.boolean(true),
                Turn::Last | Turn::Nth(_) => return,
            };
            this.set_global(variables.is_final, is_final);
        });
    }

    /// Returns `None` if there is no watch, or if the entry does not reach it.
    pub(super) fn describe_watch(&self) -> Option<WatchedValue> {
        let watched = self.watched.filter(|_| self.watcher.is_reached)?;
        let numeric = watched.ty.numeric()?;
        let (rows, channels) = if numeric.is_grid() { numeric.extent() } else { (1, numeric.count()) };
        Some(WatchedValue {
            location: watched.location.clone(),
            ty: self.program.types.name(watched.ty),
            channels,
            rows,
            is_in_loop: self.watcher.is_in_loop,
        })
    }

    fn is_watched(&self, id: ExprId) -> bool {
        self.watched.is_some_and(|watched| watched.exprs.contains(&id))
    }

    pub(super) fn watch_value(&mut self, id: ExprId, value: Value) {
        if self.is_watched(id) {
            self.store_watched(value);
        }
    }

    pub(super) fn watch_place(&mut self, id: ExprId, place: &Place) {
        if self.is_watched(id) {
            let value = self.load(place);
            self.store_watched(value);
        }
    }

    /// Call this after a variable has been given its first value.
    pub(super) fn watch_local(&mut self, id: LocalId) {
        let local = &self.program.locals[id];
        if self.watched.is_some_and(|watched| watched.variable == Some(local.span)) && local.ty.numeric().is_some() {
            let place = self.local(id);
            let value = self.load(&place);
            self.store_watched(value);
        }
    }

    /// Call this after a store to `target`, which may be a part of the watched variable.
    pub(super) fn watch_root(&mut self, target: ExprId) {
        let Some(watched) = self.watched else { return };
        let root = self.program.root(target);
        let declared = match self.program.exprs[root].kind {
            ExprKind::Local(local) => self.program.locals[local].span,
            ExprKind::Global(global) => self.program.globals[global].span,
            _ => return,
        };
        if (watched.variable == Some(declared) || self.is_watched(root))
            && self.program.exprs[root].ty.numeric().is_some()
        {
            let value = self.value(root);
            self.store_watched(value);
        }
    }

    /// If a constant or a global is watched, stores its value before the entry runs.
    pub(super) fn watch_initial(&mut self) {
        if let Some(initial) = self.watched.and_then(|watched| watched.initial) {
            let value = self.value(initial);
            self.store_watched(value);
        }
    }

    pub(super) fn watched_value(&mut self) -> Option<Value> {
        Some(self.get_global(self.watcher.variables?.value, SHOWN))
    }

    pub(super) fn watch_in_place_of(&mut self, texture: ResourceId) -> Option<Value> {
        let output = self.options.watch.as_ref()?.output.as_ref()?;
        if *output == self.resources[texture].name { self.watched_value() } else { None }
    }
}
