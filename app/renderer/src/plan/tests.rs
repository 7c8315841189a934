use std::sync::Arc;

use passlab_compiler::{Compiler, Options};
use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Requirement, ViewKind};
use passlab_model::pipeline::FilterTerm;
use passlab_model::source::Files;

use super::*;
use crate::prepared::PreparedProject;
use crate::{Capture, DeviceLimits, DrawSettings, View};

const CUBE: &str = "[[object]]\nmesh = \"cube\"\n";
const CLEAR: &str = "buffer B : R8; pass P : clear { write B; }";

/// `CP.dsp` is the pipeline that runs, unless `settings` names another.
fn plan_with(files: &[(&str, &str)], settings: DrawSettings) -> Plan {
    let files: Files =
        [("scene.toml", "")].iter().chain(files).map(|&(path, text)| (path.into(), text.into())).collect();
    let project = Compiler::new().compile(&files, &Options::default());
    assert_eq!(project.diagnostics.iter().find(|diagnostic| diagnostic.is_error()), None);
    let mut prepared = PreparedProject::new(DeviceLimits::default());
    prepared.set_project(Arc::new(project));
    let frame_inputs = prepared.frame_inputs(&mut View::new([64, 64])).unwrap();
    let settings = DrawSettings { pipeline: settings.pipeline.or(Some("CP.dsp".into())), ..settings };
    Plan::clone(&prepared.schedule(&frame_inputs, &settings).plan)
}

fn plan(pipeline: &str, scene: &str) -> Plan {
    plan_with(&[("CP.dsp", pipeline), ("scene.toml", scene)], DrawSettings::default())
}

fn running(plan: &Plan, passes: bool) -> Vec<String> {
    let steps = plan.steps.iter().filter(|step| step.skipped.is_none());
    steps.filter(|step| matches!(step.id, StepId::Pass { .. }) == passes).map(|step| step.id.to_string()).collect()
}

fn runs(plan: &Plan, stage: Stage) -> bool {
    plan.step(&StepId::Stage(stage)).unwrap().skipped.is_none()
}

fn skip_of(plan: &Plan, pass: &str) -> Option<Skip> {
    plan.step(&StepId::pass(&"CP.dsp".into(), pass)).unwrap().skipped.clone()
}

fn activation(pipeline: &str, keys: &str) -> String {
    format!("[[activation]]\npipeline = \"{pipeline}\"\n{}\n", keys.replace(';', "\n"))
}

#[test]
fn pipelines_run_by_order_then_path_and_passes_by_point_then_declaration() {
    let two = "buffer B : R8; pass Late : clear { write B; } pass Later : clear { write B; }
               pass Early : clear { Injection = AfterOpaque; write B; }";
    let scene = ["A", "Z", "Z"].map(|name| activation(name, "priority = 5")).concat();
    let first = format!("#pragma pipeline(Order = -1)\n{CLEAR}");
    let files = [("CP.dsp", two), ("A.dsp", CLEAR), ("Z.dsp", &first), ("Idle.dsp", CLEAR), ("scene.toml", &scene)];
    let plan = plan_with(&files, DrawSettings::default());
    assert_eq!(running(&plan, true), ["CP.Early", "Z.P", "A.P", "CP.Late", "CP.Later"]);
    assert_eq!(plan.pipelines.iter().find(|run| run.name == "Idle").unwrap().off, Some(Off::NotActivated));
}

#[test]
fn overrides_blend_in_by_ascending_priority_and_the_largest_weight_wins() {
    let pipeline = "uniform float F = 0; uniform float2 V = float2(1, 1); uniform int I = 1; uniform bool B = false;";
    let scene = activation("CP", "priority = 2; weight = 0.25; overrides = { F = 100, I = 3, B = false }")
        + &activation("CP", "priority = 1; weight = 0.5; overrides = { F = 8, V = [3, 5], I = 2, B = true }");
    let plan = plan(pipeline, &scene);
    let values: Vec<_> = plan.pipelines[0].parameters.iter().map(|(_, value)| value.clone()).collect();
    assert_eq!(values, [Value::Float(vec![28.0]), Value::Float(vec![2.0, 3.0]), Value::Int(2), Value::Bool(true)]);
    assert_eq!(plan.pipelines[0].weight, 0.5);
}

#[test]
fn the_settings_win_over_activations() {
    let overrides = [("F", Value::Int(7)), ("I", Value::Float(vec![0.5])), ("Nope", Value::Int(1))]
        .map(|(name, value)| (name.to_owned(), value));
    let settings = DrawSettings { weight: Some(0.75), overrides: overrides.into(), ..DrawSettings::default() };
    let scene = activation("CP", "weight = 0.5; overrides = { F = 2 }");
    let plan = plan_with(&[("CP.dsp", "uniform float F; uniform int I;"), ("scene.toml", &scene)], settings);
    assert_eq!((plan.pipelines[0].weight, &plan.pipelines[0].parameters[0].1), (0.75, &Value::Float(vec![7.0])));
    assert!(plan.warnings[0].contains("it is of type float, but the parameter is of type int"), "{:?}", plan.warnings);
    assert_eq!(plan.warnings[1], "CP has no parameter `Nope` to override");
}

#[test]
fn a_volume_fades_over_its_blend_radius() {
    for (camera, radius, weight) in [("[100, 0, 0]", 0, 0.5), ("[130, 140, 0]", 200, 0.375), ("[101, 0, 0]", 0, 0.0)] {
        let volume = format!("weight = 0.5; volume = {{ extent = [100, 100, 100], blend_radius = {radius} }}");
        let run =
            plan(CLEAR, &format!("[camera]\nposition = {camera}\n{}", activation("CP", &volume))).pipelines.remove(0);
        assert_eq!((run.weight, run.off), (weight, (weight == 0.0).then_some(Off::ZeroWeight)));
    }
}

#[test]
fn a_pipeline_is_off_for_its_views_its_requirements_or_its_switch() {
    let cases = [
        ("Order = 0", "kind = \"SceneCapture\"", Some(Off::ViewKind(ViewKind::SceneCapture))),
        ("Views = SceneCapture", "kind = \"SceneCapture\"", None),
        ("Requires = PostProcess", "post_process = false", Some(Off::Lacks(Requirement::PostProcess))),
        ("Requires = SceneResolve", "scene_resolve = false", Some(Off::Lacks(Requirement::SceneResolve))),
        ("Requires = CustomStencil", "custom_stencil = false", Some(Off::Lacks(Requirement::CustomStencil))),
        ("Requires = CustomStencil", "post_process = false", None),
        ("Enabled = On", "", Some(Off::Disabled("On".to_owned()))),
    ];
    for (pragma, view, off) in cases {
        let plan =
            plan(&format!("#pragma pipeline({pragma})\nuniform bool On = false; {CLEAR}"), &format!("[view]\n{view}"));
        assert_eq!(skip_of(&plan, "P"), off.map(Skip::PipelineOff), "{pragma}");
    }
}

#[test]
fn a_view_skips_the_points_that_it_lacks() {
    let points = [
        "AfterBasePass",
        "BeforePostProcess",
        "PostProcess.TranslucencyAfterDOF",
        "PostProcess.AfterFXAA",
        "EndOfView",
    ];
    let passes =
        points.iter().enumerate().map(|(n, point)| format!("pass P{n} : clear {{ Injection = {point}; write B; }}"));
    let pipeline = format!("buffer B : R8; {}", passes.collect::<String>());
    let cases = [
        ("effects = []", vec![]),
        ("path_traced = true", vec![0]),
        ("scene_resolve = false", vec![1]),
        ("separate_translucency = false", vec![2]),
        ("post_process = false", vec![2, 3]),
    ];
    for (view, expected) in cases {
        let plan = plan(&pipeline, &format!("[view]\n{view}"));
        let unreached =
            (0..points.len()).filter(|n| matches!(skip_of(&plan, &format!("P{n}")), Some(Skip::NotReached(_))));
        assert_eq!(unreached.collect::<Vec<_>>(), expected, "{view}");
    }
}

#[test]
fn the_frame_has_every_stage_once_in_the_declared_order() {
    let steps: Vec<StepId> = plan("", "").steps.into_iter().map(|step| step.id).collect();
    assert_eq!(steps, Stage::ALL.iter().copied().map(StepId::Stage).collect::<Vec<_>>());
}

#[test]
fn a_stage_runs_only_if_something_reads_what_it_writes() {
    let scene = format!("[view]\neffects = []\n[sun]\nshadows = false\n{CUBE}stencil = 1");
    assert_eq!(running(&plan("", &scene), false), ["Depth prepass", "Base pass", "Lighting", "Tonemapper"]);

    let reader = "buffer B : R8; pass P : fullscreen { write B; hlsl { B = CalcSceneCustomStencil(uint2(Pixel)); } }";
    assert!(runs(&plan(reader, &scene), Stage::CustomDepth));
    assert!(runs(&plan("", CUBE), Stage::Velocity), "TAA reads it");
    let captures = vec![Capture { buffer: BuiltIn::GBufferF.into(), after: None }];
    assert!(runs(
        &plan_with(&[("scene.toml", &scene)], DrawSettings { captures, ..Default::default() }),
        Stage::Tangents
    ));

    let replaced = plan("pass P : clear { Injection = PostProcess.ReplaceTonemapper; write SceneColor; }", CUBE);
    let skip = |stage| replaced.step(&StepId::Stage(stage)).unwrap().skipped.clone();
    assert_eq!([skip(Stage::Bloom), skip(Stage::Tonemap)], [Some(Skip::Unused), Some(Skip::Replaced)]);
}

#[test]
fn the_dump_gives_versions_and_reasons() {
    let pipeline = "uniform bool On = false; buffer A : R8(History = true); buffer B : R8;
        pass One : clear { write A; } pass Two : clear { Enabled = On; write A; }
        pass Three : copy { read A; write B; } pass Four : copy { read A.Previous; write B; }";
    let dump = plan(pipeline, "").to_string();
    let lines: Vec<_> = dump.lines().filter(|line| line.contains("CP")).collect();
    let expected = [
        "pipeline CP: run at weight 1",
        "pass CP.One at BeforePostProcess: run; writes A#1",
        "pass CP.Two at BeforePostProcess: skipped: Enabled = On is false",
        "pass CP.Three at BeforePostProcess: run; reads A#1; writes B#1",
        "pass CP.Four at BeforePostProcess: run; reads A.Previous; writes B#2",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn work_that_cannot_be_seen_gets_a_note() {
    let pipeline = "buffer B : R8(Export = true); pass P : mesh { Filter = List(L); write Output0 = B; }";
    let expected = [
        Note::UnreadExport { pipeline: "CP.dsp".into(), buffer: "B".to_owned() },
        Note::SelectsNothing {
            step: StepId::pass(&"CP.dsp".into(), "P"),
            terms: vec![FilterTerm::List("L".to_owned())],
        },
    ];
    assert_eq!(plan(pipeline, CUBE).notes, expected);

    let reader =
        "export void M(inout material m) { m.BaseColor = UE.DreamPassBuffer(Pipeline = \"CP\", Buffer = \"B\").rgb; }";
    let scene = format!("{CUBE}material = \"M\"\nlists = [\"L\"]\nalive = [5, 6]");
    assert_eq!(
        plan_with(&[("CP.dsp", pipeline), ("M.dss", reader), ("scene.toml", &scene)], Default::default()).notes,
        []
    );
}

#[test]
fn more_than_the_device_has_is_an_error_that_says_how_much() {
    let compute =
        |keys: &str, code: &str| format!("buffer B : R8; pass P : compute {{ {keys} write B; hlsl {{ {code} }} }}");
    let shared = |threads: u32, floats: u32| {
        let body = "S[I] = I; GroupMemoryBarrierWithGroupSync(); B[uint2(I, 0)] = S[1];";
        compute(
            "",
            &format!(
                "groupshared float S[{floats}]; [numthreads({threads}, 1, 1)] void Main(uint I : SV_GroupIndex) {{ {body} }}"
            ),
        )
    };
    let huge = (0..3).map(|n| format!("buffer B{n} : RGBA32F(Size = int2(8192, 8192));")).collect();
    let cases = [
        ("buffer B : R8(Size = int2(16384, 1));".to_owned(), "buffer B is 16384x1, but this device allows 8192"),
        (huge, "3072 MiB of textures, but the limit is 2048 MiB"),
        (shared(512, 512), "512 threads in a group, but this device allows 256"),
        (shared(64, 8192), "32768 bytes of groupshared memory, but this device allows 16384"),
        (compute("Dispatch = int2(600000, 1);", "B[Id.xy] = 1;"), "75000 thread groups along one axis"),
        (compute("Dispatch = int3(4096, 4096, 4096);", "B[Id.xy] = 1;"), "dispatches 68719476736 threads"),
        (compute("", "B[Id.xy] += 1;").replace("R8", "R8(Size = int2(4096, 4096))"), "bytes to read an output"),
    ];
    for (pipeline, expected) in cases {
        let errors = plan(&pipeline, "").errors();
        assert!(matches!(&errors[..], [only] if only.contains(expected)), "{errors:?} lacks `{expected}`");
    }
}

#[test]
fn a_pass_that_cannot_run_is_skipped_even_if_its_error_is_suppressed() {
    let pipeline = "#pragma disable_error(DSH7328)\npass P : copy { read SceneColor; write SceneDepth; }";
    assert!(matches!(skip_of(&plan(pipeline, ""), "P"), Some(Skip::Unavailable(why)) if why.contains("SceneDepth")));
}
