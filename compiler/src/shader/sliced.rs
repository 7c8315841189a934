//! Builds a shader from two cached runs of the front end.
//!
//! One compiles the shader's [slice](super::slice). The other [checks the shared code](super::shared), and supplies
//! the diagnostics of the functions that the slice leaves out. Which runs are made depends only on the text, never on
//! what is cached, so a cache changes no result.

use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::source::Sources;

use super::code::{Code, SectionCache};
use super::runs::{Run, Runs};
use super::slice::Slice;
use super::{Built, Request, build, includes, shared};

/// How often a slice may grow by functions whose names `##` made, before the whole code is compiled.
const ATTEMPTS: usize = 3;
/// A larger slice saves too little. Compiling it and checking the shared code would take twice as long as one run.
const LARGEST_SLICE_BYTES: usize = 512 << 10;

pub(super) struct Job<'a> {
    request: &'a Request,
    sources: &'a dyn Sources,
    loop_budget: u32,
    sections: &'a mut SectionCache,
    runs: &'a mut Runs,
    /// The runs that the result was made from.
    used: Vec<Arc<Run>>,
    work: usize,
    shared_work: Option<(u64, usize)>,
}

impl<'a> Job<'a> {
    pub fn new(
        request: &'a Request,
        sources: &'a dyn Sources,
        loop_budget: u32,
        sections: &'a mut SectionCache,
        runs: &'a mut Runs,
    ) -> Self {
        Self { request, sources, loop_budget, sections, runs, used: Vec::new(), work: 0, shared_work: None }
    }

    pub fn build(mut self, code: &Code) -> (Built, Vec<Arc<Run>>) {
        let mut built = if code.is_opaque() {
            #[cfg(test)]
            (self.runs.counts[0] += 1);
            build::build(self.request, &self.request.parse(self.sources), self.loop_budget)
        } else {
            self.compile_slice(code).unwrap_or_else(|| self.run(&Slice::whole(code)).0)
        };
        let causes = includes::check(code, self.sources, self.request.is_pass);
        built.diagnostics = build::with_causes(causes, built.diagnostics);
        built.work += self.work + code.work();
        (Built { shared_work: self.shared_work, ..built }, self.used)
    }

    /// Returns `None` if nothing can be left out, or if there is pasted GLSL, whose fixes must see all of the code.
    fn compile_slice(&mut self, code: &Code) -> Option<Built> {
        let mut slice = Slice::for_entry(code, self.request.entry.as_ref()?);
        if slice.is_whole() || slice.bytes() > LARGEST_SLICE_BYTES {
            return None;
        }
        let shared = self.check_shared_code(&mut slice)?;
        for _ in 0..ATTEMPTS {
            let (mut built, run) = self.run(&slice);
            if built.has_glsl {
                self.work += built.work;
                return None;
            }
            if !slice.keep(run.pasted.clone()) {
                add_omitted(&mut built.diagnostics, shared, &slice);
                return Some(built);
            }
            self.work += built.work;
        }
        None
    }

    /// Returns `None` if the check found GLSL or could not read all of the code. The slice may then be wrong.
    fn check_shared_code(&mut self, slice: &mut Slice<'_>) -> Option<Vec<Diagnostic>> {
        let request = shared::request(self.request, slice.code, self.sections)?;
        let code = Code::gather(&request, self.sources, self.sections);
        let (built, run) = self.runs.check(&request, &code);
        self.shared_work = Some((run.key, built.work));
        self.used.push(run.clone());
        slice.keep(run.misread.clone());
        (!run.is_incomplete && !built.has_glsl).then_some(built.diagnostics)
    }

    fn run(&mut self, slice: &Slice<'_>) -> (Built, Arc<Run>) {
        let (built, run) = self.runs.run(self.request, slice, self.loop_budget);
        self.used.push(run.clone());
        (built, run)
    }
}

/// Adds the shared check's diagnostics for the functions that the slice leaves out. An error in a template belongs to
/// the function that uses the template, which its label points at.
fn add_omitted(diagnostics: &mut Vec<Diagnostic>, mut shared: Vec<Diagnostic>, slice: &Slice<'_>) {
    shared.retain_mut(|found| {
        found.labels.retain(|label| !shared::is_own_text(&label.location));
        let mut places = found.labels.iter().map(|label| &label.location).chain([&found.location]);
        places.any(|place| slice.omitted_at(place).is_some())
            && !shared::is_own_text(&found.location)
            && diagnostics.iter().all(|own| (&own.location, &own.message) != (&found.location, &found.message))
    });
    if !shared.is_empty() {
        diagnostics.append(&mut shared);
        diagnostics.order_by(|a, b| a.location.cmp(&b.location));
    }
}
