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
fn the_tuned_values_of_every_pipeline_survive_unpack_and_share() {
    let view = r#"{"values": {"Gain": 0.25}, "weight": 0.5, "tunings": {"B.dsp": {"values": {"Tint": [1.0, 0.5]}}}}"#;
    let files = ["A.dsp", "B.dsp"].map(|path| (path.to_owned(), COPY.to_owned())).into();
    let mut link = passlab_link::Link { files, view: serde_json::from_str(view).unwrap(), ..Default::default() };
    let project = Project::new(&[]);
    project.run(&["unpack", &link.to_fragment().unwrap()]).exits(0).says("tuned values are in tuned-values.json");
    assert_eq!(project.text("A.dsp"), COPY);

    let mut shared = passlab_link::Link::parse(&project.succeeds("share . --open B.dsp").stdout).unwrap();
    assert_eq!(shared.view["values"], serde_json::json!({"Tint": [1.0, 0.5]}));
    assert_eq!(shared.take_tuned_values(), link.take_tuned_values());

    project.write("tuned-values.json", "{");
    project.run(&["share", "."]).exits(1).says("tuned-values.json");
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
