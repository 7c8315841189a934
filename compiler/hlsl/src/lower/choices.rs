//! Textures, samplers and buffers that are chosen at run time.
//!
//! WebGPU has no arrays of resources. In a shader that needs one, the value of each object is the number of its
//! resource, and each use is a `switch` with a case for each candidate.
//!
//! ```text
//! Layers[i].Load(At)      switch array(4, 5)[i] { case 4: Layers_0_load(At)  default: Layers_1_load(At) }
//! ```

use naga::{Statement, SwitchCase, SwitchValue};

use super::objects::Candidates;
use super::places::Place;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::builtins::Op;
use crate::tree::{ExprId, ExprKind, GlobalId, Purity};
use crate::types::Type;
use crate::{codes, limits};

pub struct Choice {
    /// There is at least one.
    candidates: Candidates,
    /// The number of the resource, if there are several.
    selector: Option<Value>,
}

impl Lowerer<'_> {
    /// Whether a value of the type has no part in the WGSL.
    pub(super) fn is_placeholder(&self, ty: Type) -> bool {
        matches!(ty, Type::Object(_)) && !self.requirements.numbers_objects
    }

    /// The value of a global that holds resources.
    pub(super) fn resource_numbers(&mut self, global: GlobalId) -> Value {
        let ty = self.program.globals[global].ty;
        if !self.requirements.numbers_objects {
            return self.zero(ty);
        }
        let resources: Candidates = self.resources.of(global).into_iter().flatten().collect();
        self.numbered(ty, &mut resources.into_iter())
    }

    fn numbered(&mut self, ty: Type, resources: &mut dyn Iterator<Item = ResourceId>) -> Value {
        if let Type::Object(_) = ty {
            return self.uint(resources.next().map_or(0, ResourceId::number)).retyped(ty);
        }
        let types = &self.program.types;
        let parts: Vec<Value> =
            (0..types.part_count(ty)).map(|at| self.numbered(types.part(ty, at), resources)).collect();
        self.compose(ty, &parts)
    }

    /// Evaluates an expression of an object type. If it stands for no resource, an error is reported.
    pub(super) fn choice(&mut self, id: ExprId) -> Option<Choice> {
        let reported = self.diagnostics.len();
        let candidates = self.candidates(id);
        let has_effects = self.program.exprs[id].purity == Purity::Acts && !self.current.chosen.contains_key(&id);
        let value = (has_effects || candidates.len() > 1).then(|| self.value(id));
        if candidates.len() > limits::CHOSEN_RESOURCES {
            let (count, limit) = (candidates.len(), limits::CHOSEN_RESOURCES);
            let message = format!("this chooses among {count} resources at run time, and the limit is {limit}");
            let error = self.map.diagnostic(codes::UNSUPPORTED, self.program.exprs[id].span, message);
            self.report(error.with_help("WebGPU binds each by itself; use a `Texture2DArray`, or one large buffer"));
            return None;
        }
        if candidates.is_empty() && self.diagnostics.len() == reported {
            self.error(
                "this texture, sampler or buffer has not been given a value",
                "assign it one that is declared globally",
            );
        }
        let selector = value.filter(|_| candidates.len() > 1);
        (!candidates.is_empty()).then_some(Choice { candidates, selector })
    }

    /// Returns the resource of a built-in's operand, which [`Self::chosen_builtin`] has narrowed down to one.
    pub(super) fn resource(&mut self, id: ExprId) -> Option<ResourceId> {
        Some(self.choice(id)?.candidates[0])
    }

    /// Runs the code that `build` makes for the candidate, given by its index, that is chosen.
    pub(super) fn dispatch(&mut self, choice: &Choice, ty: Type, build: &dyn Fn(&mut Self, usize) -> Value) -> Value {
        let Some(selector) = choice.selector else { return build(self, 0) };
        let result = (ty != Type::Void).then(|| self.variable("chosen", ty));
        let case = |(index, resource): (usize, &ResourceId)| {
            let body = self.nested(|this| {
                let value = build(this, index);
                result.into_iter().for_each(|result| this.write(result, value));
            });
            let is_last = index + 1 == choice.candidates.len();
            let value = if is_last { SwitchValue::Default } else { SwitchValue::U32(resource.number()) };
            SwitchCase { value, body, fall_through: false }
        };
        let cases = choice.candidates.iter().enumerate().map(case).collect();
        self.push(Statement::Switch { selector: selector.handle, cases });
        match result {
            Some(result) => self.read(result, ty),
            None => self.zero(ty),
        }
    }

    /// The place that `within` finds in the chosen resource.
    pub(super) fn chosen_place(&mut self, choice: Choice, within: &dyn Fn(&mut Self, ResourceId) -> Place) -> Place {
        if choice.selector.is_none() {
            return within(self, choice.candidates[0]);
        }
        let options = choice.candidates.iter().map(|&resource| within(self, resource)).collect();
        Place::Chosen { choice: choice.into(), options }
    }

    /// Lowers a built-in once for each resource that it may work on.
    pub(super) fn chosen_builtin(&mut self, op: Op, arguments: &[ExprId], ty: Type) -> Value {
        let Some(operand) = self.undecided_operand(op, arguments) else {
            return self.builtin(op, arguments, ty).unwrap_or_else(|| self.zero(ty));
        };
        let Some(choice) = self.choice(operand) else { return self.zero(ty) };
        self.dispatch(&choice, ty, &|this, index| {
            this.current.chosen.insert(operand, choice.candidates[index]);
            let value = this.chosen_builtin(op, arguments, ty);
            this.current.chosen.remove(&operand);
            value
        })
    }

    fn undecided_operand(&mut self, op: Op, arguments: &[ExprId]) -> Option<ExprId> {
        let program = self.program;
        if !self.requirements.numbers_objects {
            return None;
        }
        let objects = match op {
            Op::Atomic(_) | Op::CompareExchange => match &program.exprs[program.root(arguments[0])].kind {
                ExprKind::Element { object, .. } => std::slice::from_ref(object),
                _ => &[],
            },
            _ => arguments,
        };
        objects.iter().copied().find(|&object| self.candidates(object).len() > 1)
    }
}
