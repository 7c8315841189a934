//! Extra runs of passes, for the check under Unreal's conditions and for a trace.
//!
//! A trial runs just before its pass, on the same inputs and on scratch copies of the pass's writes. So one frame tries
//! every pass by itself, and a fault in one pass does not show in the next.

use std::pin::Pin;
use std::rc::Rc;

use passlab_model::frame::Format;

use super::{Executor, Question, TracedRun};
use crate::GpuError;
use crate::conditions::Conditions;
use crate::gpu::{Checks, Device, Texture, formats};
use crate::plan::work::{BufferSpec, Op, Read};
use crate::plan::{BufferId, Plan, StepId};

/// What to try in one draw of a frame.
#[derive(Default)]
pub(crate) struct Experiment {
    pub trials: Vec<Trial>,
    /// The passes to test for NaN, in what they are given and in what they write.
    pub nan_checks: Vec<StepId>,
    /// These start as junk if they have `Clear = None`, in the real frame.
    pub junk_buffers: Vec<BufferId>,
    /// The step to run with its instrumented programs, and what they are to record.
    pub trace: Option<(StepId, Question)>,
}

#[derive(Clone)]
pub(crate) struct Trial {
    pub step: StepId,
    pub conditions: Conditions,
    /// Whether what it wrote is wanted, and not only whether that differs.
    pub keep: bool,
}

#[derive(PartialEq)]
pub(crate) enum Observation {
    /// The trial with this index wrote something else to this buffer than the real run did.
    Differs(usize, BufferId),
    NanBefore(StepId),
    NanAfter(StepId, BufferId),
}

pub(crate) struct Results {
    /// For each trial that asked for them, its writes. They are valid until the view is drawn again.
    pub kept: Vec<Vec<Rc<Texture>>>,
    pub observations: Pin<Box<dyn Future<Output = Result<Vec<Observation>, GpuError>>>>,
    /// Absent if the pass to trace did not run, or has no instrumented program.
    pub traced: Option<TracedRun>,
}

/// An experiment while its frame is being recorded.
pub(super) struct Running<'e> {
    experiment: &'e Experiment,
    checks: Checks<Observation>,
    kept: Vec<Vec<Rc<Texture>>>,
    traced: Option<TracedRun>,
}

impl<'e> Running<'e> {
    pub fn new(experiment: &'e Experiment, plan: &Plan, device: &Device) -> Self {
        let tried = experiment.trials.iter().map(|trial| &trial.step).chain(&experiment.nan_checks);
        let most_checks = tried.filter_map(|id| plan.step(id)).map(|step| step.reads.len() + 2 * step.writes.len());
        let checks = Checks::with_capacity(device, most_checks.sum());
        Self { experiment, checks, kept: vec![Vec::new(); experiment.trials.len()], traced: None }
    }

    pub fn finish(self, executor: &mut Executor) -> Results {
        Results {
            kept: self.kept,
            observations: Box::pin(self.checks.finish(&mut executor.recorder)),
            traced: self.traced,
        }
    }
}

impl Executor<'_> {
    /// Runs the current step, with its trials and checks.
    pub(super) fn try_step(&mut self, ops: &[Op], running: &mut Running) {
        let (step, Running { experiment, checks, kept, traced }) = (self.step, running);
        let writes: Vec<_> = step.writes.iter().map(|write| write.buffer.clone()).collect();
        let checks_nan = experiment.nan_checks.contains(&step.id);
        let mut widened = Vec::new();
        if checks_nan {
            let reads = step.reads.iter().map(|read| Read { buffer: read.buffer.clone(), previous: read.previous });
            for read in reads.chain(writes.iter().cloned().map(Read::now)).collect::<Vec<_>>() {
                let texture = self.read(&read);
                checks.has_nan(&mut self.recorder, Observation::NanBefore(step.id.clone()), &texture);
            }
            widened = self.widened_trial(ops, &writes);
        }
        let trials = experiment.trials.iter().enumerate().filter(|(_, trial)| trial.step == step.id);
        let trials: Vec<_> =
            trials.map(|(index, it)| (index, self.trial(ops.iter(), &writes, it.conditions))).collect();
        let request = experiment.trace.as_ref().filter(|(traced, _)| *traced == step.id);
        let traced_run = request.and_then(|(_, question)| self.trace_step(ops, question));

        self.run(ops.iter());
        if let Some(run) = traced_run {
            self.keep_real_outputs(traced.insert(run));
        }
        for (position, id) in writes.iter().enumerate() {
            if checks_nan {
                let texture = widened.get(position).cloned().unwrap_or_else(|| self.content(id));
                checks.has_nan(&mut self.recorder, Observation::NanAfter(step.id.clone(), id.clone()), &texture);
            }
            for (index, results) in &trials {
                let (label, real) = (Observation::Differs(*index, id.clone()), self.content(id));
                checks.differ(&mut self.recorder, label, [&real, &results[position]]);
            }
        }
        widened.into_iter().for_each(|texture| self.release(texture));
        for (index, results) in trials {
            match experiment.trials[index].keep {
                true => kept[index] = results,
                false => results.into_iter().for_each(|texture| self.release(texture)),
            }
        }
    }

    /// An 8-bit target stores NaN as 0, so a pass that has one is repeated on 16-bit floats.
    fn widened_trial(&mut self, ops: &[Op], writes: &[BufferId]) -> Vec<Rc<Texture>> {
        let is_narrow = |spec: &BufferSpec| formats::has_byte_channels(spec.kind().backing);
        let runs_code = |op: &Op| matches!(op, Op::Meshes(_) | Op::Shader(_));
        if !ops.iter().any(runs_code) || !writes.iter().any(|id| is_narrow(&self.specs[id])) {
            return Vec::new();
        }
        let storage = ops.iter().any(|op| matches!(op, Op::Shader(job) if job.threads.is_some()));
        let specs = self.specs.clone();
        for id in writes {
            self.content(id);
            let format = match specs[id].format.channels() {
                _ if !is_narrow(&specs[id]) => continue,
                1 => Format::R16F,
                2 => Format::Rg16F,
                _ => Format::Rgba16F,
            };
            self.specs.insert(id.clone(), BufferSpec { storage, ..BufferSpec::new(format, specs[id].size) });
        }
        let results = self.trial(ops.iter(), writes, Conditions { has_wide_outputs: true, ..self.conditions });
        self.specs = specs;
        results
    }

    /// Runs the step on copies of its writes, and returns those.
    pub(super) fn trial<'o>(
        &mut self,
        ops: impl Iterator<Item = &'o Op>,
        writes: &[BufferId],
        conditions: Conditions,
    ) -> Vec<Rc<Texture>> {
        let mut real = Vec::new();
        for id in writes {
            let (texture, copy) = (self.content(id), self.acquire(self.specs[id].kind()));
            self.recorder.copy(&texture, &copy);
            self.contents.insert(id.clone(), copy);
            real.push((id.clone(), texture));
        }
        let outer = std::mem::replace(&mut self.conditions, conditions);
        self.run(ops.filter(|op| !matches!(op, Op::Publish(_))));
        self.conditions = outer;
        let results = writes.iter().map(|id| self.content(id)).collect();
        self.contents.extend(real.into_iter().rev());
        results
    }
}
