use glam::vec3;
use passlab_model::Word;
use passlab_model::assets::{Filter, Sampling, Wrap};
use passlab_model::compiled::BlendMode;
use passlab_model::diagnostic::Rule;
use passlab_model::frame::ViewKind;
use passlab_model::pipeline::Value;
use passlab_model::scene::{
    Activation, Base, Clips, Effect, Light, LightKind, MeshSource, Object, SAMPLE_SCENE_FILE, Scene, Shape, Volume,
};
use passlab_model::source::{Files, apply_edits};

use super::{Parsed, built_in, codes, edit, keys, sample};
use crate::{Compiler, Options};

const FULL: &str = r#"# 庭院
version = 1
layers = ["Highlight", "XRay"]

[view]
kind = "Editor"   # for now
screen_percentage = 50
effects = ["bloom", "fxaa"]

[camera]
position = [-400, 10.5, 0]
fov = 60

[[object]]
name = "Crate"
mesh = "cube"
rotation = [1, 2, 3]
velocity = [0, 120, 0]
alive = [0.1, 10]
layers = ["Highlight"]
stencil = 3  # the boss

[[object]]
mesh = '../Models\Statue.GLB'

# first
[[activation]]
pipeline = "/Game/Fx/CP_A"
weight = 0.5
overrides = { Width = 4.0, Tint = [1, 0, 0, 1], Steps = 3, On = true, Map = "T_Noise" }

# second
[[activation]]
pipeline = "CP_B"
volume = { extent = [1, 2, 3], blend_radius = 50 }
"#;

fn parse(text: &str) -> Parsed {
    super::parse(&"Scenes/scene.toml".into(), text)
}

#[track_caller]
fn scene(text: &str) -> Scene {
    let parsed = parse(text);
    assert_eq!(parsed.diagnostics, []);
    Scene::clone(&parsed.scene)
}

#[test]
fn keys_are_read_and_the_rest_keep_their_defaults() {
    assert_eq!(scene(""), Scene::default());
    let Scene { view, camera, objects, activations, .. } = scene(FULL);
    assert_eq!(
        (view.kind, view.screen_percentage, view.effects),
        (ViewKind::Editor, 50.0, vec![Effect::Bloom, Effect::Fxaa])
    );
    assert_eq!((camera.position, camera.fov), (glam::dvec3(-400.0, 10.5, 0.0), 60.0));
    let expected = Object {
        rotation: vec3(1.0, 2.0, 3.0),
        velocity: vec3(0.0, 120.0, 0.0),
        alive: Some([0.1, 10.0]),
        layers: vec!["Highlight".to_owned()],
        stencil: Some(3),
        ..Object::new("Crate", MeshSource::Shape(Shape::Cube))
    };
    assert_eq!(objects, [expected, Object::new("Object 2", MeshSource::Model("Models/Statue.GLB".to_owned()))]);
    assert_eq!((activations[0].pipeline.as_str(), activations[0].weight, activations[1].weight), ("CP_A", 0.5, 1.0));
    assert_eq!(activations[0].overrides["Tint"], Value::Float(vec![1.0, 0.0, 0.0, 1.0]));
    assert_eq!(
        activations[1].volume,
        Some(Volume { center: glam::DVec3::ZERO, extent: vec3(1.0, 2.0, 3.0), blend_radius: 50.0 })
    );
}

#[test]
fn jitter_follows_temporal_aa_unless_it_is_written() {
    let cases = [
        ("", true),
        ("effects = []", false),
        ("post_process = false", false),
        ("effects = []\njitter = true", true),
        ("jitter = false", false),
    ];
    for (keys, jitter) in cases {
        assert_eq!(scene(&format!("[view]\n{keys}")).view.jitter, jitter, "{keys}");
    }
}

fn saved_variously(text: &str) -> [String; 4] {
    [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{text}")]
}

#[test]
fn how_the_file_was_saved_changes_nothing() {
    for text in saved_variously(FULL.trim_end()) {
        assert_eq!(scene(&text), scene(FULL));
    }
}

#[test]
fn a_file_changes_only_what_it_writes_of_its_base() {
    let mut expected = Scene::clone(&sample().scene);
    assert_eq!(scene(SAMPLE_SCENE_FILE), expected);
    expected.camera.fov = 40.0;
    expected.objects.retain(|object| object.name != "Wall");
    let knot = expected.objects.iter_mut().find(|object| object.name == "Knot").unwrap();
    (knot.stencil, knot.material, knot.parameters) = (None, Some("M_Mine".to_owned()), Default::default());
    expected.objects.push(Object::new("New", MeshSource::Shape(Shape::Cone)));
    let changes = "remove = ['Wall']\ncamera.fov = 40\nobject = [{ name = 'New', mesh = 'cone' }, { name = 'Knot', stencil = false, material = 'M_Mine' }]";
    assert_eq!(scene(&format!("{SAMPLE_SCENE_FILE}{changes}")), expected);
}

/// `marked` has one diagnostic, on the text between « and ».
#[track_caller]
fn assert_reported(rule: Rule, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let sources = [
        ("scene.toml", text.as_str()),
        ("CP_A.dsp", "uniform float Width = 1;\npass Wipe : clear { write Mask; }\nbuffer Mask : R8;"),
        (
            "PP_A.dss",
            "#pragma material(Domain = PostProcess)\nexport void PP_A(inout material m) { m.EmissiveColor = 1; }",
        ),
    ];
    let files: Files = sources.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    let project = Compiler::new().compile(&files, &Options { shaders: false, ..Options::default() });
    let in_scene = project.diagnostics.iter().filter(|diagnostic| &*diagnostic.location.path == "scene.toml");
    let found: Vec<_> = in_scene.map(|diagnostic| (diagnostic.code, diagnostic.location.span.range())).collect();
    let expected = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    assert_eq!(found, [(rule.code, expected)], "{marked}\n{:?}", project.diagnostics);
}

#[test]
fn each_mistake_is_reported_where_it_is() {
    let object = |keys: &str| format!("[[object]]\nmesh = 'cube'\n{keys}");
    assert_reported(codes::SYNTAX, "[camera]\nfov = 1\n«fov» = 2");
    assert_reported(codes::SYNTAX, "[camera]\nposition = [1«，» 2, 3]");
    assert_reported(codes::UNKNOWN_KEY, &object("«postion» = [0, 0, 0]"));
    assert_reported(codes::UNKNOWN_KEY, "[«camra»]");
    assert_reported(codes::WRONG_TYPE, &object("position = «[0, 0]»"));
    assert_reported(codes::WRONG_TYPE, &object("layers = «'Highlight'»"));
    assert_reported(codes::WRONG_TYPE, &object("stencil = «1.5»"));
    assert_reported(codes::WRONG_TYPE, "«[object]»\nmesh = 'cube'");
    assert_reported(codes::OUT_OF_RANGE, &object("stencil = «256»"));
    assert_reported(codes::OUT_OF_RANGE, &object("scale = [1, «nan», 1]"));
    assert_reported(codes::OUT_OF_RANGE, &object("alive = «[2, 1]»"));
    assert_reported(codes::OUT_OF_RANGE, &object("orbit = { radius = 1, period = «0» }"));
    assert_reported(codes::OUT_OF_RANGE, "[view]\nscreen_percentage = «10»");
    assert_reported(codes::OUT_OF_RANGE, "[camera]\nposition = «[0, 0, 0]»");
    assert_reported(codes::UNKNOWN_WORD, "[[object]]\nmesh = '«teapot»'");
    assert_reported(codes::UNKNOWN_WORD, "[view]\neffects = ['taa', '«ssao»']");
    assert_reported(codes::UNKNOWN_WORD, "base = '«courtyard-9»'\n[[object]]\nname = 'Knot'");
    assert_reported(codes::MISSING_KEY, "[[object]]\nname = '«Crate»'");
    assert_reported(codes::MISSING_KEY, "«[[activation]]»\nweight = 1");
    assert_reported(codes::UNKNOWN_VERSION, "version = «2»\nfuture = true");
    assert_reported(
        codes::TOO_LARGE,
        &object("instances = «{ pattern = 'grid', count = [99, 99, 99], step = [1, 1, 1] }»"),
    );
    assert_reported(codes::REPEATED_NAME, &(object("name = 'A'\n") + &object("name = «'A'»")));
    assert_reported(codes::UNLISTED_LAYER, &format!("layers = ['A']\n{}", object("layers = ['A', «'B'»]")));
}

#[test]
fn each_mistake_in_a_light_or_the_sky_is_reported_where_it_is() {
    let light = |keys: &str| format!("[[light]]\n{keys}\n");
    assert_reported(codes::UNKNOWN_WORD, &light("kind = '«rect»'"));
    assert_reported(codes::UNKNOWN_KEY, &light("«intensity» = 5"));
    assert_reported(codes::OUT_OF_RANGE, &light("cone = «[30, 20]»"));
    assert_reported(codes::OUT_OF_RANGE, &light("cone = [30, «91»]"));
    assert_reported(codes::OUT_OF_RANGE, &light("radius = «0»"));
    assert_reported(codes::OUT_OF_RANGE, &light("color = [1, «-1», 1]"));
    assert_reported(codes::OUT_OF_RANGE, &light("direction = «[0, 0, 0]»"));
    assert_reported(codes::REPEATED_NAME, &(light("name = 'A'") + &light("name = «'A'»")));
    assert_reported(codes::TOO_LARGE, &(light("").repeat(128) + "«[[light]]»"));
    assert_reported(codes::TOO_LARGE, &(light("shadows = true").repeat(4) + &light("shadows = «true»")));
    assert_reported(codes::WRONG_TYPE, "[sun]\npanorama = «'Sky.png'»");

    let missing = parse("[sun]\npanorama = 'Skye.hdr'").check_models(&["Scenes/Sky.hdr".into()]);
    assert_eq!(missing[0].message, "the project has no panorama `Scenes/Skye.hdr`");
    assert_eq!(missing[0].help.as_deref(), Some("it has `Scenes/Sky.hdr`"));
}

#[test]
fn lights_and_the_sky_are_added_changed_and_removed() {
    let text = "[[light]] # the key\nname = 'Key'\n\n[[light]]\nname = 'Rim'\ncone = [5, 10]\n";
    assert_eq!(Vec::from_iter(scene(text).lights.iter().map(|light| light.kind)), [LightKind::Point, LightKind::Spot]);
    assert_eq!(edited(text, |scene| scene.lights[1].cone.y = 12.5), text.replace("10]", "12.5]"));
    edited(text, |scene| scene.lights[0].direction = vec3(0.0, 2.0, -1.0));
    edited(text, |scene| scene.lights[1].kind = LightKind::Point);
    edited(text, |scene| scene.lights.push(Light { kind: LightKind::Spot, shadows: true, ..Light::new("Fill") }));
    edited(text, |scene| scene.sun.panorama = Some("Skies/Dusk.exr".to_owned()));
    assert!(!edited(text, |scene| drop(scene.lights.remove(0))).contains("the key"));
}

#[test]
fn each_name_is_checked_against_the_project() {
    let object = |keys: &str| format!("[[object]]\nmesh = 'cube'\n{keys}");
    assert_reported(codes::UNKNOWN_MATERIAL, &object("material = '«M_Gone»'"));
    assert_reported(codes::MATERIAL_WITHOUT_SOURCE, &object("material = '«/Game/M_Gone»'"));
    assert_reported(codes::NOT_A_SURFACE, &object("material = '«PP_A»'"));
    assert_reported(
        codes::UNKNOWN_PARAMETER,
        &object("material = 'M_CourtyardSolid'\nparameters = { Glow = 1, «Size» = 2 }"),
    );
    assert_reported(codes::UNKNOWN_PIPELINE, "[[activation]]\npipeline = '«CP_Gone»'");
    assert_reported(
        codes::UNKNOWN_PARAMETER,
        "[[activation]]\npipeline = 'CP_A'\noverrides = { Width = 2, «Height» = 2 }",
    );
    assert_reported(codes::PARAMETER_MISMATCH, "[[activation]]\npipeline = 'CP_A'\noverrides = { «Width» = [1, 2] }");
}

#[test]
fn fixes_mend_the_file() {
    for broken in [
        "[camera]\npostion = [1, 2, 3]",
        "[[object]]\nmesh = \"Cube\"",
        "base = 'courtyard-1'\n[[object]]\nname = 'knot'",
        "camera.fov ＝ 3",
    ] {
        let fix = parse(broken).diagnostics.remove(0).fix.unwrap();
        scene(&apply_edits(broken, &fix.edits));
    }
}

#[test]
fn a_cut_off_or_deeply_nested_file_is_reported_within_its_text() {
    let nested = format!("layers = {}", "[".repeat(100_000));
    for text in FULL.char_indices().map(|(end, _)| &FULL[..end]).chain([nested.as_str()]) {
        assert!(parse(text).diagnostics.iter().all(|diagnostic| text.get(diagnostic.location.span.range()).is_some()));
    }
    assert_eq!(parse(&nested).diagnostics.len(), 1);
}

#[track_caller]
fn edited(text: &str, change: impl Fn(&mut Scene)) -> String {
    let read = |text: &str| Scene::clone(&super::parse(&"scene.toml".into(), text).scene);
    let mut wanted = read(text);
    change(&mut wanted);
    let result = apply_edits(text, &edit(text, &wanted).unwrap());
    assert_eq!(read(&result), wanted, "{result}");
    result
}

#[test]
fn an_edit_changes_one_value_and_keeps_every_other_byte() {
    for text in saved_variously(FULL) {
        assert_eq!(edited(&text, |_| {}), text);
        assert_eq!(
            edited(&text, |scene| scene.objects[0].stencil = Some(7)),
            text.replace("stencil = 3", "stencil = 7")
        );
        assert_eq!(edited(&text, |scene| scene.camera.fov = 60.1), text.replace("fov = 60", "fov = 60.1"));
    }
}

#[test]
fn an_edit_of_the_base_writes_just_the_difference() {
    let text = edited(SAMPLE_SCENE_FILE, |scene| {
        scene.view.screen_percentage = 50.0;
        let knot = scene.objects.iter_mut().find(|object| object.name == "Knot").unwrap();
        (knot.stencil, knot.lists) = (None, vec!["say \"hi\"\n[x]".to_owned()]);
    });
    let start =
        format!("{SAMPLE_SCENE_FILE}\n[view]\nscreen_percentage = 50\n\n[[object]]\nname = \"Knot\"\nlists = [");
    assert!(text.starts_with(&start) && text.ends_with("]\nstencil = false\n"), "{text}");
}

#[test]
fn activations_are_added_changed_and_removed_in_any_toml_style() {
    let inline =
        "view.kind = 'Game'\nobject = [{ mesh = 'cube' }]\nactivation = [{ pipeline = 'CP_A', overrides.Width = 1 }]";
    for text in [FULL, inline] {
        edited(text, |scene| {
            scene.activations.push(Activation { pipeline: "CP_C".to_owned(), priority: -2, ..keys::new_activation() })
        });
        edited(text, |scene| drop(scene.activations[0].overrides.insert("Width".to_owned(), Value::Float(vec![0.25]))));
        edited(text, |scene| scene.activations.clear());
        edited(text, |scene| (scene.view.path_traced, scene.objects.last_mut().unwrap().nanite) = (true, true));
    }
    let rest = edited(FULL, |scene| drop(scene.activations.remove(0)));
    assert!(rest.contains("# second") && !rest.contains("# first"));
}

#[test]
fn an_edit_to_a_bad_value_is_refused() {
    let mut wanted = Scene::default();
    wanted.camera.fov = 400.0;
    assert!(edit("", &wanted).unwrap_err().contains("`fov` must be from 1 to 179"));
}

#[test]
fn no_base_has_a_mistake_when_it_is_a_users_own() {
    let mut unused = Vec::from_iter(built_in::MATERIALS.iter().map(|(path, _)| *path));
    for &base in Base::ALL {
        let text = built_in::text(base).to_owned() + "\n[[object]]\nmesh = 'A.glb'";
        let files = Files::from([("scene.toml".into(), text.into()), ("A.glb".into(), "".into())]);
        let project = Compiler::new().compile(&files, &Options::default());
        assert_eq!(project.diagnostics, [], "{base}");
        let used = || project.materials.values().filter(|material| !material.programs.is_empty());
        unused.retain(|path| used().all(|material| **path != *material.path));
    }
    assert_eq!(unused, [""; 0]);
}

#[test]
fn every_base_has_what_the_examples_select() {
    for &base in Base::ALL {
        let objects = scene(&format!("base = '{base}'")).objects;
        for name in ["Highlight", "XRay", "Enemies"] {
            assert!(
                objects.iter().flat_map(|it| it.layers.iter().chain(&it.lists)).any(|it| it == name),
                "{base}: {name}"
            );
        }
        assert!((1..=3).all(|value| objects.iter().any(|object| object.stencil == Some(value))), "{base}");
    }
}

#[test]
fn another_base_is_one_edit_unless_the_file_builds_on_the_old_one() {
    let to_night = |text: &str| {
        let wanted = Scene { base: Some(Base::Night), ..scene(text) };
        edit(text, &wanted).map(|edits| apply_edits(text, &edits))
    };
    let text = format!("{SAMPLE_SCENE_FILE}\n[view]\nexposure = 2\n");
    assert_eq!(to_night(&text), Ok(text.replace("courtyard-1", "night-1")));
    assert_eq!(scene(&to_night("[view]\nexposure = 2\n").unwrap()).base, Some(Base::Night));
    assert!(to_night(&(text + "[[object]]\nname = 'Vase'")).unwrap_err().contains("`Vase` is a new object"));
}

#[test]
fn the_cameras_swing_is_stopped_and_started() {
    assert!(edited("base = 'range-1'\n", |scene| scene.camera.swing = None).ends_with("[camera]\nswing = false\n"));
    let swing = built_in::scene(Base::Range).camera.swing;
    assert!(edited("", |scene| scene.camera.swing = swing).contains("period"));
}

#[test]
fn a_light_of_the_base_is_changed_by_name_and_removed_in_the_text() {
    let (text, lights) = ("base = 'night-1'\n", built_in::scene(Base::Night).lights.clone());
    let changed = edited(text, |scene| scene.lights[1].radius = 5.0);
    assert_eq!(changed, format!("{text}\n[[light]]\nname = \"{}\"\nradius = 5\n", lights[1].name));
    assert_eq!(scene(&format!("{text}remove = ['{}']", lights[0].name)).lights, lights[1..]);
    let elsewhere = Scene { base: Some(Base::Range), ..scene(&changed) };
    assert!(edit(&changed, &elsewhere).unwrap_err().contains("a light of its present base"));
    let mut wanted = scene(&changed);
    wanted.lights.remove(1);
    assert!(edit(&changed, &wanted).unwrap_err().contains("list it under `remove`"));
}

#[test]
fn images_are_marked_by_name_and_mistakes_are_reported() {
    let marked = scene("[[image]]\nname = 'Art/Lut.png'\nmips = false\nfilter = 'nearest'\nwrap = 'clamp'");
    let expected = Sampling { wrap: [Wrap::Clamp; 2], magnify: Filter::Nearest, minify: Filter::Nearest, mips: None };
    assert_eq!(marked.images, [("Lut".to_owned(), expected)].into());
    let mistakes = [
        ("mips = false", codes::MISSING_KEY),
        ("name = 'A'\nfilter = 'point'", codes::UNKNOWN_WORD),
        ("name = 'A'\nmip = false", codes::UNKNOWN_KEY),
        ("name = 'A'\n[[image]]\nname = 'A.png'", codes::REPEATED_NAME),
    ];
    for (keys, rule) in mistakes {
        let found: Vec<_> = parse(&format!("[[image]]\n{keys}")).diagnostics.iter().map(|found| found.code).collect();
        assert_eq!(found, [rule.code], "{keys}");
    }
    let missing = |known: &str| parse("[[image]]\nname = 'Lut'").check_images(&[known.into()]).len();
    assert_eq!([missing("Art/Lut.png"), missing("Luts.png")], [0, 1]);
}

#[test]
fn an_object_plays_one_clip_several_or_none() {
    for (value, names) in [("'A'", &["A"][..]), ("['A', 'B']", &["A", "B"]), ("false", &[])] {
        let expected = Clips::Named(names.iter().map(|&name| name.to_owned()).collect());
        assert_eq!(scene(&format!("[[object]]\nmesh = 'A.glb'\nanimation = {value}")).objects[0].animation, expected);
    }
}

#[test]
fn the_manual_has_every_key_and_shape_and_a_sound_example() {
    fn names<T>(prefix: &str, keys: &[keys::Key<T>]) -> Vec<String> {
        keys.iter().map(|key| format!("`{prefix}{}`", key.name)).collect()
    }
    let manual = include_str!("../../../docs/scene.md");
    let shapes = Shape::ALL.iter().map(|shape| format!("| `{shape}` | {} |", shape.doc())).collect();
    let tables = [
        names("", keys::VIEW),
        names("camera.", keys::CAMERA),
        names("sun.", keys::SUN),
        names("", keys::OBJECT),
        names("", keys::LIGHT),
        names("", keys::ACTIVATION),
        keys::IMAGE.iter().map(|key| format!("| `{key}` |")).collect(),
        shapes,
    ];
    for entry in tables.concat() {
        assert!(manual.contains(&entry), "{entry}");
    }
    let example = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    assert_eq!(scene(example).objects.len(), sample().scene.objects.len() + 1);
}

#[test]
fn the_sample_scene_has_something_for_every_feature() {
    let project = Compiler::new().compile(&Files::new(), &Options::default());
    let material = |object: &Object| &project.materials[object.material.as_deref().unwrap()];
    let has = |test: &dyn Fn(&Object) -> bool| project.scene.objects.iter().any(test);
    for name in ["Highlight", "XRay", "Enemies"] {
        assert!(has(&|object| object.layers.iter().chain(&object.lists).any(|group| group == name)), "{name}");
    }
    for blend_mode in [BlendMode::Masked, BlendMode::Translucent] {
        assert!(has(&|object| material(object).blend_mode == blend_mode), "{blend_mode}");
    }
    assert!((1..=3).all(|value| has(&|object| object.stencil == Some(value))));
    assert!(has(&|object| object.instances.is_some() && material(object).moves_vertices));
    assert!(has(&|object| object.mesh == MeshSource::Shape(Shape::Figure)));
    assert!(has(&|object| object.alive_every.is_some()) && has(&|object| object.nanite));
    assert!(!has(&|object| object.velocity != glam::Vec3::ZERO), "nothing leaves for good");
}

#[test]
fn the_released_bases_are_as_they_were() {
    let hash = |&base: &Base| xxhash_rust::xxh3::xxh3_64(built_in::text(base).replace('\r', "").as_bytes());
    let released = [11_198_434_983_405_823_493, 7_120_676_089_868_252_060, 9_552_766_735_425_724_919];
    assert_eq!(
        Vec::from_iter(Base::ALL.iter().map(hash)),
        released,
        "links build on a base: put changes into a new one"
    );
}

#[test]
fn a_file_is_measured_before_it_is_built() {
    use super::limits::{NESTING, TABLES, TOKENS, VALUES};
    let is_refused = |text: &str| super::size::excess(text).is_some();
    let shapes: [(&dyn Fn(usize) -> String, usize); 4] = [
        (&|count| format!("a = {}{}", "[".repeat(count), "]".repeat(count)), NESTING),
        (&|count| "1.1 = 1.5\n".repeat(count), TABLES),
        (&|count| format!("a = [{}]", "1,".repeat(count - 1)), VALUES),
        (&|count| "\n".repeat(count - 1), TOKENS),
    ];
    for (shape, limit) in shapes {
        assert_eq!([limit, limit + 1].map(|count| is_refused(&shape(count))), [false, true], "{limit}");
    }
    let codes: Vec<_> = parse(&shapes[0].0(100_000)).diagnostics.iter().map(|found| found.code).collect();
    assert_eq!(codes, [codes::TOO_LARGE.code]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let keys: String = (0..5000).map(|index| format!("k{index} = 1\n")).collect();
    assert_eq!(parse(&keys).diagnostics.len(), super::limits::DIAGNOSTICS);
}
