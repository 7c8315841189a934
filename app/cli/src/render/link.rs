//! Makes what a playground link shows again. An option on the command line wins over the link's own key.

use anyhow::{Context, ensure};
use passlab_link::{Link, Tuning, ViewState};
use passlab_model::compiled::{CompiledPipeline, CompiledProject};
use passlab_model::pipeline::Value;
use passlab_model::scene::Condition;
use passlab_model::source::FilePath;
use passlab_renderer::inspect::DisplayOptions;
use passlab_renderer::plan::saved_names::{buffer_id, step_id};
use passlab_renderer::{Capture, DrawSettings};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::options::FrameOptions;
use super::subject::Subject;
use super::values::{self, Viewpoint};
use crate::arguments::ProjectOptions;
use crate::console;
use crate::verbs::{share, unpack};
use crate::workspace::Workspace;

/// Messages show it as the folder of a link's files.
const FOLDER: &str = "<link>";

/// Whether the argument is a link, or `-` for the one on standard input.
pub fn is_link(argument: &str) -> bool {
    let is_address = argument.contains("://") || Link::parse(argument) != Err(passlab_link::Error::NotALink);
    argument == "-" || (is_address && !std::path::Path::new(argument).exists())
}

/// What the link's author saw, apart from the files.
pub struct SharedView {
    pub pipeline: FilePath,
    tuning: Tuning,
    keys: ViewState,
}

#[derive(Deserialize)]
struct Inspection {
    buffer: String,
    after: Option<String>,
    #[serde(default)]
    style: DisplayOptions,
}

pub fn open(address: &str, options: &ProjectOptions) -> anyhow::Result<(Workspace, SharedView)> {
    ensure!(options.root.is_none(), "a link holds its own files, so --root does not apply to it");
    let mut link = unpack::read_link(address)?;
    let pipeline = link.running().context("the link holds no pipeline")?.to_owned();
    let tuning = link.take_tuned_values().remove(&pipeline).unwrap_or_default();
    let workspace = Workspace::in_memory(FOLDER, share::files_in(&link), options);
    Ok((workspace, SharedView { pipeline: pipeline.into(), tuning, keys: link.view }))
}

impl SharedView {
    /// A file on disk comes with no view, so this changes no option.
    pub fn of_file(pipeline: FilePath) -> Self {
        Self { pipeline, tuning: Tuning::default(), keys: ViewState::new() }
    }

    fn key<T: DeserializeOwned>(&self, key: &str) -> anyhow::Result<Option<T>> {
        let value = self.keys.get(key).filter(|value| !value.is_null()).map(T::deserialize).transpose();
        value.with_context(|| format!("the link's `{key}` cannot be read"))
    }

    pub fn is_paused(&self) -> anyhow::Result<bool> {
        Ok(self.key("paused")?.unwrap_or(false))
    }

    pub fn frame_options(&self, mut options: FrameOptions) -> anyhow::Result<FrameOptions> {
        let camera = self.key::<Viewpoint>("camera")?;
        ensure!(camera.is_none_or(|camera| camera.is_valid()), "the link's `camera` looks nowhere");
        options.camera = options.camera.or(camera);
        options.scene = options.scene.or(self.key(passlab_link::SCENE_KEY)?);
        if let (None, Some(time)) = (options.time, self.key::<f64>("time")?) {
            ensure!(values::is_time(time), "the link's `time` is out of range");
            // The playground starts a frame early, so that the frame at the link's time has motion to show.
            let starts_early = options.frames.is_none() && time >= 1.0 / options.fps;
            options.time = Some(if starts_early { time - 1.0 / options.fps } else { time });
            options.frames = if starts_early { Some(2) } else { options.frames };
        }
        Ok(options)
    }

    pub fn apply(
        &self,
        settings: &mut DrawSettings,
        project: &CompiledProject,
        pipeline: &CompiledPipeline,
    ) -> anyhow::Result<()> {
        let Tuning { values, weight } = &self.tuning;
        ensure!(values.is_object() || values.is_null(), "the link's `values` cannot be read");
        for (name, json) in values.as_object().into_iter().flatten() {
            // An edit can leave a value behind, which the playground ignores too.
            match tuned_value(name, json, pipeline) {
                Some(value) => _ = settings.overrides.entry(name.clone()).or_insert(value),
                None => console::warn(format!("the link's value of `{name}` fits no uniform, so it is ignored")),
            }
        }
        settings.weight = weight.as_f64().filter(|weight| (0.0..=1.0).contains(weight)).map(|weight| weight as f32);
        ensure!(settings.weight.is_some() || weight.is_null(), "the link's `weight` is not between 0 and 1");
        let off = self.key::<Vec<String>>("off")?.unwrap_or_default();
        settings.passes_off = off.iter().map(|name| step_id(name, &self.pipeline)).collect();
        let conditions = self.key::<Vec<Condition>>("conditions")?;
        settings.conditions = conditions.map(|more| [&project.scene.view.conditions[..], &more].concat());
        Ok(())
    }

    pub fn subject(&self) -> anyhow::Result<Subject> {
        let Some(Inspection { buffer, after, style }) = self.key("inspect")? else { return Ok(Subject::default()) };
        let after = after.map(|name| step_id(&name, &self.pipeline));
        Ok(Subject { capture: Capture { buffer: buffer_id(&buffer, &self.pipeline), after }, display: style })
    }
}

/// Reads the value as `--set` would.
fn tuned_value(name: &str, json: &Json, pipeline: &CompiledPipeline) -> Option<Value> {
    let text = match json {
        Json::Null => "None".to_owned(),
        Json::String(asset) => asset.clone(),
        Json::Array(lanes) => lanes.iter().map(Json::to_string).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    };
    values::value(&text, pipeline.description.parameter(name)?.default.ty())
}
