use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{parse, said};
use crate::syntax::Symbol;
use crate::syntax::ast::{ExprKind, Item};

/// The fault gets one error, and the function after it is still found.
#[track_caller]
fn reports(code: &str, expected: &str) {
    let text = format!("{code}\nfloat after() {{ return 1; }}");
    let out = parse(&text);
    assert_eq!(said(&text, &out.diagnostics), [expected], "{code}");
    let is_after =
        |item: &Item| matches!(item, Item::Function(f) if &out.names[f.path.name.symbol] == "after" && !f.has_errors);
    assert!(out.ast.items.iter().any(is_after), "{code}");
}

#[test]
fn a_fault_in_a_statement_gets_one_error() {
    for (statement, expected) in [
        ("float a = 1\n a++;", "1 | expected `;` after `1`"),
        ("float a = f(1, 2;", "; | expected `,` or `)`, found `;`"),
        ("f(a\n b,\n c);", "a | expected `,` or `)` after `a`"),
        ("a = (1 + );", ") | expected an expression, found `)`"),
        ("a = b);", ") | expected `;`, found `)`"),
        ("a = b[1;", "; | expected `]`, found `;`"),
        ("a = b ? c;", "; | expected `:`, found `;`"),
        ("float a =\nfloat b = 2;", "= | expected an expression after `=`"),
        ("float double = 0.5;", "double | expected a name, found the reserved word `double`"),
        ("float4 out = 1;", "out | expected a name, found the reserved word `out`"),
        ("float[2] a = float[2](1, 2);", "[ | an array's size goes after its name"),
        ("a = { 1, 2 };", "{ | a list in braces can only initialise a declaration"),
        ("float a[] = { 1 2 };", "2 | expected `}`, found `2`"),
        ("if a > 1 { b(); }", "a | expected `(`, found `a`"),
        ("if (a > 1 { b(); } else c();", "{ | expected `)`, found `{`"),
        ("for (int i = 0, i < 3; i++) {}", "< | expected `;`, found `<`"),
        ("a(); else b();", "else | this `else` has no `if`"),
        ("a = 2px;", "2px | `2px` is not a number"),
        ("a = b @ c;", "@ | HLSL has no use for the character `@`"),
        ("float 亮度 = 1; a = 亮度１;", "亮度１ | `亮度１` has full-width characters, and is not `亮度1`"),
        ("float g() { return 1; }", "g | a function cannot be defined inside another"),
        ("if (a) {", "{ | this `{` is never closed"),
    ] {
        reports(&format!("void f() {{\n{statement}\nreturn;\n}}"), expected);
    }
}

#[test]
fn a_fault_in_a_declaration_gets_one_error() {
    reports("struct S { float a; }", "} | expected `;` after `}`");
    reports("struct S { float a\n float b; };", "a | expected `;` after `a`");
    reports("void f(float a float b) {}", "float | expected `,` or `)`, found `float`");
    reports("void f(float a {}", "{ | expected `,` or `)`, found `{`");
    reports("void f(float& a) {}", "& | HLSL has no references or pointers");
    reports("technique10 T { pass P { SetPixelShader(0); } }", "technique10 T | a `technique` has no effect");
    reports("BlendState B { BlendEnable[0] = FALSE; };", "BlendState B | a block of render states has no effect");
    reports("struct S { float a; }; float S::a = 1;", "S::a | no struct above has this `static` member");
    reports("void f() {} }", "} | this `}` closes nothing");
    reports("a = 1;\nif (a) { b(); }\nc++;", "a | expected a declaration, found `a`");
    reports("static const float3 point = 0;", "point | DXC refuses the reserved word `point` as a name");
}

#[test]
fn each_broken_statement_is_reported() {
    assert_eq!(parse("void f() { a = ; b = 1 +; c(; }").diagnostics.len(), 3);
}

#[test]
fn a_half_typed_member_keeps_its_object_and_the_next_line() {
    let out = parse("void f() {\n a.\n float b = 1;\n}");
    let is_member = |kind: &ExprKind| matches!(kind, ExprKind::Member { member, .. } if member.symbol == Symbol::EMPTY);
    assert!(out.ast.exprs().any(|(_, expr)| is_member(&expr.kind)));
    assert_eq!((out.diagnostics.len(), out.ast.exprs().len()), (1, 3));
}

#[test]
fn depth_is_limited() {
    for piece in ["(", "{", "-", "a = ", "f(", "(int)", "if (a) ", "a ? b : ", "vector<", "sizeof ", "struct S {", "a["]
    {
        let out = parse(&format!("void f() {{ {} }}", piece.repeat(5000)));
        assert!(
            matches!(&out.diagnostics[..], [only] if only.message.contains("nests more")),
            "{piece} {:?}",
            out.diagnostics
        );
    }
    let out = parse(&format!("int a = {} 1;", "1 + ".repeat(5000)));
    assert!(matches!(&out.diagnostics[..], [only] if only.message.contains("chains more")));
}

const SOUP: &str = "( ) [ ] { } < > >> , ; : :: . = + ++ - * & ? ## # ... \" ' \\ /* 1 1.5 a b M S float float3 vector void \
    struct enum class template typename typedef using namespace cbuffer operator unsigned const sample in register \
    packoffset sizeof if else for while do switch case default return this defined __LINE__ _Pragma __VA_ARGS__ \
    __has_include ； 中 \n \n \n#define \n#define\tM(a,...) \n#if \n#elif \n#else \n#endif \n#include \n#line \n#pragma";

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_run_of_tokens_gives_a_tree_whose_places_are_in_the_text(
        opening in proptest::sample::select(&["", "void f() {", "struct S {", "void f() { a ="][..]),
        words in proptest::collection::vec(proptest::sample::select(SOUP.split(' ').collect::<Vec<_>>()), 0..40),
    ) {
        let text = format!("{opening} {}", words.join(" "));
        let out = parse(&text);
        let spans = out.ast.exprs().map(|(_, expr)| expr.span).chain(out.ast.stmts().map(|stmt| stmt.span));
        let reported = crate::compile_parsed(&out, &crate::Options { symbols: true, ..crate::Options::default() }).diagnostics;
        let places = spans.map(|span| out.map.location(span)).chain(reported.into_iter().map(|found| found.location));
        for place in places {
            prop_assert!(&*place.path == "main.hlsl" && text.get(place.span.range()).is_some());
        }
    }
}
