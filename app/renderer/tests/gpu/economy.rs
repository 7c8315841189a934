//! What a frame costs, what an edit rebuilds, and what the GPU reports back.

use std::sync::Arc;

use glam::Vec3;
use passlab_model::pipeline::Value;
use passlab_model::scene::Camera;
use passlab_renderer::plan::{Stage, StepId};
use passlab_renderer::{Counters, DrawError, DrawSettings, View};

use crate::harness::{GPU, Lab, PLAIN, material, slab};

const PIPELINE: &str = "uniform float Gain = 1;
    buffer Mask : R8; buffer Trail : R16F(History = true, Export = true);
    pass Mark : mesh { Filter = Layer(A); Material = \"M_Mask\"; write Output0 = Mask; }
    pass Fade : compute { read Mask; read Old = Trail.Previous; write Trail;
        hlsl { Trail[Id.xy] = max(Mask[Id.xy], Old[Id.xy] * 0.9); } }
    pass Show : fullscreen { read Trail; read In = SceneColor; write C = SceneColor; param Gain = Gain;
        hlsl { C = DreamPassLoad(In, Pixel) + DreamPassLoad(Trail, Pixel).r * Gain * 0.125; /* note */ } }";

/// Everything that keeps state: TAA, history, an export that the scene reads, and motion.
fn busy() -> Lab {
    let scene = "[view]\neffects = [\"taa\", \"motion_blur\"]\n[sun]\nshadows = false\n".to_owned()
        + &slab("Mover", [0.0, 0.0, 200.0], "layers = [\"A\"]; velocity = [0, 300, 0]")
        + &slab("Screen", [200.0, 0.0, 900.0], "material = \"M_Screen\"");
    let screen = "m.EmissiveColor = UE.DreamPassBuffer(Pipeline = \"CP\", Buffer = \"Trail\").r;";
    Lab::new(&[
        ("CP.dsp", PIPELINE),
        ("scene.toml", &scene),
        ("M_Mask.dss", &material("M_Mask", "", "", "UE.DreamPassOutput(Output0 = 1);")),
        ("M_Screen.dss", &material("M_Screen", "", "", screen)),
    ])
    .sized([32, 32])
}

fn warm(lab: &mut Lab) -> Counters {
    for _ in 0..14 {
        lab.step();
    }
    lab.renderer.counters()
}

#[test]
fn a_steady_frame_creates_no_gpu_object() {
    let mut lab = busy();
    lab.settings.measure = true;
    let before = warm(&mut lab);
    lab.settings.overrides.insert("Gain".to_owned(), Value::Float(vec![2.0]));
    assert_eq!(warm(&mut lab).objects_created, before.objects_created);
}

#[test]
fn time_alone_makes_no_new_plan_even_while_two_views_take_turns() {
    let mut lab = busy();
    let first = lab.plan();
    lab.renderer.draw(&mut View::new([8, 8]), &DrawSettings::default()).unwrap();
    lab.settings.measure = true;
    assert!(Arc::ptr_eq(&lab.step().step().plan(), &first));
}

#[test]
fn blended_surfaces_that_pass_each_other_change_their_order() {
    let glass = "m.EmissiveColor = Color; m.Opacity = 0.5;";
    let glass = material("M", "ShadingModel = Unlit, BlendMode = Translucent", "uniform float3 Color;", glass);
    let red =
        slab("Red", [-150.0, 0.0, 200.0], "material = 'M'; parameters.Color = [1, 0, 0]; velocity = [18000, 0, 0]");
    let green = slab("Green", [0.0, 0.0, 200.0], "material = 'M'; parameters.Color = [0, 1, 0]");
    let mut lab = Lab::new(&[("scene.toml", &format!("{PLAIN}{red}{green}")), ("M.dss", &glass)]);
    assert_eq!(lab.at("Translucency", 32, 32), [0.5, 0.25, 0.0, 0.25]);
    assert_eq!(lab.step().at("Translucency", 32, 32), [0.25, 0.5, 0.0, 0.25]);
}

#[test]
fn a_camera_that_enters_a_volume_starts_its_pipeline() {
    let volume = "[[activation]]\npipeline = 'CP'\nvolume = { center = [500, 0, 0], extent = [50, 50, 50] }";
    let scene = format!("{PLAIN}[camera]\nvelocity = [60000, 0, 0]\n{volume}");
    let pipeline = "buffer B : R8; pass P : clear { write B; Value = 1; }";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene)]);
    assert_eq!([lab.at("B", 0, 0)[0], lab.step().at("B", 0, 0)[0]], [0.0, 1.0]);
}

#[test]
fn a_redraw_gives_the_same_picture_whatever_is_drawn_between() {
    let mut lab = busy();
    let first = lab.step().step().step().texels("SceneColor");
    lab.renderer.draw(&mut View::new([8, 8]), &DrawSettings::default()).unwrap();
    lab.settings.pipelines_off = true;
    assert_ne!(lab.texels("SceneColor"), first);
    lab.settings.pipelines_off = false;
    assert_eq!(lab.texels("SceneColor"), first);
    assert_eq!(lab.step().texels("SceneColor"), busy().step().step().step().step().texels("SceneColor"));
}

#[test]
fn repeated_draws_are_bundled_once_and_give_the_same_picture() {
    let object = |n: u32| {
        let keys = format!("material = \"M_Glow\"; parameters = {{ Level = {n} }}; velocity = [0, {}, 0]", n * 30);
        slab(&format!("O{n}"), [0.0, n as f32 * 40.0 - 200.0, 40.0], &keys)
    };
    let scene = PLAIN.to_owned() + &(0..10).map(object).collect::<String>();
    let glow = material("M_Glow", "", "uniform float Level = 1;", "m.EmissiveColor = Level;");
    let stepped = |glow: &str| {
        let mut lab = Lab::new(&[("scene.toml", &scene), ("M_Glow.dss", glow)]).sized([32, 32]);
        lab.step().step();
        lab
    };
    for buffer in ["SceneColor", "Velocity"] {
        let mut lab = stepped(&glow);
        lab.edit("M_Glow.dss", "= Level;", "= Level * 2;");
        let direct = lab.texels(buffer);
        let before = lab.renderer.counters().objects_alive;
        assert_eq!(lab.texels(buffer), direct);
        assert!(lab.renderer.counters().objects_alive > before, "no bundle was made");
        assert_eq!(direct, stepped(&glow.replace("= Level;", "= Level * 2;")).texels(buffer));
        let created = warm(&mut lab).objects_created;
        let camera = lab.view.camera(&lab.renderer.project().scene);
        assert_eq!(warm(&mut lab).objects_created, created);
        lab.view.set_camera(Some(Camera { velocity: Vec3::Y * 60.0, ..camera }));
        assert_eq!(warm(&mut lab).objects_created, created);
    }
}

#[test]
fn an_edit_rebuilds_only_that_passes_pipeline() {
    let mut lab = busy();
    let built = warm(&mut lab).pipelines_created;
    lab.edit("CP.dsp", "/* note */", "/* a longer note */");
    lab.edit("CP.dsp", "Gain = 1", "Gain = 3");
    assert_eq!(lab.step().renderer.counters().pipelines_created, built);
    lab.edit("CP.dsp", "0.125", "0.25");
    assert_eq!(lab.step().renderer.counters().pipelines_created, built + 1);
}

#[test]
fn edits_and_resizes_leave_the_count_of_live_objects_flat() {
    let mut lab = busy();
    let mut alive = Vec::new();
    for round in 1..=6 {
        lab.edit("CP.dsp", "* 0.9", &format!("* 0.9{round}"));
        lab.view.resize([32 + round, 32]);
        alive.push(warm(&mut lab).objects_alive);
    }
    assert!(alive[4..].iter().max() <= alive[..3].iter().max(), "{alive:?}");
}

#[test]
fn objects_with_one_mesh_and_material_merge_into_one_draw_except_for_velocity() {
    let draws = |count: u32, velocity: bool| {
        let objects: String = (0..count).map(|n| slab(&format!("O{n}"), [0.0, n as f32, 100.0], "")).collect();
        let mut lab = Lab::new(&[("scene.toml", &format!("{PLAIN}{objects}"))]).sized([8, 8]);
        lab.texels(if velocity { "Velocity" } else { "SceneDepth" });
        lab.renderer.counters().draw_calls
    };
    let one = draws(1, false);
    assert_eq!([draws(50, false), draws(50, true)], [one, one + 50]);
}

#[test]
fn feedback_names_the_pass_whose_loop_ran_out_and_times_each_step() {
    let pass = |name: &str, count: u32| {
        format!(
            "pass {name} : compute {{ write Out; param N = {count}; hlsl {{
                 float Sum = 0; for (int I = 0; I < N; I++) Sum += I; Out[Id.xy] = Sum; }} }}\n"
        )
    };
    let mut lab =
        Lab::pipeline(&format!("buffer Out : R32F(Size = int2(1, 1));\n{}{}", pass("Short", 10), pass("Long", 99_999)));
    lab.settings.measure = true;
    let measured = pollster::block_on(lab.draw().feedback.unwrap()).unwrap();
    assert_eq!(measured.out_of_budget, [lab.pass_id("Long")]);
    let timed: Vec<_> = measured.milliseconds.into_iter().map(|(step, _)| step).collect();
    let steps =
        [StepId::Stage(Stage::Lighting), lab.pass_id("Short"), lab.pass_id("Long"), StepId::Stage(Stage::Tonemap)];
    let has_timestamps = GPU.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(timed, if has_timestamps { &steps[..] } else { &[] });

    lab.edit("CP.dsp", "99999", "5");
    assert_eq!(pollster::block_on(lab.draw().feedback.unwrap()).unwrap().out_of_budget, []);
}

#[test]
fn a_view_larger_than_the_device_is_an_error() {
    let mut lab = Lab::new(&[]).sized([9000, 1]);
    let error = lab.renderer.draw(&mut lab.view, &lab.settings).err();
    assert_eq!(error, Some(DrawError::ViewTooLarge { size: [9000, 1], limit: 8192 }));
    lab.view.resize([8192, 8192]);
    assert!(matches!(lab.renderer.draw(&mut lab.view, &lab.settings), Err(DrawError::TooManyPixels { .. })));
}
