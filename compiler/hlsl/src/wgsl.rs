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
        module.functions[handle].body = tidied(module, &module.functions[handle]);
    }
    module.entry_points[0].function.body = tidied(module, &module.entry_points[0].function);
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

/// The body, changed only in where the writer will put a `let`.
///
/// The writer gives each load in an `Emit` a made-up name, so `a + b` takes three lines. A load that nothing can
/// change before its use is left out of its `Emit`, and so is written in place. A call's named result is given one.
fn tidied(module: &Module, function: &Function) -> Block {
    let count = function.expressions.len();
    let mut clock = Clock { module, now: Moment::default(), born: vec![None; count], delays: vec![Delay::None; count] };
    clock.block(function, &function.body);
    let mut delays = clock.delays;
    let mut in_place = vec![false; count];
    for (handle, expression) in function.expressions.iter().rev() {
        if function.named_expressions.contains_key(&handle) {
            continue;
        }
        let mut delay = delays[handle.index()];
        if let Expression::Load { pointer } = *expression {
            in_place[handle.index()] = match ir::space(module, function, pointer) {
                AddressSpace::Function => delay < Delay::Stores,
                space => delay == Delay::None || ir::is_read_only(space),
            };
            delay = if in_place[handle.index()] { delay } else { Delay::None };
        }
        ir::operands(expression, &mut |operand| delays[operand.index()] = delays[operand.index()].max(delay));
    }
    let mut body = function.body.clone();
    rewrite_emits(&mut body, function, &in_place);
    body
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

fn rewrite_emits(block: &mut Block, function: &Function, in_place: &[bool]) {
    let emit = |handle| Statement::Emit(Range::new_from_bounds(handle, handle));
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        let inner = |block: &mut Block| rewrite_emits(block, function, in_place);
        let mut named_result = None;
        match &mut statement {
            Statement::Emit(range) if range.clone().any(|handle| in_place[handle.index()]) => {
                range.filter(|handle| !in_place[handle.index()]).for_each(|handle| block.push(emit(handle), span));
                continue;
            }
            Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(inner),
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| inner(&mut case.body)),
            Statement::Loop { body, continuing, .. } => [body, continuing].into_iter().for_each(inner),
            Statement::Call { result, .. } => {
                named_result = result.filter(|it| function.named_expressions.contains_key(it))
            }
            _ => {}
        }
        block.push(statement, span);
        named_result.into_iter().for_each(|result| block.push(emit(result), span));
    }
}
