//! A project with the way that it is looked at, to and from a link.

use passlab_link::{Link, PLUGINS_KEY, ROOT_KEY};
use passlab_model::order::Gather;
use passlab_model::roots::PluginPlaces;
use passlab_model::source::{Files, stem};
use passlab_protocol::Blobs;

use crate::documents::{Contents, read_tunings, write_tunings};
use crate::saving::SavedView;

/// The key of a link that holds the project's name.
const NAME: &str = "name";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub contents: Contents,
    pub view: SavedView,
}

impl Project {
    pub fn new(contents: Contents) -> Self {
        Self { contents, view: SavedView::default() }.completed()
    }

    /// Notes the source root that it came from, which an export then keeps.
    pub fn with_root(mut self, root: Option<String>) -> Self {
        self.view.keys.extend(root.map(|root| (ROOT_KEY.to_owned(), root.into())));
        self
    }

    /// Notes where its plugins lay, which an export keeps too.
    pub fn with_plugins(mut self, places: &PluginPlaces) -> Self {
        if !places.is_empty() {
            self.view.keys.insert(PLUGINS_KEY.to_owned(), serde_json::json!(places));
        }
        self
    }

    /// Fills in the name, the open file and the pipeline where they are missing or name no such file.
    fn completed(self) -> Self {
        let Self { mut contents, view } = self;
        let open_files = view.open_files().completed(&contents);
        if contents.name.trim().is_empty() {
            contents.name = open_files.pipeline.as_deref().map_or("Untitled", stem).to_owned();
        }
        Self { contents, view: SavedView::new(open_files, view.keys) }
    }

    /// The names of the values that cannot be read are added to `unreadable`.
    pub fn from_link(mut link: Link, unreadable: &mut Vec<String>) -> Self {
        let pipeline = link.running().map(Into::into);
        let tunings = read_tunings(&link.take_tuned_values(), unreadable).into();
        let Link { files, open, assets, mut view, .. } = link;
        let contents = Contents {
            name: view.remove(NAME).as_ref().and_then(|name| name.as_str()).unwrap_or_default().to_owned(),
            files: files.into_iter().map(|(path, text)| (path.into(), text.into())).gather::<Files>().into(),
            blobs: assets.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).gather::<Blobs>().into(),
            tunings,
        };
        Self { contents, view: SavedView { open: Some(open.into()), pipeline, keys: view } }.completed()
    }

    pub fn into_link(self) -> Link {
        let Self { contents, view: SavedView { open, pipeline, keys: mut view } } = self;
        view.insert(NAME.to_owned(), contents.name.into());
        let mut link = Link {
            files: contents.files.iter().map(|(path, text)| (path.to_string(), text.to_string())).gather(),
            assets: contents.blobs.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).gather(),
            pipeline: pipeline.filter(|path| Some(path) != open.as_ref()).map(|path| path.to_string()),
            open: open.as_deref().unwrap_or_default().to_owned(),
            view,
        };
        link.set_tuned_values(write_tunings(&contents.tunings));
        link
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::{Change, Tuning};

    fn project(open: &str, pipeline: Option<&str>) -> Project {
        let files = ["A.dss", "B.dsp", "C.dsp"].map(|path| (path.to_owned(), String::new())).into();
        let link = Link { files, open: open.to_owned(), pipeline: pipeline.map(str::to_owned), ..Link::default() };
        Project::from_link(link, &mut Vec::new())
    }

    #[test]
    fn the_named_pipeline_runs_else_the_open_one_else_the_first() {
        let runs = |open, pipeline| project(open, pipeline).view.pipeline.unwrap().to_string();
        assert_eq!(runs("B.dsp", Some("C.dsp")), "C.dsp");
        assert_eq!(runs("B.dsp", Some("C")), "C.dsp");
        assert_eq!(runs("C.dsp", Some("A.dss")), "C.dsp");
        assert_eq!(runs("A.dss", None), "B.dsp");
        assert_eq!(project("Gone.dsp", None).view.open.as_deref(), Some("B.dsp"));
    }

    #[test]
    fn a_project_survives_a_link_with_the_values_of_every_pipeline() {
        let mut project = project("A.dss", Some("C.dsp"));
        project.contents.name = "效果".to_owned();
        for (path, weight) in [("B.dsp", 0.25), ("C.dsp", 0.5)] {
            project.contents.apply(&Change::Tune(path.into(), Tuning { weight: Some(weight), ..Tuning::default() }));
        }
        assert_eq!(Project::from_link(project.clone().into_link(), &mut Vec::new()), project);
    }
}
