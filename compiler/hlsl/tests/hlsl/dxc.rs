//! What DXC refuses: the verdicts of `tests/verdicts.txt`, the fixes, and code that no entry reaches.

use passlab_hlsl::{Dxc, Options, Output, codes};
use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::apply_edits;

use crate::compiling::{compile, describe, hosted};

const INPUTS: &str = "Texture2D T; SamplerState S; cbuffer Inputs { int N; float F; float4 V; };";

/// Puts a snippet, as `tests/verdicts.txt` describes it, into a shader.
fn shader(snippet: &str) -> String {
    let snippet = snippet.replace("\\n", "\n");
    let compute = snippet.strip_prefix("compute ");
    let code = compute.unwrap_or(&snippet);
    let (declarations, body) = code.rsplit_once("==>").unwrap_or(("", code));
    match compute {
        Some(_) => format!(
            "{INPUTS}\nRWTexture2D<float4> Out;\n{declarations}\n[numthreads(8, 8, 1)] \
            void main(uint3 Id : SV_DispatchThreadID) {{ float4 P = Id.xyzz, R = 0;\n{body}\nOut[Id.xy] = R; }}\n"
        ),
        None => format!(
            "{INPUTS}\n{declarations}\n\
            float4 main(float4 P : SV_Position) : SV_Target {{ float4 R = 0;\n{body}\nreturn R; }}\n"
        ),
    }
}

fn verdict(source: &str, dxc: Dxc) -> &'static str {
    let Output { diagnostics, module, .. } = compile(source, &Options { dxc, ..Options::default() });
    let doubts = [codes::MAY_BE_REFUSED.code, codes::MAY_READ_UNSET.code];
    match module {
        None => "stops",
        Some(_) if diagnostics.iter().any(Diagnostic::is_error) => "draws",
        Some(_) if diagnostics.iter().any(|found| doubts.contains(&found.code)) => "warns",
        Some(_) => "takes",
    }
}

fn in_pass(source: &str) -> Output {
    compile(source, &Options { dxc: Dxc::Hlsl2021, ..hosted(&[]) })
}

#[test]
fn the_verdicts_are_those_of_the_list() {
    let (mut differences, mut has_reason) = (String::new(), false);
    for row in include_str!("../verdicts.txt").lines() {
        has_reason = row.starts_with("# Differs: ") || (has_reason && !row.is_empty());
        if row.is_empty() || row.starts_with('#') {
            continue;
        }
        let (theirs, rest) = row.split_once(' ').unwrap();
        let (ours, snippet) = rest.trim_start().split_once(' ').unwrap();
        let source = shader(snippet);
        let found = verdict(&source, Dxc::Hlsl2021);
        if found != ours {
            differences += &format!("now {found}: {row}\n");
        }
        let agrees = (theirs == "takes") == matches!(ours, "takes" | "warns");
        if agrees == has_reason {
            differences += &format!("{} a reason: {row}\n", if agrees { "has" } else { "lacks" });
        }
        assert!(ours != "draws" || theirs != "takes", "this refuses what DXC takes: {row}");
        if ours == "draws" {
            assert_eq!(verdict(&source, Dxc::Hlsl2018Or2021) != "draws", theirs == "2018", "in a material: {row}");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn a_fix_gives_code_that_dxc_takes() {
    let hit = "struct H { float a; };";
    let fixes = [
        ("R = (P > 0) ? 1 : V + 1;", "R = select((P > 0), 1, V + 1);"),
        ("R.xy = P.xy > 0 && V.xy > 0;", "R.xy = and(P.xy > 0, V.xy > 0);"),
        ("#define K V.xy\n==> R.xy = P.xy > K || F > 0;", "#define K V.xy\n==> R.xy = or(P.xy > K, F > 0);"),
        (
            &*format!("{hit} H G(H x, H y) {{ return x.a < y.a ? x : y; }} ==>"),
            &*format!("{hit} H G(H x, H y) {{ if (x.a < y.a) return x; else return y; }} ==>"),
        ),
        (
            &*format!("{hit} void G(inout H x, H y) {{ x = F > 0 ? x : y; }} ==>"),
            &*format!("{hit} void G(inout H x, H y) {{ if (F > 0) x = x; else x = y; }} ==>"),
        ),
        ("float length = length(P); R = length;", "float lengthValue = length(P); R = lengthValue;"),
        ("float step = F; R = step(step, P);", "float stepValue = F; R = step(stepValue, P);"),
        ("int G(int char) { return char * char; } ==>", "int G(int charValue) { return charValue * charValue; } ==>"),
        ("float half = F; R = half;", "float halfValue = F; R = halfValue;"),
        ("[unroll] for (int i = 0; i < N; i++) R += P;", "[loop] for (int i = 0; i < N; i++) R += P;"),
        ("float x; R = x + F;", "float x = 0; R = x + F;"),
        (&*format!("{hit} ==> H h; R = h.a * F;"), &*format!("{hit} ==> H h = (H)0; R = h.a * F;")),
        ("compute Out[Id] = 1;", "compute Out[Id.xy] = 1;"),
        ("R = 2f;", "R = 2.0f;"),
        ("uniform float u = F; R = u;", "float u = F; R = u;"),
        ("switch (N) { default: }", "switch (N) { default: break; }"),
        (
            "switch (N) { case 0: float x = F; R = x; break; case 1: R = 2; }",
            "switch (N) { case 0: { float x = F; R = x; break; } case 1: R = 2; }",
        ),
    ];
    for (refused, expected) in fixes {
        let source = shader(refused);
        let output = in_pass(&source);
        let [Diagnostic { fix: Some(fix), .. }] = &output.diagnostics[..] else {
            panic!("{refused}\n{}", describe(&source, &output))
        };
        assert_eq!(apply_edits(&source, &fix.edits), shader(expected));
        assert_eq!(in_pass(&shader(expected)).diagnostics, []);
    }
}

#[test]
fn there_is_no_fix_that_could_change_the_meaning() {
    let snippets = [
        "#define PICK(c) c ? 1 : 0\n==> R = PICK(P > 0);",
        "R = P > 0 ? 1 // inside\n : 0;",
        "R = P && V;",
        "float select = F; R = P > 0 ? select : 0;",
        "float char = F, charValue = 1; R = char + charValue;",
        "float char = F;\n#if 0\nR = char;\n#endif\n",
        "switch (N) { case 0: float x = F; break; case 1: x = 2; R = x; }",
        "void G(out float a) { a += F; } ==> G(R.x);",
    ];
    for snippet in snippets {
        let found = in_pass(&shader(snippet)).diagnostics;
        assert!(matches!(&found[..], [only] if only.is_error() && only.fix.is_none()), "{snippet}\n{found:?}");
    }
}

#[test]
fn unreached_code_is_refused_only_for_errors_that_dxc_surely_has_too() {
    let (sure, unsure) = (codes::REFUSED_UNREACHED, codes::UNREACHED);
    let functions: [(&str, Rule); 12] = [
        ("float G() { if (F > 0) { return 1;\nreturn 2; }", sure),
        ("float G() { return 1 }", sure),
        ("float3 G() { return V.xy; }", sure),
        ("float3 G() { return float3(1); }", sure),
        ("float G() { return V.k; }", sure),
        ("float G() { if (F > 0) return 1; }", sure),
        ("float K(float a) { return a; } float G() { return K(); }", sure),
        ("struct H { float a; }; float G(H h) { return h.b; }", sure),
        ("float G() { return EngineHelper(1); }", unsure),
        ("float G() { ENGINE_HINT if (F > 0) return 1;\nreturn 2; }", unsure),
        ("void G() { float $x; }", unsure),
        ("void G() { float x = x; }", unsure),
    ];
    for (function, rule) in functions {
        let source = shader(&format!("{function} ==>"));
        let output = in_pass(&source);
        let mut found: Vec<_> = output.diagnostics.iter().map(|found| (found.code, found.severity)).collect();
        found.dedup();
        assert_eq!(found, [(rule.code, rule.severity)], "{function}\n{}", describe(&source, &output));
        assert!(output.module.is_some(), "{function}");
    }
}

#[test]
fn a_fault_is_found_among_many_sound_functions() {
    let blur = |name: usize, scale: usize| {
        format!(
            "float4 G{name}(float2 p) {{ float4 sum; sum = 0; for (int y = -1; y <= 1; y++) \
            for (int x = -1; x <= 1; x++) sum += T.SampleLevel(S, p, 0, int2(x, y) * {scale}); return sum; }}\n"
        )
    };
    let functions: String = (0..200).map(|name| blur(name, if name == 190 { 8 } else { 2 })).collect();
    let calls: String = (0..200).map(|name| format!("R += G{name}(P.xy);")).collect();
    let found = in_pass(&shader(&format!("{functions} ==> {calls}"))).diagnostics;
    assert_eq!(found.iter().map(|found| found.code).collect::<Vec<_>>(), [codes::TEXEL_OFFSET.code]);
}

#[test]
fn loops_too_large_to_follow_are_not_refused() {
    let loops: String = (0..12).map(|n| format!("[unroll] for (int i{n} = 0; i{n} < 200; i{n}++) ")).collect();
    assert_eq!(verdict(&shader(&format!("float x; x = 0; {loops} x += P.x; R = x;")), Dxc::Hlsl2021), "takes");
}
