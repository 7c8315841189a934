//! Random pipelines across kinds, points, formats and sizes. Each that the compiler accepts must run without a
//! validation error, and give the same picture twice.

use std::sync::Arc;

use passlab_compiler::{Compiler, Options};
use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Injection};
use passlab_model::pipeline::{Blend, Cull};
use passlab_model::source::Files;
use passlab_renderer::plan::{BufferId, StepId};
use passlab_renderer::{Capture, DeviceLimits, Renderer};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::buffers::color_formats;
use crate::harness::{GPU, Lab, material, object, slab};

const PIPELINES: usize = 12;
const PASSES: usize = 8;
const BUFFERS: usize = 6;
const SIZES: [&str; 5] =
    ["Resolution = Render", "Resolution = Render", "Resolution = Output", "Scale = 0.5", "Size = int2(7, 3)"];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn buffer(&mut self) -> String {
        match self.below(8) {
            0 => "SceneColor".to_owned(),
            1 => self.pick(BuiltIn::ALL).to_string(),
            _ => format!("B{}", self.below(BUFFERS)),
        }
    }

    fn declarations(&mut self) -> String {
        let formats: Vec<_> = color_formats().collect();
        let mut text = format!("buffer Z : Depth32({});\n", self.pick(&["Scale = 1", "Scale = 2"]));
        for n in 0..BUFFERS {
            let extra = self.pick(&["", ", History = true", ", Export = true", ", History = true, Clear = 0.5"]);
            text += &format!("buffer B{n} : {}({}{extra});\n", self.pick(&formats), self.pick(&SIZES));
        }
        text
    }

    /// Only likely to be valid: the compiler is the judge.
    fn pass(&mut self, number: usize) -> String {
        let (kind, body) = match self.below(9) {
            0 => ("clear", format!("Value = 0.25; write {};", self.pick(&["Z", "B0", "SceneColor", "GBufferA"]))),
            1 => ("copy", format!("read {}; write {};", self.buffer(), self.buffer())),
            2 => ("fullscreen", format!("Material = \"PP\"; read In = {}; write {};", self.buffer(), self.buffer())),
            3 | 4 => ("mesh", self.mesh()),
            5 | 6 => ("fullscreen", self.hlsl(&["O# = V;", "if (Pixel.x > 2) discard; O# = V;"])),
            _ => ("compute", self.hlsl(&["O#[Id.xy] = V;", "O#[Id.xy] += V;"])),
        };
        format!("pass P{number} : {kind} {{ Injection = {}; {body} }}\n", self.pick(Injection::ALL))
    }

    fn mesh(&mut self) -> String {
        let mut text = format!(
            "Filter = Layer(A) | Stencil(1); Material = \"M\"; Mode = {}; Depth = {}; Blend = {}; Cull = {}; Nanite = {};",
            self.pick(&["Override", "OwnOrOverride"]),
            self.pick(&["None", "TestScene", "Own(Z)"]),
            self.pick(Blend::ALL),
            self.pick(Cull::ALL),
            self.pick(&["Skip", "StencilMask", "AssignStencil(9)"]),
        );
        let first = self.below(4);
        for slot in first..=first + self.below(4 - first) {
            text += &format!(" write Output{slot} = {};", self.buffer());
        }
        text
    }

    fn hlsl(&mut self, stores: &[&str]) -> String {
        let helper = self.pick(&[
            "0",
            "CalcSceneDepth(float2(0.5, 0.5))",
            "CalcSceneColor(float2(0.5, 0.5)).r",
            "GetGBufferData(float2(0.5, 0.5)).Velocity.x",
        ]);
        let (mut bindings, mut code) = (String::new(), format!("float4 V = {helper};"));
        for n in 0..self.below(3) {
            bindings += &format!("read I{n} = {}{}; ", self.buffer(), self.pick(&["", "", ".Previous"]));
            code += &format!(" V += DreamPassSample(I{n}, float2(0.3, 0.6));");
        }
        for n in 0..=self.below(4) {
            bindings += &format!("write O{n} = {}; ", self.buffer());
            code += &self.pick(stores).replace('#', &n.to_string());
        }
        format!("{bindings}hlsl {{ {code} }}")
    }
}

fn project(dice: &mut Dice) -> Files {
    let output = "UE.DreamPassOutput(Output0 = 0.1, Output1 = 0.2, Output2 = 0.3, Output3 = 0.4);";
    let post = "m.EmissiveColor = UE.UserSceneTexture(UserSceneTexture = \"In\", bFiltered = true).Color.rgb;";
    let scene =
        format!("[view]\neffects = []\nscreen_percentage = {}\n[sun]\nshadows = false\n", dice.pick(&[100, 60]))
            + &slab("Own", [0.0, 0.0, 300.0], "layers = [\"A\"]; material = \"M\"; velocity = [0, 90, 0]")
            + &slab("Flagged", [-100.0, 150.0, 200.0], "stencil = 1; nanite = true")
            + &object("Skinned", "figure", "layers = [\"A\"]; position = [-200, -100, -90]");
    let files = [
        ("scene.toml", scene),
        ("M.dss", material("M", "", "", output)),
        ("PP.dss", material("PP", "Domain = PostProcess, bDisablePreExposureScale = true", "", post)),
        ("CP.dsp", dice.declarations()),
    ];
    let mut files: Files = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    let (mut compiler, options) = (Compiler::new(), Options { shaders: false, ..Options::default() });
    for number in 0..PASSES {
        let valid = files["CP.dsp"].clone();
        let accepted = (0..200).any(|_| {
            files.insert("CP.dsp".into(), format!("{valid}{}", dice.pass(number)).into());
            !compiler.compile(&files, &options).diagnostics.iter().any(|diagnostic| diagnostic.is_error())
        });
        assert!(accepted, "no pass could follow:\n{valid}");
    }
    files
}

#[test]
fn accepted_pipelines_run_without_validation_errors() {
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    let mut lab = Lab::pipeline("").sized([20, 12]);
    let (mut compiler, mut ran) = (Compiler::new(), 0);
    for round in 0..PIPELINES {
        if round == PIPELINES / 2 {
            (lab.renderer, lab.view) =
                (Renderer::with_limits(&GPU, DeviceLimits::default()), passlab_renderer::View::new([20, 12]));
        }
        let files = project(&mut dice);
        println!("{}", files["CP.dsp"]);
        let project = compiler.compile(&files, &Options::default());
        assert_eq!(project.diagnostics.iter().find(|diagnostic| diagnostic.is_error()), None);
        lab.renderer.set_project(Arc::new(project));
        let buffer = BufferId::named(&"CP.dsp".into(), &dice.buffer());
        lab.settings.captures = vec![Capture { buffer, after: Some(lab.pass_id("P3")) }];

        let plan = lab.step().plan();
        ran +=
            plan.steps.iter().filter(|step| matches!(step.id, StepId::Pass { .. }) && step.skipped.is_none()).count();
        let bits = |lab: &mut Lab| {
            lab.texels("SceneColor").values.into_iter().map(|texel| texel.map(f32::to_bits)).collect::<Vec<_>>()
        };
        assert_eq!(bits(&mut lab), bits(&mut lab));
    }
    assert_eq!(ran, PIPELINES * PASSES);
}
