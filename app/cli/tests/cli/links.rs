use crate::project::{COPY, Project, repository};

#[test]
fn unpack_reverses_share() {
    let project = Project::new(&[("In/效果/A.dsp", COPY), ("In/Lib/B.ush", "// b\r\n"), ("In/notes.docx", "")]);
    project.write("In/T.png", [0, 159, 146, 150]);
    let link = project.succeeds("share In --site https://example.com/lab/").says("notes.docx").stdout;
    assert!(link.starts_with("https://example.com/lab/#v1="), "{link}");
    project.run(&["unpack", &link, "--out", "Out"]).exits(0);
    for path in ["效果/A.dsp", "Lib/B.ush", "T.png"] {
        assert_eq!(project.bytes(&format!("Out/{path}")), project.bytes(&format!("In/{path}")));
    }

    project.write("Out/Lib/B.ush", "// my work");
    project.run(&["unpack", &link, "Out"]).exits(1).says("already exists");
    assert_eq!(project.text("Out/Lib/B.ush"), "// my work");
    project.run(&["unpack", &link[..link.len() - 9]]).exits(1).says("damaged");
}

#[test]
fn a_link_cannot_plant_hidden_files() {
    let link =
        passlab_link::Link { files: [(".git/hooks/pre-commit".into(), String::new())].into(), ..Default::default() };
    let project = Project::new(&[]);
    project.run(&["unpack", &link.to_fragment().unwrap()]).exits(1).says("hidden path");
    assert!(!project.path(".git").exists());
}

#[test]
fn the_outline_example_fits_in_a_chat_message() {
    let source = |name| std::fs::read_to_string(repository().join("www/examples/outline").join(name)).unwrap();
    let project = Project::new(&[("CP_Outline.dsp", &source("CP_Outline.dsp")), ("M_Mask.dss", &source("M_Mask.dss"))]);
    let length = project.succeeds("share .").stdout.len();
    assert!(length < 2000, "{length}");
}
