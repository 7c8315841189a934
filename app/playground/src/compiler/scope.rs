//! What a large project compiles at every key, and how that joins what a check of all of it found earlier.

use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Files};

use crate::documents::is_pipeline;
use crate::workspace::OpenFiles;

/// A project with more than either of these is large. `docs/playground.md` gives them.
const MOST_PIPELINES: usize = 4;
const MOST_DREAMSHADER_FILES: usize = 32;

/// Of the whole project, as it was at some time.
pub struct Checked {
    pub files: Arc<Files>,
    pub diagnostics: Vec<Diagnostic>,
}

fn is_dreamshader(path: &str) -> bool {
    use FileKind::*;
    matches!(FileKind::of(path), Some(Pipeline | Material | Instance | Header))
}

/// The pipeline that runs and the open file, to which the compiler adds the scene and all that they need. `None` for a
/// small project, which is compiled whole.
pub fn first_files(files: &Files, OpenFiles { open, pipeline }: OpenFiles) -> Option<Vec<FilePath>> {
    let has_over = |most: usize, test: fn(&str) -> bool| files.keys().filter(|path| test(path)).nth(most).is_some();
    let is_large = has_over(MOST_DREAMSHADER_FILES, is_dreamshader) || has_over(MOST_PIPELINES, is_pipeline);
    let open = open.filter(|path| is_dreamshader(path) && Some(path) != pipeline.as_ref());
    is_large.then(|| pipeline.into_iter().chain(open).collect())
}

/// The check has the last word on the text that it saw. While it is behind, it speaks only of files that have not changed
/// since, and that the compile of `first` has not spoken of.
pub fn all_diagnostics(
    files: &Arc<Files>,
    first: &[FilePath],
    found: &[Diagnostic],
    checked: &Checked,
) -> Vec<Diagnostic> {
    if Arc::ptr_eq(files, &checked.files) {
        return checked.diagnostics.clone();
    }
    let mut covered: Vec<&FilePath> = first.iter().chain(found.iter().map(|it| &it.location.path)).collect();
    covered.dedup();
    let still_holds = |diagnostic: &&Diagnostic| {
        let path = &diagnostic.location.path;
        let is_unchanged = files.get(path).zip(checked.files.get(path)).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        is_unchanged && !covered.contains(&path)
    };
    found.iter().chain(checked.diagnostics.iter().filter(still_holds)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use passlab_model::diagnostic::{Code, Rule, Severity};
    use passlab_model::source::Span;

    use super::*;

    fn materials(count: usize) -> Files {
        (0..count).map(|index| (format!("M{index}.dss").into(), "".into())).collect()
    }

    #[test]
    fn only_a_large_project_is_compiled_in_part() {
        let place = |open: &str| OpenFiles { open: Some(open.into()), pipeline: Some("A.dsp".into()) };
        assert_eq!(first_files(&materials(32), place("M0.dss")), None);
        assert_eq!(first_files(&materials(33), place("M0.dss")), Some(vec!["A.dsp".into(), "M0.dss".into()]));
        assert_eq!(first_files(&materials(33), place("Other.toml")), Some(vec!["A.dsp".into()]));
    }

    #[test]
    fn an_earlier_check_counts_only_for_files_that_are_as_it_saw_them() {
        let rule = Rule { code: Code::Pl(1), severity: Severity::Error, is_still_drawn: false, summary: "" };
        let error = |index: usize, text: &str| rule.at(Span::default().in_file(&format!("M{index}.dss").into()), text);
        let checked =
            Checked { files: materials(4).into(), diagnostics: (0..4).map(|index| error(index, "old")).collect() };
        let mut files = Files::clone(&checked.files);
        files.insert("M1.dss".into(), "edited".into());
        let (first, found) = (["M0.dss".into()], [error(2, "new")]);
        assert_eq!(all_diagnostics(&files.into(), &first, &found, &checked), [error(2, "new"), error(3, "old")]);
        assert_eq!(all_diagnostics(&checked.files, &first, &found, &checked), checked.diagnostics);
    }
}
