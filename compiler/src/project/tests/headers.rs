//! Headers that several materials share.

use super::Workspace;

const HEADER: &str = "uniform float Shared = 1;\nfloat Twice(float X) { float Local = X; return Local * 2 * Shared; }";

fn material(name: &str, declarations: &str) -> String {
    format!("#include \"A\"\n{declarations}\nexport void {name}(inout material m) {{ m.Metallic = Twice(1); }}")
}

/// `M.dss` has the declarations, and `N.dss` has none.
fn two_materials(header: &str, declarations: &str) -> Workspace {
    Workspace::new(&[("A.dsh", header), ("M.dss", &material("M", declarations)), ("N.dss", &material("N", ""))])
}

#[test]
fn a_header_is_checked_once_and_old_checks_are_dropped() {
    let mut workspace = two_materials(HEADER, "");
    workspace.assert_says(&[]);
    // The other entry is that of files with no headers.
    assert_eq!(workspace.compiler.caches.materials.counts().1, 2);
    for _ in 0..10 {
        workspace.edit("A.dsh", "* 2", "* 2 * 3");
    }
    assert!(workspace.compiler.caches.materials.counts().1 <= 4);
    workspace.edit("A.dsh", "Local *", "Lokal *");
    workspace.assert_says(&["DSH4200 Lokal"]);
}

#[test]
fn a_header_sees_the_names_of_the_file_that_includes_it() {
    let using = material("M", "static const float Outer = 1;");
    let files = [("A.dsh", &*HEADER.replace("* 2", "* Outer")), ("M.dss", &using)];
    let options = crate::Options { only: Some(vec!["M.dss".into()]), ..Workspace::new(&[]).options };
    Workspace::with(options, &files).assert_says(&[]);

    let hidden = format!("{} Local", crate::material::codes::HIDDEN_GLOBAL.code);
    two_materials(HEADER, "static const float Local = 1;").assert_says(&[&hidden]);
    let repeated = format!("{} Shared", crate::material::codes::DUPLICATE_NAME.code);
    two_materials(HEADER, "static const float Shared = 1;").assert_says(&[&repeated]);
}
