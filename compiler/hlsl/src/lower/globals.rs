//! Constants, statics and groupshared variables. Each is declared when it is first reached.

use naga::{AddressSpace, Block, Expression, GlobalVariable, Handle};
use passlab_model::order::Order;
use passlab_model::shader::Stage;
use rustc_hash::FxHashMap;

use super::atomics::Memory;
use super::buffers::WordPlace;
use super::objects::Objects;
use super::places::Place;
use super::{Lowerer, Value};
use crate::constant::Number;
use crate::syntax::ast::UnaryOp;
use crate::tree::{ExprId, GlobalId, Purity, Storage};
use crate::types::Type;
use crate::types::layout::Packing;

#[derive(Default)]
pub struct Globals {
    constants: FxHashMap<GlobalId, Option<Handle<naga::Constant>>>,
    variables: FxHashMap<GlobalId, Handle<GlobalVariable>>,
    /// The statics that the entry has yet to initialise.
    uninitialized: Vec<(GlobalId, ExprId)>,
    pub objects: FxHashMap<GlobalId, Objects>,
    /// Whether each static local has been given its value.
    ready: FxHashMap<GlobalId, Handle<GlobalVariable>>,
    /// The variable that counts the iterations of this thread's guarded loops.
    pub iterations: Option<Handle<GlobalVariable>>,
}

impl Lowerer<'_> {
    pub(super) fn new_global(
        &mut self,
        name: &str,
        space: AddressSpace,
        ty: Handle<naga::Type>,
    ) -> Handle<GlobalVariable> {
        let name = Some(name.trim_start_matches('$').replace(['.', '[', ']'], "_"));
        let memory_decorations = naga::MemoryDecorations::empty();
        let variable = GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations };
        let span = self.ir_span();
        self.module.global_variables.append(variable, span)
    }

    /// Declares the variable of a static or a groupshared global, with the span of its name.
    fn declare_global(&mut self, id: GlobalId, space: AddressSpace, ty: Handle<naga::Type>) -> Handle<GlobalVariable> {
        let global = &self.program.globals[id];
        let outer = std::mem::replace(&mut self.span, global.span);
        let variable = self.new_global(&global.name, space, ty);
        self.span = outer;
        variable
    }

    pub(super) fn new_private(&mut self, name: &str, ty: Type) -> Handle<GlobalVariable> {
        let ty = self.ir_type(ty);
        self.new_global(name, AddressSpace::Private, ty)
    }

    pub(super) fn get_global(&mut self, variable: Handle<GlobalVariable>, ty: Type) -> Value {
        let pointer = self.global_pointer(variable);
        self.read(pointer, ty)
    }

    pub(super) fn set_global(&mut self, variable: Handle<GlobalVariable>, value: Value) {
        let pointer = self.global_pointer(variable);
        self.write(pointer, value);
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Place {
        let global = &self.program.globals[id];
        let ty = global.ty;
        if let Some(table) = self.global_table(id) {
            return self.whole_table(table);
        }
        match global.storage {
            Storage::Resource => Place::Value(self.resource_numbers(id)),
            _ if self.is_placeholder(ty) => Place::Value(self.zero(ty)),
            Storage::Constant(ref numbers) => Place::Value(self.named_constant(id, numbers)),
            // WebGPU assumes that a private variable differs between threads, so a static that never changes is not
            // lowered to one.
            Storage::Static(None) if !global.is_written => Place::Value(self.zero(ty)),
            Storage::Static(Some(value))
                if !global.is_written && self.program.exprs[value].purity == Purity::Uniform =>
            {
                Place::Value(match self.program.constant(value) {
                    Some(numbers) => self.named_constant(id, numbers),
                    None => self.recomputed(id, value),
                })
            }
            Storage::Static(value) => Place::Pointer(self.static_pointer(id, value), ty),
            Storage::GroupShared => self.group_shared(id),
        }
    }

    fn named_constant(&mut self, id: GlobalId, numbers: &[Number]) -> Value {
        let global = &self.program.globals[id];
        let known = self.globals.constants.get(&id).copied();
        let constant = known.unwrap_or_else(|| {
            let init = self.module_constant(numbers, global.ty)?;
            let constant = naga::Constant { name: Some(global.name.clone()), ty: self.ir_type(global.ty), init };
            Some(self.module.constants.append(constant, naga::Span::UNDEFINED))
        });
        self.globals.constants.insert(id, constant);
        match constant {
            Some(constant) => self.emit(Expression::Constant(constant), global.ty),
            None => self.constant(numbers, global.ty),
        }
    }

    /// Evaluates a static's initialiser at the start of the function that is being built.
    fn recomputed(&mut self, id: GlobalId, initializer: ExprId) -> Value {
        if let Some(&known) = self.current.statics.get(&id) {
            return known;
        }
        // The statics that it uses put themselves in the prologue first.
        let outer = self.switch_block(Block::new());
        // The conditions around its first use do not exist yet in the prologue.
        let conditions = std::mem::take(&mut self.current.tracing.conditions);
        let value = self.value(initializer);
        self.current.tracing.conditions = conditions;
        self.name(value, &self.program.globals[id].name);
        let block = self.switch_block(outer);
        self.current.prologue.extend_block(block);
        self.current.statics.insert(id, value);
        value
    }

    fn static_pointer(&mut self, id: GlobalId, initializer: Option<ExprId>) -> Handle<Expression> {
        let global = &self.program.globals[id];
        let variable = self.globals.variables.get(&id).copied().unwrap_or_else(|| {
            let ty = self.ir_type(global.ty);
            let variable = self.declare_global(id, AddressSpace::Private, ty);
            let numbers =
                initializer.filter(|&value| self.table(value).is_none()).and_then(|it| self.program.constant(it));
            let init = numbers.and_then(|numbers| self.module_constant(numbers, global.ty));
            self.module.global_variables[variable].init = init;
            if let (Some(value), None) = (initializer, init) {
                self.globals.uninitialized.push((id, value));
            }
            self.globals.variables.insert(id, variable);
            variable
        });
        self.global_pointer(variable)
    }

    fn group_shared(&mut self, id: GlobalId) -> Place {
        let (pointer, memory, ty) = (self.shared_pointer(id), Memory::Shared(id), self.program.globals[id].ty);
        if self.requirements.atomic.contains_key(&memory) {
            Place::Words(WordPlace::new(memory, pointer, Packing::Words, ty))
        } else {
            Place::Pointer(pointer, ty)
        }
    }

    pub(super) fn reached_group_shared(&self) -> Vec<GlobalId> {
        let is_shared = |id: &GlobalId| matches!(self.program.globals[*id].storage, Storage::GroupShared);
        let mut reached: Vec<_> = self.globals.variables.keys().copied().filter(is_shared).collect();
        reached.order();
        reached
    }

    pub(super) fn shared_pointer(&mut self, id: GlobalId) -> Handle<Expression> {
        self.require_stage(
            Stage::Compute,
            "use `groupshared` memory in WebGPU",
            "use a `static`, of which each thread has its own",
        );
        let (global, memory) = (&self.program.globals[id], Memory::Shared(id));
        let variable = self.globals.variables.get(&id).copied().unwrap_or_else(|| {
            let word = self.word_type(memory);
            let words = Some(self.program.types.census(global.ty).numbers);
            let is_atomic = self.requirements.atomic.contains_key(&memory);
            let ty = if is_atomic { self.array_type(word, words) } else { self.ir_type(global.ty) };
            self.declare_global(id, AddressSpace::WorkGroup, ty)
        });
        self.globals.variables.insert(id, variable);
        self.global_pointer(variable)
    }

    pub(super) fn initialize_once(&mut self, id: GlobalId, initializer: ExprId) {
        let known = self.globals.ready.get(&id).copied();
        let ready =
            known.unwrap_or_else(|| self.new_private(&format!("{}_ready", self.program.globals[id].name), Type::BOOL));
        self.globals.ready.insert(id, ready);
        let objects = self.objects(initializer);
        self.globals.objects.insert(id, objects);
        let pointer = self.global_pointer(ready);
        let is_ready = self.read(pointer, Type::BOOL);
        let is_first = self.unary(UnaryOp::Not, is_ready);
        self.when(is_first, |this| {
            let (place, value, yes) = (this.global(id), this.value(initializer), this.boolean(true));
            this.store(&place, value);
            this.write(pointer, yes);
            this.trace_static(id);
        });
    }

    /// Initialises, in the order of their declarations, the statics that have been reached and those that they reach.
    pub(super) fn initialize_statics(&mut self) {
        let mut blocks = Vec::new();
        while let Some((id, initializer)) = self.globals.uninitialized.pop() {
            let outer = self.switch_block(Block::new());
            let place = self.global(id);
            let source = self.table_place(initializer).unwrap_or_else(|| Place::Value(self.value(initializer)));
            self.copy(&place, &source);
            self.trace_static(id);
            blocks.push((id, self.switch_block(outer)));
        }
        blocks.order_by_key(|&(id, _)| id);
        blocks.into_iter().for_each(|(_, block)| self.current.block.extend_block(block));
    }
}
