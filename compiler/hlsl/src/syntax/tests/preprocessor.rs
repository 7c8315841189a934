use passlab_model::source::apply_edits;

use super::{parse, said, with_input};

use crate::syntax::{Input, Parsed, TokenSpan, preprocess};

fn preprocess(input: &Input<'_>) -> Parsed {
    let (out, macros) = preprocess::begin(input);
    preprocess::preprocess(out, macros, input.chunks, input.includes).0
}

fn spelled(out: &Parsed) -> String {
    out.map.tokens.iter().map(|token| token.spelling(&out.names)).collect::<Vec<_>>().join(" ").trim().to_owned()
}

#[track_caller]
fn expands(text: &str, expected: &str) {
    let out = with_input(text, &[], preprocess);
    assert_eq!(out.diagnostics, []);
    assert_eq!(spelled(&out), expected);
}

#[track_caller]
fn refuses(text: &str, expected: &str) {
    assert_eq!(said(text, &with_input(text, &[], preprocess).diagnostics), [expected]);
}

#[test]
fn macros_are_rescanned_but_never_recurse() {
    expands("#define A B + 1\n#define B A * 2\nA; B", "A * 2 + 1 ; B + 1 * 2");
    expands("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
    expands("#define ID(x) x\n#define N ID(N)\nID(ID(N))", "N");
    expands("#define F(x) [x]\n#define G F\nG(1) F + F\n(2)", "[ 1 ] F + [ 2 ]");
    expands("#define P (x) x\n#define E()\nP E() GIVEN", "( x ) x 7");
}

#[test]
fn pasting_takes_its_operands_unexpanded() {
    expands(
        "#define C(a, b) a ## b\n#define X(a, b) C(a, b)\nC(n, GIVEN) X(n, GIVEN) C(<, <=) C(1., 5f)",
        "nGIVEN n7 <<= 1.5f",
    );
    expands(
        "#define T(a, b, c) [a ## b ## c]\nT(1,2,3) T(,4,5) T(6,,7) T(8,9,) T(,,) T(a b,,c d)",
        "[ 123 ] [ 45 ] [ 67 ] [ 89 ] [ ] [ a bc d ]",
    );
}

#[test]
fn stringising_keeps_single_spaces_and_escapes() {
    expands("#define S(x) #x\nS( a  +b /**/ \"c\\n\" ) S() S(GIVEN)", r#""a +b \"c\\n\"" "" "GIVEN""#);
}

#[test]
fn variadic_macros_take_the_rest() {
    expands("#define V(f, ...) f(__VA_ARGS__)\nV(g, 1, (2, 3)) V(h)", "g ( 1 , ( 2 , 3 ) ) h ( )");
    expands("#define V(a, rest...) f(a, ## rest)\nV(1) V(1, 2)", "f ( 1 ) f ( 1 , 2 )");
}

#[test]
fn conditions_follow_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && 010 == 8 && 'a' == 97",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1",
        "defined GIVEN && !defined(OTHER) && OTHER == 0 && true",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 2",
        "__HLSL_VERSION >= 2021 && __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL && !__has_include(\"no.h\")",
    ] {
        expands(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    expands("#if 0\n#if 1 /\ndon't “\n#else\n#bad\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif", "a");
    expands("#define F(a) a\nF(\n#ifdef GIVEN\n1\n#else\n2\n#endif\n)", "1");
}

#[test]
fn line_endings_splices_and_marks_change_nothing() {
    expands(
        "\u{FEFF}#define A 1 \\\r\n + 2\rA // 注释 \\\nhidden\nlo\\\nng /* \n */ 1.xx 1.f 1e-3",
        "1 + 2 long 1 . xx 1.f 1e-3",
    );
}

#[test]
fn lines_files_and_saved_macros() {
    expands(
        "__LINE__\r\n__LINE__ __FILE__\n#line 40 \"x\"\n__LINE__ __FILE__ __COUNTER__ __COUNTER__",
        "1 2 \"main.hlsl\" 40 \"x\" 0 1",
    );
    expands(
        "#pragma push_macro(\"GIVEN\")\n#undef GIVEN\nGIVEN _Pragma(\"pop_macro(\\\"GIVEN\\\")\") GIVEN",
        "GIVEN 7",
    );
}

#[test]
fn includes_are_relative_to_their_file() {
    let files = [("lib/a.h", "#pragma once\na\n#include \"..\\b.h\""), ("b.h", "b\n#include <lib/a.h>")];
    let out = with_input("#define B \"b.h\"\n#include \"lib/a.h\"\n#include B", &files, preprocess);
    assert_eq!((spelled(&out).as_str(), &out.diagnostics[..]), ("a b b", &[][..]));
    assert_eq!(&*out.map.location(TokenSpan { start: 1, end: 2 }).path, "b.h");
}

#[test]
fn faults_are_named() {
    refuses("#if 1\n", "if | this `#if` has no `#endif`");
    refuses("#endif", "endif | this `#endif` has no `#if`");
    refuses("#if 1.5\n#endif", "1.5 | `#if` works on whole numbers only, and `1.5` is not one");
    refuses("#if defined\n#endif", "defined | `defined` needs the name of a macro");
    refuses("#error don't  go", "error don't  go | #error don't go");
    refuses("#define F(a, b) a\nF(1)", "F | the macro `F` takes 2 arguments, not 1");
    refuses("#define F(a) a\nF(1", "F | this call of the macro `F` has no closing `)`");
    refuses("#include \"x.h\"", "\"x.h\" | there is no `x.h`");
    refuses("#define A 1\n#define A  1\n#define A 2", "A | `A` is defined already, as something else");
    refuses("a /* b", "/* | this comment has no `*/`");
}

#[test]
fn runaway_expansion_stops() {
    let doubling: String = (1..40).map(|n| format!("#define A{n} A{0} A{0}\n", n - 1)).collect();
    refuses(&format!("{doubling}A39"), "A39 | macros and includes expand to more than 1000000 tokens");
    for (text, cause) in [
        (format!("#define C(x) x##x\n#define D(x) C(x)\n{}a{}", "D(".repeat(60), ")".repeat(60)), "expand to more"),
        (format!("#define I(x) x\n{}a{}", "I(".repeat(200), ")".repeat(200)), "macro calls nest"),
        (format!("#if {}1\n#endif", "(".repeat(5000)), "condition nests"),
        ("#include \"self.h\"".to_owned(), "includes nest"),
    ] {
        let out = with_input(&text, &[("self.h", "#include \"self.h\"\n#include \"self.h\"")], preprocess);
        assert!(matches!(&out.diagnostics[..], [only] if only.message.contains(cause)), "{:?}", out.diagnostics);
    }
}

#[test]
fn spans_find_their_way_out_of_macros() {
    let text = "#define ADD(a, b) a + b\n#define ID(a) a\nADD(x * y, ID(z)) - ID(w)";
    let out = with_input(text, &[], preprocess);
    assert_eq!(spelled(&out), "x * y + z - w");
    let written = |start, end| &text[out.map.location(TokenSpan { start, end }).span.range()];
    assert_eq!([written(0, 3), written(4, 5), written(3, 4)], ["x * y", "z", "ADD(x * y, ID(z))"]);
    assert_eq!([written(2, 5), written(4, 7)], ["ADD(x * y, ID(z))", "ADD(x * y, ID(z)) - ID(w)"]);
    assert_eq!(
        [TokenSpan { start: 4, end: 5 }, TokenSpan { start: 3, end: 4 }].map(|span| out.map.written(span)),
        [Some("z"), None]
    );
    let labels = out.map.diagnostic(crate::codes::HLSL_ERROR, TokenSpan { start: 3, end: 4 }, "").labels;
    assert_eq!(&text[labels[0].location.span.range()], "+");
}

#[test]
fn look_alike_characters_are_named_and_mended() {
    let text = "\u{3000}#define A 1\n#include “a.h”\nfloat ｆ（float x，float y）{ return x ＝＝ y； }";
    let diagnostics = parse(text).diagnostics;
    assert!(said(text, &diagnostics).contains(&"； | `；` (U+FF1B) is not `;`".to_owned()));
    let edits: Vec<_> = diagnostics.into_iter().flat_map(|found| found.fix.expect("no other errors").edits).collect();
    assert_eq!(apply_edits(text, &edits), " #define A 1\n#include \"a.h\"\nfloat f(float x,float y){ return x == y; }");
}
