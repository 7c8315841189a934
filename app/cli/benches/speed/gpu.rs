//! GPU time: each stage of each base, more lights, and our WGSL beside WGSL written by hand.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context, ensure};
use passlab_compiler::{Compiler, Options};
use passlab_model::Word;
use passlab_model::abi::PassUniforms;
use passlab_model::assets::Texels;
use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::frame::Format;
use passlab_model::scene::{Base, SAMPLE_SCENE_FILE, SCENE_FILE};
use passlab_model::shader::{Layout, Shader, Source};
use passlab_renderer::plan::{BufferId, Stage, StepId};
use passlab_renderer::{Capture, DrawSettings, Gpu, Renderer, View};

use crate::{files, median};

const FRAMES: usize = 101;
const GOLDEN_ANGLE: f64 = 2.399_963;
const PIPELINE: &str = "A.dsp";
const OUTLINE: &str = include_str!("../../../../www/examples/outline/CP_Outline.dsp");
const MASK: &str = include_str!("../../../../www/examples/outline/M_Mask.dss");
const DEPTH_OF_FIELD: &str = include_str!("../../../../www/examples/depth-of-field/CP_DepthOfField.dsp");
const BARE: &str = "buffer B : RGBA16F(Export = true);
    pass Bare : fullscreen { read In = SceneColor; write Out = B; hlsl { Out = DreamPassSample(In, UV); } }";

/// A pipeline, one of its passes, and that pass as a WGSL programmer would write it.
const BY_HAND: [(&str, &str, &str); 3] = [
    (OUTLINE, "MeasureRows", include_str!("by_hand/measure_rows.wgsl")),
    (OUTLINE, "Paint", include_str!("by_hand/paint.wgsl")),
    (DEPTH_OF_FIELD, "Gather", include_str!("by_hand/gather.wgsl")),
];

pub fn run(size: &str) -> anyhow::Result<()> {
    let (width, height) = size.split_once('x').context("a size looks like 1920x1080")?;
    let bench = Bench { gpu: pollster::block_on(Gpu::new())?, size: [width.parse()?, height.parse()?] };
    println!("{} at {size}, medians of {FRAMES} frames", bench.gpu.adapter.get_info().name);

    let bare = bench.measure(compile(BARE), "Bare")?.time;
    for base in Base::ALL {
        let steps = bench.measure(compile_in(OUTLINE, &format!("base = '{base}'")), "Paint")?.steps;
        steps.iter().for_each(|(step, time)| println!("{time:9.4} ms  {step}"));
        let total: f64 = steps.iter().map(|(_, time)| time).sum();
        println!("{total:9.4} ms  in all for {base}: {:.1} bare fullscreen passes of {bare:.4} ms", total / bare);
    }
    for radius in [400, 2000] {
        let [few, many] = [6, 60].map(|count| bench.lighting(count, radius));
        let (few, many) = (few?, many?);
        println!("Lighting, 6 and 60 lights of {radius} cm: {few:.2} and {many:.2} ms, {:.1} times", many / few);
    }

    for (pipeline, pass, wgsl) in BY_HAND {
        let ours = bench.measure(compile(pipeline), pass)?;
        let by_hand = bench.measure(with_wgsl(compile(pipeline), pass, wgsl)?, pass)?;
        let pairs = ours.written.values.as_flattened().iter().zip(by_hand.written.values.as_flattened());
        ensure!(
            pairs.into_iter().all(|(a, b)| (a - b).abs() <= 0.01 * a.abs().max(1.0)),
            "the two versions of {pass} differ"
        );
        println!(
            "{pass}: ours {:.4} ms, by hand {:.4} ms ({:+.1}%)",
            ours.time,
            by_hand.time,
            (ours.time / by_hand.time - 1.0) * 100.0
        );
    }
    Ok(())
}

fn compile(pipeline: &str) -> CompiledProject {
    compile_in(pipeline, SAMPLE_SCENE_FILE)
}

fn compile_in(pipeline: &str, scene: &str) -> CompiledProject {
    let files = files(&[(PIPELINE, pipeline), ("M_Mask.dss", MASK), (SCENE_FILE, scene)]);
    Compiler::new().compile(&files, &Options::default())
}

struct Bench {
    gpu: Gpu,
    size: [u32; 2],
}

struct Measured {
    steps: Vec<(StepId, f64)>,
    /// Of the pass that was asked for.
    time: f64,
    written: Texels,
}

impl Bench {
    /// The lighting's time with lights that are spread evenly over the courtyard.
    fn lighting(&self, count: u32, radius: u32) -> anyhow::Result<f64> {
        let mut scene = SAMPLE_SCENE_FILE.to_owned();
        for index in 0..count {
            let (y, x) = (f64::from(index) * GOLDEN_ANGLE).sin_cos();
            let reach = 900.0 * ((f64::from(index) + 0.5) / f64::from(count)).sqrt();
            write!(scene, "\n[[light]]\nposition = [{:.0}, {:.0}, 150]\nradius = {radius}", x * reach, y * reach)?;
        }
        let steps = self.measure(compile_in(BARE, &scene), "Bare")?.steps;
        Ok(steps.iter().find(|(step, _)| *step == StepId::Stage(Stage::Lighting)).context("nothing was lit")?.1)
    }

    fn measure(&self, project: CompiledProject, pass: &str) -> anyhow::Result<Measured> {
        let passes = &project.pipelines.first().context("the pipeline has errors")?.description.passes;
        let target = &passes.iter().find(|found| found.name == pass).context("no such pass")?.writes[0].buffer;
        let step = StepId::pass(&PIPELINE.into(), pass);
        let capture = Capture { buffer: BufferId::named(&PIPELINE.into(), target), after: Some(step.clone()) };

        let mut renderer = Renderer::new(&self.gpu);
        renderer.set_project(Arc::new(project));
        let mut settings = DrawSettings { pipeline: Some(PIPELINE.into()), measure: true, ..DrawSettings::default() };
        let mut view = View::new(self.size);
        let mut frames = Vec::new();
        for _ in 0..FRAMES {
            view.advance(1.0 / 60.0);
            let feedback = renderer.draw(&mut view, &settings)?.feedback.context("no feedback")?;
            frames.push(pollster::block_on(feedback)?.milliseconds);
        }
        let time_of = |step: &StepId| {
            median(
                frames.iter().flatten().filter(|(other, _)| other == step).map(|(_, time)| f64::from(*time)).collect(),
            )
        };
        ensure!(!frames[0].is_empty(), "this adapter has no timestamps");

        settings.captures.push(capture);
        let image = renderer.draw(&mut view, &settings)?.captures.remove(0).context("nothing was captured")?;
        let errors = self.gpu.take_errors();
        ensure!(errors.is_empty(), "{errors:#?}");
        Ok(Measured {
            steps: frames[FRAMES - 1].iter().map(|(step, _)| (step.clone(), time_of(step))).collect(),
            time: time_of(&step),
            written: pollster::block_on(renderer.read_back(&image))?,
        })
    }
}

/// Swaps the pass's shader for `body`, which finds the same resources under plain names.
fn with_wgsl(mut project: CompiledProject, pass: &str, body: &str) -> anyhow::Result<CompiledProject> {
    let pipeline = &mut project.pipelines[0];
    let index = pipeline.description.passes.iter().position(|found| found.name == pass).context("no such pass")?;
    let PassProgram::Hlsl(id) = &mut pipeline.programs[index] else { anyhow::bail!("{pass} is not an HLSL pass") };
    let ours = &project.shaders[id];

    let mut wgsl = "struct Uniforms {\n".to_owned();
    for member in PassUniforms::MEMBERS {
        let ty = member
            .ty
            .array_length
            .map_or(member.ty.wgsl.to_owned(), |length| format!("array<{}, {length}>", member.ty.wgsl));
        writeln!(wgsl, "{}: {ty},", member.name)?;
    }
    wgsl += "}\n";
    for resource in &ours.resources {
        let declaration = match (&resource.source, resource.layout) {
            (Source::Pass, _) => "<uniform> uniforms: Uniforms".to_owned(),
            (Source::Input(index), _) => format!(" input{index}: texture_2d<f32>"),
            (Source::Sampler { .. }, _) => " linear_clamp: sampler".to_owned(),
            (Source::Output(_), Layout::StorageTexture(format)) => {
                let format = if format == Format::Rgba16F { "rgba16float" } else { "rgba8unorm" };
                format!(" output: texture_storage_2d<{format}, write>")
            }
            _ => continue,
        };
        writeln!(wgsl, "@group(0) @binding({}) var{declaration};", resource.binding)?;
    }
    let shader = Shader { wgsl: wgsl + body, entry: "main".to_owned(), ..Shader::clone(ours) };
    *id = shader.id();
    project.shaders.insert(*id, Arc::new(shader));
    Ok(project)
}
