//! What graph code means, by value.

mod custom;
mod language;
mod nodes;
mod surfaces;

use glam::Vec3;
use passlab_model::pipeline::Value;

use crate::harness::{Lab, PLAIN};

/// An expression, and its components.
type Case = (String, Vec<f32>);

fn case(expression: &str, expected: impl AsRef<[f32]>) -> Case {
    (expression.to_owned(), expected.as_ref().to_vec())
}

/// The pixel that is read, of 64 by 64.
const PIXEL: [u32; 2] = [40, 24];
const UV: [f32; 2] = [40.5 / 64.0, 24.5 / 64.0];
const EYE: Vec3 = Vec3::new(-500.0, 0.0, 0.0);

/// From the eye through that pixel, one unit along the view axis.
fn ray() -> Vec3 {
    Vec3::new(1.0, UV[0] * 2.0 - 1.0, 1.0 - UV[1] * 2.0)
}

/// Statements that leave in `Picked` the case that the uniform `Case` selects.
fn selection(cases: &[Case]) -> String {
    let pick = |(index, (expression, expected)): (usize, &Case)| {
        format!("if (Case == {index}) {{ Picked.{} = {expression}; }}\n", &"xyzw"[..expected.len()])
    };
    format!("float4 Picked = 0;\n{}", cases.iter().enumerate().map(pick).collect::<String>())
}

const HEAD: &str = "uniform float Case = 0;\nbuffer Out : RGBA32F;\n";

/// Runs the cases in a post-process material. `more_scene` continues [`PLAIN`].
fn post_process(globals: &str, cases: &[Case], more_scene: &str, others: &[(&str, &str)]) -> Lab {
    let material = format!(
        "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorBeforeDOF, BlendableOutputAlpha = true)
        #pragma material(bDisablePreExposureScale = true, bAllowNegativeEmissiveColor = true)
        uniform float Case;\n{globals}
        export void PP(inout material m) {{ {} m.EmissiveColor = Picked.rgb; m.Opacity = Picked.a; }}",
        selection(cases)
    );
    let (passes, reads) = match material.contains("Ramp") {
        true => (
            "buffer Small : RG32F(Size = int2(8, 4));\npass Fill : fullscreen { write Small; hlsl { Small = floor(Pixel).xyxy; } }",
            "read Ramp = Small;",
        ),
        false => ("", ""),
    };
    let pipeline =
        format!("{HEAD}{passes}\npass P : fullscreen {{ Material = \"PP\"; {reads} param Case = Case; write Out; }}");
    let scene = format!("{PLAIN}{more_scene}");
    Lab::new(&[&[("CP.dsp", &*pipeline), ("PP.dss", &material), ("scene.toml", &scene)], others].concat())
}

/// Runs the cases in a mesh pass over the objects of the list `Probed`. `statements` may set fields.
fn mesh_pass(settings: &str, statements: &str, cases: &[Case], objects: &str) -> Lab {
    mesh_pass_with("", settings, statements, cases, objects)
}

fn mesh_pass_with(globals: &str, settings: &str, statements: &str, cases: &[Case], objects: &str) -> Lab {
    let material = format!(
        "#pragma material(bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true{settings})
        uniform float Case;\n{globals}
        export void M(inout material m) {{ {statements}\n{} UE.DreamPassOutput(Output0 = Picked); }}",
        selection(cases)
    );
    let pipeline = format!(
        "{HEAD}pass P : mesh {{ Filter = List(Probed); Material = \"M\"; Depth = None; param Case = Case; write Output0 = Out; }}"
    );
    Lab::new(&[("CP.dsp", &pipeline), ("M.dss", &material), ("scene.toml", &format!("{PLAIN}{objects}"))])
}

fn evaluate(lab: &mut Lab, index: usize) -> [f32; 4] {
    lab.settings.overrides.insert("Case".to_owned(), Value::Float(vec![index as f64]));
    lab.at("Out", PIXEL[0], PIXEL[1])
}

/// The tolerance is relative for a value above 1.
#[track_caller]
fn assert_cases(lab: &mut Lab, cases: &[Case], tolerance: f32) {
    let mut failures = Vec::new();
    for (index, (expression, expected)) in cases.iter().enumerate() {
        let found = &evaluate(lab, index)[..expected.len()];
        if !found
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() <= tolerance * expected.abs().max(1.0))
        {
            failures.push(format!("{expression} is {found:?}, not {expected:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks cases that use `One`, which is 1: once as a constant that folds, and once as a uniform on the GPU.
#[track_caller]
fn assert_folded_and_run(globals: &str, cases: &[Case]) {
    for storage in ["static const", "uniform"] {
        let globals = format!("{storage} float One = 1;\n{globals}");
        // Vulkan lets inverse trigonometry be off by 4,096 units in the last place.
        assert_cases(&mut post_process(&globals, cases, "", &[]), cases, 4096.0 * f32::EPSILON);
    }
}
