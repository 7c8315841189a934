//! The gallery, and the pipelines in the manual.

use std::path::Path;

use crate::project::{Project, repository};
use crate::reference::{Reference, SIZE};

fn picture(project: &Project, arguments: &[&str]) -> Vec<u8> {
    let size = format!("{}x{}", SIZE[0], SIZE[1]);
    let common = ["render", "--size", &size, "--frames", "3", "--fps", "15", "--out", "out.png"];
    let run = project.run(&[&common, arguments].concat()).exits(0);
    assert!(!run.stderr.contains("dsc: warning"), "{}", run.stderr);
    passlab_media::decode_image(&project.bytes("out.png")).unwrap().rgba
}

/// Odd sides put the texels of smaller buffers out of step with the view's.
#[track_caller]
fn verify(project: &Project, arguments: &[&str]) {
    let common = ["verify", "--size", "161x91", "--frames", "2", "--fps", "15"];
    project.run(&[&common, arguments].concat()).exits(0).says(" 0 warning(s)");
}

fn files_in(folder: &Path, extension: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

#[test]
fn each_gallery_example_is_clean_and_matches_its_reference() {
    let gallery = repository().join("www/examples");
    let index: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(gallery.join("index.json")).unwrap()).unwrap();
    assert!(index.len() >= 12);
    for example in index {
        let [id, open] = ["id", "open"].map(|key| example[key].as_str().unwrap());
        let folder = gallery.join(id);
        let root = folder.to_str().unwrap();
        assert!(folder.join("thumbnail.png").is_file(), "{id}");

        let scene =
            std::fs::read_to_string(folder.join("scene.toml")).unwrap_or_else(|_| "base = \"courtyard-1\"".to_owned());
        let switched_off =
            format!("{scene}\n[[activation]]\npipeline = \"{}\"\nweight = 0\n", open.trim_end_matches(".dsp"));
        let project = Project::new(&[("off.toml", &switched_off)]);
        project.run(&["check", "-All", "-Shaders", "--root", root]).exits(0).says(" 0 warning(s)");
        project.run(&["fmt", "-All", "-Check", "--root", root]).exits(0);
        verify(&project, &[open, "--root", root]);

        let with = picture(&project, &[open, "--root", root]);
        let without = picture(&project, &[open, "--root", root, "--scene", "off.toml"]);
        let reference = Reference::load(id, &with, &without);
        assert_eq!(reference.compare(&with), Ok(()), "{id}");
        assert!(reference.compare(&without).is_err(), "{id} would pass without its pipeline");
        assert!(reference.compare(&vec![0; with.len()]).is_err(), "{id} would pass with a black picture");
    }
}

#[test]
fn each_template_is_sound_under_unreals_conditions() {
    for template in std::fs::read_dir(repository().join("www/templates")).unwrap().map(Result::unwrap) {
        if template.path().is_dir() {
            let project = Project::new(&[]);
            project.run(&["new", template.file_name().to_str().unwrap(), "Mine"]).exits(0);
            verify(&project, &["-All"]);
        }
    }
}

/// The line is painted after temporal AA, so nothing would smooth a mask that shook.
#[test]
fn the_outlines_mask_stands_still_under_jitter() {
    let scene = "[[object]]\nmesh = \"knot\"\nposition = [0, 150, 60]\nscale = 3\nlayers = [\"Highlight\"]\n";
    let (project, root) = (Project::new(&[("still.toml", scene)]), repository().join("www/examples/outline"));
    let options = ["--scene", "still.toml", "--size", "160x90", "--frames", "4", "--buffer", "Mask", "--out", "#.png"];
    project.run(&[&["render", "CP_Outline.dsp", "--root", root.to_str().unwrap()], &options[..]].concat()).exits(0);
    let masks =
        [1, 2, 3].map(|frame| passlab_media::decode_image(&project.bytes(&format!("{frame}.png"))).unwrap().rgba);
    assert!(masks[0].chunks(4).filter(|texel| texel[0] > 0).count() > 500);
    for mask in &masks[1..] {
        assert!(mask.chunks(4).zip(masks[0].chunks(4)).filter(|(a, b)| a != b).count() <= 2);
    }
}

#[test]
fn each_pipeline_in_the_manual_is_clean() {
    let pages = files_in(&repository().join("docs"), "md");
    let pages: Vec<&str> = pages.iter().map(|page| page.to_str().unwrap()).collect();
    let project = Project::new(&[]);
    let run = project.run(&[&["check", "-Shaders"], &pages[..]].concat()).exits(0);
    run.says(" 0 warning(s)").never_says("check: 0 source(s)");
    verify(&project, &pages);
}

#[test]
fn each_fault_in_the_manual_is_found_and_its_advice_mends_it() {
    let text = std::fs::read_to_string(repository().join("docs/unreal.md")).unwrap();
    let mended = [
        ("CalcSceneDepth(UV)", "CalcSceneDepth(DreamPassSceneUV(UV))"),
        ("Scene.Sample(DP_LinearClamp, UV)", "DreamPassSample(Scene, UV)"),
        ("UV * SceneSize.xy", "UV * (DP_ViewRect.zw - DP_ViewRect.xy)"),
        ("Result[Id.xy]", "Result[DP_ViewRect.xy + Id.xy]"),
        ("At = UV + float2(X, 0) * Texel", "At = clamp(UV + float2(X, 0) * Texel, 0.5 * Texel, 1 - 0.5 * Texel)"),
        ("// First write: ", ""),
    ];
    let faulty: Vec<&str> = text.split(" faulty\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert_eq!(faulty.len(), mended.len());
    let project = Project::new(&[("Faulty.dsp", &faulty.concat())]);
    let run = project.fails("verify Faulty.dsp --size 161x91 --frames 1").says("5 error(s), 1 warning(s)");
    for pass in ["Fog", "Warm", "Grid", "Invert", "Smear", "Tiles"] {
        assert!(run.stdout.contains(&format!("pass `{pass}`")), "{}", run.stdout);
    }
    assert!(mended.iter().all(|(_, new)| text.contains(new.trim_start_matches("At = "))));
    project.write("Mended.dsp", mended.iter().fold(faulty.concat(), |text, (old, new)| text.replace(old, new)));
    verify(&project, &["Mended.dsp"]);
}

#[test]
fn the_manuals_links_lead_somewhere() {
    for page in [files_in(&repository().join("docs"), "md"), vec![repository().join("README.md")]].concat() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
