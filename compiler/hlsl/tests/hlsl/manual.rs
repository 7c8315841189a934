//! The manual's page keeps up with the tables. `UPDATE_DOCS=1` writes its reference.

use std::collections::HashSet;

use passlab_hlsl::{Builtin, intrinsics, methods};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hlsl.md");
const HEADING: &str = "## Reference\n";

fn table(title: &str, rows: impl Iterator<Item = Builtin>) -> String {
    let rows: String = rows
        .map(|row| {
            format!(
                "| `{}` | {} |\n",
                row.signature,
                row.doc.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*")
            )
        })
        .collect();
    format!("\n### {title}\n\n| Signature | Meaning |\n|---|---|\n{rows}")
}

#[test]
fn the_manual_lists_every_intrinsic_and_method() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let mut current = page.split("\n### Intrinsics").next().filter(|it| it.contains(HEADING)).unwrap().to_owned();
    current += &table("Intrinsics", intrinsics());
    for name in [
        "Texture2D",
        "Texture2DMS",
        "RWTexture2D",
        "RWStructuredBuffer",
        "AppendStructuredBuffer",
        "ConsumeStructuredBuffer",
        "RWByteAddressBuffer",
    ] {
        current += &table(&format!("Methods of `{name}`"), methods(name));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &current).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == current, "docs/hlsl.md is out of date: run with UPDATE_DOCS=1");
}

#[test]
fn every_intrinsic_has_one_row_under_its_own_name() {
    let mut seen = HashSet::new();
    for Builtin { name, signature, .. } in intrinsics() {
        assert!(seen.insert(name) && signature.contains(&format!(" {name}(")), "{name}");
    }
}
