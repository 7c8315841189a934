//! What the options take in and leave out.

use std::cell::Cell;
use std::sync::Arc;

use passlab_model::compiled::{MeshPurpose, PassProgram};
use passlab_model::source::{FilePath, Files, Sources};

use super::random_edits::RandomEdits;
use super::{Workspace, one_pass};
use crate::{Compiler, Options, SceneChoice};

fn purposes(workspace: &Workspace) -> Vec<MeshPurpose> {
    workspace.project.materials["M"].programs.iter().map(|program| program.purpose).collect()
}

#[test]
fn a_material_gets_the_programs_that_the_scene_and_the_passes_need() {
    use MeshPurpose::*;
    let files = [
        ("scene.toml", "[[object]]\nname = \"Box\"\nmesh = \"cube\"\nmaterial = \"M\"\n"),
        (
            "M.dss",
            "export void M(inout material m) { m.BaseColor = 0.5; UE.DreamPassOutput(Output0 = float4(1, 0, 0, 1)); }",
        ),
        ("A.dsp", "// passes"),
    ];
    let mut workspace = Workspace::with(Options::default(), &files);
    assert_eq!(purposes(&workspace), [Depth, GBuffer, Tangent, Velocity]);
    workspace.edit("scene.toml", "mesh", "stencil = 1\nmesh");
    workspace.edit("A.dsp", "// ", "pass M : mesh { Filter = Stencil(1); write Output0 = SceneColor; }\n// ");
    assert_eq!(purposes(&workspace), [Depth, CustomDepth, GBuffer, Tangent, Velocity, PassOutput]);
}

#[test]
fn only_takes_in_what_the_files_and_the_activations_need() {
    let files = [
        ("A.dsp", ""),
        ("B.dsp", ""),
        ("C.dsp", "?"),
        ("M.dss", "?"),
        ("scene.toml", "[[activation]]\npipeline = \"B\""),
    ];
    let only = Some(vec!["A.dsp".into()]);
    let mut workspace = Workspace::with(Options { only, ..Options::default() }, &files);
    workspace.assert_says(&[]);
    assert_eq!(
        workspace.project.pipelines.iter().map(|pipeline| &*pipeline.path).collect::<Vec<_>>(),
        ["A.dsp", "B.dsp"]
    );
    workspace.options.scene = SceneChoice::NotDrawn;
    workspace.options.only = Some(vec!["A.dsp".into(), "Gone.dsp".into()]);
    workspace.compile();
    workspace.assert_says(&["PL2050 "]);
    assert_eq!(workspace.project.pipelines.len(), 1);
}

#[test]
fn a_batch_gives_what_separate_compiles_give() {
    let files = RandomEdits::new(0).files;
    let options = Options { scene: SceneChoice::NotDrawn, ..Options::default() };
    let mut compiler = Compiler::new();
    let mut batch = compiler.batch(&files, &options);
    for only in files.keys().map(|path| vec![path.clone()]) {
        assert_eq!(
            batch.compile(&only),
            Compiler::new().compile(&files, &Options { only: Some(only), ..options.clone() })
        );
    }
}

#[test]
fn a_batch_looks_at_each_file_a_few_times_however_many_there_are() {
    struct Counted(Files, Cell<usize>);
    impl Sources for Counted {
        fn paths(&self) -> Vec<FilePath> {
            self.1.update(|count| count + self.0.len());
            self.0.paths()
        }

        fn read(&self, path: &str) -> Option<Arc<str>> {
            self.1.update(|count| count + 1);
            self.0.read(path)
        }
    }
    let instance = |index| (format!("MI{index}.dsi").into(), "#pragma instance(Parent = M)".into());
    let parent = ("M.dss".into(), "export void M(inout material m) { m.Metallic = 1; }".into());
    let sources = Counted((1..100).map(instance).chain([parent]).collect(), Cell::new(0));
    let options = Options { scene: SceneChoice::NotDrawn, ..Options::default() };
    let mut compiler = Compiler::new();
    let mut batch = compiler.batch(&sources, &options);
    for path in sources.0.keys() {
        assert_eq!(batch.compile(std::slice::from_ref(path)).diagnostics, []);
    }
    assert!(sources.1.get() <= 500, "{}", sources.1.get());
}

#[test]
fn a_plain_check_compiles_no_hlsl_but_describes_the_pipeline() {
    let options = Options { shaders: false, ..Options::default() };
    let workspace = Workspace::with(options, &[("A.dsp", &one_pass("compute", "hlsl { nonsense }"))]);
    workspace.assert_says(&[]);
    assert!(matches!(workspace.project.pipelines[0].programs[..], [PassProgram::Unavailable { .. }]));
    assert!(workspace.project.shaders.is_empty());
}

#[test]
fn an_unknown_layer_is_an_error_only_where_the_layers_are_listed() {
    let mesh = "pass M : mesh { Filter = Layer(Highlight | Other); write Output0 = SceneColor; }";
    let codes = |files: &[(&str, &str)]| {
        Workspace::new(files).project.diagnostics.iter().map(|found| found.code.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(codes(&[("A.dsp", mesh)]), ["PL2004"]);
    assert_eq!(codes(&[("A.dsp", mesh), ("scene.toml", "layers = [\"Other\"]")]), ["DSH4412"]);
}

#[test]
fn no_code_has_two_meanings() {
    let rules = crate::rules();
    assert!(rules.array_windows().all(|[a, b]| a.code < b.code), "{rules:#?}");
}

#[test]
fn the_scene_is_found_in_any_case_and_a_second_one_is_reported() {
    let scene = |name: &str| format!("[[object]]\nname = \"{name}\"\nmesh = \"cube\"");
    let (lower, upper, nested) = (scene("Lower"), scene("Upper"), scene("Nested"));
    let options = Options { shaders: false, ..Options::default() };
    let mut workspace = Workspace::with(options, &[("Scene.toml", &upper), ("Fx/scene.toml", &nested)]);
    assert_eq!(workspace.project.scene.objects[0].name, "Upper");
    workspace.assert_says(&[]);
    workspace.files.insert("scene.toml".into(), lower.into());
    workspace.compile();
    assert_eq!(workspace.project.scene.objects[0].name, "Lower");
    workspace.assert_says(&["PL4018 "]);
    assert_eq!(&*workspace.project.diagnostics[0].location.path, "Scene.toml");
}
