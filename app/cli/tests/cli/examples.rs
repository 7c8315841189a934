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

        let with = picture(&project, &[open, "--root", root]);
        let without = picture(&project, &[open, "--root", root, "--scene", "off.toml"]);
        let reference = Reference::load(id, &with, &without);
        assert_eq!(reference.compare(&with), Ok(()), "{id}");
        assert!(reference.compare(&without).is_err(), "{id} would pass without its pipeline");
        assert!(reference.compare(&vec![0; with.len()]).is_err(), "{id} would pass with a black picture");
    }
}

fn fences<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("\n```{language}\n");
    page.split(&opening).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
fn each_pipeline_in_the_manual_compiles() {
    let mut pipelines = 0;
    for page in files_in(&repository().join("docs"), "md") {
        let text = std::fs::read_to_string(&page).unwrap();
        let name = page.file_stem().unwrap().to_str().unwrap();
        for pipeline in fences(&text, "dsp") {
            let path = format!("{name}.dsp");
            let project = Project::new(&[(&path, pipeline)]);
            for (index, material) in fences(&text, "dss").into_iter().enumerate() {
                project.write(&format!("Material{index}.dss"), material);
            }
            project.succeeds(&format!("check {path} -Shaders")).says(" 0 warning(s)");
            pipelines += 1;
        }
    }
    assert!(pipelines >= 4);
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
