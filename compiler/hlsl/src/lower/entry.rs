//! The entry point. It gathers the inputs, initialises statics, calls the user's function and writes the outputs.

use naga::{AddressSpace, Binding, BuiltIn, Expression, Statement};
use passlab_model::shader::Stage;

use super::builder::FunctionState;
use super::calls::Specialization;
use super::ports::{Direction, Port, PortBinding, ports, stage_of};
use super::types::Members;
use super::{Lowerer, Value};
use crate::constant::Number;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Function, FunctionId, GlobalId};
use crate::types::{Scalar, Type};
use crate::{Module, codes};

/// The threads in a group that every WebGPU device allows.
const GROUP_THREADS: u32 = 256;

/// Halves the group, or divides it by another factor, along its longest side until every device can run it.
fn split(mut size: [u32; 3]) -> [u32; 3] {
    while size.iter().product::<u32>() > GROUP_THREADS
        && let Some(longest) = size.iter_mut().max()
    {
        *longest /= (2..*longest).find(|factor| longest.is_multiple_of(*factor)).unwrap_or(*longest);
    }
    size
}

impl Lowerer<'_> {
    /// Lowers the entry, and returns the module's description. Its WGSL and its sizes of variables are filled in later.
    pub(super) fn entry(&mut self, id: FunctionId, eager_statics: &[GlobalId]) -> Option<Module> {
        let function = &self.program.functions[id];
        let (inputs, outputs) = ports(self.program, function);
        let threads = self.options.threads.or(function.threads);
        self.stage = stage_of(self.program, id, self.options);
        let input_bindings = self.port_bindings(&inputs.concat(), Direction::In)?;
        let output_bindings = self.port_bindings(&outputs, Direction::Out)?;
        self.span = function.span;
        self.check_stage(threads, &outputs);
        self.current.is_entry = true;
        self.begin_trace(id);
        self.trace_inputs();
        self.begin_watch();
        let body = self.specialization(id, &[])?;
        eager_statics.iter().for_each(|&global| drop(self.global(global)));
        let outer = self.switch_block(naga::Block::new());
        self.watch_initial();
        let watch = self.switch_block(outer);
        self.initialize_statics();
        self.current.block.extend_block(watch);
        self.fill_group_shared();

        let threads = if self.stage == Stage::Compute { threads.unwrap_or([0; 3]) } else { [0; 3] };
        let workgroup_bytes = self.workgroup_bytes();
        let can_split = self.options.host.is_some() && workgroup_bytes == 0 && !self.has_barriers;
        let workgroup_size = if can_split { split(threads) } else { threads };
        if self.options.host.is_none() && threads.iter().product::<u32>() > GROUP_THREADS {
            let message = format!("a group of more than {GROUP_THREADS} threads needs a device with a raised limit");
            self.report(self.map.diagnostic(codes::NEEDS_FEATURE, function.span, message));
        }
        let split_group = Some(threads).filter(|&threads| threads != workgroup_size);
        let results = self.run(function, &body, &inputs, &input_bindings, split_group);
        self.raise_loop_flag();
        self.end_trace();
        self.write_outputs(&results, &outputs, &output_bindings);
        self.close_entry(function, workgroup_size);

        let is_target = |port: &&Port| port.is("SV_Target");
        let varyings = inputs
            .iter()
            .flatten()
            .zip(&input_bindings)
            .filter(|(_, port_binding)| matches!(port_binding.binding, Binding::Location { .. }));
        Some(Module {
            stage: self.stage,
            wgsl: String::new(),
            entry: String::new(),
            varyings: varyings.filter_map(|(port, _)| Some(self.map.location(port.semantic.as_ref()?.span))).collect(),
            bindings: self.bind_resources(),
            tables: std::mem::take(&mut self.tables.words),
            threads,
            workgroup_size,
            workgroup_bytes,
            variable_bytes: 0,
            targets: outputs.iter().filter(is_target).filter_map(|port| Some(1 << port.semantic.as_ref()?.index)).sum(),
            discards: self.has_discards,
            unset_variables: self.junk.variables.iter().map(|(_, name)| name.clone()).collect(),
            watched: self.describe_watch(),
            tracepoints: std::mem::take(&mut self.tracepoints),
        })
    }

    fn check_stage(&mut self, threads: Option<[u32; 3]>, outputs: &[Port]) {
        match self.stage {
            Stage::Compute if threads.is_none_or(|threads| threads.contains(&0)) => {
                self.error("a compute shader needs the size of its group", "put `[numthreads(8, 8, 1)]` before it");
            }
            Stage::Vertex if !outputs.iter().any(|port| port.is("SV_Position")) => {
                self.error(
                    "a vertex shader must give a position",
                    "add a `float4` output with the semantic `SV_Position`",
                );
            }
            Stage::Vertex | Stage::Pixel | Stage::Compute => {}
        }
    }

    fn workgroup_bytes(&self) -> u32 {
        let shared =
            self.module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::WorkGroup);
        shared.fold(0, |sum, (_, variable)| sum.saturating_add(self.layouter[variable.ty].size.next_multiple_of(16)))
    }

    /// Calls the user's function, and gives a value for each output port.
    fn run(
        &mut self,
        function: &Function,
        body: &Specialization,
        inputs: &[Vec<Port>],
        port_bindings: &[PortBinding],
        split_group: Option<[u32; 3]>,
    ) -> Vec<Value> {
        let (mut port_bindings, mut arguments, mut outputs) = (port_bindings.iter(), Vec::new(), Vec::new());
        for (parameter, ports) in function.parameters.iter().zip(inputs) {
            let input = |(port, port_binding): (&Port, &PortBinding)| {
                let value = self.input(port, port_binding, split_group);
                self.convert(value, port.ty)
            };
            let values: Vec<Value> = ports.iter().zip(&mut port_bindings).map(input).collect();
            let value = parameter.is_in().then(|| self.construct(values, parameter.ty));
            if parameter.is_out() {
                let variable = self.variable(&self.program.locals[parameter.local].name, parameter.ty);
                value.into_iter().for_each(|value| self.write(variable, value));
                arguments.push(variable);
                outputs.push((variable, parameter.ty));
            } else {
                arguments.extend(value.map(|value| value.handle));
            }
        }
        let (result, mut values) = (self.call_specialization(body, arguments, function.result), Vec::new());
        if function.result != Type::Void {
            self.split_value(result, &mut values);
        }
        for (variable, ty) in outputs {
            let value = self.read(variable, ty);
            self.split_value(value, &mut values);
        }
        values
    }

    fn input(&mut self, port: &Port, port_binding: &PortBinding, split_group: Option<[u32; 3]>) -> Value {
        match (&port_binding.binding, split_group) {
            (&Binding::BuiltIn(builtin), Some(threads)) => self.thread_id(builtin, threads),
            (Binding::BuiltIn(BuiltIn::Position { .. }), _) if port.ty.numeric().is_some_and(|it| it.count() == 4) => {
                // Direct3D gives the clip position's w, and WebGPU its reciprocal.
                let position = self.entry_argument(&port.name, port_binding.binding.clone(), port_binding.ty.into());
                let (one, reciprocal) = (self.float(1.0), self.component(position, 3));
                let parts = [self.leading(position, 3), self.binary(BinaryOp::Divide, one, reciprocal)];
                self.compose(position.ty, &parts)
            }
            _ => self.entry_argument(&port.name, port_binding.binding.clone(), port_binding.ty.into()),
        }
    }

    /// The entry's argument with this binding, which is declared once.
    pub(super) fn entry_argument(&mut self, name: &str, binding: Binding, ty: Type) -> Value {
        let known =
            self.current.function.arguments.iter().position(|argument| argument.binding.as_ref() == Some(&binding));
        let ir_type = self.ir_type(ty);
        let handle = match known {
            Some(index) => self.append(Expression::FunctionArgument(index as u32)),
            None => self.argument(name, ir_type, Some(binding)),
        };
        Value { handle, ty }
    }

    /// Computes a thread's id as it would be if the group of `threads` had not been split.
    fn thread_id(&mut self, builtin: BuiltIn, threads: [u32; 3]) -> Value {
        let ty = Type::vector(Scalar::Uint, 3);
        let global = self.entry_argument("thread", Binding::BuiltIn(BuiltIn::GlobalInvocationId), ty);
        if builtin == BuiltIn::GlobalInvocationId {
            return global;
        }
        let vector =
            |this: &mut Self, numbers: [u32; 3]| this.constant(&numbers.map(|it| Number::Integer(it.into())), ty);
        let size = vector(self, threads);
        let id = self.binary(
            if builtin == BuiltIn::WorkGroupId { BinaryOp::Divide } else { BinaryOp::Remainder },
            global,
            size,
        );
        if builtin != BuiltIn::LocalInvocationIndex {
            return id;
        }
        let strides = vector(self, [1, threads[0], threads[0] * threads[1]]);
        self.dot(id, strides)
    }

    fn write_outputs(&mut self, values: &[Value], ports: &[Port], port_bindings: &[PortBinding]) {
        let (mut members, mut components) = (Members::default(), Vec::new());
        for ((&value, port), port_binding) in values.iter().zip(ports).zip(port_bindings) {
            let is_first_target =
                port.is("SV_Target") && port.semantic.as_ref().is_some_and(|semantic| semantic.index == 0);
            let value = is_first_target.then(|| self.watched_value()).flatten().unwrap_or(value);
            let value = self.cast(value, port_binding.ty.kind());
            let value = if value.numeric().count() < port_binding.ty.count() { self.widened(value) } else { value };
            let value = self.convert(value, port_binding.ty.into());
            let value = if is_first_target { self.tagged(value) } else { value };
            let half_targets = self.options.host.as_ref().map_or(0, |host| host.half_targets);
            let is_half =
                port.is("SV_Target") && port.semantic.as_ref().is_some_and(|it| half_targets >> it.index & 1 == 1);
            components.push(if is_half { self.within_half_range(value) } else { value }.handle);
            let ty = self.ir_type(port_binding.ty.into());
            self.add_member(&mut members, &port.name, ty, Some(port_binding.binding.clone()));
        }
        let (result, value) = match &members.list[..] {
            [] => return,
            [only] => (naga::FunctionResult { ty: only.ty, binding: only.binding.clone() }, components[0]),
            _ => {
                let ty = self.struct_type("Outputs", members);
                (naga::FunctionResult { ty, binding: None }, self.append(Expression::Compose { ty, components }))
            }
        };
        self.current.function.result = Some(result);
        self.push(Statement::Return { value: Some(value) });
    }

    fn close_entry(&mut self, function: &Function, workgroup_size: [u32; 3]) {
        let current = self.finish_function(FunctionState::default(), function.name.clone());
        self.module.entry_points.push(naga::EntryPoint {
            name: function.name.clone(),
            stage: match self.stage {
                Stage::Vertex => naga::ShaderStage::Vertex,
                Stage::Pixel => naga::ShaderStage::Fragment,
                Stage::Compute => naga::ShaderStage::Compute,
            },
            early_depth_test: None,
            workgroup_size,
            workgroup_size_overrides: None,
            function: current.function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
    }
}
