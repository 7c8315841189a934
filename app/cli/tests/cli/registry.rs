use crate::project::{Project, compute_passes};

const REGISTRY: &str = "Saved/Passlab/.dreampass/Registry.json";

fn compute_slots(project: &Project) -> Vec<String> {
    let slots = project.json(REGISTRY)["compute"].as_array().unwrap().clone();
    slots.iter().map(|slot| format!("{} {}", slot["slot"], slot["pass"].as_str().unwrap())).collect()
}

#[test]
fn a_pass_keeps_its_slot_and_a_new_one_takes_the_lowest_free() {
    let project = Project::new(&[("A.dsp", &compute_passes(&["First", "Second"]))]);
    project.succeeds("compile A.dsp");
    project.write("A.dsp", compute_passes(&["Second", "Third"]));
    project.succeeds("compile A.dsp").says("DSH8327");
    assert_eq!(compute_slots(&project), ["0 Third", "1 Second"]);
    project
        .succeeds("pass-registry")
        .says("C01  Live  /Game/A.A  pass 'Second'  - : -  [WGSL]")
        .ends_with("DreamShader pass-registry: 2 of 32 compute slot(s), 0 of 16 pixel slot(s) taken; 0 to collect with -Gc. RESULT=OK");
}

#[test]
fn a_pipeline_that_does_not_fit_changes_nothing() {
    let names: Vec<String> = (0..31).map(|index| format!("P{index}")).collect();
    let many = compute_passes(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let project = Project::new(&[("A.dsp", &many), ("B.dsp", &compute_passes(&["Fits", "Overflows"]))]);
    project.fails("check -All -Shaders").says("B.dsp(3,6): DSH8316");
    project.succeeds("check B.dsp -Shaders");
    assert!(!project.path("Saved").exists());
    project.fails("compile -All").says("B.dsp(3,6): DSH8316");
    assert_eq!(compute_slots(&project).len(), 31);
    assert!(!project.path("Saved/Passlab/Game/B.json").exists());
}

#[test]
fn states_are_told_apart_and_only_garbage_is_collected() {
    let one = compute_passes(&["P"]);
    let project = Project::new(&[("A.dsp", &one), ("B.dsp", &one), ("C.dsp", &one), ("D.dsp", &one)]);
    project.succeeds("compile -All");
    std::fs::remove_file(project.path("A.dsp")).unwrap();
    project.write("B.dsp", "");
    project.write("C.dsp", "pass");
    std::fs::remove_dir_all(project.path("Saved/Passlab/.dreampass/Slots/C03")).unwrap();
    let mut run = project.succeeds("pass-registry");
    for text in [
        "C00  PipelineGone",
        "DSH9201",
        "C01  PassGone",
        "C02  Unknown",
        "DSH9209",
        "C03  SnapshotMissing",
        "DSH9208",
        "2 to collect",
    ] {
        run = run.says(text);
    }
    project
        .succeeds("pass-registry -Gc")
        .says("DSH9202")
        .ends_with("DreamShader pass-registry: 2 slot(s) freed. RESULT=OK");
    assert_eq!(compute_slots(&project), ["2 P", "3 P"]);
    assert!(!project.path("Saved/Passlab/.dreampass/Slots/C00").exists());

    std::fs::remove_dir_all(project.path("Saved/Passlab/.dreampass/Slots/C02")).unwrap();
    project.fails("pass-registry -Rebuild").says("DSH9204").says("DSH8337");
    project.write("C.dsp", &one);
    project.succeeds("pass-registry").says("C02  Reserved").says("C03  Live");
}

#[test]
fn a_broken_registry_stops_everything_but_a_rebuild() {
    let one = compute_passes(&["P"]);
    let project = Project::new(&[("A.dsp", &one), ("B.dsp", &one)]);
    project.succeeds("compile -All");
    project.write(REGISTRY, "{");
    project.write("A.dsp", "pass");
    project.fails("compile B.dsp").says("DSH8315");
    project.fails("pass-registry").says("DSH9200");
    project.fails("pass-registry -Gc").says("DSH8335");
    project.fails("pass-registry -Gc -Rebuild").says("DSH9203").says("DSH9205");
    assert_eq!(project.text(&format!("{REGISTRY}.unreadable")), "{");
    assert_eq!(compute_slots(&project), ["0 P"]);

    let stuck = Project::new(&[(REGISTRY, "{"), (&format!("{REGISTRY}.unreadable/file"), "")]);
    stuck.fails("pass-registry -Rebuild").says("DSH8336");
    Project::new(&[]).succeeds("pass-registry -Rebuild").says("DSH9206");
    Project::new(&[("A.dsp", &one), ("Saved/Passlab/.dreampass/Slots", "")]).fails("compile A.dsp").says("DSH8326");
}

#[test]
fn a_snapshot_holds_the_shader_and_its_includes() {
    let project = Project::new(&[
        ("DShader/A.dsp", "pass P : fullscreen { Shader = \"Fx/P.usf\"; Entry = Main; write SceneColor; }"),
        ("DShader/Fx/P.usf", "#include \"../../Common/Red.ush\"\nfloat4 Main() : SV_Target0 { return Red; }"),
        ("Common/Red.ush", "static const float4 Red = float4(1, 0, 0, 1);"),
    ]);
    project.succeeds("compile A.dsp");
    assert!(project.text("Saved/Passlab/.dreampass/Slots/P00/Parent/Common/Red.ush").contains("Red ="));
    assert!(project.text("Saved/Passlab/.dreampass/RegistryPixel.ush").contains("Slots/P00/Fx/P.usf"));
    project.succeeds("pass-registry").says("P00  Live  /Game/A.A  pass 'P'  Fx/P.usf : Main");
}
