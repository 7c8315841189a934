//! When scene materials see an exported buffer.

use passlab_model::pipeline::Value;
use passlab_renderer::plan::{Stage, StepId};

use crate::harness::{Lab, PLAIN, assert_near, material, slab};

const READ: &str = "UE.DreamPassBuffer(Pipeline = \"CP\", Buffer = \"E\", Coordinates = float2(0.5, 0.5)).r";

/// `E` gets 100 plus the frame's number from `First` at `BeginView`, then 10 plus it from `Last`.
fn lab(point: &str) -> Lab {
    let pipeline = format!(
        "#pragma pipeline(Enabled = On)
         uniform bool On = true; buffer E : R32F(Size = int2(2, 2), Clear = 3, Export = true);
         pass First : compute {{ Injection = BeginView; write E; hlsl {{ E[Id.xy] = 100 + DP_Time.w; }} }}
         pass Last : compute {{ Injection = {point}; write E; hlsl {{ E[Id.xy] = 10 + DP_Time.w; }} }}"
    );
    let emissive = format!("m.EmissiveColor = {READ};");
    let scene = slab("Opaque", [0.0, -300.0, 200.0], "material = \"M_Opaque\"")
        + &slab("Glass", [0.0, 0.0, 200.0], "material = \"M_Glass\"")
        + &slab("Moved", [0.0, 300.0, 200.0], "material = \"M_Moved\"");
    Lab::new(&[
        ("CP.dsp", &pipeline),
        ("scene.toml", &format!("{PLAIN}{scene}")),
        ("M_Opaque.dss", &material("M_Opaque", "ShadingModel = Unlit", "", &emissive)),
        ("M_Glass.dss", &material("M_Glass", "ShadingModel = Unlit, BlendMode = Translucent", "", &emissive)),
        ("M_Moved.dss", &material("M_Moved", "", "", &format!("m.WorldPositionOffset = float3({READ}, 0, 0);"))),
    ])
}

/// What the opaque pixel stage, the translucent pixel stage and the vertex stage read.
fn seen(lab: &mut Lab) -> [f32; 3] {
    let opaque = lab.texels_after("SceneColor", StepId::Stage(Stage::BasePass)).get(12, 32).unwrap()[0];
    [opaque, lab.at("Translucency", 32, 32)[0], (10.0 / lab.at("SceneDepth", 50, 32)[0] - 500.0).round()]
}

#[test]
fn a_material_sees_this_frames_export_only_if_it_is_drawn_after_the_last_writer() {
    let cases = [
        ("BeginView", [10.0, 10.0, 10.0], [12.0, 12.0, 12.0]),
        ("BeforeBasePass", [10.0, 10.0, 3.0], [12.0, 12.0, 11.0]),
        ("AfterOpaque", [3.0, 10.0, 3.0], [11.0, 12.0, 11.0]),
        ("EndOfView", [3.0, 3.0, 3.0], [11.0, 11.0, 11.0]),
    ];
    for (point, first_frame, third_frame) in cases {
        let mut lab = lab(point);
        assert_eq!(seen(&mut lab), first_frame, "{point}");
        assert_eq!(seen(lab.step().step()), third_frame, "{point}");
    }
}

#[test]
fn skipped_writers_publish_an_earlier_write_late_or_leave_the_old_export() {
    let mut lab = lab("BeforeBasePass");
    lab.step().settings.passes_off.insert(StepId::pass(&"CP.dsp".into(), "Last"));
    assert_eq!(seen(&mut lab), [10.0; 3]);
    assert_eq!(seen(lab.step()), [101.0; 3]);
    lab.step().settings.passes_off.insert(StepId::pass(&"CP.dsp".into(), "First"));
    assert_eq!(seen(lab.step().step()), [102.0; 3]);
}

#[test]
fn an_export_returns_to_its_clear_value_when_the_pipeline_stops() {
    let mut lab = lab("EndOfView");
    lab.step().settings.overrides.insert("On".to_owned(), Value::Bool(false));
    assert_eq!(seen(&mut lab), [3.0; 3]);
    lab.step().settings.overrides.clear();
    assert_eq!(seen(&mut lab), [3.0; 3]);
    assert_eq!(seen(lab.step()), [12.0; 3]);
}

#[test]
fn the_previous_position_uses_the_previous_export() {
    for (point, before, now) in [("BeginView", 11.0, 12.0), ("EndOfView", 10.0, 11.0)] {
        let mut lab = lab(point);
        let root = (lab.step().step().at("Velocity", 50, 32)[0] - 32767.0 / 65535.0) / 0.2495;
        // The pixel is 18.5 from the centre, and a point's offset from there shrinks with its depth.
        let expected = 18.5 - 18.5 * (500.0 + now) / (500.0 + before);
        assert_near([root * root.abs() / 2.0 * 32.0], [expected], 0.002);
    }
}
