use super::{material, pass, with_cursor};
use crate::Compiler;

fn offered(path: &str, text: &str) -> Vec<String> {
    let base = ("Base.dss", "uniform float Tint;\nexport void Base(inout material m) { m.Emissive = Tint; }");
    let (files, path, offset) = with_cursor(&[(path, text), base]);
    Compiler::new()
        .editor(&files)
        .complete(&path, offset)
        .into_iter()
        .flat_map(|all| all.items)
        .map(|item| item.label)
        .collect()
}

#[test]
fn nothing_is_offered_for_a_name_that_is_being_invented() {
    let hlsl = [
        "struct Ray¦",
        "enum class ¦",
        "enum E { A, Re¦ };",
        "namespace No¦",
        "typedef float3 Col¦",
        "cbuffer Vi¦",
        "float3 no¦",
        "Texture2D<float4> Sc¦",
        "struct S { float a; };\nS sa¦",
        "struct S { float2 Si¦ };",
        "void F(float a, inout float2 uv¦",
        "void F() { float a = max(1, 2), b[2] = { 1, 2 }, le¦",
        "void F() { for (int i = 0, st¦",
        "template<typename Te¦",
        "#define PI¦",
        "#define F(a, le¦",
        "#if 1\n#else ¦",
        "#if 1\n#endif ¦",
        "#pragma once ¦",
        "#error no¦",
    ];
    let materials = [
        "struct Hi¦",
        "uniform float3 Ti¦",
        "uniform float A = 1, le¦",
        "float F(float a, float3 no¦",
        "float le¦",
        "#define X¦",
    ];
    let pipelines = [
        "pass Bl¦",
        "buffer Ma¦",
        "uniform float Ga¦",
        "static const float A = 1, le¦",
        "#define X¦",
        "#endif ¦",
        "pass P : compute { param Ga¦ }",
    ];
    let mut cases = vec![
        ("A.dsp", pass("float sa¦")),
        ("M.dss", material("float3 no¦")),
        ("M.dss", "/// @custom\nfloat F() { float sa¦ }".into()),
    ];
    for (path, texts) in [("A.usf", &hlsl[..]), ("M.dss", &materials), ("A.dsp", &pipelines)] {
        cases.extend(texts.iter().map(|text| (path, (*text).to_owned())));
    }
    for (path, text) in cases {
        assert_eq!(offered(path, &text).first(), None, "{text}");
    }
}

#[test]
fn values_and_types_are_still_offered_beside_those_places() {
    for (path, text, wanted) in [
        ("A.usf", "void F(float a, fl¦", "float2"),
        ("A.usf", "void F() { float a = max(1, le¦", "lerp"),
        ("A.usf", "void F() { float a[2] = { 1, le¦", "lerp"),
        ("A.usf", "void F() { float a = (float)le¦", "lerp"),
        ("A.usf", "void F() { int a = 1; if (a > le¦", "lerp"),
        ("A.usf", "static const ¦", "float"),
        ("A.usf", "#define HALF le¦", "lerp"),
        ("A.usf", "#define Real float\n¦", "static"),
        ("A.usf", "#pragma once\nfl¦", "float"),
        ("M.dss", "float F(float a, fl¦", "float2"),
        ("M.dss", &material("float a = max(1, le¦"), "lerp"),
        ("A.dsp", "uniform float A = max(1, le¦", "lerp"),
    ] {
        assert!(offered(path, text).iter().any(|label| label == wanted), "{text}");
    }
    assert_eq!(offered("I.dsi", "#pragma instance(Parent = Base)\nuniform float ¦"), ["Tint"]);
}

#[test]
fn a_directive_gets_only_its_own_words() {
    assert_eq!(offered("A.usf", "#pragma once¦"), ["once", "pack_matrix", "push_macro", "pop_macro"]);
    assert_eq!(offered("A.dsp", &pass("#pragma pack_matrix(¦")), ["row_major", "column_major"]);
    for text in ["#define FAST 1\n#ifdef ¦", "#define FAST 1\n#if 1 && \\\n F¦"] {
        let labels = offered("A.usf", text);
        assert!(labels.contains(&"FAST".into()) && !labels.contains(&"float".into()), "{labels:?}");
    }
}
