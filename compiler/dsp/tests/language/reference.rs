//! The manual's page on pipelines. Its tables come from the compiler's own.

use passlab_dsp::limits;
use passlab_dsp::math::INTRINSICS;
use passlab_dsp::points::{Access, Support, Workload, access, support};
use passlab_dsp::syntax::BUILT_IN_DEFINES;
use passlab_dsp::words::*;
use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Format, Injection, Requirement, ViewKind};
use passlab_model::keys::*;
use passlab_model::pipeline::{KindWord, MeshMode, ValueType};

const PAGE: &str = include_str!("../../../../docs/pipelines.md");

type Row = Vec<String>;

fn table(headings: &[&str], rows: impl IntoIterator<Item = Row>) -> String {
    let line = |cells: Row| {
        format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let head =
        line(headings.iter().map(|heading| heading.to_string()).collect()) + &"|---".repeat(headings.len()) + "|\n";
    format!("\n{head}{}\n", rows.into_iter().map(line).collect::<String>())
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn words<W: Word>(prefix: &str) -> Vec<Row> {
    W::ALL.iter().map(|word| vec![code(&format!("{prefix}{}", word.name())), word.doc().into()]).collect()
}

fn keys<K: Key>() -> String {
    let row = |key: &K| vec![code(key.name()), key.doc().into(), key.row().takes.clone(), key.row().default.clone()];
    table(&["Key", "Meaning", "Takes", "Default"], K::ALL.iter().map(row))
}

/// The words of a pass's key that no other table of the page explains.
fn value_words(key: PassKey) -> Vec<Row> {
    use SpecialPassKey::*;
    let words = match key.kind() {
        KeyKind::Plain(plain) => plain.words().to_vec(),
        KeyKind::Special(Mode) => WordEntry::all::<MeshMode>(),
        KeyKind::Special(Depth) => WordEntry::all::<DepthWord>(),
        KeyKind::Special(Nanite) => WordEntry::all::<NaniteWord>(),
        KeyKind::Special(Injection | Enabled | Filter | Material | Shader | Entry | Threads | Dispatch) => Vec::new(),
    };
    words.iter().map(|word| vec![code(&format!("{key} = {}", word.name)), word.doc.into()]).collect()
}

fn access_table() -> String {
    use BuiltIn::*;
    let buffers = [SceneColor, SceneDepth, CustomDepth, GBufferA, Velocity, Translucency];
    let row = |&point: &Injection| {
        let fits =
            [Workload::Material, Workload::Hlsl, Workload::Mesh { tests_scene_depth: true }].map(|work| match support(
                point, work,
            ) {
                Support::Good => "yes",
                Support::Caveat(_) => "info",
                Support::Refused(_) => "no",
            });
        let accesses = buffers.map(|buffer| match access(point, buffer) {
            Access::Absent => "",
            Access::Read => "R",
            Access::ReadWrite => "RW",
        });
        [code(point.name())].into_iter().chain(fits.into_iter().chain(accesses).map(String::from)).collect()
    };
    table(
        &[&["Point", "Material", "HLSL", "Mesh"][..], &buffers.map(Word::name)].concat(),
        Injection::ALL.iter().map(row),
    )
}

fn generated(name: &str) -> String {
    match name {
        "pipeline keys" => keys::<PipelineKey>(),
        "buffer keys" => keys::<BufferKey>(),
        "pass keys" => keys::<PassKey>(),
        "views" => table(&["`Views`", "Meaning"], words::<ViewKind>("")),
        "requirements" => table(&["`Requires`", "Meaning"], words::<Requirement>("")),
        "types" => table(&["A uniform's type", "Holds"], words::<ValueType>("")),
        "tags" => table(&["Tag", "Gives"], words::<DocTag>("@")),
        "formats" => table(&["Format", "Holds"], words::<Format>("")),
        "filter terms" => table(&["Term", "Selects"], words::<FilterWord>("")),
        "points" => table(&["Point", "When"], words::<Injection>("")),
        "access" => access_table(),
        "mesh words" => table(&["Value", "Meaning"], KindWord::Mesh.keys().flat_map(value_words)),
        "kinds" => {
            let own_keys = |kind: KindWord| kind.keys().map(|key| code(key.name())).collect::<Vec<_>>().join(", ");
            table(
                &["Kind", "What it does", "Keys"],
                KindWord::ALL.iter().map(|kind| vec![code(kind.name()), kind.doc().into(), own_keys(*kind)]),
            )
        }
        "functions" => {
            let folding = INTRINSICS.iter().filter(|each| each.folds());
            table(
                &["Function", "Gives"],
                folding
                    .map(|each| vec![code(&format!("{}({})", each.name, each.pins.join(", "))), each.pipeline_doc()]),
            )
        }
        "defines" => {
            table(&["Name", "Value here"], BUILT_IN_DEFINES.map(|(name, value)| vec![code(name), code(value)]))
        }
        "limits" => {
            let limits = [
                ("Bytes of a pipeline, a material or an HLSL file", passlab_model::source::MAX_CODE_BYTES),
                ("Passes of a pipeline, and as many buffers", limits::PASSES),
                ("Parentheses, calls, blocks and `else if` arms inside one another", limits::NESTING),
                ("Expression depth; each operator of `a + b + c` adds a level", limits::EXPRESSION_HEIGHT),
                ("`#if` inside `#if`", limits::CONDITIONAL_DEPTH),
                ("Terms of a filter, once `&` is multiplied out over `|`", limits::FILTER_TERMS),
                ("Syntax errors shown for one file", limits::SYNTAX_ERRORS),
            ];
            table(&["Limit", "At most"], limits.map(|(what, most)| vec![what.into(), most.to_string()]))
        }
        _ => panic!("the page asks for an unknown table: {name}"),
    }
}

#[test]
fn the_tables_are_current() {
    let section = |section: &str| match section.split_once("<!-- ") {
        Some((prose, marked)) => {
            let (name, _) = marked.split_once(" -->").unwrap();
            format!("{prose}<!-- {name} -->\n{}", generated(name))
        }
        None => section.to_owned(),
    };
    crate::assert_file(
        "../../docs/pipelines.md",
        &PAGE.split("<!-- end -->").map(section).collect::<Vec<_>>().join("<!-- end -->"),
    );
}

#[test]
fn the_examples_compile_and_are_formatted() {
    let examples: Vec<&str> = PAGE.split("```dsp\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(crate::codes_of(&passlab_dsp::bind(&crate::path(), example, &[], None).diagnostics), ["DSH7360"]);
        assert_eq!(passlab_dsp::format(&crate::path(), example).as_deref(), Ok(example));
    }
}
