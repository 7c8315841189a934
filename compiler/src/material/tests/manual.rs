//! The tables of docs/materials.md are written from the compiler's own.

use std::fmt::Write;

use passlab_model::Word;

use crate::material::fields::FIELDS;
use crate::material::graph::math::INTRINSICS;
use crate::material::nodes::texture::Decoding;
use crate::material::nodes::{self, Argument, Kind, float_type};
use crate::material::{limits, settings, uniforms};

fn table(head: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("| {head} |\n|{}\n", "---|".repeat(head.split('|').count()));
    rows.into_iter().for_each(|row| {
        _ = writeln!(text, "| {} |", row.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    });
    text
}

fn code<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| format!("`{}`", word.as_ref())).collect::<Vec<_>>().join(", ")
}

fn argument(argument: &Argument) -> String {
    let aliases: Vec<&str> =
        argument.aliases().filter(|alias| argument.name().strip_prefix('b') != Some(alias)).collect();
    let mut text = code([argument.declaration()]);
    if let Kind::Word(words, default) = argument.kind {
        text += &format!(" (or {})", code(words.iter().filter(|word| **word != default)));
    }
    if aliases.is_empty() { text } else { format!("{text} (also {})", code(aliases)) }
}

fn node_tables() -> String {
    let tables = nodes::GROUPS.iter().map(|(title, nodes)| {
        let rows = nodes.iter().map(|node| {
            let arguments = node
                .arguments
                .iter()
                .enumerate()
                .map(|(index, item)| argument(item) + if index < node.positional { "†" } else { "" });
            vec![
                code(node.names()),
                arguments.collect::<Vec<_>>().join(", "),
                code(node.result().split(", ")),
                node.doc.replace('*', "\\*"),
            ]
        });
        format!("### {title}\n\n{}", table("Node | Arguments | Result | Meaning", rows))
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn generated() -> Vec<(&'static str, String)> {
    let keys = settings::KEYS.iter().map(|key| {
        vec![
            code([key.name]),
            code(key.values()),
            if key.on_instances { "yes" } else { "" }.to_owned(),
            key.doc.to_owned(),
        ]
    });
    let fields = FIELDS.iter().map(|row| {
        let default: Vec<String> = row.default.iter().map(f64::to_string).collect();
        vec![code(row.names), code([float_type(row.width())]), default.join(", "), row.doc.to_owned()]
    });
    let intrinsics = INTRINSICS
        .iter()
        .map(|math| vec![code([format!("{}({})", math.name, math.pins.join(", "))]), math.doc.to_owned()]);
    let limits = [
        ("Turns of one loop", limits::LOOP_ITERATIONS),
        ("Expressions, statements and calls inside one another", limits::NESTING),
        ("Expressions and statements, once inlined and unrolled", limits::STEPS),
        ("Nodes of a graph", limits::NODES),
        ("Elements of an array", limits::ARRAY_LENGTH),
        ("Uniforms that a material reads", limits::PARAMETERS),
        ("Headers in a chain", limits::INCLUDE_DEPTH),
        ("Ancestors of an instance", limits::INSTANCE_DEPTH),
        ("Numbers carried from vertices to pixels", limits::INTERPOLATED),
        ("`Levels` of `UE.Noise`; more count as this many", limits::NOISE_LEVELS),
    ];
    vec![
        ("keys", table("Key | Values | In instances | Meaning", keys)),
        ("fields", table("Field | Type | Default | Meaning", fields)),
        ("tags", table("Tag | Meaning", uniforms::TAGS.map(|(tag, doc)| vec![format!("`@{tag}`"), doc.to_owned()]))),
        (
            "samplers",
            table(
                "`@sampler` | Gives",
                Decoding::ALL.iter().map(|kind| vec![code([kind.name()]), kind.doc().to_owned()]),
            ),
        ),
        ("intrinsics", table("Intrinsic | Meaning", intrinsics)),
        ("nodes", node_tables()),
        ("limits", table("What | Limit", limits.map(|(what, limit)| vec![what.to_owned(), limit.to_string()]))),
    ]
}

#[test]
fn the_manuals_tables_are_current() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/materials.md");
    let written = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let current = generated().into_iter().fold(written.clone(), |page, (name, table)| {
        let opening = format!("<!-- generated: {name} -->\n");
        let (before, rest) = page.split_once(&opening).expect(name);
        format!("{before}{opening}\n{table}\n{}", &rest[rest.find("<!-- end -->").unwrap()..])
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(file, current).unwrap();
    }
    assert!(written == current, "docs/materials.md is out of date: run with UPDATE_DOCS=1");
}
