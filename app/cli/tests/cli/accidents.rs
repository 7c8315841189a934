//! What must not pass a check, or change a file, by accident.

use crate::project::{COPY, Project, repository};

const MATERIAL: &str = "#include \"Lib.dsh\"\nuniform float Gain = 1;\nuniform Texture2D Map;
export void M(inout material m) { m.EmissiveColor = Glow() * Map.Sample(UE.TexCoord()).rgb; }";
/// It uses a name that only the material declares.
const HEADER: &str = "float Glow() { return Gain; }\n";

fn project() -> Project {
    Project::new(&[("A.dsp", COPY), ("M.dss", MATERIAL), ("Lib.dsh", HEADER)])
}

fn image() -> Vec<u8> {
    std::fs::read(repository().join("app/cli/tests/cli/references/x-ray.png")).unwrap()
}

#[test]
fn a_header_is_checked_through_its_includers_or_else_for_syntax() {
    let project = project();
    project.write("Spare.dsh", HEADER);
    project.succeeds("check -All").says("3 source(s), 0 error(s)");
    project.succeeds("check Lib.dsh");
    project.fails("check Spare.dsh").says("`Gain`");

    project.write("Spare.dsh", "float Glow( {");
    project.write("Lib.dsh", HEADER.replace("Gain", "Gian"));
    project.fails("check -All -DiagnosticsOut=Out").says("Spare.dsh(1,").says("Lib.dsh(1,");
    assert!(project.text("Out/Spare.dsh.diagnostics.json").contains("\"error\""));
    project.fails("check Lib.dsh").says("`Gian`").says("1 error(s)");
}

#[test]
fn every_scene_is_checked_and_no_other_toml() {
    let project = Project::new(&[("A.dsp", COPY), ("rustfmt.toml", "max_width = 120")]);
    project.succeeds("check -All");
    project.write("scene.toml", "verson = 1");
    project.write("Scenes/night.toml", "[view]\nscreen_percentage = 1500\n");
    project.fails("check -All -DiagnosticsOut=out.json").says("night.toml(2,").says("1 source(s), 2 error(s)");
    assert_eq!(project.json("out.json")["files"][2]["diagnostics"][0]["code"], "PL4002");
}

#[test]
fn the_files_that_a_scene_names_must_exist() {
    let project = project();
    project.write("Maps/T_Here.png", image());
    let scene = |mesh: &str, map: &str| {
        project.write("scene.toml", format!("[[object]]\nmesh = {mesh:?}\nmaterial = 'M'\nparameters.Map = {map:?}"));
    };
    for map in ["T_Here", "Maps/T_Here.png", "/Game/T_Gone", "Texture2D'/Game/T_Gone.T_Gone'", ""] {
        scene("cube", map);
        project.succeeds("check -All");
    }
    for (mesh, map, place) in
        [("cube", "T_Gone.png", "scene.toml(4,"), ("Gone.glb", "", "scene.toml(2,"), ("../Gone.glb", "", "Gone.glb")]
    {
        scene(mesh, map);
        project.fails("check -All").says(place).says("PL4017: error").says("1 error(s)");
    }
}

#[test]
fn a_scene_with_a_broken_table_is_not_taken_for_another_file() {
    let project =
        Project::new(&[("A.dsp", COPY), ("Cargo.toml", "version = 1\n[package]\n[lib]\n[[bin]]\n[[test]]\n[lints]")]);
    project.succeeds("check -All");
    for text in ["[[object]\nmesh = 'cube'", "[[objects]]", "[ view ]\nfov = 1", "view.fov = 1", "base='yard'"] {
        project.write("night.toml", text);
        project.fails("check -All").says("night.toml(");
    }
}

#[test]
fn the_models_and_images_that_are_named_must_decode() {
    let project = project();
    project.write("Unused.png", "junk");
    project.write("Pointer.glb", "version https://git-lfs.github.com/spec/v1\n");
    project.write("Part.gltf", r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "Gone.bin", "byteLength": 4}]}"#);
    project.succeeds("check -All");
    project.write("T_Junk.png", "junk");
    for (keys, file) in [
        ("mesh = 'Pointer.glb'", "Pointer.glb"),
        ("mesh = 'Part.gltf'", "Part.gltf"),
        ("mesh = 'cube'\nmaterial = 'M'\nparameters.Map = '/Game/T_Junk'", "T_Junk.png"),
    ] {
        project.write("night.toml", format!("[[object]]\n{keys}"));
        project.fails("check -All").says(&format!("{file}(1,1): PL6004: error")).says(" 1 error(s)");
    }
    project.write("Sky.hdr", "junk");
    project.write("night.toml", "[sun]\npanorama = 'Sky.hdr'");
    project.fails("check -All").says("Sky.hdr(1,1): PL6004: error");
    project.write("night.toml", "");
    project.write("B.dsp", format!("/// @default /Game/T_Junk\nuniform Texture2D Map;\n{COPY}"));
    project.fails("check -All").says("T_Junk.png(1,1): PL6004");
    project.write("T_Junk.png", image());
    project.succeeds("check -All");
}

const SEARCHING_VERBS: [&str; 6] = ["check", "compile", "fmt", "dump-ir", "index", "list-generated"];

#[test]
fn no_verb_passes_on_an_empty_folder() {
    let project = Project::new(&[("readme.txt", ""), ("Packages/A.dsp", COPY)]);
    for verb in SEARCHING_VERBS.into_iter().chain(["verify"]) {
        project.fails(&format!("{verb} -All")).says("PL6006");
    }
}

#[test]
#[cfg(unix)]
fn no_verb_passes_over_a_link_that_leads_nowhere() {
    let project = Project::new(&[("A.dsp", COPY)]);
    let link = |target, name| std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    link("someone@somewhere", ".#A.dsp");
    link(".", "Again");
    project.succeeds("check -All");
    link("../Unmounted", "Shared");
    for verb in SEARCHING_VERBS {
        project.fails(&format!("{verb} -All")).says("Shared(1,1): PL6005").says("../Unmounted");
    }
    project.fails("pass-registry -Gc").says("PL6005");
    project.fails("share .").says("Shared");
    project.succeeds("check A.dsp");
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_read_fails_the_check() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new(&[("A.dsp", COPY), ("Locked/B.dsp", "?")]);
    let permit = |mode| std::fs::set_permissions(project.path("Locked"), PermissionsExt::from_mode(mode)).unwrap();
    permit(0);
    // The superuser reads it all the same, and so finds the broken file.
    let cause = if project.path("Locked").read_dir().is_ok() { "Locked/B.dsp(1,1)" } else { "Locked(1,1): PL6005" };
    let run = project.run(&["check", "-All"]);
    permit(0o700);
    run.exits(1).says(cause);
}

/// The project's own root and its plugin each have a sound pipeline.
fn with_plugin() -> Project {
    Project::new(&[("G.uproject", ""), ("DShader/A.dsp", COPY), ("Plugins/Good/DShader/B.dsp", COPY)])
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_nowhere_hides_no_root() {
    for path in ["Plugins/K", "Plugins/Art/K", "Plugins/Good/Shaders", "DreamSource", "DShader", "Plugins", "Config"] {
        let project = with_plugin();
        project.succeeds("check -All");
        _ = std::fs::remove_dir_all(project.path(path));
        std::fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("Unmounted", project.path(path)).unwrap();
        project.fails("check -All").says(&format!("{path}(1,1): PL6005")).says(" 1 error(s)");
        project.fails("share .").says("Unmounted");
    }
}

#[test]
#[cfg(unix)]
fn a_locked_folder_hides_no_root() {
    use std::os::unix::fs::PermissionsExt;

    let project = with_plugin();
    project.write("Plugins/K/DShader/Bad.dsp", "?");
    for path in ["Plugins", "Plugins/K"] {
        let permit = |mode| std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
        permit(0);
        // The superuser reads it all the same, and so finds the broken file.
        let is_open = project.path(path).read_dir().is_ok();
        let run = project.run(&["check", "-All"]);
        permit(0o700);
        run.exits(1).says(&if is_open { "Bad.dsp(1,1)".to_owned() } else { format!("{path}(1,1): PL6005") });
    }
}

#[test]
fn a_plugin_hides_no_other_of_its_name() {
    let project = with_plugin();
    project.write("Plugins/Old/Good/DShader/Bad.dsp", "?");
    project.fails("check -All").says("Plugins/Old/Good(1,1): PL6005").says("`Plugins/Good`");
}

#[test]
fn a_source_root_that_the_settings_name_must_exist() {
    let project = with_plugin();
    std::fs::remove_dir_all(project.path("DShader")).unwrap();
    project.succeeds("check -All");
    let settings = "[/Script/DreamShader.DreamShaderSourceSettings]\nSourceDirectory=Art/Gone";
    project.write("Config/DefaultDreamSource.ini", settings);
    for verb in SEARCHING_VERBS {
        project.fails(&format!("{verb} -All")).says("DefaultDreamSource.ini(1,1): PL6005").says("`Art/Gone`");
    }
}

#[test]
fn a_read_only_file_is_never_replaced() {
    let messy = "uniform   float X;\n";
    let project = Project::new(&[("A.dsp", messy), ("list.txt", "mine")]);
    for path in ["A.dsp", "list.txt"].map(|path| project.path(path)) {
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(path, permissions).unwrap();
    }
    project.succeeds("fmt -All").says("PL6007: warning").says("0 rewritten, 0 already formatted, 1 left alone");
    project.fails("fmt -All -Check").says("DSH9046");
    project.fails("list-generated -All -Out=list.txt").says("read-only");
    assert_eq!([project.text("A.dsp"), project.text("list.txt")], [messy, "mine"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_a_run_and_a_closed_pipe_does_not() {
    use crate::project::Run;

    let project = Project::new(&[("A.dsp", COPY), ("A.hlsl", "[numthreads(1, 1, 1)] void main() {}")]);
    let full = || std::fs::File::options().write(true).open("/dev/full").unwrap();
    let closed = || std::io::pipe().unwrap().1;
    let unpack = format!("unpack {}", project.succeeds("share .").stdout.trim());
    for line in ["check -All -D DS_A", "list-generated -All", "hlsl A.hlsl", "new compute B", &unpack, "--help"] {
        let arguments = line.split(' ');
        Run::of(project.command().args(arguments.clone()).stdout(full())).exits(1).says("cannot write to standard");
        Run::of(project.command().args(arguments).stdout(closed()).stderr(closed())).exits(0);
    }
    Run::of(project.command().args(["check", "-Chek"]).stderr(closed())).exits(1);
    project.fails("check A.dsp -DiagnosticsOut=/dev/full").says("DSH9036");
}
