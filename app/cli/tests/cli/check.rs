use serde_json::json;

use crate::project::{COPY, Project};

const BAD_FORMAT: &str = "// 注释\nbuffer Mask : R88;\n";
const BAD_HLSL: &str = "pass P : fullscreen\n{\n    write Out = SceneColor;\n    hlsl { Out = Nothing; }\n}\n";

#[test]
fn a_diagnostic_is_one_line_and_the_counts_come_last() {
    let project =
        Project::new(&[("DShader/Fx/A.dsp", BAD_FORMAT), ("DShader/b.dsp", COPY), ("DShader/Packages/C.dsp", "?")]);
    let run = project.fails("check -All").says("DShader/Fx/A.dsp(2,15): DSH7305: ");
    assert!(run.stdout.lines().last().unwrap().starts_with("DreamShader check: 2 source(s), 1 error(s), "), "{run:?}");
    assert!(run.stdout.ends_with("RESULT=FAILED\n"));
    project.fails("check Fx/A.dsp").says("DSH7305");
}

#[test]
fn a_piped_message_starts_with_its_severity() {
    let pipeline = "buffer Unused : R8;\npass P : compute { write Out = Unused; hlsl { Out[Id.xy] = Missing; } }";
    let project = Project::new(&[("A.dsp", pipeline), ("B.dsp", COPY)]);
    project.fails("check -All -Shaders").says("DSH7357: warning: ").says("DSH8322: error: ").says("DSH8339: note: ");
}

#[test]
fn hlsl_is_compiled_only_when_asked() {
    let project = Project::new(&[("A.dsp", BAD_HLSL), ("B.dsp", COPY)]);
    project.succeeds("check A.dsp");
    project
        .fails("check A.dsp -Shaders -Platform=SM6")
        .says("A.dsp(4,18): DSH8322: ")
        .ends_with("DreamShader check: 1 source(s), 1 error(s), 0 warning(s), 1 shader error(s). RESULT=FAILED");
    project.succeeds("check B.dsp -Shaders").says("DSH8339");
    assert!(!project.path("Saved").exists());
}

#[test]
fn references_can_be_left_unchecked() {
    let project = Project::new(&[("A.dsp", "pass P : fullscreen { Material = \"PP_Gone\"; write SceneColor; }")]);
    project.fails("check A.dsp").says("DSH4406");
    project.succeeds("check A.dsp --no-references").says("DSH7360");
}

#[test]
fn diagnostics_are_written_as_json() {
    let project = Project::new(&[("A.dsp", BAD_FORMAT), ("Fx/B.dsp", "")]);
    project.fails("check A.dsp -DiagnosticsOut=out.json");
    let written = project.json("out.json");
    assert_eq!((&written["schema"], &written["version"]), (&json!("dreamshader-diagnostics"), &json!(1)));
    let first = &written["files"][0]["diagnostics"][0];
    assert_eq!(
        json!([first["code"], first["line"], first["column"], first["length"], first["severity"]]),
        json!(["DSH7305", 2, 15, 3, "error"])
    );

    project.fails("check -All -DiagnosticsOut=out");
    assert_eq!(project.json("out/Fx/B.dsp.diagnostics.json")["files"][0]["diagnostics"], json!([]));
    project.fails("check Fx/B.dsp -DiagnosticsOut=A.dsp/out.json").says("DSH9036");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let text = format!("// 注释\n{BAD_HLSL}");
    let project = Project::new(&[("A.dsp", &text)]);
    let clean = project.fails("check A.dsp -Shaders").says("A.dsp(5,18)").stdout;
    let windows = format!("\u{FEFF}{}", text.trim_end().replace('\n', "\r\n"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    for saved in
        [windows.clone().into(), text.replace('\n', "\r").into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        project.write("A.dsp", saved);
        assert_eq!(project.fails("check A.dsp -Shaders").stdout, clean);
    }
    project.write("A.dsp", [b"// \xD7\xA2\xCA\xCD\n", BAD_HLSL.as_bytes()].concat());
    assert_eq!(project.fails("check A.dsp -Shaders").stdout, clean);
}

#[test]
fn bytes_of_another_encoding_are_never_written_over() {
    let saved = b"uniform   float Turn = 90;\n// In \xB0.\n";
    let project = Project::new(&[]);
    project.write("A.dsp", saved);
    project.fails("fmt A.dsp").says("A.dsp(2,7)").says("save it as UTF-8");
    assert_eq!(project.bytes("A.dsp"), saved);
    project.write("A.dsp", "uniform   float Turn = 90;\n// In \u{FFFD}.\n");
    project.succeeds("fmt A.dsp").says("1 rewritten");
}

#[test]
fn a_file_that_cannot_be_read_is_not_called_missing() {
    let project = Project::new(&[
        ("A.dsp", "pass P : fullscreen { Shader = \"Big.ush\"; Entry = Main; write SceneColor; }"),
        ("B.dsp", "hlsl {\n#include \"Big.ush\"\n}\npass P : fullscreen { write Out = SceneColor; hlsl { Out = 1; } }"),
        ("C.dss", "#include \"Big.dsh\"\n"),
    ]);
    for name in ["Big.ush", "Big.dsh"] {
        std::fs::File::create(project.path(name)).unwrap().set_len(17 << 20).unwrap();
    }
    for file in ["A.dsp", "B.dsp", "C.dss"] {
        let said = project.fails(&format!("check {file} -Shaders")).says("cannot read `Big.").says("16 MB").stdout;
        assert!(!said.contains("there is no"), "{said}");
    }
}

#[test]
fn stand_alone_hlsl_becomes_wgsl() {
    let shader = "#include \"Lib\\Gain.hlsli\"\nRWTexture2D<float4> Result;\n[numthreads(8, 8, 1)] void Fill(uint2 Id : SV_DispatchThreadID) { Result[Id] = Gain(); }";
    let project = Project::new(&[("A.hlsl", shader), ("Lib/Gain.hlsli", "float Gain() { return LEVEL; }")]);
    let run =
        project.succeeds("hlsl A.hlsl --entry Fill -D LEVEL=2.5").says("fn Fill(").says("rgba32float").says("2.5");
    assert_eq!(run.stderr, "");
    assert_eq!(project.fails("hlsl A.hlsl --entry Fill").says("Lib/Gain.hlsli(1,23): DSH8322").stdout, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_in_the_wrong_case_is_explained() {
    let pipeline = "pass P : fullscreen { Shader = \"fx/Blur.usf\"; Entry = Main; write SceneColor; }";
    let project = Project::new(&[("A.dsp", pipeline), ("Fx/Blur.usf", "")]);
    project.fails("check A.dsp").says("DSH4408").says("Fx/Blur.usf(1,1): PL6001").says("as `fx/Blur.usf`");
}

#[test]
fn only_names_that_a_person_could_type_get_a_suggestion() {
    for (length, is_suggested) in [(128, true), (129, false)] {
        let stem = "A".repeat(length - 1);
        let pipeline = format!("buffer {stem}B : R8;\npass P : clear {{ write {stem}C; }}");
        let run = Project::new(&[("A.dsp", &pipeline)]).fails("check A.dsp").says("DSH4403");
        assert_eq!(run.stdout.contains("did you mean"), is_suggested);
    }
}

#[test]
fn what_one_source_says_twice_counts_twice() {
    let pipeline = "pass P : mesh { Filter = Layer(Gone) & (List(A) | List(B)); write Output0 = SceneColor; }";
    let project = Project::new(&[("A.dsp", pipeline), ("scene.toml", "layers = [\"Here\"]")]);
    let run = project.fails("check A.dsp").says("2 error(s)");
    assert_eq!(run.stdout.matches("DSH4412").count(), 2);
}

#[test]
fn a_pipeline_is_checked_with_the_warnings_of_its_materials_hlsl() {
    let material = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
        /// @custom\nfloat3 F(float3 In) { return In > 0.5 ? In : 0; }
        export void PP(inout material m) { m.EmissiveColor = F(UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.rgb); }";
    let pipeline = "pass A : fullscreen { Material = \"PP\"; write SceneColor; }";
    Project::new(&[("P.dsp", pipeline), ("PP.dss", material)]).succeeds("check P.dsp -Shaders").says("PL1102: warning");
}
