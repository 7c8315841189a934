//! Functions and calls. A function is built once for each set of resources and tables that it is called with, and for
//! each value of a parameter that chooses a resource.

use std::rc::Rc;

use naga::{Expression, Handle, Statement};
use rustc_hash::FxHashMap;

use super::atomics::Memory;
use super::builder::FunctionState;
use super::objects::{Candidates, Objects};
use super::places::Place;
use super::tables::TableId;
use super::{Lowerer, Value};
use crate::constant::Number;
use crate::ir::{Exits, ends_in_return};
use crate::limits;
use crate::tree::{ExprId, ExprKind, Function, FunctionId, LocalId, Parameter, Purity};
use crate::types::Type;

/// A call takes as much of the compiler's stack as this many operators.
const CALL_DEPTH: u32 = 4;

/// What is known about a call's arguments at compile time.
#[derive(PartialEq, Eq, Hash)]
pub struct StaticArguments {
    objects: Objects,
    aliases: Vec<(LocalId, Memory)>,
    tables: Vec<(LocalId, TableId)>,
    /// The parameters that choose a resource, with their values as the bits of an `f64`.
    numbers: Vec<(LocalId, u64)>,
}

pub struct Specialization {
    pub handle: Handle<naga::Function>,
    pub returned_objects: Objects,
    /// The resources that each parameter holds when the function returns.
    final_objects: Vec<Objects>,
    aliased: FxHashMap<LocalId, Memory>,
    /// The parameters that stand for a table, and so take no argument.
    tables: Vec<LocalId>,
    iterations: u32,
    /// Its number of expressions, including those of the functions that it calls.
    size: usize,
    has_barriers: bool,
    reaches_watch: bool,
    /// Whether it takes one more argument, the counter of the loops that reach a barrier.
    counts_group_iterations: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn specialization(&mut self, id: FunctionId, arguments: &[ExprId]) -> Option<Rc<Specialization>> {
        let key = (id, self.static_arguments(&self.program.functions[id], arguments));
        if let Some(known) = self.specializations.get(&key) {
            return Some(known.clone());
        }
        if !self.descend(CALL_DEPTH) {
            return None;
        }
        let span = self.span;
        let specialization = Rc::new(self.function(id, &key.1));
        (self.span, self.depth) = (span, self.depth - CALL_DEPTH);
        self.specializations.insert(key, specialization.clone());
        Some(specialization)
    }

    fn static_arguments(&mut self, function: &Function, arguments: &[ExprId]) -> StaticArguments {
        let objects: Objects = arguments.iter().flat_map(|&argument| self.objects(argument)).collect();
        let (mut tables, mut numbers) = (Vec::new(), Vec::new());
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            let local = parameter.local;
            if self.requirements.specialized.contains(&local) {
                numbers.extend(self.known_number(argument).map(|number| (local, number.real().to_bits())));
            } else if !parameter.is_out() && self.program.locals[local].writes == 0 {
                tables.extend(self.table(argument).map(|table| (local, table)));
            }
        }
        StaticArguments { objects, aliases: self.aliases(function, arguments), tables, numbers }
    }

    fn function(&mut self, id: FunctionId, known: &StaticArguments) -> Specialization {
        let function = &self.program.functions[id];
        let StaticArguments { objects, aliases, tables, numbers } = known;
        let outer = Box::new(std::mem::take(&mut self.current));
        self.current.source = Some(id);
        self.current.aliased.extend(aliases.iter().copied());
        for &(local, table) in tables {
            let place = self.whole_table(table);
            self.current.locals.insert(local, place);
        }
        for &(local, bits) in numbers {
            self.current.counter_values.insert(local, Ok(Number::Real(f64::from_bits(bits))));
        }
        self.span = function.span;
        self.begin_function(function, objects);
        self.block(function.body.as_deref().unwrap_or_default());
        self.fill_unset_parameters();
        self.end_function(function, known, outer)
    }

    fn begin_function(&mut self, function: &Function, mut objects: &[Candidates]) {
        for parameter in &function.parameters {
            let own = objects.split_off(..self.object_count(parameter.ty)).unwrap_or_default();
            if !own.is_empty() {
                self.current.objects.insert(parameter.local, own.to_vec());
            }
            let place = self.parameter(parameter);
            self.current.locals.insert(parameter.local, place);
            self.watch_local(parameter.local);
            self.trace_parameter(parameter);
            self.declare_unset_parameter(parameter);
        }
        if function.result != Type::Void {
            self.current.function.result =
                Some(naga::FunctionResult { ty: self.ir_type(function.result), binding: None });
        }
        self.current.returned_objects = vec![Vec::new(); self.object_count(function.result)];
    }

    fn parameter(&mut self, parameter: &Parameter) -> Place {
        let (local, ty) = (&self.program.locals[parameter.local], parameter.ty);
        if let Some(table) = self.current.locals.get(&parameter.local) {
            table.clone()
        } else if self.is_placeholder(ty) {
            Place::Value(self.zero(ty))
        } else if let Some(&memory) = self.current.aliased.get(&parameter.local) {
            self.alias_parameter(&local.name, ty, memory)
        } else if parameter.is_out() {
            Place::Pointer(self.pointer_argument(&local.name, ty), ty)
        } else if local.writes == 0 {
            Place::Value(self.value_argument(&local.name, ty))
        } else {
            let (value, copy) =
                (self.value_argument(&format!("{}_in", local.name), ty), self.variable(&local.name, ty));
            self.write(copy, value);
            Place::Pointer(copy, ty)
        }
    }

    fn end_function(
        &mut self,
        function: &Function,
        StaticArguments { objects, tables, .. }: &StaticArguments,
        outer: Box<FunctionState>,
    ) -> Specialization {
        // WGSL does not know that `discard`, an endless loop or a flattened chain of branches never gets here.
        let body = &self.current.block;
        if function.result != Type::Void && (Exits::of(body).ends || !ends_in_return(body)) {
            let value = Some(self.zero(function.result).handle);
            self.push(Statement::Return { value });
        }
        let textures = objects.iter().flatten().map(|&id| &self.resources[id].name[..]).take(1);
        let suffix =
            if outer.is_entry && self.options.entry.as_ref() == Some(&function.name) { Some("body") } else { None };
        let name = [&function.name[..]].into_iter().chain(textures).chain(suffix).collect::<Vec<_>>().join("_");
        let mut state = self.finish_function(*outer, name.replace(['.', '[', ']'], "_"));
        let final_objects =
            function.parameters.iter().map(|it| state.objects.remove(&it.local).unwrap_or_default()).collect();
        Specialization {
            size: state.inlined.saturating_add(state.function.expressions.len()),
            handle: self
                .module
                .functions
                .append(state.function, naga::Span::new(function.span.start, function.span.end)),
            returned_objects: state.returned_objects,
            final_objects,
            aliased: state.aliased,
            tables: tables.iter().map(|&(local, _)| local).collect(),
            iterations: state.iterations,
            has_barriers: state.barriers > 0,
            reaches_watch: state.reaches_watch,
            counts_group_iterations: state.group_iterations.is_some(),
        }
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId], ty: Type) -> Value {
        match self.specialization(id, arguments) {
            Some(callee) => self.pass_arguments(&callee, id, arguments, ty),
            None => self.zero(ty),
        }
    }

    fn pass_arguments(&mut self, callee: &Specialization, id: FunctionId, arguments: &[ExprId], ty: Type) -> Value {
        let parameters = &self.program.functions[id].parameters;
        let (mut handles, mut outputs) = (Vec::with_capacity(arguments.len()), Vec::new());
        for (parameter, &argument) in parameters.iter().zip(arguments) {
            if self.is_placeholder(parameter.ty) || callee.tables.contains(&parameter.local) {
                if self.program.exprs[argument].purity == Purity::Acts {
                    self.value(argument);
                }
            } else if callee.aliased.contains_key(&parameter.local) {
                self.pass_alias(argument, parameter, &mut handles);
            } else if !parameter.is_out() {
                handles.push(self.value(argument).handle);
            } else {
                let place = self.place(argument);
                handles.push(match place {
                    Place::Pointer(pointer, _)
                        if self.can_pass_directly(argument, parameter, parameters, arguments) =>
                    {
                        outputs.push((argument, place, None));
                        pointer
                    }
                    _ => {
                        let copy = self.copy_in(&place, parameter);
                        outputs.push((argument, place, Some((copy, parameter.ty))));
                        copy
                    }
                });
            }
        }
        self.trace_call(id);
        let result = self.in_present_turn(callee.reaches_watch, |this| this.call_specialization(callee, handles, ty));
        self.trace_leave(id);
        for (argument, mut place, copy) in outputs {
            if let Some((copy, ty)) = copy {
                let value = self.read(copy, ty);
                let value = self.convert(value, place.ty());
                self.store(&place, value);
                place = Place::Value(value);
            }
            self.trace_assignment(argument, place);
        }
        for ((parameter, &argument), objects) in parameters.iter().zip(arguments).zip(&callee.final_objects) {
            if parameter.is_out() && !objects.is_empty() {
                self.assign_objects(argument, objects);
            }
            if parameter.is_out() {
                self.watch_root(argument);
            }
        }
        result
    }

    /// Whether passing a pointer to the variable behaves the same as copying it in and out.
    fn can_pass_directly(
        &self,
        argument: ExprId,
        parameter: &Parameter,
        parameters: &[Parameter],
        arguments: &[ExprId],
    ) -> bool {
        let exprs = &self.program.exprs;
        let ExprKind::Local(local) = exprs[argument].kind else { return false };
        let is_same =
            |&other: &ExprId| matches!(exprs[self.program.root(other)].kind, ExprKind::Local(it) if it == local);
        let uses = parameters.iter().zip(arguments).filter(|(it, other)| it.is_out() && is_same(other));
        exprs[argument].ty == parameter.ty && uses.count() == 1
    }

    fn copy_in(&mut self, place: &Place, parameter: &Parameter) -> Handle<Expression> {
        let copy = self.variable(&self.program.locals[parameter.local].name, parameter.ty);
        if parameter.is_in() {
            let value = self.load(place);
            let value = self.convert(value, parameter.ty);
            self.write(copy, value);
        }
        copy
    }

    pub(super) fn call_specialization(
        &mut self,
        callee: &Specialization,
        mut arguments: Vec<Handle<Expression>>,
        ty: Type,
    ) -> Value {
        if callee.counts_group_iterations {
            arguments.push(self.group_iterations());
        }
        self.current.iterations = self.current.iterations.saturating_add(callee.iterations);
        self.current.barriers += u32::from(callee.has_barriers);
        self.current.inlined = self.current.inlined.saturating_add(callee.size);
        if self.current.inlined > limits::NODES {
            self.limit(format!(
                "with its calls expanded, as a GPU needs, the shader passes the limit of {} operations",
                limits::NODES
            ));
        }
        self.call_ir(callee.handle, arguments, ty)
    }
}
