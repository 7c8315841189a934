//! A project as a value, apart from the page.

use passlab_link::Link;
use passlab_model::source::{FileKind, FilePath, Files, stem};
use passlab_protocol::Blobs;

use crate::state::ViewState;

/// The key of a link that holds the project's name.
const NAME: &str = "name";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub name: String,
    pub files: Files,
    pub blobs: Blobs,
    pub open: Option<FilePath>,
    pub pipeline: Option<FilePath>,
    pub view: ViewState,
}

impl Project {
    /// Fills in the name, the open file and the pipeline where they are missing or name no such file.
    pub fn completed(mut self) -> Self {
        let is_pipeline = |path: &FilePath| is_pipeline(path) && self.files.contains_key(path);
        let open = self.open.filter(|path| self.files.contains_key(path) || self.blobs.contains_key(path));
        let candidates = self.pipeline.iter().chain(&open).chain(self.files.keys());
        self.pipeline = candidates.into_iter().find(|path| is_pipeline(path)).cloned();
        self.open = open.or_else(|| self.pipeline.clone()).or_else(|| self.files.keys().next().cloned());
        if self.name.trim().is_empty() {
            self.name = self.pipeline.as_deref().map_or("Untitled", stem).to_owned();
        }
        self
    }

    pub fn into_link(self) -> Link {
        let mut view = self.view;
        view.insert(NAME.to_owned(), self.name.into());
        Link {
            files: self.files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect(),
            assets: self.blobs.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect(),
            pipeline: self.pipeline.filter(|path| Some(path) != self.open.as_ref()).map(|path| path.to_string()),
            open: self.open.as_deref().unwrap_or_default().to_owned(),
            view,
        }
    }
}

impl From<Link> for Project {
    fn from(Link { files, open, pipeline, assets, mut view }: Link) -> Self {
        // `dsc` and other writers may name a pipeline as `scene.toml` does.
        let pipeline = pipeline.and_then(|name| {
            files
                .keys()
                .find(|path| **path == name)
                .or_else(|| files.keys().find(|path| is_pipeline(path) && stem(path) == name))
        });
        Self {
            name: view.remove(NAME).as_ref().and_then(|name| name.as_str()).unwrap_or_default().to_owned(),
            pipeline: pipeline.map(|path| path.as_str().into()),
            files: files.into_iter().map(|(path, text)| (path.into(), text.into())).collect(),
            blobs: assets.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect(),
            open: Some(open.into()),
            view,
        }
    }
}

pub fn is_pipeline(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Pipeline)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project(open: &str, pipeline: Option<&str>) -> Project {
        let files = ["A.dss", "B.dsp", "C.dsp"].map(|path| (path.to_owned(), String::new())).into();
        let link = Link { files, open: open.to_owned(), pipeline: pipeline.map(str::to_owned), ..Link::default() };
        Project::from(link).completed()
    }

    #[test]
    fn the_named_pipeline_runs_else_the_open_one_else_the_first() {
        let runs = |open, pipeline| project(open, pipeline).pipeline.unwrap().to_string();
        assert_eq!(runs("B.dsp", Some("C.dsp")), "C.dsp");
        assert_eq!(runs("B.dsp", Some("C")), "C.dsp");
        assert_eq!(runs("C.dsp", Some("A.dss")), "C.dsp");
        assert_eq!(runs("A.dss", None), "B.dsp");
        assert_eq!(project("Gone.dsp", None).open.as_deref(), Some("B.dsp"));
    }

    #[test]
    fn a_project_survives_a_link() {
        let project = Project { name: "效果".to_owned(), ..project("A.dss", Some("C.dsp")) };
        assert_eq!(Project::from(project.clone().into_link()).completed(), project);
    }
}
