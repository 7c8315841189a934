//! Validating a module and writing it as WGSL.

use std::error::Error;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Block, Expression, Function, Handle, Module, Range, Statement};

use crate::ir;

pub struct Text {
    pub wgsl: String,
    /// The entry's name, which the writer changes if WGSL reserves it.
    pub entry: String,
}

/// naga refused what the lowering made.
pub struct Fault {
    pub message: String,
    pub span: Option<naga::Span>,
}

/// Direct3D samples and takes derivatives under any branch. naga's writer drops the filter that allows that.
const ANY_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

pub fn write(module: &mut Module, has_derivatives: bool) -> Result<Text, Fault> {
    let flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    let capabilities = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
    let info = Validator::new(flags, capabilities).validate(module).map_err(|error| Fault {
        message: causes(error.as_inner()),
        span: error.spans().last().map(|&(span, _)| span),
    })?;
    for handle in module.functions.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let placements = placements(module, &module.functions[handle]);
        rewrite_emits(&mut module.functions[handle].body, &placements);
    }
    let placements = placements(module, &module.entry_points[0].function);
    rewrite_emits(&mut module.entry_points[0].function.body, &placements);
    let start = if has_derivatives { ANY_DERIVATIVES } else { "" };
    let mut writer = naga::back::wgsl::Writer::new(start.to_owned(), naga::back::wgsl::WriterFlags::empty());
    writer.write(module, &info).map_err(|error| Fault { message: causes(&error), span: None })?;
    let wgsl = writer.finish();
    let last_function = wgsl.rsplit_once("\nfn ").and_then(|(_, rest)| rest.split_once('('));
    Ok(Text { entry: last_function.map_or("", |(name, _)| name).to_owned(), wgsl })
}

fn causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// How the writer is to spell an expression.
#[derive(Clone, Copy, PartialEq)]
enum Placement {
    /// The writer decides whether it gets a `let`.
    Default,
    Named,
    InPlace,
}

/// Decides, for each expression, whether the writer will give it a `let`.
///
/// The writer gives each load in an `Emit` a made-up name, so `a + b` takes three lines. A load that nothing can
/// change before its use is left out of its `Emit`, and so is written in place. A call's named result is given one.
fn placements(module: &Module, function: &Function) -> Vec<Placement> {
    let count = function.expressions.len();
    let mut clock = Clock { module, now: Moment::default(), born: vec![None; count], delays: vec![Delay::None; count] };
    clock.block(function, &function.body);
    let mut delays = clock.delays;
    let mut placements = vec![Placement::Default; count];
    for handle in function.named_expressions.keys() {
        placements[handle.index()] = Placement::Named;
    }
    for (handle, expression) in function.expressions.iter().rev() {
        if placements[handle.index()] == Placement::Named {
            continue;
        }
        let mut delay = delays[handle.index()];
        if let Expression::Load { pointer } = *expression {
            let is_in_place = match ir::space(module, function, pointer) {
                AddressSpace::Function => delay < Delay::Stores,
                space => delay == Delay::None || ir::is_read_only(space),
            };
            if is_in_place {
                placements[handle.index()] = Placement::InPlace;
            } else {
                delay = Delay::None;
            }
        }
        if delay != Delay::None {
            ir::operands(expression, &mut |operand| delays[operand.index()] = delays[operand.index()].max(delay));
        }
    }
    placements
}

/// What may happen between an expression's evaluation and its last use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Delay {
    None,
    /// Calls that can change only global memory.
    Calls,
    Stores,
}

#[derive(Clone, Copy, Default)]
struct Moment {
    calls: u32,
    stores: u32,
}

struct Clock<'a> {
    module: &'a Module,
    now: Moment,
    born: Vec<Option<Moment>>,
    delays: Vec<Delay>,
}

impl Clock<'_> {
    fn used(&mut self, handle: Handle<Expression>) {
        let delay = match self.born[handle.index()] {
            Some(born) if born.stores != self.now.stores => Delay::Stores,
            Some(born) if born.calls != self.now.calls => Delay::Calls,
            _ => Delay::None,
        };
        self.delays[handle.index()] = self.delays[handle.index()].max(delay);
    }

    fn block(&mut self, function: &Function, block: &Block) {
        self.now.stores += 1;
        for statement in block {
            ir::inputs(statement, &mut |input| self.used(input));
            match statement {
                Statement::Emit(range) => {
                    for handle in range.clone() {
                        self.born[handle.index()] = Some(self.now);
                        ir::operands(&function.expressions[handle], &mut |operand| self.used(operand));
                    }
                    continue;
                }
                Statement::Call { function: callee, .. } => {
                    self.now.calls += 1;
                    if !self.module.functions[*callee].arguments.iter().any(|it| ir::is_pointer(self.module, it)) {
                        continue;
                    }
                }
                _ => ir::blocks(statement, &mut |inner| self.block(function, inner)),
            }
            if let Statement::Loop { break_if: Some(condition), .. } = *statement {
                self.used(condition);
            }
            self.now.stores += 1;
        }
    }
}

fn rewrite_emits(block: &mut Block, placements: &[Placement]) {
    let emit = |first, last| Statement::Emit(Range::new_from_bounds(first, last));
    let is_emitted = |handle: &Handle<Expression>| placements[handle.index()] != Placement::InPlace;
    // Splitting an `Emit` adds statements.
    let statements = std::mem::replace(block, Block::with_capacity(2 * block.len()));
    for (mut statement, span) in statements.span_into_iter() {
        let inner = |block: &mut Block| rewrite_emits(block, placements);
        let mut named_result = None;
        match &mut statement {
            Statement::Emit(range) => {
                while let Some(first) = range.find(is_emitted) {
                    let last = range.take_while(is_emitted).last().unwrap_or(first);
                    block.push(emit(first, last), span);
                }
                continue;
            }
            Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(inner),
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| inner(&mut case.body)),
            Statement::Loop { body, continuing, .. } => [body, continuing].into_iter().for_each(inner),
            Statement::Call { result, .. } => {
                named_result = result.filter(|it| placements[it.index()] == Placement::Named)
            }
            _ => {}
        }
        block.push(statement, span);
        if let Some(result) = named_result {
            block.push(emit(result, result), span);
        }
    }
}
