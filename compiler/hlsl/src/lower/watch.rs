//! Keeping the last value of what is watched, to show it in place of the first output.

use naga::{Expression, Handle};

use super::places::Place;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::WatchedValue;
use crate::tree::{ExprId, ExprKind, LocalId};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

const SHOWN: Type = Type::Numeric(Numeric { scalar: Scalar::Float, shape: Shape::Vector(4) });

impl Lowerer<'_> {
    fn watch_pointer(&mut self) -> Handle<Expression> {
        let variable = self.globals.watch.unwrap_or_else(|| self.new_private("watched", SHOWN));
        self.globals.watch = Some(variable);
        self.global_pointer(variable)
    }

    /// A scalar is grey, and a matrix shows its first row.
    fn store_watched(&mut self, value: Value) {
        let line = if value.numeric().is_grid() { self.part(value, 0) } else { value };
        let line = self.cast(line, Kind::Float);
        let color = self.splat(line, 3);
        let (shown, pointer) = (self.widened(color), self.watch_pointer());
        self.write(pointer, shown);
        self.globals.is_watch_reached = true;
    }

    /// Returns `None` if there is no watch, or if the entry does not reach it.
    pub(super) fn describe_watch(&self) -> Option<WatchedValue> {
        if !self.globals.is_watch_reached {
            return None;
        }
        let watched = self.watched?;
        let numeric = watched.ty.numeric()?;
        Some(WatchedValue {
            location: watched.location.clone(),
            ty: self.program.types.name(watched.ty),
            channels: if numeric.is_grid() { numeric.extent().1 } else { numeric.count() },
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
        self.watched?;
        let pointer = self.watch_pointer();
        Some(self.read(pointer, SHOWN))
    }

    pub(super) fn watch_in_place_of(&mut self, texture: ResourceId) -> Option<Value> {
        let output = self.options.watch.as_ref()?.output.as_ref()?;
        if *output == self.resources[texture].name { self.watched_value() } else { None }
    }
}
