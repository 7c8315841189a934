//! How time and memory grow with ten times the source, the passes and the objects.

use std::sync::Arc;

use passlab_compiler::{Compiler, Options};
use passlab_model::compiled::CompiledProject;
use passlab_model::source::Files;
use passlab_renderer::{DrawSettings, Gpu, Renderer, View};

use crate::{files, median, memory, milliseconds};

pub fn run() -> anyhow::Result<()> {
    let gpu = pollster::block_on(Gpu::new())?;
    let compile_time = |files: &Files| median((0..9).map(|_| milliseconds(|| drop(compile(files)))).collect());
    compare("compile, functions", 300, |count| compile_time(&functions(count)));
    compare("compile, passes", 20, |count| compile_time(&passes(count)));
    compare("compile, objects", 1000, |count| compile_time(&objects(count)));
    compare("CPU time of a frame, passes", 20, |count| frame_time(&gpu, &passes(count)));
    compare("CPU time of a frame, objects", 1000, |count| frame_time(&gpu, &objects(count)));
    Ok(())
}

fn compare(name: &str, count: usize, measure: impl Fn(usize) -> f64) {
    let [(time, memory), (tenfold_time, tenfold_memory)] = [count, count * 10].map(|count| {
        let (time, bytes) = memory::with_peak(|| measure(count));
        (time, bytes as f64 / 1e6)
    });
    println!(
        "{name}, {count} to {}: {time:.2} to {tenfold_time:.2} ms (x{:.1}), {memory:.1} to {tenfold_memory:.1} MB (x{:.1})",
        count * 10,
        tenfold_time / time,
        tenfold_memory / memory,
    );
}

fn compile(files: &Files) -> CompiledProject {
    let project = Compiler::new().compile(files, &Options::default());
    assert_eq!(project.diagnostics.iter().find(|diagnostic| diagnostic.is_error()), None);
    project
}

/// From `advance` to the submit. The wait for the GPU is not counted.
fn frame_time(gpu: &Gpu, files: &Files) -> f64 {
    let mut renderer = Renderer::new(gpu);
    renderer.set_project(Arc::new(compile(files)));
    let settings = DrawSettings { pipeline: Some("A.dsp".into()), measure: true, ..DrawSettings::default() };
    let mut view = View::new([32, 32]);
    let mut frame = |_| {
        let mut feedback = None;
        let time = milliseconds(|| {
            view.advance(1.0 / 60.0);
            feedback = renderer.draw(&mut view, &settings).expect("the scene fits the device").feedback;
        });
        feedback.map(pollster::block_on);
        time
    };
    median((0..15).map(&mut frame).collect())
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn functions(count: usize) -> Files {
    let definitions = repeat(count, |index| {
        format!("float4 F{index}(float2 P) {{ float S = sin(P.x * {index}); return S > P.y ? S : P.xyxy; }}\n")
    });
    let calls = repeat(count, |index| format!("Out += F{index}(UV);\n"));
    let pipeline =
        format!("hlsl {{ {definitions} }}\npass P : fullscreen {{ write Out = SceneColor; hlsl {{ {calls} }} }}");
    files(&[("A.dsp", &pipeline), ("scene.toml", "")])
}

fn passes(count: usize) -> Files {
    let pass = |index| {
        format!(
            "pass P{index} : fullscreen {{ read In = SceneColor; write Out = SceneColor; hlsl {{ Out = In[Pixel] + {index}; }} }}\n"
        )
    };
    files(&[("A.dsp", &repeat(count, pass)), ("scene.toml", "")])
}

fn objects(count: usize) -> Files {
    let object = |index| {
        format!("[[object]]\nname = \"O{index}\"\nmesh = \"cube\"\nposition = [{index}, 0, 0]\nspin = [0, 0, 30]\n")
    };
    files(&[("A.dsp", ""), ("scene.toml", &repeat(count, object))])
}
