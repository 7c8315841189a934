//! How long the compiler takes to answer an edit in a large project.

use passlab_compiler::editor::Editor;
use passlab_compiler::{Compiler, Options};
use passlab_model::source::Files;

use crate::projects::{self, PASSES};
use crate::{median, milliseconds};

const ROUNDS: usize = 15;

pub fn run() -> anyhow::Result<()> {
    for (place, in_files, pass_file) in [("blocks", false, "A.dsp"), ("files", true, "P0.usf")] {
        println!("{PASSES} passes in {place}, and one include of 3,000 lines");
        let mut project = Project::open(projects::passes_with_one_include(PASSES, in_files), playground());
        project.measure("a key in one pass", pass_file, "Pixel), 1.0", |round| format!("Pixel), 1.{round}1"));
        project.measure("a comment in the include", "Lib.ush", "number 2.", |round| format!("number {round}!"));
        project
            .measure("a number in a function that one pass calls", "Lib.ush", "* 2.5", |round| format!("* 2.{round}1"));
        let line = "float3 Inner = Filter1(";
        project.measure("a half-typed line there", "Lib.ush", line, |round| format!("float Half{round} = Col\n{line}"));
        project
            .measure("no change while the include is broken", "Lib.ush", line, |_| format!("float Half = Col\n{line}"));
        let offset = project.files["Lib.ush"].find("Weight > 0.5").expect("the library has it") as u32;
        project.measure_query("a hover in the include", |editor| editor.hover("Lib.ush", offset).is_some());
        project.measure_query("a completion there", |editor| editor.complete("Lib.ush", offset).is_some());
    }

    println!("48 passes in blocks, and the same include");
    Project::open(projects::passes_with_one_include(48, false), playground());

    let only = |paths: &[&str]| Options { only: Some(paths.iter().map(|&path| path.into()).collect()), ..playground() };
    for (scope, options) in [("all of them", playground()), ("only the open files", only(&["A.dsp", "Lib.dsh"]))] {
        println!("1,990 materials and one header of 112 kB, {scope}");
        let mut project = Project::open(projects::materials_with_one_header(1990), options);
        project.measure("a key in the pipeline", "A.dsp", "1.0", |round| format!("1.{round}1"));
        project.measure("a key in the header", "Lib.dsh", "* 2.5", |round| format!("* 2.{round}1"));
    }
    Ok(())
}

fn playground() -> Options {
    Options { keep_last_good: true, ..Options::default() }
}

fn report(name: &str, time: f64) {
    println!("  {name}: {time:.2} ms");
}

struct Project {
    compiler: Compiler,
    files: Files,
    options: Options,
}

impl Project {
    fn open(files: Files, options: Options) -> Self {
        let mut project = Self { compiler: Compiler::new(), files, options };
        report("the first compile", milliseconds(|| project.assert_compiles()));
        project
    }

    fn assert_compiles(&mut self) {
        assert_eq!(self.compiler.compile(&self.files, &self.options).diagnostics, []);
    }

    fn measure_query(&mut self, name: &str, is_answered: impl Fn(&Editor) -> bool) {
        let round = |_| milliseconds(|| assert!(is_answered(&self.compiler.editor(&self.files))));
        report(name, median((0..ROUNDS).map(round).collect()));
    }

    /// Replaces the first `old` of a file in each round, and restores the file afterwards.
    fn measure(&mut self, name: &str, path: &str, old: &str, new: impl Fn(usize) -> String) {
        let original = self.files[path].clone();
        assert!(original.contains(old), "{path} has no `{old}`");
        let round = |round| {
            self.files.insert(path.into(), original.replacen(old, &new(round), 1).into());
            milliseconds(|| drop(self.compiler.compile(&self.files, &self.options)))
        };
        report(name, median((0..ROUNDS).map(round).collect()));
        self.files.insert(path.into(), original);
        self.assert_compiles();
    }
}
