//! From one compile to the next: what is reused, and what stands in for a broken file.

use passlab_model::compiled::{DEFAULT_MATERIAL, PassProgram};
use passlab_model::source::Span;

use super::Workspace;
use crate::{Compiler, Options};

const PIPELINE: &str = "uniform float Gain = 1;
pass A : fullscreen { write Out = SceneColor; param K = Gain; hlsl { float Tint = K * 2; Out = Tint; } }
pass B : fullscreen { write SceneColor; Shader = \"B.usf\"; Entry = Main; param L = 1.0; }
pass C : fullscreen { write SceneColor; Material = \"PP\"; }";

const FILES: [(&str, &str); 6] = [
    ("A.dsp", PIPELINE),
    ("B.usf", "#include \"C.ush\"\nfloat4 Main() : SV_Target0 { return Value() * L; }"),
    ("C.ush", "float Value() { return 3; }"),
    (
        "PP.dss",
        "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)\nexport void PP(inout material m) { m.EmissiveColor = 0.25; }",
    ),
    ("M.dss", "export void M(inout material m) { m.BaseColor = 0.5; }"),
    ("scene.toml", "[[object]]\nname = \"Box\"\nmesh = \"cube\"\nmaterial = \"M\""),
];

fn live() -> Workspace {
    let workspace = Workspace::with(Options { keep_last_good: true, ..Options::default() }, &FILES);
    workspace.assert_says(&[]);
    workspace
}

#[track_caller]
fn assert_stale(workspace: &Workspace, expected: &[&str]) {
    assert_eq!(workspace.project.stale.iter().map(|path| &**path).collect::<Vec<_>>(), expected);
    assert!(
        crate::project::build::shader_ids(&workspace.project).all(|id| workspace.project.shaders.contains_key(&id))
    );
}

#[test]
fn only_the_shader_that_changed_is_compiled() {
    let mut workspace = live();
    let ids = workspace.shader_ids();
    assert_eq!(workspace.edit("A.dsp", "uniform float Gain = 1", "// 注释\nuniform float Gain = 5"), 0);
    assert_eq!(workspace.edit("A.dsp", "Out = Tint", "/* note */ Out = Tint"), 0);
    assert_eq!(workspace.shader_ids(), ids);
    assert_eq!(workspace.edit("C.ush", "3", "4"), 1);
    assert_eq!([0, 1, 2].map(|pass| workspace.shader_ids()[pass] == ids[pass]), [true, false, true]);
    assert_eq!(workspace.project, Compiler::new().compile(&workspace.files, &workspace.options));
}

#[test]
fn cached_diagnostics_move_with_their_text() {
    let mut workspace = Workspace::new(&FILES);
    workspace.edit("A.dsp", "Out = Tint;", "float K = 1; Out = Tnit;");
    assert_eq!(workspace.edit("A.dsp", "uniform", "\n\n// moved\nuniform"), 0);
    assert_eq!(workspace.edit("A.dsp", "param K", "   param  K"), 0);
    workspace.assert_says(&["DSH8322 K", "DSH8322 Tnit"]);
    assert_eq!(workspace.project, Compiler::new().compile(&workspace.files, &workspace.options));
}

#[test]
fn code_that_asks_for_its_line_is_compiled_when_it_moves() {
    let mut workspace = Workspace::new(&FILES);
    workspace.edit("A.dsp", "K * 2", "__LINE__");
    let before = workspace.shader_ids()[0];
    workspace.edit("A.dsp", "pass A", "\npass A");
    assert_ne!(workspace.shader_ids()[0], before);
}

#[test]
fn a_broken_file_keeps_running_and_holds_no_other_back() {
    let mut workspace = live();
    let ids = workspace.shader_ids();
    workspace.edit("C.ush", "3", "Nothing");
    workspace.edit("A.dsp", "K * 2", "K * 7");
    workspace.assert_says(&["DSH8322 Nothing"]);
    assert_stale(&workspace, &["C.ush"]);
    assert_eq!([0, 1].map(|pass| workspace.shader_ids()[pass] == ids[pass]), [false, true]);

    let ids = workspace.shader_ids();
    workspace.edit("A.dsp", "pass A :", "pass A");
    workspace.edit("PP.dss", "0.25", "0.75");
    assert_stale(&workspace, &["A.dsp", "C.ush"]);
    assert_eq!([0, 2].map(|pass| workspace.shader_ids()[pass] == ids[pass]), [true, false]);

    workspace.edit("A.dsp", "pass A", "pass A :");
    workspace.edit("C.ush", "Nothing", "3");
    assert_stale(&workspace, &[]);
}

#[test]
fn broken_and_last_good_versions_are_cached_side_by_side() {
    let mut workspace = live();
    workspace.edit("C.ush", "3", "Nothing");
    workspace.edit("M.dss", "0.5", "Nothing");
    let counts = workspace.compiler.caches.materials.counts();
    assert_eq!(workspace.compile(), 0);
    assert_eq!(workspace.edit("C.ush", "Nothing", "Still"), 1);
    assert_eq!(workspace.compiler.caches.materials.counts().0, counts.0);
}

#[test]
fn a_missing_include_points_to_a_namesake_that_was_added_later() {
    let mut workspace = Workspace::new(&FILES);
    workspace.edit("B.usf", "C.ush", "Common.h");
    workspace.files.insert("Lib/Common.h".into(), "".into());
    workspace.compile();
    assert_eq!(workspace.project.diagnostics[0].help.as_deref(), Some("did you mean `Lib/Common.h`?"));
}

#[test]
fn broken_materials_and_scenes_keep_their_last_good_version() {
    let mut workspace = live();
    let before = workspace.project.clone();
    workspace.edit("PP.dss", "0.25", "Nothing");
    workspace.edit("M.dss", "0.5", "");
    workspace.edit("scene.toml", "[[object]]", "[[object]");
    assert_stale(&workspace, &["M.dss", "PP.dss", "scene.toml"]);
    let project = &workspace.project;
    assert_eq!(
        (&project.pipelines, &project.materials, &project.scene),
        (&before.pipelines, &before.materials, &before.scene)
    );
}

#[test]
fn a_pipeline_that_no_old_text_mends_keeps_its_compiled_form() {
    let mut workspace = live();
    let before = workspace.project.pipelines.clone();
    workspace.edit("A.dsp", "param L", "param Renamed");
    assert_stale(&workspace, &["A.dsp"]);
    assert_eq!(workspace.project.pipelines, before);
    workspace.files.remove("A.dsp");
    workspace.compile();
    assert_eq!(workspace.project.pipelines, []);
}

#[test]
fn materials_that_never_compiled_cost_only_their_own_use() {
    let files =
        [&FILES[..], &[("PP.dss", "export void PP(inout material m) { x }"), ("M.dss", "export void M(")]].concat();
    let workspace = Workspace::with(Options { keep_last_good: true, ..Options::default() }, &files);
    assert!(matches!(
        workspace.project.pipelines[0].programs[..],
        [PassProgram::Hlsl(_), _, PassProgram::Unavailable { .. }]
    ));
    assert_eq!(workspace.project.materials.keys().collect::<Vec<_>>(), [DEFAULT_MATERIAL]);
    assert_eq!(Workspace::new(&files).project.pipelines, []);
}

#[test]
fn a_watch_adds_a_shader_and_changes_none() {
    let mut workspace = live();
    let before = workspace.project.pipelines.clone();
    let at = PIPELINE.find("* 2").unwrap();
    workspace.options.watch = Some(Span::new(at, at + 1).in_file(&"A.dsp".into()));
    assert_eq!(workspace.compile(), 1);
    let [watch] = &workspace.project.watches[..] else { panic!("one pass holds it") };
    assert!(matches!(watch.shaders, passlab_model::watch::WatchShaders::Pass { pass: 0, .. }));
    assert_eq!((&PIPELINE[watch.value.location.span.range()], &*watch.value.ty), ("K * 2", "float"));
    assert_eq!(workspace.project.pipelines, before);
}
