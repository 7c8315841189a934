use serde_json::{Value, json};

use crate::project::Project;

const FOG: &str = "uniform float Centre = 2;
uniform bool On = false;
buffer Fog : RGBA32F(Size = int2(4, 2), Export = true);
pass March : fullscreen { Injection = BeginView; write Fog; param C = Centre;
    hlsl {
        float Sum = DP_Time.w + 0.1;
        for (int i = 0; i < 3; i++)
            Sum += 1 / (i - C);
        Fog = Sum - Sum;
    }
}
pass Off : compute { Enabled = On; write Out = Fog; hlsl { Out[Id.xy] = 0; } }
pass Wipe : clear { write Fog; }
";

const SMALL: &str = "trace A.dsp --size 8x8";

fn project() -> Project {
    Project::new(&[("A.dsp", FOG), ("scene.toml", "[view]\neffects = []\n")])
}

#[test]
fn json_has_the_steps_of_the_last_frame() {
    let project = project();
    let run = project.succeeds(&format!("{SMALL} --pass March --at 3,1 --frames 3 --set Centre=-1 --json"));
    let trace: Value = serde_json::from_str(&run.stdout).unwrap();
    let named = trace["steps"].as_array().unwrap().iter().filter(|step| step.get("name").is_some());
    let named: Vec<_> = named.map(|step| json!([step["file"], step["line"], step["name"], step["value"]])).collect();
    let wanted = [json!(["A.dsp", 6, "Sum", [2.1]]), json!(["A.dsp", 7, "i", [0]]), json!(["A.dsp", 8, "Sum", [3.1]])];
    assert_eq!((&named[..3], named.len()), (&wanted[..], 9));
    assert_eq!((&trace["first_non_finite"], &trace["cut"]), (&Value::Null, &json!(false)));
    assert_eq!(trace["texels"][0]["agrees"], true);
    assert!(!project.path("A.png").exists());
}

#[test]
fn an_infinity_is_found_in_its_turn_and_is_no_error() {
    let project = project();
    project
        .succeeds(&format!("{SMALL} --pass March --at 0,0"))
        .says("A.dsp:8    1 / 0 gives Infinity\n")
        .says("first NaN or infinity at A.dsp:8: 1 / 0 gives Infinity\n  in turn 2 of the loop at A.dsp:7\n");
    let run = project.succeeds(&format!("{SMALL} --pass March --at 0,0 --json"));
    let trace: Value = serde_json::from_str(&run.stdout).unwrap();
    let first = &trace["first_non_finite"];
    assert_eq!(json!([first["file"], first["line"], first["turns"]]), json!(["A.dsp", 8, [2]]));
    let step = &trace["steps"][first["step"].as_u64().unwrap() as usize];
    assert_eq!(json!([step["operands"], step["value"]]), json!([[[1.0], [0.0]], ["Infinity"]]));
}

#[test]
fn what_cannot_be_traced_says_why() {
    let cases = [
        ("--pass Marsh --at 0,0", "A has no pass `Marsh`; it has March, Off, Wipe"),
        ("--pass Off --at 0,0", "A.Off did not run: Enabled = On is false"),
        ("--pass Wipe --at 0,0", "A.Wipe has no code to trace"),
        ("--pass March --at 4,0", "4,0 is outside A.March, which draws 4x2 pixels"),
        ("--pass March --at -1,0", "a pixel is two whole numbers from 0 up"),
    ];
    let project = project();
    for (options, message) in cases {
        assert_eq!(project.fails(&format!("{SMALL} {options}")).says(message).stdout, "");
    }
}
