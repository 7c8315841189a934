//! Picture tests, and what `render` saves and says.

use serde_json::json;

use crate::project::{Project, repository};

const RAMP: &str = "uniform float Gain = 0.25;
pass P : fullscreen { Injection = EndOfView; write Out = SceneColor; param G = Gain; hlsl { Out = sqrt(G) * UV.x; } }";

/// Its second texel counts the frames.
const CLOCK: &str = "uniform float Gain = 1;
buffer Data : RGBA32F(Size = int2(2, 1), History = true);
pass Fill : compute { Injection = BeginView; read Old = Data.Previous; write Out = Data; param G = Gain;
    hlsl { Out[Id.xy] = Id.x == 0 ? float4(DP_Time.xyz, G) : Old.Load(int3(1, 0, 0)) + 1; } }
pass Wipe : clear { Injection = EndOfView; write Data; Enabled = Wipes; }
uniform bool Wipes = false;";

const SCENE: &str = "[view]\neffects = []\n[sun]\nshadows = false\n[[object]]\nmesh = \"cube\"\n";

fn project(pipeline: &str) -> Project {
    Project::new(&[("P.dsp", pipeline), ("scene.toml", SCENE)])
}

fn pixel(project: &Project, file: &str, index: usize) -> [u8; 4] {
    passlab_media::decode_image(&project.bytes(file)).unwrap().rgba.as_chunks().0[index]
}

fn texels(project: &Project, file: &str) -> Vec<[f32; 4]> {
    passlab_media::decode_exr(&project.bytes(file)).unwrap().values
}

#[test]
fn a_comparison_fails_past_its_tolerance_and_shows_where() {
    let project = project(RAMP);
    let render = |options: &str| format!("render P.dsp --size 4x2 {options}");
    project.succeeds(&render("--out Good/a.exr")).says("the adapter is ");
    assert_eq!(texels(&project, "Good/a.exr")[3], [0.4375, 0.4375, 0.4375, 1.0]);
    project
        .succeeds(&render("--compare Good/a.exr --out Good/a.png"))
        .ends_with("compare max 0 mean 0 over 0 nan 0 of 8 Good/a.exr");
    project.succeeds(&render("--compare Good/a.png --set Gain=1 --tolerance 113/255"));
    assert!(!project.path("a.diff.png").exists() && !project.path("P.png").exists());

    let run = project.fails(&render("--compare Good/a.exr --set Gain=1 --tolerance 0.25")).says("PL6008");
    run.says("3,0 by 0.4375").ends_with("compare max 0.4375 mean 0.25 over 4 nan 0 of 8 Good/a.exr");
    assert_eq!([0, 3].map(|index| pixel(&project, "a.diff.png", index)), [[5, 5, 5, 255], [255, 255, 0, 255]]);

    let run = project.fails(&render("--compare Good/a.png --set Gain=-1 --tolerance 9 --diff nan.png"));
    run.says("8 of 8 texels are NaN").says("PL5006: warning: pass `P`");
    assert_eq!(pixel(&project, "nan.png", 0), [255, 0, 255, 255]);

    project.fails("render P.dsp --size 2x4 --compare Good/a.png").says("is 4x2, and the result is 2x4");
    project.fails(&render("--compare Good/a.png --out Good/../Good/a.png")).says("written over");
    project.fails(&render("--adapter Abacus")).says("this machine has: ");
}

#[test]
fn a_sequence_is_compared_frame_by_frame() {
    let project = project(CLOCK);
    let render = |options: &str| format!("render P.dsp --size 4x4 --frames 3 --buffer Data {options}");
    project.succeeds(&render("--out #.exr"));
    project.write("0.exr", project.bytes("1.exr"));
    let run = project.fails(&render("--compare #.exr")).says("0.exr(1,1): PL6008");
    assert_eq!(run.stdout.matches(" over 0 ").count(), 2);
}

#[test]
fn time_and_camera_are_set_and_settling_holds_them() {
    let options = "P.dsp --size 8x8 --time 2 --fps 4 --frames 2 --settle 3 --camera -150,0,0,0,0,0 \
        --probe Data:0,0 --probe Data:1,0 --probe SceneDepth:4,4";
    let project = project(CLOCK);
    for verb in ["render", "verify"] {
        let run = project.succeeds(&format!("{verb} {options}")).says("Data 0 0 2.25 0.25 2.25 1\n");
        run.says("Data 1 0 5 5 5 5\n").says("SceneDepth 4 4 0.1000000").says(if verb == "render" {
            "Wipe did not run"
        } else {
            "RESULT=OK"
        });
    }
    project.write("Q.dsp", RAMP);
    project.fails("verify -All --out a.png").says("name one");
    project.fails("verify Q.dsp --buffer SceneDepth").says("--out");
    project.fails("render P.dsp --camera 1,2,3,1,2,3").says("another point");
}

#[test]
fn a_nan_is_traced_to_the_pass_and_the_frame_that_made_it() {
    let project = project(
        "buffer Field : R32F(Size = int2(1, 1), History = true);
        pass Step : compute { read Old = Field.Previous; write Out = Field;
            hlsl { Out[Id.xy] = Old.Load(0).r + sqrt(abs(DP_Time.w - 1) - 0.5); } }
        pass Show : fullscreen { read F = Field; write Out = SceneColor; hlsl { Out = F.Load(0).r; } }",
    );
    project.succeeds("render P.dsp --size 4x4").never_says("NaN");
    let run = project.succeeds("render P.dsp --size 4x4 --frames 4");
    run.says("PL5006: warning: pass `Step` writes NaN to Field in frame 1").never_says("Show");
}

#[test]
fn buffers_are_visible_and_the_linear_picture_is_not_tonemapped() {
    let project = project(
        "buffer Mask : R8; buffer Clear : RGBA8;
        pass A : clear { write Mask; Value = 0.2; }
        pass B : clear { write Clear; Value = float4(1, 0, 0, 0); }
        pass C : fullscreen { Injection = BeforeDOF; write Out = SceneColor; hlsl { Out = float4(8, 2, 0.5, 0); } }",
    );
    for (buffer, color) in [("Mask", [51, 51, 51, 255]), ("Clear", [255, 0, 0, 255]), ("SceneDepth", [38, 38, 38, 255])]
    {
        project.succeeds(&format!("render P.dsp --size 9x9 --buffer {buffer}"));
        assert_eq!(pixel(&project, "P.png", 40), color, "{buffer}");
    }
    project.succeeds("render P.dsp --size 2x2 --hdr --out hdr.exr");
    assert_eq!(texels(&project, "hdr.exr"), [[8.0, 2.0, 0.5, 1.0]; 4]);
}

#[test]
fn work_that_cannot_be_seen_is_named() {
    let project =
        project("buffer Hit : R8(Export = true);\npass Mark : mesh { Filter = Stencil(77); write Output0 = Hit; }");
    let run = project.succeeds("render P.dsp --size 4x4").says("P.Mark selects no object").says("P exports Hit, but");
    assert_eq!(run.stdout, "");
}

#[test]
fn a_link_is_drawn_as_its_author_saw_it() {
    let mut link = passlab_link::Link {
        files: [("A.dsp", RAMP), ("Fx/P.dsp", CLOCK), ("scene.toml", SCENE)]
            .map(|(path, text)| (path.into(), text.into()))
            .into(),
        pipeline: Some("Fx/P.dsp".into()),
        view: serde_json::from_value(json!({
            "values": { "Gain": 3, "Wipes": true },
            "camera": { "position": [-150, 0, 0], "target": [0, 0, 0] },
            "time": 2.5,
            "inspect": { "buffer": "Data", "after": "Fill", "style": { "range": [0, 12.5], "hide_arrows": true } },
        }))
        .unwrap(),
        ..Default::default()
    };
    let project = Project::new(&[("scene.toml", "broken"), ("Lib.ush", "")]);
    let address = format!("https://example.com/{}", link.to_fragment().unwrap());
    project
        .succeeds(&format!("render {address} --size 8x8 --fps 4 --out a.exr --probe SceneDepth:4,4"))
        .says("4 4 0.1000000");
    assert_eq!(texels(&project, "a.exr")[0], [2.5, 0.25, 2.5, 3.0]);

    link.view.insert("off".into(), json!(["Wipe"]));
    let line = format!(
        "render {} --size 8x8 --time 10 --set Gain=7 --probe Data:0,0 --out a.png",
        link.to_fragment().unwrap()
    );
    project.succeeds(&line).says(" 10 7\n");
    assert_eq!(pixel(&project, "a.png", 0), [204, 0, 204, 255]);

    link.files.insert("Fx/P.dsp".into(), CLOCK.to_owned() + "\nhlsl {\n#include \"../../Lib.ush\"\n}");
    project.fails(&format!("render {}", link.to_fragment().unwrap())).says("<link>/Fx/P.dsp(8,");
    project.fails(&format!("render {}", &address[..address.len() - 9])).says("damaged");
}

#[test]
fn the_manuals_ci_job_passes_once_it_has_its_reference() {
    let manual = std::fs::read_to_string(repository().join("docs/command-line.md")).unwrap();
    // Other machines have other adapters.
    let manual = manual.replace(" --adapter llvmpipe", "");
    let steps: Vec<_> = manual.lines().filter_map(|line| line.trim().strip_prefix("- run: dsc ")).collect();
    let [check, verify, compare] = steps[..] else { panic!("{steps:?}") };
    let project = Project::new(&[("DShader/CP_Outline.dsp", RAMP), ("DShader/scene.toml", SCENE)]);
    project.succeeds(check);
    project.succeeds(verify);
    project.fails(compare).says("cannot read Tests/outline.png");
    project.write("Tests/outline.png", project.bytes("new.png"));
    project.succeeds(compare);
}
