mod changes;
mod damage;
mod engine_names;
mod externs;
mod groups;
mod headers;
mod incremental;
mod passes;
mod queries;
mod random_edits;
mod refusals;
mod scope;
mod shared_code;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::shader::{Shader, ShaderId};
use passlab_model::source::Files;

use crate::{Compiler, Options, SceneChoice};

/// A project that is compiled again after each edit.
struct Workspace {
    compiler: Compiler,
    files: Files,
    options: Options,
    project: CompiledProject,
}

impl Workspace {
    fn with(options: Options, files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        let mut workspace = Self { compiler: Compiler::new(), files, options, project: CompiledProject::default() };
        workspace.compile();
        workspace
    }

    fn new(files: &[(&str, &str)]) -> Self {
        Self::with(Options { scene: SceneChoice::NotDrawn, ..Options::default() }, files)
    }

    /// Returns how many shaders had to be compiled.
    fn compile(&mut self) -> usize {
        let before = self.runs()[0];
        self.project = self.compiler.compile(&self.files, &self.options);
        self.runs()[0] - before
    }

    /// How many shaders have been compiled so far, and how often shared code has been checked.
    fn runs(&self) -> [usize; 2] {
        self.compiler.caches.shaders.runs.counts
    }

    #[track_caller]
    fn edit(&mut self, path: &str, old: &str, new: &str) -> usize {
        let text = self.files.get_mut(path).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        *text = text.replacen(old, new, 1).into();
        self.compile()
    }

    /// Each diagnostic as its code and the text that it underlines.
    fn said(&self) -> Vec<String> {
        let text = |path, range| self.files.get(path).map_or("", |text| &text[range]);
        let said = self.project.diagnostics.iter();
        said.map(|found| format!("{} {}", found.code, text(&found.location.path, found.location.span.range())))
            .collect()
    }

    #[track_caller]
    fn assert_says(&self, expected: &[&str]) {
        assert_eq!(self.said(), expected, "{:?}", self.project.diagnostics);
    }

    /// Of the passes of the first pipeline.
    fn shader_ids(&self) -> Vec<ShaderId> {
        let id = |program: &PassProgram| match program {
            PassProgram::Hlsl(shader) | PassProgram::PostProcess { shader, .. } => Some(*shader),
            _ => None,
        };
        self.project.pipelines[0].programs.iter().filter_map(id).collect()
    }

    fn shader(&self, pass: usize) -> &Shader {
        &self.project.shaders[&self.shader_ids()[pass]]
    }
}

/// A pipeline with one pass, which reads `In` and writes `Out`.
fn one_pass(kind: &str, statements: &str) -> String {
    format!("pass P : {kind} {{ read In = SceneDepth; write Out = SceneColor; param Gain = 2.0;\n{statements}\n}}")
}
