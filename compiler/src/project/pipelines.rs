//! From bound pipelines to the programs of their passes.

use std::sync::Arc;

use passlab_hlsl::codes::{REFUSED_UNREACHED, UNREACHED};
use passlab_model::compiled::{CompiledPipeline, CompiledProject, PassProgram};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::pipeline::{MaterialReference, MeshMode, Pass, PassCode, PassKind};
use passlab_model::source::{FileKind, FilePath, Location};
use passlab_model::watch::{Watch, WatchShaders};

use super::binding::BoundFile;
use super::build::Build;
use super::codes;
use super::report::{breaks_file, with_joint_fixes};
use crate::material::{Material, PipelineSource};
use crate::shader::advice::PassContext;
use crate::shader::pass::PipelineCode;
use crate::shader::{Built, Request, Work, limits};

const NOT_COMPILED: &str = "shaders were not compiled";
/// The tokens and operations of all shaders of one pipeline. docs/hlsl.md lists it.
const PIPELINE_WORK: usize = 2_000_000;

/// Adds the pipelines that can run to the project, and returns the others.
pub(super) fn compile(files: &[Arc<BoundFile>], build: &mut Build<'_>, project: &mut CompiledProject) -> Vec<FilePath> {
    let mut failed = Vec::new();
    let mut shaders = Vec::new();
    for file in files {
        let code = PipelineCode::new(&file.path, &file.text, &file.bound.pipeline);
        let mut passes = Passes { file, code, build, shaders: Vec::new(), watches: Vec::new() };
        let programs = passes.programs();
        passes.check_unused_shared_code();
        let Passes { shaders: mut built, mut watches, .. } = passes;
        let mut sizes = limits::check_sizes(&file.path, &file.bound.pipeline);
        sizes.retain(|warning| !file.bound.file.suppressions.covers(warning));
        build.report.add_new(sizes);

        // In a running project a broken material costs only its own pass.
        let is_fatal = if build.options.keep_last_good { breaks_file } else { Diagnostic::stops_drawing };
        if file.bound.diagnostics.iter().chain(built.iter().flat_map(|shader| &shader.diagnostics)).any(is_fatal) {
            failed.push(file.path.clone());
        } else {
            let description = file.bound.pipeline.clone();
            project.pipelines.push(CompiledPipeline { path: file.path.clone(), description, programs });
            project.watches.append(&mut watches);
        }
        shaders.append(&mut built);
    }
    build.report.add_new(agreed_diagnostics(&shaders));
    failed
}

/// Adds pipelines that will not run, without their shaders: a material that reads an export sees its `Clear` value.
pub(super) fn describe<'a>(sources: impl Iterator<Item = &'a PipelineSource<'a>>, project: &mut CompiledProject) {
    project.pipelines.extend(sources.filter_map(|source| {
        let description = source.description?.clone();
        let programs = vec![PassProgram::Unavailable { reason: NOT_COMPILED.to_owned() }; description.passes.len()];
        Some(CompiledPipeline { path: source.path.clone(), description, programs })
    }));
    project.pipelines.order_by(|a, b| a.path.cmp(&b.path));
}

/// A file may hold the entries of several passes, each of which makes sense only with its own pass's bindings. So a
/// fault in unreached code counts only if every shader that reads the file finds it there, and none reaches it.
/// One that DXC refuses counts if any shader finds it, but is reported only once.
fn agreed_diagnostics(shaders: &[Built]) -> Vec<Diagnostic> {
    let is_agreed = |found: &&Diagnostic| {
        let is_inline = FileKind::of(&found.location.path) == Some(FileKind::Pipeline);
        let agrees = |shader: &Built| match shader.diagnostics.iter().find(|other| other.location == found.location) {
            Some(other) => !other.is_error(),
            None => is_inline || !shader.files.contains(&found.location.path),
        };
        let is_reached = |other: &Diagnostic| other.location == found.location && other.stops_drawing();
        match found.code {
            code if code == UNREACHED.code => shaders.iter().all(agrees),
            code if code == REFUSED_UNREACHED.code => !shaders.iter().flat_map(|it| &it.diagnostics).any(is_reached),
            _ => true,
        }
    };
    let all = || shaders.iter().flat_map(|shader| &shader.diagnostics);
    with_joint_fixes(all().filter(is_agreed), all())
}

struct Passes<'a, 'b> {
    file: &'a BoundFile,
    code: PipelineCode<'a>,
    build: &'a mut Build<'b>,
    shaders: Vec<Built>,
    watches: Vec<Watch>,
}

impl Passes<'_, '_> {
    /// Each pass compiles what it names of the shared code, so the limits of one shader would not bound a pipeline's time.
    fn programs(&mut self) -> Vec<PassProgram> {
        self.build.builder.work = Work::default();
        let mut programs = Vec::new();
        for (index, pass) in self.file.bound.pipeline.passes.iter().enumerate() {
            programs.push(self.program(index));
            if self.build.builder.work.total > PIPELINE_WORK {
                let message =
                    format!("with this pass, the pipeline is past the limit of {PIPELINE_WORK} tokens and operations");
                let error = codes::TOO_MUCH_CODE.at(pass.span.in_file(&self.file.path), message);
                let error = error
                    .with_help("shared code counts again for each pass that uses it; later passes were not compiled");
                self.shaders.push(Built { diagnostics: vec![error], ..Built::default() });
                break;
            }
        }
        programs
    }

    fn program(&mut self, index: usize) -> PassProgram {
        let bound = &self.file.bound;
        let pass = &bound.pipeline.passes[index];
        let program = match (&bound.pass_faults[index], &pass.kind) {
            (Some(fault), _) => Err(fault.clone()),
            (None, PassKind::Clear(_) | PassKind::Copy) => Ok(PassProgram::Fixed),
            _ if !self.build.options.shaders => Err(NOT_COMPILED.to_owned()),
            (None, PassKind::Fullscreen(_) | PassKind::Compute(_)) => self.hlsl(index, pass),
            (None, PassKind::FullscreenMaterial(reference)) => self.post_process(pass, reference),
            (None, PassKind::Mesh(mesh)) => match mesh.material.as_ref().filter(|_| mesh.mode != MeshMode::Own) {
                Some(reference) => self
                    .material(reference)
                    .map(|_| PassProgram::Mesh { override_material: Some(reference.written.clone()) }),
                None => Ok(PassProgram::Mesh { override_material: None }),
            },
        };
        program.unwrap_or_else(|reason| PassProgram::Unavailable { reason })
    }

    fn material(&self, MaterialReference { written, .. }: &MaterialReference) -> Result<Arc<Material>, String> {
        let library = self.build.library;
        let path = library.find(written).map_err(|_| format!("the material `{written}` has no source"))?;
        let checked = library.check(&path);
        checked.material.clone().ok_or_else(|| match &checked.unchecked {
            Some(unchecked) => format!("only Unreal can build the material `{written}`: {}", unchecked.cause),
            None => format!("the material `{written}` has errors"),
        })
    }

    fn post_process(&mut self, pass: &Pass, reference: &MaterialReference) -> Result<PassProgram, String> {
        let material = self.material(reference)?;
        let Build { pipelines, builder, report, .. } = &mut *self.build;
        match material.post_process(&self.file.bound.pipeline, pass, pipelines, builder) {
            Ok(shader) => Ok(PassProgram::PostProcess { material: reference.written.clone(), shader }),
            Err(diagnostics) => {
                report.add_new(diagnostics);
                Err(format!("the material `{}` has errors", reference.written))
            }
        }
    }

    fn hlsl(&mut self, index: usize, pass: &Pass) -> Result<PassProgram, String> {
        let is_inline = !matches!(pass.code(), Some(PassCode::File { .. }));
        if is_inline && self.is_shared_code_refused() {
            return Err("the shared HLSL has errors".to_owned());
        }
        let request = self.code.request(pass, self.build.builder.sources)?;
        let mut built = self.build.builder.build(&request);
        let BoundFile { path, text, bound, .. } = self.file;
        PassContext { path, text, pipeline: &bound.pipeline, pass }.advise(&mut built, self.build.builder.sources);
        self.suppress(&mut built);
        let program = built.shader.as_ref().map(|(id, _)| PassProgram::Hlsl(*id));
        if let Some(watch) = self.build.options.watch.as_ref().filter(|watch| built.files.contains(&watch.path)) {
            self.watch(index, request, watch);
        }
        self.shaders.push(built);
        program.ok_or_else(|| "its HLSL has errors".to_owned())
    }

    /// Returns whether the binder found an error in the shared code. Compiling that code would only repeat the error.
    fn is_shared_code_refused(&self) -> bool {
        self.file.bound.diagnostics.iter().any(|found| {
            found.is_error() && found.location.path == self.file.path && self.code.is_shared(found.location.span.start)
        })
    }

    /// Drops suppressed diagnostics. A suppressed error stays if nothing else explains why there is no shader.
    fn suppress(&self, built: &mut Built) {
        let is_silenced = |found: &Diagnostic| self.file.bound.file.suppressions.covers(found);
        let is_explained = built.shader.is_some()
            || built.diagnostics.iter().any(|found| found.stops_drawing() && !is_silenced(found));
        built.diagnostics.retain(|found| !is_silenced(found) || (found.stops_drawing() && !is_explained));
    }

    fn watch(&mut self, pass: usize, request: Request, watch: &Location) {
        if watch.path == self.file.path && !request.holds(watch) {
            return;
        }
        let watch = Some((watch.clone(), self.build.options.watch_choice));
        let built = self.build.builder.build(&Request { watch, ..request });
        if let (Some((shader, _)), Some(value)) = (built.shader, built.watched) {
            let shaders = WatchShaders::Pass { pipeline: self.file.path.clone(), pass, shader };
            self.watches.push(Watch { shaders, value });
        }
    }

    /// Checks shared code that no pass uses. Unreal does not compile it, so its errors become warnings.
    fn check_unused_shared_code(&mut self) {
        let is_inline = |pass: &Pass| pass.code().is_some_and(|code| !matches!(code, PassCode::File { .. }));
        let bound = &self.file.bound;
        if !self.build.options.shaders || bound.has_errors() || bound.pipeline.passes.iter().any(is_inline) {
            return;
        }
        let Some(request) = self.code.shared_request() else { return };
        let mut built = self.build.builder.build(&request);
        for error in built.diagnostics.iter_mut().filter(|found| found.is_error()) {
            error.reclassify(UNREACHED);
        }
        self.suppress(&mut built);
        self.shaders.push(built);
    }
}
