//! Questions about naga's IR, for the kinds of expression and statement that the lowering makes.

use naga::{AddressSpace, AtomicFunction, Block, Expression, Function, Handle, Module, SampleLevel, Statement};

type Visit<'v> = &'v mut dyn FnMut(Handle<Expression>);

pub fn operands(expression: &Expression, visit: Visit) {
    let mut all =
        |operands: &[Option<Handle<Expression>>]| operands.iter().flatten().for_each(|&operand| visit(operand));
    match *expression {
        Expression::Compose { ref components, .. } => components.iter().for_each(|&component| visit(component)),
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Load { pointer: only }
        | Expression::Unary { expr: only, .. }
        | Expression::Derivative { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::Bitcast { expr: only, .. }
        | Expression::ArrayLength(only) => visit(only),
        Expression::Access { base: left, index: right } | Expression::Binary { left, right, .. } => {
            all(&[Some(left), Some(right)])
        }
        Expression::Select { condition, accept, reject } => all(&[Some(condition), Some(accept), Some(reject)]),
        Expression::Math { arg, arg1, arg2, arg3, .. } => all(&[Some(arg), arg1, arg2, arg3]),
        Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
            all(&[Some(image), Some(coordinate), array_index, sample, level]);
        }
        Expression::ImageQuery { image, query: naga::ImageQuery::Size { level } } => all(&[Some(image), level]),
        Expression::ImageQuery { image, .. } => visit(image),
        Expression::ImageSample { image, sampler, coordinate, array_index, level, depth_ref, .. } => {
            all(&[Some(image), Some(sampler), Some(coordinate), array_index, depth_ref]);
            match level {
                SampleLevel::Exact(only) | SampleLevel::Bias(only) => visit(only),
                SampleLevel::Gradient { x, y } => all(&[Some(x), Some(y)]),
                SampleLevel::Auto | SampleLevel::Zero => {}
            }
        }
        _ => {}
    }
}

/// The expressions that a statement evaluates before anything else happens in it.
pub fn inputs(statement: &Statement, visit: Visit) {
    match *statement {
        Statement::If { condition: only, .. }
        | Statement::Switch { selector: only, .. }
        | Statement::Return { value: Some(only) }
        | Statement::WorkGroupUniformLoad { pointer: only, .. } => visit(only),
        Statement::Atomic { pointer, value, fun: AtomicFunction::Exchange { compare: Some(compare) }, .. } => {
            [pointer, value, compare].into_iter().for_each(visit);
        }
        Statement::Store { pointer, value } | Statement::Atomic { pointer, value, .. } => {
            [pointer, value].into_iter().for_each(visit)
        }
        Statement::ImageStore { coordinate, array_index, value, .. } => {
            [coordinate, value].into_iter().chain(array_index).for_each(visit)
        }
        Statement::Call { ref arguments, .. } => arguments.iter().copied().for_each(visit),
        _ => {}
    }
}

/// The blocks directly inside a statement.
pub fn blocks(statement: &Statement, visit: &mut dyn FnMut(&Block)) {
    match statement {
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => {
            [first, second].into_iter().for_each(visit);
        }
        Statement::Switch { cases, .. } => cases.iter().for_each(|case| visit(&case.body)),
        _ => {}
    }
}

/// The variable or the argument that a pointer leads into.
pub fn root(function: &Function, mut pointer: Handle<Expression>) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer] {
        pointer = base;
    }
    &function.expressions[pointer]
}

pub fn space(module: &Module, function: &Function, pointer: Handle<Expression>) -> AddressSpace {
    match *root(function, pointer) {
        Expression::GlobalVariable(global) => module.global_variables[global].space,
        _ => AddressSpace::Function,
    }
}

/// Whether nothing can change it while the shader runs.
pub fn is_read_only(space: AddressSpace) -> bool {
    space == AddressSpace::Uniform || space == AddressSpace::Storage { access: naga::StorageAccess::LOAD }
}

pub fn is_pointer(module: &Module, argument: &naga::FunctionArgument) -> bool {
    matches!(module.types[argument.ty].inner, naga::TypeInner::Pointer { .. })
}

/// The ways in which control can leave a block: what WGSL calls its behaviour.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Exits {
    pub ends: bool,
    pub breaks: bool,
    pub continues: bool,
    pub returns: bool,
}

impl Exits {
    pub const END: Self = Self { ends: true, breaks: false, continues: false, returns: false };

    pub fn or(self, other: Self) -> Self {
        Self {
            ends: self.ends | other.ends,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
            returns: self.returns | other.returns,
        }
    }

    /// Of this followed by `next`, which is asked for only if it can be reached.
    pub fn then(self, next: impl FnOnce() -> Self) -> Self {
        if self.ends { Self { ends: false, ..self }.or(next()) } else { self }
    }

    /// Of a `switch` whose cases have these exits.
    pub fn of_switch(self) -> Self {
        Self { ends: self.ends | self.breaks, breaks: false, ..self }
    }

    /// Of a loop whose body has these exits. `is_tested` says whether it can end after a turn.
    pub fn of_loop(self, is_tested: bool) -> Self {
        Self {
            ends: self.breaks || (is_tested && (self.ends || self.continues)),
            returns: self.returns,
            ..Self::default()
        }
    }

    pub fn of(block: &Block) -> Self {
        block.iter().fold(Self::END, |so_far, statement| so_far.then(|| Self::of_statement(statement)))
    }

    fn of_statement(statement: &Statement) -> Self {
        match statement {
            Statement::Return { .. } => Self { returns: true, ..Self::default() },
            Statement::Break => Self { breaks: true, ..Self::default() },
            Statement::Continue => Self { continues: true, ..Self::default() },
            Statement::If { accept, reject, .. } => Self::of(accept).or(Self::of(reject)),
            Statement::Switch { cases, .. } => {
                let cases = cases.iter().filter(|case| !case.fall_through);
                cases.fold(Self::default(), |exits, case| exits.or(Self::of(&case.body))).of_switch()
            }
            Statement::Loop { body, break_if, .. } => Self::of(body).of_loop(break_if.is_some()),
            _ => Self::END,
        }
    }
}

/// Whether the last statement of every branch is a `return`. naga's WGSL reader asks for that, even where it is not reached.
pub fn ends_in_return(block: &Block) -> bool {
    match block.last() {
        Some(Statement::Return { .. }) => true,
        Some(Statement::If { accept, reject, .. }) => ends_in_return(accept) && ends_in_return(reject),
        Some(Statement::Switch { cases, .. }) => cases.iter().all(|it| it.fall_through || ends_in_return(&it.body)),
        _ => false,
    }
}
