//! What must not pass a check, or change a file, by accident.

use crate::project::{COPY, Project};

const MATERIAL: &str = "#include \"Lib.dsh\"\nuniform float Gain = 1;\nuniform Texture2D Map;
export void M(inout material m) { m.EmissiveColor = Glow() * Map.Sample(UE.TexCoord()).rgb; }";
/// It uses a name that only the material declares.
const HEADER: &str = "float Glow() { return Gain; }\n";

fn project() -> Project {
    Project::new(&[("A.dsp", COPY), ("M.dss", MATERIAL), ("Lib.dsh", HEADER)])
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
    project.write("Maps/T_Here.png", "");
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
