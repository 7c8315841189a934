//! The owner of what the user has open: the tabs, the pipeline and the scene that run, the selection, and what is
//! watched and traced.

use leptos::prelude::*;
use passlab_model::scene::{is_scene_file, scene_file};
use passlab_model::source::{FileKind, FilePath, Location, Span, difference};
use passlab_model::trace::TraceTarget;
use passlab_model::watch::WatchChoice;
use passlab_protocol::query::Probes;

use crate::documents::{Applied, Change, Contents, Documents, is_pipeline};
use crate::notices::Notices;

/// A project with no more text files than this opens with a tab for each.
const TABS_AT_START: usize = 4;

#[derive(Clone, Copy)]
pub struct Workspace {
    documents: Documents,
    notices: Notices,
    tabs: RwSignal<Vec<FilePath>>,
    open: RwSignal<Option<FilePath>>,
    pipeline: RwSignal<Option<FilePath>>,
    /// It outlasts its file, so that the choice comes back when a deletion is undone.
    scene: RwSignal<Option<FilePath>>,
    selection: RwSignal<Option<Location>>,
    watch: RwSignal<Option<Location>>,
    watch_choice: RwSignal<WatchChoice>,
    traced: RwSignal<Option<TraceTarget>>,
    focus_request: RwSignal<Option<FocusRequest>>,
}

/// Asks the editor to take the focus.
#[derive(Clone)]
pub struct FocusRequest {
    pub select: Option<Location>,
}

/// The file in the editor, and the pipeline that runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenFiles {
    pub open: Option<FilePath>,
    pub pipeline: Option<FilePath>,
}

impl OpenFiles {
    /// Fills in each where it is missing or names no such file.
    pub fn completed(self, contents: &Contents) -> Self {
        let open = self.open.filter(|path| contents.has_file(path));
        let mut candidates = self.pipeline.iter().chain(&open).chain(contents.files.keys());
        let pipeline = candidates.find(|path| is_pipeline(path) && contents.files.contains_key(*path)).cloned();
        Self { open: open.or_else(|| pipeline.clone()).or_else(|| contents.paths().next().cloned()), pipeline }
    }
}

impl Workspace {
    pub fn new(documents: Documents, notices: Notices) -> Self {
        let workspace = Self {
            documents,
            notices,
            tabs: RwSignal::default(),
            open: RwSignal::default(),
            pipeline: RwSignal::default(),
            scene: RwSignal::default(),
            selection: RwSignal::default(),
            watch: RwSignal::default(),
            watch_choice: RwSignal::default(),
            traced: RwSignal::default(),
            focus_request: RwSignal::default(),
        };
        documents.listen(move |applied| workspace.follow(applied));
        workspace
    }

    pub fn tabs(self) -> Vec<FilePath> {
        self.tabs.get()
    }

    /// The file in the editor.
    pub fn open(self) -> Option<FilePath> {
        self.open.get()
    }

    /// The `.dsp` that runs: the one opened last.
    pub fn pipeline(self) -> Option<FilePath> {
        self.pipeline.get()
    }

    /// The scene file that the user chose in place of `scene.toml`, while the project has it.
    pub fn scene(self) -> Option<FilePath> {
        let is_other_scene = |path: &FilePath| FileKind::of(path) == Some(FileKind::Scene) && !is_scene_file(path);
        self.scene.get().filter(|path| is_other_scene(path) && self.documents.has_text(path))
    }

    /// The file of the scene that runs. The project need not have it yet.
    pub fn scene_file(self) -> FilePath {
        self.scene().unwrap_or_else(|| scene_file(&self.documents.paths()))
    }

    pub fn choose_scene(self, path: Option<FilePath>) {
        self.scene.set(path);
    }

    pub fn open_files(self) -> OpenFiles {
        OpenFiles { open: self.open(), pipeline: self.pipeline() }
    }

    /// The editor's selection, which is empty at a bare cursor.
    pub fn selection(self) -> Option<Location> {
        self.selection.get()
    }

    /// The expression that the compiler is to watch. It moves with the text as that is edited.
    pub fn watch(self) -> Option<Location> {
        self.watch.get()
    }

    pub fn watch_choice(self) -> WatchChoice {
        self.watch_choice.get()
    }

    pub fn probes(self) -> Probes {
        Probes { watch: self.watch(), watch_choice: self.watch_choice(), trace: self.traced.get() }
    }

    pub fn focus_request(self) -> Option<FocusRequest> {
        self.focus_request.get()
    }

    /// Starts afresh in the project that has just been opened.
    pub fn reset(self, open_files: OpenFiles, has_every_tab: bool) {
        let contents = self.documents.contents();
        let OpenFiles { open, pipeline } = open_files.completed(&contents);
        let mut tabs = Vec::from_iter(pipeline.clone());
        if has_every_tab || contents.files.len() <= TABS_AT_START {
            tabs.extend(contents.files.keys().filter(|path| Some(*path) != pipeline.as_ref()).cloned());
        }
        tabs.extend(open.clone().filter(|open| !tabs.contains(open)));
        self.tabs.set(tabs);
        self.open.set(open);
        self.pipeline.set(pipeline);
        self.selection.set(None);
        self.watch.set(None);
    }

    /// Shows a file in the editor. A pipeline also starts to run.
    pub fn open_file(self, path: &FilePath) {
        if !self.tabs.read_untracked().contains(path) {
            self.tabs.write().push(path.clone());
        }
        if is_pipeline(path) && self.pipeline.read_untracked().as_ref() != Some(path) {
            self.pipeline.set(Some(path.clone()));
        }
        self.open.set(Some(path.clone()));
    }

    pub fn close_tab(self, path: &FilePath) {
        let Some(index) = self.tabs.read_untracked().iter().position(|tab| tab == path) else { return };
        self.tabs.write().remove(index);
        if self.open.read_untracked().as_ref() == Some(path) {
            match self.tabs.with_untracked(|tabs| tabs.get(index).or(tabs.last()).cloned()) {
                Some(neighbour) => self.open_file(&neighbour),
                None => self.open.set(None),
            }
        }
    }

    /// Opens the file and selects the span.
    pub fn reveal(self, location: &Location) {
        if self.documents.contents().text(&location.path).is_none() {
            return self.notices.info(format!("{} is not a file of this project.", location.path));
        }
        self.open_file(&location.path);
        self.focus_request.set(Some(FocusRequest { select: Some(location.clone()) }));
    }

    pub fn focus_editor(self) {
        self.focus_request.set(Some(FocusRequest { select: None }));
    }

    /// Only the editor calls it, to say what is selected there.
    pub fn report_selection(self, selection: Location) {
        self.selection.set(Some(selection));
    }

    /// Watches the selection, or stops if that is watched already.
    pub fn toggle_watch(self) {
        let selection = self.selection.get_untracked();
        self.watch_choice.set(WatchChoice::default());
        self.watch.update(|watch| *watch = selection.filter(|selected| watch.as_ref() != Some(selected)));
    }

    pub fn choose_watched(self, change: impl FnOnce(&mut WatchChoice)) {
        self.watch_choice.update(change);
    }

    pub fn trace(self, target: Option<TraceTarget>) {
        self.traced.set(target);
    }

    pub fn stop_watching(self) {
        self.watch.maybe_update(|watch| watch.take().is_some());
    }

    fn follow(self, &Applied { is_open, transaction, before, after, .. }: &Applied) {
        if !is_open {
            return;
        }
        for change in &transaction.changes {
            if let Change::Move(moves) = change {
                self.follow_moves(moves);
            }
        }
        if transaction.changes.iter().any(|change| matches!(change, Change::Put(..))) {
            self.tabs.write().retain(|path| after.has_file(path));
            let OpenFiles { open, pipeline } = self.open_files().completed(after);
            self.pipeline.set(pipeline);
            match open {
                Some(path) => self.open_file(&path),
                None => self.open.set(None),
            }
        }
        if let Some(path) = transaction.shows.as_ref().filter(|path| after.has_file(path)) {
            self.open_file(path);
        }
        if let Some(watched) = self.watch.get_untracked() {
            let texts = before.text(&watched.path).zip(after.text(&watched.path));
            let span = texts.and_then(|(old, new)| follow_span(watched.span, &old, &new));
            if span != Some(watched.span) {
                self.watch.set(span.map(|span| span.in_file(&watched.path)));
            }
        }
    }

    fn follow_moves(self, moves: &[(FilePath, FilePath)]) {
        let follow = |path: &mut FilePath| {
            if let Some((_, new)) = moves.iter().find(|(old, _)| old == path) {
                *path = new.clone();
            }
        };
        self.tabs.write().iter_mut().for_each(follow);
        self.open.write().iter_mut().for_each(follow);
        self.pipeline.write().iter_mut().for_each(follow);
        self.scene.write().iter_mut().for_each(follow);
    }
}

/// Where `span` is after `old` became `new`; `None` if the change crosses one of its ends or leaves nothing of it.
pub fn follow_span(span: Span, old: &str, new: &str) -> Option<Span> {
    let changed = difference(old, new).span;
    let moved = |offset: u32| (offset + new.len() as u32).checked_sub(old.len() as u32);
    let Span { start, end } = span;
    let followed = if end <= changed.start {
        span
    } else if start >= changed.end {
        Span { start: moved(start)?, end: moved(end)? }
    } else if start <= changed.start && end >= changed.end {
        Span { start, end: moved(end)? }
    } else {
        return None;
    };
    (followed.start < followed.end && new.get(followed.range()).is_some()).then_some(followed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_follows_its_text() {
        let old = "x = Sum * 2;";
        let after = |new: &'static str| follow_span(Span::new(4, 11), old, new).map(|span| &new[span.range()]);
        assert_eq!(after("// 中\nx = Sum * 2;"), Some("Sum * 2"));
        assert_eq!(after("x = Sum * 2; y"), Some("Sum * 2"));
        assert_eq!(after("x = Sum * 0.2;"), Some("Sum * 0.2"));
        assert_eq!(after("x = ;"), None);
        assert_eq!(after("x * 2;"), None);
    }
}
