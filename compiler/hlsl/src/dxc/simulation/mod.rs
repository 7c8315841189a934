//! Follows the entry as DXC's optimiser does, to find what its validator refuses.
//!
//! This is an abstract interpreter. Calls are inlined, constants are folded, and loops with `[unroll]` are run. Other
//! loops, and branches that only the run decides, merge what is [known](lanes::Knowledge) of each scalar. A fault marks
//! the values that are computed from it, and counts only if one of them reaches a result, because DXC removes dead
//! code first:
//!
//! ```text
//! float4 C;           all four lanes are unset
//! C.rgb = In.rgb;     three of them are opaque
//! C *= Gain;          the fourth is marked: it is the product of an unset value
//! return C.rgbr;      but it reaches nothing, so DXC takes the shader
//! ```
//!
//! A fault is an error if nothing on its way was in doubt, and a warning otherwise. Most shaders have no [`suspects`],
//! and are not simulated.

mod counters;
mod expressions;
mod faults;
mod lanes;
mod places;
mod statements;
mod suspects;

use std::ops::Range;
use std::rc::Rc;

use passlab_model::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use self::faults::{Fault, Problem};
use self::lanes::{FaultSet, Knowledge, Lane, Value, faults_of, scramble};
use self::statements::Hint;
use self::suspects::Suspects;
use super::{attribute, is_users};
use crate::syntax::{Parsed, TokenSpan};
use crate::tree::{ExprId, ExprKind, FunctionId, LocalId, Program, Purity, Storage};
use crate::types::Type;

/// The operations after which the simulation gives up, which keeps typing quick in any shader.
const MOST_WORK: usize = 400_000;

/// The value of each variable: the statics that are written, then a frame for each active call.
type State = Vec<Value>;

/// The attribute of each loop that has one, by the loop's first token.
type Hints = FxHashMap<u32, Hint>;

/// The entry must have no errors, so that it has no recursion and a limited depth.
pub fn check(program: &Program, entry: FunctionId, parsed: &Parsed) -> Vec<Diagnostic> {
    let hints = hints(parsed);
    let suspects = suspects::find(program, entry, parsed, &hints);
    if !suspects.any {
        return Vec::new();
    }
    let mut simulation = Simulation::new(program, parsed, hints, suspects);
    simulation.run(entry);
    let Simulation { faults, reaching, work, .. } = simulation;
    // After giving up, it is not known whether a value would have reached a result.
    let may_count = |index: usize, fault: &Fault| {
        reaching.has(index, false) || (work > MOST_WORK && fault.problem == Problem::OffsetOutOfRange)
    };
    let counted = faults.iter().enumerate().filter(|(index, fault)| may_count(*index, fault));
    counted.map(|(index, fault)| fault.diagnostic(reaching.has(index, true), program, parsed)).collect()
}

fn hints(parsed: &Parsed) -> Hints {
    let mut hints = Hints::default();
    for statement in parsed.ast.stmts().filter(|statement| !statement.attributes.is_empty()) {
        let find = |name| attribute(parsed, &statement.attributes, name);
        let unroll = find("unroll").map(|unroll| Hint::unroll(unroll, &parsed.ast));
        hints.extend(unroll.or(find("loop").map(|_| Hint::Loop)).map(|hint| (statement.span.start, hint)));
    }
    hints
}

struct Simulation<'a> {
    program: &'a Program,
    parsed: &'a Parsed,
    hints: Hints,
    suspects: Suspects,
    /// The conditions of the active loops that DXC takes to be always true.
    always_true: Vec<ExprId>,
    /// By local, its place in its function's frame. Place 0 is the result's.
    places: Vec<usize>,
    /// By local, the lanes whose only assignment may be that of a constant. LLVM gives that to every read of them.
    set_to_constants: Vec<Vec<Range<usize>>>,
    /// By function.
    frame_sizes: Vec<usize>,
    /// By global: its place in the state if it is written, and else its value once that has been needed.
    globals: Vec<(Option<usize>, Option<Value>)>,
    state: State,
    /// Control can reach this point.
    is_live: bool,
    frame: usize,
    cx: Context,
    /// The states in which control left for the end of the call, of the loop or `switch`, and of the iteration.
    exits: [Option<State>; 3],
    return_count: usize,
    /// The functions in which a constant condition has skipped code. DXC may take a value from there for an unset one.
    skipping: Vec<FunctionId>,
    /// The operands of the latest comparison.
    compared: [Lane; 2],
    faults: Vec<Fault>,
    /// Those that are uses of unset values.
    unset_faults: FaultSet,
    /// The faults that reach a result.
    reaching: FaultSet,
    /// The faults of all that was stored in `groupshared` memory.
    shared_faults: FaultSet,
    next_sample: u32,
    work: usize,
}

/// The branches, loops and calls around the present point.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The faults of their conditions.
    faults: FaultSet,
    /// DXC may know more here than we do.
    is_doubtful: bool,
    /// A condition tests for equality, from which DXC may learn a value.
    tests_equality: bool,
    /// DXC may or may not unroll a loop.
    in_plain_loop: bool,
    function: Option<FunctionId>,
    call: Option<TokenSpan>,
}

impl<'a> Simulation<'a> {
    fn new(program: &'a Program, parsed: &'a Parsed, hints: Hints, suspects: Suspects) -> Self {
        Self {
            program,
            parsed,
            hints,
            suspects,
            always_true: Vec::new(),
            places: Vec::new(),
            set_to_constants: vec![Vec::new(); program.locals.len()],
            frame_sizes: Vec::new(),
            globals: Vec::new(),
            state: State::new(),
            is_live: true,
            frame: 0,
            cx: Context::default(),
            exits: Default::default(),
            return_count: 0,
            skipping: Vec::new(),
            compared: [Knowledge::Unknown.into(); 2],
            faults: Vec::new(),
            unset_faults: FaultSet::default(),
            reaching: FaultSet::default(),
            shared_faults: FaultSet::default(),
            next_sample: 0,
            work: 0,
        }
    }

    fn is_users(&self, span: TokenSpan) -> bool {
        is_users(self.parsed, span)
    }

    fn run(&mut self, entry: FunctionId) {
        let program = self.program;
        self.frame_sizes = vec![1; program.functions.len()];
        for (_, local) in program.locals.iter() {
            let size = &mut self.frame_sizes[local.function.index()];
            self.places.push(*size);
            *size += 1;
        }
        for (_, expr) in program.exprs.iter() {
            if let ExprKind::Assign { target, value } = expr.kind
                && program.constant(value).is_some()
                && let Some((local, lanes)) = self.field_lanes(target)
                && (program.locals[local].writes == 1 || matches!(program.locals[local].ty, Type::Struct(_)))
            {
                self.set_to_constants[local.index()].push(lanes);
            }
        }
        self.globals = vec![(None, None); program.globals.len()];
        for (id, global) in program.globals.iter() {
            let Storage::Static(initializer) = global.storage else { continue };
            let value = match initializer {
                Some(value) if program.exprs[value].purity < Purity::Acts => self.value(value),
                _ => self.filled(global.ty, Knowledge::Unknown.into()),
            };
            self.globals[id.index()] = (global.is_written.then_some(self.state.len()), Some(value.clone()));
            if global.is_written {
                self.state.push(value);
            }
        }
        let parameters = &program.functions[entry].parameters;
        let inputs = parameters.iter().map(|parameter| self.opaque(parameter.ty, FaultSet::default())).collect();
        let (result, outputs) = self.invoke(entry, inputs);
        self.reach_result(faults_of(&result));
        for (_, output) in parameters.iter().zip(outputs).filter(|(parameter, _)| parameter.is_out()) {
            self.reach_result(faults_of(&output));
        }
    }

    fn width(&self, ty: Type) -> usize {
        self.program.types.census(ty).numbers as usize
    }

    fn filled(&mut self, ty: Type, lane: Lane) -> Value {
        self.work += self.width(ty) / 4;
        vec![lane; self.width(ty)].into()
    }

    /// A value that is unrelated to all others.
    fn opaque(&mut self, ty: Type, faults: FaultSet) -> Value {
        let first = self.next_sample;
        self.next_sample += self.width(ty) as u32;
        self.work += self.width(ty) / 4;
        (first..self.next_sample)
            .map(|seed| Lane { knowledge: Knowledge::Opaque { sample: scramble(seed), has_input: true }, faults })
            .collect()
    }

    fn unset(&mut self, local: LocalId) -> Value {
        let declared = &self.program.locals[local];
        if !self.is_users(declared.span) {
            return self.filled(declared.ty, Knowledge::Unknown.into());
        }
        let mut value = self.convert_lanes(&[Knowledge::Unset { local, is_refused: true }.into()], declared.ty);
        for lanes in &self.set_to_constants[local.index()] {
            self.work += 1;
            Rc::make_mut(&mut value)
                .iter_mut()
                .take(lanes.end)
                .skip(lanes.start)
                .for_each(|lane| *lane = lane.doubted());
        }
        value
    }

    /// Finds the variable and its lanes, if `target` is a local or a field of one.
    fn field_lanes(&self, target: ExprId) -> Option<(LocalId, Range<usize>)> {
        let exprs = &self.program.exprs;
        let (local, start) = match exprs[target].kind {
            ExprKind::Local(local) => (local, 0),
            ExprKind::Part { base, index } if matches!(exprs[base].ty, Type::Struct(_)) => {
                let (local, lanes) = self.field_lanes(base)?;
                (local, lanes.start + self.program.types.census_before(exprs[base].ty, index).numbers as usize)
            }
            _ => return None,
        };
        Some((local, start..start + self.width(exprs[target].ty)))
    }

    /// Converts the lanes, repeated as often as needed, to the scalars of `ty`.
    fn convert_lanes(&mut self, lanes: &[Lane], ty: Type) -> Value {
        let mut leaves = Vec::new();
        self.program.types.leaves(ty, &mut leaves);
        self.work += leaves.len() / 2;
        let lanes = lanes.iter().copied().cycle().chain(std::iter::repeat(Knowledge::Unknown.into()));
        leaves.iter().filter_map(|leaf| leaf.numeric()).zip(lanes).map(|(to, lane)| lane.converted(to.scalar)).collect()
    }

    /// Notes a fault, and returns the mark for the values that depend on it. One in the engine's code is the caller's.
    fn fault(&mut self, problem: Problem, span: TokenSpan, is_sure: bool) -> FaultSet {
        let span = if self.is_users(span) { Some(span) } else { self.cx.call };
        let Some(span) = span.filter(|_| self.is_live) else { return FaultSet::default() };
        let is_same = |fault: &Fault| fault.problem == problem && fault.span == span;
        let index = self.faults.iter().position(is_same).unwrap_or(self.faults.len());
        if index == FaultSet::CAPACITY {
            return FaultSet::default();
        }
        if index == self.faults.len() {
            self.faults.push(Fault { problem, span, call: self.cx.call });
            if matches!(problem, Problem::Unset(_)) {
                self.unset_faults = self.unset_faults.union(FaultSet::of(index, true));
            }
        }
        FaultSet::of(index, is_sure && !self.cx.is_doubtful)
    }

    /// Adds the faults of the conditions on the way here.
    fn in_context(&self, faults: FaultSet) -> FaultSet {
        let faults = faults.union(self.cx.faults);
        if self.cx.is_doubtful { faults.doubted() } else { faults }
    }

    fn reach_result(&mut self, faults: FaultSet) {
        if self.is_live {
            self.reaching = self.reaching.union(self.in_context(faults));
        }
    }

    fn note_skipped_code(&mut self) {
        if let Some(function) = self.cx.function.filter(|function| !self.skipping.contains(function)) {
            self.skipping.push(function);
        }
    }

    /// LLVM reorders sums, and may then fold an unset term that is negated, or that meets itself as in `x + (y - x)`.
    fn reordered(&self, lane: Lane) -> Lane {
        Lane { faults: lane.faults.doubting(self.unset_faults), ..lane.doubted() }
    }

    /// Computes with the lane, which is a fault if it is unset. `is_checked` says that the validator checks this use.
    fn used(&mut self, lane: Lane, span: TokenSpan, is_checked: bool) -> Lane {
        let Knowledge::Unset { local, is_refused } = lane.knowledge else { return lane };
        let is_doubtful = self.cx.in_plain_loop || self.skipping.contains(&self.program.locals[local].function);
        let faults = self.fault(Problem::Unset(local), span, is_checked && is_refused && !is_doubtful);
        Lane { knowledge: Knowledge::Unknown, ..lane }.with_faults(faults)
    }
}
