//! Traces of each kind of pass, in a real frame.

use passlab_model::scene::Condition;
use passlab_model::trace::{Action, Scope, Step, TraceTarget};
use passlab_renderer::plan::BufferId;
use passlab_renderer::trace::{TraceError, Traced, find_writer, trace};

use crate::harness::{GPU, Lab, PLAIN, material, slab};

fn tracing(mut lab: Lab) -> Lab {
    lab.options.trace = Some(TraceTarget::Pass { pipeline: "CP.dsp".into(), pass: "P".to_owned() });
    lab.compile();
    lab
}

fn try_trace(lab: &mut Lab, [x, y]: [u32; 2]) -> Result<Traced, TraceError> {
    let scope = GPU.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let traced = pollster::block_on(trace(&mut lab.renderer, &mut lab.view, &lab.settings, [x, y, 0]));
    assert!(pollster::block_on(scope.pop()).inspect(|error| println!("{error}")).is_none());
    traced
}

#[track_caller]
fn agreeing_trace(lab: &mut Lab, at: [u32; 2]) -> Traced {
    let traced = try_trace(lab, at).unwrap();
    assert!(!traced.comparisons.is_empty() && traced.comparisons.iter().all(|it| it.agrees), "{traced:?}");
    traced
}

/// The steps but the inputs of a body, with a dot for each call and turn around them.
fn listing(Traced { trace, .. }: &Traced) -> Vec<String> {
    let spell = |step: &Step| {
        let text = match &step.action {
            Action::Variable { role: passlab_model::trace::Role::Input, .. } | Action::Leave { .. } => return None,
            Action::Variable { name, value, .. } => format!("{name} = {value}"),
            Action::Call { function } => format!("call {function}"),
            Action::Return(value) => format!("return {value}"),
            Action::Turn(turn) => format!("turn {turn}"),
            Action::Read { texture, texel, value, .. } => format!("read {} {texel:?} {value}", texture.name),
            Action::Write { texture, texel, value } => format!("write {} {texel:?} {value}", texture.name),
            Action::NonFinite { operator, .. } => format!("{operator} is not finite"),
            Action::Discard => "discard".to_owned(),
        };
        Some(".".repeat(trace.enclosing(step).count()) + &text)
    };
    trace.steps.iter().filter_map(spell).collect()
}

const RAMP: &str = "buffer Ramp : RG32F(Size = int2(8, 4)); buffer Out : RGBA32F;
    pass Fill : fullscreen { write Ramp; hlsl { Ramp = floor(Pixel).xyxy; } }\n";

#[test]
fn reads_say_where_they_landed_also_through_a_helper() {
    let code = "float A = In.SampleLevel(DP_PointClamp, UV, 0).x; A += In.Load(int3(9, 0, 0)).w;
        CalcSceneDepth(UV); Out = DreamPassSample(In, float2(2, 0.375));";
    let pipeline = format!("{RAMP}pass P : fullscreen {{ read In = Ramp; write Out; hlsl {{ {code} }} }}");
    let traced = agreeing_trace(&mut tracing(Lab::pipeline(&pipeline)), [20, 50]);
    let wanted = [
        "read Ramp [2, 3] (2, 3, 0, 1)",
        "A = 2",
        "read Ramp [9, 0] (0, 0, 0, 0)",
        "A = 2",
        "read SceneDepth [20, 50] (0, 0, 0, 1)",
        "read Ramp [7, 1] (7, 1, 0, 1)",
        "Out = (7, 1, 0, 1)",
    ];
    assert_eq!(listing(&traced), wanted);
    let helper = &traced.trace.steps[traced.trace.steps.len() - 3];
    assert!(pipeline[helper.location.span.range()].starts_with("CalcSceneDepth("));
    assert_eq!(traced.comparisons[0].real, [7.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_pixel_counts_from_the_corner_of_an_offset_view() {
    let pipeline =
        "pass P : fullscreen { Injection = AfterOpaque; write Out = SceneColor; hlsl { Out = Pixel.xyxy; } }";
    let mut lab = tracing(Lab::pipeline(pipeline));
    lab.settings.conditions = Some(vec![Condition::Offset]);
    let traced = agreeing_trace(&mut lab, [5, 7]);
    assert_eq!(listing(&traced), ["Out = (5.5, 7.5, 5.5, 7.5)"]);
    assert_eq!(traced.comparisons[0].real[..2], [5.5, 7.5]);
}

#[test]
fn a_thread_that_reads_its_output_is_run_on_a_copy() {
    let pipeline = "buffer B : R32F(Size = int2(4, 4), Clear = 3);
        pass P : compute { write Out = B; hlsl { Out[Id.yx] = Out[Id.yx] * 2 + Id.x; } }";
    let mut lab = tracing(Lab::pipeline(pipeline));
    let traced = agreeing_trace(&mut lab, [1, 2]);
    assert_eq!(listing(&traced), ["read B [2, 1] (3, 0, 0, 1)", "write Out [2, 1] (7, 1, 1, 3)"]);
    assert_eq!((traced.comparisons[0].texel, traced.comparisons[0].real[0]), ([2, 1], 7.0));
    assert!(matches!(try_trace(&mut lab, [5, 0]), Err(TraceError::Outside { .. })));
}

#[test]
fn a_result_that_the_frame_does_not_have_is_reported() {
    let text = "buffer Out : R32F; pass P : fullscreen { write Out; hlsl { Out = 1; } }";
    let (mut lab, other) = (tracing(Lab::pipeline(text)), tracing(Lab::pipeline(&text.replace("= 1", "= 2"))));
    // A driver that miscompiles one of the two shaders is played by the instrumented shader of other code.
    let (mut project, other) = ((**lab.renderer.project()).clone(), other.renderer.project());
    project.traced.clone_from(&other.traced);
    project.shaders.extend(other.shaders.clone());
    lab.renderer.set_project(project.into());
    let [comparison] = &try_trace(&mut lab, [0, 0]).unwrap().comparisons[..] else { panic!("it has one target") };
    assert_eq!((comparison.traced[0], comparison.real[0], comparison.agrees), (2.0, 1.0, false));
}

#[test]
fn the_record_grows_up_to_its_limit() {
    let pipeline = "uniform int Turns = 100; buffer Out : R32F(Size = int2(1, 1));
        pass P : fullscreen { write Out; param N = Turns;
            hlsl { float4x4 M[4] = (float4x4[4])0; for (int i = 0; i < N; i++) { M[0]++; M[1]++; M[2]++; M[3]++; } Out = M[3][3]; } }";
    let mut lab = tracing(Lab::pipeline(pipeline));
    let traced = agreeing_trace(&mut lab, [0, 0]);
    assert!(
        !traced.trace.is_cut
            && traced.trace.steps.last().unwrap().action.value().unwrap().numbers().all(|x| x == 100.0)
    );
    lab.settings.overrides.insert("Turns".to_owned(), passlab_model::pipeline::Value::Int(4090));
    let traced = agreeing_trace(&mut lab, [0, 0]);
    assert!(traced.trace.is_cut && traced.trace.steps.len() > 20_000);
    assert_eq!(traced.comparisons[0].traced[0], 4090.0);
}

#[test]
fn graph_code_and_custom_bodies_have_the_users_names_and_branches() {
    let source = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorBeforeDOF, bDisablePreExposureScale = true)
        uniform float Gain = 2;
        /// @custom
        float Halve(float X) { float H = X / 2; return H; }
        float Limit(float X) { if (X > 3) return 3; float Same = X; return Same; }
        export void PP(inout material m) {
            float2 Texel = UE.UserSceneTexture(UserSceneTexture = \"Ramp\").Color.rg;
            float Sum = 0;
            for (int I = 0; I < 2; I++) Sum += Gain;
            if (Texel.x > 5) { Sum = Halve(1 / (Texel.x - 2)); } else { Sum = Limit(Halve(Sum * Texel.x)); }
            float Unused = Texel.y > 3 ? 1 / (Texel.y - 3) : sqrt(-Gain);
            m.EmissiveColor = Sum;
        }";
    let pipeline = format!("{RAMP}pass P : fullscreen {{ Material = \"PP\"; read Ramp; write Out; }}");
    let traced = agreeing_trace(&mut tracing(Lab::new(&[("CP.dsp", &pipeline), ("PP.dss", source)])), [20, 50]);
    let wanted = [
        "read Ramp [2, 3] (2, 3, 0, 1)",
        "Texel = (2, 3)",
        "Sum = 0",
        "I = 0",
        "turn 0",
        ".Sum = 2",
        ".I = 1",
        "turn 1",
        ".Sum = 4",
        ".I = 2",
        "call Halve",
        ".X = 8",
        ".H = 4",
        ".return 4",
        "call Limit",
        ".X = 4",
        ".return 3",
        "Sum = 3",
        "sqrt is not finite",
        "Unused = NaN",
        "m.EmissiveColor = (3, 3, 3)",
    ];
    assert_eq!(listing(&traced), wanted);
    let first = &traced.trace.steps[traced.trace.first_non_finite.unwrap()];
    assert_eq!((&*first.location.path, &source[first.location.span.range()]), ("PP.dss", "sqrt(-Gain)"));
}

#[test]
fn params_and_uniforms_are_inputs_and_graph_code_has_scopes_and_visits() {
    let globals = |Traced { trace, .. }: &Traced| {
        let is_global = |step: &&Step| matches!(step.action, Action::Variable { scope: Scope::Global, .. });
        trace.steps.iter().filter(is_global).map(|step| step.action.to_string()).collect::<Vec<_>>()
    };
    let pipeline =
        "buffer Out : R32F; pass P : fullscreen { write Out; param step = 3; param On = true; hlsl { Out = 1; } }";
    let traced = agreeing_trace(&mut tracing(Lab::pipeline(pipeline)), [0, 0]);
    assert_eq!(globals(&traced), ["input step = 3", "input On = true"]);

    let source = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorBeforeDOF, bDisablePreExposureScale = true)
        uniform float Gain = 2; uniform float Unread = 1;
        export void PP(inout material m) {
            m.EmissiveColor = 0;
            if (Gain > 4) { float Inner = Gain; m.EmissiveColor = Inner; } else { return; }
        }";
    let pipeline = "buffer Out : R32F; pass P : fullscreen { Material = \"PP\"; write Out; param Gain = 5.0; }";
    let traced = agreeing_trace(&mut tracing(Lab::new(&[("CP.dsp", pipeline), ("PP.dss", source)])), [0, 0]);
    assert_eq!(globals(&traced), ["input Gain = 5"]);
    let end = Scope::Block(source.find(" else").unwrap() as u32);
    let is_inner =
        |step: &Step| matches!(&step.action, Action::Variable { name, scope, .. } if name == "Inner" && *scope == end);
    assert!(traced.trace.steps.iter().any(is_inner));
    let visits = traced.trace.visits.iter().map(|visit| &source[visit.location.span.range()][..2]);
    assert_eq!(visits.collect::<Vec<_>>(), ["if"]);
}

#[test]
fn a_mesh_pass_traces_the_surface_that_stays() {
    let depth = material("M_Depth", "", "", "float D = round(UE.PixelDepth()); UE.DreamPassOutput(Output0 = D);");
    // The nearest of the ten is drawn neither first nor last.
    let selected = [4, 3, 9, 0, 5, 6, 1, 8, 2, 7]
        .map(|at| slab(&format!("S{at}"), [at as f32 * 10.0, 0.0, 400.0], "lists = [\"L\"]"));
    let scene = format!("{PLAIN}{}{}", selected.concat(), slab("Wall", [-150.0, 100.0, 50.0], ""));
    let pipeline = "buffer Out : R32F; buffer Z : Depth32;
        pass P : mesh { Filter = List(L); Material = \"M_Depth\"; Depth = Own(Z); write Output0 = Out; }";
    let mut lab = tracing(Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene), ("M_Depth.dss", &depth)]));
    let traced = agreeing_trace(&mut lab, [30, 30]);
    assert_eq!(
        (listing(&traced), traced.surfaces),
        (vec!["D = 500".into(), "Output0 = (500, 500, 500, 500)".into()], Some(10))
    );
    assert!(matches!(try_trace(&mut lab, [1, 1]), Err(TraceError::NothingDrawn { surfaces: 0, .. })));

    lab.edit("CP.dsp", "Own(Z)", "None");
    let traced = agreeing_trace(&mut lab, [30, 30]);
    assert_eq!(listing(&traced)[0], format!("D = {}", lab.at("Out", 30, 30)[0]));
    assert_ne!(listing(&traced)[0], "D = 500");

    lab.edit("CP.dsp", "None", "TestScene");
    assert!(matches!(try_trace(&mut lab, [41, 32]), Err(TraceError::NothingDrawn { .. })));
}

#[test]
fn a_texel_leads_to_the_thread_that_stored_it() {
    let pipeline = "buffer Wide : R32F(Size = int2(8, 8)); buffer Tiles : R32F(Size = int2(4, 4));
        pass P : compute { write Wide; write Tiles;
            hlsl { Wide[7 - Id.xy] = 1; if (all(Id.xy % 4 == 1)) Tiles[Id.xy / 4] = 2; } }";
    let mut lab = tracing(Lab::pipeline(pipeline));
    let mut writer = |name, texel| {
        let buffer = BufferId::named(&"CP.dsp".into(), name);
        pollster::block_on(find_writer(&mut lab.renderer, &mut lab.view, &lab.settings, &buffer, texel)).unwrap()
    };
    assert_eq!([writer("Wide", [7, 0]), writer("Tiles", [1, 0])], [Some([0, 7, 0]), Some([5, 1, 0])]);
    assert_eq!(writer("Tiles", [3, 3]), None);
}

#[test]
fn the_scenes_own_materials_are_traced_in_their_stages() {
    let solid = material("M_Solid", "", "", "float D = round(UE.PixelDepth()); m.EmissiveColor = D;");
    let glass = material(
        "M_Glass",
        "BlendMode = Translucent",
        "",
        "float Half = UE.PixelDepth() > 0 ? 0.5 : 1; m.Opacity = Half;",
    );
    let objects = [("Back", 0.0, "M_Solid"), ("Pane", -100.0, "M_Glass")]
        .map(|(name, x, material)| slab(name, [x, 0.0, 400.0], &format!("material = \"{material}\"")));
    let scene = format!("{PLAIN}{}", objects.concat());
    let mut lab =
        Lab::new(&[("CP.dsp", RAMP), ("scene.toml", &scene), ("M_Solid.dss", &solid), ("M_Glass.dss", &glass)]);
    for (target, first) in [(TraceTarget::BasePass, "D = 500"), (TraceTarget::Translucency, "Half = 0.5")] {
        lab.options.trace = Some(target);
        lab.compile();
        assert_eq!(listing(&agreeing_trace(&mut lab, [30, 30]))[0], first);
    }
}
