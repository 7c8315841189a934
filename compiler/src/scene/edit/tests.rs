use glam::Vec3;
use passlab_model::pipeline::Value;
use passlab_model::scene::{Activation, Effect, MeshSource, Object, SAMPLE_SCENE_FILE, Scene, Shape, Volume};
use passlab_model::source::apply_edits;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{describe, edit};
use crate::scene::keys::new_activation;

type Change = fn(&mut Scene);

fn edited(text: &str, change: impl FnOnce(&mut Scene)) -> Result<String, String> {
    let mut wanted = describe(text);
    change(&mut wanted);
    edit(text, &wanted).map(|edits| apply_edits(text, &edits))
}

/// In `marked`, `«old¦new»` stands for what the change must do. It must do so however the file was saved.
#[track_caller]
fn check(marked: &str, change: Change) {
    let side = |side: usize| -> String {
        marked.split(['«', '»']).map(|part| part.split('¦').nth(side).unwrap_or(part)).collect()
    };
    let savings: [fn(String) -> String; 4] = [
        |text| text,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{FEFF}{text}"),
    ];
    let count = if side(0).contains('\n') { savings.len() } else { 1 };
    for saved in &savings[..count] {
        assert_eq!(edited(&saved(side(0)), change), Ok(saved(side(1))));
    }
}

#[track_caller]
fn check_refused(text: &str, change: Change, reason: &str) {
    let result = edited(text, change);
    assert!(result.as_ref().is_err_and(|refusal| refusal.contains(reason)), "{text}\n{result:?}");
}

fn knot(scene: &mut Scene) -> &mut Object {
    scene.objects.iter_mut().find(|object| object.name == "Knot").unwrap()
}

const SET_WIDTH: Change = |scene| drop(scene.activations[0].overrides.insert("Width".into(), Value::Int(6)));
const DROP_WIDTH: Change = |scene| drop(scene.activations[0].overrides.remove("Width"));
const SET_FOV: Change = |scene| scene.camera.fov = 40.0;
const VOLUME: Volume = Volume { center: glam::DVec3::ZERO, extent: Vec3::ONE, blend_radius: 2.0 };

#[test]
fn one_lane_of_a_vector_changes() {
    let lift: Change = |scene| scene.objects[0].scale.z = 5.0;
    check("[[object]]\nmesh = 'cube'\nscale = [ # cm\n  1e0, # x\n  0.123456789,\n  «0x10¦5» # z\n]", lift);
    check("object = [{ mesh = 'cube', \"scale\" = [1.0,1.0,«1.0¦5»] }]", lift);
    check("[[object]]\nmesh = 'cube'\nscale = «2¦[2, 2, 5]» # all\n", lift);
    check("[[object]]\nmesh = 'cube'\nscale = [1.0, «'x'¦1», «3¦5»]\n", lift);
    check("[[object]]\n  mesh = 'cube' # a«¦\n  scale = [1, 1, 5]»\n\n# b\n[sun]", lift);
}

#[test]
fn one_word_of_a_list_comes_or_goes() {
    let add: Change = |scene| scene.view.effects.push(Effect::Dof);
    check("view.effects = ['taa'«¦, \"dof\"»] # a", add);
    check("view.effects = [«¦\"dof\"»]", add);
    check("view.effects = [\n  'taa', # a«¦\n  \"dof\",»\n]", add);
    check("view.effects = [\n  'taa'«¦,» # a«¦\n  \"dof\"»\n]", add);
    check("view.effects = [ # a\n«¦    \"dof\",\n»]", add);
    check("view.effects = [ # a«¦\n  \"dof\",»\n  # b\n  'taa',\n]", |scene| {
        scene.view.effects.insert(0, Effect::Dof)
    });
    let remove: Change = |scene| scene.view.effects.retain(|effect| *effect != Effect::Dof);
    check("view.effects = [«'dof', ¦»'taa']", remove);
    check("view.effects = [ 'taa'«, 'dof'¦» ]", remove);
    check("view.effects = [\n  «'dof', ¦»# a\n  'taa',\n]", remove);
    check("view.effects = [\n  'taa'«,¦» # a\n«  'dof'\n¦»]", remove);
    check("view.effects = [ «'dof' ¦»# a\n  «,¦» 'taa' ]", remove);
}

#[test]
fn one_override_changes_in_every_spelling() {
    let head = |rest: &str| format!("[[activation]]\npipeline = 'A'{rest}");
    check(&head("«¦\noverrides = { Width = 6 }»"), SET_WIDTH);
    check(&head("\noverrides = {«¦ Width = 6 »} # a"), SET_WIDTH);
    check(&head("\noverrides = { A = 1«¦, Width = 6» }"), SET_WIDTH);
    check(&head("\noverrides.A = 1 # a«¦\noverrides.Width = 6»\nweight = 1"), SET_WIDTH);
    check(&head("\n[view]\n[activation.overrides] # a\n# b\n'Width' = «1.5¦6» # c\nA = 1"), SET_WIDTH);
    check(&head("\n[activation.overrides] # a«¦\nWidth = 6»\n[[activation]]\npipeline = 'B'"), SET_WIDTH);
    check("activation = [{ overrides.A = 1«¦, overrides.Width = 6», pipeline = 'A' }]", SET_WIDTH);
    check(&head("\n[activation.overrides]\n# a\n«Width = 1 ¦»# b\nA = 1"), DROP_WIDTH);
    check(&head("\n«overrides.Width = [ # a\n 1, # b\n]¦# a\n# b\n»"), DROP_WIDTH);
    check(&head("«\noverrides . \"Width\" = 1¦»"), DROP_WIDTH);
    check(&head("\noverrides = { «Width = 1, ¦»A = 1 }"), DROP_WIDTH);
    check(&head("\noverrides = { A = 1«¦, \"宽 度\" = true» }"), |scene| {
        scene.activations[0].overrides.insert("宽 度".into(), Value::Bool(true));
    });
}

#[test]
fn a_volume_changes_member_by_member() {
    let head = |rest: &str| format!("[[activation]]\npipeline = 'A'\n{rest}");
    let set: Change = |scene| scene.activations[0].volume = Some(VOLUME);
    check(&head("volume = { extent = [1.0, 1, 1]«¦, blend_radius = 2» }"), set);
    check(&head("[activation.volume]\nextent = [1, «9¦1», 1] # a\nblend_radius = 2.0"), set);
    check(&head("volume = «false¦{ center = [0, 0, 0], extent = [1, 1, 1], blend_radius = 2 }»"), set);
    let clear: Change = |scene| scene.activations[0].volume = None;
    check(&head("«[activation.volume]\n¦»# a\n«extent = [1, 1, 1] ¦»# b\n"), clear);
    check(&head("«volume.extent = [1, 1, 1]\n¦»weight = 1\n«volume.blend_radius = 1\n¦»"), clear);
}

#[test]
fn an_activation_takes_only_its_own_comments_along() {
    let first: Change = |scene| drop(scene.activations.remove(0));
    let second: Change = |scene| drop(scene.activations.remove(1));
    check("# heading\n«[[activation]]\npipeline = 'A'\n¦»# b\n[[activation]]\npipeline = 'B'", first);
    check(
        "[[activation]]\npipeline = 'A'\n«\n# b\n[[activation]]\npipeline = 'B' # b\n[activation.overrides]\nX = 1\n¦»\n\
         # c\n[[activation]]\npipeline = 'C'\n",
        second,
    );
    check("[[activation]]\npipeline = 'A'\n# weight = 0«\n[[activation]]\npipeline = 'B'¦»", second);
    check("activation = [\n«  { pipeline = 'A' },\n¦»  { pipeline = 'B' }, # b\n]", first);
}

#[test]
fn tables_are_appended() {
    let add: Change = |scene| {
        scene.objects.push(Object {
            position: glam::dvec3(1.5, 0.0, 0.0),
            ..Object::new("B", MeshSource::Model("M/B.glb".into()))
        });
    };
    check("version = 1\n«¦\n[[object]]\nname = \"B\"\nmesh = \"M/B.glb\"\nposition = [1.5, 0, 0]\n»", add);
    check("object = [{ mesh = 'cube' }«¦, { name = \"B\", mesh = \"M/B.glb\", position = [1.5, 0, 0] }»]", add);
    check("# a\n# b«¦\n\n[camera]\nfov = 40»", SET_FOV);
    check("# a\n\n«¦layers = [\"A\"]\n\n»# b\n[sun]", |scene| scene.layers = Some(vec!["A".into()]));
    check_refused("[[object]]\nname = 'B'\nmesh = 'cube'", add, "already named `B`");
}

#[test]
fn new_lines_end_as_their_neighbours_do() {
    let text = "[sun]\nsky = 1\n[camera]\r\nvelocity = [0, 0, 0]\r\n# a\n";
    assert_eq!(edited(text, SET_FOV), Ok(text.replace("# a", "fov = 40\r\n# a")));
}

#[test]
fn jitter_is_written_only_where_it_does_not_follow() {
    check("view.effects = [«'taa'¦»]", |scene| (scene.view.effects, scene.view.jitter) = (Vec::new(), false));
    check("view.effects = []«¦\nview.jitter = true»", |scene| scene.view.jitter = true);
}

#[test]
fn parameters_are_written_over_the_base_and_with_a_material() {
    let base = |rest: &str| format!("{SAMPLE_SCENE_FILE}{rest}");
    let set: Change = |scene| drop(knot(scene).parameters.insert("Glow".into(), Value::Float(vec![0.5])));
    check(&base("«¦\n[[object]]\nname = \"Knot\"\nparameters = { Glow = 0.5 }\n»"), set);
    check(&base("[[object]]\nname = 'Knot'\nparameters.Glow = «1¦0.5»\n[[object]]\nname = 'Knot'"), set);
    check(&base("[[object]]\nname = 'Knot'«¦\nmaterial = \"M\"»\n[object.parameters]\n«A = 1 ¦»# a\n"), |scene| {
        (knot(scene).material, knot(scene).parameters) = (Some("M".into()), Default::default());
    });
    let kept = edited(SAMPLE_SCENE_FILE, |scene| knot(scene).material = Some("M".into())).unwrap();
    let parameters = |text: &str| knot(&mut describe(text)).parameters.clone();
    assert!(!parameters(&kept).is_empty() && parameters(&kept) == parameters(SAMPLE_SCENE_FILE), "{kept}");
    let back = edited(&kept, |scene| {
        knot(scene).material = knot(&mut describe(SAMPLE_SCENE_FILE)).material.take();
        knot(scene).parameters.clear();
    });
    assert_eq!(describe(&back.unwrap()), describe(SAMPLE_SCENE_FILE));
    check_refused(SAMPLE_SCENE_FILE, |scene| knot(scene).parameters.clear(), "from the base scene");
}

#[test]
fn a_change_is_made_beside_errors() {
    let errors =
        ["postion = 1", "target = 3", "target = [1, 2", "target = [1,\n 2,\n", "x = \"a", "x = '''", "中 文", "]"];
    for error in errors {
        check(&format!("[camera]\n{error}\nfov = «1¦40»\n[sun]\nsky ="), SET_FOV);
        check(&format!("[camera]\nfov = «1¦40»\n{error}"), SET_FOV);
    }
    check("[camera]\nfov = «400¦40»\nfov = 3", SET_FOV);
    check("[camera]«¦\nfov = 40»\n[sun\nsky = 1\nfov = 2", SET_FOV);
    check("[[activation]]\nweight = 0\n[[activation]]\npipeline = 'A'«¦\noverrides = { Width = 6 }»", SET_WIDTH);
    check(
        "[[activation]]\npipeline = 'A'«¦\noverrides = { Width = 6 }»\n[[activation]\n[activation.overrides]\nWidth = 1",
        SET_WIDTH,
    );
    let flag: Change = |scene| scene.objects[0].nanite = true;
    check("[[object]]\nname = 'No mesh'\n[[object]]\nmesh = 'cube'«¦\nnanite = true»", flag);
    check("object = [\n{ mesh = },\n{ mesh = 'cube'«¦, nanite = true» },\n]", flag);
    check("object = [{ name = 'A', mesh = 'cube' }, { name = 'A', mesh = 'cone'«¦, nanite = true» }]", |scene| {
        scene.objects[1].nanite = true;
    });
}

#[test]
fn what_cannot_be_placed_is_refused_with_the_reason() {
    check_refused("[camera]\nfov = ", SET_FOV, "line 2 has a syntax error");
    check_refused("[camera\nfov = 1", SET_FOV, "line 1 has a syntax error");
    check_refused("camera = 1", SET_FOV, "`camera` is not a table");
    check_refused("base = 'none'", SET_FOV, "`base` cannot be `none`");
    check_refused(&"?\n".repeat(99), SET_FOV, "more than 50 syntax errors");
    check_refused("[[activation]]\npipeline = 'A'\nweight =", |scene| scene.activations.clear(), "line 3");
    check_refused("", |scene| scene.camera.position = glam::DVec3::ZERO, "the same point");
    check_refused("", |scene| scene.camera.velocity.x = f32::NAN, "`velocity` must be from");
    check_refused(SAMPLE_SCENE_FILE, |scene| knot(scene).alive_every = Some(7.0), "`alive_every` can only");
    check_refused(SAMPLE_SCENE_FILE, |scene| scene.objects.clear(), "removed in the text");
}

#[test]
fn a_scene_of_many_objects_is_changed_in_one_place() {
    let object = |index| format!("[[object]]\nname = 'O{index}'\nmesh = 'cube'\nposition = [{index}, 0, 0]\n");
    let text: String = (0..10_000).map(object).collect();
    assert_eq!(edited(&text, |scene| scene.objects[9000].position.y = 1.0), Ok(text.replace("[9000, 0", "[9000, 1")));
}

const SPELLINGS: &str = r#"# c0.
layers = [ # c1.
  "A", # c2.
  'B'
]
view.effects = ["taa", "bloom"] # c3.
object = [
  { name = "One", mesh = "cube", position = [1, 2, 3], parameters.Glow = 1 }, # c4.
  { mesh = "cone", lists = ["L"], parameters = { Glow = [1, 2] } },
]

[camera] # c5.
"fov" = 60

[[activation]]
pipeline = "A"
volume.extent = [1, 2, 3] # c6.
[activation.overrides]
# c7.
Width = [1, # c8.
  2]

[[activation]]
pipeline = "B"
overrides = { Width = 2.0, On = true }
[activation.volume] # c9.
extent = [4, 5, 6]
"#;

/// Each is given the index of an object or an activation.
const CHANGES: [fn(&mut Scene, usize); 12] = [
    |scene, _| SET_FOV(scene),
    |scene, _| scene.view.effects.retain(|effect| *effect != Effect::Bloom),
    |scene, _| scene.sun.shadows = false,
    |scene, _| scene.layers.iter_mut().for_each(|layers| layers.retain(|layer| layer != "A")),
    |scene, index| scene.objects.get_mut(index).into_iter().for_each(|object| object.position.y = 0.25),
    |scene, index| {
        scene.objects.get_mut(index).into_iter().for_each(|object| object.lists = vec!["L".into(), "M".into()])
    },
    |scene, index| {
        scene
            .objects
            .get_mut(index)
            .into_iter()
            .for_each(|it| (it.material, it.parameters) = (Some("M".into()), [].into()))
    },
    |scene, index| {
        scene
            .objects
            .get_mut(index)
            .into_iter()
            .for_each(|it| drop(it.parameters.insert("P".into(), Value::Bool(true))))
    },
    |scene, index| {
        scene
            .activations
            .get_mut(index)
            .into_iter()
            .for_each(|it| drop(it.overrides.insert("Width".into(), Value::Int(6))))
    },
    |scene, index| scene.activations.get_mut(index).into_iter().for_each(|it| drop(it.overrides.remove("Width"))),
    |scene, index| scene.activations.get_mut(index).into_iter().for_each(|it| it.volume = [None, Some(VOLUME)][index]),
    |scene, index| scene.activations.get_mut(index).into_iter().for_each(|it| it.volume = [Some(VOLUME), None][index]),
];

fn damaged(random: &mut TestRng) -> String {
    const PIECES: [&str; 12] = ["", "", "", "[", "]", "{", "\"", "'''", "=", ",", "\n", "中"];
    let mut text = SPELLINGS.replace('\n', ["\n", "\r\n", "\r"][random.random_range(0..3)]);
    for _ in 0..random.random_range(0..3) {
        let start = text.floor_char_boundary(random.random_range(0..text.len()));
        let end = text.floor_char_boundary(start + random.random_range(0..5));
        text.replace_range(start..end, PIECES[random.random_range(0..PIECES.len())]);
    }
    text
}

#[test]
fn a_change_in_a_damaged_file_is_refused_or_changes_nothing_else() {
    let (mut tried, mut written) = (0, 0);
    for seed in 0..600_u32 {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
        let text = damaged(&mut random);
        let (kind, index, old) =
            (random.random_range(0..CHANGES.len() + 3), random.random_range(0..2), describe(&text));
        let mut wanted = old.clone();
        match kind.checked_sub(CHANGES.len()) {
            None => CHANGES[kind](&mut wanted, index),
            Some(0) => wanted.objects.push(Object::new("New", MeshSource::Shape(Shape::Gem))),
            Some(1) => wanted.activations.push(Activation { pipeline: "C".into(), ..new_activation() }),
            _ if index < wanted.activations.len() => drop(wanted.activations.remove(index)),
            _ => {}
        }
        tried += usize::from(wanted != old);
        let Ok(edits) = edit(&text, &wanted) else { continue };
        written += usize::from(wanted != old);

        let result = apply_edits(&text, &edits);
        let context = format!("seed {seed}: {edits:?}\n{}", text.replace('\r', "\n"));
        assert_eq!(describe(&result), wanted, "{context}");
        assert_eq!(edits.is_empty(), wanted == old, "{context}");
        if wanted.activations.len() >= old.activations.len() {
            assert_eq!(result.matches("# c").count(), text.matches("# c").count(), "{context}");
            assert!(edits.iter().map(|edit| edit.span.range().len()).sum::<usize>() < 50, "{context}");
        }
    }
    assert!(tried > 400 && written * 100 > tried * 90, "{written} of {tried}");
}

#[test]
fn a_position_far_from_the_origin_keeps_its_digits() {
    check("[camera]\nposition = [99999499.75, «0¦100000000.1», 0]\n", |scene| {
        scene.camera.position.y = 100_000_000.1
    });
}
