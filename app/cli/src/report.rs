//! Prints diagnostics and results, and counts them.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use passlab_model::diagnostic::{Diagnostic, Rule, Severity};
use passlab_model::source::{LineIndex, Location, Span};

use crate::console::Stream;
use crate::disk;
use crate::workspace::Workspace;

pub struct Report<'a> {
    workspace: &'a Workspace,
    stream: Stream,
    on_terminal: bool,
    /// How often each diagnostic was printed, by source root. A broken material that several sources share is reported
    /// once, but a diagnostic that one source has twice is printed twice.
    seen: HashMap<(PathBuf, Diagnostic), usize>,
}

impl<'a> Report<'a> {
    /// Reports to standard output, as the verbs of DreamShader's own `dsc` do.
    pub fn to_stdout(workspace: &'a Workspace) -> Self {
        Self::new(workspace, Stream::Stdout)
    }

    /// Reports to standard error, for verbs that write data to standard output.
    pub fn to_stderr(workspace: &'a Workspace) -> Self {
        Self::new(workspace, Stream::Stderr)
    }

    fn new(workspace: &'a Workspace, stream: Stream) -> Self {
        let mut report = Self { workspace, on_terminal: stream.is_terminal(), stream, seen: HashMap::new() };
        report.enter(workspace);
        report
    }

    /// Switches to another source root, in which the paths of later diagnostics are resolved. What kept `--all`
    /// from finding its sources is reported here, so that no verb can overlook it.
    pub fn enter(&mut self, workspace: &'a Workspace) {
        self.workspace = workspace;
        self.accept(workspace.search_errors());
    }

    pub fn line(&mut self, text: impl Display) {
        self.stream.line(text);
    }

    pub fn add(&mut self, diagnostic: &Diagnostic) {
        self.accept(std::slice::from_ref(diagnostic));
    }

    /// Reports the diagnostics, and returns true if none is an error.
    pub fn accept(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let workspace = self.workspace;
        let key = |diagnostic: &Diagnostic| (workspace.root().to_owned(), diagnostic.clone());
        let placed = diagnostics.iter().map(|diagnostic| workspace.placed(diagnostic));
        let new: Vec<Diagnostic> = placed.filter(|each| !self.seen.contains_key(&key(each))).collect();
        for of_one_file in new.chunk_by(|a, b| a.location.path == b.location.path) {
            let path = &of_one_file[0].location.path;
            let text = workspace.shown_text(path).unwrap_or_default();
            let (shown, lines) = (workspace.shown(path), LineIndex::new(&text));
            for each in of_one_file {
                *self.seen.entry(key(each)).or_default() += 1;
                self.line(if self.on_terminal { self.as_snippet(each) } else { self.as_line(each, &shown, &lines) });
            }
        }
        !diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Reports something about a whole file, whose path is absolute or from the source root.
    pub fn add_for_file(&mut self, rule: Rule, file: impl AsRef<Path>, message: impl Display) {
        let root = self.workspace.root();
        let path = disk::relative(root, &root.join(file));
        self.add(&rule.at(Span::default().in_file(&path), format!("{message:#}")));
    }

    /// Writes a file, and reports a failure under `rule`.
    pub fn write(&mut self, rule: Rule, file: &Path, bytes: impl AsRef<[u8]>) -> bool {
        disk::write(file, bytes).map_err(|error| self.add_for_file(rule, disk::absolute(file), error)).is_ok()
    }

    pub fn count(&self, is_counted: impl Fn(&Diagnostic) -> bool) -> usize {
        self.seen.iter().filter(|((_, diagnostic), _)| is_counted(diagnostic)).map(|(_, times)| times).sum()
    }

    pub fn succeeded(&self) -> bool {
        self.count(Diagnostic::is_error) == 0
    }

    /// Prints the last line that scripts look for.
    pub fn finish(mut self, verb: &str, counts: impl Display) -> bool {
        let succeeded = self.succeeded();
        self.line(format!("DreamShader {verb}: {counts}. RESULT={}", if succeeded { "OK" } else { "FAILED" }));
        succeeded
    }

    fn as_line(&self, diagnostic: &Diagnostic, shown: &str, lines: &LineIndex) -> String {
        let Diagnostic { code, location, message, help, .. } = diagnostic;
        let place = lines.position(location.span.start);
        let help = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "note",
        };
        let line = format!("{shown}({},{}): {code}: {severity}: {message}{help}", place.line, place.column);
        line.replace(char::is_control, " ")
    }

    fn as_snippet(&self, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let mut group = annotate_snippets::Group::with_title(
            level.primary_title(&diagnostic.message).id(diagnostic.code.to_string()),
        );
        let labels = diagnostic.labels.iter().map(|label| (&label.location, AnnotationKind::Context, &*label.message));
        for (Location { path, span }, kind, message) in
            [(&diagnostic.location, AnnotationKind::Primary, "")].into_iter().chain(labels)
        {
            let shown = self.workspace.shown(path);
            group =
                match self.workspace.shown_text(path).filter(|text| span.end > 0 && text.get(span.range()).is_some()) {
                    Some(text) => group.element(
                        Snippet::source(text.to_string())
                            .path(shown)
                            .annotation(kind.span(span.range()).label(message)),
                    ),
                    None => group.element(annotate_snippets::Origin::path(shown)),
                };
        }
        let group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if std::env::var_os("NO_COLOR").is_some() { Renderer::plain() } else { Renderer::styled() };
        renderer.render(&[group]) + "\n"
    }
}
