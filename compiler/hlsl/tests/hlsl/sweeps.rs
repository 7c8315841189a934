//! Whatever the checker accepts becomes WGSL that a device accepts, and nothing makes the compiler panic.

use std::collections::HashSet;

use passlab_hlsl::{Options, codes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::cases::{ENTRY, sources};
use crate::compiling::{compile, describe, hosted, line, module};
use crate::gpu;

const TYPES: &[&str] = &[
    "float", "int", "uint", "bool", "float1", "half3", "int2", "uint4", "bool3", "float4", "float1x1", "float1x3",
    "int3x1", "float2x2", "float3x4", "uint2x3", "bool2x2", "Mode", "Record", "Pair",
];

/// The scalars, vectors and matrices among them.
const NUMERIC_TYPES: &[&str] = TYPES.split_at(17).0;

const BATCH: usize = 10;

const DECLARATIONS: &str =
    "enum Mode { Off, On }; struct Record { int2 A; bool B; float C[1]; }; typedef float2 Pair[2]; static float Seed;";

/// Puts each body in a function of its own, and compiles all that the checker accepts as one shader.
/// Returns whether each body was refused.
fn sweep(bodies: &[String]) -> Vec<bool> {
    let function = |(index, body): (usize, &String)| format!("void F{index}() {{ {body} }}\n");
    let functions: String = bodies.iter().enumerate().map(function).collect();
    let lines: Vec<&str> = functions.lines().collect();
    let (mut survivors, mut calls, mut is_refused) = (String::new(), String::new(), vec![true; bodies.len()]);
    // A run reports only so many errors.
    for (chunk, part) in lines.chunks(BATCH).enumerate() {
        let source = format!("{DECLARATIONS}\n{}", part.join("\n"));
        let output = compile(&source, &Options { entry: None, ..Options::default() });
        let refused: HashSet<u32> =
            output.diagnostics.iter().filter(|it| it.is_error()).map(|it| line(&source, it)).collect();
        for (index, text) in part.iter().enumerate().filter(|&(index, _)| !refused.contains(&(index as u32 + 2))) {
            survivors += &format!("{text}\n");
            calls += &format!("F{}(); ", chunk * BATCH + index);
            is_refused[chunk * BATCH + index] = false;
        }
    }
    let main = format!("void main(float4 P : SV_Position) {{ Seed = P.x; {calls} }}");
    gpu::shader(&module(&format!("{DECLARATIONS}\n{survivors}{main}"), &Options::default()).wgsl);
    is_refused
}

/// `UPDATE_REFERENCES=1` writes the file. Check each change against what DXC accepts before you commit it.
fn assert_matches_file(name: &str, found: &str) {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/refused").join(name);
    if std::env::var_os("UPDATE_REFERENCES").is_some() {
        std::fs::write(&file, found).unwrap();
    }
    let expected = std::fs::read_to_string(&file).unwrap();
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected, "in {name}"));
    assert_eq!(found.lines().count(), expected.lines().count(), "in {name}");
}

/// Values of the type: one that is known at run time, and constants that a browser may refuse.
fn values(ty: &str) -> [String; 3] {
    ["Seed", "0", "-3e38"].map(|value| format!("(({ty}){value})"))
}

#[test]
fn every_intrinsic_takes_every_type_or_refuses_it() {
    let mut bodies = Vec::new();
    let intrinsics: Vec<_> = passlab_hlsl::intrinsics()
        .filter(|it| !it.name.contains("Barrier") && !it.name.contains("Interlocked"))
        .collect();
    for intrinsic in &intrinsics {
        for (round, ty) in NUMERIC_TYPES.iter().enumerate() {
            let values = values(ty);
            let calls = [[0, 0, 0], [1 + round % 2; 3], [0, 1, 1]].map(|picks| {
                let argument = |(index, parameter): (usize, &str)| {
                    if parameter.contains("out ") { "v" } else { &values[picks[index]][..] }
                };
                let arguments: Vec<&str> = intrinsic.signature.split(',').enumerate().map(argument).collect();
                let call = format!("{}({})", intrinsic.name, arguments.join(", "));
                if intrinsic.signature.starts_with("void") {
                    format!("{call};")
                } else {
                    format!("Seed += (float){call};")
                }
            });
            bodies.push(format!("{ty} v; {}", calls.concat()));
        }
    }
    let mut table =
        "The argument types that each intrinsic refuses. Those that are not listed refuse none.\n\n".to_owned();
    for (intrinsic, row) in intrinsics.iter().zip(sweep(&bodies).chunks(NUMERIC_TYPES.len())) {
        let refused: Vec<&str> =
            NUMERIC_TYPES.iter().zip(row).filter(|(_, refused)| **refused).map(|(ty, _)| *ty).collect();
        if !refused.is_empty() {
            table += &format!("{}: {}\n", intrinsic.name, refused.join(" "));
        }
    }
    assert_matches_file("intrinsics.txt", &table);
}

#[test]
fn every_pair_of_types_meets_or_is_refused() {
    let operations = [
        "x = (A)y; x = (A)k;",
        "x = y;",
        "x = (A)(x / y - k * x + x % k);",
        "x = (A)(x << y | j >> y ^ x / k);",
        "x += y; x *= k;",
        "x = (A)(x < y || k == x);",
        "x = (A)(Seed > 0 ? x : y); x = (A)(y ? x : j);",
        "x = (A)mul(x, y); x = (A)mul(j, k);",
        "x[(int)Seed] = y; x[0] = k;",
    ];
    // Each pair of types takes every third operation, which keeps the shader small enough to compile quickly.
    let (mut bodies, mut numbers) = (Vec::new(), Vec::new());
    for (round, (a, b)) in TYPES.iter().flat_map(|a| TYPES.iter().map(move |b| (a, b))).enumerate() {
        let (x, y) = (values(a), values(b));
        let start =
            format!("typedef {a} A; A x = {}; {b} y = {}; const A j = {}; const {b} k = {};", x[0], y[0], x[2], y[1]);
        for (number, operation) in operations.iter().enumerate().skip(round % 3).step_by(3) {
            bodies.push(format!("{start} {operation}"));
            numbers.push(number);
        }
    }
    let mark = |(refused, number): (bool, usize)| if refused { number.to_string() } else { ".".to_owned() };
    let marks: Vec<String> = sweep(&bodies).into_iter().zip(numbers).map(mark).collect();
    let cells: Vec<String> = marks.chunks(3).map(<[String]>::concat).collect();

    let mut table = "A row is the type A of x and j, and a column the type of y and k.\n\
        Each cell tries three operations, and has the number of each that is refused.\n\n"
        .to_owned();
    table.extend(operations.iter().enumerate().map(|(number, operation)| format!("{number}: {operation}\n")));
    let row = |name: &str, cells: Vec<&str>| {
        let padded = TYPES.iter().zip(cells).map(|(ty, cell)| format!(" {cell:width$}", width = ty.len()));
        format!("\n{name:8}{}", padded.collect::<String>().trim_end())
    };
    table += &row("", TYPES.to_vec());
    for (ty, cells) in TYPES.iter().zip(cells.chunks(TYPES.len())) {
        table += &row(ty, cells.iter().map(String::as_str).collect());
    }
    assert_matches_file("pairs.txt", &(table + "\n"));
}

/// Runs of word characters, and single other characters.
fn tokens(source: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    runs.map(|run| str::from_utf8(run).unwrap()).collect()
}

/// `PROPTEST_CASES` makes the run longer.
#[test]
fn typos_never_break_the_compiler() {
    let code = |(_, source): (String, String)| {
        source.lines().filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    let cases: Vec<String> = ["conformance", "language"].into_iter().flat_map(sources).map(code).collect();
    let edits = prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..8), 1..3);
    let config =
        Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(0..cases.len(), edits), |(case, edits)| {
        let mut tokens = tokens(&cases[case]);
        for (at, from, kind) in edits {
            let words: Vec<usize> =
                (0..tokens.len()).filter(|&index| tokens[index].starts_with(char::is_alphanumeric)).collect();
            match kind {
                0 => drop(tokens.remove(at.index(tokens.len()))),
                1 => tokens.insert(at.index(tokens.len()), *from.get(&tokens)),
                2 => tokens[*at.get(&words)] = *from.get(NUMERIC_TYPES),
                3..6 => {
                    let types: Vec<usize> =
                        words.into_iter().filter(|&index| tokens[index].contains("float")).collect();
                    types
                        .get(at.index(types.len().max(1)))
                        .into_iter()
                        .for_each(|&index| tokens[index] = *from.get(NUMERIC_TYPES));
                }
                _ => tokens[*at.get(&words)] = tokens[*from.get(&words)],
            }
        }
        let source = tokens.concat() + ENTRY;
        let output = compile(&source, &Options { symbols: true, loop_budget: Some(9), ..hosted(&[]) });
        let is_ours = |it: &passlab_model::diagnostic::Diagnostic| {
            it.code == codes::INTERNAL.code || it.message.contains("depends on code")
        };
        prop_assert!(!output.diagnostics.iter().any(is_ours), "{source}\n{}", describe(&source, &output));
        prop_assert_eq!(output.module.is_none(), output.diagnostics.iter().any(|it| it.is_error()), "{}", source);
        output.module.into_iter().for_each(|module| drop(gpu::shader(&module.wgsl)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
