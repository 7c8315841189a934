//! Names, headers, instances, and what the rest of the compiler learns of a material.

use std::sync::Arc;

use passlab_dsp::{Domain, MaterialFacts, MaterialLookup};
use passlab_model::compiled::BlendMode;
use passlab_model::pipeline::{Usage, Value};
use passlab_model::source::Files;

use super::{errors, project};
use crate::material::{Cache, Library};

fn facts(files: &Files, name: &str) -> MaterialFacts {
    match Library::new(files, &[], &[], &mut Cache::default()).lookup(name) {
        MaterialLookup::Found(facts) => facts,
        other => panic!("{name}: {other:?}"),
    }
}

fn defaults(facts: &MaterialFacts) -> Vec<(&str, &Value)> {
    facts.parameters.iter().map(|parameter| (parameter.name.as_str(), &parameter.default)).collect()
}

#[test]
fn a_material_is_named_after_its_entry_or_its_tag_and_never_its_file() {
    let files =
        project("ENTRY {}\n--- Fx/File.dss\n/// @name /Game/Elsewhere/Renamed\nexport void Entry(inout material s) {}");
    let mut cache = Cache::default();
    let library = Library::new(&files, &[], &[("/Passlab/M.dss", "export void M(inout material m) {}")], &mut cache);
    assert_eq!(library.names(), ["M", "Renamed"]);
    assert_eq!(library.find("M").ok().as_deref(), Some("M.dss"));
    for written in ["Renamed", "/Game/Fx/Renamed.Renamed", "Material'/Game/X/Renamed'", "Path(Game, \"Fx/Renamed\")"] {
        assert_eq!(facts(&files, written).object, "/Game/Fx/Renamed.Renamed");
    }
}

#[test]
fn facts_count_only_what_an_output_reads() {
    let files = project(
        "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorBeforeDOF, bUsedWithSkeletalMesh = true)
        ENTRY {
            float4 dead = UE.UserSceneTexture(UserSceneTexture = \"Dead\").Color + UE.SceneTexture(SceneTextureId = PostProcessInput1).Color;
            m.Opacity = dead.a * V.x;
            m.Emissive = UE.UserSceneTexture(UserSceneTexture = \"B\").Size.x + UE.UserSceneTexture(UserSceneTexture = A).Color.r
                + UE.UserSceneTexture(UserSceneTexture = \"B\", Filtered = true).Color.r * U
                + UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.r + UE.SceneTexture(SceneTextureId = PostProcessInput5).Color.r;
        }",
    );
    let facts = facts(&files, "M");
    assert_eq!((facts.domain, facts.expects_tonemapped, facts.post_process_inputs), (Domain::PostProcess, false, 1));
    assert_eq!(facts.user_scene_textures, ["B", "A"]);
    assert_eq!(facts.usage, [Usage::SkeletalMesh]);
    assert_eq!(defaults(&facts), [("U", &Value::Float(vec![0.0]))]);
}

#[test]
fn tags_describe_a_parameter() {
    let files = project(
        "/// How fast.\n\n/// @group Look|Edge @sort 3   @slider 0 4\n/// @name Blink Rate\nuniform int Rate = 2.5;
        ENTRY { UE.DreamPassOutput(Output2 = Rate); }",
    );
    let facts = facts(&files, "M");
    let rate = &facts.parameters[0];
    assert_eq!((&*rate.name, &*rate.group, &*rate.description), ("Blink Rate", "Look|Edge", "How fast."));
    assert_eq!((rate.sort, rate.slider, &rate.default), (3, Some((0.0, 4.0)), &Value::Float(vec![2.5])));
    assert_eq!(facts.pass_outputs, Some([false, false, true, false]));
}

#[test]
fn the_nearest_override_wins_and_a_switch_drops_its_other_branch() {
    let files = project(
        "uniform float4 Tint = float4(1, 1, 1, 0.25);\n/// @static\nuniform bool Mapped;
        ENTRY { m.Emissive = Tint.rgb * U; if (Mapped) { m.Emissive *= T.Sample(UE.TexCoord()).rgb; } }
        --- A.dsi
        #pragma instance(Parent = \"M\", BlendMode = Additive)
        uniform float3 Tint = float3(0, 1, 0); uniform float U = 1;
        --- B.dsi
        #pragma instance(Parent = A, TwoSided = true)
        uniform float U = 2;
        /// @static
        uniform bool Mapped = true;
        /// @default /Game/T_Moss
        uniform Texture2D T;",
    );
    let (tint, moss) = (Value::Float(vec![0.0, 1.0, 0.0, 0.25]), Value::Texture(Some("/Game/T_Moss".into())));
    assert_eq!(defaults(&facts(&files, "A")), [("Tint", &tint), ("U", &Value::Float(vec![1.0]))]);
    assert_eq!(defaults(&facts(&files, "B")), [("Tint", &tint), ("U", &Value::Float(vec![2.0])), ("T", &moss)]);
    let checked = Library::new(&files, &[], &[], &mut Cache::default()).check(&"B.dsi".into());
    let description = checked.material.as_ref().unwrap().description();
    assert_eq!((description.blend_mode, description.two_sided), (BlendMode::Additive, true));
}

#[test]
fn headers_are_found_beside_the_file_then_in_the_root_then_in_packages() {
    let text = "--- Fx/N.dss
        #include \"A\"
        import \"Sub\\B.dsh\";
        #include \"C\"
        #include \"/Game/D\"
        uniform float4 Seen = float4(A, B, C, D);
        export void N(inout material m) { m.Emissive = Seen.xyz; }
        --- Fx/A.dsh\nstatic const float A = 1;
        --- A.dsh\nstatic const float A = 9;
        --- Sub/B.dsh\n#include \"../D\"\nstatic const float B = 2;
        --- Packages/Sub/B.dsh\nstatic const float B = 9;
        --- Packages/C.dsh\n#define LOCAL 1\n#if LOCAL && DS_ENGINE_MINOR >= 8\nstatic const float C = 3;\n#endif
        --- Fx/D.dsh\nstatic const float D = 9;
        --- D.dsh\n#ifndef LOCAL\nstatic const float D = 4;\n#endif";
    assert_eq!(defaults(&facts(&project(text), "N")), [("Seen", &Value::Float(vec![1.0, 2.0, 3.0, 4.0]))]);
}

#[test]
fn a_file_of_functions_is_checked_and_is_no_material() {
    let text = "export float4 F(Texture2D A, float2 UV, out float B) { B = UV.x; return A.Sample(UV); }\n--- A.dsh\n";
    assert!(errors(text, true).is_empty());
    assert!(Library::new(&project(text), &[], &[], &mut Cache::default()).names().is_empty());
    assert_eq!(errors(&text.replace("B = UV.x", "B += UV.x"), false), ["DSH4376 B"]);
}

#[test]
fn a_check_is_repeated_only_when_something_that_it_read_has_changed() {
    let mut files = project(
        "#include \"A\"\nENTRY { m.Metallic = K; }\n--- A.dsh\nstatic const float K = 1;\n--- B.dsh\n--- MI.dsi\n#pragma instance(Parent = M)",
    );
    let mut cache = Cache::default();
    let mut check = |files: &Files| Library::new(files, &[], &[], &mut cache).check(&"MI.dsi".into());
    let first = check(&files);
    files.insert("B.dsh".into(), "// unrelated".into());
    assert!(Arc::ptr_eq(&first, &check(&files)));
    files.insert("A.dsh".into(), "".into());
    assert!(first.material.is_some() && check(&files).material.is_none());
}

#[test]
fn names_follow_edits_and_files_that_come_and_go() {
    let mut files = Files::new();
    let mut cache = Cache::default();
    let mut after = |path: &str, name: Option<&str>| {
        match name {
            Some(name) => files.insert(path.into(), format!("export void {name}(inout material m) {{}}").into()),
            None => files.remove(path),
        };
        let library =
            Library::new(&files, &[], &[("/Passlab/M.dss", "export void M(inout material m) {}")], &mut cache);
        format!("{} in {}", library.names().join(" "), library.find("M").ok().as_deref().unwrap_or("several"))
    };
    assert_eq!(after("B.dss", Some("Z")), "M Z in /Passlab/M.dss");
    assert_eq!(after("B.dss", Some("M")), "M in B.dss");
    assert_eq!(after("A.dss", Some("M")), "M in several");
    assert_eq!(after("B.dss", Some("K")), "K M in A.dss");
    assert_eq!(after("A.dss", None), "K M in /Passlab/M.dss");
}

#[test]
fn a_material_keeps_its_name_while_its_entry_is_half_typed() {
    let files = project("export void M(inout material\n--- A.dsh\n");
    assert!(matches!(Library::new(&files, &[], &[], &mut Cache::default()).lookup("M"), MaterialLookup::Broken(_)));
}
