//! Large shared code is checked in groups of functions, which must find what one check of all of it finds.

use super::Workspace;

/// One pass that calls nothing of `Lib.ush`. That has 300 functions, in chains of five, between `first` and `last`.
fn large(first: &str, last: &str) -> Workspace {
    let function = |index: usize| {
        let inner = if index.is_multiple_of(5) { "X".to_owned() } else { format!("F{}(X)", index - 1) };
        format!("// {}\nfloat F{index}(float X) {{ return {inner} * {index}.5; }}\n", "-".repeat(100))
    };
    let library = format!("{first}\n{}{last}\n", (0..300).map(function).collect::<String>());
    let pipeline = "hlsl {\n#include \"Lib.ush\"\n}\npass P : fullscreen { write Out = SceneColor; hlsl { Out = 1; } }";
    Workspace::new(&[("A.dsp", pipeline), ("Lib.ush", &library)])
}

fn underlined(workspace: &Workspace) -> Vec<&str> {
    let diagnostics = workspace.project.diagnostics.iter();
    diagnostics.map(|found| &workspace.files[&found.location.path][found.location.span.range()]).collect()
}

#[test]
fn an_edit_checks_only_its_own_group_again() {
    let mut workspace = large("", "");
    let groups = workspace.runs()[1];
    assert!(groups > 4, "{groups}");
    workspace.edit("Lib.ush", "* 154.5", "* 7");
    assert_eq!(workspace.runs()[1], groups + 1);
    workspace.edit("Lib.ush", "float F15(", "float Added() { return 1; }\nfloat F15(");
    assert_eq!(workspace.runs()[1], groups + 2);
}

#[test]
fn groups_stay_cached_while_other_files_are_edited() {
    let mut workspace = large("", "");
    let groups = workspace.runs()[1];
    for _ in 0..40 {
        workspace.edit("A.dsp", "Out = 1", "Out = 1 + 1");
    }
    workspace.edit("Lib.ush", "* 154.5", "* 7");
    assert_eq!(workspace.runs()[1], groups + 1);
}

#[test]
fn each_edit_gives_what_a_fresh_compile_gives() {
    let mut workspace = large("float Early() { return 1; }", "float Late() { return Early(); }");
    let edits: [(&str, &str, &[&str]); 7] = [
        ("return 1;", "return Nothing;", &["Nothing"]),
        ("float Early()", "// Moves.\nfloat Early(float X)", &["Nothing", "Early()"]),
        ("Early();", "Eraly(1);", &["Nothing", "Eraly"]),
        ("float Early(", "float Eraly(", &["Nothing"]),
        ("Nothing;", "Late();", &["Late"]),
        ("return Late();", "if (X) { return 1;", &["{"]),
        ("if (X) { return 1;", "return 1;", &[]),
    ];
    for (old, new, expected) in edits {
        workspace.edit("Lib.ush", old, new);
        assert_eq!(underlined(&workspace), expected, "{new}");
        let fresh = crate::Compiler::new().compile(&workspace.files, &workspace.options);
        assert_eq!(workspace.project.diagnostics, fresh.diagnostics, "{new}");
    }
}

#[test]
fn a_group_sees_what_macros_make_in_another() {
    let cases = [
        ("#define GET(x) Get##x()\nfloat GetA() { return 7; }", "GET(A)"),
        ("#define DECLARE static const float K = 7;\nDECLARE float F() { return 0; }", "K"),
        ("#define SPLIT } float G() {\nvoid F() { SPLIT return 7; }", "G()"),
    ];
    for (first, value) in cases {
        large(first, &format!("float Late() {{ return {value}; }}")).assert_says(&[]);
    }
}

#[test]
fn the_limit_of_diagnostics_holds_for_all_groups_together() {
    let mut workspace = large("", "");
    let text = workspace.files["Lib.ush"].replace("return", "return Nothing +");
    workspace.files.insert("Lib.ush".into(), text.into());
    workspace.compile();
    assert_eq!(workspace.project.diagnostics.len(), passlab_hlsl::limits::DIAGNOSTICS);
}
