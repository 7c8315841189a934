//! Writing the panels' changes into source files, each as one undo step.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::{SAMPLE_SCENE_FILE, Scene};
use passlab_model::source::{FilePath, Span, TextEdit, apply_edits};
use passlab_protocol::Query;

use super::Viewer;

pub const SCENE_FILE: &str = "scene.toml";

pub type Change<T> = Box<dyn Fn(&mut T)>;

impl Viewer {
    /// Changes the pipeline that runs now, even if another does by the time that it is written.
    pub fn edit_pipeline(self, change: Change<Pipeline>) {
        let path = self.app.pipeline.get_untracked();
        self.in_turn(async move {
            let (path, project) = (path?, untrack(|| self.project())?);
            let mut wanted = project.pipeline(&path)?.description.clone();
            change(&mut wanted);
            let edits = self.ask_for_edits(&path, Query::Adopt(path.clone(), Box::new(wanted))).await?;
            self.app.apply_edits(&path, &edits);
            Some(())
        });
    }

    /// Gives a mesh pass of the pipeline that runs a filter, as it was typed.
    pub fn edit_filter(self, pass: String, filter: String) {
        let path = self.app.pipeline.get_untracked();
        self.in_turn(async move {
            let path = path?;
            let edits = self.ask_for_edits(&path, Query::WriteFilter { path: path.clone(), pass, filter }).await?;
            self.app.apply_edits(&path, &edits);
            Some(())
        });
    }

    /// A project without a scene file gets one, which builds on the sample scene.
    pub fn edit_scene(self, change: Change<Scene>) {
        self.in_turn(async move {
            let mut wanted = Scene::clone(&untrack(|| self.project())?.scene);
            change(&mut wanted);
            let (path, written) = (FilePath::from(SCENE_FILE), self.app.text(SCENE_FILE));
            let text = written.clone().unwrap_or_else(|| SAMPLE_SCENE_FILE.into());
            let mut edits = self.ask_for_edits(&path, Query::EditScene(text.clone(), Box::new(wanted))).await?;
            if written.is_none() {
                edits = vec![TextEdit { span: Span::default(), text: apply_edits(&text, &edits) }];
            }
            self.app.apply_edits(&path, &edits);
            Some(())
        });
    }

    /// Each edit starts from what the one before it compiled to, or it would take that one back.
    fn in_turn(self, edit: impl Future<Output = Option<()>> + 'static) {
        *self.edits_under_way.write() += 1;
        let (editing, project) = (self.editing.get_value(), self.app.compiler.project.get_value());
        spawn_local(async move {
            let _turn = editing.lock().await;
            self.compiler_caught_up().await;
            if project != self.app.compiler.project.get_value() || edit.await.is_none() {
                self.edit_refused.notify();
            }
            self.compiler_caught_up().await;
            *self.edits_under_way.write() -= 1;
        });
    }

    async fn compiler_caught_up(self) {
        TimeoutFuture::new(0).await;
        while self.app.compiler.busy.get_untracked() {
            TimeoutFuture::new(10).await;
        }
    }

    /// `None` if there is nothing to change, or the user has been told why it cannot be done.
    async fn ask_for_edits(self, path: &str, query: Query) -> Option<Vec<TextEdit>> {
        let answer = self.app.ask::<Result<Vec<TextEdit>, String>>(query).await?;
        let tell = |cause| self.app.notices.error(format!("{path} was not changed: {cause}"));
        answer.map_err(tell).ok().filter(|edits| !edits.is_empty())
    }
}
