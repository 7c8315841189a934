//! What the page's debugger asks of a frame, apart from a trace.

use passlab_model::source::Span;
use passlab_model::watch::{Turn, UNREACHED};
use passlab_renderer::NonFinite;
use passlab_renderer::plan::{BufferId, Stage, StepId};

use crate::harness::{Lab, PLAIN, material, slab};

fn declared(name: &str) -> BufferId {
    BufferId::named(&"CP.dsp".into(), name)
}

/// The red of the watched `expression` at a pixel.
fn watched(lab: &mut Lab, [path, text, expression]: [&str; 3], turn: Turn, step: StepId, [x, y]: [u32; 2]) -> f32 {
    let start = text.find(expression).unwrap();
    lab.options.watch = Some(Span::new(start, start + expression.len()).in_file(&path.into()));
    lab.options.watch_choice.turn = turn;
    lab.compile();
    lab.capture(BufferId::WATCH, Some(step)).unwrap().get(x, y).unwrap()[0]
}

#[test]
fn a_post_process_material_is_watched_in_its_graph_and_its_custom_body() {
    let source = "#pragma material(Domain = PostProcess, bDisablePreExposureScale = true)
        /// @custom
        float Halve(float X) { return X * 0.5 + 1; }
        export void PP(inout material m) {
            float Left = UE.ScreenPosition().PixelPosition.x;
            float Sum = 0;
            for (int I = 0; I < 4; I++) { if (Left < 9) Sum += 6 / (Left - 0.5 - I); }
            m.EmissiveColor = Halve(Left) + Sum;
        }";
    let pipeline = "buffer Out : RGBA16F; pass P : fullscreen { Material = \"PP\"; write Out; }";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("PP.dss", source)]);
    let step = lab.pass_id("P");
    let mut at = |expression, turn, x| watched(&mut lab, ["PP.dss", source, expression], turn, step.clone(), [x, 0]);
    let quotient = "6 / (Left - 0.5 - I)";
    let turns = [Turn::FirstNonFinite, Turn::First, Turn::Last, Turn::Nth(1)];
    assert_eq!(turns.map(|turn| at(quotient, turn, 2)), [f32::INFINITY, 3.0, -6.0, 6.0]);
    assert_eq!(at(quotient, Turn::Last, 20), UNREACHED);
    assert_eq!(at("Sum", Turn::Last, 4), 12.5);
    assert_eq!(at("X * 0.5", Turn::Last, 4), 2.25);
}

#[test]
fn a_surface_material_is_watched_where_it_is_drawn() {
    let source =
        material("M", "", "", "float D = round(UE.PixelDepth()); m.BaseColor = D; UE.DreamPassOutput(Output0 = D);");
    let scene = format!("{PLAIN}{}", slab("Back", [0.0, 0.0, 400.0], "material = \"M\"\nlists = [\"L\"]"));
    let pipeline = "buffer Out : R32F; buffer Z : Depth32;
        pass P : mesh { Filter = List(L); Mode = Own; Depth = Own(Z); write Output0 = Out; }";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene), ("M.dss", &source)]);
    for step in [StepId::Stage(Stage::BasePass), lab.pass_id("P")] {
        let mut at =
            |pixel| watched(&mut lab, ["M.dss", &source, "round(UE.PixelDepth())"], Turn::Last, step.clone(), pixel);
        assert_eq!([at([30, 30]), at([1, 1])], [500.0, UNREACHED], "{step}");
        assert!(lab.plan().step(&step).unwrap().draws_watched_material);
    }
    assert_eq!(lab.at("Out", 30, 30)[0], 500.0);
}

#[test]
fn a_scan_names_the_first_write_with_a_nan_before_any_with_an_infinity() {
    let pass = |name: &str, bits: &str| {
        format!(
            "buffer {name} : R32F; pass {name}Pass : fullscreen {{ write Out = {name};
                hlsl {{ Out = all((int2)Pixel == int2(40, 7)) ? asfloat({bits} - 40 + (uint)Pixel.x) : 1; }} }}\n"
        )
    };
    let text = [
        pass("Clean", "0x3f800000"),
        pass("Far", "0x7f800000"),
        pass("First", "0x7fc00000"),
        pass("Last", "0x7fc00000"),
    ];
    let mut lab = Lab::pipeline(&text.concat());
    (lab.settings.measure, lab.settings.scan) = (true, true);
    for (name, is_nan) in [("First", true), ("Last", true), ("Far", false)] {
        let step = lab.pass_id(&format!("{name}Pass"));
        let found = pollster::block_on(lab.draw().feedback.unwrap()).unwrap().non_finite;
        assert_eq!(found, Some(NonFinite { step: step.clone(), buffer: declared(name), texel: [40, 7], is_nan }));
        lab.settings.passes_off.insert(step);
    }
    assert_eq!(pollster::block_on(lab.draw().feedback.unwrap()).unwrap().non_finite, None);
}

#[test]
fn a_scan_finds_a_nan_in_a_materials_normal() {
    let source = material("M", "", "", "m.Normal = float3(0, 0, sqrt(-UE.PixelDepth()));");
    let scene = format!("{PLAIN}{}", slab("Back", [0.0, 0.0, 400.0], "material = \"M\""));
    let mut lab =
        Lab::new(&[("CP.dsp", "pass P : clear { write SceneColor; }"), ("scene.toml", &scene), ("M.dss", &source)]);
    (lab.settings.measure, lab.settings.scan) = (true, true);
    let found = pollster::block_on(lab.draw().feedback.unwrap()).unwrap().non_finite.unwrap();
    assert_eq!((found.step, found.buffer.name()), (StepId::Stage(Stage::BasePass), "GBufferA"));
}

#[test]
fn a_checkpoint_brings_a_frame_back_with_its_history() {
    let mut lab = Lab::pipeline(
        "buffer Sum : RGBA32F(Size = int2(1, 1), History = true);
        pass P : fullscreen { read Before = Sum.Previous; write Sum; hlsl { Sum = Before[uint2(0, 0)] + DP_Time; } }",
    );
    lab.step().step();
    let (mut sums, mut checkpoints) = (Vec::new(), Vec::new());
    for _ in 0..4 {
        sums.push(lab.at("Sum", 0, 0));
        checkpoints.push(lab.view.advance_from_checkpoint(0.25));
    }
    assert_eq!(lab.capture(declared("Sum").previous().unwrap(), None).unwrap().get(0, 0), sums.last().copied());
    for (checkpoint, sum) in checkpoints.into_iter().zip(sums).rev() {
        lab.view.seek(checkpoint.previous_time());
        lab.draw();
        lab.view.return_to(checkpoint);
        assert_eq!(lab.at("Sum", 0, 0), sum);
    }
    let time = lab.view.time();
    lab.view.forget_history();
    assert_eq!((lab.at("Sum", 0, 0)[0], lab.view.time()), (time as f32, time));
}
