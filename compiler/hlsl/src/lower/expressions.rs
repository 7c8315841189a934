//! Expressions, in HLSL's order of evaluation.

use super::places::{Index, Place};
use super::{Lowerer, Value};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{ExprId, ExprKind, Gives, GlobalId, Purity};
use crate::types::{Bits, Class, Numeric, Type};

impl Lowerer<'_> {
    /// Long chains of operators recurse through here alone, so its frame is kept small.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = &self.program.exprs[id];
        if !self.descend(1) {
            return self.zero(expr.ty);
        }
        let outer = std::mem::replace(&mut self.span, expr.span);
        let value = match expr.kind {
            ExprKind::Binary { op, left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                self.operate(op, left, right)
            }
            ExprKind::ShortCircuit { op, left, right } => self.short_circuit(op, left, right),
            ExprKind::Conditional { .. } => self.conditional(id),
            _ => self.other_value(id),
        };
        let value = value.retyped(expr.ty);
        self.watch_value(id, value);
        (self.span, self.depth) = (outer, self.depth - 1);
        value
    }

    fn other_value(&mut self, id: ExprId) -> Value {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Constant(ref numbers) => match self.table_place(id) {
                Some(table) => self.load(&table),
                None => self.constant(numbers, expr.ty),
            },
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, expr.ty)
            }
            ExprKind::Construct(ref operands) => {
                let values = self.values(operands);
                self.construct(values, expr.ty)
            }
            ExprKind::Unary { op, operand } => {
                let operand = self.value(operand);
                let result = self.unary(op, operand).retyped(expr.ty);
                self.wrapped(result)
            }
            ExprKind::Comma { left, right } => {
                self.value(left);
                self.value(right)
            }
            ExprKind::Assign { target, value } => self.assignment(target, value),
            ExprKind::Update { target, op, operand, within, gives } => {
                let (_, old, new) = self.update(target, op, operand, within);
                if gives == Gives::Old { old } else { new }
            }
            ExprKind::Call { function, ref arguments } => self.call(function, arguments, expr.ty),
            ExprKind::Builtin { op, ref arguments } => self.chosen_builtin(op, arguments, expr.ty),
            ExprKind::Binary { .. } | ExprKind::ShortCircuit { .. } | ExprKind::Conditional { .. } => {
                unreachable!("`value` lowers the operators that form chains")
            }
            ExprKind::Global(global) => self.global_value(global),
            ExprKind::Local(_)
            | ExprKind::Part { .. }
            | ExprKind::Index { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Bits { .. }
            | ExprKind::Contents(_)
            | ExprKind::Element { .. }
            | ExprKind::Error => match self.location(id) {
                Some(place) => self.load(&place),
                None => {
                    self.error("this depends on code that has an error", "fix the other errors and warnings first");
                    self.zero(expr.ty)
                }
            },
        }
    }

    pub(super) fn values(&mut self, ids: &[ExprId]) -> Vec<Value> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    pub(super) fn place(&mut self, id: ExprId) -> Place {
        if !self.descend(1) {
            return Place::Value(self.zero(self.program.exprs[id].ty));
        }
        let place = self.location(id).unwrap_or_else(|| Place::Value(self.value(id)));
        self.depth -= 1;
        place
    }

    /// Returns a place of which only a part is used. A watch on it still sees the whole value.
    fn base(&mut self, id: ExprId) -> Place {
        let place = self.place(id);
        self.watch_place(id, &place);
        place
    }

    /// `None` for an expression that only computes a value.
    fn location(&mut self, id: ExprId) -> Option<Place> {
        let expr = &self.program.exprs[id];
        Some(match expr.kind {
            ExprKind::Constant(_) => self.table_place(id)?,
            ExprKind::Local(local) => self.local(local),
            ExprKind::Global(global) => self.global(global),
            ExprKind::Part { base, index } if !self.is_placeholder(expr.ty) || expr.purity == Purity::Acts => {
                let base = self.base(base);
                self.project(base, Index::Known(index))
            }
            ExprKind::Part { .. } => Place::Value(self.zero(expr.ty)),
            ExprKind::Index { base, index } => {
                let (base, value) = (self.base(base), self.value(index));
                self.trace_index(index, value);
                self.project(base, Index::Computed(value))
            }
            ExprKind::Swizzle { base, components } => {
                let base = self.base(base);
                self.swizzled(base, components, expr.ty)
            }
            ExprKind::Bits { base, bits } => Place::Bits { word: Box::new(self.place(base)), bits },
            ExprKind::Update { target, op, operand, within, gives: Gives::Target } => {
                self.update(target, op, operand, within).0
            }
            ExprKind::Contents(object) => self.chosen_contents(object, expr.ty),
            ExprKind::Element { object, index, level } => self.element(object, index, level, expr.ty),
            _ => return None,
        })
    }

    fn chosen_contents(&mut self, object: ExprId, ty: Type) -> Place {
        let Some(choice) = self.choice(object) else { return Place::Value(self.zero(ty)) };
        self.chosen_place(choice, &Self::contents)
    }

    /// Statics that are computed from each other recurse through here, so it stays clear of `location`'s large frame.
    fn global_value(&mut self, global: GlobalId) -> Value {
        let place = self.global(global);
        self.load(&place)
    }

    fn element(&mut self, object: ExprId, index: ExprId, level: Option<ExprId>, ty: Type) -> Place {
        let Some(choice) = self.choice(object) else { return Place::Value(self.zero(ty)) };
        let (level, index) = (level.map(|level| self.value(level)), self.value(index));
        self.chosen_place(choice, &|this, resource| match this.resources[resource].object.class {
            Class::Texture(_) => Place::Texel { texture: resource, position: index, level, ty },
            _ => this.buffer_element(resource, index, ty),
        })
    }

    /// The right side is evaluated first.
    fn assignment(&mut self, target: ExprId, source: ExprId) -> Value {
        let (objects, value) = (self.objects(source), self.value(source));
        if !objects.is_empty() {
            self.assign_objects(target, &objects);
        }
        self.assign(target, value)
    }

    /// Converts the value to the target's type, and gives what the target then holds.
    pub(super) fn assign(&mut self, target: ExprId, value: Value) -> Value {
        self.note_assignment(target);
        let (place, value) = (self.place(target), self.convert(value, self.program.exprs[target].ty));
        self.store_to(target, &place, value)
    }

    fn store_to(&mut self, target: ExprId, place: &Place, mut value: Value) -> Value {
        self.store(place, value);
        if let &Place::Bits { bits, .. } = place {
            value = self.extract_bits(value, Bits { offset: 0, ..bits });
        }
        self.trace_assignment(target, Place::Value(value));
        self.watch_root(target);
        self.watch_value(target, value);
        value
    }

    /// Gives the target's place, and its values before and after.
    fn update(&mut self, target: ExprId, op: BinaryOp, operand: ExprId, within: Numeric) -> (Place, Value, Value) {
        let (operand, place) = (self.value(operand), self.place(target));
        let old = self.load(&place);
        let widened = self.convert(old, within.into());
        let new = self.operate(op, widened, operand).retyped(within);
        let new = self.convert(new, place.ty());
        let new = self.store_to(target, &place, new);
        (place, old, new)
    }

    fn has_side_effects(&self, id: ExprId) -> bool {
        self.program.exprs[id].purity == Purity::Acts
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Value {
        let left = self.value(left);
        if self.has_side_effects(right) {
            return self.maybe_evaluate(op, left, right);
        }
        let right = self.value_needed_if(right, left, op == BinaryOp::And);
        self.binary(op, left, right)
    }

    fn maybe_evaluate(&mut self, op: BinaryOp, left: Value, right: ExprId) -> Value {
        let result = self.variable(if op == BinaryOp::And { "both" } else { "either" }, Type::BOOL);
        self.write(result, left);
        let is_open = if op == BinaryOp::And { left } else { self.unary(UnaryOp::Not, left) };
        self.when(is_open, |this| {
            let right = this.value(right);
            this.write(result, right);
        });
        self.read(result, Type::BOOL)
    }

    fn conditional(&mut self, id: ExprId) -> Value {
        let expr = &self.program.exprs[id];
        if let ExprKind::Conditional { condition, then, otherwise } = expr.kind
            && expr.ty.numeric().is_some_and(|numeric| !numeric.is_grid())
            && !(self.has_side_effects(then) || self.has_side_effects(otherwise))
        {
            let condition = self.value(condition);
            let then = self.value_needed_if(then, condition, true);
            let otherwise = self.value_needed_if(otherwise, condition, false);
            return self.select(condition, then, otherwise);
        }
        self.branching_conditional(id)
    }

    /// Evaluates only the arm that is chosen, of a whole chain `a ? b : c ? d : e`.
    fn branching_conditional(&mut self, id: ExprId) -> Value {
        let (ty, mut last) = (self.program.exprs[id].ty, id);
        let (mut conditions, mut arms) = (Vec::new(), Vec::new());
        while let ExprKind::Conditional { condition, then, otherwise } = self.program.exprs[last].kind {
            conditions.push(condition);
            arms.push(then);
            last = otherwise;
        }
        arms.push(last);
        let result = self.variable("chosen", ty);
        self.chain(&conditions, &|this, arm| {
            let value = this.value(arms[arm]);
            this.write(result, value);
        });
        self.read(result, ty)
    }
}
