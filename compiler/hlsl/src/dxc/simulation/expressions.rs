//! Simulates expressions.

use std::rc::Rc;

use naga::MathFunction;

use super::faults::Problem;
use super::lanes::{FaultSet, Knowledge, Lane, Value, are_close, faults_of};
use super::places::Place;
use super::statements::RETURN;
use super::{MOST_WORK, Simulation};
use crate::builtins::{ComponentOp, Op, Sampling, WholeOp};
use crate::constant::{self, Constant, Number};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{ExprId, ExprKind, FunctionId, Gives, LocalId, Program, Purity};
use crate::types::{Access, Class, Kind, Numeric, Scalar, Type};

/// The argument of a read that Direct3D needs as a constant of -8 to 7. A gather's offset can be anything.
pub fn texel_offset(program: &Program, kind: &ExprKind) -> Option<ExprId> {
    let ExprKind::Builtin { op, arguments } = kind else { return None };
    let at = match op {
        Op::Sample(Sampling::Auto) => 3,
        Op::Sample(Sampling::Bias | Sampling::Level | Sampling::Compare | Sampling::CompareLevelZero) => 4,
        Op::Sample(Sampling::Gradient) => 5,
        Op::Load => match program.types.as_object(program.exprs[arguments[0]].ty)?.class {
            Class::Texture(texture) => 2 + usize::from(texture.access == Access::Multisampled),
            _ => return None,
        },
        _ => return None,
    };
    arguments.get(at).copied()
}

/// Whether an intrinsic or a built-in method only writes its argument at `index`.
pub fn is_output(program: &Program, op: Op, arguments: &[ExprId], index: usize) -> bool {
    let takes_level = || {
        let class = program.types.as_object(program.exprs[arguments[0]].ty).map(|object| object.class);
        matches!(class, Some(Class::Texture(texture)) if arguments.len() == usize::from(texture.sizes()) + 3)
    };
    match op {
        Op::Frexp | Op::Modf | Op::SinCos => index > 0,
        // With a mip level, the sizes of a texture come between it and the number of levels.
        Op::GetDimensions => index > 1 || (index == 1 && !takes_level()),
        Op::Atomic(_) => index == 2,
        Op::CompareExchange => index == 3,
        _ => false,
    }
}

/// A scalar stands for each of a vector's lanes.
fn lane_at(value: &[Lane], index: usize) -> Lane {
    value.get(index % value.len().max(1)).copied().unwrap_or(Knowledge::Unknown.into())
}

impl Simulation<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let exprs = &self.program.exprs;
        let (ty, span) = (exprs[id].ty, exprs[id].span);
        self.work += 1;
        match exprs[id].kind {
            ExprKind::Error => self.filled(ty, Knowledge::Unknown.into()),
            ExprKind::Constant(ref constant) => {
                self.work += constant.len() / 4;
                constant.iter().map(|&number| Knowledge::Constant(number).into()).collect()
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Part { .. }
            | ExprKind::Index { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Bits { .. } => {
                let place = self.place(id);
                self.load(&place)
            }
            ExprKind::Contents(buffer) => self.contents(buffer, ty),
            ExprKind::Element { object, index, level } => {
                let faults = self.faults_of_all(&[object, index, level.unwrap_or(object)]);
                self.opaque(ty, faults)
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, exprs[operand].ty, ty)
            }
            ExprKind::Construct(ref operands) => self.construct(operands, ty),
            ExprKind::Unary { op, operand } => self.unary(op, operand, ty),
            ExprKind::Binary { op, left, right } => {
                let (a, b) = (self.value(left), self.value(right));
                self.binary(op, [&a, &b], exprs[left].ty, span)
            }
            ExprKind::ShortCircuit { op, left, right } => self.short_circuit(op, left, right),
            ExprKind::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise),
            ExprKind::Comma { left, right } => {
                self.value(left);
                self.value(right)
            }
            ExprKind::Assign { target, value } => self.assign(target, value),
            ExprKind::Update { .. } => self.update(id).1,
            ExprKind::Call { function, ref arguments } => self.call(function, arguments, span),
            ExprKind::Builtin { op, ref arguments } if op.is_pure() => self.intrinsic(op, arguments, ty, span),
            ExprKind::Builtin { op, ref arguments } => self.action(id, op, arguments),
        }
    }

    /// Evaluates a condition, an index or a selector.
    pub(super) fn scalar(&mut self, id: ExprId) -> Lane {
        let lane = lane_at(&self.value(id), 0);
        self.used(lane, self.program.exprs[id].span, false)
    }

    fn faults_of_all(&mut self, operands: &[ExprId]) -> FaultSet {
        operands.iter().fold(FaultSet::default(), |faults, &it| faults.union(faults_of(&self.value(it))))
    }

    fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        match (from.numeric(), to.numeric()) {
            _ if from == to => value,
            (Some(from), Some(to)) => {
                (0..to.count()).map(|at| lane_at(&value, from.source_of(to, at).into()).converted(to.scalar)).collect()
            }
            _ => self.convert_lanes(&value, to),
        }
    }

    fn construct(&mut self, operands: &[ExprId], ty: Type) -> Value {
        let mut lanes = Vec::new();
        operands.iter().for_each(|&operand| lanes.extend_from_slice(&self.value(operand)));
        self.convert_lanes(&lanes, ty)
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, ty: Type) -> Value {
        let scalar = ty.numeric().map_or(Scalar::Int, |numeric| numeric.scalar);
        let value = self.value(operand);
        let apply = |&lane: &Lane| {
            let lane = self.reordered(lane);
            let knowledge = match (lane.knowledge, op) {
                (Knowledge::Constant(number), _) => Knowledge::Constant(constant::unary(op, number, scalar)),
                (Knowledge::Opaque { sample, has_input }, UnaryOp::Negate | UnaryOp::BitNot) => {
                    Knowledge::Opaque { sample: !sample, has_input }
                }
                (other, _) => other,
            };
            Lane { knowledge, ..lane }
        };
        value.iter().map(apply).collect()
    }

    /// `ty` is that of the left operand.
    fn binary(&mut self, op: BinaryOp, [a, b]: [&[Lane]; 2], ty: Type, span: TokenSpan) -> Value {
        let scalar = ty.numeric().map_or(Scalar::Int, |numeric| numeric.scalar);
        if op.is_comparison() {
            self.compared = [lane_at(a, 0), lane_at(b, 0)];
        }
        (0..a.len().max(b.len())).map(|at| self.arithmetic(op, lane_at(a, at), lane_at(b, at), scalar, span)).collect()
    }

    fn arithmetic(&mut self, op: BinaryOp, a: Lane, b: Lane, scalar: Scalar, span: TokenSpan) -> Lane {
        use BinaryOp::*;
        let (faults, is_float) = (a.faults.union(b.faults), scalar.kind() == Kind::Float);
        let constant = |number: Number| Lane::from(Knowledge::Constant(number));
        let is_zero = |lane: Lane| lane.truth() == Some(false);
        let is_largest = |lane: Lane| lane.constant() == Some(Number::Integer(u32::MAX.into()));
        match (op, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) => return constant(constant::binary(op, a, b, scalar)).with_faults(faults),
            (Multiply | BitAnd | And, ..) if is_zero(a) || is_zero(b) => {
                return constant(Number::Integer(0).to(scalar));
            }
            (Divide, ..) if is_zero(a) => return a,
            (GreaterEqual | Less, ..) if scalar.kind() == Kind::Uint && (is_zero(b) || is_largest(a)) => {
                return constant((op == GreaterEqual).into());
            }
            // LLVM keeps these as constant expressions, which DXC mostly takes.
            (Add | Subtract | Multiply | Divide, _, Some(_)) if a.is_unset() && is_float => return a.doubted(),
            (Add | Subtract | Multiply, Some(_), _) if b.is_unset() && is_float => return b.doubted(),
            _ => {}
        }
        let has_unset = a.is_unset() || b.is_unset();
        let may_cancel = has_unset && faults.meets(self.unset_faults);
        let a = if may_cancel { self.reordered(a) } else { a };
        let b = if may_cancel || op == Subtract { self.reordered(b) } else { b };
        let is_checked = matches!(op, Add | Subtract | Multiply) && (a.has_input() || b.has_input());
        let (a, b) = (self.used(a, span, is_checked), self.used(b, span, is_checked));
        let derived = Lane::derived([a, b].into_iter());
        let knowledge = match (op, a.sample().zip(b.sample())) {
            (Add | Subtract | Multiply | ShiftLeft, Some((x, y))) if !is_float && (op != ShiftLeft || y < 32) => {
                let [x, y] = [x, y].map(|sample| Number::Integer(sample.into()));
                let sample = constant::binary(op, x, y, Scalar::Uint).integer() as u32;
                if are_close(sample, 0) {
                    Knowledge::Unknown
                } else {
                    Knowledge::Opaque { sample, has_input: derived.has_input() }
                }
            }
            (Subtract | Divide, Some((x, y))) if x == y && a.is_opaque() => return Knowledge::Unknown.into(),
            (Add | Subtract | Multiply | Divide, _) => derived.knowledge,
            (Remainder, _) if is_float => derived.knowledge,
            _ if derived.is_run_time() && !has_unset => Knowledge::Bounded,
            _ => Knowledge::Unknown,
        };
        Lane { knowledge, ..derived }
    }

    /// Evaluates an operand that runs only if `test` says so.
    fn perhaps(&mut self, test: Lane, id: ExprId) -> Value {
        let outer = self.cx;
        let mut skipped = if self.program.exprs[id].purity == Purity::Acts { self.snapshot() } else { None };
        self.depend_on(test);
        let value = self.value(id);
        let value = value.iter().map(|lane| Lane { faults: self.in_context(lane.faults), ..*lane }).collect();
        self.cx = outer;
        if skipped.is_some() {
            self.leave(&mut skipped);
            self.resume(skipped);
        }
        value
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Value {
        let (test, decisive) = (self.scalar(left), Some(op == BinaryOp::Or));
        if test.truth().is_some() {
            return if test.truth() == decisive { Rc::new([test]) } else { self.value(right) };
        }
        let other = lane_at(&self.perhaps(test, right), 0);
        Rc::new([match other.truth() {
            truth if truth == decisive => Lane::from(other.knowledge),
            _ if other.knowledge == Knowledge::Unknown => other,
            _ => test.with_faults(other.faults),
        }])
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let test = self.scalar(condition);
        if let Some(truth) = test.truth() {
            self.note_skipped_code();
            return self.value(if truth { then } else { otherwise });
        }
        let (a, b) = (self.perhaps(test, then), self.perhaps(test, otherwise));
        a.iter().zip(&*b).map(|(&a, &b)| choose(test, a, b)).collect()
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Value {
        let value = self.value(value);
        let place = self.place(target);
        self.store(&place, &value);
        value
    }

    pub(super) fn update(&mut self, id: ExprId) -> (Place, Value) {
        let expr = &self.program.exprs[id];
        let ExprKind::Update { target, op, operand, within, gives } = expr.kind else {
            unreachable!("only an update is passed")
        };
        let operand = self.value(operand);
        let place = self.place(target);
        let old = self.load(&place);
        let widened = self.convert(old.clone(), expr.ty, within.into());
        let result = self.binary(op, [&widened, &operand], within.into(), expr.span);
        let new = self.convert(result, within.into(), expr.ty);
        self.store(&place, &new);
        (place, if gives == Gives::Old { old } else { new })
    }

    fn call(&mut self, id: FunctionId, arguments: &[ExprId], span: TokenSpan) -> Value {
        let (exprs, parameters) = (&self.program.exprs, &self.program.functions[id].parameters);
        let (mut inputs, mut places) = (Vec::new(), Vec::new());
        for (parameter, &argument) in parameters.iter().zip(arguments) {
            let place = self.place(argument);
            let value = self.load(&place);
            inputs.push(self.convert(value, exprs[argument].ty, parameter.ty));
            places.push(place);
        }
        let outer = self.cx;
        if self.is_users(span) {
            self.cx.call = Some(span);
        }
        let (result, outputs) = self.invoke(id, inputs);
        self.cx = outer;
        for (((parameter, &argument), place), output) in parameters.iter().zip(arguments).zip(places).zip(outputs) {
            // A method that changes a temporary object changes a copy.
            if parameter.is_out() && !matches!(exprs[argument].kind, ExprKind::Convert(_)) {
                let value = self.convert(output, parameter.ty, exprs[argument].ty);
                // DXC may leave the argument as it is where the function sets nothing.
                self.store(&place, &value.iter().map(|lane| lane.doubted()).collect::<Vec<_>>());
            }
        }
        result
    }

    /// Returns the result, and the last value of each parameter.
    pub(super) fn invoke(&mut self, id: FunctionId, inputs: Vec<Value>) -> (Value, Vec<Value>) {
        let function = &self.program.functions[id];
        let (frame, outer_exits) = (self.state.len(), std::mem::take(&mut self.exits));
        let (outer_frame, return_count) = (std::mem::replace(&mut self.frame, frame), self.return_count);
        self.state.resize(frame + self.frame_sizes[id.index()], Value::default());
        self.work += 4 + self.frame_sizes[id.index()] / 8;
        self.state[frame] = self.filled(function.result, Knowledge::Unknown.into());
        for (parameter, input) in function.parameters.iter().zip(inputs) {
            let value = if parameter.is_in() { input } else { self.unset(parameter.local) };
            self.state[frame + self.places[parameter.local.index()]] = value;
        }
        self.cx.function = Some(id);
        self.block(function.body.as_deref().unwrap_or_default());
        self.gather(RETURN);
        let last_value = |local: LocalId| self.state[frame + self.places[local.index()]].clone();
        let outputs = function.parameters.iter().map(|parameter| last_value(parameter.local)).collect();
        let result = self.state[frame].clone();
        self.state.truncate(frame);
        (self.frame, self.exits, self.return_count) = (outer_frame, outer_exits, return_count);
        self.is_live &= self.work <= MOST_WORK;
        (result, outputs)
    }

    fn intrinsic(&mut self, op: Op, arguments: &[ExprId], ty: Type, span: TokenSpan) -> Value {
        let values: Vec<Value> = arguments.iter().map(|&argument| self.value(argument)).collect();
        let operand = arguments.last().and_then(|&last| self.program.exprs[last].ty.numeric());
        let Some((operand, result)) = operand.zip(ty.numeric()) else {
            return self.filled(ty, Knowledge::Unknown.into());
        };
        if let Op::PerComponent(op) = op {
            let each = |at: usize| {
                let lanes: Vec<Lane> = values.iter().map(|value| lane_at(value, at)).collect();
                self.per_component(op, &lanes, [operand.scalar, result.scalar], span)
            };
            return (0..result.count().into()).map(each).collect();
        }
        let constants: Option<Vec<Constant>> =
            values.iter().map(|value| value.iter().map(|lane| lane.constant()).collect()).collect();
        if let Some(folded) = constants.and_then(|constants| constant::intrinsic(op, &constants, operand, result)) {
            return folded.iter().map(|&number| Knowledge::Constant(number).into()).collect();
        }
        let lanes: Vec<Lane> = values.concat().into_iter().map(|lane| self.used(lane, span, false)).collect();
        let mut whole = Lane::derived(lanes.iter().copied()).converted(result.scalar);
        // A lane of the result may not depend on every lane of the arguments, and zeros drop more.
        let is_reduction = matches!(op, Op::Whole(WholeOp::Geometry(_) | WholeOp::Any | WholeOp::All))
            && (result.count() == 1 || arguments.len() == 1);
        if !is_reduction || lanes.iter().any(|lane| lane.truth() == Some(false)) {
            whole.faults = whole.faults.doubted();
        }
        let lane = |at: u8| Lane::derived([whole, Knowledge::Constant(Number::Integer(at.into())).into()].into_iter());
        (0..result.count()).map(lane).collect()
    }

    fn per_component(&mut self, op: ComponentOp, lanes: &[Lane], types: [Scalar; 2], span: TokenSpan) -> Lane {
        let [operand, result] = types.map(|scalar| Numeric::vector(scalar, 1));
        let mut compute = |op, a, b| self.arithmetic(op, a, b, result.scalar, span);
        match (op, lanes) {
            (ComponentOp::Math(MathFunction::Mix), &[a, b, t]) => {
                if t.constant().is_some_and(|t| t.real() == 1.0) {
                    return b;
                }
                let difference = compute(BinaryOp::Subtract, b, a);
                let step = compute(BinaryOp::Multiply, t, difference);
                return compute(BinaryOp::Add, a, step);
            }
            (ComponentOp::Select, &[test, a, b]) => return choose(self.used(test, span, false), a, b),
            (ComponentOp::Mad, &[a, b, c]) if a.truth() == Some(false) || b.truth() == Some(false) => return c,
            _ => {}
        }
        let constants: Option<Vec<Constant>> = lanes.iter().map(|lane| Some([lane.constant()?].into())).collect();
        match constants.and_then(|constants| constant::intrinsic(Op::PerComponent(op), &constants, operand, result)) {
            Some(folded) => Lane { knowledge: Knowledge::Constant(folded[0]), faults: faults_of(lanes) },
            None => Lane::derived(lanes.iter().map(|&lane| self.used(lane, span, false))).converted(result.scalar),
        }
    }

    /// An intrinsic or a method that reads or writes something.
    fn action(&mut self, id: ExprId, op: Op, arguments: &[ExprId]) -> Value {
        let program = self.program;
        let offset = texel_offset(program, &program.exprs[id].kind);
        let (mut faults, mut outputs) = (FaultSet::default(), Vec::new());
        let mut is_run_time = !matches!(op, Op::Frexp | Op::Modf | Op::SinCos);
        for (index, &argument) in arguments.iter().enumerate() {
            let (place, span) = (self.place(argument), program.exprs[argument].span);
            if is_output(program, op, arguments, index) {
                outputs.push((place, program.exprs[argument].ty));
                continue;
            }
            for &lane in &*self.load(&place) {
                let lane = self.used(lane, span, matches!(op, Op::Sample(_)) && index == 2);
                faults = faults.union(lane.faults);
                is_run_time |= lane.is_opaque();
                if Some(argument) == offset {
                    faults = faults.union(self.check_offset(lane, span));
                }
            }
        }
        if matches!(op, Op::Clip | Op::Atomic(_) | Op::CompareExchange | Op::Append) {
            self.reach_result(faults);
        }
        let mut result = |ty| match is_run_time {
            true => self.opaque(ty, faults),
            false => self.filled(ty, Lane { knowledge: Knowledge::Unknown, faults }),
        };
        let values: Vec<Value> = outputs.iter().map(|&(_, ty)| result(ty)).collect();
        let result = result(program.exprs[id].ty);
        outputs.iter().zip(values).for_each(|((place, _), value)| self.store(place, &value));
        result
    }

    fn check_offset(&mut self, lane: Lane, span: TokenSpan) -> FaultSet {
        match lane.constant() {
            Some(offset) if !(-8..=7).contains(&offset.integer()) => self.fault(Problem::OffsetOutOfRange, span, true),
            None if lane.is_run_time() => self.fault(Problem::RunTimeOffset, span, !self.cx.tests_equality),
            _ => FaultSet::default(),
        }
    }
}

fn choose(test: Lane, a: Lane, b: Lane) -> Lane {
    let either = a.merged(b, false).with_faults(test.faults);
    match test.truth() {
        Some(true) => a,
        Some(false) => b,
        None if test.is_run_time() || a == b => either,
        None => Lane { knowledge: Knowledge::Unknown, faults: either.faults.doubted() },
    }
}
