//! `dsc trace`: draws as `render` does, and then prints what one pixel or thread of the last frame did.

mod json;
mod lines;
mod text;

use anyhow::bail;
use clap::Args;
use passlab_model::Word;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::source::FilePath;
use passlab_model::trace::{Number, TraceTarget};
use passlab_renderer::plan::{Stage, StepId};
use passlab_renderer::trace::{Comparison, trace};
use passlab_renderer::{DrawSettings, Renderer, View};

use self::lines::Lines;
use super::values;
use crate::console;
use crate::workspace::Workspace;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    options: TraceOptions,
    #[command(flatten, next_help_heading = "As in `render`")]
    render: super::Arguments,
}

#[derive(Args)]
pub struct TraceOptions {
    /// The pass to trace; "Base pass" and "Translucency pass" trace the scene's materials
    #[arg(long, value_name = "NAME")]
    pass: String,
    /// The pixel of the pass's first target, or the thread of a compute pass
    #[arg(long, value_name = "X,Y[,Z]", value_parser = values::invocation)]
    at: [u32; 3],
    /// Print the steps as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    super::render(&arguments.render, Some(&arguments.options))
}

impl TraceOptions {
    pub fn target(&self, pipeline: &FilePath) -> TraceTarget {
        let stage = Stage::parse(&self.pass).and_then(|stage| StepId::Stage(stage).trace_target());
        stage.unwrap_or_else(|| TraceTarget::Pass { pipeline: pipeline.clone(), pass: self.pass.clone() })
    }

    /// Fails before anything is drawn if the pipeline has no such pass.
    pub fn check(&self, pipeline: &CompiledPipeline) -> anyhow::Result<()> {
        let names = || pipeline.description.passes.iter().map(|pass| &*pass.name);
        let is_pass = matches!(self.target(&pipeline.path), TraceTarget::Pass { .. });
        if is_pass && !names().any(|name| name == self.pass) {
            return Err(values::unknown(&pipeline.description, "pass", &self.pass, names()));
        }
        Ok(())
    }

    /// Traces the frame that the view is at.
    pub fn print(
        &self,
        renderer: &mut Renderer,
        view: &mut View,
        settings: &DrawSettings,
        workspace: &Workspace,
        pipeline: &FilePath,
    ) -> anyhow::Result<()> {
        let traced = pollster::block_on(trace(renderer, view, settings, self.at));
        let errors = renderer.gpu().take_errors();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n"));
        }
        let (traced, step) = (traced?, StepId::from(&self.target(pipeline)));
        let lines = Lines::of(&traced.trace, workspace);
        match self.json {
            true => json::print(&traced, &lines),
            false => text::print(&traced, &lines, &step, self.at),
        }
        if traced.trace.is_cut {
            console::warn(format!("the trace is cut after {} steps, as its record is full", traced.trace.steps.len()));
        }
        for Comparison { buffer, texel: [x, y], traced, real, .. } in traced.comparisons.iter().filter(|it| !it.agrees)
        {
            console::warn(format!(
                "the traced run left {} in {} at {x},{y}, but the real one left {}; the code may depend on rounding, \
                 on a NaN or on the order of threads",
                texel_text(*traced),
                buffer.name(),
                texel_text(*real),
            ));
        }
        Ok(())
    }
}

fn texel_text(channels: [f32; 4]) -> String {
    format!("({})", channels.map(|channel| Number::Float(channel).to_string()).join(", "))
}
