//! Tracepoints at the declarations and assignments of the user's variables.

use passlab_model::trace::{Event, RECORDED_INDEX, Role, Scope, WHOLE_VARIABLE_COMPONENTS};

use super::places::Place;
use super::{Lowerer, Value};
use crate::syntax::TokenSpan;
use crate::tree::{ExprId, ExprKind, GlobalId, LocalId, Parameter, Storage};
use crate::types::{Kind, Type};
use crate::{Marker, Origin, TRACE_MARKER};

impl Lowerer<'_> {
    /// Call this once the variable has its first value.
    pub(super) fn trace_declaration(&mut self, id: LocalId, role: Role) {
        let Some(tracer) = self.tracer else { return };
        let local = &self.program.locals[id];
        let is_hidden = self.options.internal.covers(&local.name)
            || tracer.options.hidden_prefix.is_some_and(|prefix| local.name.starts_with(prefix));
        let role = match self.map.origin(local.span) {
            Origin::User { .. } if self.is_spelled(id) => role,
            Origin::Generated { .. } if local.name.starts_with(TRACE_MARKER) && is_hidden => return self.marker(id),
            Origin::Generated { .. } if is_hidden => return,
            Origin::Generated { .. } if local.function == tracer.entry => Role::Input,
            Origin::Generated { .. } if role == Role::Parameter && self.has_users_code(local.function) => role,
            _ => return,
        };
        let place = self.local(id);
        // The braces round a pass's body are not the user's.
        let is_inner = |block: &TokenSpan| self.is_traced(*block) && !matches!(role, Role::Parameter | Role::Input);
        let scope =
            local.block.filter(is_inner).map_or(Scope::Function, |it| Scope::Block(self.map.location(it).span.end));
        self.trace_variable(local.span, (role, scope), local.name.clone(), &[place]);
    }

    pub(super) fn trace_parameter(&mut self, parameter: &Parameter) {
        if self.tracer.is_some()
            && parameter.is_in()
            && self.is_small(parameter.ty)
            && !self.current.aliased.contains_key(&parameter.local)
        {
            self.trace_declaration(parameter.local, Role::Parameter);
        }
    }

    /// For a static or a constant, where its declaration runs. A large table is left out.
    pub(super) fn trace_static(&mut self, id: GlobalId) {
        let global = &self.program.globals[id];
        if self.is_traced(global.span) && self.is_small(global.ty) {
            let place = self.global(id);
            self.trace_variable(global.span, (Role::Declaration, Scope::Global), global.name.clone(), &[place]);
        }
    }

    pub(super) fn trace_inputs(&mut self) {
        let (Some(tracer), program) = (self.tracer, self.program) else { return };
        for (declared, name) in &tracer.options.inputs {
            // The generated ones come before the user's.
            if let Some((id, global)) = program.globals.iter().find(|(_, global)| global.name == *declared) {
                let place = self.global(id);
                self.trace_variable(global.span, (Role::Input, Scope::Global), name.clone(), &[place]);
            }
        }
    }

    /// Call this after a store. `stored` holds what the target was given.
    pub(super) fn trace_assignment(&mut self, target: ExprId, stored: Place) {
        let (program, root) = (self.program, self.program.root(target));
        if !self.is_traced(program.exprs[target].span) {
            return;
        }
        // Other threads may be writing to the rest of a shared variable.
        let is_private = match program.exprs[root].kind {
            ExprKind::Local(local) => !self.current.aliased.contains_key(&local),
            ExprKind::Global(global) => matches!(program.globals[global].storage, Storage::Static(_)),
            _ => return,
        };
        let is_whole = is_private && self.is_small(program.exprs[root].ty);
        let mut values = Vec::new();
        if let Some(name) = self.path(if is_whole { root } else { target }, &mut values) {
            values.push(if is_whole { self.place(root) } else { stored });
            self.trace_variable(program.exprs[target].span, (Role::Assignment, Scope::Function), name, &values);
        }
    }

    /// Keeps the value of an index for the name of an element, since evaluating it again might have effects.
    pub(super) fn trace_index(&mut self, index: ExprId, value: Value) {
        if self.tracer.is_some() {
            self.current.tracing.indices.insert(index, value);
        }
    }

    /// The last of `values` is the variable, and the others are the indices in its name.
    fn trace_variable(&mut self, span: TokenSpan, (role, scope): (Role, Scope), name: String, values: &[Place]) {
        if let Some(ty) = values.last().map(Place::ty).filter(|&ty| self.components(ty) > 0) {
            self.record(
                Some(self.map.location(span)),
                Event::Variable { role, scope, name, ty: self.data_type(ty) },
                values,
            );
        }
    }

    fn marker(&mut self, id: LocalId) {
        let local = &self.program.locals[id];
        let index = local.name.strip_prefix(TRACE_MARKER).and_then(|number| number.parse::<usize>().ok());
        match self.tracer.zip(index).and_then(|(tracer, index)| tracer.options.markers.get(index)) {
            Some(Marker::Source(location)) => self.current.tracing.source = Some(location.clone()),
            Some(Marker::Tracepoint(tracepoint)) => {
                let values = matches!(local.ty, Type::Array(_)).then(|| self.local(id));
                self.record(tracepoint.location.clone(), tracepoint.event.clone(), values.as_slice());
            }
            None => {}
        }
    }

    fn is_small(&self, ty: Type) -> bool {
        self.components(ty) <= WHOLE_VARIABLE_COMPONENTS
    }

    /// The checker's own variables for a `switch` have the span of that statement, and not of a name.
    fn is_spelled(&self, id: LocalId) -> bool {
        let span = self.program.locals[id].span;
        span.end == span.start + 1 || self.program.is_reference(id)
    }

    /// Spells a variable or a part of one, and adds its computed indices to `indices`.
    fn path(&mut self, id: ExprId, indices: &mut Vec<Place>) -> Option<String> {
        let program = self.program;
        Some(match program.exprs[id].kind {
            ExprKind::Local(local) if self.is_spelled(local) => program.locals[local].name.clone(),
            ExprKind::Global(global) => program.globals[global].name.clone(),
            ExprKind::Part { base, index } => match (self.path(base, indices)?, program.exprs[base].ty) {
                (path, Type::Struct(id)) => format!("{path}.{}", program.types.structs[id].fields[index as usize].name),
                (path, _) => format!("{path}[{index}]"),
            },
            ExprKind::Index { base, index } => {
                let (path, index) = (self.path(base, indices)?, *self.current.tracing.indices.get(&index)?);
                indices.push(Place::Value(self.cast(index, Kind::Int)));
                path + RECORDED_INDEX
            }
            ExprKind::Swizzle { base, components } => {
                let numeric = program.exprs[base].ty.numeric()?;
                let columns = numeric.extent().1;
                let letters = components.as_slice().iter().map(|&index| match numeric.is_matrix() {
                    true => format!("_m{}{}", index / columns, index % columns),
                    false => ["x", "y", "z", "w"][usize::from(index)].to_owned(),
                });
                format!("{}.{}", self.path(base, indices)?, letters.collect::<String>())
            }
            ExprKind::Bits { base, bits } => format!("{} from bit {}", self.path(base, indices)?, bits.offset),
            ExprKind::Update { target, .. } => self.path(target, indices)?,
            _ => return None,
        })
    }
}
