use std::cell::RefCell;

use super::*;

fn setting(value: &str) -> String {
    format!(
        "[Other]\r\nSourceDirectory=No\r\n[/Script/DreamShader.DreamShaderSourceSettings]\r\nSourceDirectory={value}\r\n"
    )
}

/// The names of the files that count. Each must lead back to its file.
fn names(settings: &str, files: &[&str]) -> Vec<String> {
    let layout = Layout::of_files(settings, files.iter().copied());
    let name = |path: &&str| {
        let name = layout.name_of(path);
        assert_eq!(layout.path_of(&name), *path);
        name.to_string()
    };
    files.iter().filter(|path| layout.holds(path)).map(name).collect()
}

#[test]
fn the_setting_is_a_struct_or_a_bare_path() {
    for value in [r#"(Path="Art/My Fx")"#, "Art/My Fx/", r#""./Art\\My Fx""#, r#"( path = "Art\My Fx" )"#] {
        assert_eq!(source_directory(&setting(value)).as_deref(), Some("Art/My Fx"), "{value}");
    }
    for value in ["", r#"(Path="")"#, "()", "/srv/Fx", r#"(Path="D:\Fx")"#, r"\\host\Fx"] {
        assert_eq!(source_directory(&setting(value)), None, "{value}");
    }
    assert_eq!(source_directory(&setting("A\n;SourceDirectory=B\n[Next]\nSourceDirectory=C")).as_deref(), Some("A"));
}

#[test]
fn the_setting_beats_the_newer_root_which_beats_the_older() {
    let files = ["Art/A.dsp", "DreamSource/Shader/B.dsp", "DShader/C.dsp", "DreamSource/Other/D.dsp"];
    assert_eq!(names(&setting("Art"), &files), ["A.dsp"]);
    assert_eq!(names("", &files), ["B.dsp"]);
    assert_eq!(names(&setting("DreamSource/Shader"), &files[2..]), ["C.dsp"]);
    assert!(Layout::of_files(&setting("Gone"), files).is_root_missing);
}

#[test]
fn a_plain_folder_is_its_own_root_but_an_unreal_project_is_not() {
    assert_eq!(names("", &["A.dsp", "Content/B.dsp", ".git/C", "Saved/D.dsp"]), ["A.dsp", "Content/B.dsp"]);
    assert!(names("", &["Game.uproject", "A.dsp"]).is_empty());
    assert_eq!(names(&setting("."), &["G.uproject", "A.dsp", "Content/B.dsp"]), ["G.uproject", "A.dsp"]);
}

#[test]
fn a_plugin_is_named_by_its_descriptor_wherever_it_lies() {
    let files = [
        "DShader/Plugins/Toon/Mine.dss",
        "Plugins/Art/Kit/Toon.uplugin",
        "Plugins/Art/Kit/DShader/Hidden.dss",
        "Plugins/Art/Kit/DreamSource/Shader/M.dss",
        "Plugins/Art/Kit/Shaders/Lib.ush",
        "Plugins/Art/Kit/Tests/DShader/T.dss",
        "Plugins/Bare/DShader/N.dss",
    ];
    let expected = [
        "Plugins/Toon/Mine.dss",
        "Plugins/Toon/DreamSource/Shader/M.dss",
        "Plugins/Toon/Shaders/Lib.ush",
        "Plugins/Bare/DShader/N.dss",
    ];
    assert_eq!(names("", &files), expected);
    assert_eq!(expected.map(|name| Rooted::of(name).plugin), [None, Some("Toon"), Some("Toon"), Some("Bare")]);
    assert_eq!(&*Layout::of_files("", files).name_of("Common/A.ush"), "../Common/A.ush");
}

#[test]
fn a_plugin_without_a_project_keeps_its_shaders() {
    let files = ["Toon.uplugin", "DShader/M.dss", "Shaders/Lib.ush"];
    assert_eq!(names("", &files), ["M.dss", "Plugins/Toon/Shaders/Lib.ush"]);
    assert_eq!(Layout::of_files("", files).folders(), ["DShader", "Shaders"]);
}

#[test]
fn the_search_enters_no_content_and_ends_in_a_loop_of_links() {
    let asked = RefCell::new(Vec::new());
    Layout::find_now("", |folder| {
        asked.borrow_mut().push(folder.to_owned());
        let names = if folder == PLUGINS { &["Loop"][..] } else { &["Content", "Intermediate", "Loop"] };
        let entries = names.iter().map(|name| Entry { name: name.to_string(), is_folder: true });
        (!folder.contains("Shader")).then(|| entries.collect())
    });
    assert!(asked.borrow().iter().all(|folder| !folder.contains("Content") && !folder.contains("Intermediate")));
}

#[test]
fn only_the_assets_of_a_package_are_built() {
    for root in ["", "Plugins/Toon/DShader/"] {
        for inside in ["A.dss", "Fx/Packages/A.dss", "Packages/kit/Assets/A.dss", "Packages/@me/kit/Assets/B/A.dss"] {
            assert!(is_built(&format!("{root}{inside}")), "{root}{inside}");
        }
        for inside in ["Packages/A.dss", "Packages/Assets/A.dss", "Packages/@me/kit/Examples/Assets/A.dss"] {
            assert!(!is_built(&format!("{root}{inside}")), "{root}{inside}");
        }
    }
    assert!(!is_built("Plugins/Toon/Shaders/A.dss"));
}

#[test]
fn an_asset_lies_under_the_mount_of_its_root() {
    assert_eq!(asset_path("Fx/A"), "/Game/Fx/A");
    assert_eq!(asset_path("Plugins/Toon/DreamSource/Shader/Fx/A"), "/Toon/Fx/A");
    assert_eq!(asset_path("Packages/@me/kit/Assets/Fx/A"), "/Game/DreamShaderPackages/me/kit/Fx/A");
}

#[test]
fn an_export_puts_a_plugin_back_and_an_import_of_it_finds_the_same_names() {
    for (descriptor, file) in
        [("Plugins/Art/Kit 1.2/Toon.uplugin", "Plugins/Art/Kit 1.2/Shaders/A.ush"), ("Toon.uplugin", "Shaders/A.ush")]
    {
        let name = "Plugins/Toon/Shaders/A.ush";
        let places = PluginPlaces::of(&Layout::of_files("", [descriptor, file]));
        assert_eq!(places.path_of(name).as_deref(), Some(file));
        assert_eq!(places.path_of("A.dsp"), None);
        let marks: Vec<String> = places.among([name]).marks().collect();
        assert_eq!(names("", &["DShader/A.dsp", &marks[0], file]), ["A.dsp", name]);
        assert!(places.among(["A.dsp"]).is_empty());
    }
    for folder in ["Plugins/../..", "/etc", "Config"] {
        let plugins = vec![Plugin { name: "Toon".into(), folder: folder.into(), parts: vec![SHADERS] }];
        let places = PluginPlaces::of(&Layout { plugins, ..Layout::default() });
        assert_eq!(places.path_of("Plugins/Toon/Shaders/A.ush").as_deref(), Some("Plugins/Toon/Shaders/A.ush"));
        assert_eq!(places.marks().count(), 0);
    }
}

#[test]
fn an_exported_plugin_with_only_shaders_is_found_again() {
    let names = ["Plugins/Bare/Shaders/A.ush", "Plugins/Full/DShader/M.dss", "Plugins/Full/Shaders/B.ush"];
    let marks: Vec<String> = PluginPlaces::default().among(names).marks().collect();
    assert_eq!(marks, ["Plugins/Bare/Bare.passlab-plugin"]);
    let layout = Layout::of_files("", names.into_iter().chain(["DShader/A.dsp", marks[0].as_str()]));
    assert!(names.iter().all(|name| layout.holds(name) && *layout.name_of(name) == **name));
}
