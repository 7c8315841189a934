//! From the typed tree to a naga module, for one entry and what it reaches.

mod aliases;
mod arithmetic;
mod atomics;
mod bit_fields;
mod buffer_counters;
mod buffers;
mod builder;
mod calls;
mod choices;
mod constants;
mod conversions;
mod counters;
mod entry;
mod expressions;
mod globals;
mod halves;
mod intrinsics;
mod junk;
mod loops;
mod matrices;
mod mip_levels;
mod narrow;
mod objects;
mod places;
mod ports;
mod power;
mod resources;
mod sampling;
mod statements;
mod tables;
mod texels;
mod trace_events;
mod trace_record;
mod trace_variables;
mod types;
mod watch;
mod wgsl_limits;

use std::rc::Rc;

use naga::Handle;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::shader::Stage;
use passlab_model::trace::Tracepoint;
use rustc_hash::{FxHashMap, FxHashSet};

use self::atomics::{AtomicWords, Memory};
use self::buffers::Mirror;
use self::builder::{FunctionState, Value};
use self::calls::{Specialization, StaticArguments};
use self::globals::Globals;
pub use self::ports::stage_of;
use self::resources::{ResourceId, Resources};
use self::tables::Tables;
use self::texels::Helper;
use self::trace_record::Tracer;
use crate::check::{Checked, Watched};
use crate::syntax::{SourceMap, TokenSpan};
use crate::tree::{FunctionId, LocalId, Program};
use crate::types::Type;
use crate::types::layout::Packing;
use crate::{Module, Options, codes, limits, uniformity, wgsl};

/// Facts that decide how something is declared, but that only its uses reveal. When the lowering finds a new one, it
/// starts again.
#[derive(Default)]
struct Requirements {
    /// The writable textures that are read, and those that are written.
    read: FxHashSet<ResourceId>,
    written: FxHashSet<ResourceId>,
    /// The textures that are used with a comparison sampler.
    compared: FxHashSet<ResourceId>,
    atomic: FxHashMap<Memory, AtomicWords>,
    /// The parameters that an atomic operation changes.
    aliases: FxHashSet<LocalId>,
    /// The reads of groupshared memory that decide whether a barrier is reached.
    uniform_loads: FxHashSet<TokenSpan>,
    /// Whether loops need a counter each, because a guarded loop decides whether a barrier is reached.
    separate_counters: bool,
    /// The loop counters that choose a resource.
    unrolled: FxHashSet<LocalId>,
    /// The parameters that choose a resource.
    specialized: FxHashSet<LocalId>,
    /// The functions whose branches choose between separate resources, so their conditions must be known.
    decided: FxHashSet<Option<FunctionId>>,
    /// Whether a resource is chosen at run time, so that every object must carry the number of its resource.
    numbers_objects: bool,
}

struct Lowerer<'a> {
    program: &'a Program,
    map: &'a SourceMap,
    options: &'a Options,
    watched: Option<&'a Watched>,
    watcher: watch::Watcher,
    /// Present while a shader is being instrumented.
    tracer: Option<Tracer<'a>>,
    tracepoints: Vec<Tracepoint>,
    stage: Stage,
    requirements: &'a mut Requirements,
    /// Whether `requirements` has grown during this attempt, so that its result must be dropped.
    must_retry: bool,
    module: naga::Module,
    layouter: naga::proc::Layouter,
    types: FxHashMap<Type, Handle<naga::Type>>,
    mirrors: FxHashMap<(Type, Packing, bool), Option<Rc<Mirror>>>,
    /// The cached offsets of a struct's fields, or of an array's first two elements.
    offsets: FxHashMap<(Type, Packing, bool), Vec<u32>>,
    globals: Globals,
    junk: junk::Junk,
    resources: Resources,
    tables: Tables,
    specializations: FxHashMap<(FunctionId, StaticArguments), Rc<Specialization>>,
    helpers: FxHashMap<Helper, Handle<naga::Function>>,
    current: FunctionState,
    /// The source of what is being built.
    span: TokenSpan,
    /// How deep the lowering has recursed, through calls too.
    depth: u32,
    /// Expressions built so far, in all functions.
    work: usize,
    has_derivatives: bool,
    has_barriers: bool,
    has_loops: bool,
    has_discards: bool,
    diagnostics: Vec<Diagnostic>,
}

pub fn lower(
    checked: &Checked,
    entry: FunctionId,
    map: &SourceMap,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
    work: &mut usize,
) -> Option<Module> {
    let mut requirements = Requirements::default();
    // Only the first divergence is reported, because later ones may be caused by our attempt to fix it.
    let mut divergence = None;
    loop {
        let mut lowerer = Lowerer::new(checked, map, options, &mut requirements);
        let interface = lowerer.entry(entry, &checked.eager_statics);
        *work += lowerer.work;
        if lowerer.must_retry {
            continue;
        }
        if lowerer.diagnostics.iter().any(Diagnostic::stops_drawing) {
            diagnostics.append(&mut lowerer.diagnostics);
            return None;
        }
        if lowerer.has_barriers
            && let Some(found) = uniformity::divergent_barrier(&lowerer.module)
        {
            let first = divergence.get_or_insert_with(|| lowerer.divergence_error(&found));
            if lowerer.require_uniform_sources(&found) {
                continue;
            }
            diagnostics.push(first.clone());
            return None;
        }
        return lowerer.finish(interface?, checked.program.functions[entry].span, diagnostics);
    }
}

impl<'a> Lowerer<'a> {
    fn new(checked: &'a Checked, map: &'a SourceMap, options: &'a Options, requirements: &'a mut Requirements) -> Self {
        Self {
            program: &checked.program,
            map,
            options,
            watched: checked.watched.as_ref(),
            watcher: watch::Watcher::default(),
            tracer: None,
            tracepoints: Vec::new(),
            stage: Stage::Pixel,
            requirements,
            must_retry: false,
            module: naga::Module::default(),
            layouter: naga::proc::Layouter::default(),
            types: FxHashMap::default(),
            mirrors: FxHashMap::default(),
            offsets: FxHashMap::default(),
            globals: Globals::default(),
            junk: junk::Junk::default(),
            resources: Resources::new(&checked.program),
            tables: Tables::default(),
            specializations: FxHashMap::default(),
            helpers: FxHashMap::default(),
            current: FunctionState::default(),
            span: TokenSpan::default(),
            depth: 0,
            work: 0,
            has_derivatives: false,
            has_barriers: false,
            has_loops: false,
            has_discards: false,
            diagnostics: Vec::new(),
        }
    }

    fn finish(mut self, mut module: Module, entry: TokenSpan, diagnostics: &mut Vec<Diagnostic>) -> Option<Module> {
        if self.has_derivatives && self.has_loops {
            for span in uniformity::derivatives_in_divergent_loops(&self.module) {
                let message = "this takes derivatives in a loop that neighbouring pixels may leave at different turns";
                let warning = self.map.diagnostic(codes::DIVERGENT_DERIVATIVE, token_span(span), message);
                self.diagnostics.push(
                    warning.with_help("use `SampleLevel`, or `SampleGrad` with derivatives from before the loop"),
                );
            }
        }
        module.variable_bytes = self.check_wgsl_limits(entry);
        diagnostics.append(&mut self.diagnostics);
        self.flag_constant_exponents();
        match wgsl::write(&mut self.module, self.has_derivatives) {
            Ok(text) => (module.entry, module.wgsl) = (text.entry, text.wgsl),
            Err(fault) => {
                let span = fault.span.filter(naga::Span::is_defined).map_or(entry, token_span);
                let message =
                    format!("this could not be turned into WGSL, which is a fault of Passlab: {}", fault.message);
                diagnostics.push(self.map.diagnostic(codes::INTERNAL, span, message));
                return None;
            }
        }
        Some(module)
    }

    /// Adds the requirements that make the barrier's conditions uniform. Returns whether another attempt can succeed.
    fn require_uniform_sources(&mut self, divergence: &uniformity::Divergence) -> bool {
        let mut has_grown = false;
        for source in &divergence.sources {
            match source.global.map(|global| (global, self.module.global_variables[global].space)) {
                Some((_, naga::AddressSpace::WorkGroup)) => {
                    has_grown |= self.requirements.uniform_loads.insert(token_span(source.span))
                }
                Some((global, _)) if Some(global) == self.globals.iterations => {
                    has_grown |= !std::mem::replace(&mut self.requirements.separate_counters, true);
                }
                _ => return false,
            }
        }
        has_grown
    }

    fn divergence_error(&self, divergence: &uniformity::Divergence) -> Diagnostic {
        let message = "some threads of a group might not reach this barrier, and WebGPU refuses that";
        let mut error = self.map.diagnostic(codes::DIVERGENT_BARRIER, token_span(divergence.barrier), message);
        if let Some(branch) = divergence.branch.filter(naga::Span::is_defined) {
            error = error.with_label(self.map.location(token_span(branch)), "threads may go different ways here");
        }
        let is_static = |source: &uniformity::Source| {
            let is_private = |global: Handle<naga::GlobalVariable>| {
                self.module.global_variables[global].space == naga::AddressSpace::Private
            };
            source.global.is_some_and(|global| is_private(global) && Some(global) != self.globals.iterations)
        };
        error.with_help(match divergence.sources.iter().any(is_static) {
            true => "a `static` that is written may differ between threads: test a local variable or a parameter",
            false => {
                "let every thread pass the barrier: keep a `bool` for those with nothing to do, and skip their work"
            }
        })
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() < limits::DIAGNOSTICS && !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, message: impl Into<String>, help: impl Into<String>) {
        self.report(self.map.diagnostic(codes::HLSL_ERROR, self.span, message).with_help(help));
    }

    /// Reports the first limit that is passed. Nothing deeper is lowered after that.
    fn limit(&mut self, message: String) {
        if !self.diagnostics.iter().any(|diagnostic| diagnostic.code == codes::TOO_COMPLEX.code) {
            self.report(self.map.diagnostic(codes::TOO_COMPLEX, self.span, message));
        }
    }

    /// Goes `steps` deeper, if the limits allow it. The caller restores `depth`.
    fn descend(&mut self, steps: u32) -> bool {
        let is_allowed = self.depth + steps <= limits::LOWERING_DEPTH && self.work <= limits::NODES;
        if is_allowed {
            self.depth += steps;
        } else {
            self.refuse_descent();
        }
        is_allowed
    }

    #[cold]
    fn refuse_descent(&mut self) {
        self.limit(match self.work > limits::NODES {
            true => format!("the shader passes the limit of {} operations", limits::NODES),
            false => format!("calls and operators are nested past the limit of {} levels", limits::LOWERING_DEPTH),
        });
    }

    /// Shader Model 6.6 takes derivatives between the threads of a group, and WebGPU does not. Returns whether this is
    /// such a case, after a warning.
    fn lacks_derivatives(&mut self, consequence: &str, help: &str) -> bool {
        if self.stage == Stage::Compute {
            let message = format!("WebGPU has no derivatives in a compute shader, so {consequence}");
            self.report(self.map.diagnostic(codes::APPROXIMATED, self.span, message).with_help(help));
        }
        self.stage == Stage::Compute
    }

    fn require_stage(&mut self, stage: Stage, what: &str, help: &str) -> bool {
        if self.stage != stage {
            let name = match stage {
                Stage::Vertex => "vertex",
                Stage::Pixel => "pixel",
                Stage::Compute => "compute",
            };
            self.error(format!("only a {name} shader can {what}"), help);
        }
        self.stage == stage
    }
}

/// The module's spans count tokens, as the parser's do.
fn token_span(span: naga::Span) -> TokenSpan {
    span.to_range().map_or(TokenSpan::default(), |range| TokenSpan { start: range.start as u32, end: range.end as u32 })
}
