//! Hostile and damaged input ends in a diagnostic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{errors, project};
use crate::{Compiler, Options};

#[test]
fn each_limit_is_a_diagnostic() {
    let chain = |line: &dyn Fn(usize) -> String, count: usize| (0..count).map(line).collect::<String>();
    let doubling = chain(&|i| format!("float F{i}(float a) {{ return F{0}(a) + F{0}(a); }}\n", i + 1), 40);
    let calls =
        chain(&|i| format!("float F{i}(float a) {{ if (a > 0) {{ return F{}(a); }} return 0; }}\n", i + 1), 2000);
    let constants = chain(&|i| format!("static const float K{i} = K{} + 1;\n", i + 1), 2000);
    let includes = chain(&|i| format!("--- H{i}.dsh\n#include \"H{}\"\n", i + 1), 40);
    let instances = chain(&|i| format!("--- I{i}.dsi\n#pragma instance(Parent = I{})\n", i + 1), 40);
    let loops = chain(&|i| format!("for (int i{i} = 0; i{i} < 64; i{i}++) "), 5);
    let (uniforms, sum) =
        (chain(&|i| format!("uniform float P{i};\n"), 1025), chain(&|i| format!("s += P{i};\n"), 1025));
    let swizzles = ".x".repeat(200);
    let places = chain(&|i| format!("float F{i}() {{ float a[1]; a[F{}()]{swizzles} = 0; return 0; }}\n", i + 1), 200);
    for text in [
        format!("{uniforms}ENTRY {{ float s = 0; {sum} m.Metallic = s; }}"),
        format!("{places}float F200() {{ return 0; }}\nENTRY {{ m.Opacity = F0(); }}"),
        format!("{doubling}float F40(float a) {{ return a; }}\nENTRY {{ m.Opacity = F0(U); }}"),
        format!("{calls}float F2000(float a) {{ return a; }}\nENTRY {{ m.Opacity = F0(U); }}"),
        format!("{constants}static const float K2000 = 0;\nENTRY {{}}"),
        format!("#include \"H0\"\nENTRY {{}}\n{includes}--- H40.dsh\n"),
        format!("ENTRY {{}}\n{instances}--- I40.dsi\n#pragma instance(Parent = M)"),
        format!("float s = U; {loops} s = sin(s); m.Opacity = s;"),
    ] {
        let found = errors(&text, false);
        assert!(!found.is_empty() && found.iter().all(|finding| finding.starts_with("PL3004")), "{found:?}");
    }
}

const BUSY: &str = "#pragma material(BlendMode = Masked)
struct Pair { float2 a; float b[2]; };
static const float W[] = { 0.25, 0.5 };
/// @custom
float3 Raw(float2 p, Texture2D Map, out float q) { q = UE.Time(); return Texture2DSample(Map, MapSampler, p).rgb; }
float Pick(Pair p, inout float3 c, float k = 2) { if (c.x > k) { c.yz = p.a; return p.b[1]; } return W[0]; }
ENTRY {
    Pair p = { UE.TexCoord(0), { 1, U } };
    float q, s = 0;
    float3 c = Raw(p.a, T, q);
    for (int i = 0; i < 2; ++i) { s += i == 0 ? Pick(p, c) : W[i] * UE.WorldPosition().Z; }
    m.OpacityMask = (float)s / q;
    m.WPO = UE.VertexColor() * V;
    UE.DreamPassOutput(Output1 = float4(c, UE.VertexInterpolator(Input = s.x)));
}";

#[test]
fn line_endings_and_comments_change_no_shader() {
    let scene = "\n--- scene.toml\n[[object]]\nmesh = \"cube\"\nmaterial = \"M\"";
    let programs = |text: &str| {
        let compiled = Compiler::new().compile(&project(&format!("{text}{scene}")), &Options::default());
        compiled.materials["M"].programs.clone()
    };
    assert_eq!(errors(BUSY, true), [""; 0]);
    for ending in ["\r\n", "\r", " // 注释\n"] {
        assert_eq!(programs(&BUSY.replace(";\n", &format!(";{ending}"))), programs(BUSY));
    }
}

/// Whatever the graph stage accepts, only the text of a `@custom` body can still fail as HLSL.
#[test]
fn no_mutation_panics_or_breaks_generated_code() {
    let words: Vec<&str> = BUSY.split_inclusive([' ', '(', ')', '.', ',', ';', '[', ']']).collect();
    let config = Config { cases: 600, failure_persistence: None, ..Config::default() };
    let edits = prop::collection::vec((0..words.len(), 0..=words.len()), 1..3);
    let outcome =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(&edits, |edits| {
            let mut mutated = words.clone();
            edits.iter().for_each(|&(at, from)| mutated[at] = words.get(from).unwrap_or(&""));
            let text = mutated.concat();
            let keeps_custom =
                BUSY.lines().filter(|line| line.starts_with("float3 Raw")).all(|line| text.contains(line));
            let found = errors(&text, keeps_custom);
            prop_assert!(
                !found.iter().any(|finding| finding.starts_with("DSH8322") || finding.starts_with("PL1")),
                "{found:?}\n{text}"
            );
            Ok(())
        });
    outcome.unwrap();
}
